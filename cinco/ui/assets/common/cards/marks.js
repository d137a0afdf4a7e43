// The guide's marks: a value under each place and button, and a ring round the best move's.
import { figureOf, gradeOf, signOf } from "cinco/common/cards/advice";
import { fill, icon, rankOf, set } from "cinco/common/dom";

/** `actions`: best first, each { kind, card, slot, value?, about_as_good? }; `card` and `take` are picked. */
export function markActions({ t, words }, board, buttons, actions, { card, take } = {}) {
  const [best] = actions;
  const ofKind = (...kinds) => actions.filter((action) => kinds.includes(action.kind));
  const withCard = (list, given) => list.filter((action) => action.card && rankOf(action.card) === rankOf(given));
  const withTaken = (list, taken) => list.filter((action) => action.take && rankOf(action.take) === rankOf(taken));
  // Until a card is picked, the centre and the pile speak of the best card to put there.
  const withPicked = (list) => (card ? withCard(list, card) : list);

  function mark(element, [action], showKind = false) {
    const grade = action ? gradeOf(action, best) : null;
    const figure = action?.value === undefined ? "" : figureOf({ words }, action, action.provisional ? 1 : 2);
    const sign = signOf(grade);
    set(element, { "data-hint": grade, "data-provisional": action?.provisional });
    fill(element.querySelector(".badge"), action && [sign, showKind && action.kind !== "choose" && icon(action.kind), figure]);
    const said = action && [words.advice(action), figure, action.provisional && t("guide.provisional"), sign && t(`guide.${grade}`)].filter(Boolean).join(", ");
    set(element, { "aria-description": said || null });
  }

  mark(board.deck, ofKind("draw", "refill"));
  mark(board.rival, ofKind("steal"));
  mark(board.pile, withPicked(ofKind("discard")));
  board.centre.forEach((place, slot) => mark(place, withPicked(ofKind("replace")).filter((a) => a.slot === slot)));
  for (const place of board.hand.places()) mark(place, withCard(take ? withTaken(actions, take) : actions, place.cards[0]), true);
  for (const place of board.offer.places()) mark(place, withTaken(withPicked(actions), place.cards[0]));
  for (const place of board.extras.places()) mark(place, actions.filter(({ extra }) => extra === place.dataset.extra));
  for (const [kind, button] of Object.entries(buttons)) {
    mark(button, ofKind(kind, kind === "draw" && "refill").filter((action) => kind !== "choose" || !action.card));
  }
}
