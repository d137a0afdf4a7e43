// The Cinco page: joins the room to the server, the sound and the keyboard.
import { createLayout } from "cinco/board/layout";
import vinyl from "cinco/board/vinyl.svg";
import icons from "cinco/common/art/icons.svg";
import backdrop from "cinco/common/art/tavern.svg";
import { h, markup } from "cinco/common/dom";
import { followHistory } from "cinco/common/history";
import { listenForKeys } from "cinco/common/keys";
import { guardTaps } from "cinco/common/taps";
import { createSettings } from "cinco/common/settings";
import { createSound } from "cinco/common/sound/sound";

function queryOf({ table, company }) {
  if (company) return { match: company.id };
  if (!table || table.mode === "notebook") return {};
  return table.lesson ? { lesson: table.lesson.name } : { match: table.id };
}

export function start(link) {
  function go({ match, lesson }) {
    if (lesson) return link.send("lesson", { name: lesson, resume: true });
    return match ? link.send("resume", { match }) : link.send("menu");
  }
  followHistory(link, queryOf, go);
  return startBoard(link);
}

export function startBoard(link) {
  const { deck, manual, modes } = link.constants;
  const scenery = h(".backdrop", { "aria-hidden": "true" }, markup(backdrop));
  const root = h(".tavern", { role: "main", tabindex: -1, "data-lm-suppress-shortcuts": "true" }, markup(deck + modes.sprite + icons), scenery);
  let [room, piece, reading, focusedLast] = [null, null, false, false];
  let [createTable, fetching, held, lostTable] = [null, null, null, false];

  const settings = createSettings(link, applySettings);
  const sound = createSound({ onPiece: (title) => room?.drawSettings((piece = title)) });

  function applySettings() {
    sound.setMusicVolume(settings.get("music"));
    sound.setEffectsVolume(settings.get("effects"));
    sound.setMuted(settings.get("muted"));
    room?.drawSettings(piece);
  }

  function onSheet(name) {
    const studying = name === "manual" || name === "coach";
    if (reading === studying || link.state.embedded) return;
    reading = studying;
    link.send("reading", { open: reading });
  }

  /** A notebook's cell has the keyboard only if it had the focus last, perhaps on a card now gone. */
  const hasKeyboard = () => !link.state.embedded || focusedLast;
  const noteFocus = (event) => (focusedLast = event.composedPath().includes(root));
  document.addEventListener("focusin", noteFocus, true);
  // Focus that moves within a shadow root is not reported outside it.
  root.addEventListener("focusin", noteFocus);

  function build() {
    const earlier = room;
    const inOptions = earlier?.dialogs.current() === "options";
    const { state } = link;
    const art = { vinyl, manual };
    earlier?.stop();
    earlier?.element.remove();
    room = createLayout({ link, embedded: state.embedded, art, root, settings, sound, onSheet, hasKeyboard, createTable: (context) => createTable(context) });
    root.append(room.element);
    room.show(state, Boolean(earlier));
    applySettings();
    if (inOptions) room.sheets.options();
    if (inOptions) room.element.querySelector("[name=language]:checked").focus();
  }

  // The menu needs none of the table's modules, so they are fetched once it is on screen.
  const fetchTable = async () => ({ createTable } = await import("cinco/board/table"));

  async function drawOnceFetched() {
    await (fetching ??= fetchTable());
    if (!held) return;
    const state = held;
    held = null;
    draw(state);
  }

  link.on("state", (state) => {
    held = state.table && !createTable ? state : null;
    if (held) return lostTable ? location.reload() : drawOnceFetched(); // a browser does not ask twice for a module
    draw(state);
    (fetching ??= fetchTable()).catch(() => (lostTable = true));
  });

  function draw(state) {
    if (room) return room.show(state);
    if (state.language) link.language = state.language;
    listenForKeys(state.embedded ? root : document, (key, event) => room?.press(key, event));
    build();
  }

  link.on("language", () => room && (held ? fetching.then(build) : build()));
  link.on("online", (online) => {
    room?.dialogs.raise();
    if (online && reading) link.send("reading", { open: true });
  });
  link.on("trouble", link.toast);
  link.on("close", () => {
    room?.stop();
    sound.stop();
    document.removeEventListener("focusin", noteFocus, true);
  });
  guardTaps(root, (event) => Boolean(room?.skip(event)));
  for (const type of ["click", "keydown"]) root.addEventListener(type, sound.start, true);
  return root;
}
