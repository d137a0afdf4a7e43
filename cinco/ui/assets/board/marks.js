// The guide's marks: a value under each place and button, and a ring round the best move's.
import { fill, icon, rankOf, set } from "cinco/board/dom";

/** `actions`: best first, each { kind, card, slot, value?, about_as_good? }; `card`: the one picked. */
export function markActions({ t, words }, board, buttons, actions, card) {
  const [best] = actions;
  const ofKind = (...kinds) => actions.filter((action) => kinds.includes(action.kind));
  const withCard = (list, given) => list.filter((action) => action.card && rankOf(action.card) === rankOf(given));
  // Until a card is picked, the centre and the pile speak of the best card to put there.
  const withPicked = (list) => (card ? withCard(list, card) : list);

  function mark(element, [action], showKind = false) {
    const grade = !action ? null : action === best ? "best" : action.about_as_good ? "close" : "worse";
    const figure = action?.value === undefined ? "" : words.points(action.value);
    const sign = { best: "★", close: "≈" }[grade];
    set(element, { "data-hint": grade });
    fill(element.querySelector(".badge"), action && [sign, showKind && icon(action.kind), figure]);
    const said = action && [words.advice(action), figure, sign && t(`guide.${grade}`)].filter(Boolean).join(", ");
    set(element, { "aria-description": said || null });
  }

  mark(board.deck, ofKind("draw", "refill"));
  mark(board.rival, ofKind("steal"));
  mark(board.pile, withPicked(ofKind("discard")));
  board.centre.forEach((place, slot) => mark(place, withPicked(ofKind("replace")).filter((a) => a.slot === slot)));
  for (const place of board.hand.places()) mark(place, withCard(actions, place.cards[0]), true);
  for (const [kind, button] of Object.entries(buttons)) mark(button, ofKind(kind, kind === "draw" && "refill"));
}
