// The turn's clock. The server keeps the time; this counts down from its last word.
import { fill, h, icon, set } from "cinco/common/dom";

const WARNING_SECONDS = 120;

export function createClock({ t, announce, send, link }) {
  const face = h("span");
  const timer = h(".clock", { role: "timer", "aria-label": t("clock"), hidden: true }, icon("clock"), face);
  const extend = h("button.extend", { "aria-label": t("clock.extend"), title: t("clock.extend"), hidden: true, onclick: () => send({ type: "extend" }) }, "+5");
  let [clock, heardAt, tickedAt] = [null, 0, 0];

  function tick() {
    // While the server is away it counts no time, so neither may this.
    if (!link.online) heardAt += performance.now() - Math.max(tickedAt, heardAt);
    tickedAt = performance.now();
    if (!clock) return;
    const gone = clock.running ? (performance.now() - heardAt) / 1000 : 0;
    const left = Math.max(0, Math.ceil(clock.left - gone));
    const reading = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (face.textContent !== reading) {
      fill(face, reading);
      if (gone > 0.1 && (left === WARNING_SECONDS || left === 0)) send({ type: "tick" });
    }
    set(timer, { "data-low": left <= WARNING_SECONDS, "data-paused": !clock.running || !link.online });
  }

  function draw(next) {
    if (next?.extendable && !clock?.extendable) announce(t("clock.warning"));
    if (JSON.stringify(next) !== JSON.stringify(clock)) [clock, heardAt] = [next, performance.now()];
    timer.hidden = !clock;
    extend.hidden = !clock?.extendable;
    tick();
  }

  const interval = setInterval(tick, 250);
  return { timer, extend, draw, stop: () => clearInterval(interval) };
}
