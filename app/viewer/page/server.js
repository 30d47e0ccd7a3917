// Talking to `roadcap view`.

import { toast } from "./dom.js";
import { emit, query } from "./state.js";

const WATCH_EVERY_MS = 3000;
const LONGEST_CLICK_MS = 600;
const LEAVING_MS = 5000;
const STOPPED = "roadcap view has stopped. Start it again.";
let stamp, clickEnded, leaving, postedAt = -Infinity;

// Pressing a button saves the field that was being typed in. Redrawing then would swallow the click.
addEventListener("pointerdown", () => {
  clickEnded = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_CLICK_MS);
  });
});

/** `isFinal` says that asking again won't help. */
export class Refusal extends Error {
  constructor(message, isFinal = false) {
    super(message);
    this.isFinal = isFinal;
  }
}

// Leaving the page breaks its requests off, which is no fault. If it stays after all, they fail later.
addEventListener("beforeunload", () => (leaving = new Promise((resolve) => setTimeout(resolve, LEAVING_MS))));

const stopped = () => Promise.resolve(leaving).then(() => Promise.reject(new Refusal(STOPPED)));

export async function send(path, options) {
  const reply = await fetch(path, options).catch(stopped);
  if (reply.ok) return reply;
  const isJson = reply.headers.get("Content-Type") === "application/json";
  throw new Refusal(isJson ? (await reply.json()).error : await reply.text(), [400, 413].includes(reply.status));
}

export const get = async (path, values = {}) => (await send(`${path}?${query(values)}`)).json().catch(stopped);

export async function post(name, body, values = {}, keepalive = false) {
  postedAt = performance.now();
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), keepalive };
  return (await send(`api/${name}?${query(values)}`, options)).json().catch(stopped);
}

/** Has the page's parts read the survey again. */
export const changed = latest(async () => {
  stamp = (await get("stamp")).stamp;
  await clickEnded;
  emit("survey");
});

/** Runs one at a time. Of the calls made meanwhile, only the last is run, afterwards. */
export function latest(task) {
  let running, next;
  return (...given) => {
    next = given;
    return (running ??= (async () => {
      try {
        while (next) {
          const now = next;
          next = null;
          await task(...now);
        }
      } finally {
        running = null;
      }
    })());
  };
}

/** A run, or another page, may be writing to the survey. */
export async function watch() {
  try {
    // The page's own changes are announced when they have been saved.
    if (document.hidden || performance.now() - postedAt < WATCH_EVERY_MS) return;
    const before = stamp;
    stamp = (await get("stamp")).stamp;
    if (before && stamp !== before) emit("survey");
  } finally {
    setTimeout(watch, WATCH_EVERY_MS);
  }
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, true);
});
