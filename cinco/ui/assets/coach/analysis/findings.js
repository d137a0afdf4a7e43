// What the paper says of a step: the best move, the rival's range, and the value of every move.
import { rangePicture } from "cinco/coach/analysis/range";
import { endingInWords } from "cinco/coach/analysis/wording";
import { button } from "cinco/coach/layout";
import { entryFor } from "cinco/coach/position_view";
import { advised, circumstances, gradeChip, valueList } from "cinco/coach/values";
import { reasonFor } from "cinco/common/cards/advice";
import { h, refill, set } from "cinco/common/dom";
/** @import { Context, Hint, Study } from "./types.d.ts" */

/**
 * @param {Context} context
 * @param {() => void} onAddHistory
 */
export function createFindings(context, onAddHistory) {
  const { t, words } = context;
  const verdict = h(".finding");
  const history = h(".finding.no-history");
  const range = h(".finding.range");
  const values = h(".finding");
  const notes = h(".finding");
  let lastText = "";

  /**
   * @param {Study} study
   * @param {Hint | undefined} hint
   */
  function verdictOn({ ending, awaits }, hint) {
    if (awaits === "me" && hint) return advised(context, hint);
    if (!ending) return null;
    const { title, sentences } = endingInWords(context, ending);
    return h(".advised", {}, h("h2", {}, title), h("p.why", {}, sentences.join(" ")));
  }

  /**
   * When it is not the reader's turn, the values are those of their last decision.
   * @param {Study} study
   * @param {Hint} hint
   * @param {boolean} isRefined
   */
  function valuesOf({ awaits, decision }, hint, isRefined) {
    const played = decision?.played && entryFor(hint.actions, decision.played);
    const [heading, list] = valueList(context, hint.actions, played);
    const source = isRefined
      ? t("guide.source.refined", { count: hint.rollouts })
      : t("study.provisional");
    const status = h("p.source", { "data-status": isRefined ? "refined" : "refining" }, source);
    if (awaits === "me") {
      const [, ...outlook] = reasonFor(context, hint.actions[0]) || []; // its reason is told above
      return [
        heading,
        status,
        list,
        outlook.length > 0 && h(".outlook", {}, h("h3", {}, t("study.after_best")), outlook),
      ];
    }
    const made = h(
      "p.made",
      {},
      words.action("made", played),
      played.grade && gradeChip(context, played),
    );
    return [h("h3", {}, t("study.last_move")), made, status, list];
  }

  /** @param {Study} study */
  function notesOn(study) {
    const { score, target } = study.fields;
    const ranges = new URLSearchParams({ view: "ranges", line: study.text });
    const standing = score && t("analysis.score", { mine: score[0], theirs: score[1], target });
    return [
      h("p.fine", {}, circumstances(context, study), " ", standing),
      study.text.includes("6+") && h("p.fine", {}, t("study.big_cards")),
      h("p.fine", {}, t("study.legend")),
      study.dealt && h("a.plain", { href: `stats?${ranges}` }, t("study.ranges")),
    ];
  }

  /**
   * @param {Study} study
   * @param {Hint | undefined} refined The decision's hint after play-outs, once they have run.
   */
  function show(study, refined) {
    const hint = refined ?? study.decision?.hint;
    const place = [study.text, study.decision?.played, Boolean(refined)];
    const hasMoves = study.step > study.lines[0].fork;
    refill(verdict, place, () => verdictOn(study, hint));
    refill(history, [study.dealt, hasMoves], () =>
      study.dealt
        ? null
        : [
            h("p", {}, t(hasMoves ? "study.some_history" : "study.no_history")),
            button("add-history", t("study.add_history"), onAddHistory),
          ],
    );
    const hands = study.awaits === "me" ? hint?.range : study.range;
    refill(range, [hands, study.earlier], () => {
      // The bars grow on coming to a step, and not again when its figures are refined.
      set(range, { "data-growing": study.text !== lastText });
      lastText = study.text;
      return hands && rangePicture(context, hands, study.earlier);
    });
    refill(values, place, () => hint && valuesOf(study, hint, Boolean(refined)));
    refill(notes, study.text, () => notesOn(study));
  }

  return { element: h(".findings", {}, verdict, history, range, values, notes), show };
}
