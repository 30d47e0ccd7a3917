// The elements that the page has been told of, with its own unsaved decisions over them.

import { freshness, saved } from "./outbox.js";
import { get, latest } from "./server.js";
import { emit, on, place } from "./state.js";
import { hold } from "./turns.js";

export const known = new Map();

/** It is missing while the chosen one is being fetched. */
export const chosen = () => known.get(place.id);
export const isUndecided = (element) => ["unreviewed", "doubted"].includes(element?.review);
export const pointsOf = (element) => (element.layer === "signs" ? [element.lon_lat] : element.lon_lat);

export function start() {
  on("chosen", (how) => {
    if (chosen() || !place.id) emit("element", how);
    else hold(load(place.id).finally(() => emit("element", how)));
    if (chosen() && !how.isFresh) refresh();
  });
  on("survey", refresh);
  return saved().then(refresh);
}

export async function load(id) {
  const isFresh = freshness(), { element } = await get("api/element", { id });
  if (isFresh() || !known.has(id)) element ? known.set(id, element) : known.delete(id);
  return known.get(id);
}

const refresh = latest(async () => {
  const { id } = place;
  if (id) await load(id);
  if (id === place.id) emit("element", {});
});
