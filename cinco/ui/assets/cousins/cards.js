// The face of a card, written from what it does, so that anybody's deck can be shown.
import { h } from "cinco/common/dom";
import { HOUSES, cube, drawing, rose } from "cinco/cousins/pieces";
import sprite from "cinco/cousins/sprite.svg";

const emblem = (card) => drawing(sprite.includes(`id="cw-${card.id}" viewBox="0 0 48 48"`) ? card.id : card.kind, "emblem");

function battleText(card, { t, words }) {
  const printed = HOUSES.map((house, side) =>
    h("span", { role: "img", "aria-label": `${words.house(house)} ${card.troops[side]}` }, cube(house), `${card.troops[side]}`),
  );
  return [h("span.year", {}, `${card.date[0]} · ${words.zone(card.region)}`), h("span.printed", { title: t("troops") }, printed)];
}

function eventText(card, { t, words }, gift) {
  const mark = (label, round, ...art) => h("span.mark", { role: "img", "aria-label": `${label}: ${t("round", { round })}` }, art, `${round}`);
  const marks = [
    ...card.box.map((round) => mark(t("card.any_rival"), round)),
    ...HOUSES.flatMap((house, side) => card.roses[side].map((round) => mark(words.house(house), round, rose(house)))),
  ];
  return [
    h("span.main", {}, words.effects(card.main)),
    h("span.secondary", { "data-gift": gift }, h("span.marks", {}, h("i", {}, t(gift ? "card.gift" : "card.secondary")), marks), h("span.does", {}, words.effects(card.secondary))),
  ];
}

/** `points` are this round's; `gift` says that playing it now gives the rival its secondary event. */
export function cardFace(card, context, { points = card.points, gift = false } = {}) {
  const { t, words } = context;
  const texts = { battle: battleText, event: eventText, change: () => h("span.main", {}, words.change(card)) };
  const seal = card.kind !== "change" && h("b.points", { role: "img", "aria-label": t("card.points", { points }) }, `${points}`);
  return h(
    `span.face.${card.kind}`,
    { "data-region": card.region },
    h("span.crest", {}, seal, emblem(card)),
    h("span.name", {}, words.name(card.id)),
    texts[card.kind](card, context, gift),
  );
}
