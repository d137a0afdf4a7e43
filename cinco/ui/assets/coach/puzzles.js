// The puzzles: one at a time on the felt, all of them to choose from, or the reader's own mistakes.
import { addressAs, createLayout, redraw, switches } from "cinco/coach/layout";
import { createPositionView } from "cinco/coach/position_view";
import { createReplay, createReplayBar, markStep } from "cinco/coach/puzzle_history";
import { isSolved, ownList, themeMenu, tiles, withTheme } from "cinco/coach/puzzle_lists";
import { analysisOf, puzzleSheet, ratingLine } from "cinco/coach/puzzle_sheet";
import { newQuiz } from "cinco/coach/quiz";
import { fill, h, set } from "cinco/common/dom";
import { pressed } from "cinco/common/keys";
import { latestOnly, poll } from "cinco/common/polling";
import { createSettings } from "cinco/common/settings";

/** @typedef {import("cinco/coach/puzzle_lists").Puzzle} Puzzle */
/** @typedef {import("cinco/coach/puzzle_lists").Mistake} Mistake */
/** @typedef {{ t: (key: string, blanks?: object) => string, words: any, language: string }} Context */
/**
 * The open puzzle, and how far the reader has got with it.
 * @typedef {object} Sitting
 * @property {Puzzle | Mistake} puzzle
 * @property {{ question: any, result: string | null }} quiz
 * @property {import("cinco/coach/puzzle_history").Replay} replay
 * @property {number} ratingBefore The reader's rating when it was opened.
 */

const EARLIER = "puzzles.solved.1"; // where a browser kept solved positions, before the store did
const MOST_EARLIER = 2000;
const REVIEW_PAUSE_MS = 500;
const SETTLING_MS = 600; // a tap meant for the replay's controls must not play a move
/** @type {Record<string, string>} What the server is told of each end of a quiz. */
const RESULTS = { solved: "first_try", shown: "failed" };
const NO_FELT = { show() {} };

/** @param {any} link */
export function start(link) {
  /** @type {Puzzle[]} */
  let puzzles = [];
  /** @type {import("cinco/coach/puzzle_lists").Standing} */
  let standing = { rating: 0, results: {}, retired: 0, own: [], due: 0, left: 0 };
  /** @type {Sitting | null} */
  let sitting = null;
  /** @type {string | null} */
  let trouble = null;
  let tab = "one";
  let theme = link.query.get("theme") ?? "";
  /** The parts of the page, which are built again when the language changes. */
  let draw = { all() {}, paper() {}, step() {}, answer() {} };
  const newest = latestOnly();

  /** @param {Puzzle} puzzle */
  const solved = (puzzle) => isSolved(standing.results[puzzle.text]);
  const due = () => standing.own.filter((mistake) => !mistake.wait);

  /** Returns the next mistake that is due after one's own, or else the next unsolved puzzle. */
  function following() {
    const current = sitting?.puzzle;
    if (current && "match" in current) {
      const others = due().filter((mistake) => mistake.text !== current.text);
      const place = Math.max(
        due().findIndex((mistake) => mistake.text === current.text),
        0,
      );
      if (others.length > 0) return others[place % others.length];
    }
    const number = current && "number" in current ? current.number : 0;
    const chosen = withTheme(puzzles, theme);
    const later = chosen.filter((puzzle) => puzzle.number > number);
    const round = [...later, ...chosen.filter((puzzle) => puzzle.number <= number)];
    const untried = round.find((puzzle) => !standing.results[puzzle.text]);
    return untried ?? round.find((puzzle) => !solved(puzzle)) ?? round[0];
  }

  /** @param {Puzzle | Mistake} puzzle */
  async function open(puzzle) {
    const isOwn = "match" in puzzle;
    const wanted = /** @type {any} */ (newest());
    const answer = await poll(link, isOwn ? "mistake" : "puzzle", puzzle, { wanted });
    if (answer && !answer.ok) link.toast(answer.text);
    if (!answer?.ok) return;

    const speed = createSettings(link, () => {}).get("speed");
    const replay = createReplay(answer.value.history, speed, () => draw.step());
    sitting?.replay.stop();
    sitting = { puzzle, quiz: newQuiz(answer.value), replay, ratingBefore: standing.rating };
    tab = "one";
    const place = isOwn ? { own: puzzle.text } : { number: puzzle.number };
    addressAs(theme ? { ...place, theme } : place);
    if (speed !== "none" && replay.frames.length > 0) replay.play();
    draw.all();
  }

  const next = () => open(following());

  /** Shows and records a wrong move, a right one or giving up, and resolves to whether it is kept. */
  async function answered() {
    const attempted = sitting;
    if (!attempted) return false;
    attempted.replay.stop();
    tab = "one";
    draw.answer();
    const result = RESULTS[attempted.quiz.result ?? ""] ?? "missed";
    const { ok } = await link.send("attempt", { key: attempted.puzzle.text, result });
    await updateStanding();
    draw.paper();
    return ok;
  }

  /** Opens the analysis board, once it is on record that the answer has been seen. */
  async function giveUpAndAnalyse() {
    if (!sitting) return;
    const { quiz } = sitting;
    quiz.result = "shown";
    if (await answered()) location.assign(analysisOf(quiz.question.line));
  }

  async function updateStanding() {
    const { ok, value } = await link.send("standing", {}, { quiet: true });
    if (ok) standing = value;
    return ok;
  }

  /** @param {string} name */
  async function chooseTab(name) {
    tab = name;
    draw.all();
    // A mistake may have fallen due while the page was open.
    if (name === "own" && (await updateStanding())) draw.paper();
  }

  /** @param {string} name */
  function chooseTheme(name) {
    theme = name;
    draw.paper();
  }

  /** Hands the server any puzzles that only this browser knows to be solved. */
  async function handOverEarlier() {
    const kept = [link.recall(EARLIER, [])].flat();
    const keys = kept.filter((key) => typeof key === "string").slice(0, MOST_EARLIER);
    if (keys.length > 0 && (await link.send("earlier", { keys })).ok) link.remember(EARLIER, []);
  }

  /** Returns the puzzle that the address names, or else the one to go on with. */
  function asked() {
    const key = link.query.get("own");
    const own = key !== null && (standing.own.find((each) => each.text === key) ?? due()[0]);
    return own || (puzzles[link.query.get("number") - 1] ?? following());
  }

  /** Asks until the latest matches are reviewed, which the server does a little at each asking. */
  async function followReviews() {
    while (standing.left) {
      const { left } = standing;
      await new Promise((resolve) => setTimeout(resolve, REVIEW_PAUSE_MS));
      if (!(await updateStanding())) return;
      if (standing.left !== left) draw.paper();
    }
  }

  async function load() {
    const { ok, value, text } = await link.send("puzzles", {}, { quiet: true });
    if (!ok) {
      trouble = text;
      draw.all();
      return;
    }
    puzzles = /** @type {Puzzle[]} */ (value).map((each, index) => ({
      ...each,
      number: index + 1,
    }));
    if (withTheme(puzzles, theme).length === 0) theme = "";
    await handOverEarlier();
    await updateStanding();
    await open(asked());
    await followReviews();
  }

  /** @param {Context} context */
  function build(context) {
    const { t, words } = context;
    const bar = createReplayBar(context, () => sitting?.replay);
    const felt = createPositionView(context, bar.element);
    const tabs = h(".tabbed");
    const body = h(".leaf", { tabindex: 0, role: "group", "aria-label": t("puzzles") });
    const handlers = { answered, next, giveUpAndAnalyse };

    /** Draws the tabs and the open one. A move that is half chosen on the felt stays so. */
    function drawPaper() {
      if (!sitting) {
        const status = trouble ?? t("desk.thinking");
        fill(body, h(trouble ? "p.trouble" : "p.why", { role: "status" }, status));
        return;
      }
      const count = { solved: puzzles.filter(solved).length, count: puzzles.length };
      const names = [
        ["one", t("puzzles.tab.one")],
        ["all", t("puzzles.tab.all", count)],
        ["own", t("puzzles.tab.own", standing)],
      ];
      redraw(tabs, switches("tab", names, tab, chooseTab));
      redraw(body, sheet(sitting));
    }

    /** @param {Sitting} shown */
    function sheet(shown) {
      if (tab === "one") return puzzleSheet(context, NO_FELT, shown, standing, handlers);
      if (tab === "own") return ownList(context, standing, open);
      return [
        ratingLine(context, standing.rating, 0),
        themeMenu(context, puzzles, theme, chooseTheme),
        ...tiles(context, withTheme(puzzles, theme), standing, shown.puzzle.text, open),
      ];
    }

    /** Lays the move that is being replayed on the felt, or else the question or its answer. */
    function drawFelt() {
      if (!sitting) return;
      const { replay, quiz } = sitting;
      const step = replay.step();
      if (step === null) {
        puzzleSheet(context, felt, sitting, standing, handlers);
        return;
      }
      const { position, move } = replay.frames[step];
      felt.show({ position, played: move, line: words.move(move) });
      bar.draw(step, replay.frames.length, quiz.result !== null);
    }

    function drawAll() {
      drawFelt();
      drawPaper();
      body.scrollTop = 0;
    }

    function drawStep() {
      const step = sitting?.replay.step() ?? null;
      drawFelt();
      markStep(body, step);
      if (step !== null) return;
      set(felt.element, { "data-settling": true });
      setTimeout(() => set(felt.element, { "data-settling": false }), SETTLING_MS);
    }

    function drawAnswer() {
      drawAll();
      // Not on «Siguiente», where a second Enter would skip the answer.
      if (sitting?.quiz.result) body.focus({ preventScroll: true });
    }

    /** @param {string} key */
    function press(key) {
      if (!sitting) return false;
      const { back, forward, end } = sitting.replay;
      if (sitting.replay.step() === null) return felt.press(key) || pressed({ n: next }, key);
      const keys = { n: next, arrowleft: back, arrowright: forward, escape: end, end };
      return pressed(keys, key) || felt.press(key);
    }

    draw = { all: drawAll, paper: drawPaper, step: drawStep, answer: drawAnswer };
    drawAll();
    return { felt: felt.element, paper: [tabs, body], press };
  }

  /** Returns the name of the person against whom an own mistake was made, if it was a person. */
  function personOpposite() {
    const friend = sitting?.quiz.question.friend;
    return friend === "" ? link.t("puzzles.rival") : friend;
  }

  const character = () => sitting?.quiz.question.rival;
  const root = createLayout(link, "puzzles", build, character, personOpposite);
  load();
  return root;
}
