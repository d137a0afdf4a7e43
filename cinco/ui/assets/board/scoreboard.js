// The score, chalked as in a tavern: four strokes make a box, and the fifth crosses it.
import { h, markup, refill } from "cinco/common/dom";

const STROKES = ["M3 3 2.5 21", "M2 3.5 21 2.5", "M21 2 21.5 21", "M22 21 2.5 21.5", "M3 21 21 3"];

function box(points) {
  const path = (strokes, kind) => `<path class="${kind}" d="${strokes.join("")}"/>`;
  const chalked = STROKES.slice(0, Math.max(0, points));
  return markup(`<svg viewBox="0 0 24 24" aria-hidden="true">${path(STROKES.slice(0, 4), "faint")}${path(chalked, "")}</svg>`);
}

export function createScoreboard({ t }) {
  const element = h("section.slate", { "aria-label": t("score") });

  function row(name, points, target) {
    const boxes = Array.from({ length: target / 5 }, (_, i) => box(points - 5 * i));
    return h(".slate-row", {}, h("span", {}, name), h("span.boxes", {}, boxes), h("b", {}, points));
  }

  function draw({ score, target, deal }) {
    element.hidden = !score;
    if (!score) return;
    refill(element, [score, target, deal, t("name.rival")], () => [
      h("small", {}, t("score.heading", { deal: deal + 1, target })),
      row(t("name.you"), score[0], target),
      row(t("name.rival"), score[1], target),
    ]);
  }

  return { element, draw };
}
