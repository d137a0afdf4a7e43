import assert from "node:assert/strict";
import { test } from "node:test";
import { createFormats } from "cinco/common/formats";

const english = createFormats("en");
const spanish = createFormats("es-AR");

test("each language has its own separators", () => {
  assert.equal(english.number(1234.5, 2), "1,234.50");
  assert.equal(spanish.number(1234.5, 2), "1.234,50");
});

test("a signed number has a true minus, and no sign when it rounds to zero", () => {
  assert.equal(english.signed(0.26, 1), "+0.3");
  assert.equal(english.signed(-0.26, 1), "−0.3");
  assert.equal(english.signed(-0.01, 1), "0.0");
});

test("only a certainty is shown as 0% or 100%", () => {
  const chances = [0, 0.001, 0.5, 0.999, 1];
  const shown = chances.map((chance) => english.percent(chance));
  assert.deepEqual(shown, ["0%", "<1%", "50%", ">99%", "100%"]);
});
