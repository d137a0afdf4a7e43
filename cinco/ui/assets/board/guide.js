// The paper beside the cards: the guide's advice, or a lesson's next step.
import { h, icon, iconButton, refill } from "cinco/common/dom";

const ALTERNATIVES = 3;
const MIXED_FROM = 0.05; // rarer moves are not worth a mention

/** Moves that are all one to El Cuervo, such as two big cards, come with the very same figures. */
const differsFromThoseBefore = (best) => (action, index, others) =>
  ![best, ...others.slice(0, index)].some((other) => other.kind === action.kind && other.value === action.value);

export function createGuide(context) {
  const { t, words, dialogs } = context;
  const element = h("aside.guide", { "aria-label": t("guide") });
  const whyOf = (hint) => hint.why[context.language];
  const valueOf = ({ value, error }) => `${words.points(value)} ± ${words.error(error)}`;
  const figure = (key, value) => h("div", {}, h("dt", {}, t(key)), h("dd", {}, value));

  function figures({ actions: [best], rival_five }) {
    return h(
      "dl",
      {},
      figure("guide.points", valueOf(best)),
      figure("guide.win_deal", words.percent(best.win_deal)),
      best.win_game !== null && figure("guide.win_game", words.percent(best.win_game)),
      figure("guide.rival_five", words.percent(rival_five)),
    );
  }

  function alternative(action) {
    const remarks = [
      action.about_as_good && t("guide.close"),
      action.mix >= MIXED_FROM && t("guide.mix", { share: words.percent(action.mix) }),
    ].filter(Boolean);
    const name = h("span", {}, words.advice(action), remarks.length > 0 && h("em", {}, remarks.join("; ")));
    return h("li", {}, name, h("b", {}, words.points(action.value)));
  }

  function source({ status, rollouts, coarse, tabled }) {
    const line = t(`guide.${tabled || rollouts ? "source" : "rough"}.${status}`, { count: rollouts });
    const rough = coarse && !rollouts; // play-outs are of this very position, however rare
    return h("p.source", { "data-status": status }, rough && h("b", {}, t("guide.rare"), " "), line);
  }

  function row(action, index) {
    const grade = index === 0 ? `★ ${t("guide.best")}` : action.about_as_good && `≈ ${t("guide.close")}`;
    const chances = [action.win_deal, action.win_game, action.mix].map((c) => (c === null ? "—" : words.percent(c)));
    const name = h("th", { scope: "row" }, words.advice(action), grade && h("em", {}, grade));
    return h("tr", {}, name, [valueOf(action), ...chances].map((cell) => h("td", {}, cell)));
  }

  function details(hint) {
    const heads = ["move", "points", "win_deal", "win_game", "how_often"];
    const head = h("tr", {}, heads.map((key) => h("th", { scope: "col" }, t(`guide.${key}`))));
    dialogs.open("advice", t("guide.all"), [
      h("p", {}, whyOf(hint), " ", t("guide.rival_five_now", { chance: words.percent(hint.rival_five) })),
      h("table", {}, h("thead", {}, head), h("tbody", {}, hint.actions.map(row))),
      source(hint),
      h("p.fine", {}, t("guide.legend")),
    ]);
  }

  function advice(hint) {
    const [best, ...others] = hint.actions;
    const mixed = best.mix < 1 - MIXED_FROM && best.mix >= MIXED_FROM;
    return [
      h(
        "header",
        {},
        h("h2", {}, `★ ${words.advice(best)}`, mixed && h("em", {}, t("guide.mix", { share: words.percent(best.mix) }))),
        iconButton("stats", t("guide.all"), () => details(hint)),
      ),
      h("p.why", {}, whyOf(hint)),
      figures(hint),
      h("ul", {}, others.filter(differsFromThoseBefore(best)).slice(0, ALTERNATIVES).map(alternative)),
      source(hint),
    ];
  }

  function draw({ hint, lesson }) {
    element.hidden = !hint && !lesson;
    refill(element, [hint, lesson], () =>
      lesson ? [h("h2", {}, icon("hint"), lesson.title), h("p.teaching", {}, lesson.text)] : hint && advice(hint),
    );
  }

  return { element, draw };
}
