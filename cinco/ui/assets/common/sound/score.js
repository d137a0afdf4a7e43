// Turns a written piece into the notes that the guitar plucks.
import { noiseSource } from "cinco/common/sound/guitar";
import { CHORDS } from "cinco/common/sound/pieces";

const SEMITONES = { C: 0, D: 2, E: 4, F: 5, G: 7, A: 9, B: 11 };
const ACCIDENTALS = { "": 0, "#": 1, b: -1 };
const STRUM_SECONDS = 0.011; // from one string to the next
const CLOSING_SECONDS = 2.4;

/** The MIDI number of a note such as "F#4". */
export function pitchOf(name) {
  const [, letter, accidental, octave] = name.match(/^([A-G])([#b]?)(\d)$/);
  return 12 * (Number(octave) + 1) + SEMITONES[letter] + ACCIDENTALS[accidental];
}

function readBar(bar, steps) {
  const [chord, ...words] = bar.trim().split(/\s+/);
  const tune = [];
  let step = 0;
  for (const word of words) {
    const [name, length = 1] = word.split(":");
    if (name !== "-") tune.push({ pitch: pitchOf(name), step, held: Number(length) });
    step += Number(length);
  }
  if (step !== steps) throw new Error(`The bar "${bar.trim()}" has ${step} steps, not ${steps}.`);
  return { chord: CHORDS[chord].split(" ").map(pitchOf), tune };
}

/** The piece as {notes, seconds}, its notes in the order they sound. */
export function perform({ steps, stepSeconds, accompaniment, form, parts, last }) {
  const bars = [...form].flatMap((part) => parts[part].split("|"));
  const unevenness = noiseSource(bars.length);
  const notes = [];
  let barStart = 0;
  // No hand is a metronome: every note is a little early or late, soft or loud.
  const add = (pitch, at, seconds, force) =>
    notes.push({
      pitch,
      at: barStart + at + 0.005 * (1 + unevenness()),
      seconds,
      force: force * (1 + 0.12 * unevenness()),
    });

  bars.forEach((bar, index) => {
    const { chord, tune } = readBar(bar, steps);
    const slowing = 1 + 0.07 * Math.max(0, index + 4 - bars.length);
    const pace = stepSeconds * slowing;
    for (const { pitch, step, held } of tune) {
      add(pitch, step * pace, held * pace, held > 1 ? 0.95 : 0.8);
    }
    for (const [step, strings, held, force] of accompaniment) {
      [...strings].forEach((string, order) =>
        add(chord[string], step * pace + order * STRUM_SECONDS, held * pace, force),
      );
    }
    barStart += steps * pace;
  });

  const { chord, tune } = readBar(last, steps);
  [chord[0], ...chord.slice(2), tune[0].pitch].forEach((pitch, order) =>
    add(pitch, order * 6 * STRUM_SECONDS, CLOSING_SECONDS, 0.45),
  );
  return { notes: notes.sort((a, b) => a.at - b.at), seconds: barStart + CLOSING_SECONDS };
}
