// Editing a line or an outline on the road's picture. Nothing is saved until it is done.

import { $, $$, toast } from "./dom.js";
import { load } from "./elements.js";
import { hide, latLng, map } from "./map.js";
import { STYLE, begin, lonLat, say } from "./placing.js";
import { hold } from "./turns.js";

const REACH_PX = 16;
const OVERLAP_M = 4;
const CLOSEST_ZOOM = 21.5;
const VERTEX = L.divIcon({ className: "vertex", iconSize: [14, 14] });
const COLOURS = ["#60a5fa", "#f472b6"];
const HINTS = {
  drag: "Drag a point. Click the line to add one, or double-click one to remove it",
  cut: "Click where to cut it",
  join: "Click the line to join to it",
  trim: "Click where it should end. The shorter end goes",
};

const pixel = (point) => map.project(latLng(point));

/** `then` is given the parts, and the other lines that went into them. */
export function edit(element, then) {
  const isArea = element.layer === "areas", earlier = [];
  let parts = [isArea ? element.lon_lat.slice(0, -1) : element.lon_lat], joined = [], tool;

  function alter(newParts, newJoined = joined) {
    earlier.push([parts, joined]);
    [parts, joined] = [newParts, newJoined];
    use("drag");
    draw();
  }

  function undo() {
    if (earlier.length) [parts, joined] = earlier.pop();
    draw();
  }

  function use(name) {
    tool = name === tool || isArea ? "drag" : name;
    say(HINTS[tool]);
    for (const button of $$("#tools button")) button.setAttribute("aria-pressed", button.dataset.tool === tool);
  }

  function click({ latlng, id }) {
    if (tool === "join") return id && hold(load(id).then(join));
    const hit = nearest(parts, latlng, isArea);
    if (!hit) return;
    const [before, after] = [parts[hit.part].slice(0, hit.at + 1), parts[hit.part].slice(hit.at + 1)];
    const halves = [distinct([...before, hit.point]), distinct([hit.point, ...after])];
    if (tool === "drag") alter(parts.with(hit.part, distinct([...before, hit.point, ...after])));
    else if (halves.some((half) => half.length < 2)) toast("That is its end. Click further along it.");
    else if (tool === "cut") alter(parts.toSpliced(hit.part, 1, ...halves));
    else alter(parts.with(hit.part, halves[+(length(halves[1]) > length(halves[0]))]));
  }

  function join(other) {
    if (other?.layer !== "lines" || other.kind !== element.kind) return toast("Only lines of one kind can be joined.", true);
    const ways = parts.flatMap((part, at) =>
      [other.lon_lat, other.lon_lat.toReversed()].flatMap((own) => [[at, part, own], [at, own, part]]));
    const gap = ([, first, second]) => length([first.at(-1), second[0]]);
    const [at, first, second] = ways.reduce((best, way) => (gap(way) < gap(best) ? way : best));
    const isOurs = first === parts[at];
    const whole = isOurs ? [...first, ...beyond(first, second)] : [...beyond(second.toReversed(), first.toReversed()).toReversed(), ...second];
    alter(parts.with(at, distinct(whole)), [...joined, other]);
  }

  function vertex(part, at, shape) {
    const marker = L.marker(latLng(parts[part][at]), { icon: VERTEX, draggable: true, keyboard: false });
    const moved = () => parts[part].with(at, lonLat(marker.getLatLng()));
    const remove = () => parts[part].length > 2 + isArea && alter(parts.with(part, parts[part].toSpliced(at, 1)));
    marker.on("drag", () => shape.setLatLngs(moved().map(latLng)));
    marker.on("dragend", () => alter(parts.with(part, moved())));
    marker.on("click", () => tool !== "drag" && click({ latlng: marker.getLatLng() }));
    return marker.on("dblclick contextmenu", remove);
  }

  function draw() {
    drawn.clearLayers();
    hide([element, ...joined].map((line) => line.id));
    parts.forEach((points, part) => {
      const shape = (isArea ? L.polygon : L.polyline)(points.map(latLng), { ...STYLE, color: COLOURS[part % 2], weight: 2 });
      shape.addTo(drawn);
      points.forEach((_, at) => vertex(part, at, shape).addTo(drawn));
    });
  }

  const keys = { c: () => use("cut"), j: () => use("join"), t: () => use("trim"), u: undo };
  const done = () => earlier.length && then(parts, joined);
  const { drawn } = begin({ click, done, keys, tidy: () => hide([]), hasTools: !isArea });
  $("#tools").onclick = (event) => use(event.target.closest("button")?.dataset.tool ?? "drag");
  use("drag");
  draw();
  map.invalidateSize({ pan: false });
  // Someone who has zoomed in on a part of it stays there.
  const whole = L.latLngBounds(element.lon_lat.map(latLng)), top = $("#placing").offsetHeight + 2 * REACH_PX;
  if (map.getZoom() <= map.getBoundsZoom(whole) + 0.5) {
    map.fitBounds(whole, { paddingTopLeft: [3 * REACH_PX, top], paddingBottomRight: [3 * REACH_PX, 3 * REACH_PX], maxZoom: CLOSEST_ZOOM, animate: false });
  }
}

/** Returns the part and the segment that a click is on, and the point there. */
function nearest(parts, latlng, isClosed) {
  const clicked = map.project(latlng);
  let best = null, least = REACH_PX;
  parts.forEach((points, part) => {
    for (let at = 0; at < points.length - !isClosed; at++) {
      const ends = [points[at], points[(at + 1) % points.length]];
      const foot = L.LineUtil.closestPointOnSegment(clicked, ...ends.map(pixel));
      if (foot.distanceTo(clicked) >= least) continue;
      const point = ends.find((end) => pixel(end).distanceTo(foot) < 2) ?? lonLat(map.unproject(foot));
      [best, least] = [{ part, at, point }, foot.distanceTo(clicked)];
    }
  });
  return best;
}

/** Where two lines overlap, it leaves out the second's points that would lead back. */
function beyond(first, second) {
  const [before, end] = first.slice(-2).map(pixel), way = end.subtract(before);
  const isAhead = (point) => (pixel(point).x - end.x) * way.x + (pixel(point).y - end.y) * way.y > 0;
  const from = second.findIndex(isAhead), line = first.map(latLng);
  const overlaps = (point) => line.slice(1).some((end, at) => distanceM(point, line[at], end) < OVERLAP_M);
  return from >= 0 ? second.slice(from) : overlaps(second.at(-1)) ? [] : second;
}

function distanceM(point, ...ends) {
  const foot = L.LineUtil.closestPointOnSegment(pixel(point), ...ends.map((end) => map.project(end)));
  return map.unproject(foot).distanceTo(latLng(point));
}

const distinct = (points) => points.filter((point, at) => !at || String(point) !== String(points[at - 1]));
const length = (points) => points.slice(1).reduce((sum, point, at) => sum + latLng(point).distanceTo(latLng(points[at])), 0);
