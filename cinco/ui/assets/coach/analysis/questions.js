// From a few taps to one step of a line, asking only for the cards that the reader has seen.
// The server lists every step that can follow, and each answer rules some of them out.
/** @import { Step } from "./types.d.ts" */

/**
 * What has been said of a step so far.
 * @typedef {{ kind: string, seat?: number, slot?: number, gave?: number, got: number[] }} Draft
 * @typedef {{ part: "slot" | "gave" | "got", choices: number[], draft: Draft }} Question
 */

/**
 * Returns the step that a draft names, or else the next question about it, or null if no step fits.
 * A question that has only one possible answer is not asked.
 * @param {Step[]} steps
 * @param {Draft} draft
 * @returns {Step | Question | null}
 */
export function resolve(steps, draft) {
  const fitting = steps.filter((step) => fits(step, draft));
  if (fitting.length <= 1) return fitting[0] ?? null;
  const slots = distinct(fitting.map((step) => step.slot));
  if (slots.length > 1) return { part: "slot", choices: slots, draft };
  const given = distinct(fitting.map((step) => step.gave));
  if (given.length > 1) return { part: "gave", choices: given, draft };
  const unnamed = fitting.flatMap((step) => without(step.got, draft.got) ?? []);
  return { part: "got", choices: distinct(unnamed), draft };
}

/**
 * Returns a question's draft with the answer put in.
 * @param {Question} question
 * @param {number} choice
 * @returns {Draft}
 */
export function answer({ part, draft }, choice) {
  return { ...draft, [part]: part === "got" ? [...draft.got, choice] : choice };
}

/**
 * @param {Step} step
 * @param {Draft} draft
 */
function fits(step, { kind, seat, slot, gave, got }) {
  if (step.kind !== kind || step.seat !== seat) return false;
  if (slot !== undefined && step.slot !== slot) return false;
  if (gave !== undefined && step.gave !== gave) return false;
  return without(step.got, got) !== null;
}

/**
 * Returns the ranks with one taken out for each that is named, or null if one is missing.
 * @param {number[]} ranks
 * @param {number[]} named
 */
function without(ranks, named) {
  const rest = [...ranks];
  for (const rank of named) {
    if (!rest.includes(rank)) return null;
    rest.splice(rest.indexOf(rank), 1);
  }
  return rest;
}

/** @param {(number | null | undefined)[]} values */
function distinct(values) {
  const numbers = values.filter((value) => typeof value === "number");
  return [...new Set(numbers)].sort((one, other) => one - other);
}
