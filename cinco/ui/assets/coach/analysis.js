// The analysis board: any position, by hand or from its text, with the value of every move.
import { editor, textOf, without } from "cinco/coach/editor";
import { addressAs, button, linkTo, createLayout, redraw, switches } from "cinco/coach/layout";
import { createPositionView } from "cinco/coach/position_view";
import { advised, circumstances, outlook, valueList } from "cinco/coach/values";
import { fill, h, rankOf, set } from "cinco/common/dom";
import { latestOnly, poll } from "cinco/common/polling";

const EXAMPLE = "hand 1 4 9 / up 7 / rival 3 / last draw steal";
const TAPPED = { centre: "face_up", rival: "known", pile: "discards" };

/** A pasted link stands for its position. */
const textIn = (typed) => (typed.includes("position=") && new URLSearchParams(typed.trim().split("?").at(-1)).get("position")) || typed;

export function start(link) {
  let [shown, fields, trouble, draw] = [null, null, null, null];
  let [typed, tab, zone, refined, sharing] = [link.query.get("position") ?? EXAMPLE, "values", "hand", false, null];
  const newest = latestOnly();

  /** A refused position leaves the last good one on the felt, and its text in the box. */
  async function analyse(text) {
    const wanted = newest();
    [typed, sharing] = [text, null];
    const answer = await link.send("position", { text }, { quiet: true });
    const fallback = !answer.ok && !shown && (await link.send("position", { text: EXAMPLE }));
    if (!wanted()) return;
    trouble = answer.ok ? null : answer.text;
    if (answer.ok || fallback.ok) [shown, refined] = [answer.value ?? fallback.value, false];
    fields = answer.ok ? shown.fields : (fields ?? shown?.fields);
    if (answer.ok) addressAs({ position: (typed = shown.text) });
    draw(true);
    const better = answer.ok && (await poll(link, "refine", { text }, { wanted }));
    if (!better?.ok) return;
    [shown.hint, refined] = [better.value, true];
    draw(false, tab === "editor");
  }

  function change(some) {
    fields = { ...fields, ...some };
    analyse(textOf(fields));
  }

  function onTap(place, card) {
    if (place === "own" && tab === "editor") return change({ hand: without(fields.hand, rankOf(card)) });
    [tab, zone] = ["editor", TAPPED[place] ?? "hand"];
    draw();
  }

  function build(context) {
    const { t, words } = context;
    const playOut = h("a.plain.go", {}, t("analysis.play"));
    const felt = createPositionView(context, h(".bar", {}, playOut, button("share", t("analysis.share"), share)));
    const box = h("input", { type: "text", name: "position", "aria-label": t("analysis.text"), autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
    const onsubmit = (event) => (event.preventDefault(), analyse(textIn(box.value)));
    const form = h("form.inline.top", { onsubmit }, box, h("button.plain", { type: "submit" }, t("analysis.go")));
    const [notice, tabs] = [h(".notice", { role: "alert" }), h(".tabbed")];
    const body = h(".leaf", { tabindex: 0, role: "group", "aria-label": t("analysis") });

    /** A phone on the home network has no clipboard API, so the link is also shown, selected. */
    async function share() {
      if (!shown) return;
      const address = new URL(linkTo(location.pathname, shown.text), location.href).href;
      const copied = await navigator.clipboard?.writeText(address).then(() => true, () => false);
      sharing = { address, copied };
      draw();
      notice.querySelector("input").select();
    }

    function values() {
      const { hint } = shown;
      const source = refined ? t("guide.source.refined", { count: hint.rollouts }) : t("guide.source.refining");
      return [
        advised(context, hint),
        ...outlook(context, hint),
        h("p", {}, t("guide.rival_five_now", { chance: words.percent(hint.rival_five) })),
        ...valueList(context, hint.actions),
        h("p.source", { "data-status": refined ? "refined" : "refining" }, source),
        h("p.fine", {}, t("analysis.legend")),
      ];
    }

    function drawNotice() {
      const address = sharing && h("input", { type: "text", readonly: true, value: sharing.address });
      const shared = sharing && h("label.shared", {}, t(sharing.copied ? "analysis.copied" : "analysis.copy"), h(".inline", {}, address));
      const wanted = JSON.stringify([trouble, sharing]);
      if (notice.shown !== wanted) fill(notice, trouble && h("p.trouble", {}, trouble), shared).shown = wanted;
    }

    /** With `feltOnly`, a list that the reader has open in the editor stays open. */
    draw = (retype = false, feltOnly = false) => {
      if (retype) box.value = typed;
      drawNotice();
      if (!shown) return fill(body, !trouble && h("p.why", {}, t("desk.thinking")));
      const { score, target } = shown.fields;
      const line = [circumstances(context, shown), score && t("analysis.score", { mine: score[0], theirs: score[1], target })].filter(Boolean).join(" ");
      felt.show({ position: shown.position, marks: trouble ? [] : shown.hint.actions, line, onTap });
      set(felt.element, { "data-stale": Boolean(trouble) });
      set(playOut, { href: linkTo("playout", shown.text) });
      if (feltOnly) return;
      redraw(tabs, switches("tab", ["values", "editor"].map((name) => [name, t(`analysis.tab.${name}`)]), tab, (name) => ((tab = name), draw())));
      if (tab === "editor") redraw(body, editor(context, fields, change, zone, (name) => ((zone = name), draw())));
      else redraw(body, trouble ? h("p.fine", {}, t("analysis.syntax")) : values());
    };
    draw(true);
    return { felt: felt.element, paper: [form, notice, tabs, body], press: felt.press };
  }

  const root = createLayout(link, "analysis", build);
  link.on("language", () => trouble && analyse(typed));
  analyse(typed);
  return root;
}
