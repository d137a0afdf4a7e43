// A position on the felt. Given a question, it also takes a move, just as the table does.
import { ACTIONS, createControls } from "cinco/common/cards/controls";
import { markActions } from "cinco/common/cards/marks";
import { barredFor } from "cinco/common/cards/house";
import { createPosition } from "cinco/common/cards/position";
import { objectionTo, promptFor, refusalOf } from "cinco/common/cards/prompts";
import { createSelection } from "cinco/common/cards/selection";
import { fill, h, rankOf, set } from "cinco/common/dom";
import { pressed } from "cinco/common/keys";

const suitless = ({ kind, card, slot, take, extra }) => String([kind, card && rankOf(card), slot, take && rankOf(take), kind === "use" && extra]);

/** The entry of a hint for a move. Suits never matter. */
export const entryFor = (actions, move) => actions.find((entry) => suitless(entry) === suitless(move));

/** `idleBar` takes the actions' place while no question is open. */
export function createPositionView(context, idleBar = h(".bar")) {
  const { t } = context;
  let scene = null;

  const asking = (handle) => (...details) => scene?.onMove && handle(...details);
  const situation = () => ({ usable: [], ...scene, phase: "turn" });
  const refuse = (kind) => say(refusalOf(context, situation(), kind), true);
  const legal = (kind) => scene.legal.includes(kind);
  const offered = () => scene.position.offer?.length > 0;
  const choice = createSelection({ legal, offered, play: (move) => scene.onMove(move), refuse, changed: chose });
  const board = createPosition(context, tap, {
    objection: (name) => (scene.onMove ? objectionTo(context, situation(), name) : ""),
    play: asking((extra) => choice.finish("use", { extra })),
    opened: () => choice.started() && choice.cancel(),
  });
  // A steal is blind, so its button needs no second tap.
  const onKind = asking((kind) => (kind === "steal" ? choice.finish(kind) : choice.kind(kind)));
  const onDone = asking(() => (offered() ? choice.finish("choose") : legal("done") && choice.finish("done")));
  const controls = createControls(context, { onKind, onDone, onCancel: cancel });
  const prompt = h("p.prompt", { role: "status" });
  const element = h("section.baize", { "aria-label": t("desk.table"), "data-blank": true }, board.elements, prompt, controls.element, idleBar);
  controls.element.hidden = true;

  function cancel() {
    const { kind, card } = choice.cancel();
    (board.hand.placeOf(card) ?? controls.buttons[kind])?.focus({ preventScroll: true });
  }

  function tap(place, detail) {
    if (place === "pile" && !scene?.onTap && !choice.started() && scene?.position.discards.length) board.openPile();
    else if (!scene?.onMove) scene?.onTap?.(place, detail);
    else if (place === "rival") choice.finish("steal");
    else choice.tap(place, detail);
  }

  function say(line, refusal = false) {
    if (prompt.textContent !== line) fill(prompt, line);
    set(prompt, { "data-refusal": refusal });
  }

  function chose() {
    board.extras.close();
    draw();
    element.querySelector("[data-target]")?.focus({ preventScroll: true });
  }

  function placesOf({ seat, kind, card, slot, extra, take }) {
    if (kind === "use") return [seat ? board.extras.rivals : board.extras.places().find((place) => place.dataset.extra === extra)];
    const own = card && (seat ? board.rival : board.hand.placeOf(card));
    const robbed = seat ? null : board.rival;
    return [own, { draw: board.deck, refill: board.deck, steal: robbed, discard: board.pile, replace: board.centre[slot], choose: board.offer.placeOf(take) }[kind]];
  }

  function draw() {
    const { position, onMove, marks = [], played, line = "", open = false, mood = "idle" } = scene;
    const [targets, touched] = [onMove ? choice.targets() : [], played ? placesOf(played) : []];
    for (const place of element.querySelectorAll(".place, .rival-extras")) {
      set(place, {
        "data-target": targets.some((name) => place.classList.contains(name)),
        "data-played": touched.includes(place),
        "aria-pressed": place.cards?.includes(choice.state.card) || place.cards?.includes(choice.state.take) ? "true" : null,
        tabindex: onMove || place.matches(".extra, .rival-extras") ? null : -1,
      });
    }
    markActions(context, board, controls.buttons, marks, choice.state);
    board.extras.drawUsable(onMove ? situation().usable : []);
    controls.element.hidden = !scene.legal;
    idleBar.hidden = Boolean(scene.legal);
    const ready = Boolean(onMove) && legal("done");
    const barred = scene.legal?.includes("done") ? null : barredFor(position);
    controls.draw({ legal: onMove ? scene.legal : [], barred, chosen: choice.state.kind, ready, cancellable: choice.started(), offered: Boolean(onMove) && offered() });
    controls.buttons.done.hidden = !ready;
    controls.buttons.call.hidden = !scene.legal?.includes("call"); // its value shows after the answer too
    set(element, { "data-blank": false, "data-open": open, "data-phase": onMove ? "turn" : "still" });
    board.setMood(mood);
    say(choice.started() || (onMove && !line) ? promptFor(context, situation(), choice.state) : line);
  }

  const keys = { ...Object.fromEntries(ACTIONS.map((kind, i) => [i + 1, () => onKind(kind)])), ...board.extras.keys, 0: onDone, escape: () => board.extras.escape() || cancel() };
  const looks = { s: () => context.announce(board.describe()), p: board.openPile };

  return {
    element,
    /** { position, line, open, marks, played, mood }; with `legal` and `onMove` it is a question. */
    show(next) {
      scene = next;
      choice.reset();
      board.extras.close();
      board.draw(scene.position);
      draw();
    },
    /** Changes only the marks, so that a move in the making goes on. */
    mark(marks) {
      scene = { ...scene, marks };
      draw();
    },
    refresh: draw,
    refuse: (line) => say(line, true),
    press: (key) => Boolean(scene) && (pressed(looks, key) || (Boolean(scene.onMove) && pressed(keys, key))),
  };
}
