// The Cousins' War: the lobby or the table, the corner tools, and the keyboard.
import icons from "cinco/common/art/icons.svg";
import { createDialogs } from "cinco/common/dialogs";
import { fill, h, icon, iconButton, markup, set } from "cinco/common/dom";
import { createCompany, hintsAreOn } from "cinco/common/friends/company";
import { greet } from "cinco/common/friends/invitation";
import { followHistory } from "cinco/common/history";
import { listenForKeys, pressed } from "cinco/common/keys";
import { guardTaps } from "cinco/common/taps";
import { createSettings } from "cinco/common/settings";
import { createSound } from "cinco/common/sound/sound";
import { createLobby, gameForTwo } from "cinco/cousins/lobby";
import { manual, options } from "cinco/cousins/sheets";
import sprite from "cinco/cousins/sprite.svg";
import { createTable } from "cinco/cousins/table";

export function start(link) {
  const { t } = link;
  const [sound, settings] = [createSound(), createSettings(link, applySettings)];
  const dialogs = createDialogs(t, () => {});
  const [screen, tools, turnPhone] = [h(".screen"), h("nav.tools"), h("p.sideways")];
  const inside = h(".room", {}, screen, tools, turnPhone, dialogs.element);
  const element = h(".tavern.cousins", { tabindex: -1 }, h(".sprites", {}, markup(sprite), markup(icons)), inside);
  const room = { link, t, settings, sound, dialogs, ownDeck: link.kept("cousins.deck") ?? {}, busyElsewhere: () => Boolean(dialogs.current()) };
  const company = createCompany(room);
  let [table, gate, guideButton] = [null, null, null];

  const commands = {
    async m() {
      const deck = table?.deck ?? (await link.send("cards", { deck: room.ownDeck.deck })).value;
      if (deck) dialogs.open("war-manual", t("manual"), manual(room, deck));
    },
    o: () => dialogs.open("options", t("options"), options(room)),
    g: () => settings.set("guide", !settings.get("guide")),
    l() {
      if (!table) return;
      const lines = table.chronicle();
      dialogs.open("log", t("log"), lines);
      lines.lastChild?.scrollIntoView();
    },
  };

  function applySettings() {
    sound.setMuted(settings.get("muted"));
    sound.setMusicVolume(settings.get("music"));
    sound.setEffectsVolume(settings.get("effects"));
    set(inside, { "data-speed": settings.get("speed") });
    drawGuideButton();
    table?.guide();
  }

  function drawTools() {
    const out = table || link.state.company
      ? iconButton("menu", t("leave"), () => link.send("menu"))
      : h("a.round", { href: "./", "aria-label": t("tavern"), title: t("tavern") }, icon("menu"));
    guideButton = iconButton("hint", t("guide"), commands.g);
    const playing = table ? [guideButton, iconButton("notepad", t("log"), commands.l), company.plaque] : [];
    fill(set(tools, { "aria-label": t("tools") }), out, iconButton("manual", t("manual"), commands.m), iconButton("options", t("options"), commands.o), playing);
    set(inside, { lang: link.language });
    turnPhone.textContent = t("turn_phone");
  }

  function drawGuideButton() {
    const two = link.state?.company;
    if (guideButton) set(guideButton, { "aria-pressed": String(settings.get("guide")), hidden: Boolean(two) && !hintsAreOn(two) });
  }

  function show(state, afresh = false) {
    const first = !table && !gate;
    company.draw(state.company);
    drawGuideButton();
    if (state.table) state.table.company = state.company;
    if (!afresh && table?.leadsTo(state.table)) return table.update(state.table);
    if (!state.table && !afresh && gate === JSON.stringify(state)) return;
    if ((state.table || state.company) && !afresh) dialogs.close();
    table?.stop();
    table = null;
    gate = state.table ? null : JSON.stringify(state);
    applySettings();
    table = state.table && createTable(room, state.table);
    fill(screen, table?.element ?? (state.company ? company.screen : createLobby(room, state)));
    drawTools();
    drawGuideButton();
    table?.begin();
    if (!table && !state.company) greet(room, gameForTwo(room), state, first);
  }

  // On the document, since a button that has been used is gone, and the focus with it.
  listenForKeys(document, (key, event) => {
    const ours = event.composedPath().includes(element) || event.target === document.body;
    return ours && element.isConnected && !dialogs.current() && (pressed(commands, key) || table?.onKey(key));
  });
  for (const gesture of ["click", "keyup"]) element.addEventListener(gesture, () => sound.start());
  guardTaps(element, (event) => Boolean(table?.skip(event)));
  followHistory(link, (state) => (state.table || state.company ? { match: (state.table ?? state.company).id } : {}), ({ match }) => (match ? link.send("resume", { match }) : link.send("menu")));
  link.on("state", show);
  link.on("hint", (hint) => table?.advise(hint));
  link.on("language", () => {
    if (link.state) show(link.state, true);
    if (dialogs.current() === "options") commands.o();
  });
  return element;
}
