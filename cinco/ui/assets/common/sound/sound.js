// Music and effects for the page. Browsers allow sound only after a tap, so nothing is made
// until start(); volumes set before then are kept.
import { EFFECTS, createEffects } from "cinco/common/sound/effects";
import { PIECES } from "cinco/common/sound/pieces";
import { createPlaylist } from "cinco/common/sound/playlist";

const TICK_MILLISECONDS = 200;

export function createSound({ onPiece = () => {} } = {}) {
  const volumes = { music: 0.6, effects: 0.8 };
  let muted = false;
  let audio = null;

  const audible = () => !muted && !document.hidden;
  // Squared, because the ear hears a linear slider as all loud.
  const gainOf = (channel) => volumes[channel] ** 2;

  /** A suspended context stops its clock, so the piece goes on from where it was. */
  function suspendOrResume() {
    // A refusal means that the browser wants another tap, which calls this again.
    if (audio) (audible() ? audio.context.resume() : audio.context.suspend()).catch(() => {});
  }

  function setVolume(channel, volume) {
    if (!Number.isFinite(Number(volume))) return;
    volumes[channel] = Math.min(1, Math.max(0, Number(volume)));
    audio?.[channel].gain.setTargetAtTime(gainOf(channel), audio.context.currentTime, 0.03);
  }

  function open() {
    if (navigator.audioSession) navigator.audioSession.type = "playback"; // or an iPhone's silent switch mutes it
    const context = new AudioContext();
    const [music, effects] = ["music", "effects"].map((channel) => {
      const fader = new GainNode(context, { gain: gainOf(channel) });
      fader.connect(context.destination);
      return fader;
    });
    const firstPiece = Math.floor(Math.random() * PIECES.length);
    const advance = createPlaylist(context, music, onPiece, firstPiece);
    const timer = setInterval(advance, TICK_MILLISECONDS);
    document.addEventListener("visibilitychange", suspendOrResume);
    return { context, music, effects, timer, play: createEffects(context, effects) };
  }

  return {
    /** Safe on every tap: a phone may take the sound away, and gives it back only on one. */
    start() {
      if (globalThis.AudioContext) audio ??= open();
      suspendOrResume();
    },
    setMusicVolume: (volume) => setVolume("music", volume),
    setEffectsVolume: (volume) => setVolume("effects", volume),
    setMuted(value) {
      muted = Boolean(value);
      suspendOrResume();
    },
    play(name) {
      if (!Object.hasOwn(EFFECTS, name)) throw new Error(`Unknown sound effect "${name}".`);
      // Effects queued on a stopped clock would all sound when it ran again.
      if (audible() && audio?.context.state === "running") audio.play(name);
    },
    stop() {
      if (!audio) return;
      clearInterval(audio.timer);
      document.removeEventListener("visibilitychange", suspendOrResume);
      audio.context.close();
      audio = null;
    },
  };
}
