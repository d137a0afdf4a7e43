// The rival's range as a picture: his chance of holding 5, of each rank, and his likeliest hands.
import { hisHands } from "cinco/common/cards/advice";
import { h } from "cinco/common/dom";

/** @import { Context, Range } from "./types.d.ts" */

const HANDS_SHOWN = 4;
const LABELS = ["1", "2", "3", "4", "5", "6+"];

/**
 * Each bar grows from where it stood before his last move, and a line stays there.
 * @param {Context} context
 * @param {Range} range
 * @param {Range | null} earlier
 */
export function rangePicture(context, range, earlier) {
  const { t, words } = context;
  if (!range.rival_hands[0]?.[0].length) return [h("h3", {}, t("range.empty"))];

  /**
   * @param {number} chance
   * @param {number} index
   */
  function column(chance, index) {
    const before = earlier ? earlier.holds[index] : chance;
    const bar = h("i", { style: `--share:${chance};--before:${before}` }, earlier && h("u"));
    return h("li", {}, h("b", {}, LABELS[index]), bar, h("span", {}, words.percent(chance)));
  }

  const now = words.percent(range.five);
  const before = earlier && words.percent(earlier.five);
  const five = h(
    "span.five",
    { style: `--share:${range.five}` },
    t("range.five"),
    " ",
    before && before !== now && `${before} → `,
    h("b", {}, now),
  );
  const caption = h("h4", {}, t(earlier ? "range.holds_and_earlier" : "range.holds"));
  return [
    h("h3", {}, t("range"), five),
    h(".holds", {}, caption, h("ol", {}, range.holds.map(column))),
    hisHands(context, range, HANDS_SHOWN),
  ];
}
