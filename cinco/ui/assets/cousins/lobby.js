// Before a game: choose a house and the rules, or take up a saved game.
import { h, icon, set } from "cinco/common/dom";
import { plain, segmented } from "cinco/common/fields";
import { base64Of } from "cinco/common/files";
import { nameOf } from "cinco/common/friends/company";
import { openInvitation } from "cinco/common/friends/invitation";
import { openSaves } from "cinco/common/saves";
import { HOUSES, rivalOf, rose } from "cinco/cousins/pieces";

const CHOICES = { house: HOUSES, rival: ["cuervo", "greedy", "random"], variant: [false, true], placing: ["strict", "lenient"] };
const ALONE = ["rival", "variant", "placing"];
const FOR_TWO = ["house", "variant", "placing"];
const MOST_DECK_BYTES = 64_000;

const chosen = (link, name) => CHOICES[name].find((value) => value === link.recall(`cousins.${name}`)) ?? CHOICES[name][0];

function setting(link, name, changed = () => {}, group = name) {
  const choices = CHOICES[name].map((value) => [value, link.t(`${name}.${value}`)]);
  return segmented(group, link.t(name), choices, chosen(link, name), (value) => (link.remember(`cousins.${name}`, value), changed()));
}

const settingsOf = (link, names) => Object.fromEntries(names.map((name) => [name, chosen(link, name)]));

/** What two people are to play: see common/friends/invitation.js. */
export function gameForTwo({ link, ownDeck }) {
  return {
    setup: () => ({ ...settingsOf(link, FOR_TWO), deck: ownDeck.deck }),
    options: (changed) => FOR_TWO.map((name) => setting(link, name, changed, `friends-${name}`)),
    describe(setup) {
      const seen = { ...setup, house: rivalOf(setup.house) };
      const rules = FOR_TWO.map((name) => [link.t(name), link.t(`${name}.${seen[name]}`)]);
      return setup.deck ? [...rules, [link.t("friends.offer.deck"), link.t("friends.offer.own_deck")]] : rules;
    },
  };
}

export function createLobby(room, state) {
  const { link, t, dialogs, ownDeck } = room;
  const notice = h("p.notice", { role: "status" });
  const forget = plain(t("deck.forget"), () => useDeck({ deck: undefined, name: undefined }));
  let busy = false;

  async function enter(type, body) {
    if (busy) return; // a second tap while the engine warms up must not start a second game
    busy = true;
    notice.textContent = link.warm ? "" : t("warming");
    const { text } = await link.send(type, body, { quiet: true });
    notice.textContent = text ?? "";
    busy = false;
  }

  const start = (house) => enter("start", { house, ...settingsOf(link, ALONE), deck: ownDeck.deck });

  function useDeck(chosen) {
    Object.assign(ownDeck, chosen);
    link.keep("cousins.deck", ownDeck);
    notice.textContent = ownDeck.name ? t("deck.loaded", ownDeck) : state.ownDeck ? t("deck.server") : "";
    forget.hidden = !ownDeck.name;
  }

  async function loadDeck({ target }) {
    const [file] = target.files;
    if (!file) return;
    const deck = await base64Of(file.slice(0, MOST_DECK_BYTES + 1));
    const { ok, text } = await link.send("cards", { deck }, { quiet: true });
    if (ok) useDeck({ deck, name: file.name });
    else notice.textContent = text;
    target.value = "";
  }

  const banner = (house) => h(`button.banner.${house}`, { onclick: () => start(house) }, rose(house), h("span", {}, t("play_as")), h("b", {}, t(`house.${house}`)));

  function describe({ house, rival, variant, round, winner, friend, seat }) {
    const result = !winner ? "open" : winner === house ? "won" : "lost";
    return { result, mark: rose(house), name: t(`house.${house}`), details: [friend === null ? t(`rival.${rival}`) : t("friends.with", { name: nameOf(t, friend, 1 - seat) }), t("round", { round }), variant && t("variant")] };
  }

  const latest = state.unfinished;
  const resume = latest && h("button.plain.save", { onclick: () => enter("resume", { match: latest.id }) }, rose(latest.house), t("resume", latest));
  const all = plain(t("matches"), () => openSaves({ link, dialogs }, describe));
  const picker = h("label.plain.picker", {}, t("deck.load"), h("input.unseen", { type: "file", accept: ".toml,.txt", onchange: loadDeck }));
  const learn = h("button.plain.go.learn", { onclick: () => enter("start", { house: "york", rival: "greedy", guided: true }) }, t("lesson.start"));
  const friends = link.served && h("button.plain", { onclick: () => openInvitation(room, gameForTwo(room)) }, icon("friends"), t("friends"));
  const scroll = h(".scroll", {}, h(".saves", {}, learn, friends), ALONE.map((name) => setting(link, name)), h(".saves", {}, resume, all, picker, forget), notice);
  useDeck(ownDeck);
  const heading = h("header", {}, h("h1", {}, "The Cousins’ War"), h("p", {}, t("tagline")));
  return set(h("main.gate", {}, heading, HOUSES.map(banner), scroll, h("p.credit", {}, t("credit"))), { tabindex: -1 });
}
