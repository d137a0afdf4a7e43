// England: who holds each region, where the battles are, and the round.
import { fill, h, markup, refill, set } from "cinco/common/dom";
import england from "cinco/cousins/map.svg";
import { HOUSES, REGIONS, cubes, drawing, rose } from "cinco/cousins/pieces";
import { controller } from "cinco/cousins/scene";

// Places are in the map's own 500 × 630 units. A site says on which side its name goes.
const PLAQUES = { north: [268, 140], central: [258, 303], south: [268, 487] };
const SITES = {
  "st-albans": [345, 417, "left"], barnet: [360, 436], tewkesbury: [246, 408], bosworth: [290, 352],
  "ludford-bridge": [208, 360, "left"], "mortimers-cross": [198, 381, "left"], wakefield: [278, 241, "left"],
  towton: [296, 218], northampton: [316, 376], "blore-heath": [190, 290, "left"], edgcote: [292, 386, "left"],
  hexham: [236, 92, "left"], "hedgeley-moor": [256, 62], "losecoat-field": [338, 334], "stoke-field": [335, 280],
}; // prettier-ignore
// For battles that the map does not know, counted down from here.
const SPARE_SITES = { north: [222, 192], central: [160, 318], south: [408, 350] };
const ROUNDS = ["I", "II", "III", "IV", "V"];

const placed = ([x, y]) => `left: ${x / 5}%; top: ${y / 6.3}%`;

export function createMap(context, table, onRegion) {
  const { t, words } = context;
  const battles = Object.values(table.deck).filter((card) => card.kind === "battle");
  const art = markup(england).firstChild;
  const plaques = REGIONS.map((region) => h("button.plaque", { "data-region": region, style: placed(PLAQUES[region]), onclick: () => onRegion(region) }));
  const [sites, track, france] = [h(".sites"), h("ol.track", { "aria-label": t("rounds") }), h(".france")];
  const element = h("section.map", { "aria-label": t("map") }, art, sites, plaques, track, france);
  art.addEventListener("click", ({ target }) => target.dataset.land && onRegion(target.dataset.land));

  function plaque(scene, region) {
    const holder = controller(scene, region);
    const row = (house) => {
      const count = scene.cubes[house][region];
      const label = `${words.house(house)} ${count}`;
      return h("span.row", { "data-spot": `${house}-${region}`, role: "img", "aria-label": label }, h("b", {}, `${count}`), h("span.pile", {}, cubes(house, count)));
    };
    return [h("span.title", {}, words.zone(region), holder && rose(holder)), HOUSES.map(row)];
  }

  function site(scene, card) {
    const [x, y] = SPARE_SITES[card.region];
    const strangers = battles.filter((other) => other.region === card.region && !Object.hasOwn(SITES, other.id));
    const spot = strangers.includes(card) ? [x, y + 20 * strangers.indexOf(card), "left"] : SITES[card.id];
    const victor = HOUSES.find((house) => scene.won[house].includes(card.id));
    const facts = { style: placed(spot), "data-side": spot[2], "data-now": scene.field === card.id && !victor };
    return h("span.site", facts, victor ? rose(victor) : drawing("battle", "emblem"), h("span", {}, words.name(card.id)));
  }

  function show(scene) {
    REGIONS.forEach((region, n) => {
      refill(plaques[n], HOUSES.map((house) => scene.cubes[house][region]), () => plaque(scene, region));
      for (const part of [plaques[n], art.querySelector(`[data-land="${region}"]`)]) set(part, { "data-holder": controller(scene, region) });
    });
    refill(sites, [scene.field, scene.won], () => battles.map((card) => site(scene, card)));
    refill(track, scene.round, () => ROUNDS.map((numeral, n) => h("li", { "aria-current": n + 1 === scene.round && "step" }, numeral)));
    const waiting = 2 - scene.french.york - scene.french.lancaster;
    fill(france, h("span", {}, t("france")), h("span.pile", { "data-spot": "french-supply" }, cubes("french", waiting)));
  }

  /** Lights the regions that can be chosen now. */
  function offer(regions) {
    REGIONS.forEach((region, n) => {
      const open = regions.includes(region);
      set(plaques[n], { "data-open": open, "aria-disabled": String(!open), tabindex: open ? 0 : -1 });
    });
  }

  return { element, show, offer };
}
