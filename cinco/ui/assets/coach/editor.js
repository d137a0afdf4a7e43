// Setting up a position by hand. It only writes the position's text; the server judges it.
import { switches } from "cinco/coach/layout";
import { select as labelledSelect, settingControls, settingParts, upTo } from "cinco/coach/settings";
import { h, picture } from "cinco/common/dom";

const ZONES = ["hand", "face_up", "known", "discards"];
const RANKS = Array.from({ length: 12 }, (_, index) => index + 1);
const [FULL_DECK, NOT_IN_TRUCO] = [48, [8, 9]];
const SUITS = ["oros", "copas", "espadas", "bastos"];
const KINDS = ["none", "draw", "steal", "replace", "discard", "pass"];

export function textOf(fields) {
  const { hand, face_up, rival_cards, known, discards, last_actions, empties, starter } = fields;
  const parts = [
    ["hand", ...(hand.length ? hand : ["none"])],
    ["up", face_up],
    ["rival", rival_cards],
    known.length && ["known", ...known],
    discards.length && ["discards", ...discards],
    last_actions.some(Boolean) && ["last", ...last_actions.map((kind) => kind ?? "none")],
    empties.some(Boolean) && ["empties", ...empties],
    !starter && ["second"],
    ...settingParts(fields).map((part) => [part]),
  ];
  return parts.filter(Boolean).map((part) => part.join(" ")).join(" / ");
}

export function without(ranks, rank) {
  const index = ranks.indexOf(rank);
  return ranks.filter((_, other) => other !== index);
}

/** `change(some fields)` edits the position; cards go to `zone`. */
export function editor(context, fields, change, zone, onZone) {
  const { t } = context;
  const withPart = (pair, seat, value) => pair.map((old, index) => (index === seat ? value : old));

  function add(rank) {
    if (zone === "face_up") return change({ face_up: rank });
    const cards = [...fields[zone], rank]; // the last discard entered is the top of the pile
    change({ [zone]: cards, ...(zone === "known" && { rival_cards: Math.max(fields.rival_cards, cards.length) }) });
  }

  const offer = (rank) =>
    h("button", { "data-key": `add-${rank}`, "aria-label": t("editor.add", { rank }), onclick: () => add(rank) }, picture(`${rank}-${SUITS[rank % 4]}`));
  const held = (rank, index) =>
    h("button.token", { "data-key": `remove-${index}`, "aria-label": t("editor.remove", { rank }), onclick: () => change({ [zone]: without(fields[zone], rank) }) }, `${rank} ×`);

  const select = (key, ...choosing) => labelledSelect(key, t(`editor.${key}`), ...choosing);

  const bySeat = (build) => ["mine", "theirs"].map(build);
  const kindName = (kind) => (kind === "none" ? "—" : t(`short.${kind}`));
  const { last_actions, empties } = fields;
  return [
    switches("zone", ZONES.map((name) => [name, t(`editor.${name}`)]), zone, onZone),
    h(".tokens", {}, h("span.fine", {}, t(`editor.${zone}.about`)), zone !== "face_up" && fields[zone].map(held)),
    h(".palette", { "data-repeats": true }, RANKS.filter((rank) => fields.rules.deck === FULL_DECK || !NOT_IN_TRUCO.includes(rank)).map(offer)),
    h(
      ".settings",
      {},
      select("rival_cards", upTo(Math.max(12, fields.rival_cards)), fields.rival_cards, (rival_cards) => change({ rival_cards })),
      select("starter", [true, false], fields.starter, (starter) => change({ starter }), (mine) => t(mine ? "name.you" : "name.rival")),
      bySeat((whose, seat) => select(`last.${whose}`, KINDS, last_actions[seat] ?? "none", (kind) => change({ last_actions: withPart(last_actions, seat, kind === "none" ? null : kind) }), kindName)),
      bySeat((whose, seat) => select(`empties.${whose}`, upTo(fields.rules.forfeit_empties - 1), empties[seat], (count) => change({ empties: withPart(empties, seat, count) }))),
      settingControls(context, fields, change),
    ),
  ];
}
