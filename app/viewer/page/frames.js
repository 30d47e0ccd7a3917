// The frames around an element or a place: stepping through them, and drawing a box on one.

import { $, fill, h, toast } from "./dom.js";
import { chosen } from "./elements.js";
import { askLabel } from "./labels.js";
import { pick } from "./placing.js";
import { addBoxed } from "./review.js";
import { Refusal, get, latest, send } from "./server.js";
import { query } from "./state.js";
import * as words from "./words.js";

const SETTLE_MS = 150; // An element that is passed sooner has no frames fetched.
const MOST_KEPT = 40;
const LEAST_BOX_PX = 5;
const MARGIN = 0.004; // It is a share of the frame's width, between a sign and its box.
const pictures = new Map();
let subject, takes = [], take, at = 0, timer;

export function start() {
  $("#frame-before").onclick = () => step(-1);
  $("#frame-after").onclick = () => step(1);
  $("#frame-at").oninput = () => step($("#frame-at").value - at);
  $("#take").onchange = () => showTake(takes[$("#take").value]);
  $("#enlarge").onclick = enlarge;
  $(".stage").onclick = () => !$("#theatre").open && enlarge();
  $(".stage").onpointerdown = (event) => $("#theatre").open && drawBox(event);
  $("#theatre .close").onclick = () => $("#theatre").close();
  $("#theatre").onclose = () => {
    $(".evidence").append($("#frames"));
    show(chosen());
  };
}

export function show(element) {
  if (!$("#theatre").open) ask(element?.review && { id: element.id, at: element.middle });
}

/** It opens the frames that lead up to a place on the map. */
export function boxSomewhere() {
  pick("signs", "it, roughly,", ([[lon, lat]]) => {
    ask({ lon, lat });
    openTheatre();
  });
}

export function step(by) {
  if (!take) return;
  at = Math.max(0, Math.min(at + by, take.frames.length - 1));
  showFrame();
}

export const enlarge = () => take && !take.problem && openTheatre();

function openTheatre() {
  $("#theatre").append($("#frames"));
  $("#theatre").showModal();
  $("#theatre").focus();
}

function ask(wanted) {
  if (JSON.stringify(wanted) === JSON.stringify(subject)) return;
  [subject, takes, take] = [wanted, [], null];
  clearTimeout(timer);
  $("#frames").hidden = !wanted;
  clear("Loading the frame…");
  if (wanted) timer = setTimeout(fetchTakes, SETTLE_MS);
}

const fetchTakes = latest(async () => {
  const wanted = subject, answer = wanted && (await get("takes", wanted).catch((error) => ({ error })));
  if (wanted !== subject || !wanted) return;
  ({ takes = [] } = answer);
  if (!takes.length) return none(answer.error);
  fill($("#take"), takes.map((own, value) => h("option", { value }, own.day ?? `Pass ${own.pass}`)));
  showTake(takes[0]);
});

function none(error) {
  if (error || subject.lon != null) clear(error?.message ?? "No drive with footage went by there.");
  else $("#frames").hidden = true;
}

function clear(text) {
  $(".stage img").hidden = true;
  fill($(".stage svg"));
  fill($(".stage p"), text);
  fill($("#caption"), "\u00a0");
  $(".steps").style.visibility = "hidden";
}

function showTake(own) {
  [take, at] = [own, own.best];
  clear(own.problem);
  $(".steps").style.visibility = own.problem && takes.length < 2 ? "hidden" : "";
  $("#take").hidden = takes.length < 2;
  $("#frame-at").max = own.frames.length - 1;
  if (own.size) document.body.style.setProperty("--shape", own.size[0] / own.size[1]);
  showFrame();
}

function showFrame() {
  if (take.problem) return;
  const frame = take.frames[at], where = `${frame.source} at ${words.clock(frame.source_s)}`;
  const meaning = frame.marks.expected.length && "The dashes are where the map has it.";
  $("#frame-at").value = at;
  fill($("#caption"), [`${where}, ${at + 1} of ${take.frames.length}.`, meaning, take.remark].filter(Boolean).join(" "));
  fill($(".stage p"), "Loading the frame…");
  const url = pictures.get(keyOf(take, frame));
  if (url) paint(url, frame);
  fetchFrame();
}

const keyOf = (own, frame) => String(query({ pass: own.pass, time_s: frame.time_s }));

// One is fetched at a time, so that frames never hold up a decision.
const fetchFrame = latest(async () => {
  const own = take, frame = own?.frames[at], isWanted = () => own === take && frame === take.frames[at];
  if (!own || own.problem || pictures.has(keyOf(own, frame))) return;
  try {
    const url = URL.createObjectURL(await (await send(`frame?${keyOf(own, frame)}`)).blob());
    keep(keyOf(own, frame), url);
    if (isWanted()) paint(url, frame);
  } catch (error) {
    if (isWanted()) fill($(".stage p"), error instanceof Refusal ? error.message : "The frame couldn't be loaded.");
  }
});

function keep(key, url) {
  pictures.set(key, url);
  if (pictures.size <= MOST_KEPT) return;
  const [[oldest, its]] = pictures;
  URL.revokeObjectURL(its);
  pictures.delete(oldest);
}

function paint(url, frame) {
  Object.assign($(".stage img"), { src: url, hidden: false });
  fill($(".stage p"));
  const { own, expected, others } = frame.marks, [width, height] = take.size ?? [1, 1];
  const widened = ([[x1, y1], , [x2, y2]], by = MARGIN * width) => outline(x1 - by, y1 - by, x2 + by, y2 + by);
  const boxes = (name, all) => all.map((box) => polyline(name, widened(box)));
  $(".stage svg").setAttribute("viewBox", `0 0 ${width} ${height}`);
  fill($(".stage svg"), boxes("others", others), boxes("own", own), expected.map((points) => polyline("expected", points)));
}

const outline = (x1, y1, x2, y2) => [[x1, y1], [x2, y1], [x2, y2], [x1, y2], [x1, y1]];

function polyline(name, points) {
  const line = document.createElementNS("http://www.w3.org/2000/svg", "polyline");
  line.setAttribute("class", name);
  line.setAttribute("points", points.join(" "));
  return line;
}

function drawBox(down) {
  if (!take || $(".stage p").textContent || down.button) return;
  if (!take.size) return toast(take.remark, true);
  const stage = $(".stage"), room = stage.getBoundingClientRect(), scale = take.size[0] / room.width;
  const where = { pass: take.pass, time_s: take.frames[at].time_s };
  const cornersTo = ({ clientX, clientY }) => {
    const xs = [down.clientX, clientX].map((x) => Math.max(0, Math.min(x - room.left, room.width)) * scale);
    const ys = [down.clientY, clientY].map((y) => Math.max(0, Math.min(y - room.top, room.height)) * scale);
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  };
  const redraw = (corners) => {
    $(".stage .drawn")?.remove();
    if (corners) $(".stage svg").append(polyline("drawn", outline(...corners)));
  };
  stage.setPointerCapture(down.pointerId);
  stage.onpointermove = (event) => redraw(cornersTo(event));
  stage.onpointerup = stage.onpointercancel = (event) => {
    stage.onpointermove = stage.onpointerup = stage.onpointercancel = null;
    const corners = cornersTo(event), [x1, y1, x2, y2] = corners;
    if (event.type !== "pointerup" || Math.min(x2 - x1, y2 - y1) < LEAST_BOX_PX * scale) return redraw(null);
    const add = (choice) => addBoxed({ ...where, corners }, choice, () => $("#theatre").close());
    askLabel({ kind: "sign" }, add, { offersKinds: true });
  };
}
