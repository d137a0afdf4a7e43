// The paper beside one puzzle: its name, the question or the answer, and its history.
import { button } from "cinco/coach/layout";
import { historyList } from "cinco/coach/puzzle_history";
import { LEVELS, waitInWords } from "cinco/coach/puzzle_lists";
import { drawQuiz } from "cinco/coach/quiz";
import { circumstances } from "cinco/coach/values";
import { h } from "cinco/common/dom";

/** @typedef {import("cinco/coach/puzzles").Context} Context */
/** @typedef {import("cinco/coach/puzzles").Sitting} Sitting */
/** @typedef {import("cinco/coach/puzzle_lists").Standing} Standing */
/** @typedef {{ answered: () => void, next: () => void, giveUpAndAnalyse: () => void }} Handlers */

/** @param {string} line */
export const analysisOf = (line) => `analysis?${new URLSearchParams({ line })}`;

/**
 * Returns the reader's rating, with what the open puzzle has added to it.
 * @param {Context} context
 * @param {number} rating
 * @param {number} gained
 */
export function ratingLine({ t, words }, rating, gained) {
  const change =
    gained !== 0 && h("em", { "data-sign": Math.sign(gained) }, words.points(gained, 0));
  return h("p.rating", {}, t("puzzles.rating"), " ", h("b", {}, String(rating)), change);
}

/**
 * Lays a puzzle's question or answer on `felt`, and returns what goes on the paper.
 * @param {Context} context
 * @param {{ show: (scene: object) => void }} felt
 * @param {Sitting} sitting
 * @param {Standing} standing
 * @param {Handlers} handlers
 */
export function puzzleSheet(context, felt, sitting, standing, handlers) {
  const { t } = context;
  const { puzzle, quiz, replay } = sitting;
  const { line } = quiz.question;
  const isOwn = "match" in puzzle;
  const story = [
    quiz.result && readingNote(context, quiz.question),
    historyList(context, replay),
    h("p.fine", {}, setting(context, quiz.question)),
  ];
  const ways = {
    skip: button("skip", t("puzzles.skip"), handlers.next),
    done: [
      button("onward", t("puzzles.next"), handlers.next, ".go"),
      line && h("a.plain", { href: analysisOf(line) }, t("desk.analyse")),
    ],
    story,
  };
  const gained = standing.rating - sitting.ratingBefore;
  const heading = [title(context, puzzle), !isOwn && ratingLine(context, standing.rating, gained)];
  const asked = drawQuiz(context, felt, quiz, handlers.answered, ways);
  if (quiz.result) return [...heading, afterword(context, sitting, standing), ...asked];

  // This is no link, since a link can be opened without the page hearing of it.
  const analyse = line && button("analyse", t("puzzles.analyse_first"), handlers.giveUpAndAnalyse);
  const question = h("p.why", {}, h("b", {}, t(isOwn ? "puzzles.ask_again" : "puzzles.ask")));
  return [...heading, question, ...asked, h("p.fine", {}, t("puzzles.how")), analyse];
}

/**
 * @param {Context} context
 * @param {Sitting["puzzle"]} puzzle
 */
function title({ t }, puzzle) {
  if ("match" in puzzle) return h("h2.puzzle-name", {}, t("puzzles.own"));
  const stars = "★".repeat(LEVELS.indexOf(puzzle.level) + 1).padEnd(LEVELS.length, "☆");
  const level = [h("span", { "aria-hidden": "true" }, stars), ` ${t(`puzzles.${puzzle.level}`)}`];
  return h("h2.puzzle-name", {}, t("puzzles.number", puzzle), h("small", {}, level));
}

/**
 * Returns in words the score, if there is one, who opens each round, and any unusual rules.
 * @param {Context} context
 * @param {any} question
 */
function setting(context, question) {
  const rest = circumstances(context, question);
  return question.standing ? `${context.t("analysis.score", question.standing)} ${rest}` : rest;
}

/**
 * Returns what is told only after the answer: the theme, and how the puzzle now stands.
 * @param {Context} context
 * @param {Sitting} sitting
 * @param {Standing} standing
 */
function afterword({ t, language }, { puzzle }, standing) {
  const parts = [t("puzzles.theme_is", { theme: t(`theme.${puzzle.theme}`) })];
  const outcome = standing.results[puzzle.text];
  const wait = standing.own.find((mistake) => mistake.text === puzzle.text)?.wait;
  if (wait) parts.push(t("puzzles.comes_back", { when: waitInWords(language, wait) }));
  if (outcome && !("match" in puzzle)) parts.push(t(`puzzles.result.${outcome}`));
  return h("p.fine", {}, parts.join(" · "));
}

/**
 * Returns what the history changed, or null unless the puzzle turns on it.
 * @param {Context} context
 * @param {any} question
 */
function readingNote({ t, words }, question) {
  if (!question.without_history) return null;
  const move = words.advice(question.without_history);
  return h("p.reading", {}, t("puzzles.reading.about", { move }));
}
