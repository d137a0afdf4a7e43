// A link to hand to somebody else: as text to copy, and as a QR code.
import { fill, h } from "cinco/common/dom";
import { randomName } from "cinco/common/storage";

/** The page's address, from which the server makes the link. */
export const here = () => location.origin + location.pathname;

export const nameField = (label, value, onchange, more = {}) =>
  h("input", { type: "text", "aria-label": label, placeholder: label, value, maxlength: 24, autocomplete: "off", onchange: ({ target }) => onchange(target.value), ...more });

/** `more` goes beside the code, under the link. */
export function createShare(t, ...more) {
  const id = `shared-link-${randomName(4)}`; // a page may show two
  const text = h("input", { type: "text", id, readonly: true, onfocus: () => text.select() });
  const [code, warning] = [h(".qr"), h("p.warning", { hidden: true }, t("friends.local"), " ", h("code", {}, "cinco play --host 0.0.0.0"))];
  const button = h("button.plain.go", { onclick: copy }, t("friends.copy"));

  /** Plain HTTP on a home network has no clipboard API, and there the older way still works. */
  async function copy() {
    text.select();
    const copied = navigator.clipboard ? await navigator.clipboard.writeText(text.value).then(() => true, () => false) : document.execCommand("copy");
    if (copied) fill(button, t("friends.copied"));
  }

  function show({ url, qr, local }) {
    if (text.value === url) return;
    text.value = url;
    warning.hidden = !local;
    fill(button, t("friends.copy"));
    fill(code, h("img", { src: qr, alt: t("friends.qr") }));
  }

  const line = h(".inline", {}, h("label", { for: id }, t("friends.link")), text, button);
  return { element: h(".share", {}, code, h(".beside", {}, line, warning, more)), show };
}
