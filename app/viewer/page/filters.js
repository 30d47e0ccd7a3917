// The filters, each with the count of what it offers, and the totals in the header.

import { $, badge, changeBadge, fill, h, swatch } from "./dom.js";
import { get, latest } from "./server.js";
import { NO_FILTERS, REVIEWS, emit, filters, on, setFilters } from "./state.js";
import * as words from "./words.js";

const COLOURS = { lane_line: "white", traffic_light: "sign" };
const TYPING_PAUSE_MS = 250;
const LEAST_SEARCHED = 9; // With fewer labels, there is no box to find one.

export function start(hasRoads) {
  for (const name of ["road", "min", "max", "since", "until"]) {
    const input = $(`#${name}`);
    input.onchange = () => input.checkValidity() && setFilters({ [name]: input.value });
    input.oninput = showRanges;
  }
  let typing;
  $("#text").oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => setFilters({ text: $("#text").value.trim() }), TYPING_PAUSE_MS);
  };
  $("#filters").onsubmit = (event) => event.preventDefault();
  $("#clear").onclick = () => {
    setFilters(NO_FILTERS);
    showValues();
  };
  $("#find-label").oninput = narrowLabels;
  showValues();
  $("#road").parentNode.hidden = !hasRoads;
  if (hasRoads) {
    on("survey", showRoads);
    showRoads();
  }
  on("filters survey", refresh);
  return refresh();
}

function showValues() {
  for (const name of ["road", "text", "min", "max", "since", "until"]) $(`#${name}`).value = filters[name];
  $("#find-label").value = "";
  showRanges();
}

function showRanges() {
  for (const name of ["min", "max"]) $(`#${name} + output`).value = words.percent($(`#${name}`).value);
}

const refresh = latest(async () => {
  const summary = await get("api/summary", filters), { counts, driven_m } = summary;
  const isAny = !filters.label.length && !filters.group.length;
  const passes = {
    review: (row) => filters.review.includes(row.review),
    kind: (row) => !filters.kind.length || filters.kind.includes(row.kind),
    change: (row) => !filters.change.length || filters.change.includes(row.change),
    label: (row) => isAny || filters.label.includes(row.label) || row.groups.some((own) => filters.group.includes(own)),
  };
  const passingBut = (name) => counts.filter((row) => Object.entries(passes).every(([own, test]) => own === name || test(row)));
  /** Of those that pass every other filter. */
  const sum = (name, value, measure = "count") =>
    passingBut(name).reduce((total, row) => total + (!name || row[name] === value ? row[measure] : 0), 0);
  const focused = document.activeElement.dataset.key;
  showReviews(sum);
  showKinds([...new Set([...counts.map((row) => row.kind), ...filters.kind])], sum);
  showChanges([...new Set([...counts.map((row) => row.change), ...filters.change])].filter(Boolean).sort(), sum);
  showLabels(passingBut("label"));
  if (focused) $(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  const totals = [words.plural(sum(), "element"), driven_m && `${words.length(driven_m)} driven`];
  $("#totals").textContent = totals.filter(Boolean).join(" · ");
  $("#clear").disabled = Object.keys(filters).every((name) => `${filters[name]}` === `${NO_FILTERS[name]}`);
  emit("summary", summary);
});

function showReviews(sum) {
  const rows = REVIEWS.map((review) => choice("review", review, REVIEWS, badge(review), words.count(sum("review", review))));
  fill($("#reviews"), rows);
  const parts = ["accepted", "rejected", "unreviewed"].map((review) => {
    const part = h(`i.${review}`);
    part.style.flexGrow = sum("review", review);
    return part;
  });
  fill($("#progress"), parts);
}

function showKinds(kinds, sum) {
  const rows = kinds.map((kind) => {
    const amount = [words.count(sum("kind", kind)), words.length(sum("kind", kind, "length_m"))];
    const name = h("span", swatch(COLOURS[kind] ?? kind), words.capital(kind));
    return choice("kind", kind, kinds, name, amount.filter(Boolean).join(" · "));
  });
  fill($("#kinds"), rows.length ? rows : h("p.faint", "Nothing here"));
}

function showChanges(changes, sum) {
  const rows = changes.map((change) => choice("change", change, changes, changeBadge(change), words.count(sum("change", change))));
  fill($("#changes"), rows).parentNode.hidden = !rows.length;
}

/** One of a set of boxes, of which at least one stays ticked. */
function choice(filter, value, all, name, amount) {
  const ticked = filters[filter].length ? filters[filter] : all;
  const box = h("input", { type: "checkbox", checked: ticked.includes(value), value });
  box.dataset.key = `${filter} ${value}`;
  box.onchange = () => {
    const boxes = [...box.closest("fieldset").querySelectorAll(":checked")];
    const now = boxes.map((one) => one.value);
    if (!now.length) box.checked = true;
    else setFilters({ [filter]: filter !== "review" && now.length === all.length ? [] : now });
  };
  return h("label.choice", box, name, h("span.faint", amount));
}

/** With none ticked, any passes. */
function showLabels(rows) {
  const tallies = { group: new Map(), label: new Map() };
  const add = (filter, value, name, count) =>
    tallies[filter].set(value, { name: tallies[filter].get(value)?.name ?? name, count: count + (tallies[filter].get(value)?.count ?? 0) });
  for (const row of rows.filter((one) => one.label)) {
    add("label", row.label, row.name, row.count);
    for (const group of row.groups) add("group", group, group, row.count);
  }
  for (const [filter, tally] of Object.entries(tallies)) {
    for (const value of filters[filter]) add(filter, value, value, 0);
    const sorted = [...tally].sort(([, a], [, b]) => a.name.localeCompare(b.name, "en", { numeric: true }));
    fill($(`#${filter}s`), sorted.map(([value, own]) => optional(filter, value, own))).parentNode.hidden = !tally.size;
  }
  $("#find-label").hidden = tallies.label.size < LEAST_SEARCHED && !$("#find-label").value;
  narrowLabels();
}

function optional(filter, value, { name, count }) {
  const box = h("input", { type: "checkbox", checked: filters[filter].includes(value), value });
  box.dataset.key = `${filter} ${value}`;
  box.onchange = () => setFilters({ [filter]: filters[filter].filter((own) => own !== value).concat(box.checked ? value : []) });
  return h("label.choice", box, h("span", name), h("span.faint", words.count(count)));
}

function narrowLabels() {
  const parts = $("#find-label").value.toLowerCase().split(/\s+/);
  for (const row of $("#labels").children) {
    const [box, name] = row.children;
    row.hidden = !box.checked && !parts.every((part) => name.textContent.toLowerCase().includes(part));
  }
}

const showRoads = latest(async () => {
  const { roads } = await get("api/roads"), select = $("#road");
  const names = [...new Set([...roads, filters.road])].filter(Boolean).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  if (JSON.stringify(names) === select.dataset.names) return;
  select.dataset.names = JSON.stringify(names);
  fill(select, h("option", { value: "" }, "Any"), names.map((name) => h("option", { value: name }, name))).value = filters.road;
});
