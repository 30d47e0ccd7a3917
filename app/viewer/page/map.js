// The map. The server says what is in view, already clustered and simplified.

import { $, h, isPhone, picture } from "./dom.js";
import { get, latest } from "./server.js";
import { choose, emit, filters, on, place } from "./state.js";
import { inTurn } from "./turns.js";
import * as words from "./words.js";

const MOST_ZOOM = 23, CLOSE_ZOOM = 19.5, PIN_PX = 40, WEDGE_PX = 15, MARGIN = 0.2;
const WIDTHS = { gaps: 3, areas: 1.5, lines: 2.5 };

export const map = L.map("map", {
  preferCanvas: true,
  renderer: L.canvas({ padding: MARGIN, tolerance: 6 }),
  maxZoom: MOST_ZOOM,
  minZoom: 2,
  zoomSnap: 0.5,
  fadeAnimation: false, // Fading tiles would repaint the map all through a run of keys.
  zoomAnimation: false, // Leaflet ignores a new view while it is zooming.
  maxBounds: [[-89, -200], [89, 200]],
  attributionControl: false,
});
const shapes = L.layerGroup().addTo(map);
// In a quick run of keys, the map's pictures wait until it rests, so that they don't slow the panel.
const REST_MS = 320;
let jumpedAt = -Infinity, isHurried = false, resting;
const RestingTiles = L.TileLayer.extend({
  createTile(coords, done) {
    const tile = h("img", { alt: "", onload: () => done(null, tile), onerror: (error) => done(error, tile) });
    const src = this.getTileUrl(coords);
    if (isHurried) setTimeout(() => tile.isConnected && (tile.src = src), REST_MS);
    else tile.src = src;
    return tile;
  },
});
const road = new RestingTiles("", { minZoom: 15, maxNativeZoom: 21, maxZoom: MOST_ZOOM, noWrap: true, zIndex: 2, className: "road" });
const roadSwitch = L.control.layers(null, { "Road from above": road }, { collapsed: false, position: "bottomright" });
const beacon = L.marker([0, 0], { icon: L.divIcon({ className: "beacon", iconSize: [26, 26] }), interactive: false, keyboard: false });
let hidden = [], colours, hasTiles, roadStamp, asked, scene, pins = new Map();

export const latLng = ([lon, lat]) => L.latLng(lat, lon);
const boxOf = ([west, south, east, north]) => L.latLngBounds([south, west], [north, east]);

export function start(setup, bounds) {
  ({ colours } = setup);
  for (const [name, colour] of Object.entries(colours)) {
    document.documentElement.style.setProperty(`--map-${name}`, colour);
  }
  L.control.scale({ maxWidth: 140 }).addTo(map);
  if ((hasTiles = Boolean(setup.tiles))) addTiles(setup.tiles);
  const at = place.at?.split(",").map(Number);
  if (at?.length === 3 && at.every(Number.isFinite)) map.setView(at.slice(0, 2), at[2]);
  else if (bounds) map.fitBounds(boxOf(bounds), { padding: [50, 50], maxZoom: 20 });
  else map.setView([20, 0], 2);
  map.on("moveend", moved);
  map.on("click", () => isFree() && place.id && inTurn(() => choose(null)));
  new ResizeObserver(() => map.invalidateSize({ pan: false })).observe($("#map"));
  on("filters survey", refresh);
  on("chosen", drawSoon);
  return refresh();
}

function addTiles({ url, attribution, most_zoom }) {
  const options = { maxZoom: MOST_ZOOM, maxNativeZoom: most_zoom, referrerPolicy: "origin" };
  L.tileLayer(url, { ...options, noWrap: true, bounds: [[-85, -180], [85, 180]] }).addTo(map);
  L.control.attribution({ prefix: false }).addAttribution(h("span", attribution).innerHTML).addTo(map);
}

export function view(margin = 0) {
  const box = map.getBounds().pad(margin);
  const within = (value, most) => Math.max(-most, Math.min(most, value)).toFixed(7);
  const edges = [box.getWest(), box.getSouth(), box.getEast(), box.getNorth()];
  return edges.map((edge, at) => within(edge, at % 2 ? 90 : 180)).join(",");
}

export function showBounds(bounds) {
  map.fitBounds(boxOf(bounds), { padding: [70, 70], maxZoom: Math.max(20, map.getZoom() + 1) });
}

/** With `how` false, it only pans to a point that the panel has covered. */
export function reveal(points, how) {
  map.invalidateSize({ pan: false });
  const box = L.latLngBounds(points.map(latLng));
  if (!how) return points.length === 1 && map.panInside(box.getCenter(), { padding: [PIN_PX, 1.6 * PIN_PX], animate: false });
  const zoom = Math.min(map.getBoundsZoom(box.pad(0.2)), Math.max(map.getZoom(), CLOSE_ZOOM));
  if (how === "centre" || map.getZoom() < zoom || !map.getBounds().pad(-0.1).contains(box)) {
    [isHurried, jumpedAt] = [performance.now() - jumpedAt < REST_MS, performance.now()];
    map.setView(box.getCenter(), zoom, { animate: false });
    isHurried = false;
  }
}

/** It rings the chosen sign at once, before the server has said what lies around it. */
export function mark(element) {
  if (element?.layer === "signs" && element.lon_lat) beacon.setLatLng(latLng(element.lon_lat)).addTo(map);
  else beacon.remove();
  $("#nowhere").hidden = !element || Boolean(element.lon_lat);
}

/** Leaves out the lines that are being edited. */
export function hide(ids) {
  hidden = ids;
  document.body.classList.toggle("editing", ids.length > 0);
  draw();
}

// The panel is painted first.
const drawSoon = latest(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))).then(draw));

function moved() {
  const { lat, lng } = map.getCenter();
  place.at = `${lat.toFixed(7)},${lng.toFixed(7)},${map.getZoom()}`;
  emit("view");
  clearTimeout(resting);
  if (asked.zoom === map.getZoom() && asked.box.contains(map.getBounds().pad(MARGIN / 4))) return;
  if (isHurried) resting = setTimeout(refresh, REST_MS);
  else refresh();
}

const refresh = latest(async () => {
  asked = { zoom: map.getZoom(), box: map.getBounds().pad(MARGIN) };
  scene = await get("api/map", { ...filters, bbox: view(MARGIN), zoom: map.getZoom() });
  const hint = scene.has_more_lines ? "Zoom in to see the lines" : "";
  Object.assign($("#hint"), { textContent: hint, hidden: !hint });
  showRoad(scene.picture);
  draw();
  $("#map").dataset.drawn = Number($("#map").dataset.drawn ?? 0) + 1;
});

/** The stamp changes with the survey's picture, and is null if it has none. */
function showRoad(stamp) {
  if ((stamp ?? null) === (roadStamp ?? null)) return;
  if (stamp) road.setUrl(`road/{z}/{x}/{y}?stamp=${stamp}`);
  if (!roadStamp) [road, roadSwitch].forEach((part) => part.addTo(map));
  if (!stamp) [road, roadSwitch].forEach((part) => part.remove());
  roadStamp = stamp;
}

/** False while a click is to place something. */
const isFree = () => $("#placing").hidden;

function clicked(event, act, id) {
  L.DomEvent.stop(event);
  if (isFree()) inTurn(act);
  else map.fire("click", { latlng: map.mouseEventToLatLng(event.originalEvent), id });
}

function draw() {
  if (!scene) return;
  shapes.clearLayers();
  const faint = { color: colours.track, weight: 1.5, opacity: hasTiles ? 0.9 : 0.5, interactive: false };
  L.polyline(scene.tracks.map((track) => track.map(latLng)), faint).addTo(shapes);
  scene.lines.filter((line) => !hidden.includes(line.id)).forEach(drawLine);
  const before = pins;
  pins = new Map();
  const keep = (key, make) => pins.set(key, before.get(key) ?? make().addTo(map)).get(key);
  for (const cluster of scene.clusters) keep(`${cluster.count} ${cluster.middle}`, () => heap(cluster));
  const points = scene.signs.map((sign) => map.project(latLng(sign.middle)));
  const taken = scene.clusters.map((cluster) => map.project(latLng(cluster.middle)));
  scene.signs.forEach((sign, at) => {
    const spot = clearSpot(points[at], taken, points);
    const marker = keep(`${sign.id} ${sign.review} ${sign.name}`, () => pin(sign));
    marker.setLatLng(map.unproject(spot)).getElement().classList.toggle("chosen", sign.id === place.id);
    taken.push(spot);
    drawSign(sign, points[at], spot);
  });
  for (const [key, marker] of before) if (!pins.has(key)) marker.remove();
}

function drawLine(line) {
  const points = line.lon_lat.map(latLng), isChosen = line.id === place.id;
  const isDim = ["doubted", "rejected"].includes(line.review);
  const weight = WIDTHS[line.layer] * (line.double ? 2.4 : 1) * (map.getZoom() < 18 && line.review ? 0.5 : 1);
  const dashArray = line.layer === "gaps" ? "2 7" : line.style === "dashed" ? "10 9" : null;
  const plain = (options) => L.polyline(points, { interactive: false, ...options }).addTo(shapes);
  if (isChosen) plain({ color: "#2563eb", weight: weight + 9 });
  else if (hasTiles || roadStamp) plain({ color: "#232a35", weight: weight + 2.5, opacity: 0.7, dashArray, lineCap: "butt" });
  const shape = (line.layer === "areas" ? L.polygon : L.polyline)(points, {
    color: colours[line.colour],
    weight,
    dashArray,
    lineCap: line.layer === "gaps" ? "round" : "butt",
    opacity: isDim && !isChosen ? 0.45 : 1,
    fillOpacity: isDim || roadStamp ? 0.12 : 0.35,
  }).addTo(shapes);
  shape.on("click", (event) => clicked(event, () => choose(line.id), line.id));
  if (line.double) plain({ color: "#232a35", weight: weight / 3 });
}

/** Its error circle, the way that it faces, and a line to its picture. */
function drawSign(sign, point, spot) {
  const at = latLng(sign.middle), isChosen = sign.id === place.id;
  const color = isChosen ? "#60a5fa" : ["doubted", "rejected"].includes(sign.review) ? "#94a3b8" : colours[sign.change ? sign.colour : "sign"];
  const style = { color, interactive: false, weight: 1 };
  if (sign.sigma_m) {
    const faint = { opacity: isChosen ? 1 : 0.35, fillOpacity: isChosen ? 0.2 : 0.06 };
    L.circle(at, { ...style, ...faint, radius: sign.sigma_m }).addTo(shapes);
  }
  L.polyline([at, map.unproject(spot)], { ...style, color: "#94a3b8" }).addTo(shapes);
  if (sign.facing_deg != null) {
    const corner = (turn, reach) => map.unproject(point.add(towards(sign.facing_deg + turn, reach)));
    const wedge = [corner(-90, 4), corner(0, WEDGE_PX), corner(90, 4)];
    L.polygon(wedge, { ...style, fillOpacity: 0.9 }).addTo(shapes);
  }
  const dot = { ...style, color: "#fff", fillColor: color, fillOpacity: 1, weight: 1.5, radius: 4 };
  L.circleMarker(at, dot).addTo(shapes);
}

function towards(degrees, reach) {
  const turn = (degrees * Math.PI) / 180;
  return L.point(reach * Math.sin(turn), -reach * Math.cos(turn));
}

/** The nearest place for a picture that hides no other, and no sign's point. */
function clearSpot(point, taken, points) {
  const reach = PIN_PX * 0.95;
  const hides = (spot, others, gap) =>
    others.some((other) => Math.abs(other.x - spot.x) < gap && Math.abs(other.y - spot.y) < gap);
  for (let step = 0; step < 48; step++) {
    const turn = [0, 180, 45, 315, 135, 225, 90, 270][step % 8];
    const spot = point.add(towards(turn, reach * (1 + 0.6 * Math.floor(step / 8))));
    if (!hides(spot, taken, PIN_PX + 3) && !hides(spot, points, PIN_PX * 0.75)) return spot;
  }
  return point.add(towards(0, reach));
}

function pin(sign) {
  const icon = L.divIcon({ html: picture(sign), className: `pin ${sign.review}`, iconSize: [PIN_PX, PIN_PX] });
  const title = [sign.name, sign.change].filter(Boolean).join(": ");
  const marker = L.marker(latLng(sign.middle), { icon, title, keyboard: false });
  if (sign.change) marker.on("add", () => marker.getElement().style.setProperty("--change", colours[sign.colour]));
  return marker.on("click", (event) => clicked(event, () => choose(sign.id, { reveal: isPhone() })));
}

function heap({ count, middle, bounds }) {
  const size = 24 + 7 * Math.ceil(Math.log10(count + 1));
  const text = count < 10_000 ? words.count(count) : `${Math.round(count / 1000)}k`;
  const icon = L.divIcon({ html: h("span", text), className: "heap", iconSize: [size, size] });
  const marker = L.marker(latLng(middle), { icon, title: `${words.count(count)} signs`, keyboard: false });
  return marker.on("click", (event) => clicked(event, () => showBounds(bounds)));
}
