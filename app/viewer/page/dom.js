// Building the page. Text is only ever added as text nodes, so nothing in a survey becomes markup.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];
export const isPhone = () => matchMedia("(max-width: 860px)").matches;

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
  Object.assign($("#toast"), { textContent: text, hidden: false, className: isError ? "error" : "" });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").hidden = true), isError ? 9000 : 2500);
}

/** `build` is given a function that closes the dialog with an answer. Dismissed, it has none. */
export function ask(className, build) {
  const dialog = $("#dialog");
  return new Promise((resolve) => {
    const answer = (value) => {
      resolve(value);
      dialog.close();
    };
    fill(dialog, build(answer));
    dialog.className = className;
    dialog.oncancel = () => resolve();
    dialog.onclick = (event) => event.target === dialog && answer();
    dialog.showModal();
  });
}

/** An element's own picture, or else a mark of its colour. */
export function picture(element) {
  const src = `crop?id=${encodeURIComponent(element.id)}`;
  if (element.has_crop) return h("img.crop", { src, alt: "", loading: "lazy", draggable: false });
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
