// What is known of an element, as names and values.

import { h } from "./dom.js";
import { choose, query } from "./state.js";
import { inTurn } from "./turns.js";
import * as words from "./words.js";

function link(id, name) {
  const onclick = (event) => {
    event.preventDefault();
    inTurn(() => choose(id, { reveal: true }));
  };
  return h("a", { href: `#${query({ id })}`, onclick }, name);
}

export function facts(it) {
  const isPoint = it.layer === "signs", seconds = it.last_s - it.first_s;
  const position = isPoint && it.lon_lat ? `${it.lon_lat[1].toFixed(6)}, ${it.lon_lat[0].toFixed(6)}` : "none";
  return [
    ["Not mapped", it.reason],
    ["Was", it.was !== it.name && it.was],
    ["Model said", it.machine_name !== it.name && it.machine_name],
    ["Road", it.road],
    ["Category", it.category],
    ["Plate of", it.plate_of && link(it.plate_of, it.plate_of_name)],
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
    ["In sight", it.sightings && seconds >= 0 && !(it.passes > 1) && `${seconds.toFixed(1)} s, in ${it.sightings} frames`],
    ["Source", it.source_s == null ? it.source : `${it.source} at ${words.clock(it.source_s)}`],
    ["Label", it.label],
    ["Design", it.design],
    ["Id", it.id],
  ];
}

/** Returns the cells of an inventory's row. */
export const cells = (record) =>
  Object.entries(JSON.parse(record)).map(([name, value]) => [name, typeof value === "string" || value == null ? value : JSON.stringify(value)]);
