// What is acted out between two published states: the cut, the dealing, each move, a new centre.
import { createExtraScenes } from "cinco/board/extra_scenes";
import { after } from "cinco/common/cards/position";
import { who } from "cinco/common/cards/words";
import { fill, h, picture } from "cinco/common/dom";

// His moods follow the kind of a move and nothing else, so they cannot betray a card.
const MOODS = [
  { steal: "startled", call: "startled", use: "startled", foiled: "gloating" },
  { steal: "pleased", call: "gloating", use: "pleased", foiled: "glum" },
];
const REMARKS = [{ steal: "robbed", foiled: "guarded" }, { use: "use", choose: "use", foiled: "foiled" }];
const SOUNDS = { steal: "steal", call: "call", pass: "tap", done: "tap" };

export function createScenes(context, board, motion, { narrate, speak }) {
  const { t, words, says, sound, announce } = context;
  const { fly, spot, wait } = motion;
  const stage = h(".stage", { hidden: true });
  let shown = null;
  let pickedAt = null;
  let lately = null; // the extra that the rival has played in this turn

  function draw(position) {
    shown = position;
    board.draw(position);
  }

  const handSpot = (seat, card) => spot(seat ? board.rival : (board.hand.placeOf(card) ?? board.hand.element));

  async function display(caption, ...groups) {
    const figures = groups.map(([label, cards, lit]) =>
      h(lit ? "figure.lit" : "figure", {}, h("span", {}, cards.map((card) => (card instanceof Node ? card : picture(card)))), h("figcaption", {}, label)),
    );
    fill(stage, h(".figures", {}, figures), h("p", {}, caption)).hidden = false;
    sound.play("card");
    await wait(1500);
    stage.hidden = true;
  }

  async function opening(table, first) {
    draw({ ...first, hand: [], rival: [] });
    lately = null;
    speak(null);
    board.setMood("idle");
    narrate(table.cuts.length ? t("cut.title") : "");
    announce(words.opening(table).join(" "));
    for (const [index, pair] of table.cuts.entries()) {
      const decides = index === table.cuts.length - 1;
      const groups = pair.map((card, seat) => [t(`name.${who(seat)}`), [card], decides && seat === table.starter]);
      await display(t(decides ? `cut.starts.${who(table.starter)}` : "cut.again"), ...groups);
    }
    for (const seat of table.redeals) {
      await display(t(`redeal.${who(seat)}`), [t(`name.${who(seat)}`), [null, null, null]]);
    }
    await dealOut(first);
  }

  async function dealOut(first) {
    draw(first);
    sound.play("shuffle");
    const deck = spot(board.deck);
    const backs = [...board.rival.querySelectorAll(".card")].map((card) => ({ ...spot(card), card }));
    const own = board.hand.places().map(spot);
    await Promise.all([own, backs].flatMap((row) => row.map((to, i) => fly(null, deck, to, { delay: Math.min(i, 5) * 90 }))));
  }

  async function newCentre(faceUp) {
    const [deck, slots, old] = [spot(board.deck), board.centre.map(spot), shown.centre];
    const gathered = slots.map((from, slot) => fly(old[slot], from, deck, { lands: false }));
    draw({ ...shown, centre: [null, faceUp, null] });
    sound.play("shuffle");
    announce(t("centre.new", { card: words.card(faceUp) }));
    const laid = board.centre.map((place, slot) => fly(shown.centre[slot], deck, spot(place), { delay: 380 + slot * 60 }));
    await Promise.all([...gathered, ...laid]);
  }

  const feat = createExtraScenes(context, board, motion, { shown: () => shown, draw, display, newCentre, handSpot });

  /** His face, his remark, and the move in words. Only the last line stays, so it names his extra. */
  function tell(event) {
    const { seat, kind, extra, idle } = event;
    const [line, what] = [words.move(event), idle && kind === "steal" ? "foiled" : kind];
    const remark = REMARKS[seat][what] ?? (seat ? kind : null);
    board.setMood(MOODS[seat][what] ?? "idle");
    speak(remark && says(remark));
    narrate(seat && lately && kind !== "use" ? t("move.after", { extra: words.extra(lately).title, move: line }) : line);
    announce(line);
    lately = seat ? (extra ?? lately) : null;
  }

  /** Draws `next`, and flies the move's cards from where they lay. */
  function move(event, next) {
    if (event.extra || event.idle) {
      pickedAt = null;
      tell(event);
      return feat(event);
    }
    const { seat, kind, slot, gave, got } = event;
    const sources = {
      steal: () => (seat ? handSpot(0, got[0]) : (pickedAt ?? spot(board.rival))),
      replace: () => spot(board.centre[slot]),
    };
    const [given, source] = [handSpot(seat, gave), sources[kind]?.() ?? spot(board.deck)];
    pickedAt = null;
    draw(next ?? after(shown, event));
    sound.play(SOUNDS[kind] ?? "card");
    tell(event);
    const flights = got.map((card, i) => fly(card, source, handSpot(seat, card), { delay: i * 120 }));
    if (kind === "replace") flights.push(fly(gave, given, spot(board.centre[slot])));
    if (kind === "discard") flights.push(fly(gave, given, spot(board.pile)));
    return Promise.all(flights);
  }

  async function rivalsMove(event) {
    if (shown.extras) draw({ ...shown, rival: shown.rival.map(() => null) }); // a peek ends with its turn
    board.setMood("thinking");
    if (!lately) {
      speak(null);
      narrate(t("prompt.thinking"));
    }
    await wait(450);
    await Promise.all([move(event), wait(750)]);
  }

  /** The last move in words, at a table that is drawn without acting it out. */
  const recall = (moves) => narrate(moves.length ? words.move(moves.at(-1)) : "");

  const picked = (card) => (pickedAt = card && spot(card));
  return { stage, draw, opening, newCentre, move, rivalsMove, recall, picked };
}
