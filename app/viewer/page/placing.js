// Picking a point, a line or an outline on the map.

import { $ } from "./dom.js";
import { latLng, map } from "./map.js";
import { on } from "./state.js";

const LEAST = { signs: 1, lines: 2, areas: 3 };
export const STYLE = { color: "#60a5fa", interactive: false };

/** It has the `keys` of what is under way on the map, and its `end`. */
export let task = null;

/** Gives the map's clicks and the keyboard to one task, until it is done or called off. */
export function begin({ click, done, keys = {}, tidy = () => {}, hasTools = false }) {
  task?.end();
  const drawn = L.layerGroup().addTo(map);
  const end = () => {
    task = null;
    map.off("click", click);
    drawn.remove();
    show(false);
    tidy();
  };
  const finish = () => {
    end();
    done();
  };
  task = { end, keys: { ...keys, escape: end, enter: () => $("#placed").click() } };
  document.body.dataset.pane = "map";
  Object.assign($("#placed"), { hidden: false, disabled: false, onclick: finish });
  $("#unplace").onclick = end;
  $("#tools").hidden = !hasTools;
  show(true);
  map.on("click", click);
  return { drawn, finish };
}

export const say = (text) => ($("#placing span").textContent = text);

export function lonLat(latlng) {
  const { lng, lat } = latlng.wrap();
  return [lng, lat];
}

/** `then` is given [[lon, lat], …]. */
export function pick(layer, what, then) {
  const points = [], isPoint = layer === "signs", line = L.polyline([], STYLE);
  const click = ({ latlng }) => {
    points.push(lonLat(latlng));
    line.addLatLng(latlng);
    L.circleMarker(latLng(points.at(-1)), { ...STYLE, radius: 3 }).addTo(drawn);
    $("#placed").disabled = points.length < LEAST[layer];
    if (isPoint) finish();
  };
  const { drawn, finish } = begin({ click, done: () => then(points) });
  line.addTo(drawn);
  say(isPoint ? `Click where ${what} stands` : `Click along ${what}`);
  Object.assign($("#placed"), { hidden: isPoint, disabled: true });
}

function show(isPlacing) {
  $("#placing").hidden = !isPlacing;
  document.body.classList.toggle("placing", isPlacing);
  map.doubleClickZoom[isPlacing ? "disable" : "enable"]();
}

// The next click was meant for the element that was chosen.
on("chosen", () => task?.end());
