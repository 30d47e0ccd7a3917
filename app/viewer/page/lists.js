// The table, the gallery of signs with no position, and the stretches that weren't mapped.

import { $, $$, badge, changeBadge, fill, h, isPhone, openDialog, picture, toast } from "./dom.js";
import { showBounds, view } from "./map.js";
import { saved } from "./outbox.js";
import * as queue from "./queue.js";
import { ask } from "./review.js";
import { get, latest } from "./server.js";
import { choose, filters, on, place } from "./state.js";
import { hold, inTurn } from "./turns.js";
import * as words from "./words.js";

const PAGE = 50;
const remark = (row) => (row.note ? h("small", row.note) : row.change === "changed" && h("small", `was: ${row.was}`));
const COLUMNS = {
  name: ["Element", (row) => h("span.named", picture(row), h("span", row.name, remark(row)), row.change && changeBadge(row.change))],
  confidence: ["Confidence", (row) => words.percent(row.confidence)],
  sigma_m: ["Error", (row) => words.error(row.sigma_m)],
  size: ["Size", (row) => words.length(row.length_m ?? row.size_m)],
  time: ["Seen (UTC)", (row) => words.moment(row.time)],
  review: ["Review", (row) => badge(row.review)],
};
const LISTS = { table, unplaced: gallery, unmapped: stretches };
let list = "table", sort = "time", offset = 0;

export function start(first) {
  list = first;
  for (const tab of $$("[data-list]")) tab.onclick = () => restart(() => (list = tab.dataset.list));
  $("#in-view").onchange = () => restart();
  $("#earlier").onclick = () => turnTo(Math.max(offset - PAGE, 0));
  $("#later").onclick = () => turnTo(offset + PAGE);
  $("#fold").onclick = () => document.body.classList.toggle("folded");
  $("#accept-all").onclick = () => inTurn(() => hold(acceptAll()));
  $("[role=tablist]").addEventListener("click", () => document.body.classList.remove("folded"));
  on("filters", () => restart());
  on("view", () => $("#in-view").checked && restart());
  on("survey", refresh);
  on("chosen", () => markChosen()?.scrollIntoView({ block: "nearest" }));
  return refresh();
}

const asked = () => ({ ...filters, bbox: $("#in-view").checked ? view() : null });

function restart(first) {
  first?.();
  turnTo(0);
}

function turnTo(row) {
  offset = row;
  $("#list").scrollTop = 0;
  refresh();
}

const refresh = latest(async () => {
  const shown = list, values = asked();
  const ofList = (name) => get(`api/${name}`, { ...values, sort, offset, limit: name === shown ? PAGE : 0 });
  const names = Object.keys(LISTS), answers = await Promise.all(names.map(ofList));
  $$("[data-list]").forEach((tab, at) => {
    const { total, rows, has_more } = answers[at];
    tab.setAttribute("aria-selected", names[at] === shown);
    tab.querySelector("small").textContent = words.count(total ?? rows.length) + (has_more ? "+" : "");
  });
  const { rows, total = 0 } = answers[names.indexOf(shown)];
  if (total && offset >= total) return turnTo(PAGE * Math.floor((total - 1) / PAGE));
  fill($("#list"), LISTS[shown](rows));
  $("#pager").hidden = total <= PAGE;
  $("#pager span").textContent = `${words.count(offset + 1)}–${words.count(offset + rows.length)}`;
  $("#earlier").disabled = !offset;
  $("#later").disabled = offset + PAGE >= total;
  $("#accept-all").hidden = shown !== "table";
  markChosen();
});

function markChosen() {
  for (const item of $$("#list [data-id]")) item.classList.toggle("chosen", item.dataset.id === place.id);
  return $("#list .chosen");
}

function choosable(node, id) {
  node.dataset.id = id;
  node.tabIndex = 0;
  node.onclick = () => inTurn(() => choose(id, { reveal: true }));
  node.onkeydown = (event) => event.key === "Enter" && node.click();
  return node;
}

function table(rows) {
  if (!rows.length) return h("p.empty", "Nothing passes these filters.");
  const headings = Object.entries(COLUMNS).map(([name, [title]]) => {
    const onclick = () => restart(() => (sort = sort === name ? `-${name}` : name));
    const heading = h(`th.${name}`, h("button", { onclick }, title));
    if (sort.replace("-", "") === name) heading.setAttribute("aria-sort", sort === name ? "ascending" : "descending");
    return heading;
  });
  const cells = (row) => Object.entries(COLUMNS).map(([name, [, cell]]) => h(`td.${name}`, cell(row)));
  return h("table", h("thead", h("tr", headings)), h("tbody", rows.map((row) => choosable(h("tr", cells(row)), row.id))));
}

function gallery(rows) {
  if (!rows.length) return h("p.empty", "Every sign that passes these filters has a position.");
  const card = (row) => {
    const when = row.source && h("small", `${row.source} ${words.clock(row.source_s ?? 0)}`);
    return choosable(h("figure", picture(row), h("figcaption", row.name, when, badge(row.review))), row.id);
  };
  return h("div.gallery", rows.map(card));
}

function stretches(rows) {
  if (!rows.length) return h("p.empty", "No stretch was left out.");
  const line = (row) => {
    const cells = [words.capital(row.reason), row.source, row.span, words.length(row.length_m)];
    const node = h("tr", cells.map((cell) => h("td.wraps", cell)));
    if (!row.bounds) return node;
    choosable(node, row.id).onclick = () => {
      if (isPhone()) document.body.dataset.pane = "map";
      showBounds(row.bounds);
    };
    return node;
  };
  const headings = ["Why", "Source", "When", "Length"].map((title) => h("th", title));
  return h("table", h("thead", h("tr", headings)), h("tbody", rows.map(line)));
}

async function acceptAll() {
  await saved();
  const values = asked(), { total } = await get("api/queue", { ...values, limit: 0 });
  if (!total) return toast("Nothing in this list is left to accept.");
  const accept = () =>
    ask("accept-all", {}, `accepted ${words.plural(total, "element")}`, ({ count }) => {
      toast(`Accepted ${words.count(count)}`);
      queue.stop();
    }, { values });
  openDialog("question", (close) => [
    h("h2", `Accept ${words.plural(total, "element")}?`),
    h("p.faint", "All in this list that have no decision yet. One undo takes it back."),
    h("div.buttons", h("button", { onclick: close }, "Cancel"), h("button.primary", { onclick: () => (close(), accept()) }, "Accept")),
  ]);
}
