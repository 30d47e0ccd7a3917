// The chosen element's fields. They are made once for it, so that no save takes the focus away.

import { h, toast } from "./dom.js";
import { draft } from "./outbox.js";
import { amend } from "./review.js";
import * as words from "./words.js";

const CONDITIONS = ["good", "faded", "dirty", "damaged", "leaning", "obscured"];
const STROKES = {
  "": "single",
  solid_solid: "double solid",
  dashed_dashed: "double dashed",
  solid_dashed: "solid left, dashed right",
  dashed_solid: "dashed left, solid right",
};
const isSign = (it) => it.kind === "sign";
const isLane = (it) => it.kind === "lane_line";
const FIELDS = [
  { name: "text", title: "Text", most: 500, isWide: true, suits: isSign },
  { name: "value", title: "Value", type: "number", range: [0, 1e6], suits: (it) => it.has_number || it.value != null },
  { name: "unit", title: "Unit", choices: (it) => ["", ...it.units], suits: (it) => it.units.length > 0 },
  { name: "facing_deg", title: "Faces (° from north)", type: "number", range: [0, 360], shown: Math.round, suits: (it) => it.layer === "signs" },
  { name: "style", title: "Style", choices: () => ["solid", "dashed"], suits: isLane },
  { name: "colour", title: "Colour", choices: () => ["white", "yellow", "blue"], suits: isLane },
  { name: "double", title: "Strokes", choices: () => Object.keys(STROKES), names: STROKES, suits: isLane },
  { name: "condition", title: "Condition", choices: () => ["", ...CONDITIONS] },
  { name: "note", title: "Note", type: "lines", most: 2000, isWide: true },
];

/** Adds the organisation's own, after the note. */
export function declare(declared) {
  for (const { name, title, type, choices, kinds } of declared) {
    const suits = (it) => !kinds.length || kinds.includes(it.kind);
    const own = { name, type, suits, isOwn: true, title: title ?? words.capital(name), most: 200, range: [-1e12, 1e12] };
    FIELDS.push({ ...own, choices: choices.length ? () => ["", ...choices] : null });
  }
}

/** Returns their node, a function that gives them an element's values, and one that saves them. */
export function fieldsOf() {
  const inputs = FIELDS.map(field);
  return {
    node: h("div.fields", inputs.map(({ node }) => node)),
    show: (element) => inputs.forEach((one) => one.show(element)),
    commit: () => inputs.forEach((one) => one.commit()),
  };
}

function field(spec) {
  const input = Object.assign(control(spec), { name: spec.name, autocomplete: "off" });
  const node = h(spec.isWide ? "label.wide" : "label", spec.title, input);
  let element, settled = "";
  const isEdited = () => input.value !== settled;
  const changes = () => {
    const value = input.validity.badInput ? undefined : read(spec, input.value.trim());
    return value === undefined ? null : spec.isOwn ? { fields: { [spec.name]: value } } : { [spec.name]: value };
  };

  function show(now) {
    element = now;
    const isFocused = document.activeElement === input;
    if (isFocused && (isEdited() || !spec.choices)) return;
    const value = spec.isOwn ? now.fields[spec.name] : now[spec.name];
    const text = value == null ? "" : String(spec.shown?.(value) ?? value);
    node.hidden = !isFocused && !(spec.suits?.(now) ?? true);
    if (spec.choices) offer(input, [...new Set([...spec.choices(now), text])], spec.names);
    input.value = text;
    settled = input.value;
  }

  function commit() {
    if (!isEdited()) return;
    const own = changes();
    draft(null);
    if (own) {
      settled = input.value;
      amend(element, own);
    } else {
      const wanted = spec.type === "date" ? "a whole date" : spec.isOwn ? "a number" : `a number from ${spec.range.map(words.count).join(" to ")}`;
      toast(`Not saved: “${input.value}”. ${spec.title} takes ${wanted}.`, true);
      input.value = settled;
    }
  }

  // Half of a number or a date is another one, so only words are kept while they are typed.
  if (!spec.choices && !["number", "date"].includes(spec.type)) {
    input.oninput = () => draft(isEdited() && { id: element.id, changes: changes() });
  }
  input.addEventListener(spec.choices ? "change" : "blur", commit);
  return { node, show, commit };
}

function control({ type, choices, most }) {
  if (choices) return h("select");
  if (type === "lines") return h("textarea", { rows: 2, maxLength: most });
  if (type === "date") return h("input", { type, max: "9999-12-31" });
  return h("input", type === "number" ? { inputMode: "decimal" } : { maxLength: most });
}

function offer(select, values, names = {}) {
  if (JSON.stringify([...select.options].map((option) => option.value)) === JSON.stringify(values)) return;
  select.replaceChildren(...values.map((value) => h("option", { value }, Object.hasOwn(names, value) ? names[value] : value)));
}

/** Returns nothing for what isn't a number in range. A comma before three digits could be either mark. */
function read({ type, range }, text) {
  if (!text || type !== "number") return text || null;
  const number = /^-?\d*[.,]?\d+°?$/.test(text) && !/,\d{3}$/.test(text) ? parseFloat(text.replace(",", ".")) : NaN;
  return number >= range[0] && number <= range[1] ? number : undefined;
}
