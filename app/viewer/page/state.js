// What is being looked at. It is kept in the address, so a reload or a bookmark comes back to it.

const saved = new URLSearchParams(location.hash.slice(1));
const bus = new EventTarget();

export const REVIEWS = ["unreviewed", "doubted", "accepted", "rejected"];
export const NO_FILTERS = {
  review: ["unreviewed", "accepted"],
  kind: [],
  change: [],
  label: "",
  text: "",
  min: "0",
  max: "1",
  since: "",
  until: "",
};

export const filters = {};
for (const [name, usual] of Object.entries(NO_FILTERS)) {
  const own = Array.isArray(usual) ? saved.getAll(name) : saved.get(name);
  filters[name] = saved.has(name) ? own : usual;
}
export const place = { at: saved.get("at"), id: saved.get("id") };

/** "filters": they changed. "survey": it did. "chosen": another element is. "view": the map moved. */
export function on(names, listener) {
  for (const name of names.split(" ")) bus.addEventListener(name, (event) => listener(event.detail));
}

export function emit(name, detail) {
  const differs = ([key, value]) => String(value) !== String(NO_FILTERS[key]);
  const own = Object.fromEntries(Object.entries(filters).filter(differs));
  history.replaceState(null, "", `#${query({ ...own, ...place })}`);
  bus.dispatchEvent(new CustomEvent(name, { detail }));
}

export function setFilters(changed) {
  Object.assign(filters, changed);
  emit("filters");
}

export function choose(id, { reveal = false } = {}) {
  place.id = id;
  emit("chosen", { reveal });
}

export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, own]) => [own].flat().map((v) => [name, v]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
}
