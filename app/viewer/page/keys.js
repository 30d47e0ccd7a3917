// The keyboard. A key that comes while the page waits for the server is kept, and played in turn.

import * as details from "./details.js";
import { $, isField, toast } from "./dom.js";
import * as frames from "./frames.js";
import * as grid from "./grid.js";
import { task } from "./placing.js";
import * as queue from "./queue.js";
import { undo } from "./review.js";
import { inTurn, isIdle } from "./turns.js";

const FRAME_KEYS = { ",": () => frames.step(-1), ".": () => frames.step(1) };
const IN_THEATRE = { ...FRAME_KEYS, arrowleft: FRAME_KEYS[","], arrowright: FRAME_KEYS["."], f: shut, escape: shut };
const KEYS = { ...FRAME_KEYS, q: queue.toggle, g: grid.toggle, f: frames.enlarge, u: undo, escape: details.close };
const IN_QUEUE = { arrowleft: () => queue.step(-1), arrowright: () => queue.step(1) };
const KEPT = /^(.|Enter|Escape|Backspace|Arrow.*)$/u;

const PAUSE_MS = 700;
const HARMLESS = /^[aru]$/; // These are often pressed once too often, at the end of a queue.
let mutedUntil = 0;

// A field that isn't there yet can't take the focus, and the words meant for it are no shortcuts.
addEventListener("pointerdown", ({ clientX, clientY }) => {
  const panel = $("#details").getBoundingClientRect(), isOnPanel = panel.width && clientX > panel.left && clientY > panel.top;
  mutedUntil = isOnPanel && $("#details").inert ? Infinity : 0;
}, true);

/** A letter that is no shortcut shows that words are being typed. They are ignored up to a pause. */
function play(key, pressedAt) {
  const act = actionFor(key, pressedAt), isLetter = /^\p{L}$/u.test(key);
  if ($("#dialog").open || key === "Escape") mutedUntil = 0;
  if (pressedAt >= mutedUntil && (act || !isLetter || HARMLESS.test(key.toLowerCase()))) return act?.();
  mutedUntil = pressedAt + PAUSE_MS;
  toast("That looks like typing, but no field has the focus. Keys are ignored until you pause.", true);
}

function shut() {
  $("#theatre").close();
}

function actionFor(typed, pressedAt) {
  const key = typed.toLowerCase();
  if ($("#dialog").open) return () => $("#dialog").onKey(typed);
  if ($("#theatre").open) return IN_THEATRE[key];
  if (task) return task.keys[key];
  if (grid.isOpen()) return grid.actionFor(key, pressedAt);
  return KEYS[key] ?? (queue.canStep() ? IN_QUEUE[key] : null) ?? details.actionFor(key);
}

export function pressed(event) {
  const { target, timeStamp } = event, inDialog = $("#dialog").open, isCommand = event.ctrlKey || event.metaKey;
  if (event.key === "Tab" && !isIdle() && !isField(target)) inTurn(() => (mutedUntil = Infinity));
  if (event.altKey || event.isComposing || !KEPT.test(event.key ?? "") || (inDialog && (isIdle() || isCommand))) return;
  if (!inDialog && isField(target)) {
    mutedUntil = 0;
    // A select's list takes the key first.
    if (event.key === "Escape" || (event.key === "Enter" && !target.matches("textarea"))) setTimeout(() => target.blur());
    return;
  }
  if (isCommand && (event.key !== "z" || event.shiftKey)) return;
  const key = isCommand ? "u" : event.key;
  const isOwn = key.startsWith("Arrow") ? target.matches("[type=range]") : [" ", "Enter"].includes(key) && !task && target.matches("button, summary, input, a");
  if (isIdle() && (isOwn || !(actionFor(key, timeStamp) || /^\p{L}$/u.test(key) || timeStamp < mutedUntil))) return;
  event.preventDefault();
  event.stopPropagation();
  // A key that is held down may move on, but decides only once.
  if (!event.repeat || (isIdle() && /^(Arrow|[,.]$)/.test(key))) inTurn(() => play(key, timeStamp));
}
