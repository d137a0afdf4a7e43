// How long each event stays on show, and the cubes that fly.
import { cube } from "cinco/cousins/pieces";

const MILLISECONDS = {
  round: 900, change: 1800, passed: 700, committed: 700, chosen: 1000, die: 950, cubes: 650, french: 650,
  secret_roll: 500, exposed: 1500, open_roll: 1000, shifted: 1200, spent: 700, compared: 1300, won: 1500,
  action: 900, dealt: 0,
}; // prettier-ignore
const PACE = { slow: 1.6, normal: 1, fast: 0.45, none: 0 };

export const SOUNDS = { round: "shuffle", chosen: "card", die: "tap", cubes: "tap", secret_roll: "shuffle", open_roll: "tap", exposed: "steal", won: "call" };

export const pauseAfter = (event, speed) => MILLISECONDS[event.what] * PACE[speed];

export function fly(root, { what, house, source, target }, milliseconds) {
  if (!milliseconds || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const colour = what === "french" ? what : house;
  const frame = root.getBoundingClientRect();
  const [from, to] = [source, target].map((zone) => {
    const box = root.querySelector(`[data-spot="${zone === "supply" ? colour : house}-${zone}"]`).getBoundingClientRect();
    return { translate: `${box.x + box.width / 2 - frame.x}px ${box.y + box.height / 2 - frame.y}px` };
  });
  const ghost = cube(`${colour} flying`);
  root.append(ghost);
  const flight = ghost.animate([from, { scale: 1.7 }, to], { duration: 0.85 * milliseconds, easing: "ease-in-out" });
  flight.onfinish = flight.oncancel = () => ghost.remove();
}
