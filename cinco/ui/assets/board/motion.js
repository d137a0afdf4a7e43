// Cards in flight. The table is always drawn as it will be; a copy of the card flies to its place.
import { h, picture } from "cinco/common/dom";

export const SPEEDS = { slow: 1.7, normal: 1, fast: 0.5, none: 0 };
const [FLIGHT, NUDGE] = [420, 600];

export function createMotion(settings) {
  const layer = h(".flights", { "aria-hidden": "true" });
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  const waits = new Set();
  let hurried = false;

  const pace = () => (hurried || document.hidden ? 0 : SPEEDS[settings.get("speed")]);

  function wait(milliseconds) {
    if (!pace()) return Promise.resolve();
    return new Promise((resolve) => {
      const end = () => waits.delete(end) && resolve();
      waits.add(end);
      setTimeout(end, milliseconds * pace());
    });
  }

  /** Where a card lies; for a place, its top card. */
  function spot(element) {
    const card = [...element.querySelectorAll(".card")].at(-1);
    const { x, y, width, height } = (card ?? element.querySelector(".stack") ?? element).getBoundingClientRect();
    const shown = Math.min(width, height / 1.55);
    return { x: x + width / 2, y: y + height / 2, width: shown, card };
  }

  /** `lands`: the card at `to` is the one that flies, and stays unseen until it arrives. */
  async function fly(card, from, to, { lands = true, delay = 0 } = {}) {
    if (!pace() || calm.matches) return;
    const origin = layer.getBoundingClientRect();
    const width = Math.max(from.width, to.width, 1);
    const pose = (at) =>
      `translate(${at.x - origin.x}px, ${at.y - origin.y}px) translate(-50%, -50%) scale(${at.width / width})`;
    const copy = layer.appendChild(h(".flying", { style: `width:${width}px` }, picture(card)));
    const timing = { duration: FLIGHT * pace(), delay: delay * pace(), easing: "cubic-bezier(.3,.1,.2,1)" };
    const flight = copy.animate({ transform: [pose(from), pose(to)] }, { ...timing, fill: "both" });
    const veil = lands && to.card?.animate({ opacity: [0, 0] }, { ...timing, fill: "backwards" });
    await flight.finished.catch(() => {});
    if (veil) veil.cancel();
    copy.remove();
  }

  /** Draws the eye to things that stay where they are. */
  async function nudge(...elements) {
    if (!pace() || calm.matches) return;
    const lift = { translate: ["0 0", "0 -0.7em", "0 -0.7em", "0 0"], rotate: ["0deg", "-3deg", "3deg", "0deg"] };
    const lifts = elements.map((element) => element.animate(lift, { duration: NUDGE * pace(), easing: "ease-in-out" }));
    await wait(NUDGE);
    for (const lifted of lifts) lifted.cancel();
  }

  /** Cuts short what is playing, and all that follows it until `relax`. */
  function hurry() {
    hurried = true;
    for (const end of waits) end();
    for (const flight of layer.getAnimations({ subtree: true })) flight.finish();
  }

  return { layer, wait, spot, fly, nudge, hurry, relax: () => (hurried = false) };
}
