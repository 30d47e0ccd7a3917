// The filters, each with the count of what it offers, and the totals in the header.

import { $, badge, changeBadge, fill, h, swatch } from "./dom.js";
import { get, latest } from "./server.js";
import { NO_FILTERS, REVIEWS, filters, on, setFilters } from "./state.js";
import * as words from "./words.js";

const COLOURS = { lane_line: "white", traffic_light: "sign" };
const TYPING_PAUSE_MS = 250;

export function start() {
  for (const name of ["label", "min", "max", "since", "until"]) {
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
  showValues();
  on("filters survey", refresh);
  return refresh();
}

function showValues() {
  for (const name of ["text", "min", "max", "since", "until"]) $(`#${name}`).value = filters[name];
  showRanges();
}

function showRanges() {
  for (const name of ["min", "max"]) $(`#${name} + output`).value = words.percent($(`#${name}`).value);
}

const refresh = latest(async () => {
  const { counts, driven_m, last_step } = await get("api/summary", filters);
  const passes = {
    review: (row) => filters.review.includes(row.review),
    kind: (row) => !filters.kind.length || filters.kind.includes(row.kind),
    change: (row) => !filters.change.length || filters.change.includes(row.change),
    label: (row) => !filters.label || row.label === filters.label,
  };
  /** Of those that pass every other filter. */
  const sum = (name, value, measure = "count") =>
    counts
      .filter((row) => Object.entries(passes).every(([own, test]) => (own === name ? row[name] === value : test(row))))
      .reduce((total, row) => total + row[measure], 0);
  const focused = document.activeElement.dataset.key;
  showReviews(sum);
  showKinds([...new Set([...counts.map((row) => row.kind), ...filters.kind])], sum);
  showChanges([...new Set([...counts.map((row) => row.change), ...filters.change])].filter(Boolean).sort(), sum);
  showLabels(counts, sum);
  if (focused) $(`[data-key="${CSS.escape(focused)}"]`)?.focus();
  const totals = [`${words.count(sum())} elements`, driven_m && `${words.length(driven_m)} driven`];
  $("#totals").textContent = totals.filter(Boolean).join(" · ");
  $("#clear").disabled = Object.keys(filters).every((name) => `${filters[name]}` === `${NO_FILTERS[name]}`);
  const last = last_step && `Undo: ${words.decision(last_step.changes)} ${words.count(last_step.count)} (U)`;
  Object.assign($("#undo"), { disabled: !last, title: last ?? "" });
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

function showLabels(counts, sum) {
  const names = new Map(counts.filter((row) => row.label).map((row) => [row.label, row.name]));
  if (filters.label && !names.has(filters.label)) names.set(filters.label, filters.label);
  const options = [...names]
    .map(([label, name]) => ({ label, name, count: sum("label", label) }))
    .filter(({ label, count }) => count || label === filters.label)
    .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))
    .map(({ label, name, count }) => h("option", { value: label }, `${name} (${words.count(count)})`));
  fill($("#label"), h("option", { value: "" }, "Any"), options).value = filters.label;
}
