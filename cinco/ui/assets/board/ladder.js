// Desafíos: the animals in order, and the character to face them as. The server says what is open.
import { extraCard } from "cinco/common/cards/extras";
import { fill, h, icon, set } from "cinco/common/dom";

export async function openLadder(context) {
  const { t, words, link, send, start, dialogs, settings, portraitOf } = context;
  const { ok, value } = await send({ type: "ladder" });
  if (!ok) return;
  const { beaten, rivals, characters } = value;
  const { ladder, guest } = link.constants.modes;
  let rival = rivals.find((name) => !beaten.includes(name)) ?? ladder.at(-1);
  let character = characters.includes(settings.get("character")) ? settings.get("character") : guest;

  const nameOf = (name) => words.extra(name).name;
  const radio = (group, name, checked, label, onchange) => h("input", { type: "radio", name: group, value: name, checked, "aria-label": label, onchange });
  const [about, own, go] = [h(".about-rival", { "aria-live": "polite" }), h("p.about-character", { "aria-live": "polite" }), h("button.plain.go", { onclick: challenge })];

  function rung(name, index) {
    const state = beaten.includes(name) ? "beaten" : rivals.includes(name) ? "open" : "locked";
    const mark = { beaten: icon("done"), locked: icon("lock") }[state] ?? index + 1;
    return h(
      "label.rung",
      { "data-state": state, style: `--height:${index / (ladder.length - 1)}` },
      radio("rival", name, name === rival, `${index + 1}. ${nameOf(name)}: ${t(`ladder.${state}`)}`, () => draw((rival = name))),
      h("span.portrait", {}, portraitOf(name)),
      h("span.plinth", {}, h("span.number", {}, mark), h("b", {}, nameOf(name))),
    );
  }

  function mask(name) {
    const locked = !characters.includes(name);
    const pick = () => (settings.set("character", (character = name)), draw());
    const input = set(radio("character", name, name === character, nameOf(name), pick), { disabled: locked });
    return h("label.mask", { title: locked ? t("ladder.first", { name: nameOf(name) }) : nameOf(name) }, input, h("span.portrait", {}, portraitOf(name)), locked && icon("lock"));
  }

  function challenge() {
    if (!rivals.includes(rival)) return;
    dialogs.close();
    start("challenge", { rival, character });
  }

  function draw() {
    const [his, mine] = [rival, character].map(words.extra);
    const open = rivals.includes(rival);
    fill(about, h("div", {}, h("h3", {}, his.name), h("p", {}, his.manner)), extraCard(context, rival), h("div", {}, h("h3", {}, his.title, " ", h("em", {}, his.timing)), h("p", {}, his.about)));
    fill(own, h("b", {}, t("ladder.character", { name: mine.name })), " ", character === guest ? t(beaten.length ? "ladder.guest.earned" : "ladder.guest") : mine.about);
    fill(set(go, { "aria-disabled": String(!open) }), open ? t("ladder.challenge", { name: his.name }) : t("ladder.first", { name: nameOf(ladder[ladder.indexOf(rival) - 1]) }));
  }

  draw();
  dialogs.open("ladder", t("mode.challenge"), [
    h(".rungs", { role: "radiogroup", "aria-label": t("ladder.rivals") }, ladder.map(rung)),
    about,
    h(".challenger", {}, h(".masks", { role: "radiogroup", "aria-label": t("ladder.characters") }, [guest, ...ladder].map(mask)), own, go),
  ]);
}
