// What a hint says beside its figures: a move's mark and reason, his reply, and his likeliest hands.
import { h, icon, picture } from "cinco/common/dom";

export const MIXED_FROM = 0.05; // rarer moves are not worth a mention
const [REPLIES_SHOWN, LEAST_REPLY] = [3, 0.03];
const BIG = 6; // stands for any card above 5
const SUITS = ["oros", "copas", "espadas", "bastos"];
const ICONS = { use: "hint" };
const SIGNS = { best: "★", trick: "?!", close: "≈" };

export const gradeOf = (action, best) => (action === best ? "best" : action.exploits ? "trick" : action.about_as_good ? "close" : "worse");
export const signOf = (grade) => SIGNS[grade];

/** Nothing until the move has been looked into. */
export function reasonFor(context, action) {
  return action.why && [h("p.why", {}, action.why[context.language]), replyTo(context, action)];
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
