// What happens after a move: a row of small cards for each likely answer, with their chances.
import { h, icon, picture } from "cinco/common/dom";

/**
 * One move of a row, as `serialise_continuations` writes it.
 * @typedef {object} LikelyMove
 * @property {number} seat 0 for the reader, and 1 for the rival.
 * @property {string} kind
 * @property {number | null} rank Of the card that is given up or that he steals, if it is seen.
 * @property {boolean} face_up Whether it is a swap for the face-up card.
 * @property {number} chance Given the moves before it in the row.
 */

/**
 * @typedef {object} Context
 * @property {(key: string, blanks?: object) => string} t
 * @property {{percent: (chance: number) => string}} words
 */

const HIGHEST_SMALL_RANK = 5;
const WHO = ["you", "rival"];

/**
 * Draws the likeliest continuations of a hint's move, or nothing if it has none.
 * @param {Context} context
 * @param {{continuations?: LikelyMove[][]}} action
 * @returns {Element | null}
 */
export function continuationsOf(context, { continuations = [] }) {
  if (continuations.length === 0) return null;
  const rows = continuations.map((moves) => {
    const steps = moves.map((move) => drawMove(context, move));
    return h("li", {}, h("ol", {}, steps));
  });
  const { t } = context;
  return h(".continuations", {}, h("h4", {}, t("next.title")), h("ul", {}, rows));
}

/**
 * @param {Context} context
 * @param {LikelyMove} move
 * @returns {Element}
 */
function drawMove({ t, words }, move) {
  const who = WHO[move.seat];
  const kind = move.face_up ? "replace_face_up" : move.kind;
  const chance = move.chance < 1 && h("b", {}, words.percent(move.chance));
  const caption = h("span", {}, t(`next.${who}.${kind}`), " ", chance);
  return h("li", { "data-who": who }, caption, drawCard(t, move));
}

/**
 * Draws the card that a move is about, or the icon of its kind if no card is seen.
 * @param {Context["t"]} t
 * @param {LikelyMove} move
 * @returns {Element}
 */
function drawCard(t, { kind, rank }) {
  if (rank === null) return h("span.shown", {}, icon(kind));
  if (rank > HIGHEST_SMALL_RANK) {
    return h("span.shown.big", { role: "img", "aria-label": t("guide.big") }, "6+");
  }
  return h("span.shown", { role: "img", "aria-label": String(rank) }, picture(`${rank}-oros`));
}
