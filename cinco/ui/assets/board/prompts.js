// The line that says what to do next, and why a tap did nothing.
import { rankOf, sumOf } from "cinco/board/dom";

function choosing(t, { kind, card }, legal) {
  if (!card) return t(`prompt.${kind}`);
  const ways = kind ? [kind] : ["replace", "discard"].filter((way) => legal.includes(way));
  return t(`prompt.picked.${ways.length > 1 ? "either" : ways[0]}`, { rank: rankOf(card) });
}

export function promptFor({ t }, table, choice) {
  const { phase, legal, position } = table;
  if (choice.kind || choice.card) return choosing(t, choice, legal);
  if (phase === "acted") return t(sumOf(position.hand) === 5 ? "prompt.five_next_turn" : "prompt.done");
  if (phase !== "turn") return "";
  if (legal.includes("done")) return t("prompt.offer");
  if (legal.includes("refill")) return t("prompt.refill");
  return t(legal.includes("call") ? "prompt.call" : "prompt.turn");
}

export function refusalOf({ t }, { phase, legal, position }, kind) {
  if (phase === "acted" || legal.includes("done")) return t("refusal.acted");
  if (kind === "done") return t("refusal.act_first");
  if (legal.includes("refill")) return t("prompt.refill");
  if (kind === position.last[0]) return t("refusal.repeat", { action: t(`short.${kind}`) });
  return t(kind === "steal" ? "refusal.nothing_to_steal" : "refusal.not_five");
}
