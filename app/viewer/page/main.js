// Starts the page's parts, and ties the header to them.

import * as details from "./details.js";
import { $, $$, h, isPhone, toast } from "./dom.js";
import * as elements from "./elements.js";
import { declare } from "./fields.js";
import * as filtering from "./filters.js";
import * as frames from "./frames.js";
import * as grid from "./grid.js";
import { pressed } from "./keys.js";
import * as labels from "./labels.js";
import * as lists from "./lists.js";
import * as map from "./map.js";
import * as outbox from "./outbox.js";
import * as queue from "./queue.js";
import * as review from "./review.js";
import { get, send, watch } from "./server.js";
import { filters, query } from "./state.js";
import { hold, inTurn } from "./turns.js";

async function download(suffix) {
  toast("Exporting…");
  await outbox.saved();
  const reply = await send(`export?${query({ ...filters, as: suffix })}`);
  const { name, warnings } = JSON.parse(decodeURIComponent(reply.headers.get("X-Export")));
  const href = URL.createObjectURL(await reply.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  toast(warnings.join(" ") || `Saved ${name}`, warnings.length > 0);
}

/** The grid covers the map, so it is closed first. */
const onTheMap = (act) => () =>
  inTurn(() => {
    if (grid.isOpen()) grid.toggle();
    act();
  });

addEventListener("keydown", pressed, true);
addEventListener("click", (event) => {
  for (const menu of $$(".menu[open]")) if (event.target !== menu.firstElementChild) menu.open = false;
  // A button that was clicked doesn't keep the focus, or Enter and Space would press it again.
  if (event.detail) event.target.closest("button")?.blur();
});
$("#undo").onclick = () => inTurn(review.undo);
$("#open-grid").onclick = () => inTurn(grid.toggle);
$("#review").onclick = onTheMap(queue.toggle);
$("#back").onclick = () => inTurn(() => queue.step(-1));
$("#skip").onclick = () => inTurn(() => queue.step(1));
$("#box").onclick = onTheMap(frames.boxSomewhere);
for (const item of $$("#add [data-kind]")) item.onclick = onTheMap(() => review.add(item.dataset.kind));
for (const item of $$("#export button")) item.onclick = () => download(item.dataset.as);
for (const tab of $$("nav button")) {
  tab.onclick = () => {
    if (grid.isOpen() && tab.dataset.pane === "lists") grid.toggle();
    document.body.dataset.pane = tab.dataset.pane;
    if (tab.dataset.pane !== "map") details.close();
  };
}

async function start() {
  const [setup, { bounds }] = await Promise.all([get("setup"), get("api/bounds"), watch()]);
  document.title = `${setup.name} · roadcap`;
  $("#name").textContent = setup.name;
  document.body.classList.toggle("mapless", !bounds);
  if (!bounds && isPhone()) document.body.dataset.pane = "lists";
  outbox.start(setup.key);
  declare(setup.fields);
  for (const part of [details, frames, grid]) part.start();
  const first = bounds ? "table" : "unplaced";
  await Promise.all([map.start(setup, bounds), filtering.start(setup.has_roads), lists.start(first), elements.start()]);
  document.body.dataset.ready = "";
  labels.load();
}

hold(start());
