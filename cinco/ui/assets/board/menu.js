// The tavern's door: «¿Cómo querés jugar?». Its entries come from the server (cinco/ui/board/menu.py).
import { chosenHouse } from "cinco/board/house";
import { extraCard } from "cinco/common/cards/extras";
import { houseInWords } from "cinco/common/cards/house";
import { KEEPER } from "cinco/common/cards/rival";
import { h, icon, picture, refill, set } from "cinco/common/dom";
import { field, plain, segmented } from "cinco/common/fields";
import { CHOICES } from "cinco/common/settings";

function choice({ t, settings }, name, values, changed = () => {}, group = name) {
  const choices = values.map((value) => [value, t(`${name}.${value}`)]);
  return segmented(group, t(name), choices, settings.get(name), (value) => (settings.set(name, value), changed()));
}

/** What two people are to play: see common/friends/invitation.js. */
export function gameForTwo(context, sheets) {
  const { t, settings } = context;
  const setup = () => ({ ...Object.fromEntries(["mode", "target", "call"].map((name) => [name, settings.get(name)])), house: chosenHouse(context) });
  function options(changed) {
    const traditional = [choice(context, "call", CHOICES.call, redraw), field(t("house"), plain(t("house.open"), () => sheets.house(sheets.friends)), h("span.fine", {}, houseInWords(t, chosenHouse(context)) || t("house.usual")))];
    const reveal = () => traditional.forEach((each) => (each.hidden = settings.get("mode") !== "traditional"));
    function redraw() {
      reveal();
      changed();
    }
    reveal();
    return [choice(context, "mode", CHOICES.mode, redraw), choice(context, "target", CHOICES.target, redraw, "friends-target"), ...traditional];
  }
  function describe({ mode, target, call, house }) {
    const changed = Object.entries(house ?? {}).filter(([name, value]) => value !== context.menu.house[name].usual);
    const traditional = [[t("call"), t(`call.${call}`)], [t("house"), houseInWords(t, Object.fromEntries(changed)) || t("house.usual")]];
    return [[t("mode"), t(`mode.${mode}`)], [t("target"), t(`target.${target}`)], ...(mode === "traditional" ? traditional : [])];
  }
  return { setup, options, describe };
}

export function createMenu(context, sheets) {
  const { t, portraitOf, settings, send, start, menu } = context;
  const run = ({ name, opens }) => (opens ? sheets[opens]() : start(name));

  const shown = (card) => (card?.startsWith("extra-") ? extraCard(context, card.replace("extra-", "")) : picture(card));

  function mode(entry) {
    const { name, cards } = entry;
    return h(
      "button.mode",
      { "data-mode": name, onclick: () => run(entry) },
      h("span.fan", {}, cards.map(shown)),
      h("b", {}, t(`mode.${name}`)),
      h("span.about", {}, t(`mode.${name}.about`)),
    );
  }

  function link(entry) {
    const content = [icon(entry.icon), t(entry.name)];
    return entry.href ? h("a.link", { href: entry.href }, content) : h("button.link", { onclick: () => run(entry) }, content);
  }

  const length = choice(context, "target", CHOICES.target);
  const resume = h(".resume");
  const pupilName = h("small.pupil-name"); // so that the next one at a shared computer sees whose it is
  const house = h("button.plain.house-sign", { onclick: () => sheets.house() });
  const element = h(
    ".menu",
    {},
    h(".host", {}, h("h1", {}, "Cinco"), h(".portrait", {}, portraitOf(KEEPER)), house),
    h(
      ".counter",
      {},
      h(".question", {}, h("h2", { tabindex: -1 }, t("menu.question")), resume),
      h("p.choose", {}, t("menu.choose")),
      h(".modes", {}, menu.modes.map(mode)),
      h(".together", {}, length, h("button.plain", { onclick: sheets.friends }, icon("friends"), t("friends")), h("a.link", { href: "class" }, icon("class"), t("class"), pupilName)),
      h("nav.links", { "aria-label": t("menu.more") }, menu.links.map(link)),
    ),
  );

  function draw({ unfinished, pupil }) {
    pupilName.textContent = pupil ?? "";
    refill(resume, unfinished, () => {
      if (!unfinished) return [];
      const { id, score } = unfinished;
      const standing = h("small", {}, `${context.words.matchName(unfinished)} · ${score[0]}–${score[1]}`);
      return h("button.plain.go", { onclick: () => send({ type: "resume", match: id }) }, t("menu.resume"), " ", standing);
    });
  }

  /** So that nobody starts a game by rules that they had forgotten choosing. */
  function drawHouse() {
    length.querySelector(`[value="${settings.get("target")}"]`).checked = true;
    const rules = houseInWords(t, chosenHouse(context));
    refill(set(house, { hidden: !rules }), rules, () => [h("b", {}, t("house")), h("small", {}, rules)]);
  }

  return { element, draw, drawHouse, focus: () => element.querySelector("h2").focus() };
}

export function openTutorial({ t, link, dialogs, settings, send, start, menu }, sheets) {
  const closing = (go) => () => (dialogs.close(), go());
  function lesson(name, index) {
    const learned = settings.get("learned").includes(name) || link.state.learned?.includes(name);
    const mark = learned ? h("span.number.learned", { role: "img", "aria-label": t("lesson.learned") }, icon("done")) : h("span.number", {}, index + 1);
    return h("li", {}, h("button.lesson", { onclick: closing(() => send({ type: "lesson", name })) }, mark, t(`lesson.${name}`)));
  }
  const play = h("button.plain.go", { onclick: closing(() => start("tutorial")) }, t("tutorial.play"));
  dialogs.open("tutorial", t("mode.tutorial"), [
    h("p", {}, t("tutorial.lessons")),
    h("ol.lessons", {}, menu.lessons.map(lesson)),
    h(".choices", {}, play, plain(t("tutorial.manual"), sheets.manual)),
  ]);
}
