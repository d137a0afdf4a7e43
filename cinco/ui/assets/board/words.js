// Cards, moves and figures in words. Seat 0 is always the reader.
import { rankOf } from "cinco/board/dom";

const WHO = ["you", "rival"];
const FACE_UP = 1;

export function createWords(t, language) {
  const format = (digits, more = {}) =>
    new Intl.NumberFormat(language, {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
      ...more,
    }).format;
  const signed = format(2, { signDisplay: "exceptZero" });
  const [plain, whole] = [format(2), format(0)];

  const card = (name) => t("card.name", { rank: rankOf(name), suit: t(`suit.${name.split("-")[1]}`) });
  const cards = (names) => new Intl.ListFormat(language).format(names.map(card));
  const counted = (key, count) => t(`${key}.${count === 1 ? "one" : "many"}`, { count });

  function move({ seat, kind, slot, gave, got }) {
    const blanks = { gave: gave && card(gave), got: cards(got.filter(Boolean)), slot: slot === null ? "" : t(`slot.${slot}`) };
    const unseen = kind === "replace" && seat === 1 && slot !== FACE_UP;
    return t(`move.${WHO[seat]}.${unseen ? "replace_unseen" : kind}`, blanks);
  }

  function advice({ kind, card: given, slot }) {
    return t(`advice.${kind}`, { rank: given && rankOf(given), slot: slot === null ? "" : t(`slot.${slot}`) });
  }

  /** Rounding must not turn "very likely" into "certain". */
  function percent(chance) {
    if (chance > 0 && chance < 0.005) return "<1%";
    if (chance < 1 && chance >= 0.995) return ">99%";
    return `${whole(chance * 100)}%`;
  }

  function opening({ cuts, redeals, starter }) {
    return [
      ...cuts.map(([mine, theirs]) => t("cut.shown", { mine: card(mine), theirs: card(theirs) })),
      t(`cut.starts.${WHO[starter]}`),
      ...redeals.map((seat) => t(`redeal.${WHO[seat]}`)),
    ];
  }

  /** Who took the deal, and why it scores what it does. */
  function outcome({ ending, points, sums }) {
    const winner = points[0] === points[1] ? "both" : WHO[points[0] > points[1] ? 0 : 1];
    const gaps = sums.map((sum) => Math.abs(sum - 5));
    const blanks = { mine: sums[0], theirs: sums[1], my_gap: gaps[0], their_gap: gaps[1] };
    const nearness = winner === "both" ? "equal" : gaps[0] === gaps[1] ? "lower" : "nearer";
    const byNearness = ["approximation", "tie", "capped"].includes(ending);
    const why = byNearness
      ? `${t(ending === "capped" ? "why.capped" : "why.deck_out")} ${t(`why.${nearness}`, blanks)}`
      : t(`why.${ending}.${winner}`);
    return { title: t(`deal.won.${winner}`), why, winner };
  }

  const points = (value) => signed(value).replace("-", "−");
  const error = (value) => plain(Math.max(value, value > 0 ? 0.01 : 0));
  return { card, cards, counted, move, advice, opening, outcome, percent, points, error, whole };
}

export const who = (seat) => WHO[seat];
