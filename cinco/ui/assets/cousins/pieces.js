// The bits on the table: roses, cubes, dice and emblems.
import { h, markup } from "cinco/common/dom";

const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export const HOUSES = ["york", "lancaster"];
export const REGIONS = ["north", "central", "south"];
export const rivalOf = (house) => HOUSES[1 - HOUSES.indexOf(house)];

export function drawing(id, className) {
  const element = markup(`<svg class="${className}" aria-hidden="true"><use/></svg>`).firstChild;
  element.firstChild.setAttribute("href", `#cw-${id}`);
  return element;
}

export const rose = (house) => drawing("rose", `rose ${house}`);
export const cube = (colour) => drawing("cube", `cube ${colour}`);
export const cubes = (colour, count) => Array.from({ length: count }, () => cube(colour));

export function die(face) {
  const pip = (n) => `<circle cx="${5 + 5 * (n % 3)}" cy="${5 + 5 * Math.floor(n / 3)}" r="1.9"/>`;
  return markup(`<svg class="die" viewBox="0 0 20 20" aria-hidden="true">${PIPS[face - 1].map(pip).join("")}</svg>`).firstChild;
}

/** A result is [matching dice, face]. */
export const resultDice = ([matching, face]) => h("span.dice", {}, Array.from({ length: matching }, () => die(face)));

export function resultOf(dice) {
  const results = dice.map((face) => [dice.filter((other) => other === face).length, face]);
  return results.sort((a, b) => b[0] - a[0] || b[1] - a[1])[0];
}
