// The line that says what to do next, and why a tap did nothing.
import { barredFor } from "cinco/common/cards/house";
import { rankOf, sumOf } from "cinco/common/dom";

const NEEDS = { repeat: "repeat", discard: "discard", search_deck: "deck", search_pile: "deck" };

function choosing(t, { kind, card }, legal) {
  if (!card) return t(`prompt.${kind}`);
  const ways = kind ? [kind] : ["replace", "discard"].filter((way) => legal.includes(way));
  return t(`prompt.picked.${ways.length > 1 ? "either" : ways[0]}`, { rank: rankOf(card) });
}

function exchanging({ t, extras }, { choosing: extra, offer }, { card, take }) {
  if (card || take) return t(`prompt.choose.${card ? "take" : "give"}`, { rank: rankOf(card ?? take) });
  return t(`prompt.choose.${offer.length ? "offer" : extras[extra].effect}`);
}

export function promptFor(context, table, choice) {
  const { t } = context;
  const { phase, legal, position } = table;
  if (legal.includes("choose")) return exchanging(context, position, choice);
  if (choice.kind === "steal" && position.guards?.[1]) return t("prompt.guarded");
  if (choice.kind === "steal" && position.extras && position.rival.some(Boolean)) return t("prompt.shuffled");
  if (choice.kind || choice.card) return choosing(t, choice, legal);
  if (phase === "acted") return t(sumOf(position.hand) === 5 ? "prompt.five_next_turn" : "prompt.done");
  if (phase !== "turn") return phase !== "waiting" ? "" : t(table.company?.present === false ? "friends.waits" : "prompt.thinking");
  if (legal.includes("done")) return t("prompt.offer");
  if (legal.includes("refill")) return t("prompt.refill");
  return t(legal.includes("call") ? "prompt.call" : "prompt.turn");
}

/** Why an extra cannot be played now; null if it can. */
export function objectionTo(context, table, name) {
  const { t, extras } = context;
  const { phase, legal, usable, position } = table;
  const { effect, count, counts_as } = extras[name];
  if (usable.includes(name)) return null;
  if (position.extras[0].some((extra) => extra.name === name && extra.played)) return t("needs.unplayed");
  if (phase !== "turn") return t("needs.turn");
  if (legal.includes("choose") || legal.includes("refill")) return promptFor(context, table, {});
  if (counts_as && counts_as === position.last[0]) return t("needs.other_action", { action: t(`short.${counts_as}`) });
  if (effect === "swap_hands" && position.hand.length > count) return t("needs.fewer");
  return t(`needs.${NEEDS[effect] ?? "rival_cards"}`);
}

export function refusalOf(context, { phase, legal, position }, kind) {
  const { t } = context;
  if (legal.includes("choose")) return exchanging(context, position, {});
  if (phase === "acted" || legal.includes("done")) return t("refusal.acted");
  if (kind === "done") return t("refusal.act_first");
  if (legal.includes("refill")) return t("prompt.refill");
  if (kind === barredFor(position)) return t("refusal.repeat", { action: t(`short.${kind}`) });
  return t(kind === "steal" ? "refusal.nothing_to_steal" : "refusal.not_five");
}
