// The sheet of saved games, for either table. The other end is cinco/ui/saves.py.
import { deletedList } from "cinco/common/deleted";
import { fill, h, iconButton } from "cinco/common/dom";
import { plain } from "cinco/common/fields";
import { packed } from "cinco/common/files";
import { createFormats } from "cinco/common/formats";

const QUIET = { quiet: true }; // a toast would lie under the dialog, so the sheet shows a refusal itself

/** `describe(match)` gives its { result, mark, name, details }, and any more `buttons` once it is over. A `tool` is one more button. */
export async function openSaves(context, describe, { said = "", pages = 1, deleted = null, progress = false, tool = null } = {}) {
  const { link, dialogs } = context;
  const { t } = link;
  const formats = createFormats(link.language);
  const reopen = (changes) => openSaves(context, describe, { pages, progress, tool, ...changes });
  const status = h("p.status", { role: "status" }, said);

  async function ask(type, body, then) {
    const { ok, value, text } = await link.send(type, body, QUIET);
    if (ok) then(value);
    else fill(status, text);
  }

  const download = (type, body = {}) => ask(type, body, (file) => link.download(file.name, file.text));

  async function load() {
    const [file] = picker.files;
    if (!file) return;
    const gzip = await packed(file).catch(() => null);
    picker.value = "";
    ask("upload", { gzip }, (done) => reopen({ said: t(done) }));
  }

  function row(listed) {
    const { result, mark, name, details, buttons = [] } = describe(listed);
    const match = listed.id;
    const facts = [...details, formats.when(listed.when), listed.imported && t("matches.imported"), `#${match.slice(0, 4)}`];
    const resume = plain(t("matches.resume"), () => (dialogs.close(), link.send("resume", { match })));
    const save = plain(t("export"), () => download("export", { match }));
    const remove = () => ask("delete", { match }, () => reopen({ said: t("matches.deleted", { name }), deleted: match }));
    return h(
      "li",
      { "data-result": result },
      h("b", {}, mark),
      h("span", {}, `${t(`matches.${result}`)} · ${name}`, h("small", {}, facts.filter(Boolean).join(" · "))),
      result === "open" ? resume : [...buttons, save],
      iconButton("bin", t("matches.delete"), remove),
    );
  }

  const picker = h("input", { type: "file", accept: ".json,.txt,application/json,text/plain", hidden: true, onchange: load });
  const undo = deleted && plain(t("matches.undo"), () => ask("undelete", { match: deleted }, () => reopen()));
  const { ok, value } = await link.send("history", { pages });
  if (!ok) return;
  dialogs.open("matches", t("matches"), [
    h(".saves-head", {}, status, undo, progress && plain(t("progress.export"), () => download("progress")), tool, plain(t("import"), () => picker.click()), picker),
    value.matches.length ? h("ul.matches", {}, value.matches.map(row)) : h("p", {}, t("matches.none")),
    deletedList(link, value.deleted, describe, (match) => ask("undelete", { match }, () => reopen({ said: t("matches.restored") }))),
    value.more && plain(t("matches.more"), () => reopen({ pages: pages + 1 })),
  ]);
  undo?.focus();
}
