// The chosen element's panel, with the buttons and keys that decide on it.

import { $, badge, changeBadge, fill, h, isPhone, isTyping, openDialog, picture } from "./dom.js";
import { chosen, pointsOf } from "./elements.js";
import { cells, facts } from "./facts.js";
import { fieldsOf } from "./fields.js";
import * as frames from "./frames.js";
import { mark, reveal } from "./map.js";
import * as queue from "./queue.js";
import * as review from "./review.js";
import { choose, on, place } from "./state.js";
import { inTurn } from "./turns.js";
import * as words from "./words.js";

const isMovable = (it) => !it.change || Boolean(it.history[0]?.[1].added);
const ACTIONS = [
  { key: "a", name: "Accept", act: review.accept, suits: (it) => !it.change },
  { key: "a", name: "Confirm", act: review.accept, suits: (it) => Boolean(it.change) },
  { key: "r", name: "Reject", act: review.reject },
  { key: "l", name: "Relabel", act: review.relabel, suits: (it) => it.layer !== "lines" },
  { key: "m", name: "Move", act: review.move, suits: isMovable },
  { key: "e", name: "Edit", act: review.editShape, suits: (it) => it.layer !== "signs" && isMovable(it) },
  { key: "n", name: "No sign", act: review.disown, suits: (it) => it.kind === "sign" && !it.change },
];
const DOUBLE_CLICK_MS = 300;
const drawn = new Map();
let clickedAt = -Infinity, shownId, fields;

export function start() {
  on("element", draw);
  on("chosen", () => ($("#details").inert = Boolean(place.id) && !chosen()));
  on("queue", () => chosen() && drawQueue());
}

export function actionFor(key) {
  const element = chosen(), action = element && actionsOf(element).find((one) => one.key === key);
  return action ? () => action.act(element) : key === "l" ? refuseLabel : null;
}

/** It takes the name that is typed next, whose letters would otherwise be shortcuts. */
function refuseLabel() {
  const text = chosen() ? "This has no label. A line's style and colour are among its fields." : "Choose an element to relabel first.";
  const onKey = (key) => ["Enter", "Escape"].includes(key) && $("#dialog").close();
  const button = (close) => h("button", { onclick: close, onkeyup: (event) => event.preventDefault() }, "OK");
  openDialog("question", (close) => [h("p", text), h("div.buttons", button(close))], onKey);
}

export function close() {
  queue.stop();
  choose(null);
}

const actionsOf = (it) => (it.review ? ACTIONS.filter(({ suits }) => suits?.(it) ?? true) : []);

function draw(how) {
  const element = chosen(), panel = $("#details");
  // If another program takes it off the map, the letters that follow mustn't become shortcuts.
  if (!element && place.id === shownId && isTyping(panel)) return;
  if (element?.id !== shownId) begin(element);
  Object.assign(panel, { hidden: !element, inert: false });
  mark(element);
  if (!element) return;
  drawQueue();
  part("top", [element.id, element.name, element.review, element.code, element.kind], () => top(element));
  // A click on a button may save a field first, and is lost if the button is then replaced.
  part("actions", actionsOf(element).map(({ name }) => name), () => actionsOf(element).map(button));
  part("facts", element, () => known(element));
  fields.node.hidden = !element.review;
  if (element.review) fields.show(element);
  frames.show(element);
  if (element.lon_lat && how.reveal && isPhone()) document.body.dataset.pane = "map";
  if (element.lon_lat && "reveal" in how) reveal(pointsOf(element), how.reveal);
}

function begin(element) {
  shownId = element?.id;
  fields?.commit();
  fields = fieldsOf();
  fill($("#details .form"), fields.node);
  $("#details").scrollTop = 0;
  if (!element) frames.show(null);
}

/** It is drawn again only if what it shows has changed. */
function part(name, values, build) {
  const text = JSON.stringify(values);
  if (drawn.get(name) !== text) fill($(`#details .${name}`), build());
  drawn.set(name, text);
}

function drawQueue() {
  $("#details .queue").hidden = !queue.queue.isOn;
  $("#left").textContent = `${words.count(queue.queue.left)} left`;
}

/** The second click of a double one would land on the next element. */
function button({ key, name }) {
  const onclick = ({ timeStamp }) => {
    if (timeStamp - clickedAt > DOUBLE_CLICK_MS) inTurn(() => actionFor(key)?.());
    clickedAt = timeStamp;
  };
  return h(`button.key-${key}`, { onclick }, name, h("kbd", key.toUpperCase()));
}

function top(it) {
  const remark = it.doubt ?? (it.was && it.was !== it.name && `was: ${it.was}`);
  const badges = [it.change && changeBadge(it.change), it.review && badge(it.review), it.code && h("span.badge", it.code)];
  const closer = h("button.close", { onclick: () => inTurn(close), ariaLabel: "Close" }, "×");
  return [
    h("div.heading", it.has_crop && !it.change && picture(it), h("div", h("h2", it.name), badges, remark && h("p.faint", remark)), closer),
    it.change && (it.has_crop || it.has_before) && beforeAndAfter(it),
  ];
}

function known(it) {
  const list = (pairs) => h("dl", pairs.filter(([, value]) => value).map(([name, value]) => [h("dt", name), h("dd", value)]));
  const entry = ([time, changes]) => h("li", `${words.moment(time)} ${words.decision(changes)}`);
  return [
    it.record && [h("h3", "Your record"), list(cells(it.record))],
    list(facts(it)),
    it.history.length > 0 && h("ul.history", it.history.map(entry)),
  ];
}

function beforeAndAfter(it) {
  const side = (title, has, query) => {
    const src = `crop?id=${encodeURIComponent(it.id)}${query}`;
    return h("figure", has ? h("img.crop", { src, alt: title }) : h("span.crop.faint", "nothing"), h("figcaption.faint", title));
  };
  const before = !it.record && side("Before", it.has_before, "&before=1");
  return h("div.pair", before, side(it.record ? "Now" : "After", it.has_crop && it.change !== "removed", ""));
}
