// The sheet on which the next game's house rules are chosen.
import { h } from "cinco/common/dom";
import { field, plain, segmented } from "cinco/common/fields";

const MOST_SEGMENTS = 4;

/** Those that the reader has changed. The browser's storage may hold anything. */
export function chosenHouse({ settings, menu }) {
  const kept = settings.get("house");
  const changed = Object.entries(menu.house).filter(([name, { usual, choices }]) => kept[name] !== usual && choices.includes(kept[name]));
  return Object.fromEntries(changed.map(([name]) => [name, kept[name]]));
}

/** `back` opens the sheet that led here. */
export function openHouse(context, back) {
  const { t, settings, dialogs, menu } = context;

  function control([name, { usual, choices }]) {
    const chosen = chosenHouse(context)[name] ?? usual;
    const choose = (value) => settings.set("house", { ...chosenHouse(context), [name]: value });
    const worded = typeof usual === "boolean" || name === "deck";
    const label = (value) => (worded ? t(`house.${name}.${value}`) : value) + (value === usual ? " •" : "");
    if (choices.length <= MOST_SEGMENTS) return segmented(name, t(`house.${name}`), choices.map((value) => [value, label(value)]), chosen, choose);
    const options = choices.map((value) => h("option", { value, selected: value === chosen }, label(value)));
    return field(t(`house.${name}`), h("select", { name, "aria-label": t(`house.${name}`), onchange: ({ target }) => choose(Number(target.value)) }, options));
  }

  function reset() {
    settings.set("house", {});
    openHouse(context, back);
  }

  dialogs.open("house", t("house"), [h("p.fine", {}, t("house.about")), Object.entries(menu.house).map(control), h(".choices", {}, plain(t("house.reset"), reset), back && h("button.plain.go", { onclick: back }, t("friends.back")))]);
}
