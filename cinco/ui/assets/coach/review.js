// The review of a finished match: a replay with all cards open, and a second try at each mistake.
import { createGraph } from "cinco/coach/charts";
import { openLines } from "cinco/coach/copy_lines";
import { addressAs, button, createLayout, redraw, switches } from "cinco/coach/layout";
import { createPositionView } from "cinco/coach/position_view";
import { drawQuiz, newQuiz } from "cinco/coach/quiz";
import { endingOf, madeMove, mistakeList, moveSheet, narrated, placeName, progressSheet, summary } from "cinco/coach/report";
import { circumstances } from "cinco/coach/values";
import { fill, h, set } from "cinco/common/dom";
import { nameOf } from "cinco/common/friends/company";
import { pressed } from "cinco/common/keys";
import { latestOnly, poll } from "cinco/common/polling";

const TABS = ["summary", "mistakes", "move", "progress"];
const TREND_PAUSE_MS = 400;

export function start(link) {
  let [review, progress, trouble, trend, draw] = [null, null, null, null, null];
  let [step, tab, study, studying, retrying] = [0, "summary", null, false, null];
  let [starts, chances] = [[], []];
  const seat = Number(link.query.get("seat") === "1"); // of two who shared this device
  const named = () => review.match + (seat ? "@1" : "");
  const [replays, mended, newest] = [new Map(), new Set(), latestOnly()];

  const stepOf = ({ deal, move }) => starts[deal] + move;
  function place() {
    const deal = starts.findLastIndex((first) => first <= step);
    return { deal, move: step - starts[deal] };
  }

  /** The server's answer, or null if it refused or the reader has moved on. */
  async function ask(type, body, options) {
    const answer = await poll(link, type, { match: review.match, seat, ...body }, options);
    if (answer && !answer.ok) link.toast(answer.text);
    return answer?.ok ? answer.value : null;
  }

  async function load() {
    const meanwhile = (told) => ((progress = told), draw());
    const { ok, value, text } = await poll(link, "review", { match: link.query.get("match"), seat }, { meanwhile });
    if (!ok) return (trouble = text), draw();
    review = value;
    chances = review.chances.flat();
    review.chances.reduce((first, deal) => (starts.push(first), first + deal.length), 0);
    addressAs({ match: review.match, ...(seat && { seat }) });
    const solved = [link.recall(`review.mended.${named()}`)].flat();
    for (const mistake of review.mistakes) if (solved.includes(stepOf(mistake))) mended.add(mistake);
    const left = link.kept(`review.${named()}`) ?? {};
    await seek(Number(left.step) || 0, TABS.includes(left.tab) ? left.tab : "summary");
    const chart = (told) => told && JSON.stringify(told) !== JSON.stringify(trend) && ((trend = told), retrying || draw());
    chart(await ask("trend", {}, { meanwhile: chart, pause: TREND_PAUSE_MS }));
  }

  /** Resolves to whether the reader is still at that step. */
  async function seek(wantedStep, wantedTab = "move") {
    const wanted = newest();
    step = Math.max(0, Math.min(chances.length - 1, wantedStep));
    [tab, study, studying, retrying] = [wantedTab, null, false, null];
    const { deal } = place();
    if (!replays.has(deal)) replays.set(deal, ask("replay", { deal }).then((replay) => (replay ? replays.set(deal, replay) : replays.delete(deal))));
    await replays.get(deal);
    if (wanted()) draw();
    return wanted();
  }

  async function reveal(mistake) {
    const wanted = newest();
    studying = true;
    draw();
    const found = study ?? (await ask("study", place(), { wanted }));
    if (!wanted()) return;
    [study, studying, retrying] = [found, false, found && mistake ? { mistake, quiz: newQuiz(found) } : null];
    draw();
  }

  const retry = async (mistake) => (await seek(stepOf(mistake))) && reveal(mistake);

  function nextMistake() {
    const steps = review.mistakes.map(stepOf).sort((a, b) => a - b);
    if (steps.length) seek(steps.find((later) => later > step) ?? steps[0]);
  }

  const moves = {
    "deal-back": ["«", "arrowup", () => seek(starts.findLast((first) => first < step) ?? 0)],
    back: ["‹", "arrowleft", () => seek(step - 1)],
    forward: ["›", "arrowright", () => seek(step + 1)],
    "deal-forward": ["»", "arrowdown", () => seek(starts.find((first) => first > step) ?? Infinity)],
    mistake: [null, "e", nextMistake],
  };
  const keys = { ...Object.fromEntries(Object.values(moves).map(([, key, go]) => [key, go])), home: () => seek(0), end: () => seek(Infinity) };

  function build(context) {
    const { t, words } = context;
    const stepper = ([name, [sign, , onclick]]) =>
      h(`button.action.step${sign ? ".sign" : ""}`, { "data-step": name, "data-repeats": true, "aria-label": t(`step.${name}`), title: t(`step.${name}`), onclick }, sign ?? t(`step.${name}`));
    const [where, steppers] = [h(".where"), Object.entries(moves).map(stepper)];
    const felt = createPositionView(context, h(".bar", {}, where, steppers));
    const [top, tabs, body] = [h(".top"), h(".tabbed"), h(".leaf", { tabindex: 0, role: "group", "aria-label": t("review") })];
    let graph = null;

    function drawWait() {
      const bar = h("progress", { "aria-label": t("review.working"), max: progress?.total, value: progress?.done });
      const count = progress && h("p.fine", {}, t("review.progress", progress));
      fill(body, trouble ? [h("p.trouble", { role: "alert" }, trouble), h("a.plain.go", { href: "./" }, t("menu"))] : [h("p.why", {}, t("review.working")), bar, count]);
    }

    function retrySheet({ mistake, quiz }) {
      const index = review.mistakes.indexOf(mistake);
      const next = review.mistakes[index + 1];
      const onward = (key, style) => button(key, t(next ? "review.retry_next" : "review.retry_end"), () => (next ? retry(next) : seek(step, "mistakes")), style);
      const ways = { skip: button("leave", t("review.leave"), () => seek(step)), done: [onward("onward", ".go"), button("leave", t("review.leave"), () => seek(step))] };
      if (quiz.result === "solved") link.remember(`review.mended.${named()}`, [...mended.add(mistake)].map(stepOf));
      const story = [...quiz.question.recent.map(words.move), circumstances(context, quiz.question)].join(" ");
      const score = replays.get(mistake.deal).score;
      return [
        h("h2", {}, t("review.retrying", { number: index + 1, count: review.mistakes.length })),
        !quiz.result && [h("p.fine", {}, `${placeName(t, mistake)} · ${score[0]}–${score[1]}`), h("p.why", {}, story), h("p.why", {}, h("b", {}, t("review.ask", { move: madeMove(words, mistake.action) })))],
        ...drawQuiz(context, felt, quiz, answered, ways),
      ];
    }

    function answered() {
      draw();
      if (retrying.quiz.result) body.querySelector(".go").focus({ preventScroll: true });
    }

    async function copyOut() {
      const file = await ask("lines", {});
      if (file) openLines(context, file);
    }

    function replaySheet(frame) {
      const { position, move, outcome } = frame;
      const { told } = review;
      const ending = endingOf(context, outcome, told);
      const line = move ? narrated(context, move, told) : (ending.title ?? ending.why);
      felt.show({ position, open: !told, played: move, marks: study?.actions, line });
      if (tab === "summary") return summary(context, review, trend, { retry, copyOut });
      if (tab === "progress") return progressSheet(context, trend);
      if (tab === "mistakes") return mistakeList(context, review, mended, (mistake) => seek(stepOf(mistake)));
      const mistake = review.mistakes.find((listed) => stepOf(listed) === step);
      return moveSheet(context, frame, { study, studying, retry: mistake && (() => reveal(mistake)), reveal: () => reveal(), line: replays.get(place().deal).line, told });
    }

    draw = () => {
      const here = review && place();
      const replay = review && replays.get(here.deal);
      if (!replay?.frames) return graph || drawWait();
      link.keep(`review.${named()}`, { step, tab });
      const frame = replay.frames[here.move];
      const name = frame.move ? placeName(t, here) : t("review.deal_end", { deal: here.deal + 1 });
      graph ??= createGraph({ title: t(review.one_deal ? "lines.graph" : "review.graph"), chances, starts, marks: review.mistakes.map((m) => ({ ...m, step: stepOf(m) })) }, seek);
      if (!top.firstChild) fill(top, graph.element);
      graph.point(step, name, words.percent(chances[step]));
      const score = replay.score.map((points, seat) => points + (frame.outcome?.points[seat] ?? 0));
      fill(where, h("b", {}, `${score[0]}–${score[1]}`), name);
      set(steppers.at(-1), { "aria-disabled": String(!review.mistakes.length) });
      top.hidden = tabs.hidden = Boolean(retrying);
      redraw(tabs, switches("tab", TABS.map((name) => [name, t(`review.tab.${name}`)]), tab, (chosen) => ((tab = chosen), draw())));
      redraw(body, retrying ? retrySheet(retrying) : replaySheet(frame));
      const sheet = `${retrying ? "retry" : tab}-${step}`;
      if (body.dataset.sheet !== sheet) set(body, { "data-sheet": sheet }).scrollTop = 0;
    };
    draw();
    return { felt: felt.element, paper: [top, tabs, body], press: (key) => felt.press(key) || (Boolean(review) && !retrying && pressed(keys, key)) };
  }

  function personOpposite() {
    if (review?.told) return link.t("lines.rival");
    return review?.friend && nameOf(link.t, review.friend.name, review.friend.seat);
  }

  const root = createLayout(link, "review", build, () => review?.rival, personOpposite);
  load();
  return root;
}
