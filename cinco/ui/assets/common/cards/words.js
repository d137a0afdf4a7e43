// Cards, moves and figures in words. Seat 0 is always the reader.
import { rankOf } from "cinco/common/dom";
import { createFormats } from "cinco/common/formats";
import { nameOf } from "cinco/common/friends/company";

const WHO = ["you", "rival"];
const FACE_UP = 1;

export function createWords(t, language, extras) {
  const { number, signed, percent, when } = createFormats(language);
  const card = (name) => t("card.name", { rank: rankOf(name), suit: t(`suit.${name.split("-")[1]}`) });
  const cards = (names) => new Intl.ListFormat(language).format(names.map(card));
  const ranks = (names) => new Intl.ListFormat(language).format(names.map((name) => String(rankOf(name))));
  /** { name, title, timing, about }, and a character's `manner`. */
  const extra = (name) => extras[name][language];
  const matchName = ({ mode, rival, friend = null, seat }) => {
    if (friend !== null) return t("friends.with", { name: nameOf(t, friend, 1 - seat) });
    return mode === "challenge" ? extra(rival).name : t(`mode.${mode}`);
  };

  /** A move made with an extra, or a foiled steal. */
  function feat({ seat, kind, extra: name, idle, gave, got, saw, swapped }) {
    const key = `move.${WHO[seat]}`;
    if (idle) return t(`${key}.${kind === "steal" ? "foiled" : "declined"}`);
    const { effect } = extras[name];
    if (kind === "choose") return t(`${key}.choose.${gave ? effect : "unseen"}`, { gave: gave && card(gave), got: cards(got) });
    const [given, taken] = (swapped ?? []).map(ranks);
    const toldByItsChoice = effect === "discard" || effect === "trade";
    return t(toldByItsChoice ? `${key}.use` : `${key}.use.${effect}`, { extra: extra(name).title, saw: ranks(saw), given, taken });
  }

  function move(event) {
    if (event.extra || event.idle) return feat(event);
    const { seat, kind, slot, gave, got } = event;
    const blanks = { gave: gave && card(gave), got: cards(got.filter(Boolean)), slot: slot === null ? "" : t(`slot.${slot}`) };
    const unseen = kind === "replace" && seat === 1 && slot !== FACE_UP;
    return t(`move.${WHO[seat]}.${unseen ? "replace_unseen" : kind}`, blanks);
  }

  /** An action, in the texts of a `voice`: "advice" or "made". */
  function action(voice, { kind, card: given, slot, extra: name, take }) {
    const way = kind !== "choose" ? kind : `choose.${take ? "swap" : given ? "give" : "keep"}`;
    const blanks = { rank: given && rankOf(given), take: take && rankOf(take), extra: name && extra(name).title };
    return t(`${voice}.${way}`, { ...blanks, slot: slot === null ? "" : t(`slot.${slot}`) });
  }

  const advice = (move) => action("advice", move);

  function opening({ cuts, redeals, starter, dealt }) {
    return [
      ...cuts.map(([mine, theirs]) => t("cut.shown", { mine: card(mine), theirs: card(theirs) })),
      t(`cut.starts.${WHO[starter]}`),
      ...redeals.map((seat) => t(`redeal.${WHO[seat]}`)),
      ...(dealt ?? []).map((name) => t("extras.dealt", { extra: extra(name).title })),
    ];
  }

  /** Who took the deal, and why it scores what it does. */
  function outcome({ ending, points, sums, empties }) {
    const winner = points[0] === points[1] ? "both" : WHO[points[0] > points[1] ? 0 : 1];
    const gaps = sums.map((sum) => Math.abs(sum - 5));
    const blanks = { mine: sums[0], theirs: sums[1], my_gap: gaps[0], their_gap: gaps[1] };
    Object.assign(blanks, { points: t("why.points", { count: Math.max(...points) }), nth: t(`why.nth.${empties}`) });
    const nearness = sums[0] === sums[1] ? "equal" : gaps[0] === gaps[1] ? "lower" : "nearer";
    const byNearness = ["approximation", "tie", "capped"].includes(ending);
    const why = byNearness
      ? `${t(ending === "capped" ? "why.capped" : "why.deck_out")} ${t(`why.${nearness}`, blanks)}`
      : t(`why.${ending}.${winner}`, blanks);
    return { title: t(`deal.won.${winner}`), why, winner };
  }

  const points = (value, digits = 2) => signed(value, digits);
  const error = (value) => number(Math.max(value, value > 0 ? 0.01 : 0), 2);
  return { card, cards, extra, matchName, move, action, advice, opening, outcome, percent, points, error, number, when };
}

export const who = (seat) => WHO[seat];
