// A live match: the position, the controls and the guide, wired to the server.
import { createClock } from "cinco/board/clock";
import { createCoach } from "cinco/board/coach";
import { createEnding } from "cinco/board/ending";
import { createGuide } from "cinco/board/guide";
import { createMotion } from "cinco/board/motion";
import { lastWord, lessonStep, nextSteps } from "cinco/board/next_steps";
import { createNotepad } from "cinco/board/notepad";
import { createPlayback } from "cinco/board/playback";
import { makeReorderable } from "cinco/board/reorder";
import { createScenes } from "cinco/board/scenes";
import { createScoreboard } from "cinco/board/scoreboard";
import { ACTIONS, createControls } from "cinco/common/cards/controls";
import { markActions } from "cinco/common/cards/marks";
import { barredFor } from "cinco/common/cards/house";
import { createPosition } from "cinco/common/cards/position";
import { objectionTo, promptFor, refusalOf } from "cinco/common/cards/prompts";
import { createSelection } from "cinco/common/cards/selection";
import { fill, focused, h, set } from "cinco/common/dom";
import { pressed } from "cinco/common/keys";

const REACTIONS = { you: ["glum", "win"], rival: ["gloating", "lose"], both: ["startled", "tap"] };

export function createTable(context) {
  const { t, words, says, send, settings, sound, announce } = context;
  let [table, hint] = [null, null];
  let playing = false; // a scene is being acted out
  let asking = false; // a move is on its way to the server
  let [sent, sentAt] = [null, null]; // that move, whose cards stay raised meanwhile

  const open = () => Boolean(table) && table.phase !== "over";
  const idle = () => open() && table.phase !== "waiting" && !playing && !asking;
  const whenIdle = (handle) => (...details) => idle() && handle(...details);

  const offered = () => open() && table.position.offer?.length > 0;
  const choice = createSelection({ legal: (kind) => table.legal.includes(kind), offered, play, refuse, changed: chose });
  const board = createPosition(context, tap, {
    objection: (name) => (idle() ? objectionTo(context, table, name) : ""),
    play: whenIdle((extra) => play({ kind: "use", extra })),
    opened: () => (choice.started() ? choice.cancel() : sound.play("tap")),
  });
  const clock = createClock(context);
  const coach = createCoach(context);
  const notepad = createNotepad(context);
  const handlers = { onKind: whenIdle(choice.kind), onDone: whenIdle(done), onCancel: cancel };
  const controls = createControls(context, handlers, clock.extend, clock.timer, notepad.button);
  const [scoreboard, guide, ending] = [createScoreboard(context), createGuide(context), createEnding(context)];
  const [news, prompt, bubble] = [h("span.news"), h("b.next"), h("p.bubble", { "aria-hidden": "true" })];
  const motion = createMotion(settings);
  const scenes = createScenes(context, board, motion, {
    narrate: (line) => fill(news, line),
    speak: (line) => fill(bubble, line),
  });
  const playback = createPlayback(scenes, motion, { settle, playing: lock });

  const element = h(
    ".table",
    {},
    [board.elements, bubble, scoreboard.element, h("p.prompt", {}, news, " ", prompt), guide.element],
    [ending.element, controls.element, notepad.element, scenes.stage, motion.layer],
  );
  makeReorderable(board.hand, { onOrder: reorder, onDrop: drop });

  function cancel() {
    const { kind, card } = choice.cancel();
    (board.hand.placeOf(card) ?? controls.buttons[kind] ?? board.hand.places()[0])?.focus({ preventScroll: true });
  }

  function tap(place, detail) {
    if (place === "pile" && table && !playing && !choice.started() && table.position.discards.length) return board.openPile();
    if (!idle()) return;
    if (place === "rival") scenes.picked(detail);
    choice.tap(place, detail);
  }

  async function ask(message) {
    [asking, sent, sentAt] = [true, message, table.step];
    drawControls();
    await send(message);
    asking = false;
    drawControls();
  }

  async function play(action) {
    const { step } = table;
    board.extras.close();
    const due = () => element.isConnected && table.step === step; // another tab may move meanwhile
    const make = (move) => due() && ask({ type: "play", ...move });
    if (!coach.watches(table)) return make(action);
    [asking, sent, sentAt] = [true, action, step];
    drawControls();
    const objection = await coach.objectionTo(action, due);
    asking = false;
    if (objection) coach.object(action, objection, make);
    else make(action);
    drawControls();
  }

  function done() {
    if (table.phase === "acted" || table.legal.includes("done")) play({ kind: "done" });
    else if (offered()) choice.finish("choose");
    else refuse("done");
  }

  function complain(line) {
    fill(news);
    set(fill(prompt, line), { "data-refusal": true });
    announce(line);
  }

  function refuse(kind) {
    complain(refusalOf(context, table, kind));
  }

  function chose() {
    sound.play("tap");
    fill(news);
    board.extras.close();
    drawControls();
    announce(prompt.textContent);
    focusTarget();
  }

  function focusTarget() {
    const lit = [...element.querySelectorAll("[data-target]")];
    (lit.find((place) => place.dataset.hint === "best") ?? lit[0])?.focus({ preventScroll: true });
  }

  function drop(card, place) {
    const slot = board.centre.indexOf(place);
    if (!idle() || (slot < 0 && place !== board.pile)) return false;
    if (slot < 0 && context.extras[table.position.choosing]?.effect === "discard") choice.tap("own", card);
    else choice.finish(slot < 0 ? "discard" : "replace", slot < 0 ? { card } : { card, slot });
    return true;
  }

  function reorder(cards, { place, index }) {
    if (playing || asking) return;
    table.position.hand = cards;
    scenes.draw(table.position);
    drawControls();
    announce(t("hand.moved", { card: place.dataset.name, place: index + 1 }));
    send({ type: "order", cards });
  }

  function placesOf({ kind, card, slot }) {
    const taken = { draw: board.deck, refill: board.deck, steal: board.rival, replace: board.centre[slot] };
    return [taken[kind], card && board.hand.placeOf(card)];
  }

  function drawTargets() {
    const targets = idle() ? choice.targets() : [];
    const raised = asking && table.step === sentAt ? placesOf(sent) : [];
    for (const place of element.querySelectorAll(".place")) {
      set(place, { "data-target": targets.some((name) => place.classList.contains(name)), "data-sent": raised.includes(place) });
    }
    for (const place of [...board.hand.places(), ...board.offer.places()]) {
      set(place, { "aria-pressed": String([choice.state.card, choice.state.take].some((card) => place.cards.includes(card))) });
    }
    board.extras.drawUsable(idle() ? table.usable : []);
    board.shuffleRival(choice.state.kind === "steal");
  }

  function drawGuide() {
    const shown = idle() && settings.get("guide") && hint?.step === table.step ? hint : null;
    const lesson = table?.lesson && open() && !playing ? lessonStep(context, table) : null;
    const expected = idle() && table.lesson?.expected;
    markActions(context, board, controls.buttons, expected ? [expected] : (shown?.actions ?? []), choice.state);
    guide.draw({ hint: shown, lesson, picked: () => choice.state.card });
  }

  function drawControls() {
    const legal = open() && !playing ? table.legal : [];
    controls.draw({
      legal,
      barred: open() && table.phase === "turn" && !playing && !legal.includes("done") ? barredFor(table.position) : null,
      chosen: choice.state.kind,
      cancellable: choice.started(),
      offered: offered() && !playing,
      ready: open() && !playing && (table.phase === "acted" || legal.includes("done")),
    });
    if (!prompt.hasAttribute("data-refusal") || !idle() || choice.started()) {
      set(fill(prompt, open() && !playing && promptFor(context, table, choice.state)), { "data-refusal": null });
    }
    set(element, { "data-phase": playing || asking ? "busy" : table?.phase, "data-step": table?.step });
    drawTargets();
    drawGuide();
  }

  function lock(busy) {
    playing = busy;
    if (!busy) return;
    ending.draw(null);
    board.extras.close();
    drawControls();
  }

  function conclude() {
    const winner = table.winner === null ? words.outcome(table.outcome).winner : table.winner ? "rival" : "you";
    const [mood, effect] = REACTIONS[winner];
    const hands = [table.position.hand, table.position.rival].map((cards) => words.cards(cards) || t("hand.empty"));
    board.setMood(mood);
    fill(bubble, says(`won.${winner}`));
    sound.play(effect);
    announce([...ending.story(table), table.earned && lastWord(context, table), table.outcome && t("ending.hands", { mine: hands[0], theirs: hands[1] })].filter(Boolean).join(" "));
    if (table.lesson) settings.set("learned", [...new Set([...settings.get("learned"), table.lesson.name])]);
  }

  /** The focus goes where the next key is wanted, unless the reader has put it elsewhere. */
  function leadFocus() {
    const held = focused(element);
    if (context.dialogs.current() || notepad.element.contains(held) || !context.hasKeyboard()) return;
    if (!open()) ending.focus();
    else if (table.legal.includes("choose")) focusTarget();
    else if (table.legal.includes("call")) controls.buttons.call.focus({ preventScroll: true });
    else if (table.phase === "acted" || !held?.offsetParent) controls.buttons.done.focus({ preventScroll: true });
  }

  function settle(next, arrived) {
    table = next;
    if (arrived) choice.reset();
    if (arrived) set(prompt, { "data-refusal": null });
    set(element, { "data-mode": table.mode });
    scoreboard.draw(table);
    clock.draw(table.clock);
    notepad.draw(table);
    drawControls();
    ending.draw(open() ? null : table, open() ? [] : nextSteps(context, table, ask), lastWord(context, table));
    if (!arrived) return;
    if (!open()) conclude();
    else announce([prompt.textContent, table.lesson && lessonStep(context, table).text].filter(Boolean).join(" "));
    leadFocus();
  }

  const keys = {
    ...Object.fromEntries(ACTIONS.map((kind, i) => [i + 1, () => handlers.onKind(kind)])),
    ...board.extras.keys,
    0: handlers.onDone,
    n: notepad.toggle,
    w: () => guide.explain(choice.state.card),
    s: () => table && announce(board.describe()),
    p: () => table && board.openPile(),
    escape: () => (notepad.element.hidden ? board.extras.escape() || (choice.started() && cancel()) : notepad.toggle()),
  };

  return {
    element,
    complain,
    redraw: () => table && drawControls(),
    show(state) {
      hint = state.hint ?? null;
      if (!table) scoreboard.draw(state.table);
      playback.show(Object.assign(state.table, { company: state.company }));
    },
    resume: playback.resume,
    /** True if the key meant something. */
    press(key) {
      const skipping = playing && key !== "tab";
      if (skipping) motion.hurry();
      return pressed(keys, key) || (skipping && (key === " " || key === "enter"));
    },
    /** True if a press on the table has cut a scene short. */
    skip(event) {
      const skipping = playing && element.contains(event.target) && !notepad.element.contains(event.target);
      if (skipping) motion.hurry();
      return skipping && !notepad.button.contains(event.target);
    },
    notepadHas: (event) => event.composedPath().includes(notepad.element),
    stop() {
      clock.stop();
      notepad.save();
      playback.stop();
      motion.hurry();
    },
  };
}
