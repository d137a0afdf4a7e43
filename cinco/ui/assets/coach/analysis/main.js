// The analysis board: a line with its variations, stepped through beside the value of every move.
//
// `session` holds the study and changes it. This file lays out the paper, and hands the study to
// `felt`, `score_sheet` and `findings`.
import { createFelt } from "cinco/coach/analysis/felt";
import { createFindings } from "cinco/coach/analysis/findings";
import { scoreSheet } from "cinco/coach/analysis/score_sheet";
import { createSession } from "cinco/coach/analysis/session";
import { openNewDeal, openSharing } from "cinco/coach/analysis/sheets";
import { editor, textOf, without } from "cinco/coach/editor";
import { button, createLayout, redraw, switches } from "cinco/coach/layout";
import { fill, h, iconButton, rankOf, refill, set } from "cinco/common/dom";
import { pressed } from "cinco/common/keys";

/** @import { Context, Link, Study } from "./types.d.ts" */

const TABS = ["values", "moves", "editor"];
/** @type {Record<string, string>} The editor's zone for each place on the felt. */
const ZONES = { centre: "face_up", rival: "known", pile: "discards" };
const ARROWS = [
  { name: "start", sign: "«", steps: -Infinity, key: "home" },
  { name: "back", sign: "‹", steps: -1, key: "arrowleft" },
  { name: "forward", sign: "›", steps: 1, key: "arrowright" },
  { name: "end", sign: "»", steps: Infinity, key: "end" },
];

/** @param {Link} link */
export function start(link) {
  let page = { draw() {}, drawFigures() {} };
  const session = createSession(link, {
    onChange: () => page.draw(),
    onFigures: () => page.drawFigures(),
  });
  // What outlasts a change of language. `fields` is the editor's position, even a refused one.
  const kept = { tab: "values", zone: "hand", fields: null };
  const root = createLayout(link, "analysis", (/** @type {Context} */ context) => {
    const built = createPage(context, session, kept);
    page = built;
    built.draw();
    return built;
  });
  session.readAddress();
  return root;
}

/**
 * @param {Context} context
 * @param {ReturnType<typeof createSession>} session
 * @param {{ tab: string, zone: string, fields: Study["fields"] | null }} kept
 */
function createPage(context, session, kept) {
  const { t } = context;
  const { state, appraisal } = session;
  const felt = createFelt(context, { onStep: session.play, onNextDeal: () => newDeal(null) });
  const findings = createFindings(context, () => newDeal(state.study?.opening ?? null));

  const box = createTextBox(context);
  const form = h("form.inline.top", {}, box, h("button.plain", { type: "submit" }, t("study.go")));
  form.addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    session.type(box.value);
  });
  const notice = h(".notice", { role: "alert" });
  const goal = h(".goal");
  const tabs = h(".study-tabs");
  const other = h(".findings");
  const rows = h(".rows");
  const pruning = h(".pruning");
  const arrows = ARROWS.map(({ name, sign, steps }) => {
    const label = t(`arrow.${name}`);
    const attributes = { "data-step": name, "aria-label": label, title: label };
    return h("button.plain", { ...attributes, onclick: () => session.move(steps) }, sign);
  });
  const playOut = h("a.plain.go", { title: t("study.play_out.about") }, t("study.play_out"));
  const scrolling = { tabindex: 0, role: "group" };
  const body = h(
    ".study",
    {},
    tabs,
    h(".leaf.score-sheet", { ...scrolling, "aria-label": t("tab.moves") }, rows, pruning),
    h(".arrows", { "data-repeats": true }, arrows),
    h(
      ".leaf.main-leaf",
      { ...scrolling, "aria-label": t("analysis") },
      notice,
      goal,
      findings.element,
      other,
    ),
    h(
      ".study-tools",
      {},
      button("new", t("study.new"), () => newDeal(null)),
      button("share", t("share.title"), share),
      playOut,
    ),
  );

  /** @param {string | null} position The one whose history is to be entered, if any. */
  function newDeal(position) {
    if (!state.study) return;
    const { fields, ending } = state.study;
    let score = ending?.score ?? fields.score;
    if (ending?.match_is_over) score = [0, 0];
    openNewDeal(context, { ...fields, score: position ? fields.score : score }, (line) => {
      kept.tab = "values";
      return session.begin(line, position);
    });
  }

  function share() {
    if (!state.study) return;
    openSharing(context, new URL(`?${state.study.query}`, location.href).href, state.study.whole);
  }

  /** @param {Partial<Study["fields"]>} some */
  function editPosition(some) {
    if (!kept.fields) return;
    kept.fields = { ...kept.fields, ...some };
    session.edit(textOf(kept.fields));
    drawStudy(); // or a tap made before the server answers would undo this one
  }

  /** @param {string} place @param {string} card */
  function onEditorsTap(place, card) {
    if (place === "own") return editPosition({ hand: without(kept.fields?.hand, rankOf(card)) });
    choose({ zone: ZONES[place] ?? "hand" });
  }

  /** @param {{ tab?: string, zone?: string }} choice */
  function choose(choice) {
    Object.assign(kept, choice);
    drawStudy();
  }

  function draw() {
    box.value = state.typed;
    if (state.typed.includes(":")) box.scrollLeft = box.scrollWidth; // a line's latest moves
    if (state.trouble && kept.tab === "moves") kept.tab = "values";
    if (!state.trouble || !kept.fields) kept.fields = state.study?.fields ?? null;
    refill(notice, state.trouble, () => state.trouble && h("p.trouble", {}, state.trouble));
    drawStudy();
  }

  function drawStudy() {
    const { study, trouble } = state;
    const isEditing = kept.tab === "editor";
    const names = TABS.map((name) => [name, t(`tab.${name}`)]);
    redraw(
      tabs,
      switches("tab", names, kept.tab, (/** @type {string} */ tab) => choose({ tab })),
    );
    set(body, { "data-tab": kept.tab });
    findings.element.hidden = isEditing || Boolean(trouble);
    if (!study) return void fill(other, !trouble && h("p.why", {}, t("desk.thinking")));

    felt.show(study, isEditing ? onEditorsTap : null);
    set(felt.element, { "data-stale": Boolean(trouble) });
    const onZone = (/** @type {string} */ zone) => choose({ zone });
    if (isEditing) redraw(other, editor(context, kept.fields, editPosition, kept.zone, onZone));
    else
      fill(
        other,
        trouble && [
          h("p.fine", {}, t("study.syntax.line")),
          h("p.fine", {}, t("study.syntax.position")),
        ],
      );
    refill(
      goal,
      state.goal,
      () =>
        state.goal && [
          h("p", {}, t("study.goal"), " ", h("b", {}, state.goal)),
          iconButton("close", t("close"), session.dropGoal),
        ],
    );
    drawControls(study);
    drawFigures();
    rows.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Study} study */
  function drawControls({ lines, branch, step, ending, query }) {
    const isAtStart = step === lines[0].fork;
    const isAtEnd = step === lines[branch].steps.length;
    for (const [index, arrow] of arrows.entries()) {
      set(arrow, { "aria-disabled": String(ARROWS[index].steps < 0 ? isAtStart : isAtEnd) });
    }
    set(playOut, { href: ending ? null : `playout?${query}`, "aria-disabled": ending && "true" });
    redraw(
      pruning,
      branch > 0 && button("promote", t("sheet.promote"), session.promote),
      !isAtStart && button("delete", t("sheet.delete"), session.deleteStep),
      h("p.fine", {}, t("sheet.about")),
    );
  }

  function drawFigures() {
    const { study, trouble } = state;
    if (!study) return;
    const refined = appraisal.refinedHint(study);
    const hint = refined ?? study.decision?.hint;
    felt.mark(study.awaits === "me" && !trouble ? hint?.actions : []);
    findings.show(study, refined);
    for (const part of [felt.element, body]) set(part, { "data-provisional": !refined });

    const gradesOf = (/** @type {number} */ branch) => appraisal.gradesOf(study, branch);
    // Rows are replaced only if they change, so that a tap in progress keeps its button.
    const shown = JSON.stringify([
      study.query,
      gradesOf(study.branch).map((grade) => (grade === "good" ? null : grade)),
    ]);
    if (shown !== rowsShown) redraw(rows, scoreSheet(context, study, gradesOf, session.go));
    rowsShown = shown;
  }
  let rowsShown = "";

  const keys = {
    ...Object.fromEntries(ARROWS.map(({ key, steps }) => [key, () => session.move(steps)])),
    arrowup: () => session.switchLine(-1),
    arrowdown: () => session.switchLine(1),
  };
  /** @param {string} key */
  const press = (key) => pressed(keys, key) || felt.press(key);
  return { felt: felt.element, paper: [form, body], press, draw, drawFigures };
}

/** @param {Context} context */
function createTextBox({ t }) {
  const attributes = {
    type: "text",
    name: "position",
    "aria-label": t("study.text"),
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  };
  return /** @type {HTMLInputElement} */ (h("input", attributes));
}
