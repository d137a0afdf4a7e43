// The hand, the line that says what is wanted, and the choices: a card, then its use, then how.
import { fill, focused, h, refill, set } from "cinco/common/dom";
import { cardFace } from "cinco/cousins/cards";
import { lessonLine } from "cinco/cousins/lesson";
import { HOUSES, REGIONS, resultDice, resultOf } from "cinco/cousins/pieces";

const USES = ["event", "recruit", "deploy", "move", "place", "remove"];
const MOST_CHOICES = 6; // what fits a phone: a longer list first asks from where, to where and how many
const STEPS = ["source", "target", "count"];
const SCROLL_SLACK = 4; // pixels
const CARD_PHASES = ["swap", "commit", "act"];

export function createSelection(context, { teaching, onPlay, onRegions }) {
  const { t, words } = context;
  const prompt = h("p.wanted", { role: "status" });
  const [choices, hand] = [h(".options", { role: "group", "aria-label": t("choices") }), h(".hand", { role: "group", "aria-label": t("hand") })];
  const [detail, advice, mentor] = [h("p.detail"), h("p.advice"), h("p.mentor", { role: "status" })];
  const desk = h("section.desk", { "aria-label": t("choices") }, prompt, mentor, detail, choices, advice);
  let [table, scene, options, hint, picked] = [null, null, [], null, {}];
  let reading = null; // a card that was tapped while it could not be played

  // A touch screen shows no scroll bar.
  const cueMore = () => set(desk, { "data-more": choices.scrollHeight - choices.scrollTop > choices.clientHeight + SCROLL_SLACK });
  choices.addEventListener("scroll", cueMore);
  new ResizeObserver(cueMore).observe(choices);

  const ofCard = () => options.filter((option) => !CARD_PHASES.includes(table.phase) || option.card === picked.card);
  const ofUse = () => ofCard().filter((option) => table.phase !== "act" || option.kind === picked.use);
  const regionsOf = (option) => [option.target, option.source].filter((zone) => REGIONS.includes(zone));
  const isPicked = (option) => (!picked.region || regionsOf(option).includes(picked.region)) && STEPS.every((step) => !picked[step] || picked[step] === option[step]);
  const narrowed = () => ofUse().filter((option) => isPicked(option) || option.kind === "decline");
  const zonesOf = (some, end) => [...new Set(some.map((option) => option[end]).filter(Boolean))];

  /** The guide's word on the best of some options. */
  function badge(some) {
    const best = hint?.options.find(({ text }) => some.some((option) => option.text === text));
    if (!best) return null;
    const chance = words.percent(Math.min(Math.max(best.chance, 0.001), 0.999)); // a sample proves no certainty
    const facts = { "data-best": best === hint.options[0], title: t("guide.chance", { chance, error: words.number(100 * best.error, 1) }) };
    const mix = best.mix >= 0.005 && h("em.mix", {}, t("guide.mix", { often: words.percent(best.mix) }));
    return h("span.figures", {}, h("span.odds", facts, chance), mix);
  }

  function button(option) {
    const label = words.choice(option, table.phase);
    const truth = option.kind === "claim" && `${resultOf(scene.rolls[table.house].dice)}` === `${option.result}`;
    const dice = option.result && resultDice(option.result);
    // A defender may have five repairs, which fit only if each names its result and no more.
    const brief = table.phase === "defend" && option.result ? words.capital(words.result(option.result)) : label;
    const content = option.kind === "claim" ? [dice, h("span.unseen", {}, label), truth && h("span.unseen", {}, t("truth"))] : h("span.label", {}, brief, dice);
    const swing = option.swing !== undefined && h("small", {}, words.swing(option.swing));
    const hit = option.hit && h("small", {}, t("hit", { odds: option.hit[1] === 1 ? "1" : option.hit.join("/"), percent: words.percent(option.hit[0] / option.hit[1]) }));
    return h("button.option", { "data-key": option.text, "data-action": option.text, "data-truth": truth, title: label, onclick: () => onPlay(option) }, content, hit, swing, badge([option]));
  }

  function useButton(use) {
    const some = ofCard().filter((option) => option.kind === use);
    const onclick = () => some.length && pick({ card: picked.card, use });
    return h("button.option.use", { "data-key": use, "data-use": use, "aria-disabled": String(!some.length), onclick }, h("span", {}, t(`use.${use}`)), h("small", {}, t(`use.${use}.gist`)), badge(some));
  }

  const stepInWords = (how, step, value) => t(`${how}.${step}`, step === "count" ? { count: value } : { zone: words.zone(value) });

  function zoneButton(end, zone) {
    const some = narrowed().filter((option) => option[end] === zone);
    const label = stepInWords("choose", end, zone);
    return h("button.option.route", { "data-key": `${end}-${zone}`, onclick: () => pick({ ...picked, [end]: zone }) }, h("span", {}, label), badge(some));
  }

  function buttons() {
    if (table.phase === "act" && !picked.card) return scene.played?.house !== table.house && onShow();
    if (table.phase === "act" && picked.card && !picked.use) return USES.map(useButton);
    const backButton = [picked.use, picked.region, ...STEPS.map((step) => picked[step])].some(Boolean) && h("button.option.back", { "data-key": "back", onclick: back }, h("span", { "aria-hidden": "true" }, "←"), h("small", {}, t(Object.keys(picked).at(-1) === "region" ? "chosen.all" : "back")));
    const some = narrowed();
    const end = some.length > MOST_CHOICES && STEPS.find((each) => zonesOf(some, each).length > 1);
    if (!end) return [backButton, some.map(button)];
    const onward = (zone) => {
      const there = some.filter((option) => option[end] === zone);
      return there.length > 1 ? zoneButton(end, zone) : button(there[0]);
    };
    return [backButton, zonesOf(some, end).map(onward), some.filter((option) => !option[end]).map(button)];
  }

  function card(id) {
    const some = options.filter((option) => option.card === id);
    const facts = { "data-key": id, "data-card": id, "aria-pressed": String(picked.card === id), "aria-disabled": String(!some.length) };
    const face = cardFace(table.deck[id], context, { points: table.points[id], gift: table.gifts.includes(id) && !scene.attacker });
    return h("button.held", { ...facts, onclick: () => (some.length ? pick(picked.card === id ? {} : { card: id }) : read(id)) }, face, badge(some));
  }

  function read(id) {
    reading = reading === id ? null : id;
    draw();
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
    const helpless = ["caught", "defend"].includes(phase) && options.length === 1;
    return t(helpless ? `ask.${phase}.helpless` : `ask.${phase}`, blanks);
  }

  /** What the choices on show have been narrowed to. */
  const narrowing = () => ["region", ...STEPS].filter((step) => picked[step]).map((step) => h("b", {}, ` ${stepInWords("chosen", step === "region" && picked.use === "move" ? "into" : step, picked[step])}`));

  /** What the chosen card does, for screens on which the cards are too small to say it. */
  function cardInFull() {
    const atStake = options.length && table.phase === "keep" ? scene.hands[table.house][0] : null;
    const chosen = table.deck[reading ?? picked.card ?? atStake];
    const pastTheText = picked.use && (picked.use !== "event" || narrowing().length > 0);
    if (!chosen || (!reading && pastTheText)) return [];
    const name = h("b", {}, `${words.name(chosen.id)}. `);
    if (chosen.kind === "battle") return [name, t("card.battle", { year: `${chosen.date[0]}`, zone: words.zone(chosen.region), york: chosen.troops[0], lancaster: chosen.troops[1] })];
    return [name, `${words.effects(chosen.main)} ${secondaryOf(chosen)}`];
  }

  /** What the rival gets of an event: now, if it is about to be played, and otherwise in which rounds. */
  function secondaryOf({ id, secondary, box, roses }) {
    const effects = words.effects(secondary);
    if (table.phase === "act" && id === picked.card) return table.gifts.includes(id) ? `${t("card.gift")}: ${effects}` : "";
    const ofHouses = HOUSES.flatMap((house, side) => roses[side].map((round) => t("card.offers.house", { round, house: words.house(house) })));
    const rounds = [...box.map(String), ...ofHouses].sort();
    return rounds.length ? t("card.offers", { rounds: words.anyOf(rounds), effects }) : "";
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
    if (options.length) fill(prompt, wanted(), narrowing());
    mentor.textContent = options.length && teaching() ? lessonLine(t, table, picked) : "";
    mentor.toggleAttribute("data-speaking", Boolean(mentor.textContent));
    fill(detail, cardInFull());
    // Until a card is chosen there are no buttons, so on a phone the hand takes their room.
    const browsing = options.length > 0 && CARD_PHASES.includes(table.phase) && !picked.card && !reading;
    for (const part of [desk, hand]) set(part, { "data-browsing": browsing && (mentor.textContent ? "taught" : "alone") });
    fill(advice, guideLine());
    cueMore();
    onRegions(options.length ? ofUse().flatMap(regionsOf) : []);
    if (key) [...choices.children, ...hand.children].find((each) => each.dataset.key === key)?.focus({ preventScroll: true });
  }

  function focusFirst() {
    const usable = ':not([aria-disabled="true"], .back)';
    const first = choices.querySelector("[data-truth]") ?? choices.querySelector(`button${usable}`) ?? hand.querySelector(`button${usable}`);
    first?.focus({ preventScroll: true });
  }

  function pick(next) {
    picked = next;
    reading = null;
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
      if (!waiting || !scene.hands[table.house].includes(reading)) reading = null;
      set(desk, { "data-turn": waiting ? null : table.turn });
      if (waiting) prompt.textContent = waiting;
      draw();
    },
    advise(next) {
      const offered = next?.options.filter(({ text }) => options.some((option) => option.text === text));
      hint = offered?.length ? { ...next, options: offered } : null;
      draw();
    },
    pickRegion(region) {
      const there = ofUse().filter((option) => regionsOf(option).includes(region));
      const used = picked.card ? { card: picked.card, use: picked.use } : {};
      if (picked.region === region) pick(used);
      else if (there.length === 1) onPlay(there[0]);
      else if (there.length) pick({ ...used, region });
    },
  };
}
