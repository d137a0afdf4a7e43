// A position on the felt. Given a question, it also takes a move, just as the table does.
import { createChoice } from "cinco/board/choosing";
import { ACTIONS, createControls } from "cinco/board/controls";
import { fill, h, rankOf, set } from "cinco/board/dom";
import { markActions } from "cinco/board/marks";
import { createPosition } from "cinco/board/position";
import { promptFor, refusalOf } from "cinco/board/prompts";
import { pressed } from "./desk.js";

const rankIn = ({ card }) => (card ? rankOf(card) : null);

/** The entry of a hint for a move. Suits never matter. */
export const entryFor = (actions, move) =>
  actions.find((entry) => entry.kind === move.kind && rankIn(entry) === rankIn(move) && entry.slot === (move.slot ?? null));

/** `idleBar` takes the actions' place while no question is open. */
export function createFelt(context, idleBar = h(".bar")) {
  const { t } = context;
  let scene = null;

  const asking = (handle) => (...details) => scene?.onMove && handle(...details);
  const situation = () => ({ ...scene, phase: "turn" });
  const refuse = (kind) => say(refusalOf(context, situation(), kind), true);
  const legal = (kind) => scene.legal.includes(kind);
  const choice = createChoice({ legal, play: (move) => scene.onMove(move), refuse, changed: chose });
  const board = createPosition(context, tap);
  // A steal is blind, so its button needs no second tap.
  const onKind = asking((kind) => (kind === "steal" ? choice.finish(kind) : choice.kind(kind === "draw" && legal("refill") ? "refill" : kind)));
  const onDone = asking(() => legal("done") && choice.finish("done"));
  const controls = createControls(context, { onKind, onDone, onCancel: choice.cancel });
  const prompt = h("p.prompt", { role: "status" });
  const element = h("section.baize", { "aria-label": t("desk.table"), "data-blank": true }, board.elements, prompt, controls.element, idleBar);
  controls.element.hidden = true;

  function tap(place, detail) {
    if (!scene?.onMove) scene?.onTap?.(place, detail);
    else if (place === "rival") choice.finish("steal");
    else choice.tap(place, detail);
  }

  function say(line, refusal = false) {
    if (prompt.textContent !== line) fill(prompt, line);
    set(prompt, { "data-refusal": refusal });
  }

  function chose() {
    draw();
    element.querySelector("[data-target]")?.focus({ preventScroll: true });
  }

  function placesOf({ seat, kind, card, slot }) {
    const own = card && (seat ? board.rival : board.hand.placeOf(card));
    const robbed = seat ? null : board.rival;
    return [own, { draw: board.deck, refill: board.deck, steal: robbed, discard: board.pile, replace: board.centre[slot] }[kind]];
  }

  function draw() {
    const { position, onMove, marks = [], played, line = "", open = false, mood = "idle" } = scene;
    const [targets, touched] = [onMove ? choice.targets() : [], played ? placesOf(played) : []];
    for (const place of element.querySelectorAll(".place")) {
      set(place, {
        "data-target": targets.some((name) => place.classList.contains(name)),
        "data-played": touched.includes(place),
        "aria-pressed": place.cards?.includes(choice.state.card) ? "true" : null,
        tabindex: onMove ? null : -1,
      });
    }
    markActions(context, board, controls.buttons, marks, null);
    controls.element.hidden = !scene.legal;
    idleBar.hidden = Boolean(scene.legal);
    const ready = Boolean(onMove) && legal("done");
    const barred = scene.legal?.includes("done") ? null : position.last[0];
    controls.draw({ legal: onMove ? scene.legal : [], barred, chosen: choice.state.kind, ready, cancellable: choice.started() });
    controls.buttons.done.hidden = !ready;
    set(element, { "data-blank": false, "data-open": open, "data-phase": onMove ? "turn" : "still" });
    board.setMood(mood);
    say(choice.started() || (onMove && !line) ? promptFor(context, situation(), choice.state) : line);
  }

  const keys = { ...Object.fromEntries(ACTIONS.map((kind, i) => [i + 1, () => onKind(kind)])), 0: onDone, escape: choice.cancel };

  return {
    element,
    /** { position, line, open, marks, played, mood }; with `legal` and `onMove` it is a question. */
    show(next) {
      scene = next;
      Object.assign(choice.state, { kind: null, card: null });
      board.draw(scene.position);
      draw();
    },
    press: (key) => Boolean(scene?.onMove) && pressed(keys, key),
  };
}
