// The rules and the score of a position or a line: their controls, and the parts that write them.
import { h } from "cinco/common/dom";

/** @import { Context, Settings } from "./analysis/types.d.ts" */

const USUAL_TARGET = 15;
const ONE_DEAL = 0;

/** @param {number} most */
export const upTo = (most) => Array.from({ length: most + 1 }, (_, index) => index);

/**
 * Returns the parts of a text for whatever is not as usual.
 * @param {Settings} settings
 */
export function settingParts({ rules, house, score, target }) {
  const parts = Object.entries(house).map(([name, value]) => `${name} ${value}`);
  if (rules.call === "at_once") parts.unshift("at_once");
  if (score) parts.push(`score ${score.join(" ")}`);
  if (target !== USUAL_TARGET) parts.push(`to ${target}`);
  return parts;
}

/**
 * Returns a labelled list from which one value is chosen.
 * @template Choice
 * @param {string} key
 * @param {string} label
 * @param {Choice[]} choices
 * @param {Choice} chosen
 * @param {(choice: Choice) => void} onChoose
 * @param {(choice: Choice) => string} nameOf
 */
export function select(key, label, choices, chosen, onChoose, nameOf = String) {
  const options = choices.map((choice) =>
    h("option", { selected: choice === chosen }, nameOf(choice)),
  );
  const list = /** @type {HTMLSelectElement} */ (h("select", { "data-key": key }, options));
  list.addEventListener("change", () => onChoose(choices[list.selectedIndex]));
  return h("label", {}, label, list);
}

/**
 * Returns the controls for the call rule, the score and each house rule.
 * @param {Context} context
 * @param {Settings} settings
 * @param {(some: Partial<Settings>) => void} change
 */
export function settingControls({ t, link }, { rules, house, score, target }, change) {
  /** @param {string} call */
  const setCall = (call) => change({ rules: { ...rules, call } });
  const calls = ["own_turn", "at_once"];
  const callRule = select("call", t("editor.call"), calls, rules.call, setCall, (call) =>
    t(`call.${call}`),
  );

  /** @param {number} points */
  function setTarget(points) {
    if (points === ONE_DEAL) return change({ target: USUAL_TARGET, score: null });
    change({ target: points, score: (score ?? [0, 0]).map((held) => Math.min(held, points - 1)) });
  }
  const stakes = select(
    "target",
    t("editor.target"),
    [ONE_DEAL, 15, 45],
    score ? target : ONE_DEAL,
    setTarget,
    (points) => t(points === ONE_DEAL ? "editor.one_deal" : `target.${points}`),
  );

  const scores = (score ?? []).map((held, seat, both) => {
    const key = seat ? "score.theirs" : "score.mine";
    const choices = upTo(Math.max(target - 1, held));
    return select(key, t(`editor.${key}`), choices, held, (points) =>
      change({ score: both.with(seat, points) }),
    );
  });

  const houseRules = Object.entries(link.constants.house).map(([name, { usual, choices }]) => {
    /** @param {number | boolean} value */
    function setRule(value) {
      const changed = { ...house, [name]: value };
      if (value === usual) delete changed[name];
      change({ house: changed });
    }
    const isWorded = typeof usual === "boolean" || name === "deck";
    return select(name, t(`house.${name}`), choices, house[name] ?? usual, setRule, (value) =>
      isWorded ? t(`house.${name}.${value}`) : String(value),
    );
  });
  return [callRule, stakes, ...scores, ...houseRules];
}
