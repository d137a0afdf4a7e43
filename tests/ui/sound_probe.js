// Measures the sound modules for test_sound.py, without a loudspeaker.
import { EFFECTS, createEffects } from "cinco/common/sound/effects";
import { createGuitar } from "cinco/common/sound/guitar";
import { PIECES } from "cinco/common/sound/pieces";
import { createPlaylist } from "cinco/common/sound/playlist";
import { perform } from "cinco/common/sound/score";
import { createSound } from "cinco/common/sound/sound";

const RATE = 22050;
const studio = (seconds) => new OfflineAudioContext(2, Math.ceil(seconds * RATE), RATE);

/** The highest sample, on either side, of each second. */
async function peaks(context) {
  const recording = await context.startRendering();
  const found = new Array(Math.ceil(recording.duration)).fill(0);
  for (const samples of [recording.getChannelData(0), recording.getChannelData(1)]) {
    for (let i = 0; i < samples.length; i++) {
      const second = Math.floor(i / RATE);
      found[second] = Math.max(found[second], Math.abs(samples[i]));
    }
  }
  return found;
}

window.contexts = [];
window.AudioContext = class extends AudioContext {
  constructor() {
    super();
    window.contexts.push(this);
  }
};
window.titles = [];
window.sound = createSound({ onPiece: (title) => window.titles.push(title) });

window.probe = {
  pieces: PIECES.map((piece) => ({ title: piece.title, ...perform(piece) })),
  effects: Object.keys(EFFECTS),
  perform,
  async record(track, seconds) {
    const context = studio(seconds);
    const titles = [];
    const advance = createPlaylist(context, context.destination, (t) => titles.push(t), track);
    for (let time = 0; time < seconds - 0.1; time += 0.5) {
      context.suspend(time).then(() => (advance(), context.resume()));
    }
    return { peaks: await peaks(context), titles };
  },
  effect(name) {
    const context = studio(4);
    createEffects(context, context.destination)(name);
    return peaks(context);
  },
  async note(pitch) {
    const context = studio(0.5);
    createGuitar(context, context.destination)({ pitch, at: 0, seconds: 1, force: 1 }, 0);
    return JSON.stringify([RATE, [...(await context.startRendering()).getChannelData(0)]]);
  },
};
