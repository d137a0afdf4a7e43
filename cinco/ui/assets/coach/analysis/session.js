// The study on show, and every change to it. The server makes each change, and the address keeps it.
import { createAppraisal } from "cinco/coach/analysis/appraisal";
import { alternatives, ownerOf } from "cinco/coach/analysis/score_sheet";
import { textOf } from "cinco/coach/editor";
import { latestOnly } from "cinco/common/polling";

/** @import { Link, Study } from "./types.d.ts" */

const EXAMPLE =
  "deal 2 5 10 / up 2: he swaps 11, I discard 10 / up 10: he discards 8, I swap 5 for 5 left" +
  " / up 11: he swaps left, I draw 7 / up 6: he discards 11";
const PARTS_THAT_TELL = 3; // of a position: the hand, the face-up card and the rival's count

/**
 * @param {Link} link
 * @param {object} listeners
 * @param {() => void} listeners.onChange Hears of another study, another step, or a refusal.
 * @param {() => void} listeners.onFigures Hears of better figures for the same step.
 */
export function createSession(link, { onChange, onFigures }) {
  const newest = latestOnly();
  const appraisal = createAppraisal(link, onFigures);
  const state = {
    /** @type {Study | null} */
    study: null,
    /** What the text box should hold. */
    typed: "",
    /** @type {string | null} Why the last text or move was refused. The last good study stays. */
    trouble: null,
    /** @type {string | null} A position whose history is being entered. */
    goal: null,
  };
  /** @type {{ branch: number, step: number } | null} Where quick taps on the arrows have got to. */
  let heading = null;
  let isChanging = false;
  let lastMessage = {};

  /**
   * Sends a message, and shows its answer unless another has been sent since.
   * @param {object} message
   * @param {{ isUndoable?: boolean, isQuiet?: boolean }} options What is undoable gets its own
   *   entry in the browser's history. A quiet refusal is only returned.
   * @returns {Promise<string | null>} The reason for a refusal.
   */
  async function send(message, { isUndoable = false, isQuiet = false } = {}) {
    const wanted = newest();
    lastMessage = message;
    isChanging = !("go" in message);
    const answer = await link.send("study", message, { quiet: true });
    const fallback = !answer.ok && !state.study && (await link.send("study", { text: EXAMPLE }));
    if (!wanted()) return null;
    heading = null;
    isChanging = false;
    if (!answer.ok) {
      if (fallback) state.study = fallback.value ?? null;
      if (!isQuiet) state.trouble = answer.text;
      if (!isQuiet) onChange();
      if (state.study) appraisal.complete(state.study, wanted);
      return answer.text;
    }
    /** @type {Study} */
    const study = answer.value;
    Object.assign(state, { study, typed: study.text, trouble: null });
    if (hasReachedGoal(study)) state.goal = null;
    onChange();
    writeAddress(isUndoable);
    appraisal.complete(study, wanted);
    return null;
  }

  /** @param {Study} study */
  function hasReachedGoal({ awaits, fields, step, dealt }) {
    /** @param {string} text */
    const essence = (text) => text.split(" / ", PARTS_THAT_TELL).join();
    if (!state.goal || !dealt) return true;
    return awaits === "me" && step > 1 && essence(textOf(fields)) === essence(state.goal);
  }

  /** @param {boolean} isNewEntry */
  function writeAddress(isNewEntry) {
    const goal = state.goal ? `&${new URLSearchParams({ goal: state.goal })}` : "";
    const search = `?${state.study?.query}${goal}`;
    if (search === location.search) return;
    if (isNewEntry) history.pushState(null, "", search);
    else history.replaceState(null, "", search);
  }

  function readAddress() {
    const query = new URLSearchParams(location.search);
    const text = query.get("line") || query.get("position");
    state.typed = text || EXAMPLE;
    state.goal = query.get("goal");
    send({ text: text ? location.search : EXAMPLE });
  }

  /**
   * Changes the study on show, unless that is about to be replaced.
   * @param {object} change
   */
  function alter(change, isUndoable = false) {
    if (!state.study || isChanging || heading) return;
    send({ text: state.study.query, ...change }, { isUndoable });
  }

  /**
   * @param {number} branch
   * @param {number} step It is cut to the line's length.
   */
  function go(branch, step) {
    const { study } = state;
    if (!study || isChanging) return;
    const last = study.lines[branch].steps.length;
    const target = { branch, step: Math.min(Math.max(step, study.lines[0].fork), last) };
    const from = heading ?? study;
    if (target.branch === from.branch && target.step === from.step && !state.trouble) return;
    heading = target;
    send({ text: study.query, go: [target.branch, target.step] });
  }

  /** @param {number} steps Negative to go back. */
  function move(steps) {
    const from = heading ?? state.study;
    if (from) go(from.branch, from.step + steps);
  }

  /**
   * Goes to another line that differs in the last step made or, if there is none, in the next.
   * @param {1 | -1} direction
   */
  function switchLine(direction) {
    if (!state.study) return;
    const { lines, branch, step: made } = state.study;
    for (const step of [made, made + 1]) {
      const branches = alternatives(lines, branch, step);
      if (step < 1 || branches.length < 2) continue;
      const index = branches.indexOf(ownerOf(lines, branch, step)) + direction;
      return go(branches[(index + branches.length) % branches.length], step);
    }
  }

  window.addEventListener("popstate", readAddress);
  link.on("language", () => state.trouble && send(lastMessage));

  return {
    state,
    appraisal,
    readAddress,
    go,
    move,
    switchLine,
    /** @param {string} words A step, as a line writes it. */
    play: (words) => alter({ play: words }),
    promote: () => alter({ edit: "promote" }),
    deleteStep: () => alter({ edit: "delete" }, true),
    /** @param {string} text A line, a position or a link. */
    type(text) {
      state.typed = text;
      const message = state.study ? { text: state.study.query, typed: text } : { text };
      send(message, { isUndoable: true });
    },
    /** @param {string} position It takes the whole study's place. */
    edit(position) {
      state.typed = position;
      send({ text: position }, { isUndoable: !state.study?.query.startsWith("position=") });
    },
    /**
     * @param {string} line
     * @param {string | null} goal
     */
    async begin(line, goal) {
      const previous = state.goal;
      state.goal = goal;
      const refusal = await send({ text: line }, { isUndoable: true, isQuiet: true });
      if (refusal) state.goal = previous;
      return refusal;
    },
    dropGoal() {
      state.goal = null;
      onChange();
      writeAddress(false);
    },
  };
}
