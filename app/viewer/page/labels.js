// Choosing a sign's label by typing its name, another word for it, or its code.

import { fill, h, openDialog } from "./dom.js";
import { get } from "./server.js";
import { hold } from "./turns.js";
import { capital } from "./words.js";

const MOST_SHOWN = 60;
const LIGHT = { name: "Traffic light", changes: { kind: "traffic_light", label: null } };
let offered;

const wordsIn = (text) => text.toLowerCase().match(/\p{L}+|\d+(?:[.,]\d+)?/gu) ?? [];
const asCode = (text) => text.toLowerCase().replace(/[\s–]+/g, "-").replace(/^([a-z]+)-(?=\d)/, "$1");

export function load() {
  const choice = (name, changes, { words = "", codes = [], is_held = false } = {}) => {
    const own = wordsIn(name);
    return { name, changes, codes, isHeld: is_held, own, all: [...own, ...wordsIn(`${words} ${changes.label ?? ""}`)], other: ` ${words} ` };
  };
  return get("api/labels").then(({ labels, kinds }) => {
    offered = {
      signs: [...labels.map((one) => choice(one.name, { kind: "sign", label: one.label }, one)), choice(LIGHT.name, LIGHT.changes)],
      kinds: kinds.map((kind) => choice(capital(kind), { kind, label: null }, { is_held: true })),
    };
  });
}

/** Returns nothing if it doesn't match, or else numbers that sort the best match first. */
function rank(choice, typed) {
  const [, start, speed] = typed.match(/^(\S*\d\S*)\s+\(?(\d+)\)?$/) ?? [];
  if (speed && choice.own.includes(speed) && choice.codes.some(([own]) => asCode(own) === asCode(start))) return [0, 0, 0, choice.own.length];
  const parts = wordsIn(typed.replace(/ signs?$/i, "")), code = choice.codes.filter(([own]) => asCode(own) === asCode(typed));
  const isNumber = (part) => /\d/.test(part);
  const has = (words, part) => words.some((word) => (isNumber(part) ? word === part : word.startsWith(part)));
  const isWorded = parts.length > 0 && parts.every((part) => has(choice.all, part));
  if (!code.length && !isWorded) return null;
  const isName = parts.join() === choice.own.join() || (parts.length > 1 && choice.other.trim() === parts.join(" "));
  // A bare number is more likely a limit than some country's code.
  const byCode = code.length && !/^\d+$/.test(typed) ? (code.some(([, , isLocal]) => isLocal) ? 0 : 1) : isWorded ? 2 : 3;
  const unfinished = parts.filter((part) => !choice.all.includes(part) && !choice.all.includes(`${part}s`)).length;
  const isOpposite = choice.own.some((word) => ["no", "end"].includes(word) && !parts.includes(word)) && !code.length;
  return [!isName, byCode, 2 * isOpposite + unfinished, choice.own.length, !choice.isHeld, choice.name.length];
}

function matches(choices, typed) {
  const ranked = choices.map((choice) => [choice, rank(choice, typed)]).filter(([, own]) => own);
  const order = ([, a], [, b]) => a.map((value, at) => value - b[at]).find(Boolean) ?? 0;
  const found = ranked.sort(order).map(([choice]) => choice);
  // One code stands for every speed limit, and "one way" for left and right alike.
  const isTied = ranked.length > 1 && String(ranked[0][1].slice(0, 3)) === String(ranked[1][1].slice(0, 3));
  const lacksNumber = found[0]?.own.some((word) => /\d/.test(word) && !typed.split(/[^\d.,-]+/).includes(word));
  const lacksSide = found[0]?.own.some((word) => ["left", "right"].includes(word) && !wordsIn(typed).some((part) => word.startsWith(part)));
  return { found, isClear: found.length > 0 && !(isTied && (lacksNumber || lacksSide)) };
}

/** `then` is given the choice, with its `name` and its `changes`. Enter alone chooses nothing. */
export function askLabel(element, then, { offersKinds = false } = {}) {
  const isSign = ["sign", "traffic_light"].includes(element.kind);
  const input = h("input", { type: "search", placeholder: "Type a name or a code, as “speed 50”", maxLength: 200 });
  const list = h("div.options"), more = h("p.more.faint");
  let shown = [], at = -1, close;

  function search() {
    const typed = input.value.trim();
    const choices = isSign && offered ? [...(offersKinds ? offered.kinds : []), ...offered.signs] : [];
    const { found, isClear } = typed ? matches(choices, typed) : { found: choices };
    const own = [
      offersKinds && { name: capital(typed || " "), title: `A new kind of object: “${typed}”`, changes: { kind: typed, label: null } },
      { name: typed, title: `Use “${typed}” as a label of your own`, changes: { label: typed, ...(isSign && { kind: "sign" }) } },
    ];
    shown = [...found.slice(0, MOST_SHOWN), ...own.filter((one) => one && typed)];
    const hint = found.length > MOST_SHOWN ? `${found.length - MOST_SHOWN} more. Type to narrow them down.` : "";
    fill(more, isSign && !offered ? "Loading…" : typed && !found.length ? "No type matches. ↓ chooses from the list." : typed && !isClear ? "Several fit. Type more, or choose with ↓." : hint);
    fill(list, shown.map(option));
    mark(isClear ? 0 : -1);
  }

  function option(choice) {
    const codes = (choice.codes ?? []).filter(([code, , isLocal]) => isLocal || asCode(code) === asCode(input.value.trim()));
    const aside = codes.map(([code, region]) => `${region} ${code}`).join(", ") || (!choice.title && choice.changes.label);
    return h("button", { onclick: () => take(choice), tabIndex: -1 }, choice.title ?? choice.name, h("small", aside));
  }

  function mark(index) {
    at = Math.min(index, shown.length - 1);
    [...list.children].forEach((one, own) => one.classList.toggle("chosen", own === at));
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  function take(choice) {
    if (!choice) return;
    const unit = /speed/.test(choice.changes.label) && (/mph/i.test(input.value) ? "mph" : /km|kph/i.test(input.value) && "km/h");
    close();
    then(unit ? { ...choice, changes: { ...choice.changes, unit } } : choice);
  }

  const KEYS = {
    ArrowDown: () => mark(at + 1),
    ArrowUp: () => mark(Math.max(at - 1, 0)),
    Enter: () => take(shown[at]),
    Escape: () => close(),
  };

  function replay(key) {
    if (KEYS[key]) return KEYS[key]();
    if (key === "Backspace") input.value = input.value.slice(0, -1);
    else if ([...key].length === 1) input.value += key;
    search();
  }

  input.oninput = search;
  input.onkeydown = (event) => {
    if (!KEYS[event.key] || event.isComposing) return;
    event.preventDefault();
    KEYS[event.key]();
  };
  openDialog("labels", (own) => ((close = own), [h("h2", "What is it?"), input, list, more]), replay);
  search();
  if (isSign && !offered) hold(load().then(search));
}
