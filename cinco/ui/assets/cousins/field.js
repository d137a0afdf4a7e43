// The two camps, and the field between them with its troops and dice.
import cuervo from "cinco/common/art/cuervo.svg";
import { h, markup, refill, set } from "cinco/common/dom";
import { friendOf } from "cinco/common/friends/company";
import { cubes, die, drawing, resultDice, rivalOf, rose } from "cinco/cousins/pieces";
import { troops } from "cinco/cousins/scene";

function createCamp({ t, words }, table, house) {
  const mine = house === table.house;
  const portrait = mine || table.company ? rose(house) : markup(cuervo).firstChild;
  const [stores, extras] = [h(".stores"), h(".extras")];
  const player = h("small");
  const name = ({ company, rival }) => (player.textContent = mine ? t("you") : company ? friendOf(t, company) : t(`rival.${rival}`));
  name(table);
  const heading = h("header", {}, h(".arms", {}, portrait), h("h2", {}, words.house(house), player));
  const element = h(`section.camp.${house}`, { "aria-label": words.house(house), "data-mine": mine }, heading, stores, extras);

  function show(scene) {
    const store = (zone) => {
      const count = scene.cubes[house][zone];
      return h(`p.store.${zone}`, { "data-spot": `${house}-${zone}` }, h("span", {}, t(`store.${zone}`)), h("b", {}, `${count}`), h("span.pile", {}, cubes(house, count)));
    };
    refill(stores, scene.cubes[house], () => ["reserve", "supply"].map(store));
    const [won, held] = [scene.won[house].length, scene.hands[house].length];
    const known = scene.hands[house].filter(Boolean).map(words.name).join(", ");
    const backs = t("cards_held", { count: held }) + (known && `. ${t("known", { cards: known })}`);
    refill(extras, [won, backs, scene.leader], () => [
      h("span.trophies", { role: "img", "aria-label": t("battles_won", { count: won }), title: t("battles_won", { count: won }) }, drawing("battle", "emblem"), `${won}`),
      scene.leader === house && h("span.leader", {}, t("leader")),
      !mine && h("span.backs", { role: "img", "aria-label": backs, title: backs }, Array.from({ length: held }, () => h("i"))),
    ]);
  }

  return { element, show, name, feel: (mood) => set(portrait, { "data-mood": mood }) };
}

export function createField(context, table) {
  const { t, words } = context;
  const houses = [table.house, rivalOf(table.house)];
  const camps = houses.map((house) => createCamp(context, table, house));
  const [title, change, news] = [h("h2"), h("p.change"), h("p.news")];
  const armies = houses.map((house) => h(".army", { "data-spot": `${house}-field`, role: "img" }));
  const trays = houses.map(() => h(".tray"));
  const field = h("section.field-of-battle", { "aria-label": t("zone.field") }, title, change, h(".lines", {}, armies, trays), news);
  const element = h(".front", {}, camps[0].element, field, camps[1].element);

  function tray(roll) {
    if (!roll) return [];
    const dice = roll.dice && h("span.dice", { role: "img", "aria-label": roll.dice.join(", ") }, roll.dice.map(die));
    const claim = roll.claim && h("span.claim", { role: "img", "aria-label": words.result(roll.claim) }, resultDice(roll.claim));
    return [roll.covered && drawing("cup", "cup"), dice, claim];
  }

  function show(scene) {
    const card = table.deck[scene.field];
    refill(title, [scene.field, scene.round], () => (card ? [words.name(card.id), h("small", {}, `${card.date[0]} · ${words.zone(card.region)}`)] : t("round", { round: scene.round || 1 })));
    refill(change, scene.change, () => scene.change && [h("b", {}, `${words.name(scene.change)}. `), words.change(table.deck[scene.change])]);
    houses.forEach((house, n) => {
      const [own, french] = [scene.cubes[house].field, scene.french[house]];
      camps[n].show(scene);
      set(armies[n], { "aria-label": `${t("troops")}, ${words.house(house)}: ${troops(scene, house)}`, "data-attacks": scene.attacker === house });
      refill(armies[n], [own, french], () => [h("b", {}, `${own + french}`), h("span.ranks", {}, cubes(house, own), cubes("french", french))]);
      refill(trays[n], scene.rolls[house], () => tray(scene.rolls[house]));
    });
  }

  function turnOf(house) {
    houses.forEach((each, n) => set(camps[n].element, { "data-turn": each === house }));
  }

  return { element, show, turnOf, tell: (line) => (news.textContent = line), feel: camps[1].feel, name: camps[1].name };
}
