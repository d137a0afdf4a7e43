// The room that the coach's pages share: the cards on one side, a sheet of paper on the other.
import icons from "cinco/common/art/icons.svg";
import backdrop from "cinco/common/art/tavern.svg";
import { createRival } from "cinco/common/cards/rival";
import { createDialogs } from "cinco/common/dialogs";
import { fill, focused, h, icon, markup, set } from "cinco/common/dom";
import { listenForKeys } from "cinco/common/keys";
import { guardTaps } from "cinco/common/taps";

/** `build(context)` gives { felt, paper, press }. It is called again when the language changes. */
export function createLayout(link, title, build, rival = () => null, friend = () => null) {
  const scenery = h(".backdrop", { "aria-hidden": "true" }, markup(backdrop));
  const room = h(".room.desk");
  const root = h(".tavern", { role: "main" }, markup(link.constants.deck + link.constants.modes.sprite + icons), scenery, room);
  const log = h(".unseen", { role: "log", "aria-live": "polite" });
  const announce = (line) => fill(log, h("p", {}, line));
  let [page, dialogs] = [null, null];

  function furnish() {
    const { t, language } = link;
    const other = language === "es" ? "en" : "es";
    const switching = focused(room)?.matches(".language");
    const home = h("a.round", { href: "./", "aria-label": t("menu"), title: t("menu") }, icon("menu"));
    const tongue = h("button.round.language", { lang: other, title: t("desk.other_language"), onclick: () => link.setLanguage(other) }, other.toUpperCase());
    dialogs = createDialogs(t, () => {});
    page = build({ link, dialogs, announce, ...createRival(link, rival, friend) });
    const paper = h("section.paper", { "aria-labelledby": "desk-title" }, h("header", {}, home, h("h1", { id: "desk-title" }, t(title)), tongue), page.paper);
    fill(set(room, { lang: language }), page.felt, paper, log, dialogs.element);
    if (switching) tongue.focus();
  }

  listenForKeys(document, (key) => !dialogs.current() && page.press?.(key));
  guardTaps(root);
  if (link.query.has("lang")) {
    link.setLanguage(link.query.get("lang"));
    // Or a reload would undo a later change of language.
    addressAs([...link.query].filter(([name]) => name !== "lang"));
  }
  link.on("language", furnish);
  furnish();
  return root;
}

/** Keeps the address true to what is shown, so that a reload or a copied link comes back here. */
export function addressAs(query) {
  history.replaceState(null, "", `?${new URLSearchParams(query)}`);
}

/** Like `fill`, but the control with the same `data-key` keeps the focus. */
export function redraw(element, ...children) {
  const key = element.contains(focused(element)) && focused(element).dataset.key;
  fill(element, ...children);
  if (key) (element.querySelector(`[data-key="${key}"]`) ?? element).focus({ preventScroll: true });
}

export const button = (key, label, onclick, more = "") => h(`button.plain${more}`, { "data-key": key, onclick }, label);

/** A row of buttons of which one is on. `choices` are [name, label]. */
export function switches(group, choices, chosen, onChoose) {
  const option = ([name, label]) =>
    h("button", { "data-key": `${group}-${name}`, "aria-pressed": String(name === chosen), onclick: () => onChoose(name) }, label);
  return h(`.switches.${group}-switches`, {}, choices.map(option));
}
