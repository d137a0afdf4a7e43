// One game on the table. New events are shown one by one; then it is somebody's turn.
import { fill, focused, h, set } from "cinco/common/dom";
import { plain } from "cinco/common/fields";
import { friendOf, hintsAreOn, rematchStep } from "cinco/common/friends/company";
import { createField } from "cinco/cousins/field";
import { createLesson } from "cinco/cousins/lesson";
import { createMap } from "cinco/cousins/map";
import { SOUNDS, fly, pauseAfter } from "cinco/cousins/motion";
import { HOUSES, rivalOf, rose } from "cinco/cousins/pieces";
import { apply, openingScene, regionsHeld } from "cinco/cousins/scene";
import { createSelection } from "cinco/cousins/selection";
import { createWords } from "cinco/cousins/words";

const RETRY_MILLISECONDS = 2000;
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

export function createTable(room, table) {
  const { link, t, settings, sound } = room;
  const words = createWords(t, link.language, table.deck);
  const context = { t, words };
  const scene = openingScene(table.start);
  let [shown, playing, stopped, hurry] = [0, false, false, false];

  const lesson = createLesson(room, table, scene);
  const guiding = () => (settings.get("guide") && (!table.company || hintsAreOn(table.company))) || lesson.running();
  const choosing = createSelection(context, { teaching: lesson.running, onPlay: play, onRegions: (regions) => map.offer(regions) });
  const [map, field] = [createMap(context, table, choosing.pickRegion), createField(context, table)];
  const lines = h("ol", { "aria-live": "polite" });
  const log = h("section.chronicle", { "aria-label": t("log"), tabindex: 0 }, h("h2", {}, t("log")), lines);
  const ending = h("section.verdict", { hidden: true, "aria-label": t("over") });
  const element = h("main.war", {}, h(".chart", {}, map.element), field.element, choosing.desk, choosing.hand, log, ending);

  /** Returns whether the event said anything. */
  function take(event) {
    apply(scene, event);
    const line = words.line(event);
    if (line) lines.append(h("li", { "data-what": event.what, "data-house": event.house }, line));
    if (line) field.tell(line);
    return Boolean(line);
  }

  function draw(waiting) {
    map.show(scene);
    field.show(scene);
    choosing.show(table, scene, waiting);
    log.scrollTop = log.scrollHeight;
  }

  function react({ what, house, success }) {
    const theirs = house !== table.house;
    if (what === "won") field.feel(theirs ? "pleased" : "glum");
    if (what === "exposed") field.feel(theirs === Boolean(success) ? "gloating" : "startled");
    if (SOUNDS[what] && !hurry) sound.play(SOUNDS[what]);
  }

  async function catchUp() {
    if (playing) return;
    playing = true;
    while (shown < table.events.length && !stopped) {
      const event = table.events[shown++];
      const ownChoice = event.what === "action" && event.house === table.house;
      const pause = take(event) && !ownChoice && !hurry ? pauseAfter(event, settings.get("speed")) : 0;
      if (!pause) continue;
      draw(t("wait.watch"));
      react(event);
      if (event.source) fly(element, event, pause);
      await sleep(pause);
    }
    playing = hurry = false;
    if (!stopped) settle();
  }

  function settle() {
    const mine = table.mover === table.house;
    const sealing = ["swap", "commit"].includes(table.phase);
    const waiting = table.company?.present === false ? "friends.waits" : sealing ? "wait.sealed" : "wait.rival";
    draw(mine ? null : t(table.outcome ? "over" : waiting, { house: words.house(rivalOf(table.house)), rival: table.company && friendOf(t, table.company) }));
    field.turnOf(table.mover);
    if (table.outcome) return finish();
    field.feel(mine ? "idle" : "thinking");
    if (!mine) return table.company || insist("reply");
    if (!room.busyElsewhere()) choosing.focusFirst();
    lesson.speak(table);
    guide();
  }

  /** Asks until the server agrees, or the game has moved on. */
  async function insist(type) {
    const { turn } = table;
    while (!(await link.send(type, {}, { quiet: true })).ok) {
      await sleep(RETRY_MILLISECONDS);
      if (stopped || turn !== table.turn || (type === "guide" && !guiding())) return;
    }
  }

  function guide() {
    if (!guiding()) choosing.advise(null);
    else if (table.options.length && !playing) insist("guide");
  }

  async function play(option) {
    const { turn } = table;
    draw(t("wait.watch"));
    sound.play("card");
    const { ok } = await link.send("act", { action: option.text });
    if (!ok && turn === table.turn && !stopped) settle();
  }

  async function saveRecord() {
    const { ok, value } = await link.send("record");
    if (ok) link.download(`cousins-${table.id}.json`, value);
  }

  function finish() {
    const { winner, ending: how } = table.outcome;
    const won = winner === table.house;
    const score = (count) => HOUSES.toSorted((a) => (a === winner ? -1 : 1)).map(count).join("–");
    const blanks = { house: words.house(winner), loser: words.house(rivalOf(winner)), regions: score((each) => regionsHeld(scene, each)), battles: score((each) => scene.won[each].length) };
    const [label, onclick] = table.company ? rematchStep(link, table.company) : [t("again"), () => link.send("menu")];
    const again = h("button.plain.go", { onclick }, label);
    const told = !ending.hidden;
    const text = h("div", {}, h("h2", {}, t(won ? "won" : "lost")), h("p", {}, t(`ending.${how}`, blanks)), h(".choices", {}, again, plain(t("record"), saveRecord)));
    fill(set(ending, { hidden: false, "data-winner": winner }), rose(winner), text);
    field.feel(won ? "glum" : "gloating");
    if (!told) sound.play(won ? "win" : "lose");
    if (!room.busyElsewhere()) again.focus();
  }

  function onKey(key) {
    const step = { arrowleft: -1, arrowup: -1, arrowright: 1, arrowdown: 1 }[key];
    const current = focused(element);
    if (/^[1-6]$/.test(key)) choosing.hand.children[key - 1]?.click();
    else if (key === "escape") playing ? (hurry = true) : choosing.back();
    else if (step && current !== log) {
      const buttons = [...element.querySelectorAll('.options button:not([aria-disabled="true"]), .hand button[aria-disabled="false"]')];
      buttons.at((buttons.indexOf(current) + step) % buttons.length)?.focus();
    } else return false;
    return true;
  }

  return {
    element,
    id: table.id,
    deck: table.deck,
    guide,
    onKey,
    /** True if a press on the table has hurried the events on. */
    skip: (event) => playing && element.contains(event.target) && (hurry = true),
    chronicle: () => set(lines.cloneNode(true), { "aria-live": null, class: "in-full" }),
    /** A game that is taken up again starts from where it stands. */
    begin() {
      while (table.turn && shown < table.events.length) take(table.events[shown++]);
      catchUp();
    },
    /** Whether a state carries this game on. One that a backup has put back does not. */
    leadsTo: (next) => next?.id === table.id && JSON.stringify(next.events.slice(0, table.events.length)) === JSON.stringify(table.events),
    update(next) {
      const [moved, news] = [next.turn !== table.turn, JSON.stringify(next.company) !== JSON.stringify(table.company)];
      if (!moved && !news) return;
      table = next;
      field.name(table);
      // News of the other person must not undo a choice that is half made.
      if (moved || table.mover !== table.house) catchUp();
      else guide();
    },
    advise: (hint) => hint.id === table.id && hint.turn === table.turn && guiding() && choosing.advise(hint),
    stop: () => (stopped = true),
  };
}
