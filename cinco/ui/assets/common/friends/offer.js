// What whoever opens an invitation sees: who invites, to what, and «Sentarme».
import { fill, h } from "cinco/common/dom";
import { field, plain } from "cinco/common/fields";
import { nameField } from "cinco/common/friends/share";

/**
 * @typedef {object} Offer
 * @property {string} token
 * @property {string} host The host's name, which may be empty.
 * @property {object} setup What is to be played.
 * @property {boolean} hints Whether the host proposes them.
 * @property {number} terms Changes with the setup.
 * @property {string} name The one that the guest last gave.
 */

/**
 * Opens the offer, or brings the open one up to date without losing what was typed in it.
 * @param {{link: any, dialogs: any}} context
 * @param {{describe: (setup: any) => string[][]}} game It words a setup as [heading, value] pairs.
 * @param {Offer} offer
 */
export function showOffer({ link, dialogs }, game, offer) {
  const { t } = link;
  const earlier = dialogs.current() === "offer" ? dialogs.element.querySelector("form") : null;
  const shown = JSON.stringify(offer);
  if (earlier?.dataset.offer === shown) return;
  const hasChanged = earlier && JSON.parse(earlier.dataset.offer).terms !== offer.terms;
  const typed = earlier ? earlier.querySelector("input").value : offer.name;
  const name = nameField(t("friends.your_name"), typed, () => {});
  const status = h("p.status", { role: "status" }, hasChanged && t("friends.offer.changed"));

  /** @param {Event} event */
  async function sit(event) {
    event.preventDefault();
    link.remember("friends.name", name.value);
    fill(status, !link.warm && t("shell.warming"));
    const body = { token: offer.token, terms: offer.terms, name: name.value };
    fill(status, (await link.send("sit", body, { quiet: true })).text);
  }

  const rules = game.describe(offer.setup);
  if (offer.hints) rules.push([t("friends.hints"), t("friends.offer.hints")]);
  const terms = rules.map(([heading, value]) =>
    h("div", {}, h("dt", {}, heading), h("dd", {}, value)),
  );
  const form = h(
    "form.offer-form",
    { onsubmit: sit, "data-offer": shown },
    field(t("friends.your_name"), name),
    status,
    h(
      ".choices",
      {},
      h("button.plain.go", { type: "submit" }, t("friends.sit")),
      plain(t("friends.decline"), dialogs.close),
    ),
  );
  const title = offer.host ? t("friends.offer", { name: offer.host }) : t("friends.offer.nameless");
  dialogs.open("offer", title, [h("dl.terms", {}, terms), form]);

  // However the sheet is closed, the offer must not come back over the menu.
  const decline = () => link.state.offer && dialogs.current() !== "offer" && link.send("decline");
  if (!earlier) dialogs.element.addEventListener("close", decline, { once: true });
}
