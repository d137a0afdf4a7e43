// The slow figures, which come after a step is shown: its play-outs, and then a grade for each of
// the reader's moves. They are remembered, so that stepping back and forth costs nothing.
import { entryFor } from "cinco/coach/position_view";
import { poll } from "cinco/common/polling";

/** @import { Hint, Link, Study } from "./types.d.ts" */

const ME = 0;
const MOVES_GRADED = 30; // at each step, which is all of them unless the deal is very long

/**
 * Returns the indexes of the reader's moves that are nearest to the step on show.
 * @param {Study} study
 */
function movesNear({ lines, branch, step }) {
  const { steps } = lines[branch];
  const own = [...steps.keys()].filter((index) => steps[index].seat === ME);
  own.sort((one, other) => Math.abs(one - step) - Math.abs(other - step));
  return own.slice(0, MOVES_GRADED);
}

/**
 * @param {Link} link
 * @param {() => void} onNews Hears that there is more to show.
 */
export function createAppraisal(link, onNews) {
  /** @type {Map<string, Hint>} */
  const hints = new Map();
  /** @type {Map<string, number>} */
  const nodes = new Map();
  /** @type {Map<number, string>} */
  const grades = new Map();

  /**
   * Returns a number for each step of a line, which is the same in any line that gets there alike.
   * @param {Study} study
   * @param {number} branch
   */
  function nodesOf({ opening, lines }, branch) {
    /** @type {string | number} */
    let previous = opening;
    return lines[branch].steps.map((step) => {
      const key = `${previous} ${step.text}`;
      const node = nodes.get(key) ?? nodes.size;
      nodes.set(key, node);
      previous = node;
      return node;
    });
  }

  /**
   * Works out what a study lacks, for as long as it is `wanted`.
   * @param {Study} study
   * @param {() => boolean} wanted
   */
  async function complete(study, wanted) {
    const { decision, branch } = study;
    const lineNodes = nodesOf(study, branch);
    /** @param {string} type @param {object} body */
    const ask = (type, body) => poll(link, type, body, /** @type {any} */ ({ wanted }));

    if (decision) {
      const hint =
        hints.get(decision.text) ?? (await ask("refine", { text: decision.text }))?.value;
      if (!hint) return;
      hints.set(decision.text, hint);
      const played = decision.played && entryFor(hint.actions, decision.played);
      if (played) grades.set(lineNodes[decision.step], played.grade);
      onNews();
    }
    for (const index of movesNear(study)) {
      if (grades.has(lineNodes[index])) continue;
      const verdict = await ask("judge", { text: study.query, go: [branch, index + 1] });
      if (!verdict?.ok) return;
      grades.set(lineNodes[index], verdict.value.grade);
      onNews();
    }
  }

  return {
    complete,
    /** @param {Study} study */
    refinedHint: ({ decision }) => (decision ? hints.get(decision.text) : undefined),
    /** @param {Study} study @param {number} branch */
    gradesOf: (study, branch) => nodesOf(study, branch).map((node) => grades.get(node)),
  };
}
