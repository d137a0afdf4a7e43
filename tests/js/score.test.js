import assert from "node:assert/strict";
import { test } from "node:test";
import { pitchOf } from "cinco/common/sound/score";

test("a note's pitch is its MIDI number", () => {
  const notes = ["E2", "C4", "F#4", "A4", "Bb4"];
  assert.deepEqual(notes.map(pitchOf), [40, 60, 66, 69, 70]);
});
