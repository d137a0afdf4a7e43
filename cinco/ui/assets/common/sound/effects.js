// The table's sounds: cards are puffs of filtered noise, and news is a phrase on the guitar.
import { createGuitar, noiseSource } from "cinco/common/sound/guitar";
import { pitchOf } from "cinco/common/sound/score";

/** Paper on felt: noise whose colour slides between two frequencies. */
const brush = (at, seconds, from, to, force) => ({ at, seconds, from, to, force });

/** Notes a `gap` of seconds apart, each left to ring for `seconds`. */
const phrase = (names, gap, seconds, force) =>
  names.split(" ").map((name, i) => ({ pitch: pitchOf(name), at: i * gap, seconds, force }));

const riffle = Array.from({ length: 13 }, (_, i) =>
  brush(i * 0.034, 0.05, 2000 + 90 * i, 1500, 0.3),
);

export const EFFECTS = {
  tap: [brush(0, 0.05, 900, 500, 0.8)],
  card: [brush(0, 0.11, 3200, 1400, 0.4), brush(0.07, 0.07, 420, 220, 1)],
  shuffle: [...riffle, brush(0.5, 0.08, 500, 250, 1)],
  steal: [brush(0, 0.24, 900, 4200, 0.4), ...phrase("B3 F4", 0.09, 0.1, 0.45)],
  extra: [brush(0, 0.11, 3200, 1400, 0.4), ...phrase("E4 B4 E5", 0.06, 0.5, 0.36)],
  foiled: [brush(0, 0.08, 700, 200, 0.7), ...phrase("F3 E3", 0.13, 0.18, 0.42)],
  call: phrase("A2 E3 A3 C#4 E4 A4", 0.022, 0.9, 0.34),
  win: phrase("G3 B3 D4 G4 B4 D5 G5", 0.085, 1.1, 0.42),
  lose: phrase("E4 C4 A3 A2", 0.24, 0.7, 0.55),
};

/** Returns play(name), which sounds one of EFFECTS now. */
export function createEffects(context, output) {
  const pluck = createGuitar(context, output);
  const buffer = context.createBuffer(1, context.sampleRate, context.sampleRate);
  const samples = buffer.getChannelData(0);
  const noise = noiseSource(5);
  for (let i = 0; i < samples.length; i++) samples[i] = noise();

  function rustle({ at, seconds, from, to, force }, start) {
    const [begin, end] = [start + at, start + at + seconds];
    const source = new AudioBufferSourceNode(context, { buffer });
    const colour = new BiquadFilterNode(context, { type: "bandpass", Q: 1.1 });
    const swell = new GainNode(context, { gain: 0 });
    colour.frequency.setValueAtTime(from, begin).exponentialRampToValueAtTime(to, end);
    swell.gain
      .setValueAtTime(0, begin)
      .linearRampToValueAtTime(force, begin + seconds / 5)
      .exponentialRampToValueAtTime(0.005, end);
    source.connect(colour).connect(swell).connect(output);
    source.onended = () => swell.disconnect();
    source.start(begin, at);
    source.stop(end);
  }

  return (name) => {
    const start = context.currentTime + 0.01;
    for (const part of EFFECTS[name]) (part.pitch ? pluck : rustle)(part, start);
  };
}
