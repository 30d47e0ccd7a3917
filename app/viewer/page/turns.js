// Keys and clicks take their turns, so that none is lost or lands on the wrong element.

import { toast } from "./dom.js";

const LONGEST_WAIT_MS = 6000; // Nobody knows by then what a key will land on.
const waiting = [];
let holds = 0;

export const isIdle = () => !holds && !waiting.length;

export function inTurn(act) {
  waiting.push({ act, since: performance.now() });
  drain();
}

/** Nothing else has its turn until this is done. If it fails, what waited for it is dropped. */
export async function hold(promise) {
  holds++;
  document.body.classList.add("busy");
  try {
    await promise;
  } catch (error) {
    waiting.length = 0;
    throw error;
  } finally {
    document.body.classList.toggle("busy", --holds > 0);
    drain();
  }
}

function drain() {
  if (!holds && waiting.length && performance.now() - waiting[0].since > LONGEST_WAIT_MS) {
    waiting.length = 0;
    toast("The server kept you waiting, so the keys that you pressed meanwhile were ignored.", true);
  }
  while (!holds && waiting.length) waiting.shift().act();
}
