// The bar of actions, with «Listo» at its end.
import { fill, h, icon, set, trueOrNull } from "cinco/common/dom";

export const ACTIONS = ["draw", "steal", "replace", "discard", "pass", "call"];

export function createControls({ t }, { onKind, onDone, onCancel }, ...extras) {
  const button = (kind, key, onclick) =>
    h(
      "button.action",
      { "data-kind": kind, "aria-keyshortcuts": key, title: `${t(`action.${kind}`)} (${key})`, onclick },
      icon(kind === "choose" ? "done" : kind),
      h("span.label", {}, t(`short.${kind}`)),
      h("span.badge"),
    );
  const buttons = Object.fromEntries(ACTIONS.map((kind, i) => [kind, button(kind, String(i + 1), () => onKind(kind))]));
  buttons.done = button("done", "0", onDone);
  buttons.choose = button("choose", "0", onDone); // declines an offer, and stands in for «Listo» meanwhile
  const cancel = h("button.action.cancel", { hidden: true, onclick: onCancel }, icon("close"), h("span.label", {}, t("cancel")));
  const element = h(".bar", { role: "group", "aria-label": t("actions") }, Object.values(buttons), cancel, extras);

  // aria-disabled rather than disabled: the focus stays, and a tap can say why not.
  function draw({ legal, barred, chosen, ready, cancellable, offered }) {
    const hidden = { call: !legal.includes("call"), done: cancellable || offered, choose: cancellable || !offered };
    cancel.hidden = !cancellable;
    for (const [kind, target] of Object.entries(buttons)) {
      const shown = kind === "draw" && legal.includes("refill") ? "refill" : kind;
      const allowed = kind === "done" ? ready : legal.includes(shown);
      const name = kind === barred ? t("action.barred", { action: t(`action.${kind}`) }) : t(`action.${shown}`);
      fill(target.querySelector(".label"), t(`short.${shown}`));
      set(target, {
        "aria-label": name,
        "aria-disabled": String(!allowed),
        "aria-pressed": trueOrNull(kind === chosen),
        "data-barred": kind === barred,
        hidden: hidden[kind],
      });
    }
  }

  return { element, buttons, draw };
}
