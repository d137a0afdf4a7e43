// The reader's cards: one place for each, or for each rank once there are too many to lay out.
import { fill, focused, h, picture, rankOf, set } from "cinco/common/dom";

const MOST_APART = 9;

/** The hand as stacks of cards, in the order of each stack's first card. */
export function stacksOf(cards) {
  if (cards.length <= MOST_APART) return cards.map((card) => [card]);
  const stacks = new Map();
  for (const card of cards) stacks.set(rankOf(card), [...(stacks.get(rankOf(card)) ?? []), card]);
  return [...stacks.values()];
}

export function createHand({ t, words }, onPick) {
  const element = h(".hand", { role: "group", "aria-label": t("hand.yours") });
  let places = new Map();

  function createPlace(card) {
    const onclick = () => onPick(card);
    return h("button.place.own", { "data-card": card, onclick }, h("span.stack"), h("span.badge"));
  }

  function drawPlace(place, stack) {
    if (String(place.cards) === String(stack)) return;
    place.cards = stack;
    const count = stack.length > 1 && h("span.times", {}, `×${stack.length}`);
    fill(place.firstChild, stack.toReversed().map(picture), count);
    set(place, { "data-name": words.cards(stack), "aria-label": words.cards(stack) });
  }

  function draw(cards) {
    const stacks = stacksOf(cards);
    const held = focused(element);
    places = new Map(stacks.map(([top]) => [top, places.get(top) ?? createPlace(top)]));
    for (const stack of stacks) drawPlace(places.get(stack[0]), stack);
    const row = [...places.values()];
    if (row.length !== element.children.length || row.some((p, i) => p !== element.children[i])) {
      fill(element, row);
      if (row.includes(held)) held.focus();
    }
    element.style.setProperty("--count", Math.max(row.length, 1));
    set(element, { "data-empty": cards.length ? null : t("hand.empty") });
  }

  return {
    element,
    draw,
    places: () => [...places.values()],
    placeOf: (card) => [...places.values()].find((place) => place.cards.includes(card)),
  };
}
