// The two lists of the puzzles' page: the whole set as tiles, and the reader's own mistakes.
import { h } from "cinco/common/dom";

/** @typedef {import("cinco/coach/puzzles").Context} Context */

/**
 * A puzzle of the set. Its `text` is its key in the reader's progress.
 * @typedef {{ text: string, theme: string, level: string, reading: boolean, number: number }} Puzzle
 */
/**
 * One of the reader's own mistakes, which is due in `wait` seconds.
 * @typedef {{ text: string, theme: string, match: string, cost: number, when: number, wait: number }} Mistake
 */
/**
 * @typedef {object} Standing
 * @property {number} rating
 * @property {Record<string, string>} results Each tried puzzle's outcome, by its key.
 * @property {number} retired How many solved puzzles are no longer in the set.
 * @property {Mistake[]} own
 * @property {number} due
 * @property {number} left How many matches are still to be reviewed.
 */

export const LEVELS = ["easy", "medium", "hard"];
const READING = "reading"; // is chosen like a theme, but cuts across them
const SOLVED = ["first_try", "later", "solved"];
const LEGEND = ["first_try", "later", "replayed", "failed"];
/** @type {Record<string, string>} */
const SIGNS = { first_try: "✓", solved: "✓", later: "↻", replayed: "○", failed: "✗", missed: "✗" };
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const SECONDS_IN = [
  ["day", 86400],
  ["hour", 3600],
];
const NEARLY = 0.9; // 22 hours are told as a day

/** @param {string | undefined} outcome */
export const isSolved = (outcome) => SOLVED.includes(outcome ?? "");

/**
 * Returns the puzzles of a theme, or all of them if the theme is "".
 * @param {Puzzle[]} puzzles
 * @param {string} theme
 */
export function withTheme(puzzles, theme) {
  if (theme === READING) return puzzles.filter((puzzle) => puzzle.reading);
  return puzzles.filter((puzzle) => !theme || puzzle.theme === theme);
}

/**
 * Returns a wait in words, such as "in 3 days".
 * @param {string} language
 * @param {number} seconds
 */
export function waitInWords(language, seconds) {
  const [unit, length] = SECONDS_IN.find(([, each]) => seconds >= NEARLY * each) ?? ["minute", 60];
  const count = Math.max(1, Math.round(seconds / length));
  return new Intl.RelativeTimeFormat(language).format(count, unit);
}

/**
 * Returns the menu of the themes that the puzzles have.
 * @param {Context} context
 * @param {Puzzle[]} puzzles
 * @param {string} chosen
 * @param {(theme: string) => void} choose
 */
export function themeMenu({ t }, puzzles, chosen, choose) {
  const names = new Map([["", t("puzzles.any_theme")]]);
  if (puzzles.some((puzzle) => puzzle.reading)) names.set(READING, t("puzzles.reading"));
  for (const { theme } of puzzles) names.set(theme, t(`theme.${theme}`));
  const options = [...names].map(([value, name]) =>
    h("option", { value, selected: value === chosen }, name),
  );
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target }) => choose(target.value);
  return h("select", { "data-key": "theme", "aria-label": t("puzzles.theme"), onchange }, options);
}

/**
 * Returns a tile for each puzzle, by level, under a legend of the outcomes.
 * @param {Context} context
 * @param {Puzzle[]} puzzles
 * @param {Standing} standing
 * @param {string} currentKey
 * @param {(puzzle: Puzzle) => void} open
 */
export function tiles({ t }, puzzles, standing, currentKey, open) {
  /** @param {Puzzle} puzzle */
  function tile(puzzle) {
    const outcome = standing.results[puzzle.text];
    const name = t("puzzles.number", puzzle);
    const attributes = {
      "aria-label": outcome ? `${name}, ${t(`puzzles.result.${outcome}`)}` : name,
      "aria-current": puzzle.text === currentKey && "true",
      "data-result": outcome,
      "data-solved": isSolved(outcome),
      "data-key": `puzzle-${puzzle.number}`,
      onclick: () => open(puzzle),
    };
    const sign = outcome && h("small", {}, SIGNS[outcome]);
    return h("li", {}, h("button", attributes, puzzle.number, sign));
  }

  /** @param {string} level */
  function group(level) {
    const items = puzzles.filter((puzzle) => puzzle.level === level).map(tile);
    return items.length > 0 ? [h("h3", {}, t(`puzzles.${level}`)), h("ol.tiles", {}, items)] : [];
  }

  const legend = LEGEND.map(
    (outcome) => `${SIGNS[outcome]}\u00a0${t(`puzzles.result.${outcome}`)}`,
  );
  return [
    standing.retired > 0 && h("p.fine", {}, t("puzzles.retired", { count: standing.retired })),
    h("p.fine", {}, legend.join(" · ")),
    ...LEVELS.flatMap(group),
  ];
}

/**
 * Returns the reader's own mistakes, each with when it is due.
 * @param {Context} context
 * @param {Standing} standing
 * @param {(mistake: Mistake) => void} open
 */
export function ownList({ t, words, language }, { own, left }, open) {
  /** @param {Mistake} mistake */
  function row(mistake) {
    const details = h("small", {}, `${words.when(mistake.when)} · ${words.points(-mistake.cost)}`);
    const name = h("span", {}, t(`theme.${mistake.theme}`), details);
    const due = mistake.wait ? waitInWords(language, mistake.wait) : t("puzzles.due");
    const chip = h("span.chip", { "data-grade": mistake.wait ? "good" : "mistake" }, due);
    const attributes = { "data-key": `own-${mistake.text}`, onclick: () => open(mistake) };
    return h("li", {}, h("button", attributes, name, chip));
  }

  const about = t(own.length > 0 ? "puzzles.own.about" : "puzzles.own.none");
  const reviewing = left > 0 && ` ${t("trend.left", { count: left })}`;
  return [h("p.fine", {}, about, reviewing), h("ol.mistakes", {}, own.map(row))];
}
