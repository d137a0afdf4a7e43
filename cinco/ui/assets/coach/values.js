// What each move is worth, as a list with a bar for each.
import { MIXED_FROM, figureOf, gameChance, gradeOf, hisHands, reasonFor, remarksOf, replyTo, signOf } from "cinco/common/cards/advice";
import { houseInWords } from "cinco/common/cards/house";
import { h } from "cinco/common/dom";

const HANDS = 3;
const BAR_SPAN = 2; // points behind the best at which a bar is empty

export const gradeChip = ({ t, words }, { grade, cost, by_score }) =>
  h("span.chip", { "data-grade": grade }, t(`grade.${grade}`), cost > 0 && !by_score && ` ${words.points(-cost)}`);

export function advised(context, hint) {
  const { words, language } = context;
  const [best] = hint.actions;
  const heading = h("h2", {}, `★ ${words.advice(best)}`);
  return h(".advised", {}, heading, h("p.why", {}, hint.why[language]), remarksOf(context, hint));
}

export const outlook = (context, hint) => [replyTo(context, hint.actions[0]), hint.rival_hands && hisHands(context, hint, HANDS)];

/** `played` is one of `actions`. A move opens to tell why it is not the best. */
export function valueList(context, actions, played) {
  const { t, words } = context;
  function row(action, index) {
    const { value, error, win_deal, win_game, mix } = action;
    const grade = gradeOf(action, actions[0]);
    const remarks = [
      action === played && t("values.played"),
      index > 0 && signOf(grade) && t(`guide.${grade}`),
      win_deal !== undefined && t("values.deal", { chance: words.percent(win_deal) }),
      typeof win_game === "number" && t("values.game", { chance: gameChance(context, win_game) }),
      mix >= MIXED_FROM && mix <= 1 - MIXED_FROM && t("guide.mix", { share: words.percent(mix) }),
    ].filter(Boolean);
    const share = Math.min(1, Math.max(0.02, 1 - (actions[0].value - value) / BAR_SPAN));
    const line = [
      h("span", {}, signOf(grade) && `${signOf(grade)} `, words.advice(action)),
      h("b", {}, figureOf(context, action), error !== undefined && h("small", {}, ` ± ${words.error(error)}`)),
      remarks.length > 0 && h("em", {}, remarks.join(" · ")),
    ];
    const reason = index > 0 && reasonFor(context, action);
    const content = reason ? h("details", { open: action === played }, h("summary.line", { "data-key": `why-${index}` }, line), reason) : h(".line", {}, line);
    return h("li", { "data-played": action === played, "data-grade": action.grade, style: `--share:${share}` }, content);
  }
  return [h("h3", {}, t("guide.points")), h("ol.values", {}, actions.map(row))];
}

export const circumstances = ({ t }, { starter, call, position }) =>
  [t(starter ? "desk.second" : "desk.first"), call === "at_once" && t("desk.at_once"), houseInWords(t, position?.house)].filter(Boolean).join(" ");
