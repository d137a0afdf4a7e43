// The hand, the line that says what is wanted, and the choices: a card, then its use, then how.
import { fill, focused, h, refill, set } from "cinco/common/dom";
import { cardFace } from "cinco/cousins/cards";
import { lessonLine } from "cinco/cousins/lesson";
import { REGIONS, resultDice, resultOf } from "cinco/cousins/pieces";

const USES = ["event", "recruit", "deploy", "move", "place", "remove"];
const MOST_CHOICES = 6; // what fits a phone: a longer list first asks from where, and then to where
const CARD_PHASES = ["swap", "commit", "act"];

export function createSelection(context, { teaching, onPlay, onRegions }) {
  const { t, words } = context;
  const prompt = h("p.wanted", { role: "status" });
  const [choices, hand] = [h(".options", { role: "group", "aria-label": t("choices") }), h(".hand", { role: "group", "aria-label": t("hand") })];
  const [detail, advice, mentor] = [h("p.detail"), h("p.advice"), h("p.mentor", { role: "status" })];
  const desk = h("section.desk", { "aria-label": t("choices") }, prompt, mentor, detail, choices, advice);
  let [table, scene, options, hint, picked] = [null, null, [], null, {}];

  const ofCard = () => options.filter((option) => !CARD_PHASES.includes(table.phase) || option.card === picked.card);
  const ofUse = () => ofCard().filter((option) => table.phase !== "act" || option.kind === picked.use);
  const regionOf = (option) => [option.target, option.source].find((zone) => REGIONS.includes(zone));
  const isPicked = (option) => Object.entries({ region: regionOf(option), source: option.source, target: option.target }).every(([step, zone]) => !picked[step] || picked[step] === zone);
  const narrowed = () => ofUse().filter((option) => isPicked(option) || option.kind === "decline");
  const zonesOf = (some, end) => [...new Set(some.map((option) => option[end]).filter(Boolean))];

  /** The guide's word on the best of some options. */
  function badge(some) {
    const best = hint?.options.find(({ text }) => some.some((option) => option.text === text));
    if (!best) return null;
    const chance = words.percent(Math.min(Math.max(best.chance, 0.001), 0.999)); // a sample proves no certainty
    const facts = { "data-best": best === hint.options[0], title: t("guide.chance", { chance, error: words.number(100 * best.error, 1) }) };
    return [h("span.odds", facts, chance), best.mix >= 0.005 && h("em.mix", {}, t("guide.mix", { often: words.percent(best.mix) }))];
  }

  function button(option) {
    const label = words.choice(option, table.phase);
    const truth = option.kind === "claim" && `${resultOf(scene.rolls[table.house].dice)}` === `${option.result}`;
    const content = option.result ? [resultDice(option.result), h("span.unseen", {}, label), truth && h("span.unseen", {}, t("truth"))] : h("span", {}, label);
    const hit = option.hit && h("small", {}, t("hit", { odds: option.hit[1] === 1 ? "1" : option.hit.join("/"), percent: words.percent(option.hit[0] / option.hit[1]) }));
    return h("button.option", { "data-key": option.text, "data-action": option.text, "data-truth": truth, title: label, onclick: () => onPlay(option) }, content, hit, badge([option]));
  }

  function useButton(use) {
    const some = ofCard().filter((option) => option.kind === use);
    const onclick = () => some.length && pick({ card: picked.card, use });
    return h("button.option.use", { "data-key": use, "data-use": use, "aria-disabled": String(!some.length), onclick }, h("span", {}, t(`use.${use}`)), h("small", {}, t(`use.${use}.gist`)), badge(some));
  }

  function zoneButton(end, zone) {
    const some = narrowed().filter((option) => option[end] === zone);
    const label = t(`choose.${end}`, { zone: t(`zone.${zone}`) });
    return h("button.option.route", { "data-key": `${end}-${zone}`, onclick: () => pick({ ...picked, [end]: zone }) }, h("span", {}, label), badge(some));
  }

  function buttons() {
    if (table.phase === "act" && !picked.card) return scene.played?.house !== table.house && onShow();
    if (table.phase === "act" && picked.card && !picked.use) return USES.map(useButton);
    const backButton = (picked.use || picked.region || picked.source || picked.target) && h("button.option.back", { "data-key": "back", "aria-label": t("back"), onclick: back }, "←");
    const some = narrowed();
    const end = some.length > MOST_CHOICES && ["source", "target"].find((each) => zonesOf(some, each).length > 1);
    if (!end) return [backButton, some.map(button)];
    return [backButton, zonesOf(some, end).map((zone) => zoneButton(end, zone)), some.filter((option) => !option[end]).map(button)];
  }

  function card(id) {
    const some = options.filter((option) => option.card === id);
    const facts = { "data-key": id, "data-card": id, "aria-pressed": String(picked.card === id), "aria-disabled": String(!some.length) };
    const face = cardFace(table.deck[id], context, { points: table.points[id], gift: table.gifts.includes(id) && !scene.attacker });
    return h("button.held", { ...facts, onclick: () => some.length && pick(picked.card === id ? {} : { card: id }) }, face, badge(some));
  }

  function wanted() {
    const { phase, effect } = table;
    const [roll, theirs] = [scene.rolls[table.house], Object.values(scene.rolls).find((each) => each?.claim)];
    const blanks = {
      card: picked.card && words.name(picked.card),
      points: table.points[picked.card],
      tries: table.tries,
      effect: effect && words.effect(effect),
      result: roll?.dice?.length === 3 && words.result(resultOf(roll.dice)),
      claim: theirs && words.result(theirs.claim),
      attack: theirs && words.result(theirs.covered ? theirs.claim : resultOf(theirs.dice)),
    };
    if (phase === "act" && picked.card) return t(picked.use ? `ask.${picked.use}.how` : "ask.use", blanks);
    return t(`ask.${phase}`, blanks);
  }

  /** What the chosen card does, for screens on which the cards are too small to say it. */
  function cardInFull() {
    const chosen = table.deck[picked.card];
    if (!chosen?.main || (picked.use && picked.use !== "event")) return "";
    const gift = table.gifts.includes(chosen.id) ? ` ${t("card.gift")}: ${words.effects(chosen.secondary)}` : "";
    return words.effects(chosen.main) + gift;
  }

  function guideLine() {
    if (!hint) return [];
    const basis = t("guide.basis", { error: words.number(100 * Math.max(...hint.options.map((o) => o.error)), 1) });
    return [hint.bluff !== null && h("b", {}, `${t(`guide.bluff.${table.phase}`, { often: words.percent(hint.bluff) })} `), h("span", {}, basis)];
  }

  /** The card that was just played lies face up until there is something else to show. */
  function onShow() {
    const id = scene.played?.card;
    return id && !table.outcome && h(".on-show", {}, h("p", {}, t("just_played", { house: words.house(scene.played.house) })), cardFace(table.deck[id], context, { points: table.points[id] }));
  }

  function draw() {
    const key = focused(desk)?.dataset.key;
    const order = Object.keys(table.deck);
    const held = scene.hands[table.house].toSorted((a, b) => order.indexOf(a) - order.indexOf(b));
    refill(hand, [held, options.length && table.turn, picked.card, Boolean(hint), table.points, table.gifts, scene.attacker], () => held.map(card));
    fill(set(choices, { "data-phase": options.length > 0 && table.phase }), options.length ? buttons() : onShow());
    if (options.length) prompt.textContent = wanted();
    mentor.textContent = options.length && teaching() ? lessonLine(t, table, picked) : "";
    mentor.toggleAttribute("data-speaking", Boolean(mentor.textContent));
    detail.textContent = cardInFull();
    fill(advice, guideLine());
    onRegions(options.length ? ofUse().map(regionOf) : []);
    if (key) [...choices.children, ...hand.children].find((each) => each.dataset.key === key)?.focus({ preventScroll: true });
  }

  function focusFirst() {
    const usable = ':not([aria-disabled="true"], .back)';
    const first = choices.querySelector("[data-truth]") ?? choices.querySelector(`button${usable}`) ?? hand.querySelector(`button${usable}`);
    first?.focus({ preventScroll: true });
  }

  function pick(next) {
    picked = next;
    draw();
    focusFirst();
  }

  function back() {
    pick(Object.fromEntries(Object.entries(picked).slice(0, -1)));
  }

  return {
    desk,
    hand,
    back,
    focusFirst,
    /** `waiting` is the line to show while there is nothing to choose. */
    show(nextTable, nextScene, waiting) {
      [table, scene, hint, picked] = [nextTable, nextScene, null, {}];
      options = waiting ? [] : table.options;
      set(desk, { "data-turn": waiting ? null : table.turn });
      if (waiting) prompt.textContent = waiting;
      draw();
    },
    advise(next) {
      hint = options.length ? next : null;
      draw();
    },
    pickRegion(region) {
      const there = ofUse().filter((option) => regionOf(option) === region);
      if (there.length === 1) onPlay(there[0]);
      else if (there.length) pick({ ...(picked.card && { card: picked.card, use: picked.use }), region });
    },
  };
}
