// One modal sheet of paper at a time. The browser's dialog keeps the focus in, and Escape closes it.
import { fill, focused, h, iconButton, set } from "cinco/common/dom";

export function createDialogs(t, onChange) {
  const element = h("dialog.sheet", { "aria-labelledby": "sheet-title" });
  let name = null;

  function become(next) {
    name = next;
    set(element, { "data-name": name });
    onChange(name);
  }

  function open(next, title, content) {
    const heading = h("h2", { id: "sheet-title" }, title);
    const body = h(".sheet-body", { tabindex: 0, role: "group", "aria-labelledby": "sheet-title" }, content);
    fill(element, h("header", {}, heading, iconButton("close", t("close"), close)), body);
    if (!element.open) element.showModal();
    body.focus();
    become(next);
  }

  function close() {
    element.close();
    if (name) closed();
  }

  /** The browser gives the focus back to the opener, unless that has gone or there was none. */
  function closed() {
    become(null);
    const held = focused(element);
    if (held && held !== document.body && !element.contains(held)) return;
    [...element.parentNode.querySelectorAll("button, a[href]")].find((each) => each.offsetParent)?.focus({ preventScroll: true });
  }

  /** A reconnection moves the page, and a moved dialog is modal no more. */
  function raise() {
    if (!name || !element.isConnected || element.matches(":modal")) return;
    element.close();
    element.showModal();
  }

  // The event comes late: another sheet may have opened since.
  element.addEventListener("close", () => !element.open && name && closed());
  element.addEventListener("click", (event) => event.target === element && close());
  return { element, open, close, raise, current: () => name };
}
