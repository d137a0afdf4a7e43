// One position of a deal, drawn as cards on the felt. It knows nothing of matches or turns:
//   { hand, rival, centre, discards, deck, last, empties }, any `house` rules,
//   and in a mode { extras, guards, choosing, offer }
// where a card is "5-oros", or null if it lies face down, and pairs are [reader, rival].
import { createExtras } from "cinco/common/cards/extras";
import { createHand } from "cinco/common/cards/hand";
import { barredFor, emptiesAllowed } from "cinco/common/cards/house";
import { createOffer } from "cinco/common/cards/offer";
import { h, icon, picture, refill, set, sumOf } from "cinco/common/dom";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** `onPick(place, detail)` hears taps on "deck", "rival", "centre", "pile", "own" and "offered". */
export function createPosition(context, onPick, extrasHands) {
  const { t, words } = context;
  let [drawn, shuffled] = [null, false];
  const place = (name, detail) =>
    h(
      `button.place.${name}`,
      { onclick: (event) => onPick(name, detail ?? event.target.closest(".card")) },
      h("span.stack"),
      h("span.badge"),
    );
  const [deck, pile, rival] = ["deck", "pile", "rival"].map((name) => place(name));
  const centre = [0, 1, 2].map((slot) => set(place("centre", slot), { "data-slot": slot }));
  const hand = createHand(context, (card) => onPick("own", card));
  const plates = [h(".plate.my-plate"), h(".plate.rival-plate")];
  const sum = h(".sum");
  const [extras, offer] = [createExtras(context, extrasHands), createOffer(context, (card) => onPick("offered", card))];
  const portrait = h(".portrait");
  const drawPortrait = () => refill(portrait, context.rival(), () => context.portraitOf(context.rival()));
  drawPortrait();

  const elements = [
    h(".felt"),
    portrait,
    h(".rival-seat", {}, plates[1], rival, extras.rivals),
    h(".middle", {}, deck, h(".centre-row", { role: "group", "aria-label": t("centre") }, centre), pile),
    offer.element,
    h(".my-seat", {}, plates[0], hand.element, sum, extras.own),
    extras.note,
  ];

  /** The arrows move along a row of cards, unless the page has taken them out of the tab order. */
  function moveFocus(event) {
    const row = [...event.currentTarget.querySelectorAll(".place")];
    if (!(event.key in STEPS) || event.shiftKey || !row.includes(event.target) || event.target.tabIndex < 0) return;
    row[row.indexOf(event.target) + STEPS[event.key]]?.focus();
    event.preventDefault();
    event.stopPropagation();
  }
  for (const row of [deck.parentNode, offer.element, hand.element, extras.own]) row.addEventListener("keydown", moveFocus);

  function openPile() {
    const cards = drawn.discards.map((card) => h("li", { "aria-label": words.card(card) }, picture(card)));
    context.dialogs.open("pile", t("pile.title"), cards.length ? [h("ol.spread", {}, cards), h("p.fine", {}, t("pile.order"))] : h("p", {}, t("pile.empty")));
  }

  /** The whole table in words, for a screen reader. */
  function describe() {
    const names = [rival, ...centre.filter((_, slot) => drawn.centre[slot]), deck, pile].map((spot) => spot.dataset.name);
    const guards = plates.flatMap((plate) => [...plate.querySelectorAll(".guard")].map((guard) => `${guard.parentNode.firstChild.textContent}: ${guard.title}`));
    const held = t("hand.summary", { cards: words.cards(drawn.hand) || t("hand.empty") });
    return [held, `${t("sum")} ${sumOf(drawn.hand)}`, ...names, ...extras.summary(), ...guards].join(". ");
  }

  function show(element, name, shown, build) {
    refill(element.firstChild, shown, build);
    set(element, { "data-name": name, "aria-label": name });
  }

  const tally = (count) => h("span.count", {}, count);
  const eye = () => h("span.eye", {}, icon("eye"));

  function drawDeck(count) {
    const layers = Math.min(3, count);
    show(deck, t("deck.count", { count }), count, () => [
      Array.from({ length: layers }, () => picture(null)),
      tally(count),
    ]);
  }

  function drawPile(cards) {
    const name = cards.length ? t("pile.holds", { cards: words.cards(cards) }) : t("pile.empty");
    show(pile, name, cards, () =>
      cards.length ? [cards.slice(-3).map(picture), tally(cards.length)] : icon("discard"),
    );
  }

  function drawCentre(card, slot) {
    const peeked = Boolean(card && drawn.extras) && slot !== 1;
    const name = card ? t(peeked ? "centre.peeked" : "centre.open", { card: words.card(card), slot: t(`slot.${slot}`) }) : t(`centre.closed.${slot}`);
    show(centre[slot], name, [card], () => [picture(card), peeked && eye()]);
  }

  function drawRival() {
    const cards = shuffled ? drawn.rival.map(() => null) : drawn.rival;
    const [seen, counted] = [cards.filter(Boolean), t("rival.count", { count: cards.length })];
    const peeked = Boolean(seen.length && drawn.extras);
    const open = cards.length && seen.length === cards.length;
    const name = open || peeked ? t(open ? "rival.open" : "rival.peeked", { cards: words.cards(seen), count: cards.length }) : counted;
    show(rival, name, cards, () => [cards.map(picture), tally(cards.length), peeked && eye()]);
    rival.style.setProperty("--count", Math.max(cards.length, 1));
  }

  function shield(turns) {
    const name = t("guard.count", { count: turns });
    return h("span.guard", { role: "img", "aria-label": name, title: name }, icon("guard"), turns);
  }

  function drawPlate(seat, last, empties, guard) {
    const [allowed, barred] = [emptiesAllowed(drawn), barredFor(drawn, seat)];
    const pips = Array.from({ length: allowed }, (_, i) => h(i < empties ? "i.spent" : "i"));
    refill(plates[seat], [last, barred, empties, allowed, guard, t("name.rival")], () => [
      h("b", {}, t(seat ? "name.rival" : "name.you"), guard > 0 && shield(guard)),
      h("span.last", {}, h("small", {}, t("plate.last")), last ? h(barred ? "s" : "span", {}, t(`short.${last}`)) : "—"),
      h("span.empties", {}, h("small", {}, t("plate.empties")), pips, `${empties}/${allowed}`),
    ]);
  }

  function draw(position) {
    const total = sumOf(position.hand);
    drawn = position;
    drawPortrait();
    hand.draw(position.hand);
    extras.draw(position.extras);
    offer.draw(position.offer);
    drawRival();
    drawDeck(position.deck);
    drawPile(position.discards);
    position.centre.forEach(drawCentre);
    for (const seat of [0, 1]) drawPlate(seat, position.last[seat], position.empties[seat], position.guards?.[seat]);
    refill(set(sum, { "data-five": total === 5 }), total, () => [h("small", {}, t("sum")), h("b", {}, total)]);
  }

  /** A steal is blind, so cards that were peeked at turn back over for it. */
  function shuffleRival(on) {
    if (shuffled === on) return;
    shuffled = on;
    drawRival();
  }

  const setMood = (mood) => set(portrait.firstElementChild, { "data-mood": mood });
  return { elements, draw, describe, openPile, setMood, shuffleRival, deck, pile, rival, centre, hand, extras, offer, plates, portrait };
}

/** The position after a move, as far as the reader saw it. */
export function after(position, { seat, kind, slot, gave, got }) {
  const next = structuredClone(position);
  const [own, other] = seat ? [next.rival, next.hand] : [next.hand, next.rival];
  const take = (hand, card) => hand.splice(Math.max(hand.indexOf(card), 0), 1);
  const kept = got.map((card) => (seat ? null : card));
  if (kind === "draw" || kind === "refill") next.deck -= got.length;
  if (kind === "steal") take(other, got[0]);
  if (kind === "discard") {
    take(own, gave);
    next.discards.push(gave);
  }
  if (kind === "replace") {
    own[Math.max(own.indexOf(gave), 0)] = kept[0];
    if (next.centre[slot]) next.centre[slot] = gave;
  } else own.push(...kept);
  if (!["call", "done"].includes(kind)) next.last[seat] = kind === "refill" ? null : kind;
  return next;
}
