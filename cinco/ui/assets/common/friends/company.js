// The other person at the table: whether they are there, what both have agreed, and the way out.
import { fill, h, icon, refill, set } from "cinco/common/dom";
import { field, plain, segmented } from "cinco/common/fields";
import { nameField } from "cinco/common/friends/share";

export const nameOf = (t, name, seat) => name || t("friends.player", { number: seat + 1 });
export const friendOf = (t, company) => nameOf(t, company.names[1], 1 - company.seat);
export const hintsAreOn = (company) => company.hints.every(Boolean);

/** [label, onclick] */
export function rematchStep({ t, send }, { id, rematch: [mine, theirs], next }) {
  const label = next ? "go" : mine ? "offered" : theirs ? "accept" : "offer";
  return [t(`friends.rematch.${label}`), () => send("wish_rematch", { match: id, wanted: Boolean(next) || !mine })];
}

export function createCompany({ link, dialogs }) {
  const { t } = link;
  let company = null;
  const plaque = h("button.company", { hidden: true, onclick: openSheet });
  const screen = h(".cover");
  const send = (type, body) => link.send(type, { match: company.id, ...body });

  function standing() {
    const [name, { turn, present, over, together, seat }] = [friendOf(t, company), company];
    if (together && over) return company.names.map((each, side) => nameOf(t, each, side ? 1 - seat : seat)).join(" · ");
    if (together) return t("friends.turn.theirs", { name: nameOf(t, company.names[0], seat) });
    if (!present) return t("friends.away", { name });
    return over || turn === null ? t("friends.here", { name }) : t(turn ? "friends.turn.theirs" : "friends.turn.yours", { name });
  }

  function hintsLine() {
    const [mine, theirs] = company.hints;
    const key = mine && theirs ? "agreed" : theirs ? "asked" : mine ? "proposed" : "none";
    return t(`friends.hints.${key}`, { name: friendOf(t, company) });
  }

  function askFirst(key, then) {
    const sure = h("button.plain.sure", { onclick: () => (dialogs.close(), then()) }, t(`${key}.sure`));
    dialogs.open("resign", t(key), [h("p", {}, t(`${key}.about`, { name: friendOf(t, company) })), h(".choices", {}, plain(t("friends.resign.no"), dialogs.close), sure)]);
  }

  /** Calling the game off takes both, unless the other never played or has gone. */
  function callOffButton() {
    const [mine, theirs] = company.call_off;
    const wish = (wanted) => () => send("call_off", { wanted });
    if (company.may_call_off || theirs) return plain(t("friends.call_off"), () => askFirst("friends.call_off", wish(true)));
    return plain(t(mine ? "friends.call_off.retract" : "friends.call_off.propose"), wish(!mine));
  }

  function drawWaysOut() {
    const { over, may_call_off, call_off } = company;
    const resign = () => askFirst("friends.resign", () => send("resign"));
    const waiting = call_off[0] && !may_call_off && h("p.fine", { role: "status" }, t("friends.call_off.proposed", { name: friendOf(t, company) }));
    refill(dialogs.element.querySelector(".ways-out"), [over, may_call_off, call_off], () => (over ? [] : [callOffButton(), plain(t("friends.resign"), resign), waiting]));
  }

  function openSheet() {
    const { names, hints, together } = company;
    const rename = (name) => (together || link.remember("friends.name", name), send("rename", { name }));
    const wishes = [[false, t("friends.hints.off")], [true, t("friends.hints.on")]];
    dialogs.open("company", t("friends.table"), [
      h("p.status.standing", {}, standing()),
      field(t("friends.your_name"), nameField(t("friends.your_name"), names[0], rename)),
      segmented("friends-hints", t("friends.hints"), wishes, hints[0], (wanted) => send("wish_hints", { wanted })),
      h("p.hints-line", { role: "status" }, hintsLine()),
      h(".choices.ways-out"),
    ]);
    drawWaysOut();
  }

  /** What the other has just done. */
  function tell(before) {
    const name = friendOf(t, company);
    if (!before.next && company.next) send("wish_rematch", { wanted: true });
    else if (company.together) return;
    else if (company.rematch[1] && !before.rematch[1]) link.toast(t("friends.rematch.asked", { name }));
    else if (company.call_off[1] && !before.call_off[1]) link.toast(t("friends.call_off.asked", { name }));
    else if (company.hints[1] !== before.hints[1] && dialogs.current() !== "company") link.toast(hintsLine());
  }

  function drawScreen({ seat, name }) {
    const who = nameOf(t, name, seat);
    const take = h("button.plain.go", { onclick: () => send("uncover", { seat }) }, t("friends.screen.take", { name: who }));
    refill(screen, [company.id, seat, who, link.language], () => [icon("eye"), h("h2", { tabindex: -1 }, t("friends.screen", { name: who })), h("p", {}, t("friends.screen.about")), take]);
  }

  function draw(next) {
    const before = company;
    company = next ?? null;
    plaque.hidden = !company || Boolean(company.screen);
    if (!company) return;
    if (company.screen) return drawScreen(company.screen);
    const lines = [standing(), company.hints.some(Boolean) && t(hintsAreOn(company) ? "friends.hints.on" : "friends.hints.pending")].filter(Boolean);
    set(plaque, { "data-present": String(company.present), "aria-label": `${t("friends.table")}: ${lines.join(". ")}`, title: t("friends.table") });
    refill(plaque, lines, () => [h("span.said", {}, lines.map((line) => h("span", {}, line))), h("span.round", {}, icon("friends"))]);
    if (dialogs.current() === "company") {
      fill(dialogs.element.querySelector(".standing"), standing());
      fill(dialogs.element.querySelector(".hints-line"), hintsLine());
      drawWaysOut();
    }
    if (before?.id === company.id) tell(before);
  }

  return { plaque, screen, draw };
}
