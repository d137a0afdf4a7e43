// What lies on the table after any number of the game's events.
import { HOUSES, REGIONS, rivalOf } from "cinco/cousins/pieces";

const each = (make) => Object.fromEntries(HOUSES.map((house) => [house, make()]));

export function openingScene(start) {
  return {
    round: 0,
    change: null,
    field: null,
    leader: null,
    played: null, // {house, card}
    attacker: null,
    cubes: each(() => ({ ...start })),
    french: each(() => 0),
    hands: each(() => []), // a card that the reader has not seen is undefined
    won: each(() => []),
    rolls: each(() => null), // {dice, covered, claim}
  };
}

function release(scene, house, card) {
  const hand = scene.hands[house];
  hand.splice(hand.includes(card) ? hand.indexOf(card) : hand.indexOf(undefined), 1);
}

const STEPS = {
  round: (scene, { count }) => Object.assign(scene, { round: count, field: null, leader: null, played: null }),
  change: (scene, { card }) => (scene.change = card),
  dealt: (scene, { house, card }) => scene.hands[house].push(card),
  passed(scene, { house, card }) {
    release(scene, house, card);
    scene.hands[rivalOf(house)].unshift(card);
  },
  committed: (scene, { house, card }) => release(scene, house, card),
  chosen: (scene, { house, card }) => Object.assign(scene, { field: card, leader: house }),
  spent: (scene, { house, card }) => release(scene, house, card),
  die: (scene, { house, dice }) => (scene.rolls[house] = { dice }),
  cubes(scene, { house, source, target, count }) {
    scene.cubes[house][source] -= count;
    scene.cubes[house][target] += count;
  },
  french: (scene, { house, target, count }) => (scene.french[house] += target === "field" ? count : -count),
  secret_roll(scene, { house, dice }) {
    Object.assign(scene, { attacker: house, played: null, rolls: each(() => null) });
    scene.rolls[house] = { dice, covered: true };
  },
  exposed: (scene, { house, dice }) => Object.assign(scene.rolls[house], { dice, covered: false }),
  shifted: (scene, { house, dice }) => Object.assign(scene.rolls[house], { dice }),
  open_roll: (scene, { house, dice }) => (scene.rolls[house] = { dice }),
  compared() {},
  won(scene, { house, card }) {
    scene.won[house].push(card);
    Object.assign(scene, { attacker: null, played: null, rolls: each(() => null) });
  },
  action(scene, { house, action: { kind, card, result } }) {
    if (kind === "claim") scene.rolls[house].claim = result;
    if (!card || kind === "swap" || kind === "commit") return;
    release(scene, house, card);
    Object.assign(scene, { played: { house, card }, rolls: each(() => null) });
  },
};

export const apply = (scene, event) => STEPS[event.what](scene, event);

export function controller(scene, region) {
  const lead = scene.cubes.york[region] - scene.cubes.lancaster[region];
  return lead ? HOUSES[lead > 0 ? 0 : 1] : null;
}

export const regionsHeld = (scene, house) => REGIONS.filter((region) => controller(scene, region) === house).length;
export const troops = (scene, house) => scene.cubes[house].field + scene.french[house];
