// The decisions that a person can make, and the queue that brings elements up for them.

import { $, toast } from "./dom.js";
import { askLabel } from "./labels.js";
import { undecided } from "./lists.js";
import { pick } from "./placing.js";
import { change, get } from "./server.js";
import { choose, emit, filters, on, place } from "./state.js";

const ADDED = {
  sign: ["signs", {}],
  traffic_light: ["signs", {}],
  lane_line: ["lines", { style: "solid", colour: "white" }],
  road_edge: ["lines", {}],
  stop_line: ["lines", {}],
  give_way_line: ["lines", {}],
  crosswalk: ["areas", {}],
  hatching: ["areas", {}],
};

/** `skipped` is how many less certain ones have been passed over. */
export const queue = { isOn: false, skipped: 0, left: 0 };

export const accept = (element) => settle(element, { review: "accepted" });
export const reject = (element) => settle(element, { review: "rejected" });
export const disown = (element) => settle(element, { review: "rejected", label: "not-a-sign" });
export const amend = (element, changes) => change("decide", { id: element.id, changes });

export async function relabel(element) {
  const changes = await askLabel(element);
  if (changes) await settle(element, { ...changes, review: changes.label === "not-a-sign" ? "rejected" : "accepted" });
}

export async function move(element) {
  const lon_lat = await pick(element.layer, "it");
  if (lon_lat) await amend(element, { lon_lat, review: "accepted" });
}

export async function add(kind) {
  const [layer, usual] = ADDED[kind];
  const lon_lat = await pick(layer, `the ${kind.replaceAll("_", " ")}`);
  const named = lon_lat && (kind === "sign" ? await askLabel({ kind }) : {});
  if (named) choose((await change("add", { layer, changes: { kind, ...usual, ...named, lon_lat } })).id);
}

export async function undo() {
  const { ids } = await change("undo");
  toast(ids.length ? "Undone" : "There is nothing to undo.");
  if (ids.length === 1) choose(ids[0], { reveal: true });
  if (queue.isOn) await count();
}

async function settle(element, changes) {
  await amend(element, changes);
  if (queue.isOn) await step(0);
}

export async function toggleQueue() {
  setQueue(!queue.isOn);
  if (queue.isOn) await step(0);
  else emit("chosen", {});
}

export function setQueue(isOn) {
  Object.assign(queue, { isOn, skipped: 0 });
  $("#review").textContent = isOn ? "Stop" : "Review";
}

async function count(offset = queue.skipped) {
  const values = { ...filters, review: undecided(), sort: "confidence", offset, limit: 1 };
  const { rows, total } = values.review.length ? await get("api/table", values) : { rows: [], total: 0 };
  queue.left = total;
  emit("queue");
  return rows[0];
}

/** One that has been decided has left the queue, so the next is already in its place. */
export async function step(by) {
  if (!queue.isOn) return;
  if (by > 0 && (await count())?.id !== place.id) by = 0;
  queue.skipped = Math.max(queue.skipped + by, 0);
  const next = await count();
  if (next) return choose(next.id, { reveal: true });
  toast(queue.left ? `That was the last. ${queue.left} were skipped.` : "All of these have been reviewed.");
  setQueue(false);
  choose(null);
}

on("filters", () => {
  queue.skipped = 0;
  step(0);
});
