// The puzzles: one at a time on the felt, all of them to choose from, or the reader's own mistakes.
import { addressAs, button, linkTo, createLayout, redraw, switches } from "cinco/coach/layout";
import { createPositionView } from "cinco/coach/position_view";
import { drawQuiz, newQuiz } from "cinco/coach/quiz";
import { circumstances } from "cinco/coach/values";
import { fill, h } from "cinco/common/dom";
import { pressed } from "cinco/common/keys";
import { latestOnly, poll } from "cinco/common/polling";

const LEVELS = ["easy", "medium", "hard"];
const EARLIER = "puzzles.solved.1"; // where a browser kept the solved positions' texts, before the store did
const SIGNS = { first_try: "✓", solved: "✓", later: "↻", failed: "✗", missed: "✗" };
const REVIEW_PAUSE_MS = 500;
const WAITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

export function start(link) {
  let [puzzles, current, quiz, trouble, draw] = [[], null, null, null, null];
  let [standing, gained] = [{ results: {}, own: [] }, 0];
  let [tab, theme] = ["one", link.query.get("theme") ?? ""];
  const newest = latestOnly();

  const resultOf = (puzzle) => standing.results[puzzle.text];
  const solved = (puzzle) => ["first_try", "later", "solved"].includes(resultOf(puzzle));
  const chosen = () => puzzles.filter((puzzle) => !theme || puzzle.theme === theme);
  const due = () => standing.own.filter((mistake) => !mistake.wait);

  /** After a mistake of one's own, the next that is due; else the next puzzle still unsolved. */
  function following() {
    const own = current?.match && due().find((mistake) => mistake.text !== current.text);
    const later = (puzzle) => puzzle.number > (current?.number ?? 0);
    const round = [...chosen().filter(later), ...chosen().filter((puzzle) => !later(puzzle))];
    return own || (round.find((puzzle) => !solved(puzzle)) ?? round[0]);
  }

  async function open(puzzle) {
    const wanted = newest();
    const answer = await poll(link, puzzle.match ? "study" : "puzzle", puzzle, { wanted });
    if (answer && !answer.ok) link.toast(answer.text);
    if (!answer?.ok) return;
    [current, quiz, tab, gained] = [puzzle, newQuiz(answer.value), "one", 0];
    addressAs({ ...(puzzle.match ? { own: puzzle.text } : { number: puzzle.number }), ...(theme && { theme }) });
    draw();
  }

  async function update() {
    const { ok, value } = await link.send("standing", {}, { quiet: true });
    if (ok) standing = value;
    return ok;
  }

  async function load() {
    const { ok, value, text } = await link.send("puzzles", {}, { quiet: true });
    if (!ok) return (trouble = text), draw();
    puzzles = value.map((puzzle, index) => ({ ...puzzle, number: index + 1 }));
    if (!chosen().length) theme = "";
    const keys = [link.recall(EARLIER, [])].flat().filter((key) => puzzles.some((puzzle) => puzzle.text === key));
    if (keys.length && (await link.send("earlier", { keys })).ok) link.remember(EARLIER, []);
    await update();
    const own = link.query.has("own") && (standing.own.find((mistake) => mistake.text === link.query.get("own")) ?? due()[0]);
    await open(own || (puzzles[link.query.get("number") - 1] ?? following()));
    // The server reviews the latest matches a little at each asking.
    while (standing.left) {
      const { left } = standing;
      await new Promise((resolve) => setTimeout(resolve, REVIEW_PAUSE_MS));
      if (!(await update())) return;
      if (standing.left !== left) draw(true);
    }
  }

  function build(context) {
    const { t, words, language } = context;
    const felt = createPositionView(context);
    const [tabs, body] = [h(".tabbed"), h(".leaf", { tabindex: 0, role: "group", "aria-label": t("puzzles") })];
    const next = () => open(following());

    async function answered() {
      const [attempted, before] = [quiz, standing.rating];
      tab = "one";
      draw();
      if (quiz.result) body.querySelector(".go").focus({ preventScroll: true });
      await link.send("attempt", { key: current.text, result: { solved: "first_try", shown: "failed" }[quiz.result] ?? "missed" });
      await update();
      if (attempted !== quiz) return;
      gained += standing.rating - before;
      draw(true);
    }

    function title() {
      if (current.match) return h("h2.puzzle-name", {}, t("puzzles.own"));
      const stars = "★".repeat(LEVELS.indexOf(current.level) + 1).padEnd(LEVELS.length, "☆");
      return h("h2.puzzle-name", {}, t("puzzles.number", current), h("small", {}, h("span", { "aria-hidden": "true" }, stars), ` ${t(`puzzles.${current.level}`)}`));
    }

    const rating = () => h("p.rating", {}, t("puzzles.rating"), " ", h("b", {}, String(standing.rating)), gained !== 0 && h("em", { "data-sign": Math.sign(gained) }, words.points(gained, 0)));

    function one(shownOn) {
      const { question, result } = quiz;
      const text = current.match ? question.text : current.text;
      const analyse = text && h("a.plain", { href: linkTo("analysis", text) }, t("desk.analyse"));
      const ways = { skip: button("skip", t("puzzles.skip"), next), done: [button("onward", t("puzzles.next"), next, ".go"), analyse] };
      const story = current.match ? [t("analysis.score", question.standing), ...question.recent.map(words.move)] : [];
      const asking = h("p.why", {}, [...story, circumstances(context, question)].join(" "), " ", h("b", {}, t(current.match ? "puzzles.ask_again" : "puzzles.ask")));
      const told = h("p.fine", {}, t("puzzles.theme_is", { theme: t(`theme.${current.theme}`) }), resultOf(current) && ` · ${t(`puzzles.result.${resultOf(current)}`)}`);
      return [title(), !current.match && rating(), result ? told : asking, ...drawQuiz(context, shownOn, quiz, answered, ways), !result && h("p.fine", {}, t("puzzles.how"))];
    }

    function all() {
      const option = (name) => h("option", { value: name, selected: name === theme }, t(name ? `theme.${name}` : "puzzles.any_theme"));
      const onchange = ({ target }) => ((theme = target.value), draw());
      const tile = (puzzle) => {
        const result = resultOf(puzzle);
        const label = [t("puzzles.number", puzzle), result && t(`puzzles.result.${result}`)].filter(Boolean).join(", ");
        const state = { "aria-label": label, "data-result": result, "data-solved": solved(puzzle), "aria-current": puzzle === current && "true" };
        return h("li", {}, h("button", { ...state, "data-key": `puzzle-${puzzle.number}`, onclick: () => open(puzzle) }, puzzle.number, result && h("small", {}, SIGNS[result])));
      };
      const level = (name) => {
        const tiles = chosen().filter((puzzle) => puzzle.level === name).map(tile);
        return tiles.length > 0 && [h("h3", {}, t(`puzzles.${name}`)), h("ol.tiles", {}, tiles)];
      };
      const themes = ["", ...new Set(puzzles.map((puzzle) => puzzle.theme))];
      const legend = ["first_try", "later", "failed"].map((result) => `${SIGNS[result]} ${t(`puzzles.result.${result}`)}`).join(" · ");
      return [rating(), h("select", { "data-key": "theme", "aria-label": t("puzzles.theme"), onchange }, themes.map(option)), h("p.fine", {}, legend), ...LEVELS.map(level)];
    }

    function own() {
      function comesBack({ wait }) {
        const [unit, seconds] = WAITS.find(([, length]) => wait >= 0.9 * length) ?? WAITS.at(-1);
        return wait ? new Intl.RelativeTimeFormat(language).format(Math.max(1, Math.round(wait / seconds)), unit) : t("puzzles.due");
      }
      const row = (mistake) =>
        h(
          "li",
          {},
          h(
            "button",
            { "data-key": `own-${mistake.text}`, onclick: () => open(mistake) },
            h("span", {}, t(`theme.${mistake.theme}`), h("small", {}, `${words.when(mistake.when)} · ${words.points(-mistake.cost)}`)),
            h("span.chip", { "data-grade": mistake.wait ? "good" : "mistake" }, comesBack(mistake)),
          ),
        );
      return [
        h("p.fine", {}, t(standing.own.length ? "puzzles.own.about" : "puzzles.own.none"), standing.left > 0 && ` ${t("trend.left", { count: standing.left })}`),
        h("ol.mistakes", {}, standing.own.map(row)),
      ];
    }

    /** With `paperOnly`, a move that is half chosen on the felt stays so. */
    draw = (paperOnly = false) => {
      if (!quiz) return fill(body, h(trouble ? "p.trouble" : "p.why", { role: "status" }, trouble ?? t("desk.thinking")));
      const count = { solved: puzzles.filter(solved).length, count: puzzles.length };
      const names = [["one", t("puzzles.tab.one")], ["all", t("puzzles.tab.all", count)], ["own", t("puzzles.tab.own", { due: due().length })]];
      redraw(tabs, switches("tab", names, tab, (name) => ((tab = name), draw())));
      const sheet = one(paperOnly ? { show() {} } : felt);
      redraw(body, tab === "one" ? sheet : tab === "all" ? all() : own());
      if (!paperOnly) body.scrollTop = 0;
    };
    draw();
    return { felt: felt.element, paper: [tabs, body], press: (key) => felt.press(key) || (Boolean(quiz) && pressed({ n: next }, key)) };
  }

  const root = createLayout(link, "puzzles", build);
  load();
  return root;
}
