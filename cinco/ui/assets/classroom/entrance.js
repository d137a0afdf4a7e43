// The way into a class: joining one, taking one's turn at a shared computer, or making one.
import { fill, h } from "cinco/common/dom";
import { plain, segmented } from "cinco/common/fields";
import { createFormats } from "cinco/common/formats";
import { nameField } from "cinco/common/friends/share";

/**
 * @typedef {object} Context
 * @property {any} link
 * @property {(key: string, blanks: object, then: () => void) => void} confirm Asks first.
 */

/**
 * @typedef {object} Entrance
 * @property {{code: string, name: string} | null} asked The class in the address.
 * @property {string | null} notice Why there is none, or why the reader is in none any more.
 * @property {{name: string, class: string} | null} attending Who has this browser, in another class.
 * @property {boolean} has_history Whether this browser has games or progress.
 * @property {boolean} was_a_pupil Whether those are a pupil's, who may be somebody else.
 * @property {{owner: number, name: string | null, seen: number}[]} regulars Who else has used it.
 * @property {{code: string, name: string}[]} teaching
 * @property {boolean} is_guest
 */

const QUIET = { quiet: true }; // a refusal is shown under its form, where what was typed stays

/**
 * @param {(key: string) => string} t
 * @param {string | null} notice
 */
export const noticeOf = (t, notice) =>
  notice && h("p.warning", { role: "alert" }, t(`class.${notice}`));

/**
 * @param {Context} context
 * @param {Entrance} state
 */
export function createEntrance(context, state) {
  const { t } = context.link;
  const { asked, notice, is_guest: isGuest } = state;
  const element = [
    noticeOf(t, notice),
    ...regulars(context, state),
    h("h2", {}, asked ? t("class.join_named", asked) : t("class.pupil")),
    joiningForm(context, state),
    h("p.fine", {}, t("class.seen")),
    !asked && !isGuest && teachersCorner(context, state),
  ];
  return { element, draw() {} };
}

/**
 * The greeting of a pupil who has opened their return code.
 * @param {Context} context
 * @param {{returning: {code: string, name: string}}} state
 */
export function createReturn({ link }, { returning }) {
  const { t } = link;
  const accept = () => link.send("come_back", { code: returning.code });
  const element = [
    h("h2", {}, t("class.returning", returning)),
    h("p", {}, t("class.returning.about")),
    h(".choices", {}, h("button.plain.go", { onclick: accept }, t("class.i_am", returning))),
  ];
  return { element, draw() {} };
}

/**
 * @param {Context} context
 * @param {Entrance} state
 */
function regulars({ link }, state) {
  if (!state.regulars.length) return [];
  const { t } = link;
  const { when } = createFormats(link.language);
  const buttons = state.regulars.map(({ owner, name, seen }) => {
    const label = name ? t("class.i_am", { name }) : t("class.i_was_here", { when: when(seen) });
    return plain(label, () => link.send("take_turn", { owner }));
  });
  return [h("h2", {}, t("class.who")), h(".choices.regulars", {}, buttons)];
}

/**
 * @param {Context} context
 * @param {Entrance} state
 */
function joiningForm({ link, confirm }, state) {
  const { t } = link;
  const { asked, attending } = state;
  const typing = { autocapitalize: "characters", spellcheck: "false", hidden: Boolean(asked) };
  const code = nameField(t("class.code"), asked?.code, () => {}, typing);
  const remembered = state.was_a_pupil ? "" : link.recall("friends.name");
  const name = nameField(t("friends.your_name"), remembered, () => {});
  const status = h("p.status", { role: "status" });
  /** @type {boolean | null} A pupil's things are never taken for granted to be the reader's. */
  let mine = state.has_history && state.was_a_pupil ? null : true;

  /** @param {boolean} leaving */
  async function join(leaving) {
    const body = { code: code.value, name: name.value, mine, leaving };
    fill(status, (await link.send("join", body, QUIET)).text);
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (mine === null) fill(status, t("class.whose.needed"));
    else if (mine && attending) confirm("class.move", attending, () => join(true));
    else join(false);
  }

  const choices = [
    [true, attending ? t("class.i_am", attending) : t("class.whose.mine")],
    [false, t(attending ? "class.somebody_else" : "class.whose.other")],
  ];
  const question = t(attending ? "class.who" : "class.whose");
  const whose = segmented("whose", question, choices, mine, (/** @type {boolean} */ chosen) => {
    mine = chosen;
  });
  return h(
    "form.joining",
    { onsubmit: submit },
    attending && h("p.warning", {}, t("class.attending", attending)),
    state.has_history && whose,
    h(".inline", {}, code, name, h("button.plain.go", { type: "submit" }, t("class.join"))),
    status,
  );
}

/**
 * @param {Context} context
 * @param {Entrance} state
 */
function teachersCorner({ link }, { teaching }) {
  const { t } = link;
  const name = nameField(t("class.title"), "", () => {});
  const status = h("p.status", { role: "status" });

  /** @param {Event} event */
  async function create(event) {
    event.preventDefault();
    fill(status, (await link.send("create", { name: name.value }, QUIET)).text);
  }

  const button = h("button.plain.go", { type: "submit" }, t("class.create"));
  const classes = teaching.map((each) => plain(each.name, () => link.send("show", each)));
  return [
    h("h2", {}, t("class.teacher")),
    h("p", {}, t("class.teacher.about")),
    h("form.inline", { onsubmit: create }, name, button),
    status,
    h(".choices", {}, classes),
  ];
}
