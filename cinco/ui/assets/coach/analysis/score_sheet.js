// The study's moves as a score sheet: a row for each round, with variations set in under it.
import { inBrief, inFull, rankName } from "cinco/coach/analysis/wording";
import { h } from "cinco/common/dom";

/** @import { Branch, Context, Step, Study } from "./types.d.ts" */

/** @type {Record<string, string>} */
const MARKS = { slip: "?!", mistake: "?", blunder: "??" };

/**
 * Returns the line under which a step is listed, which is the first of those that share it.
 * @param {Branch[]} lines
 * @param {number} branch
 * @param {number} step
 * @returns {number}
 */
export function ownerOf(lines, branch, step) {
  const { parent, fork } = lines[branch];
  return parent !== null && step <= fork ? ownerOf(lines, parent, step) : branch;
}

/**
 * Returns the lines that have the same steps before `step`, and each another at it.
 * @param {Branch[]} lines
 * @param {number} branch
 * @param {number} step
 */
export function alternatives(lines, branch, step) {
  const before = ownerOf(lines, branch, step - 1);
  return [...lines.keys()].filter(
    (other) =>
      lines[other].steps.length >= step &&
      ownerOf(lines, other, step) === other &&
      ownerOf(lines, other, step - 1) === before,
  );
}

/**
 * @param {Context} context
 * @param {Study} study
 * @param {(branch: number) => (string | undefined)[]} gradesOf The severity of each step of a line.
 * @param {(branch: number, step: number) => void} onGo
 */
export function scoreSheet(context, study, gradesOf, onGo) {
  const { t } = context;
  const { lines } = study;
  const current = ownerOf(lines, study.branch, study.step);

  /**
   * @param {number} branch
   * @param {number} index
   * @param {string} [grade]
   */
  function entry(branch, index, grade) {
    const step = lines[branch].steps[index];
    const mark = grade && MARKS[grade];
    const attributes = {
      "data-key": `step-${branch}-${index + 1}`,
      "data-seat": step.seat ?? "centre",
      "data-second": step.kind !== "up" && step.seat !== study.starter,
      "data-grade": grade,
      "aria-current": branch === current && index + 1 === study.step && "step",
      title: [inFull(context, step), mark && t(`grade.${grade}`)].filter(Boolean).join(" "),
      onclick: () => onGo(branch, index + 1),
    };
    if (step.kind === "up") return h("button", attributes, h("b", {}, rankName(step.got[0])));
    return h("button", attributes, h("span", {}, inBrief(t, step), mark && h("b", {}, ` ${mark}`)));
  }

  /**
   * Returns a line's own steps, with each variation after the round in which it begins.
   * @param {number} branch
   * @returns {HTMLElement[]}
   */
  function rowsOf(branch) {
    const { parent, fork, steps } = lines[branch];
    const grades = gradesOf(branch);
    const rows = [];
    for (const [number, round] of roundsOf(steps).entries()) {
      const own = round.filter((index) => parent === null || index >= fork);
      if (!own.length) continue;
      const entries = own.map((index) => entry(branch, index, grades[index]));
      rows.push(h(".round-row", {}, h("small", {}, number + 1), entries));
      for (const [other, line] of lines.entries()) {
        const forksHere = own.includes(Math.min(line.fork, steps.length - 1));
        if (line.parent === branch && forksHere) rows.push(h(".variation", {}, rowsOf(other)));
      }
    }
    return rows;
  }

  const seats = study.starter ? ["name.rival", "name.you"] : ["name.you", "name.rival"];
  const names = [t("sheet.up"), ...seats.map((key) => t(key))];
  const heading = h(
    ".round-names",
    { "aria-hidden": "true" },
    names.map((name) => h("span", {}, name)),
  );
  return [heading, ...rowsOf(0)];
}

/**
 * Returns the indexes of each round's steps.
 * @param {Step[]} steps
 */
function roundsOf(steps) {
  /** @type {number[][]} */
  const rounds = [];
  for (const [index, step] of steps.entries()) {
    if (step.kind === "up") rounds.push([]);
    rounds[rounds.length - 1].push(index);
  }
  return rounds;
}
