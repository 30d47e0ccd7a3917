// What is being looked at. It is kept in the address, so a reload or a bookmark comes back to it.

const saved = new URLSearchParams(location.hash.slice(1));
const bus = new EventTarget();

export const REVIEWS = ["unreviewed", "doubted", "accepted", "rejected"];
export const NO_FILTERS = {
  review: ["unreviewed", "accepted"],
  kind: [],
  change: [],
  group: [],
  label: [],
  road: "",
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

// The events are:
//   filters   they changed          survey   it did             view      the map moved
//   chosen    another element is    element  it can be drawn    queue     its count is in
//   summary   the counts are in     undone   a step was         refused   the server wouldn't save one
export function on(names, listener) {
  for (const name of names.split(" ")) bus.addEventListener(name, (event) => listener(event.detail));
}

const ADDRESS_EVERY_MS = 200; // Browsers limit how often it may be changed.
let addressDue;

export function emit(name, detail) {
  addressDue ??= setTimeout(writeAddress, ADDRESS_EVERY_MS);
  bus.dispatchEvent(new CustomEvent(name, { detail }));
}

function writeAddress() {
  const differs = ([key, value]) => String(value) !== String(NO_FILTERS[key]);
  const own = Object.fromEntries(Object.entries(filters).filter(differs));
  history.replaceState(null, "", `#${query({ ...own, ...place })}`);
  addressDue = null;
}

export function setFilters(changed) {
  Object.assign(filters, changed);
  emit("filters");
}

/** `reveal` is true to bring it close, or "centre". `isFresh` says that it needn't be fetched. */
export function choose(id, { reveal = false, isFresh = false } = {}) {
  place.id = id;
  emit("chosen", { reveal, isFresh });
}

export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, own]) => [own].flat().map((v) => [name, v]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
}
