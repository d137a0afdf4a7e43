// The note that tells of a match waiting elsewhere. The other end is cinco/ui/server/herald.py.
import { fill, h } from "cinco/common/dom";

/**
 * @typedef {object} Summons
 * @property {string} match
 * @property {string} text
 * @property {string | null} href Where the match is, unless it was called off.
 * @property {string} go The label of the link.
 * @property {string} dismiss The label of the button that closes the note.
 */

/**
 * Makes the note, which stays until it is followed or closed.
 * @param {(match: string) => void} onDismiss
 */
export function createSummons(onDismiss) {
  const element = h(".shell-summons", { role: "alert" });
  let shown = "null";

  /** @param {Summons | null} summons */
  function show(summons) {
    if (JSON.stringify(summons) === shown) return;
    shown = JSON.stringify(summons);
    if (!summons) {
      fill(element);
      return;
    }
    const close = () => {
      fill(element);
      onDismiss(summons.match);
    };
    fill(
      element,
      h("span", {}, summons.text),
      summons.href && h("a", { href: summons.href }, summons.go),
      h("button.shell-close", { "aria-label": summons.dismiss, onclick: close }, "×"),
    );
  }

  return { element, show };
}
