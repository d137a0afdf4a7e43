// What each move is worth, as a list with a bar for each.
import { h } from "cinco/common/dom";

const BAR_SPAN = 2; // points behind the best at which a bar is empty
const MIXED_FROM = 0.05;

export const gradeChip = ({ t, words }, { grade, cost }) =>
  h("span.chip", { "data-grade": grade }, t(`grade.${grade}`), cost > 0 && ` ${words.points(-cost)}`);

export const advised = ({ words, language }, { actions, why }) =>
  h(".advised", {}, h("h2", {}, `★ ${words.advice(actions[0])}`), h("p.why", {}, why[language]));

/** `played` is one of `actions`. */
export function valueList({ t, words }, actions, played) {
  function row(action, index) {
    const { value, error, win_deal, win_game, mix, about_as_good } = action;
    const remarks = [
      action === played && t("values.played"),
      index > 0 && about_as_good && t("guide.close"),
      win_deal !== undefined && t("values.deal", { chance: words.percent(win_deal) }),
      typeof win_game === "number" && t("values.game", { chance: words.percent(win_game) }),
      mix >= MIXED_FROM && mix <= 1 - MIXED_FROM && t("guide.mix", { share: words.percent(mix) }),
    ].filter(Boolean);
    const share = Math.min(1, Math.max(0.02, 1 - (actions[0].value - value) / BAR_SPAN));
    return h(
      "li",
      { "data-played": action === played, "data-grade": action.grade, style: `--share:${share}` },
      h("span", {}, index ? about_as_good && "≈ " : "★ ", words.advice(action)),
      h("b", {}, words.points(value), error !== undefined && h("small", {}, ` ± ${words.error(error)}`)),
      remarks.length > 0 && h("em", {}, remarks.join(" · ")),
    );
  }
  return [h("h3", {}, t("guide.points")), h("ol.values", {}, actions.map(row))];
}

export const circumstances = ({ t }, { starter, call }) =>
  [t(starter ? "desk.second" : "desk.first"), call === "at_once" && t("desk.at_once")].filter(Boolean).join(" ");
