// The sheet that shows a finished game as lines, to copy or to save.
import { fill, h } from "cinco/common/dom";

/**
 * @param {any} context The review's.
 * @param {{ name: string, text: string }} file
 */
export function openLines({ t, link, dialogs }, file) {
  const shown = h("textarea", { rows: 6, readonly: true, "aria-label": t("lines.text") });
  shown.value = file.text;
  const status = h("p.status", { role: "status" });

  /** It does without the clipboard API, which plain HTTP on a home network lacks. */
  function copy() {
    shown.select();
    fill(status, t(document.execCommand("copy") ? "lines.copied" : "lines.selected"));
  }

  const save = () => link.download(file.name, file.text, "text/plain");
  dialogs.open("lines", t("lines.copy_out"), [
    h(".lines", {}, h("p", {}, t("lines.copy_about")), shown, [
      h(".lines-foot", {}, status, [
        h("button.plain", { onclick: save }, t("lines.download")),
        h("button.plain.go", { onclick: copy }, t("lines.copy")),
      ]),
    ]),
  ]);
}
