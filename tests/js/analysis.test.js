import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, resolve } from "cinco/coach/analysis/questions";
import { alternatives, ownerOf } from "cinco/coach/analysis/score_sheet";

/** @import { Draft, Question } from "cinco/coach/analysis/questions" */
/** @import { Step } from "../../cinco/ui/assets/coach/analysis/types.d.ts" */

/** @type {Step[]} */
const STEPS = [
  { text: "he swaps left", seat: 1, kind: "replace", slot: 0, gave: null, got: [] },
  { text: "he swaps 3", seat: 1, kind: "replace", slot: 1, gave: 3, got: [] },
  { text: "he swaps 11", seat: 1, kind: "replace", slot: 1, gave: 11, got: [] },
  { text: "he steals 5", seat: 1, kind: "steal", got: [5] },
  { text: "I refill 2 8", seat: 0, kind: "refill", got: [2, 8] },
  { text: "I refill 2 9", seat: 0, kind: "refill", got: [2, 9] },
  { text: "I refill 8 8", seat: 0, kind: "refill", got: [8, 8] },
];

/**
 * Returns the choices of each question that is asked, and then the step's text.
 * @param {Draft} draft
 * @param {number[]} answers
 */
function conversation(draft, ...answers) {
  const asked = [];
  let found = resolve(STEPS, draft);
  for (const choice of answers) {
    const question = /** @type {Question} */ (found);
    asked.push(question.choices);
    found = resolve(STEPS, answer(question, choice));
  }
  return [...asked, /** @type {Step | null} */ (found)?.text];
}

test("only the cards that were seen are asked for", () => {
  const swap = { seat: 1, kind: "replace", got: [] };
  assert.deepEqual(conversation(swap, 0), [[0, 1], "he swaps left"]);
  assert.deepEqual(conversation(swap, 1, 11), [[0, 1], [3, 11], "he swaps 11"]);
});

test("a card that can only be one is not asked for, and an impossible move is none", () => {
  assert.deepEqual(conversation({ seat: 1, kind: "steal", got: [] }), ["he steals 5"]);
  assert.equal(resolve(STEPS, { seat: 0, kind: "steal", got: [] }), null);
});

test("a refill's cards come in any order", () => {
  const refill = { seat: 0, kind: "refill", got: [] };
  assert.deepEqual(conversation(refill, 8, 2), [[2, 8, 9], [2, 8], "I refill 2 8"]);
});

test("a step that lines share is listed once, and each fork knows its alternatives", () => {
  const lines = [
    { parent: null, fork: 0, steps: STEPS },
    { parent: 0, fork: 2, steps: STEPS },
    { parent: 1, fork: 4, steps: STEPS },
    { parent: 0, fork: 2, steps: STEPS.slice(0, 3) },
  ];
  assert.deepEqual(
    [2, 3, 5].map((step) => ownerOf(lines, 2, step)),
    [0, 1, 2],
  );
  assert.deepEqual(alternatives(lines, 2, 3), [0, 1, 3]);
  assert.deepEqual(alternatives(lines, 1, 5), [1, 2]);
  assert.deepEqual(alternatives(lines, 0, 5), [0]);
});
