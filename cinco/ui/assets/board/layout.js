// The room in one language: the menu or the table, the corner tools, and the sheets they open.
import { chosenHouse, openHouse } from "cinco/board/house";
import { openLadder } from "cinco/board/ladder";
import { openMatches, openRecovery } from "cinco/board/matches";
import { createMenu, gameForTwo, openTutorial } from "cinco/board/menu";
import { createMusicButton } from "cinco/board/music_button";
import { openOptions } from "cinco/board/options";
import { createRival } from "cinco/common/cards/rival";
import { createDialogs } from "cinco/common/dialogs";
import { fill, h, iconButton, markup, set } from "cinco/common/dom";
import { createCompany, friendOf } from "cinco/common/friends/company";
import { greet, openInvitation } from "cinco/common/friends/invitation";

const ANNOUNCEMENTS_KEPT = 12;

export function createLayout(host) {
  const { link, settings, art, embedded } = host;
  let [table, state, starting] = [null, null, false];
  const cast = createRival(link, () => state?.table?.rival, () => (state?.company ? friendOf(link.t, state.company) : state?.rival_name));
  const { t, language } = cast;

  const log = h(".unseen", { role: "log", "aria-live": "polite" });
  const dialogs = createDialogs(t, host.onSheet);
  const context = { ...host, ...cast, menu: link.constants.menu, dialogs, announce, send, start };
  const company = createCompany(context);
  const sheets = {
    friends: () => openInvitation(context, gameForTwo(context, sheets)),
    options: () => openOptions(context, sheets),
    tutorial: () => openTutorial(context, sheets),
    house: (back) => openHouse(context, back),
    ladder: () => openLadder(context),
    matches: () => openMatches(context),
    recovery: () => openRecovery(context),
    async manual() {
      const house = state.table ? state.table.position.house : chosenHouse(context); // the menu's are the next game's
      const ruled = Object.keys(house ?? {}).length > 0 && (await send({ type: "manual", house })).value;
      dialogs.open("manual", t("manual"), markup(ruled || (await art.manual())[language]));
      if (embedded) dialogs.element.querySelector(".manual-print")?.remove(); // a notebook has no such page
    },
  };

  const toggleGuide = () => settings.set("guide", !settings.get("guide"));
  const guideButton = iconButton("hint", t("guide"), toggleGuide);
  const menuButton = iconButton("menu", t("menu"), () => send({ type: "menu" }));
  const tools = h(".tools", {}, menuButton, iconButton("manual", t("manual"), sheets.manual), iconButton("options", t("options"), sheets.options), guideButton);
  const [menu, vinyl] = [createMenu(context, sheets), createMusicButton(context)];
  const screen = h(".screen");
  const turnPhone = !embedded && h("p.turn-phone", {}, t("turn_phone"));
  const element = h(".room", { lang: language }, screen, tools, company.plaque, vinyl.element, turnPhone, log, dialogs.element);

  function announce(line) {
    if (line) log.append(h("p", {}, line));
    if (log.children.length > ANNOUNCEMENTS_KEPT) log.firstChild.remove();
  }

  /** Resolves to the server's answer. A refusal about a move is shown at the table. */
  async function send({ type, ...body }) {
    const answer = await link.send(type, body, { quiet: true });
    if (table && answer.code?.startsWith("refusal.")) table.complain(answer.text);
    else if (answer.code && answer.code !== "stale") link.toast(answer.text);
    return answer;
  }

  async function start(mode, characters = {}) {
    if (starting) return; // a second tap while the engine warms up must not start a second match
    const [target, level, call, hints] = ["target", "level", "call", "hints"].map(settings.get);
    starting = true;
    await send({ type: "start", mode, target, level, call, hints, house: chosenHouse(context), ...characters });
    starting = false;
  }

  function leaveTable() {
    table?.stop();
    table = null;
  }

  /** `seen`: the table was on show a moment ago, in another language. */
  function show(next, seen = false) {
    const covered = Boolean(next.company?.screen);
    const arriving = next.table?.id !== state?.table?.id || covered !== Boolean(state?.company?.screen) || !state;
    const wasShown = Boolean(state);
    state = next;
    company.draw(state.company);
    if (arriving) {
      leaveTable();
      if (wasShown && dialogs.current() !== "matches") dialogs.close();
      // What was said at a table is not for whoever sits down next, nor is what it has yet to say.
      fill(log);
      const seated = state.table && host.createTable({ ...context, announce: (line) => table === seated && announce(line) });
      table = seated;
      if (seen) table?.resume(state.table);
      fill(screen, covered ? company.screen : (table ?? menu).element);
    }
    menuButton.hidden = !(table || covered) || embedded;
    guideButton.hidden = !state.table?.guided;
    if (table) return table.show(state);
    if (covered) return company.screen.querySelector("h2").focus();
    menu.draw(state);
    if (arriving && wasShown) menu.focus();
    if (!wasShown && link.query.has("lessons")) sheets.tutorial();
    greet(context, gameForTwo(context, sheets), state, !wasShown);
  }

  function drawSettings(piece) {
    vinyl.draw(piece);
    set(guideButton, { "aria-pressed": String(settings.get("guide")) });
    set(element, { "data-speed": settings.get("speed") });
    table?.redraw();
    menu.drawHouse();
  }

  /** True if the key meant something. */
  function press(key, event) {
    if (dialogs.current()) return false;
    if (table?.notepadHas(event) && key !== "escape") return false;
    const own = { m: sheets.manual, g: !guideButton.hidden && toggleGuide }[key];
    if (own) own();
    return Boolean(own) || Boolean(table?.press(key));
  }

  return { element, show, drawSettings, press, skip: (event) => table?.skip(event), sheets, dialogs, stop: leaveTable };
}
