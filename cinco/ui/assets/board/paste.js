// The sheet on which deals played with real cards are typed or pasted, to be reviewed.
import { fill, h } from "cinco/common/dom";
import { packed } from "cinco/common/files";

const DRAFT = "lines.draft";

/**
 * @param {any} context The board's.
 * @param {(said: string) => void} onImported Called with the sentence that says how it went.
 */
export function openPaste({ t, link, dialogs }, onImported) {
  const status = h("p.status", { role: "alert" });
  const typed = h("textarea", {
    rows: 4,
    "aria-label": t("lines.text"),
    placeholder: t("lines.example"),
    autocapitalize: "off",
    spellcheck: "false",
    oninput: () => link.remember(DRAFT, typed.value),
  });
  typed.value = String(link.recall(DRAFT) ?? "");
  let sending = false;

  /** @param {Event} event */
  async function send(event) {
    event.preventDefault();
    if (sending) return;
    if (!typed.value.trim()) {
      fill(status, t("lines.empty"));
      return;
    }
    sending = true;
    const gzip = await packed(new Blob([typed.value]));
    const { ok, value, text } = await link.send("upload", { gzip }, { quiet: true });
    sending = false;
    if (ok) {
      link.remember(DRAFT, "");
      onImported(t(value));
    } else {
      fill(status, text);
      status.scrollIntoView({ block: "nearest" });
    }
  }

  const save = h("button.plain.go", {}, t("lines.save"));
  save.type = "submit";
  dialogs.open("paste", t("lines.paste"), [
    h("form.lines", { onsubmit: send }, h("p", {}, t("lines.about")), typed, [
      h(".lines-foot", {}, status, save),
      h("p.lines-help", {}, t("lines.help")),
    ]),
  ]);
}
