// A question on the felt, answered by tapping a card: "Which card did you draw?"
import { answer } from "cinco/coach/analysis/questions";
import { cardOf, FACE_UP, rankName } from "cinco/coach/analysis/wording";
import { who } from "cinco/common/cards/words";
import { fill, h, iconButton, picture } from "cinco/common/dom";

/** @import { Draft, Question } from "cinco/coach/analysis/questions" */
/** @import { Context } from "./types.d.ts" */

const RANKS = Array.from({ length: 12 }, (_, index) => index + 1);

/**
 * Returns a button for each rank. Those that cannot be chosen keep their place, but are disabled.
 * @param {(rank: number) => boolean} isPossible
 * @param {(rank: number) => void} onPick
 */
export function rankButtons(isPossible, onPick) {
  return RANKS.map((rank) => {
    const attributes = {
      "data-rank": rank,
      "aria-label": String(rank),
      disabled: !isPossible(rank),
      onclick: () => onPick(rank),
    };
    return h("button", attributes, picture(cardOf(rank)), h("b", {}, rank));
  });
}

/**
 * @param {Context} context
 * @param {(draft: Draft) => void} onAnswer
 * @param {() => void} onCancel
 */
export function createPicker({ t }, onAnswer, onCancel) {
  const element = h(".picker", { role: "group", "aria-labelledby": "question", hidden: true });

  /** @param {Question} question */
  function wordingOf({ part, draft }) {
    if (draft.kind === "up") return t("ask.up");
    if (part === "slot") return t("ask.slot");
    if (draft.got.length) return t("ask.other", { rank: rankName(draft.got[0]) });
    return t(`ask.${who(draft.seat)}.${draft.kind}`);
  }

  /**
   * @param {Question} question
   * @param {(string | null)[]} centre
   */
  function choicesOf(question, centre) {
    /** @param {number} choice */
    const pick = (choice) => onAnswer(answer(question, choice));
    if (question.part !== "slot") {
      const buttons = rankButtons((rank) => question.choices.includes(rank), pick);
      return h(".ranks", {}, buttons);
    }
    const buttons = question.choices.map((slot) => {
      const card = picture(slot === FACE_UP ? centre[slot] : null);
      return h("button", { "data-slot": slot, onclick: () => pick(slot) }, card, t(`slot.${slot}`));
    });
    return h(".slots", {}, buttons);
  }

  /**
   * @param {Question | null} question
   * @param {(string | null)[]} centre
   * @param {boolean} mayCancel
   */
  function show(question, centre, mayCancel) {
    element.hidden = !question;
    if (!question) return void fill(element);
    const heading = h("h2", { id: "question", tabindex: -1 }, wordingOf(question));
    const cancel = mayCancel && iconButton("close", t("cancel"), onCancel);
    fill(element, h("header", {}, heading, cancel), choicesOf(question, centre));
  }

  const focus = () => element.querySelector("h2")?.focus({ preventScroll: true });
  return { element, show, focus };
}
