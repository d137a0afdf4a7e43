// The beats of a page of plain Panel objects. The other end is cinco/ui/doorbell.py.
import { createSummons } from "cinco/common/connection/summons";
import { h } from "cinco/common/dom";
import { ownerToken } from "cinco/common/storage";
import { guardTaps } from "cinco/common/taps";

const BEAT_MS = 5000;

/** @param {{model: any}} context Panel's. */
export function render({ model }) {
  /** @param {string} dismissed */
  function beat(dismissed = "") {
    if (document.visibilityState !== "visible") return;
    model.send_msg([ownerToken(), document.documentElement.lang, dismissed]);
  }

  const summons = createSummons(beat);
  const beating = setInterval(() => beat(), BEAT_MS);
  model.on("remove", () => clearInterval(beating));
  model.on("msg:custom", (/** @type {any} */ news) => {
    if (news.restart) location.reload();
    else summons.show(news.summons);
  });
  guardTaps(document);
  return h(".shell-notices", {}, summons.element);
}
