// Moves made with an extra, and the steal that a guard foils: what each changes, and how it is acted out.
import { extraCard } from "cinco/common/cards/extras";

const MOST_FLOWN = 6;
const backs = (count) => Array(count).fill(null);

function afterUse(next, { seat, extra, saw, swapped }, { effect, quick, count }) {
  const held = next.extras[seat];
  const hidden = held.filter(({ name }) => !name).at(quick ? 0 : -1);
  Object.assign(held.find(({ name }) => name === extra) ?? hidden ?? {}, { name: extra, played: true });
  if (effect === "guard") next.guards[seat] = count;
  if (effect === "repeat") next.last[seat] = null;
  if (effect === "swap_hands") [next.hand, next.rival] = [swapped[1 - seat], backs(swapped[seat].length)];
  if (effect === "search_pile") [next.deck, next.discards] = [next.deck - saw.length, [...next.discards, ...saw]];
  if (seat) return;
  if (effect === "peek_centre") [next.centre[0], next.centre[2]] = saw;
  if (effect === "peek_hand") next.rival = [...saw, ...backs(next.rival.length - saw.length)];
  if (effect === "search_deck") next.offer = saw;
}

function afterChoice(next, { seat, gave, got: [got] }, { effect }) {
  const exchange = (hand, out, ...into) => hand.splice(Math.max(hand.indexOf(out), 0), 1, ...into);
  const [own, other] = seat ? [next.rival, next.hand] : [next.hand, next.rival];
  exchange(own, gave, ...(effect === "discard" ? [] : [seat ? null : got]));
  if (effect === "trade") exchange(other, got, seat ? gave : null);
  else if (effect !== "search_deck") next.discards = [...next.discards.filter((card) => card !== got), gave];
}

/** The position after such a move, as far as the reader saw it. */
function after(position, move, rule) {
  const next = { ...structuredClone(position), offer: [] };
  if (move.kind === "steal") [next.guards[1 - move.seat], next.last[move.seat]] = [0, "steal"];
  else if (move.kind === "use") afterUse(next, move, rule);
  else if (!move.idle) afterChoice(next, move, rule);
  return next;
}

/** `stage` is what scenes.js lends: shown(), draw, display, newCentre and handSpot. */
export function createExtraScenes(context, board, { fly, spot, nudge }, stage) {
  const { t, words, extras, sound } = context;
  const { draw, display, handSpot } = stage;
  const flyAll = (cards, from, to, lands) =>
    Promise.all(cards.slice(0, MOST_FLOWN).map((card, i) => fly(card, from(card), to(card), { lands, delay: i * 110 })));

  function swapHands(next) {
    const [given, his] = [stage.shown().hand, spot(board.rival)];
    const from = new Map(given.map((card) => [card, handSpot(0, card)]));
    draw(next);
    const going = flyAll(given, (card) => from.get(card), () => spot(board.rival), false);
    return Promise.all([going, flyAll(next.hand, () => his, (card) => handSpot(0, card), true)]);
  }

  async function use(move, next) {
    const { seat, extra, saw } = move;
    const { effect, quick, count } = extras[extra];
    const deck = () => spot(board.deck);
    sound.play("extra");
    if (seat) {
      draw({ ...stage.shown(), extras: next.extras });
      await display(words.move(move), [t(quick ? "extras.quick" : "extras.power"), [extraCard(context, extra)], true]);
    }
    if (effect === "swap_hands") return sound.play("shuffle"), swapHands(next);
    draw(next);
    const shows = {
      new_centre: () => stage.newCentre(saw[0]),
      peek_centre: () => nudge(board.centre[0], board.centre[2]),
      peek_hand: () => nudge(...(seat ? board.hand.places() : [board.rival])),
      guard: () => nudge(board.plates[seat]),
      repeat: () => nudge(board.plates[seat]),
      search_pile: () => flyAll(saw, deck, () => spot(board.pile), false),
      search_deck: () => (seat ? flyAll(backs(count), deck, () => spot(board.rival), false) : flyAll(saw, deck, (card) => spot(board.offer.placeOf(card)), true)),
    };
    await shows[effect]?.();
  }

  function choose({ seat, extra, idle, gave, got }, next) {
    if (idle) return sound.play("tap"), draw(next);
    const { effect } = extras[extra];
    const far = (card) => (effect === "trade" ? handSpot(1 - seat, card) : spot(effect === "search_deck" ? board.deck : board.pile));
    const offered = board.offer.placeOf(got[0]);
    const [given, source] = [handSpot(seat, gave), offered ? spot(offered) : far(got[0])];
    draw(next);
    sound.play(effect === "trade" ? "steal" : "card");
    const taken = effect === "discard" ? [] : [got[0] ?? null];
    return Promise.all([fly(gave, given, far(gave), { lands: effect !== "search_deck" }), ...taken.map((card) => fly(card, source, handSpot(seat, card)))]);
  }

  async function steal(move, next) {
    const guard = next.extras[1 - move.seat].find(({ name }) => extras[name]?.effect === "guard");
    sound.play("foiled");
    await display(words.move(move), [t("guard.spent"), [extraCard(context, guard?.name)], true]);
    draw(next);
  }

  return (move) => ({ use, choose, steal })[move.kind](move, after(stage.shown(), move, extras[move.extra]));
}
