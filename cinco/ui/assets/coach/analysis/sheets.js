// The analysis board's two sheets: the one that starts a deal, and the one that shares the study.
import { rankButtons } from "cinco/coach/analysis/picker";
import { button, redraw } from "cinco/coach/layout";
import { settingControls, settingParts } from "cinco/coach/settings";
import { houseInWords } from "cinco/common/cards/house";
import { fill, h, set } from "cinco/common/dom";

/** @import { Context, Settings } from "./types.d.ts" */

const NOT_IN_TRUCO_DECK = [8, 9];
const TRUCO_DECK = 40;
const COPIES = 4;

/**
 * Asks for the cards that were dealt, the rules, and who starts.
 * @param {Context} context
 * @param {Settings} usual What the controls show at first.
 * @param {(line: string) => Promise<string | null>} onStart It gives the reason for any refusal.
 */
export function openNewDeal(context, usual, onStart) {
  const { t, link, dialogs } = context;
  let settings = usual;
  /** @type {number[]} */
  let hand = [];
  const question = h(".dealt");
  const ranks = h(".ranks", { "data-repeats": true });
  const trouble = h("p.trouble", { role: "alert", hidden: true });
  const starters = h(".choices");
  const summary = h("summary");
  const controls = h(".settings");

  const handSize = () => Number(settings.house.hand_size ?? link.constants.house.hand_size.usual);

  /** @param {number} rank */
  const isInDeck = (rank) =>
    settings.house.deck !== TRUCO_DECK || !NOT_IN_TRUCO_DECK.includes(rank);

  /** @param {number} rank */
  function mayAdd(rank) {
    const copies = hand.filter((held) => held === rank).length;
    return hand.length < handSize() && copies < COPIES && isInDeck(rank);
  }

  /** @param {number[]} cards */
  function setHand(cards) {
    hand = cards;
    draw();
  }

  /** @param {Partial<Settings>} some */
  function changeSettings(some) {
    settings = { ...settings, ...some };
    setHand(hand.filter(isInDeck).slice(0, handSize()));
  }

  /** @param {string[]} starterParts */
  async function start(starterParts) {
    const parts = [`deal ${hand.join(" ")}`, ...starterParts, ...settingParts(settings)];
    const isDealt = hand.length === handSize();
    const refusal = isDealt
      ? await onStart(parts.join(" / "))
      : t("new.incomplete", { count: handSize() });
    if (!refusal) return dialogs.close();
    fill(set(trouble, { hidden: false }), refusal);
  }

  function settingsInWords() {
    const { rules, house, score, target } = settings;
    const sentences = [
      rules.call === "at_once" && t("desk.at_once"),
      houseInWords(t, house),
      score && t("analysis.score", { mine: score[0], theirs: score[1], target }),
    ];
    return sentences.filter(Boolean).join(" ") || t("new.usual_rules");
  }

  function draw() {
    const tokens = hand.map((rank, index) => {
      const label = t("editor.remove", { rank });
      const onclick = () => setHand(hand.toSpliced(index, 1));
      return h(
        "button.token",
        { "data-key": `remove-${index}`, "aria-label": label, onclick },
        `${rank} ×`,
      );
    });
    redraw(question, h("h3", {}, t("new.cards", { count: handSize() })), tokens);
    const buttons = rankButtons(mayAdd, (rank) => setHand([...hand, rank]));
    redraw(
      ranks,
      buttons.map((each) => set(each, { "data-key": `rank-${each.dataset.rank}` })),
    );
    const look = hand.length === handSize() ? ".go" : "";
    redraw(
      starters,
      button("first", t("new.first"), () => start([]), look),
      button("second", t("new.second"), () => start(["second"]), look),
    );
    fill(summary, h("b", {}, t("new.rules")), " ", settingsInWords());
    redraw(controls, settingControls(context, settings, changeSettings));
    trouble.hidden = true;
  }

  draw();
  dialogs.open("new-deal", t("new.title"), [
    question,
    ranks,
    trouble,
    starters,
    h("details", {}, summary, controls),
  ]);
}

/**
 * Shows the study's link and its line, each ready to copy.
 * @param {Context} context
 * @param {string} address
 * @param {string} line
 */
export function openSharing({ t, dialogs }, address, line) {
  /** @param {string} name @param {string} value */
  function row(name, value) {
    const attributes = { type: "text", readonly: true, id: `shared-${name}`, value };
    const box = /** @type {HTMLInputElement} */ (h("input", attributes));
    const copyButton = button(`copy-${name}`, t("share.copy"), copy);
    box.addEventListener("focus", () => box.select());

    async function copy() {
      box.select();
      if (await copySelection(value)) fill(copyButton, t("share.copied"));
    }
    const label = h("label", { for: box.id }, t(`share.${name}`));
    return h(".shared", {}, label, h(".inline", {}, box, copyButton));
  }
  dialogs.open("share", t("share.title"), [row("link", address), row("line", line)]);
}

/**
 * Copies a text that is selected. Plain HTTP on a home network has no clipboard API.
 * @param {string} text
 */
async function copySelection(text) {
  if (!navigator.clipboard) return document.execCommand("copy");
  return navigator.clipboard.writeText(text).then(
    () => true,
    () => false,
  );
}
