// Choosing a sign's label by typing part of its name.

import { ask, fill, h } from "./dom.js";
import { get } from "./server.js";

const MOST_SHOWN = 60;
const LIGHT = { name: "Traffic light", changes: { kind: "traffic_light", label: null } };

/** Resolves to the changes that the choice makes, or to nothing. */
export async function askLabel(element) {
  const isSign = ["sign", "traffic_light"].includes(element.kind);
  const labelled = (label) => ({ label, ...(isSign && { kind: "sign" }) });
  let known = [], shown = [], at = 0, answer;
  const input = h("input", { type: "search", placeholder: "Type a name, as “speed 50”", maxLength: 200 });
  const list = h("div.options"), more = h("p.more.faint");

  function search() {
    const typed = input.value.trim(), parts = typed.toLowerCase().split(/\s+/);
    const has = ({ name, changes }) => parts.every((part) => `${name} ${changes.label ?? ""}`.toLowerCase().includes(part));
    shown = known.filter(has);
    if (typed) shown.sort((a, b) => a.name.length - b.name.length);
    fill(more, shown.length > MOST_SHOWN && `${shown.length - MOST_SHOWN} more. Type to narrow them down.`);
    shown = shown.slice(0, MOST_SHOWN);
    if (typed) shown.push({ name: `Use “${typed}” as a label of your own`, changes: labelled(typed) });
    const option = ({ name, changes }) =>
      h("button", { onclick: () => answer(changes), tabIndex: -1 }, name, h("small", changes.label));
    fill(list, shown.map(option));
    mark(0);
  }

  function mark(index) {
    at = Math.max(0, Math.min(index, shown.length - 1));
    [...list.children].forEach((option, own) => option.classList.toggle("chosen", own === at));
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  // The box opens at once, so that what is typed next isn't taken for a shortcut.
  const loading = (isSign ? get("api/labels") : Promise.resolve({ labels: [] })).then(({ labels }) => {
    known = labels.map(([name, label]) => ({ name, changes: labelled(label) })).concat(isSign ? LIGHT : []);
    search();
  });
  input.oninput = search;
  input.onkeydown = (event) => {
    const keys = {
      ArrowDown: () => mark(at + 1),
      ArrowUp: () => mark(at - 1),
      Enter: () => loading.then(() => shown[at] && answer(shown[at].changes)),
      Escape: () => answer(),
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  };
  return ask("labels", (own) => {
    answer = own;
    return [h("h2", "What is it?"), input, list, more];
  });
}
