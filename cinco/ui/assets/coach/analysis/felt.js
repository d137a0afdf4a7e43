// The analysis board's felt: the cards at one step, and the taps that make the next, for both seats.
import { createPicker } from "cinco/coach/analysis/picker";
import { answer, resolve } from "cinco/coach/analysis/questions";
import { BIG, endingInWords, inFull } from "cinco/coach/analysis/wording";
import { button } from "cinco/coach/layout";
import { createPositionView } from "cinco/coach/position_view";
import { ACTIONS } from "cinco/common/cards/controls";
import { barredFor } from "cinco/common/cards/house";
import { fill, focused, h, icon, rankOf, set } from "cinco/common/dom";

/** @import { Draft, Question } from "cinco/coach/analysis/questions" */
/** @import { Action, Context, Study } from "./types.d.ts" */

const ME = 0;
const RIVAL = 1;
const VERDICTS = ["you", "rival", "both"]; // in the order of an ending's `verdicts`
/** @type {Draft} */
const FACE_UP_DRAFT = { kind: "up", got: [] };

/**
 * @param {Context} context
 * @param {object} handlers
 * @param {(words: string) => void} handlers.onStep Hears a step, as a line writes it.
 * @param {() => void} handlers.onNextDeal
 */
export function createFelt(context, { onStep, onNextDeal }) {
  const { t } = context;
  const bar = h(".bar.his-bar");
  const view = createPositionView(context, bar);
  const picker = createPicker(context, enter, cancel);
  const hisCall = h("button.plain.his-call", { hidden: true }, t("his.call_at_once"));
  hisCall.addEventListener("click", () => enter({ kind: "call", seat: RIVAL, got: [] }));
  view.element.append(picker.element, hisCall);
  view.element.querySelector(".hand").addEventListener("click", answerWithOwnCard, true);

  /** @type {Study} */
  let study;
  let scenes = 0;
  /** @type {Question | null} */
  let asked = null;
  let isEditing = false;

  /** @param {string} kind */
  const rivalMay = (kind) => study.next.some((step) => step.seat === RIVAL && step.kind === kind);
  const isAtEnd = () => study.step === study.lines[study.branch].steps.length;
  const needsFaceUp = () => study.awaits === "face_up" && isAtEnd() && !isEditing;

  /**
   * Makes the step that a draft names, or asks for what it lacks.
   * @param {Draft} draft
   */
  function enter(draft) {
    const found = resolve(study.next, draft);
    if (!found) return;
    if ("text" in found) return onStep(found.text);
    ask(found);
    picker.focus();
  }

  /** @param {Question | null} question */
  function ask(question) {
    asked = question;
    picker.show(question, study.position.centre, !needsFaceUp());
    set(view.element, { "data-asking": asked !== null });
  }

  /**
   * While a question is open, the reader's cards can only say which of them he stole.
   * @param {Event} event
   */
  function answerWithOwnCard(event) {
    if (!asked) return;
    event.stopPropagation();
    const card = /** @type {HTMLElement} */ (event.target)
      .closest(".own")
      ?.getAttribute("data-card");
    const { kind, seat } = asked.draft;
    if (card && kind === "steal" && seat === RIVAL) enter(answer(asked, rankOf(card)));
  }

  function cancel() {
    if (needsFaceUp()) return;
    ask(null);
    view.refresh();
    focusOnBar();
  }

  function focusOnBar() {
    const buttons = view.element.querySelectorAll(".bar:not([hidden]) button:not([hidden])");
    /** @type {HTMLElement | undefined} */ (buttons[0])?.focus({ preventScroll: true });
  }

  /** @param {Action} action */
  function onMove({ kind, card, slot }) {
    /** @type {Draft} */
    const draft = { kind, seat: ME, slot: slot ?? undefined, got: [] };
    if (card) {
      // A "6+" is drawn as some big card.
      const isNamed = study.next.some((step) => step.seat === ME && step.gave === rankOf(card));
      draft.gave = isNamed ? rankOf(card) : BIG;
    }
    enter(draft);
  }

  /**
   * @param {string} kind
   * @param {Partial<Draft>} details
   */
  function onRivalsMove(kind, details = {}) {
    const meant = kind === "draw" && rivalMay("refill") ? "refill" : kind;
    if (rivalMay(meant)) return enter({ kind: meant, seat: RIVAL, got: [], ...details });
    if (rivalMay("refill")) return view.refuse(t("his.must_refill"));
    if (rivalMay("done")) return view.refuse(t("his.offered"));
    if (kind === barredFor(study.position, RIVAL)) {
      return view.refuse(t("his.repeats", { action: t(`short.${kind}`) }));
    }
    view.refuse(t(kind === "steal" ? "his.nothing_to_steal" : "his.not_five"));
  }

  /**
   * On his turn, a tap on a place says where he took a card from, or where he put one.
   * @param {string} place
   * @param {any} detail The slot in the centre, or the reader's card.
   */
  function onTap(place, detail) {
    if (study.awaits === "face_up" && place === "centre") enter(FACE_UP_DRAFT);
    if (study.awaits !== "rival") return;
    if (place === "deck") onRivalsMove("draw");
    if (place === "pile") onRivalsMove("discard");
    if (place === "centre") onRivalsMove("replace", { slot: detail });
    if (place === "own") onRivalsMove("steal", { got: [rankOf(detail)] });
  }

  function rivalsButtons() {
    let kinds = ACTIONS;
    if (rivalMay("done")) kinds = ["call", "done"];
    if (rivalMay("refill")) kinds = ["refill"];
    return kinds.map((kind) => {
      const attributes = {
        "data-his": kind,
        "aria-disabled": String(!rivalMay(kind)),
        "data-barred": kind === barredFor(study.position, RIVAL),
        onclick: () => onRivalsMove(kind),
      };
      return h("button.action", attributes, icon(kind), h("span.label", {}, t(`his.${kind}`)));
    });
  }

  function barButtons() {
    if (isEditing) return [];
    if (study.awaits === "rival") return rivalsButtons();
    if (study.awaits === "face_up") {
      return isAtEnd() ? [] : [button("face-up", t("ask.another_up"), () => enter(FACE_UP_DRAFT))];
    }
    const verdicts = (study.ending?.verdicts ?? []).map((words, index) =>
      button(`nearer-${index}`, t(`nearer.${VERDICTS[index]}`), () => onStep(words)),
    );
    return verdicts.length ? verdicts : [button("next-deal", t("deal.next"), onNextDeal, ".go")];
  }

  /** Returns what has just happened, and what comes next. */
  function news() {
    if (study.ending) {
      const { title, sentences } = endingInWords(context, study.ending);
      return study.ending.verdicts.length ? `${title} ${sentences[0]}` : title;
    }
    const made = study.lines[study.branch].steps.slice(study.lines[0].fork, study.step);
    const last = made.findLast((step) => step.kind !== "up");
    const told = last ? inFull(context, last) : "";
    return `${told} ${t(turnKey())}`.trim();
  }

  function turnKey() {
    if (study.awaits === "face_up") return study.step ? "turn.new_round" : "turn.first_round";
    if (study.awaits === "rival") return "turn.rival";
    if (study.legal.includes("refill")) return "prompt.refill";
    return study.legal.includes("done") ? "prompt.offer" : "prompt.turn";
  }

  /**
   * @param {Study} shown
   * @param {((place: string, detail: any) => void) | null} onEdit It hears the taps instead.
   */
  function show(shown, onEdit) {
    const hadFocus = view.element.contains(focused(view.element));
    study = shown;
    isEditing = onEdit !== null;
    const isMyTurn = study.awaits === "me" && !isEditing;
    const move = isMyTurn ? { legal: study.legal, onMove } : { onTap: onEdit ?? onTap };
    fill(bar, isMyTurn ? [] : barButtons());
    view.show({ position: study.position, line: news(), ...move });
    set(view.element, { "data-awaits": isEditing ? null : study.awaits });
    hisCall.hidden = isEditing || study.awaits === "rival" || !rivalMay("call");

    const faceUp = needsFaceUp() ? resolve(study.next, FACE_UP_DRAFT) : null;
    ask(faceUp && "part" in faceUp ? faceUp : null);
    if (faceUp && "text" in faceUp)
      fill(
        bar,
        button("face-up", faceUp.text, () => enter(FACE_UP_DRAFT)),
      );

    // The second half of a double tap must not make the next move too. See taps.js.
    scenes += 1;
    for (const [index, place] of [...view.element.querySelectorAll(".place")].entries()) {
      set(place, { "data-key": `${scenes}-${index}` });
    }
    if (hadFocus) (asked ? picker.focus : focusOnBar)();
  }

  /** @param {string} key */
  function press(key) {
    if (asked && key === "escape") {
      cancel();
      return true;
    }
    if (asked) return false;
    const kind = ACTIONS[Number(key) - 1];
    if (!kind || study?.awaits !== "rival" || isEditing) return view.press(key);
    onRivalsMove(kind);
    return true;
  }

  return { element: view.element, show, mark: view.mark, press };
}
