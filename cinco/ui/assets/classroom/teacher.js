// The teacher's side of a class: its link, who is in and how each is doing, and the commonest mistakes.
import { h, iconButton, refill, set } from "cinco/common/dom";
import { plain } from "cinco/common/fields";
import { createShare, here } from "cinco/common/friends/share";

const COLUMNS = ["name", "lessons", "puzzles", "results", "commonest", "table"];
const MOTIVES_SHOWN = 6;

export function createTeacher({ link, confirm, dialogs }, first) {
  const { t } = link;
  const { code } = first.class;
  const send = (type, body) => link.send(type, { code, ...body });
  const [count, list, mistakes] = [h("h2"), h(".pupils", { tabindex: 0, role: "group", "aria-label": t("class.list") }), h(".commonest")];
  let pupils = [];

  async function download() {
    const { ok, value } = await send("download");
    if (ok) link.download(value.name, value.text, "text/csv");
  }

  /** Only those who are here are paired. If some of them are still playing, the teacher chooses. */
  function pair() {
    const present = pupils.filter((each) => each.here);
    const free = present.filter(({ table }) => !table || table.over);
    if (free.length === present.length) return send("pair");
    const choice = (key, everyone) => plain(t(key, { count: free.length }), () => (dialogs.close(), send("pair", { everyone })));
    dialogs.open("resign", t("class.pair"), [h("p", {}, t("class.pair.about")), h(".choices", {}, free.length > 0 && choice("class.pair.free", false), choice("class.pair.everyone", true))]);
  }

  async function helpReturn(pupil, name) {
    const { ok, value } = await send("help_return", { pupil, here: here() });
    if (!ok || !value) return;
    const ticket = createShare(t, h("p", {}, t("class.code"), " ", h("b.class-code", {}, value.code)), h("p", {}, t("class.return.about", { name })));
    ticket.show(value);
    dialogs.open("return", t("class.return", { name }), ticket.element);
  }

  const pairing = h("button.plain.go", { onclick: pair }, t("class.pair"));
  const share = createShare(
    t,
    h("p", {}, t("class.code"), " ", h("b.class-code", {}, code)),
    h(".choices", {}, pairing, plain(t("class.download"), download), plain(t("class.change_code"), () => confirm("class.change_code", {}, () => send("change_code"))), plain(t("class.others"), () => link.send("show", { code: "" })), plain(t("class.delete"), () => confirm("class.delete", first.class, () => send("delete")))),
  );
  send("link", { here: here() }).then(({ ok, value }) => ok && share.show(value));

  function row({ id, name, here: present, lessons, puzzles, won, lost, mistakes: [worst], table }) {
    const against = table && t(table.over ? "class.played" : "class.playing", { name: table.friend === null ? "El Cuervo" : table.friend || "…", score: table.score.join("–") });
    const dot = h("span.presence", { role: "img", "aria-label": t(present ? "class.here" : "class.away"), "data-present": String(present) });
    const cells = [`${lessons}/${link.constants.lessons}`, `${puzzles}`, `${won}–${lost}`, worst ? t(`theme.${worst[0]}`) : "—", against || "—"];
    const remove = iconButton("bin", t("class.remove.named", { name }), () => confirm("class.remove", { name }, () => send("remove", { pupil: id })));
    return h("tr", {}, h("th", { scope: "row" }, dot, name), cells.map((cell) => h("td", {}, cell)), h("td", {}, h(".row-tools", {}, iconButton("lock", t("class.return", { name }), () => helpReturn(id, name)), remove)));
  }

  function draw(state) {
    pupils = state.pupils.toSorted((a, b) => a.name.localeCompare(b.name, link.language));
    count.textContent = t("class.count", { count: pupils.length, here: pupils.filter((each) => each.here).length });
    set(pairing, { "aria-disabled": String(!pupils.some((each) => each.here)) });
    const head = h("tr", {}, COLUMNS.map((name) => h("th", { scope: "col" }, t(`class.column.${name}`))), h("td"));
    refill(list, pupils, () => (pupils.length ? h("table", {}, h("thead", {}, head), h("tbody", {}, pupils.map(row))) : h("p", {}, t("class.empty"))));
    const motives = state.mistakes.slice(0, MOTIVES_SHOWN);
    const bar = ([motive, times]) => h("li", { style: `--share:${times / motives[0][1]}` }, t(`theme.${motive}`), h("b", {}, times));
    refill(mistakes, motives, () => [h("h2", {}, t("class.mistakes")), motives.length ? h("ol", {}, motives.map(bar)) : h("p", {}, t("class.mistakes.none"))]);
  }

  return { element: [share.element, h(".class-report", {}, h("div", {}, count, list), mistakes)], draw };
}
