// The class: the way in, a pupil's place, or the teacher's list. The server says which.
import { createEntrance, createReturn, noticeOf } from "cinco/classroom/entrance";
import { createTeacher } from "cinco/classroom/teacher";
import icons from "cinco/common/art/icons.svg";
import backdrop from "cinco/common/art/tavern.svg";
import { createDialogs } from "cinco/common/dialogs";
import { fill, h, icon, markup, refill, set } from "cinco/common/dom";
import { plain } from "cinco/common/fields";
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

  function pupil(_, first) {
    const [table, figures] = [h(".choices"), h("dl.figures")];
    const way = (href, name, key) => h("a.way", { href }, icon(name), t(key));
    const leave = plain(t("class.leave"), () => confirm("class.leave", {}, () => link.send("leave")));
    const hello = h(".class-hello", {}, h("h2", {}, t("class.hello", first.me)), plain(t("class.step_aside", first.me), () => link.send("step_aside")));
    const ways = h("nav.ways", {}, way(first.lesson ? `./?lesson=${first.lesson}` : "./?lessons", "manual", "class.go.lessons"), way("puzzles", "puzzle", "class.go.puzzles"), way("./", "call", "class.go.play"));

    function draw({ me, match }) {
      const open = me.table && !me.table.over;
      if (open && match !== first.match) location.assign(`./?match=${match}`);
      const against = open && (me.table.friend === null ? "El Cuervo" : me.table.friend || "…");
      refill(table, [match, against], () => open && h("a.plain.go", { href: `./?match=${match}` }, t("class.go.table", { name: against })));
      const shown = { lessons: `${me.lessons}/${link.constants.lessons}`, puzzles: `${me.puzzles}`, results: `${me.won}–${me.lost}` };
      refill(figures, shown, () => Object.entries(shown).map(([name, value]) => h("div", {}, h("dt", {}, t(`class.column.${name}`)), h("dd", {}, value))));
      first = { match };
    }
    return { element: [noticeOf(t, first.notice), hello, table, ways, figures, h(".class-foot", {}, h("p.fine", {}, t("class.seen")), leave)], draw };
  }

  function show(state) {
    const build = state.pupils ? createTeacher : state.me ? pupil : state.returning ? createReturn : createEntrance;
    // A view draws these afresh by itself. For any other change it is built again.
    const { pupils, mistakes, me, match, ...fixed } = state;
    const now = JSON.stringify([Boolean(pupils), me?.id, me?.name, fixed, link.language]);
    if (now !== kind) {
      [kind, view] = [now, build({ link, confirm, dialogs }, state)];
      const [other, title] = [link.language === "es" ? "en" : "es", state.class?.name ?? t("class")];
      const home = h("a.round", { href: "./", "aria-label": t("class.menu"), title: t("class.menu") }, icon("menu"));
      fill(top, home, h("h1", {}, title), h("button.round", { lang: other, onclick: () => link.setLanguage(other) }, other.toUpperCase()));
      fill(set(paper, { "aria-label": title, "data-teacher": Boolean(state.pupils) }), view.element);
      set(room, { lang: link.language });
      const code = (state.class ?? state.asked ?? state.returning)?.code;
      if (state.notice !== "unknown") history.replaceState(null, "", code ? `?code=${code}` : location.pathname);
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
