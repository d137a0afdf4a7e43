// A puzzle's history: replayed on the felt a move at a time, and listed on the paper by rounds.
import { fill, h, picture, rankOf, set } from "cinco/common/dom";

/** @typedef {import("cinco/coach/puzzles").Context} Context */
/** @typedef {{ round: number, face_up: string, seat: number }} Move */
/** @typedef {{ position: object, move: Move }} Frame A move, and the position after it. */
/** @typedef {ReturnType<typeof createReplay>} Replay */

/** @type {Record<string, number>} How long a move stays on the felt, by the board's speed. */
const MOVE_MS = { slow: 2400, normal: 1600, fast: 900 };
const MOVES_REPLAYED = 14; // of a long deal, the last ones; the rest can be stepped back to

/**
 * Makes the replay of a history. Its `step` is the index of the move on show, or null once the
 * felt is given back to the question.
 * @param {Frame[]} frames
 * @param {string} speed The board's speed. With "none", nothing moves by itself.
 * @param {() => void} changed
 */
export function createReplay(frames, speed, changed) {
  const firstReplayed = Math.max(frames.length - MOVES_REPLAYED, 0);
  /** @type {number | null} */
  let step = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /**
   * Shows a move and stays there. An index past the last move ends the replay.
   * @param {number} index
   */
  function seek(index) {
    clearTimeout(timer);
    step = index < frames.length ? Math.max(index, 0) : null;
    changed();
  }

  /** Shows the moves from `index` on, one after another. */
  function play(index = firstReplayed) {
    seek(index);
    if (step !== null && speed in MOVE_MS) {
      timer = setTimeout(() => play(index + 1), MOVE_MS[speed]);
    }
  }

  return {
    frames,
    step: () => step,
    seek,
    play,
    back: () => seek((step ?? frames.length) - 1),
    forward: () => seek((step ?? frames.length) + 1),
    end: () => seek(frames.length),
    /** Ends the replay without drawing anything. */
    stop() {
      clearTimeout(timer);
      step = null;
    },
  };
}

/**
 * Makes the bar that stands in for the actions while a history is replayed. Its buttons are never
 * drawn anew, since a press that straddled two moves would be lost.
 * @param {Context} context
 * @param {() => Replay | undefined} current
 */
export function createReplayBar({ t }, current) {
  /**
   * @param {"back" | "forward"} way
   * @param {string} sign
   */
  function stepper(way, sign) {
    const label = t(`puzzles.history.${way}`);
    const onclick = () => current()?.[way]();
    const attributes = { "aria-label": label, title: label, "data-repeats": true, onclick };
    return h("button.action.step.sign", attributes, sign);
  }

  const where = h(".where");
  const skip = h("button.action.step", { onclick: () => current()?.end() });
  const element = h(".bar", {}, where, stepper("back", "‹"), stepper("forward", "›"), skip);

  /**
   * @param {number} step
   * @param {number} count
   * @param {boolean} isAnswered
   */
  function draw(step, count, isAnswered) {
    const place = t("puzzles.history.where", { number: step + 1, count });
    fill(where, h("b", {}, place), t("puzzles.history"));
    const label = t(isAnswered ? "puzzles.history.skip_to_answer" : "puzzles.history.skip");
    if (skip.textContent !== label) fill(skip, label);
  }

  return { element, draw };
}

/**
 * Marks the move that is on the felt in the `historyList` inside `paper`.
 * @param {HTMLElement} paper
 * @param {number | null} step
 */
export function markStep(paper, step) {
  for (const [index, sentence] of [...paper.querySelectorAll(".story [data-seat]")].entries()) {
    set(sentence, { "data-shown": index === step });
  }
}

/**
 * Returns the history in words, a round to a row, or null if there is none. A tap on a row lays
 * that round on the felt.
 * @param {Context} context
 * @param {Replay} replay
 */
export function historyList({ t, words }, replay) {
  const moves = replay.frames.map(({ move }, index) => ({ move, index }));
  if (moves.length === 0) return null;

  /** @param {{ move: Move, index: number }} listed */
  function sentence({ move, index }) {
    const marks = { "data-seat": move.seat, "data-shown": index === replay.step() };
    return h("span", marks, words.move(move));
  }

  /** @param {number} round */
  function row(round) {
    const inRound = moves.filter(({ move }) => move.round === round);
    const { move, index } = inRound[0];
    const name = t("puzzles.history.round", { number: round + 1, rank: rankOf(move.face_up) });
    const faceUp = h(
      "span",
      { role: "img", "aria-label": name, title: name },
      picture(move.face_up),
    );
    const attributes = { "data-key": `round-${round}`, onclick: () => replay.seek(index) };
    const sentences = h("span.told", {}, inRound.map(sentence));
    return h("li", {}, h("button", attributes, faceUp, sentences));
  }

  const rounds = [...new Set(moves.map(({ move }) => move.round))];
  const onclick = () => replay.play();
  const again = h("button", { "data-key": "again", onclick }, t("puzzles.history.again"));
  const heading = h("header", {}, h("h3", {}, t("puzzles.history")), again);
  return h(".story", {}, heading, h("ol", {}, rounds.map(row)));
}
