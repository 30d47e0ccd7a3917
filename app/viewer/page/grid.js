// A screenful of crops by label. The wrong ones are picked out, and the rest accepted together.

import { close as closePanel } from "./details.js";
import { $, changeBadge, fill, h, isPhone, picture, toast } from "./dom.js";
import { known } from "./elements.js";
import { askLabel } from "./labels.js";
import { saved } from "./outbox.js";
import { decide, reviewOf, undo } from "./review.js";
import { get } from "./server.js";
import { filters, on } from "./state.js";
import { hold, inTurn } from "./turns.js";
import * as words from "./words.js";

const CELL_PX = { wide: 132, narrow: 100 };
const CAPTION_PX = 34;
const MOST_CELLS = 120;
const GLANCE_MS = 400; // A key that comes sooner was meant for the screenful before.
const VERDICTS = {
  r: { word: "reject", changes: { review: "rejected" } },
  n: { word: "no sign", changes: { review: "rejected", label: "not-a-sign" } },
  s: { word: "skip" },
};
let cells = [], marked = [], cursor = 0, columns = 1, skipped = 0, shownAt = Infinity;

export const isOpen = () => !$("#grid").hidden;

export function start() {
  $("#grid-accept").onclick = ({ timeStamp }) => inTurn(() => accept(timeStamp));
  $("#grid-close").onclick = () => inTurn(toggle);
  on("filters undone", () => isOpen() && inTurn(restart));
}

export function toggle() {
  if (isOpen() && marked.length) toast("The marks on that screenful weren't saved. A saves them.");
  marked = [];
  closePanel();
  $("#grid").hidden = isOpen();
  $("main").inert = $("#lists").inert = isOpen();
  document.body.dataset.pane = "map";
  if (!isOpen()) return;
  fill($("#cells"));
  $("#grid").focus();
  restart();
}

export function actionFor(key, pressedAt) {
  const moves = { arrowleft: -1, arrowright: 1, arrowup: -columns, arrowdown: columns }, cell = cells[cursor];
  if (key === "escape" || key === "g") return toggle;
  if (key === "u") return marked.length ? () => judge(marked.at(-1), null) : undo;
  if (key === "a" || key === "enter") return () => accept(pressedAt);
  if (!cell || pressedAt < shownAt) return null;
  if (Object.hasOwn(moves, key)) return () => point(cursor + moves[key]);
  if (key === "l") return () => relabel(cell);
  const verdict = VERDICTS[key === " " ? "r" : key];
  return verdict && (() => judge(cell, cell.verdict === verdict ? null : verdict));
}

function restart() {
  skipped = 0;
  hold(load());
}

/** If the signs can't be fetched, the grid closes. */
const load = () =>
  show().catch((error) => {
    if (isOpen()) toggle();
    throw error;
  });

async function show() {
  [shownAt, marked] = [Infinity, []];
  $("#grid").classList.add("loading");
  const room = $("#cells").getBoundingClientRect(), side = CELL_PX[isPhone() ? "narrow" : "wide"];
  const lines = Math.max(Math.floor(room.height / (side + CAPTION_PX)), 1);
  columns = Math.max(Math.floor(room.width / side), 1);
  await saved();
  const { rows, total } = await get("api/grid", { ...filters, offset: skipped, limit: Math.min(columns * lines, MOST_CELLS) });
  let isShaded = true;
  cells = rows.map((row, at) => cellOf(row, at, (isShaded ^= row.label !== rows[at - 1]?.label)));
  // What can't be seen isn't accepted.
  await Promise.all(cells.map((cell) => cell.node.firstChild.decode().catch(() => (cell.verdict = VERDICTS.s))));
  $("#cells").style.setProperty("--columns", columns);
  $("#cells").style.setProperty("--cell", `${side + CAPTION_PX}px`);
  const nothing = skipped ? `That was the last. ${words.plural(skipped, "sign")} skipped.` : "No sign with a crop is left to review under these filters.";
  fill($("#cells"), cells.length ? cells.map(({ node }) => node) : h("p.empty", nothing));
  $("#grid-left").textContent = `${words.count(total)} left`;
  $("#grid").classList.remove("loading");
  for (const cell of cells) judge(cell, cell.verdict);
  showCount();
  point(0);
  shownAt = performance.now();
}

function cellOf(row, at, isShaded) {
  const cell = { row, node: h("figure", { title: row.name }, picture(row), row.change && changeBadge(row.change), h("figcaption")) };
  cell.node.classList.toggle("shaded", Boolean(isShaded));
  cell.node.dataset.id = row.id;
  cell.node.onclick = () => {
    point(at);
    judge(cell, cell.verdict ? null : VERDICTS.r);
  };
  return cell;
}

function point(at) {
  if (!cells[at]) return;
  cursor = at;
  cells.forEach(({ node }, own) => node.classList.toggle("cursor", own === at));
}

function relabel(cell) {
  askLabel(cell.row, ({ changes, name }) => judge(cell, { word: "relabel", name, changes: { ...changes, review: reviewOf(changes) } }));
}

function judge(cell, verdict) {
  cell.verdict = verdict;
  marked = marked.filter((one) => one !== cell).concat(verdict ? cell : []);
  if (verdict) cell.node.dataset.verdict = verdict.word;
  else delete cell.node.dataset.verdict;
  fill(cell.node.lastChild, verdict?.name ?? cell.row.name, cell.row.change === "changed" && `, was ${cell.row.was}`);
  showCount();
}

const decisions = () =>
  cells
    .filter(({ verdict }) => verdict !== VERDICTS.s)
    .map(({ row, verdict }) => ({ id: row.id, changes: verdict?.changes ?? { review: "accepted" }, was_undecided: true }));

function tally() {
  const rejected = decisions().filter(({ changes }) => changes.review === "rejected").length;
  return [decisions().length - rejected, rejected];
}

function showCount() {
  const [accepted, rejected] = tally();
  fill($("#grid-accept"), `Accept ${accepted}${rejected ? `, reject ${rejected}` : ""}`, h("kbd", "A")).hidden = !cells.length;
}

function accept(pressedAt) {
  if (!cells.length) return;
  if (pressedAt < shownAt + GLANCE_MS) return toast("That came before these were shown. Look, and press it again.");
  const made = decisions(), [accepted, rejected] = tally();
  const what = `accepted ${words.plural(accepted, "sign")}${rejected ? ` and rejected ${rejected}` : ""}`;
  skipped += cells.length - made.length;
  for (const { id } of made) known.delete(id);
  if (made.length) decide(made, what);
  $("#grid").focus();
  hold(load());
}
