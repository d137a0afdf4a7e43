// A line's steps in the reader's language. A line has no suits, so cards go by their numbers.
import { who } from "cinco/common/cards/words";
/** @import { Context, Ending, Step, Translate } from "./types.d.ts" */

export const BIG = 13; // "6+", any card above 5
export const FACE_UP = 1;
const SUITS = ["oros", "copas", "espadas", "bastos"];

/** @param {number} rank */
export const rankName = (rank) => (rank === BIG ? "6+" : String(rank));

/**
 * Returns the name of a picture for a rank.
 * @param {number} rank
 */
export const cardOf = (rank) => `${rank}-${SUITS[rank % SUITS.length]}`;

/**
 * Returns a move in two or three words, for the list of moves.
 * @param {Translate} t
 * @param {Step} step
 */
export function inBrief(t, { seat, kind, gave, got, slot, took }) {
  const verb = t(`brief.${who(seat)}.${kind}`);
  const taken = (took ? [took] : got).map(rankName).join(" ");
  const cards = [gave && rankName(gave), taken].filter(Boolean).join("→");
  const side = kind === "replace" && slot !== FACE_UP ? t(`brief.slot.${slot}`) : "";
  return [verb, cards, side].filter(Boolean).join(" ");
}

/**
 * Returns a step as a whole sentence.
 * @param {Context} context
 * @param {Step} step
 */
export function inFull({ t, language }, { seat, kind, gave, got, slot, took }) {
  const ranks = new Intl.ListFormat(language).format((took ? [took] : got).map(rankName));
  if (kind === "up") return t("told.up", { rank: ranks });
  const isUnseen = kind === "replace" && !gave;
  const blanks = { gave: gave && rankName(gave), got: ranks, slot: t(`slot.${slot}`) };
  return t(`move.${who(seat)}.${isUnseen ? "replace_unseen" : kind}`, blanks);
}

/**
 * Returns who took the deal and why, as a title and the sentences that go under it.
 * @param {Context} context
 * @param {Ending} ending
 */
export function endingInWords({ t }, { ending, points, empties, shows, verdicts, score }) {
  const reason = t(ending === "capped" ? "why.capped" : "why.deck_out");
  if (verdicts.length) return { title: reason, sentences: [t("ask.nearer")] };
  const [mine, theirs] = points;
  const winner = mine === theirs ? "both" : who(mine > theirs ? 0 : 1);
  const blanks = {
    points: t("why.points", { count: Math.max(mine, theirs) }),
    nth: t(`why.nth.${empties}`),
  };
  const isBySums = ["approximation", "tie", "capped"].includes(ending);
  const sentences = [isBySums ? reason : t(`why.${ending}.${winner}`, blanks)];
  if (shows?.length) sentences.push(t("told.shows", { cards: shows.map(rankName).join(", ") }));
  if (score) sentences.push(t("told.score", { mine: score[0], theirs: score[1] }));
  return { title: t(`deal.won.${winner}`), sentences };
}
