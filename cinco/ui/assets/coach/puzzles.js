// The puzzles: one at a time on the felt, or all of them to choose from.
import { addressAs, button, linkTo, createLayout, redraw, switches } from "cinco/coach/layout";
import { createPositionView } from "cinco/coach/position_view";
import { drawQuiz, newQuiz } from "cinco/coach/quiz";
import { circumstances } from "cinco/coach/values";
import { fill, h } from "cinco/common/dom";
import { pressed } from "cinco/common/keys";
import { latestOnly } from "cinco/common/polling";

const LEVELS = ["easy", "medium", "hard"];
const MEMORY = "puzzles.solved.1"; // positions' texts, which outlast a new set's numbers

export function start(link) {
  let [puzzles, current, quiz, trouble, draw] = [[], null, null, null, null];
  let [tab, theme] = ["one", ""];
  const newest = latestOnly();

  const solved = () => new Set([link.recall(MEMORY, [])].flat());
  const chosen = () => puzzles.filter((puzzle) => !theme || puzzle.theme === theme);

  /** The next one still unsolved; if there is none, simply the next. */
  function following() {
    const [done, later] = [solved(), (puzzle) => puzzle.number > (current?.number ?? 0)];
    const round = [...chosen().filter(later), ...chosen().filter((puzzle) => !later(puzzle))];
    return round.find((puzzle) => !done.has(puzzle.text)) ?? round[0];
  }

  async function open(puzzle) {
    const wanted = newest();
    const { ok, value } = await link.send("puzzle", { number: puzzle.number });
    if (!ok || !wanted()) return;
    [current, quiz, tab] = [puzzle, newQuiz(value), "one"];
    addressAs({ number: puzzle.number });
    draw();
  }

  async function load() {
    const { ok, value, text } = await link.send("puzzles", {}, { quiet: true });
    if (!ok) return (trouble = text), draw();
    puzzles = value.map((puzzle, index) => ({ ...puzzle, number: index + 1 }));
    open(puzzles[link.query.get("number") - 1] ?? following());
  }

  function build(context) {
    const { t } = context;
    const felt = createPositionView(context);
    const [tabs, body] = [h(".tabbed"), h(".leaf", { tabindex: 0, role: "group", "aria-label": t("puzzles") })];
    const next = () => open(following());

    function answered() {
      if (quiz.result === "solved") link.remember(MEMORY, [...solved().add(current.text)]);
      tab = "one";
      draw();
      if (quiz.result) body.querySelector(".go").focus({ preventScroll: true });
    }

    function one() {
      const analyse = h("a.plain", { href: linkTo("analysis", current.text) }, t("desk.analyse"));
      const ways = { skip: button("skip", t("puzzles.skip"), next), done: [button("onward", t("puzzles.next"), next, ".go"), analyse] };
      const stars = "★".repeat(LEVELS.indexOf(current.level) + 1).padEnd(LEVELS.length, "☆");
      return [
        h("h2.puzzle-name", {}, t("puzzles.number", current), h("small", {}, h("span", { "aria-hidden": "true" }, stars), ` ${t(`puzzles.${current.level}`)}`)),
        quiz.result ? h("p.fine", {}, t("puzzles.theme_is", { theme: t(`theme.${current.theme}`) })) : h("p.why", {}, circumstances(context, quiz.question), " ", h("b", {}, t("puzzles.ask"))),
        ...drawQuiz(context, felt, quiz, answered, ways),
        !quiz.result && h("p.fine", {}, t("puzzles.how")),
      ];
    }

    function all() {
      const done = solved();
      const option = (name) => h("option", { value: name, selected: name === theme }, t(name ? `theme.${name}` : "puzzles.any_theme"));
      const onchange = ({ target }) => ((theme = target.value), draw());
      const tile = (puzzle) => {
        const label = [t("puzzles.number", puzzle), done.has(puzzle.text) && t("puzzles.solved")].filter(Boolean).join(", ");
        const state = { "aria-label": label, "data-solved": done.has(puzzle.text), "aria-current": puzzle === current && "true" };
        return h("li", {}, h("button", { ...state, "data-key": `puzzle-${puzzle.number}`, onclick: () => open(puzzle) }, puzzle.number));
      };
      const shelf = (level) => {
        const tiles = chosen().filter((puzzle) => puzzle.level === level).map(tile);
        return tiles.length > 0 && [h("h3", {}, t(`puzzles.${level}`)), h("ol.tiles", {}, tiles)];
      };
      const themes = ["", ...new Set(puzzles.map((puzzle) => puzzle.theme))];
      return [h("select", { "data-key": "theme", "aria-label": t("puzzles.theme"), onchange }, themes.map(option)), ...LEVELS.map(shelf)];
    }

    draw = () => {
      if (!quiz) return fill(body, h(trouble ? "p.trouble" : "p.why", { role: "status" }, trouble ?? t("desk.thinking")));
      const done = solved();
      const count = { solved: puzzles.filter((puzzle) => done.has(puzzle.text)).length, count: puzzles.length };
      redraw(tabs, switches("tab", [["one", t("puzzles.tab.one")], ["all", t("puzzles.tab.all", count)]], tab, (name) => ((tab = name), draw())));
      const sheet = one();
      redraw(body, tab === "one" ? sheet : all());
      body.scrollTop = 0;
    };
    draw();
    return { felt: felt.element, paper: [tabs, body], press: (key) => felt.press(key) || (Boolean(quiz) && pressed({ n: next }, key)) };
  }

  const root = createLayout(link, "puzzles", build);
  load();
  return root;
}
