// The chosen element: what is known of it, and the buttons and keys that decide on it.

import { $, ask, badge, changeBadge, fill, h, isPhone, picture } from "./dom.js";
import { reveal } from "./map.js";
import * as review from "./review.js";
import { get, latest } from "./server.js";
import { choose, on, place, query } from "./state.js";
import * as words from "./words.js";

const CONDITIONS = ["good", "faded", "dirty", "damaged", "leaning", "obscured"];
const ACTIONS = [
  { key: "a", name: "Accept", act: review.accept, suits: (it) => !it.change },
  { key: "a", name: "Confirm", act: review.accept, suits: (it) => Boolean(it.change) },
  { key: "r", name: "Reject", act: review.reject },
  { key: "l", name: "Relabel", act: review.relabel, suits: (it) => it.layer !== "lines" },
  { key: "m", name: "Move", act: review.move, suits: (it) => !it.change },
  { key: "n", name: "No sign", act: review.disown, suits: (it) => it.kind === "sign" && !it.change },
];
let shown, showing, isRevealed = true, isBusy = false;

export function start() {
  on("chosen", (how) => {
    isRevealed = !how.reveal;
    showing = refresh();
  });
  on("survey", () => (showing = refresh()));
  on("queue", () => $("#details .queue")?.replaceWith(queueBar()));
  return refresh();
}

/** One at a time, so that a second press can't decide on an element that hasn't been shown yet. */
export async function run(act) {
  if (isBusy) return;
  isBusy = true;
  try {
    await act();
    await showing;
  } finally {
    isBusy = false;
  }
}

export function actionFor(key) {
  const element = shown;
  const action = element?.id === place.id && actionsOf(element).find((one) => one.key === key);
  return action && (() => action.act(element));
}

const actionsOf = (it) => (it.review ? ACTIONS.filter(({ suits }) => suits?.(it) ?? true) : []);

const refresh = latest(async () => {
  const element = place.id && (await get("api/element", { id: place.id })).element;
  const panel = $("#details"), isSame = element?.id === shown?.id;
  const isTyping = isSame && document.activeElement.matches("#details textarea, #details input");
  const isUnchanged = JSON.stringify([element, review.queue.isOn]) === panel.dataset.shown;
  panel.hidden = !(shown = element);
  if (!element) return;
  if (!isTyping && !isUnchanged) {
    fill(panel, parts(element));
    panel.dataset.shown = JSON.stringify([element, review.queue.isOn]);
    if (!isSame) panel.scrollTop = 0;
  }
  if (!isRevealed && element.lon_lat) {
    if (isPhone()) document.body.dataset.pane = "map";
    reveal(element.layer === "signs" ? [element.lon_lat] : element.lon_lat);
  }
  isRevealed = true;
});

export function close() {
  review.setQueue(false);
  choose(null);
}

function parts(it) {
  const button = ({ key, name }) =>
    h(`button.key-${key}`, { onclick: () => run(actionFor(key)) }, name, h("kbd", key.toUpperCase()));
  const badges = [it.change && changeBadge(it.change), it.review && badge(it.review), it.code && h("span.badge", it.code)];
  const heading = h("div", h("h2", it.name), badges);
  return [
    review.queue.isOn && queueBar(),
    h("div.heading", it.has_crop && !it.change && picture(it), heading, h("button.close", { onclick: close, ariaLabel: "Close" }, "×")),
    it.change && (it.has_crop || it.has_before) && beforeAndAfter(it),
    h("div.actions", actionsOf(it).map(button)),
    it.has_frame && frame(it),
    h("dl", facts(it).filter(([, value]) => value).map(([name, value]) => [h("dt", name), h("dd", value)])),
    it.record && [h("h3", "Your record"), h("dl", cells(it.record).map(([name, value]) => [h("dt", name), h("dd", value)]))],
    it.review && fields(it),
    it.history.length > 0 &&
      h("ul.history", it.history.map(([time, changes]) => h("li", `${words.moment(time)} ${words.decision(changes)}`))),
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

const cells = (record) =>
  Object.entries(JSON.parse(record))
    .filter(([, value]) => value != null && value !== "")
    .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);

function queueBar() {
  const go = (by, name, key) => h("button", { onclick: () => run(() => review.step(by)) }, name, h("kbd", key));
  return h("div.queue", h("span", `${words.count(review.queue.left)} left`), go(-1, "Back", "←"), go(1, "Skip", "→"));
}

function frame(it) {
  const image = () => h("img", { src: `frame?id=${encodeURIComponent(it.id)}`, alt: "The frame that it was seen in" });
  const enlarge = () => ask("frame", (answer) => h("button", { onclick: () => answer() }, image()));
  return h("button.frame", { onclick: enlarge, title: "Enlarge" }, image());
}

function link(id, name) {
  const onclick = (event) => {
    event.preventDefault();
    choose(id, { reveal: true });
  };
  return h("a", { href: `#${query({ id })}`, onclick }, name);
}

function facts(it) {
  const isPoint = it.layer === "signs", seconds = it.last_s - it.first_s;
  const position = isPoint && it.lon_lat ? `${it.lon_lat[1].toFixed(6)}, ${it.lon_lat[0].toFixed(6)}` : "none";
  return [
    ["Not mapped", it.reason],
    ["Was", it.was !== it.name && it.was],
    ["Model said", it.machine_name !== it.name && it.machine_name],
    ["Text", it.text],
    ["Value", it.value != null && [it.value, it.unit].filter((part) => part != null).join(" ")],
    ["Category", it.category],
    ["Plate of", it.plate_of && link(it.plate_of, it.plate_of_name)],
    ["Doubt", it.doubt],
    ["Confidence", words.percent(it.confidence)],
    ["Passes", it.passes != null && `${it.passes} saw it` + (it.misses ? `, ${it.misses} didn't` : "")],
    ["From the record", it.apart_m != null && `${it.apart_m.toFixed(1)} m`],
    ["Position", isPoint && `${position}${it.is_moved ? " (moved)" : ""}`],
    ["Error", words.error(it.sigma_m)],
    ["Size", words.length(it.size_m)],
    ["Height", it.height_m > 0 && `${it.height_m.toFixed(1)} m above the road`],
    ["Length", words.length(it.length_m)],
    ["Width", words.length(it.width_m)],
    ["Wear", words.percent(it.wear)],
    ["Points", it.heading_deg != null && `${it.heading_deg.toFixed(0)}° from north`],
    ["Area", it.area_m2 && `${it.area_m2.toFixed(1)} m²`],
    ["Seen", it.time && !(it.passes > 1) && `${words.moment(it.time)} UTC`],
    ["First seen", it.passes > 1 && it.first_seen && `${words.moment(it.first_seen)} UTC`],
    ["Last seen", it.passes > 1 && it.last_seen && `${words.moment(it.last_seen)} UTC`],
    ["In sight", it.sightings && !(it.passes > 1) && `${seconds.toFixed(1)} s, in ${it.sightings} frames`],
    ["Source", it.source_s == null ? it.source : `${it.source} at ${words.clock(it.source_s)}`],
    ["Label", it.label],
    ["Design", it.design],
    ["Id", it.id],
  ];
}

function fields(it) {
  const field = (title, name, input, read = (text) => text || null) => {
    input.value = it[name] == null ? "" : name === "facing_deg" ? Math.round(it[name]) : it[name];
    input.name = name;
    input.onchange = () => input.reportValidity() && review.amend(it, { [name]: read(input.value) });
    return h("label", title, input);
  };
  const select = (names, own) =>
    h("select", [...new Set([...names, own ?? names[0]])].map((name) => h("option", { value: name }, name)));
  const degrees = h("input", { type: "number", min: 0, max: 360, step: "any" });
  return h(
    "div.fields",
    it.layer === "signs" && field("Faces (° from north)", "facing_deg", degrees, (text) => (text ? Number(text) : null)),
    it.kind === "lane_line" && [
      field("Style", "style", select(["solid", "dashed"])),
      field("Colour", "colour", select(["white", "yellow", "blue"])),
    ],
    field("Condition", "condition", select(["", ...CONDITIONS], it.condition)),
    field("Note", "note", h("textarea", { rows: 2, maxLength: 2000 })),
  );
}
