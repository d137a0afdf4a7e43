// The cards from which an extra lets its player take one. They lie over the middle of the table.
import { stacksOf } from "cinco/common/cards/hand";
import { h, picture, rankOf, refill } from "cinco/common/dom";

export function createOffer({ t, words }, onPick) {
  const element = h(".offer", { role: "group", "aria-label": t("offer"), hidden: true });

  function place(stack) {
    const name = t("offer.card", { cards: words.cards(stack) });
    const cards = h("span.stack", {}, picture(stack[0]), stack.length > 1 && h("span.times", {}, `×${stack.length}`));
    const button = h("button.place.offered", { "data-card": stack[0], "aria-label": name, onclick: () => onPick(stack[0]) }, cards, h("span.badge"));
    return Object.assign(button, { cards: stack });
  }

  function draw(cards = []) {
    const stacks = stacksOf(cards.toSorted((a, b) => rankOf(a) - rankOf(b)));
    element.hidden = !cards.length;
    element.style.setProperty("--count", stacks.length || 1);
    refill(element, cards, () => stacks.map(place));
  }

  const places = () => [...element.children];
  return { element, draw, places, placeOf: (card) => places().find((offered) => offered.cards.includes(card)) };
}
