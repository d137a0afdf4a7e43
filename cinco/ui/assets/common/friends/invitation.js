// «Con un amigo», in either game: the invitation, or two people at this device.
// A `game` gives `setup()`, `options(changed)`, the controls that change it, and `describe(setup)`.
import { fill, h } from "cinco/common/dom";
import { field, plain, segmented } from "cinco/common/fields";
import { showOffer } from "cinco/common/friends/offer";
import { createShare, here, nameField } from "cinco/common/friends/share";
import { poll } from "cinco/common/polling";

const PAUSE_MS = 700;
const QUIET = { quiet: true }; // a toast would lie under the dialog

const hintsChoice = ({ t, recall, remember }, key, changed) =>
  segmented("friends-hints", t("friends.hints"), [[false, t("friends.hints.off")], [true, t(key)]], recall("friends.hints") === true, (wanted) => (remember("friends.hints", wanted), changed()));

export async function openInvitation(context, game) {
  const { link, dialogs } = context;
  const { t } = link;
  const status = h("p.status", { role: "status" }, t("friends.waiting"));
  const share = createShare(t, status, h(".choices", {}, plain(t("friends.together"), () => openTogether(context, game)), plain(t("friends.withdraw"), withdraw)));
  let token = null;

  async function offer() {
    const body = { here: here(), setup: game.setup(), name: String(link.recall("friends.name") ?? ""), hints: link.recall("friends.hints") === true };
    const { ok, value, text } = await link.send("invite", body, QUIET);
    if (ok && !value) return offer(); // answered before a reconnection, and too long for its receipt
    fill(status, ok ? t(value.by_guest ? "friends.by_guest" : "friends.waiting") : text);
    if (!ok || value.token === token) return;
    share.show(value);
    wait((token = value.token));
  }

  async function wait(awaited) {
    const shown = () => dialogs.current() === "invitation" && status.isConnected;
    const answer = await poll(link, "await_guest", { token }, { wanted: () => shown() && token === awaited, pause: PAUSE_MS });
    if (answer && !answer.ok) fill(status, answer.text);
    if (dialogs.current() !== "invitation") link.keep("inviting", null);
  }

  async function withdraw() {
    token = null;
    await link.send("withdraw");
    offer();
  }

  const name = nameField(t("friends.your_name"), link.recall("friends.name"), (typed) => (link.remember("friends.name", typed), offer()));
  dialogs.open("invitation", t("friends"), [share.element, field(t("friends.your_name"), name), game.options(offer), hintsChoice(link, "friends.hints.propose", offer)]);
  link.keep("inviting", location.pathname);
  await offer();
}

function openTogether({ link, dialogs }, game) {
  const { t } = link;
  const status = h("p.status", { role: "status" });
  const names = [1, 2].map((number) => nameField(t("friends.player", { number }), "", () => {}));

  async function start() {
    play.disabled = true;
    const body = { setup: game.setup(), names: names.map((name) => name.value), hints: link.recall("friends.hints") === true };
    fill(status, (await link.send("together", body, QUIET)).text);
    play.disabled = false;
  }

  const play = h("button.plain.go", { onclick: start }, t("friends.start"));
  dialogs.open("together", t("friends.together"), [
    h("p", {}, t("friends.together.about")),
    h(".inline", {}, names, play),
    status,
    game.options(() => {}),
    hintsChoice(link, "friends.hints.on", () => {}),
  ]);
}

/** For a state without a table: offers an invitation, says why it cannot, or goes on waiting. */
export function greet(context, game, { offer, turned_away }, first) {
  const { link, dialogs } = context;
  if (offer) showOffer(context, game, offer);
  else if (turned_away === "own" || (first && !turned_away && link.kept("inviting") === location.pathname)) openInvitation(context, game);
  else if (turned_away) dialogs.open("turned-away", link.t("friends"), [h("p", { role: "alert" }, link.t(`friends.${turned_away}`)), h(".choices", {}, plain(link.t("friends.invite_own"), () => openInvitation(context, game)))]);
}
