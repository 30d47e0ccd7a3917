// Building the page. Text is only ever added as text nodes, so nothing in a survey becomes markup.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];
export const isPhone = () => matchMedia("(max-width: 960px)").matches;
export const isField = (node) => node.matches("textarea, select, input:not([type=checkbox], [type=range])");
export const isTyping = (within) => within.contains(document.activeElement) && isField(document.activeElement);

/** h("p.faint", {title: "…"}, "text", child). Children that are false or missing are left out. */
export function h(spec, ...rest) {
  const [name, ...classes] = spec.split(".");
  const node = document.createElement(name);
  if (classes.length) node.classList.add(...classes);
  if (rest[0]?.constructor === Object) Object.assign(node, rest.shift());
  return fill(node, ...rest);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

let toastTimer;
export function toast(text, isError = false) {
  Object.assign($("#toast"), { textContent: text, className: isError ? "error" : "" });
  // As the latest popover, it lies over any dialog.
  $("#toast").togglePopover(false);
  $("#toast").togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("#toast").togglePopover(false), isError ? 9000 : 4000);
}

/** `build` is given a function that closes the dialog. `onKey` takes keys that waited their turn. */
export function openDialog(className, build, onKey = () => {}) {
  const dialog = $("#dialog");
  fill(dialog, build(() => dialog.close()));
  Object.assign(dialog, { className, onKey });
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  dialog.showModal();
}

/** An element's own picture, or else a mark of its colour. */
export function picture(element) {
  const src = `crop?id=${encodeURIComponent(element.id)}`;
  if (element.has_crop) return h("img.crop", { src, alt: "", draggable: false });
  return h("span.crop", swatch(element.colour, element.change ? Boolean(element.length_m) : undefined));
}

export const changeBadge = (change) => h("span.badge.change", swatch(change.replace(" ", "_"), false), change);

export function swatch(colour, isStroke = !["sign", "other", "crosswalk", "hatching", "arrow", "road_text"].includes(colour)) {
  const mark = h("i.swatch");
  mark.classList.toggle("stroke", isStroke);
  mark.style.background = `var(--map-${colour}, var(--map-other))`;
  return mark;
}

export const badge = (review) => h(`span.badge.${review}`, review);
