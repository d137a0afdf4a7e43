// The review's two charts: the chances through a match, and the error rate over matches.
import { h, set } from "cinco/common/dom";

const [WIDTH, HEIGHT] = [1000, 100];
const MOST_POINTS = 2000;

function shape(name, attributes, ...children) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", name), attributes);
  element.append(...children);
  return element;
}

/** `chances` has one for each step; `starts` are the deals' first steps; `marks` have a step and a grade. */
export function createGraph({ title, chances, starts, marks }, onSeek) {
  const last = Math.max(chances.length - 1, 1);
  const stride = Math.ceil(chances.length / MOST_POINTS);
  const [x, y] = [(step) => (WIDTH * step) / last, (step) => HEIGHT * (1 - chances[step])];
  const points = chances.flatMap((_, step) => (step % stride && step < last ? [] : `${x(step).toFixed(1)},${y(step).toFixed(1)}`));
  const plot = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    shape("path", { class: "area", d: `M0,${HEIGHT}L${points}L${WIDTH},${HEIGHT}z` }),
    shape("path", { class: "rules", d: `M0,${HEIGHT / 2}H${WIDTH}${starts.slice(1).map((step) => `M${x(step)},0V${HEIGHT}`).join("")}` }),
    shape("path", { class: "curve", d: `M${points}` }),
  );
  const dots = marks.toReversed().map(({ step, grade }) => h("i", { "data-grade": grade, style: `left:${(100 * step) / last}%;top:${y(step)}%` }));
  const [cursor, reading] = [h(".cursor"), h("b")];
  const slider = h(
    ".plot",
    { role: "slider", tabindex: 0, "aria-label": title, "aria-valuemin": 0, "aria-valuemax": last, onpointerdown: seek, onpointermove: seek },
    [plot, dots, cursor, h("small.half", {}, "50%")],
  );

  function seek(event) {
    if (!event.buttons) return;
    const { left, width } = slider.getBoundingClientRect();
    onSeek(Math.round((last * (event.clientX - left)) / width));
  }

  function point(step, place, chance) {
    cursor.style.left = `${(100 * step) / last}%`;
    reading.textContent = chance;
    set(slider, { "aria-valuenow": step, "aria-valuetext": `${place}: ${chance}` });
  }

  return { element: h("figure.graph", {}, h("figcaption", {}, title, reading), slider), point };
}

export function trendChart({ t, words }, { rates, left }, current) {
  const highest = Math.max(1, ...rates.map(({ rate }) => rate));
  function bar({ match, rate, when }) {
    const label = t("trend.bar", { date: words.when(when), count: Math.round(rate) });
    const attributes = { href: `?${new URLSearchParams({ match })}`, title: label, "aria-label": label, "aria-current": match === current && "page" };
    return h("li", {}, h("a", { ...attributes, "data-key": `trend-${match}` }, words.number(rate), h("i", { style: `--share:${rate / highest}` })));
  }
  return [
    h("h3", {}, t("trend.title")),
    h("ol.trend", {}, rates.map(bar)),
    h("p.fine", {}, t("trend.legend"), left > 0 && ` ${t("trend.left", { count: left })}`),
  ];
}
