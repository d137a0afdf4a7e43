// The manual and the options.
import { h } from "cinco/common/dom";
import { segmented } from "cinco/common/fields";
import { LANGUAGES } from "cinco/common/language";
import { cardFace } from "cinco/cousins/cards";
import { resultDice } from "cinco/cousins/pieces";
import { createWords } from "cinco/cousins/words";

const CHAPTERS = { aim: 2, round: 5, commands: 6, events: 2, battle: 6, variant: 1, guide: 2, keys: 1 }; // and their paragraphs

export function manual({ link, t }, deck) {
  const context = { t, words: createWords(t, link.language, deck) };
  const paragraph = (key) => {
    const [lead, ...rest] = t(key).split(" | ");
    return h("p", {}, rest.length ? [h("b", {}, `${lead} `), ...rest] : lead);
  };
  const ladder = h("p.ladder", { "aria-hidden": "true" }, [[1, 3], [1, 6], [2, 1], [2, 6], [3, 1], [3, 6]].flatMap((result, n) => [n ? "<" : "", resultDice(result)]));
  const chapter = ([name, count]) => [
    h("h3", {}, t(`manual.${name}`)),
    name === "battle" && ladder,
    ...Array.from({ length: count }, (_, n) => paragraph(`manual.${name}.${n + 1}`)),
  ];
  const gallery = h(".gallery", {}, Object.values(deck).map((card) => cardFace(card, context)));
  return [...Object.entries(CHAPTERS).flatMap(chapter), h("h3", {}, t("manual.cards")), gallery, h("p.fine", {}, t("credit"))];
}

export function options({ link, t, settings }) {
  const choice = (name, values) =>
    segmented(name, t(name), values.map((value) => [value, t(`${name}.${value}`)]), settings.get(name), (value) => settings.set(name, value));
  return [
    segmented("language", t("language"), LANGUAGES, link.language, link.setLanguage),
    choice("speed", ["slow", "normal", "fast", "none"]),
    choice("muted", [false, true]),
    h("p.fine", {}, t("manual.keys.1")),
  ];
}
