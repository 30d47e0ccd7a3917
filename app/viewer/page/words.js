// Numbers and names as people read them.

export const count = (number) => number.toLocaleString("en");
export const percent = (share) => (share == null ? "" : `${Math.round(100 * share)}%`);
export const error = (metres) => (metres == null ? "" : `±${metres.toFixed(1)} m`);
export const moment = (time) => (time ? time.slice(0, 19).replace("T", " ") : "");
export const capital = (text) => text[0].toUpperCase() + text.slice(1).replaceAll("_", " ");

export function length(metres) {
  if (!metres) return "";
  if (metres >= 1000) return `${count(+(metres / 1000).toFixed(metres < 1e5 ? 1 : 0))} km`;
  return `${metres.toFixed(metres < 2 ? 2 : metres < 10 ? 1 : 0)} m`;
}

export function clock(seconds) {
  const tenths = Math.round(10 * seconds);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

const SET = { label: "relabelled", kind: "relabelled", lon_lat: "moved", facing_deg: "turned", double: "strokes set" };
const UNSAID = ["review", "towards_deg"];

/** Says what a decision did. */
export function decision(changes) {
  if (changes.redrawn) return changes.review === "rejected" ? "replaced by a redrawn line" : "redrawn";
  if (changes.added) return "added";
  if (changes.label === "not-a-sign") return "rejected as no sign";
  const names = Object.keys(changes).flatMap((name) => (name === "fields" ? Object.keys(changes.fields) : name));
  const done = names.filter((name) => !UNSAID.includes(name));
  if (changes.review === "rejected" || !done.length) return changes.review ?? "reopened";
  return [...new Set(done.map((name) => (Object.hasOwn(SET, name) ? SET[name] : `${name.replaceAll("_", " ")} set`)))].join(", ");
}

/** Says it with the element's name, as "rejected Stop" or "note set on Stop". */
export function deed(changes, name, newName) {
  const did = decision(changes);
  if (changes.redrawn) return `redrew ${name}`;
  if (did === "rejected as no sign") return `rejected ${name} as no sign`;
  return `${did}${did.endsWith(" set") ? " on" : ""} ${name}${newName ? ` as ${newName}` : ""}`;
}
