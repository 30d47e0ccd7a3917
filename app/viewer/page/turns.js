// Keys and clicks take their turns, so that none is lost or lands on the wrong element.

const waiting = [];
let holds = 0;

export const isIdle = () => !holds && !waiting.length;

export function inTurn(act) {
  waiting.push(act);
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
  while (!holds && waiting.length) waiting.shift()();
}
