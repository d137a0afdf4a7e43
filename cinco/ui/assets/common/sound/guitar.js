// A nylon-strung guitar. Each string is a Karplus-Strong loop: a plucked shape that goes round
// a delay of one period and loses a little treble on every lap.
const RATE = 32000;
const RING_SECONDS = 2.6;
const PLUCK_POINT = 0.17; // of the string's length, from the bridge
const DAMPING_SECONDS = 0.07;

/** Repeatable noise between -1 and 1, so that a piece sounds the same every time. */
export function noiseSource(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return state / 2 ** 31;
  };
}

function pluckedShape(length, noise) {
  const shape = new Float32Array(length);
  let grain = 0;
  for (let i = 0; i < length; i++) {
    const along = i / length;
    const bend = Math.min(along / PLUCK_POINT, (1 - along) / (1 - PLUCK_POINT));
    grain += 0.35 * (noise() - grain);
    shape[i] = 1.3 * bend + 0.5 * grain;
  }
  const mean = shape.reduce((sum, value) => sum + value) / length;
  return shape.map((value) => value - mean);
}

function ring(samples, pitch) {
  const frequency = 440 * 2 ** ((pitch - 69) / 12);
  // High strings make more laps a second, so each lap must take less from them.
  const blend = Math.min(0.5, 110 / frequency);
  // A whole number of samples would be out of tune: an all-pass filter adds the fraction.
  const period = RATE / frequency - blend;
  const length = Math.floor(period - 0.5);
  const allPass = (1 - (period - length)) / (1 + (period - length));
  const loss = 0.001 ** (1 / (frequency * 3.6));
  const loop = pluckedShape(length, noiseSource(pitch));
  let [before, filtered, tuned] = [0, 0, 0];
  for (let i = 0, at = 0; i < samples.length; i++, at = at + 1 === length ? 0 : at + 1) {
    const now = loop[at];
    const softened = loss * (now + blend * (before - now));
    tuned = allPass * (softened - tuned) + filtered;
    filtered = softened;
    before = now;
    loop[at] = tuned;
    samples[i] = now * Math.min(1, i / 48, (samples.length - i) / 8000);
  }
}

/** The wooden box: the air's and the top's resonances, and no harsh treble. */
function body(context, output) {
  return [
    { type: "highpass", frequency: 65, Q: 0 },
    { type: "peaking", frequency: 205, Q: 1.5, gain: 2 },
    { type: "peaking", frequency: 1900, Q: 0.6, gain: 4 },
    { type: "lowpass", frequency: 4800, Q: 0 },
  ].reduce((next, options) => {
    const filter = new BiquadFilterNode(context, options);
    filter.connect(next);
    return filter;
  }, output);
}

/** The room: a few dull echoes from either side, far cheaper than a convolution. */
function room(context, output) {
  const input = new GainNode(context);
  const walls = new BiquadFilterNode(context, { type: "lowpass", frequency: 2000, Q: -3 });
  input.connect(output);
  input.connect(new GainNode(context, { gain: 0.13 })).connect(walls);
  for (const [delayTime, pan] of [[0.043, -0.8], [0.071, 0.8], [0.113, 0]]) {
    const echo = walls.connect(new DelayNode(context, { delayTime }));
    echo.connect(new GainNode(context, { gain: 0.5 })).connect(echo);
    echo.connect(new StereoPannerNode(context, { pan })).connect(output);
  }
  return input;
}

/** Returns pluck(note, start). A note is {pitch (MIDI), at, seconds, force}, `at` from `start`. */
export function createGuitar(context, output) {
  const bridge = body(context, room(context, output));
  const strings = new Map();

  function string(pitch) {
    if (!strings.has(pitch)) {
      const buffer = context.createBuffer(1, RING_SECONDS * RATE, RATE);
      ring(buffer.getChannelData(0), pitch);
      strings.set(pitch, buffer);
    }
    return strings.get(pitch);
  }

  return ({ pitch, at, seconds, force }, start) => {
    const source = new AudioBufferSourceNode(context, { buffer: string(pitch) });
    const finger = new GainNode(context, { gain: 0.3 * force });
    const damped = start + at + seconds;
    finger.gain.setTargetAtTime(0, damped, DAMPING_SECONDS);
    source.connect(finger).connect(bridge);
    source.onended = () => finger.disconnect();
    source.start(start + at);
    source.stop(damped + 7 * DAMPING_SECONDS);
  };
}
