// The class: the way in, a pupil's place, or the teacher's list. The server says which.
import { createTeacher } from "cinco/classroom/teacher";
import icons from "cinco/common/art/icons.svg";
import backdrop from "cinco/common/art/tavern.svg";
import { createDialogs } from "cinco/common/dialogs";
import { fill, h, icon, markup, refill, set } from "cinco/common/dom";
import { plain } from "cinco/common/fields";
import { nameField } from "cinco/common/friends/share";
import { guardTaps } from "cinco/common/taps";

const LOOK_MS = 2000;

export function start(link) {
  const { t } = link;
  const [top, paper] = [h("header.class-top"), h("section.class-paper", { tabindex: 0 })];
  const dialogs = createDialogs(t, () => {});
  const room = h(".room.classroom", {}, top, paper, dialogs.element);
  const root = h(".tavern", { role: "main" }, markup(icons), h(".backdrop", { "aria-hidden": "true" }, markup(backdrop)), room);
  let [kind, view] = [null, null];

  function confirm(key, blanks, then) {
    const sure = h("button.plain.sure", { onclick: () => (dialogs.close(), then()) }, t(key));
    dialogs.open("resign", t(key), [h("p", {}, t(`${key}.about`, blanks)), h(".choices", {}, plain(t("class.cancel"), dialogs.close), sure)]);
  }

  /** Its refusal is shown under it, and what was typed stays. */
  function form(type, fields, label) {
    const status = h("p.status", { role: "status" });
    async function submit(event) {
      event.preventDefault();
      const body = Object.fromEntries(Object.entries(fields).map(([name, input]) => [name, input.value]));
      fill(status, (await link.send(type, body, { quiet: true })).text);
    }
    return [h("form.inline", { onsubmit: submit }, Object.values(fields), h("button.plain.go", { type: "submit" }, label)), status];
  }

  function entrance({ asked, gone, teaching }) {
    const code = nameField(t("class.code"), asked?.code, () => {}, { autocapitalize: "characters", spellcheck: "false", hidden: Boolean(asked) });
    const joining = form("join", { code, name: nameField(t("friends.your_name"), link.recall("friends.name"), () => {}) }, t("class.join"));
    const classes = teaching.map((each) => plain(each.name, () => link.send("show", each)));
    const element = [
      gone && h("p.warning", { role: "alert" }, t("class.unknown")),
      h("h2", {}, asked ? t("class.join_named", asked) : t("class.pupil")),
      h("p", {}, t("class.seen")),
      joining,
      !asked && [h("h2", {}, t("class.teacher")), h("p", {}, t("class.teacher.about")), ...form("create", { name: nameField(t("class.title"), "", () => {}) }, t("class.create")), h(".choices", {}, classes)],
    ];
    return { element, draw() {} };
  }

  function pupil(first) {
    const [table, figures] = [h(".choices"), h("dl.figures")];
    const way = (href, name, key) => h("a.way", { href }, icon(name), t(key));
    const leave = plain(t("class.leave"), () => confirm("class.leave", {}, () => link.send("leave")));
    const ways = h("nav.ways", {}, way("./?lesson=sum", "manual", "class.go.lessons"), way("puzzles", "puzzle", "class.go.puzzles"), way("./", "call", "class.go.play"));

    function draw({ me, match }) {
      const open = me.table && !me.table.over;
      if (open && match !== first.match) location.assign(`./?match=${match}`);
      const against = open && (me.table.friend === null ? "El Cuervo" : me.table.friend || "…");
      refill(table, [match, against], () => open && h("a.plain.go", { href: `./?match=${match}` }, t("class.go.table", { name: against })));
      const shown = { lessons: `${me.lessons}/${link.constants.lessons}`, puzzles: `${me.puzzles}`, results: `${me.won}–${me.lost}` };
      refill(figures, shown, () => Object.entries(shown).map(([name, value]) => h("div", {}, h("dt", {}, t(`class.column.${name}`)), h("dd", {}, value))));
      first = { match };
    }
    return { element: [h("h2", {}, t("class.hello", first.me)), table, ways, figures, h(".class-foot", {}, h("p.fine", {}, t("class.seen")), leave)], draw };
  }

  function show(state) {
    const build = state.pupils ? (first) => createTeacher({ link, confirm }, first) : state.me ? pupil : entrance;
    const now = JSON.stringify([Boolean(state.pupils), state.class, state.me?.name, state.asked, state.gone, state.teaching, link.language]);
    if (now !== kind) {
      [kind, view] = [now, build(state)];
      const [other, title] = [link.language === "es" ? "en" : "es", state.class?.name ?? t("class")];
      const home = h("a.round", { href: "./", "aria-label": t("class.menu"), title: t("class.menu") }, icon("menu"));
      fill(top, home, h("h1", {}, title), h("button.round", { lang: other, onclick: () => link.setLanguage(other) }, other.toUpperCase()));
      fill(set(paper, { "aria-label": title, "data-teacher": Boolean(state.pupils) }), view.element);
      set(room, { lang: link.language });
      const code = (state.class ?? state.asked)?.code;
      if (!state.gone) history.replaceState(null, "", code ? `?code=${code}` : location.pathname);
    }
    view.draw(state);
  }

  async function look() {
    if (document.visibilityState === "visible" && link.state?.class) await link.send("look", {}, { quiet: true });
    setTimeout(look, LOOK_MS);
  }

  link.on("state", show);
  guardTaps(root);
  look();
  return root;
}
