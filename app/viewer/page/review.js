// The decisions that a person can make. Most show at once, and are saved behind them.

import { $, toast } from "./dom.js";
import { edit } from "./editing.js";
import { chosen, isUndecided, known } from "./elements.js";
import { askLabel } from "./labels.js";
import { change, newStep, save, saved } from "./outbox.js";
import { pick } from "./placing.js";
import * as queue from "./queue.js";
import { choose, emit, on } from "./state.js";
import { hold } from "./turns.js";
import * as words from "./words.js";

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
const CORRECTIONS = ["text", "value", "style", "colour", "double"];
// This page's own steps, each with what it did and its elements as they were before.
const steps = [];
let surveysLast;

export const accept = (element) => settle(element, { review: "accepted" });
export const reject = (element) => settle(element, { review: "rejected" });
export const disown = (element) => settle(element, { review: "rejected", label: "not-a-sign" });

export function relabel(element) {
  askLabel(element, ({ changes, name }) => settle(element, { ...changes, review: reviewOf(changes) }, name));
}

export const reviewOf = (changes) => (changes.label === "not-a-sign" ? "rejected" : "accepted");

/** `name` is the one that a new label gives it. */
export function amend(element, changes, name) {
  const before = known.get(element.id) ?? element;
  if (before.review === "doubted" && CORRECTIONS.some((own) => own in changes)) changes = { review: "accepted", ...changes };
  const after = { ...before, ...changes, name: name ?? before.name, fields: { ...before.fields, ...changes.fields } };
  if (changes.lon_lat && after.layer === "signs") after.lon_lat = changes.lon_lat[0];
  if (changes.double) after.style = changes.double.includes("solid") ? "solid" : "dashed";
  known.set(after.id, after);
  queue.recount(before, after);
  decide([{ id: after.id, changes, was_undecided: isUndecided(before) }], words.deed(changes, before.name, name), [before]);
  emit("element", {});
}

/** They are one step, which one undo takes back. */
export function decide(decisions, what, before = []) {
  const step = newStep();
  remember({ step, what, before });
  save({ step, decisions }, what);
}

/** For a step that the server has to work out. `then` is given its answer. */
export function ask(name, body, what, then, { values, before = [] } = {}) {
  const step = newStep();
  const done = (answer) => {
    remember({ step, what, before, made: [answer.id] });
    then(answer);
  };
  hold(change(name, { ...body, step }, values).then(done));
}

function settle(element, changes, name) {
  amend(element, changes, name);
  queue.advance();
}

export function move(element) {
  pick(element.layer, "it", (points) => reshape(element, [points]));
}

export function editShape(element) {
  edit(element, (parts, joined) => reshape(element, parts, joined));
}

function reshape(element, parts, joined = []) {
  if (element.layer !== "lines") return amend(element, { lon_lat: parts[0], review: "accepted" });
  const before = [element, ...joined];
  const done = ({ id }) => {
    for (const line of before) {
      known.delete(line.id);
      queue.recount(line, null);
    }
    queue.standIn(element.id, id);
    choose(id);
  };
  ask("redraw", { ids: before.map((line) => line.id), parts }, words.deed({ redrawn: true }, element.name), done, { before });
}

export function add(kind) {
  const [layer, usual] = ADDED[kind];
  const put = (lon_lat, { changes, name }) =>
    ask("add", { layer, changes: { kind, ...usual, ...changes, lon_lat } }, `added ${name}`, ({ id }) => choose(id));
  pick(layer, `the ${kind.replaceAll("_", " ")}`, (lon_lat) => {
    if (kind === "sign") askLabel({ kind }, (choice) => put(lon_lat, choice), { offersKinds: true });
    else put(lon_lat, { name: words.capital(kind) });
  });
}

/** `where` has the pass, the frame's time and the box's corners. */
export function addBoxed(where, { changes, name }, then) {
  toast("Following it through the frames…");
  ask("box", { ...where, changes }, `added ${name}`, ({ id, frames, is_placed }) => {
    const found = `${name} was found in ${words.plural(frames, "frame")}`;
    toast(is_placed ? `${found}, and placed.` : `${found}, which don't place it. Move puts it on the map.`, !is_placed);
    then();
    choose(id, { reveal: "centre" });
  });
}

/** It takes back this page's last step, or if it has made none, the survey's. */
export function undo() {
  const last = steps.pop();
  if (!last) return hold(change("undo").then(undone));
  save({ step: last.step, undo: true }, `undoing ${last.what}`);
  toast(`Undid: ${last.what}`);
  showUndo();
  for (const id of last.made ?? []) known.delete(id);
  for (const element of last.before) {
    queue.recount(known.get(element.id) ?? { id: element.id }, element);
    known.set(element.id, element);
  }
  if (!last.before.length) return hold(saved().then(() => emit("undone")));
  if ($("#grid").hidden && !queue.returnTo(last.before[0].id)) choose(last.before[0].id, { reveal: true });
  emit("undone", last.before);
}

function undone({ ids, undone: step }) {
  toast(step ? `Undid: ${worded(step)}` : "There is nothing to undo.");
  for (const id of ids) known.delete(id);
  if (step) emit("undone");
  if (ids.length === 1 && !queue.queue.isOn && $("#grid").hidden) choose(ids[0], { reveal: true });
}

function worded({ count, changes, name }) {
  if (count > 1 && !changes.redrawn) return `decisions on ${words.plural(count, "element")}`;
  return words.deed(changes, name ?? "an element that is no longer mapped");
}

function remember(step) {
  steps.push(step);
  showUndo();
}

function showUndo() {
  const what = steps.at(-1)?.what ?? (surveysLast && worded(surveysLast));
  Object.assign($("#undo"), { disabled: !what, title: what ? `Undo: ${what} (U)` : "" });
}

on("summary", (summary) => {
  surveysLast = summary.last_step;
  showUndo();
});

// What came back may belong anywhere in the queue.
on("undone", (elements) => !elements && queue.queue.isOn && queue.restart());

on("refused", (step) => {
  const at = steps.findIndex((one) => one.step === step);
  for (const element of at < 0 ? [] : steps.splice(at, 1)[0].before) known.set(element.id, element);
  if (chosen()) emit("element", {});
  showUndo();
});
