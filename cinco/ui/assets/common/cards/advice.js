// What a hint says beside its figures: a move's mark and reason, his reply, and his likeliest hands.
import { continuationsOf } from "cinco/common/cards/continuations";
import { h, icon, picture } from "cinco/common/dom";

export const MIXED_FROM = 0.05; // rarer moves are not worth a mention
const [REPLIES_SHOWN, LEAST_REPLY] = [3, 0.03];
const GAME_DIGITS = 1;
const BIG = 6; // stands for any card above 5
const SUITS = ["oros", "copas", "espadas", "bastos"];
const ICONS = { use: "hint" };
const SIGNS = { best: "★", trick: "?!", close: "≈" };

export const gradeOf = (action, best) => (action === best ? "best" : action.exploits ? "trick" : action.about_as_good ? "close" : "worse");
export const signOf = (grade) => SIGNS[grade];

/** A move's points. Brackets say that they are provisional. */
export function figureOf({ words }, { value, provisional }, digits = 2) {
  const points = words.points(value, digits);
  return provisional ? `(${points})` : points;
}

/** A chance of winning the game, as the hint's sentences quote it. */
export const gameChance = ({ words }, chance) => words.percent(chance, GAME_DIGITS);

/** What a mistake costs: in points or, where the score decides, in the chance of the game. */
export function costInWords(context, action, best) {
  const { t, words } = context;
  if (!action.by_score) return t("guide.cost", { cost: words.error(action.cost) });
  const wins = gameChance(context, action.win_game);
  const best_wins = gameChance(context, best.win_game);
  return t(wins === best_wins ? "guide.cost.slight" : "guide.cost.game", { wins, best_wins });
}

/** Nothing until the move has been looked into. */
export function reasonFor(context, action) {
  return action.why && [h("p.why", {}, action.why[context.language]), replyTo(context, action), continuationsOf(context, action)];
}

export function replyTo({ t, words }, { reply = [] }) {
  const likely = reply.filter(([, chance]) => chance >= LEAST_REPLY).slice(0, REPLIES_SHOWN);
  const item = ([kind, chance]) => h("li", { style: `--share:${chance}` }, icon(ICONS[kind] ?? kind), h("span", {}, t(`reply.${kind}`)), h("b", {}, words.percent(chance)));
  return likely.length > 0 && h(".replies", {}, h("h4", {}, t("guide.reply")), h("ol", {}, likely.map(item)));
}

export function hisHands({ t, words }, { rival_hands }, most = Infinity) {
  const card = (rank, index) => picture(`${rank}-${SUITS[index % SUITS.length]}`);
  const bigCard = (count) => h("span.big", {}, "6+", count && h("small", {}, `×${count}`));
  /** More than two big cards are drawn as one. */
  function cards(ranks) {
    const big = ranks.filter((rank) => rank === BIG);
    return [ranks.filter((rank) => rank < BIG).map(card), big.length > 2 ? bigCard(big.length) : big.map(() => bigCard())];
  }
  function hand([ranks, chance]) {
    const label = ranks.map((rank) => (rank === BIG ? t("guide.big") : rank)).join(", ");
    const five = ranks.reduce((sum, rank) => sum + rank, 0) === 5;
    return h("li", { "data-five": five }, h("span.cards", { role: "img", "aria-label": label }, cards(ranks)), h("b", {}, words.percent(chance)));
  }
  const hands = rival_hands.filter(([ranks]) => ranks.length).slice(0, most);
  return hands.length > 0 && h(".his-hands", {}, h("h4", {}, t("guide.hands")), h("ol", {}, hands.map(hand)));
}

export const remarksOf = ({ language }, { remarks = {} }, kinds = ["trick", "mix", "rule", "other_rules"]) =>
  kinds.map((kind) => remarks[language]?.[kind] && h("p.remark", { "data-remark": kind }, remarks[language][kind]));
