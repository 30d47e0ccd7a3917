// The queue: the undecided elements, the least confident first. It holds the next ones ready.

import { $, toast } from "./dom.js";
import { isUndecided, known } from "./elements.js";
import { freshness, saved } from "./outbox.js";
import { get, latest } from "./server.js";
import { choose, emit, filters, on, place } from "./state.js";
import { hold, inTurn } from "./turns.js";
import * as words from "./words.js";

const BATCH = 50;
const LEAST_READY = 30;

export const queue = { isOn: false, left: 0 };
// `order` keeps the ids that have been decided, so that Back can return to them.
let round = { order: [], at: -1 };

export function toggle() {
  if (!queue.isOn) return restart();
  stop();
  emit("element", {});
}

export function stop() {
  round = { order: [], at: -1 };
  setOn(false);
}

export function restart() {
  round = { order: [], at: -1 };
  setOn(true);
  hold(saved().then(fetchMore).then(() => queue.isOn && goTo(0)));
}

/** It goes to the first undecided one from where the queue stood. */
export function advance() {
  if (queue.isOn) goTo(Math.max(round.at, 0) + (round.order[round.at] === place.id), isUndecided);
}

export const canStep = () => round.order.length > 0;

export function step(by) {
  const isThere = queue.isOn && round.order[round.at] === place.id;
  const next = !isThere ? round.at : by > 0 ? round.at + 1 : round.order.findLastIndex((id, at) => at < round.at && known.has(id));
  if (next < 0) return toast("This is the first.");
  if (queue.isOn || by < 0) goTo(next);
}

/** Returns to one that the queue has shown, and says whether it had. */
export function returnTo(id) {
  const at = round.order.indexOf(id);
  if (at >= 0) goTo(at);
  return at >= 0;
}

/** A redrawn line comes straight after the one that it replaces, which an undo may bring back. */
export function standIn(id, newId) {
  if (round.order[round.at] === id && id !== newId) round.order.splice(++round.at, 0, newId);
}

/** Keeps the count true until the server has the decision. */
export function recount(before, after) {
  if (round.order.includes(before.id)) queue.left += isUndecided(after) - isUndecided(before);
}

function goTo(from, suits = Boolean) {
  const own = round, at = own.order.findIndex((id, index) => index >= from && suits(known.get(id)));
  if (at < 0 && !own.isWhole) return hold(fetchMore().then(() => own === round && goTo(from, suits)));
  if (at < 0) return end();
  own.at = at;
  setOn(true);
  choose(own.order[at], { reveal: "centre", isFresh: true });
  if (!own.isWhole && own.order.length - at < LEAST_READY) fetchMore();
  const next = known.get(own.order[at + 1]);
  if (next?.has_crop) new Image().src = `crop?id=${encodeURIComponent(next.id)}`;
}

function end() {
  const skipped = round.order.filter((id) => isUndecided(known.get(id))).length;
  toast(skipped ? `That was the last. ${words.plural(skipped, "element")} skipped.` : "All of these have been reviewed.");
  setOn(false);
  choose(null);
}

function fetchMore() {
  const own = round, isFresh = freshness();
  const take = ({ rows, total, after }) => {
    for (const row of rows) if (isFresh() || !known.has(row.id)) known.set(row.id, row);
    own.order.push(...rows.map((row) => row.id).filter((id) => !own.order.includes(id)));
    Object.assign(own, { after, isWhole: rows.length < BATCH });
    if (isFresh() && own === round) queue.left = total;
  };
  return (own.fetching ??= get("api/queue", { ...filters, ...own.after, limit: BATCH })
    .then(take)
    .finally(() => (own.fetching = null)));
}

function setOn(isOn) {
  queue.isOn = isOn;
  $("#review").textContent = isOn ? "Stop" : "Review";
}

const count = latest(async () => {
  const isFresh = freshness(), { total } = await get("api/queue", { ...filters, limit: 0 });
  if (isFresh()) queue.left = total;
  emit("queue");
});

on("survey", () => queue.isOn && count());
on("filters", () => inTurn(queue.isOn ? restart : stop));
