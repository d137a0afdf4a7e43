// Both seats' extras, and the note that explains one and offers to play it.
import { h, picture, refill, set } from "cinco/common/dom";
import { plain } from "cinco/common/fields";

const RIVALS = "rival's"; // in place of a name: all of his

/** An extra as a card, with its name at the foot; null is one lying face down. */
export const extraCard = ({ words }, name) =>
  h("span.stack.extra-card", {}, picture(`extra-${name ?? "back"}`), name && h("span.band", { "aria-hidden": "true" }, words.extra(name).title));

/** `hands`: objection(name) says why it cannot be played; play(name); opened(), as a note opens. */
export function createExtras(context, hands) {
  const { t, words } = context;
  let [held, pinned, pointed] = [[[], []], null, null];

  const own = h(".extras", { role: "group", "aria-label": t("extras.yours"), hidden: true });
  const rivals = explained(h("button.rival-extras", { hidden: true }), RIVALS);
  const note = h("aside.note", { "aria-label": t("extras.note"), hidden: true });
  const places = () => [...own.children];
  const buttonOf = (name) => (name === RIVALS ? rivals : places().find((place) => place.dataset.extra === name));

  function titleOf({ name, played }) {
    if (!name) return t("extras.hidden");
    return played ? t("extras.played", { extra: words.extra(name).title }) : words.extra(name).title;
  }

  /** A mouse or the keyboard shows the note in passing. A tap keeps it open. */
  function explained(button, name) {
    const point = (next) => ((pointed = next), drawNote());
    return set(button, {
      onclick: () => toggle(name),
      onpointerenter: (event) => event.pointerType === "mouse" && point(name),
      onfocus: () => button.matches(":focus-visible") && point(name),
      onpointerleave: () => point(null),
      onblur: () => point(null),
    });
  }

  function toggle(name) {
    if (pinned === name) return back();
    hands.opened();
    [pinned, pointed] = [name, null];
    drawNote();
    note.querySelector("button").focus({ preventScroll: true });
  }

  function close() {
    pinned = pointed = null;
    drawNote();
  }

  function back() {
    buttonOf(pinned)?.focus({ preventScroll: true });
    close();
  }

  function entry(extra) {
    const { timing, about } = extra.name ? words.extra(extra.name) : { about: t("extras.hidden.about") };
    return h(".entry", {}, extraCard(context, extra.name), h("div", {}, h("h2", {}, titleOf(extra)), timing && h("em", {}, timing), h("p", {}, about)));
  }

  function ways(name, objection) {
    const playable = name !== RIVALS && objection === null;
    const play = playable && h("button.plain.go", { "aria-describedby": "note-entries", onclick: () => (close(), hands.play(name)) }, t("extras.play"));
    return h(".choices", {}, objection && h("b", {}, objection), play, set(plain(t("extras.back"), back), { "aria-describedby": !play && "note-entries", "aria-description": objection || null }));
  }

  function drawNote() {
    const name = pinned ?? pointed;
    const all = name === RIVALS ? held[1] : held[0].filter((extra) => extra.name === name);
    const shown = all.filter((extra, index) => extra.name || all[index - 1]?.name !== null);
    const objection = pinned && pinned !== RIVALS ? hands.objection(pinned) : "";
    set(note, { hidden: !shown.length, "data-pinned": Boolean(pinned) });
    refill(note, [shown, pinned, objection], () => [h(".entries", { id: "note-entries" }, shown.map(entry)), pinned && ways(pinned, objection)]);
    for (const button of [...places(), rivals]) set(button, { "aria-expanded": String(button === buttonOf(pinned)) });
  }

  function place(extra) {
    const { name, played } = extra;
    const { timing, about } = words.extra(name);
    const label = { "aria-label": `${titleOf(extra)}. ${timing}. ${about}`, "data-name": titleOf(extra) };
    return explained(h("button.place.extra", { "data-extra": name, "data-played-out": played, ...label }, extraCard(context, name), h("span.badge")), name);
  }

  function draw(extras = [[], []]) {
    held = extras;
    const [mine, his] = extras;
    [own.hidden, rivals.hidden] = [!mine.length, !his.length];
    refill(own, mine, () => mine.map(place));
    refill(rivals, his, () => his.map(({ name, played }) => set(extraCard(context, name), { "data-extra": name, "data-played-out": played })));
    set(rivals, { "aria-label": `${t("extras.rivals")}: ${his.map(titleOf).join(", ")}` });
    drawNote();
  }

  /** Dims those that cannot be played now. */
  function drawUsable(usable) {
    for (const button of places()) set(button, { "data-usable": usable.includes(button.dataset.extra) });
    drawNote();
  }

  return {
    own,
    rivals,
    note,
    places,
    draw,
    drawUsable,
    close,
    summary: () => [held[0].length && `${t("extras.yours")}: ${held[0].map(titleOf).join(", ")}`, held[1].length && rivals.ariaLabel].filter(Boolean),
    /** The keys 7 and 8. */
    keys: Object.fromEntries([0, 1].map((index) => [7 + index, () => held[0][index] && toggle(held[0][index].name)])),
    /** True if there was a note to put away. */
    escape: () => !note.hidden && (back(), true),
  };
}
