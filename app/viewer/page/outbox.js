// Decisions on their way to the survey. The browser keeps each until the server has it.

import { $, toast } from "./dom.js";
import { Refusal, changed, post } from "./server.js";
import { emit } from "./state.js";
import * as words from "./words.js";

const RETRY_MS = 2000;
const QUIET_MS = 350;
const LONGEST_STALE_MS = 3000;
const MOST_AT_ONCE = 100;
const unsent = [];
let prefix, sending, drafted, trouble, quiet, dueAt, isLeaving, writes = 0;

export const newStep = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** Resolves when all have been saved. */
export const saved = () => sending ?? Promise.resolve();

/** Returns a test of whether an answer that is asked for now still holds when it comes. */
export function freshness() {
  const before = writes, wasSaved = !sending;
  return () => wasSaved && writes === before;
}

/** It first sends what an earlier page of this survey left. */
export function start(surveyKey) {
  prefix = `roadcap ${surveyKey}`;
  for (const key of Object.keys(localStorage).filter((own) => own.startsWith(prefix)).sort()) {
    unsent.push({ key, entry: JSON.parse(localStorage[key]) });
  }
  if (unsent.length) sending = sendAll();
  addEventListener("beforeunload", (event) => trouble && event.preventDefault());
  addEventListener("pageshow", () => (isLeaving = false));
  addEventListener("pagehide", () => {
    isLeaving = true; // Firefox then blurs the field, which would save its draft a second time.
    const steps = [...unsent, drafted].filter(Boolean).map(({ entry }) => entry);
    if (steps.length) post("steps", { steps }, {}, true).catch(() => {});
  });
}

/** An entry is a step's `decisions`, or its `undo`. `what` names it, in case it is refused. */
export function save(entry, what) {
  if (isLeaving) return;
  unsent.push({ ...kept(entry), what });
  sending ??= sendAll();
  showState();
}

/** Keeps what is being typed, in place of the last draft, so that it outlasts the page. */
export function draft(decision) {
  if (isLeaving) return;
  if (drafted) localStorage.removeItem(drafted.key);
  drafted = decision && kept({ step: newStep(), decisions: [decision] });
}

/** For a change whose outcome the page can't foresee. It goes after those that are waiting. */
export async function change(name, body = {}, values = {}) {
  await saved();
  writes++;
  const answer = await post(name, body, values);
  changed();
  return answer;
}

function kept(entry) {
  const key = `${prefix} ${Date.now()} ${String(++writes).padStart(9, "0")} ${entry.step}`;
  localStorage.setItem(key, JSON.stringify(entry));
  return { key, entry };
}

async function sendAll() {
  let most = MOST_AT_ONCE;
  while (unsent.length) {
    const batch = unsent.slice(0, most);
    try {
      const { kept } = await post("steps", { steps: batch.map(({ entry }) => entry) });
      if (kept.length) toast(`Someone else decided first, and that stands: ${kept.slice(0, 3).join("; ")}.`, true);
      done(batch);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!error.isFinal) await retryAfter(error);
      else if (batch.length > 1) most = 1;
      else refused(batch[0], error);
    }
  }
  sending = null;
  showState();
  announce();
}

/** The lists and counts are read again at a pause, so that they don't slow a run of keys down. */
function announce() {
  clearTimeout(quiet);
  dueAt ??= performance.now() + LONGEST_STALE_MS;
  const tell = () => {
    dueAt = null;
    changed();
  };
  quiet = setTimeout(tell, Math.min(QUIET_MS, dueAt - performance.now()));
}

function done(batch) {
  for (const { key } of unsent.splice(0, batch.length)) localStorage.removeItem(key);
  trouble = null;
  showState();
}

function refused(one, error) {
  done([one]);
  toast(`Not saved: ${one.what ?? "a decision from before"}. ${error.message}`, true);
  emit("refused", one.entry.step);
}

function retryAfter(error) {
  trouble = error.message;
  showState();
  return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
}

function showState() {
  document.body.classList.toggle("saving", unsent.length > 0);
  const text = `${words.plural(unsent.length, "decision")} not saved yet, and kept in this browser. ${trouble}`;
  Object.assign($("#unsaved"), { hidden: !trouble, textContent: text });
}
