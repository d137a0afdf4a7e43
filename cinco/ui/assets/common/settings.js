// What this browser remembers. Its storage may hold anything.
const isVolume = (value) => typeof value === "number" && value >= 0 && value <= 1;

// The first choice of each is its default.
export const CHOICES = {
  speed: ["normal", "slow", "fast", "none"],
  level: ["cuervo", "regular", "novice"],
  call: ["own_turn", "at_once"],
  target: [15, 45],
  mode: ["traditional", "standard", "challenge"], // with a friend
  muted: [false, true],
  guide: [true, false],
  coach: [true, false],
  hints: [false, true],
};
const OTHERS = { music: [0.6, isVolume], effects: [0.8, isVolume], learned: [[], Array.isArray], character: [null, Boolean], house: [{}, Boolean] };

export function createSettings(link, onChange) {
  function get(name) {
    const [usual, valid] = OTHERS[name] ?? [CHOICES[name][0], (value) => CHOICES[name].includes(value)];
    const value = link.recall(`board.${name}`);
    return valid(value) ? value : usual;
  }

  function set(name, value) {
    link.remember(`board.${name}`, value);
    onChange();
  }

  return { get, set };
}
