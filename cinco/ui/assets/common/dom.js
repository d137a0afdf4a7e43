// Building elements. Text only ever becomes text nodes; `markup` is for our own art.

/** h("button.action.wide", {onclick, "aria-label": "…"}, ...children) */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  if (tag === "button") element.type = "button";
  set(element, attributes);
  return fill(element, ...children);
}

/** A null or false attribute is removed. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === null || value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

/** Rebuilds an element only when what it shows has changed, so focus and scrolling survive. */
export function refill(element, shown, build) {
  const key = JSON.stringify(shown);
  if (element.shown === key) return;
  element.shown = key;
  fill(element, build());
}

export function markup(trusted) {
  const template = document.createElement("template");
  template.innerHTML = trusted;
  return template.content;
}

function symbol(className, id, viewBox) {
  const svg = `<svg class="${className}" viewBox="${viewBox}" aria-hidden="true"><use/></svg>`;
  const element = markup(svg).firstChild;
  element.firstChild.setAttribute("href", `#${id}`);
  return element;
}

export const icon = (name) => symbol("icon", `icon-${name}`, "0 0 24 24");

/** A card is named as "5-oros"; null is one lying face down. */
export const picture = (card) => symbol("card", `card-${card ?? "back"}`, "0 0 200 310");

export const rankOf = (card) => Number.parseInt(card, 10);
export const sumOf = (cards) => cards.reduce((sum, card) => sum + rankOf(card), 0);

export const iconButton = (name, label, onclick) =>
  h(`button.round.${name}-button`, { "aria-label": label, title: label, onclick }, icon(name));

export const focused = (element) => element.getRootNode().activeElement;

export const trueOrNull = (condition) => (condition ? "true" : null);
