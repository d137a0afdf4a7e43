// The review's sheets of paper: the summary, the mistakes, and the move on show.
import { trendChart } from "cinco/coach/charts";
import { button } from "cinco/coach/layout";
import { entryFor } from "cinco/coach/position_view";
import { advised, gradeChip, outlook, valueList } from "cinco/coach/values";
import { costInWords } from "cinco/common/cards/advice";
import { createWords, who } from "cinco/common/cards/words";
import { h } from "cinco/common/dom";

export const placeName = (t, { deal, move }) => t("review.place", { deal: deal + 1, move: move + 1 });

export const madeMove = (words, action) => words.action("made", action);

/** With every card open, the rival's moves can be told in full. */
export function narrated({ t, words, language, extras }, move, told) {
  // A line has no suits to name.
  if (told) return createWords((key, blanks) => t(key === "card.name" ? "lines.card" : key, blanks), language, extras).move(move);
  const { seat, kind, gave, got } = move;
  if (!seat || !["draw", "replace", "refill"].includes(kind)) return words.move(move);
  return t(`open.${kind}`, { gave: gave && words.card(gave), got: words.cards(got) });
}

export function summary(context, review, trend, { retry, copyOut }) {
  const { t, words } = context;
  const { score, winner, finish, ledger, decisions, mistake_count, rate, told, has_lines } = review;
  const entries = [["losses", -ledger.losses], !told && ["gifts", ledger.gifts], ["luck", ledger.luck], ["margin", ledger.margin]].filter(Boolean);
  const largest = Math.max(1, ...entries.map(([, points]) => Math.abs(points)));
  const entry = ([name, points]) =>
    h(
      "div",
      { "data-entry": name, "data-sign": Math.sign(points), style: `--share:${Math.abs(points) / largest}` },
      h("dt", {}, t(told && name === "luck" ? "lines.luck" : `ledger.${name}`)),
      h("dd", {}, h("i"), h("b", {}, words.points(points, 1))),
    );
  return [
    h("h2", {}, t(winner === null ? "lines.stopped" : `review.won.${who(winner)}`, { mine: score[0], theirs: score[1] }), finish && finish !== "points" && ` ${t(`review.by.${finish}`)}`),
    h("p", {}, t("review.tally", { decisions, mistakes: mistake_count, rate: words.number(rate ?? 0) })),
    h(".choices", {}, mistake_count > 0 && button("onward", t("review.retry_all"), () => retry(review.mistakes[0]), ".go"), has_lines && button("lines", t("lines.copy_out"), copyOut)),
    h("h3", {}, t("ledger.title")),
    h("dl.ledger", {}, entries.map(entry)),
    h("p.fine", {}, t(told ? "lines.legend" : "ledger.legend", { error: words.error(ledger.error) })),
    trend && trendChart(context, trend, review.match),
  ];
}

export function mistakeList(context, { mistakes, mistake_count }, mended, open) {
  const { t, words } = context;
  const row = (mistake, index) =>
    h(
      "li",
      {},
      h(
        "button",
        { "data-key": `mistake-${index}`, onclick: () => open(mistake) },
        h("span", {}, mended.has(mistake) && "✓ ", madeMove(words, mistake.action), h("small", {}, `${t(`theme.${mistake.motive}`)} · ${placeName(t, mistake)}`)),
        gradeChip(context, mistake),
      ),
    );
  return [
    h("p.fine", {}, t(mistakes.length ? "review.method" : "review.flawless")),
    h("ol.mistakes", {}, mistakes.map(row)),
    mistake_count > mistakes.length && h("p.fine", {}, t("review.more", { count: mistake_count - mistakes.length })),
  ];
}

/** The mistakes of all the reader's matches, by motive. Each leads to puzzles of that theme. */
export function progressSheet({ t, words }, trend) {
  if (!trend) return h("p.why", {}, t("desk.thinking"));
  const { motives, matches, left } = trend;
  function row({ motive, mistakes, cost, before, lately, change }) {
    const rates = before === null ? t("progress.rate", { lately: words.number(lately, 1) }) : t("progress.rates", { before: words.number(before, 1), lately: words.number(lately, 1) });
    const name = h("span", {}, h("b", {}, t(`theme.${motive}`)), h("small", {}, t("progress.tally", { count: mistakes, cost: words.number(cost, 1) })), h("small", {}, rates));
    const chip = before !== null && h("span.chip", { "data-change": change }, t(`progress.${change}`));
    return h("li", {}, h("a", { href: `puzzles?theme=${encodeURIComponent(motive)}`, style: `--share:${cost / motives[0].cost}` }, name, chip));
  }
  return [
    h("p.fine", {}, t("progress.about", { count: matches }), left > 0 && ` ${t("trend.left", { count: left })}`),
    motives.length ? h("ol.motives", {}, motives.map(row)) : h("p", {}, t("review.flawless")),
    motives.length > 0 && h(".choices", {}, h("a.plain.go", { href: "puzzles?own" }, t("progress.practise"))),
  ];
}

/** A deal's { title, why }. A line has no `why`, since it may not tell the sums. */
export function endingOf({ t, words }, outcome, told) {
  if (!outcome) return { why: t(told ? "lines.cut_short" : "review.cut_short") };
  if (!told) return words.outcome(outcome);
  const [mine, theirs] = outcome.points;
  return { title: mine || theirs ? t(`deal.won.${mine === theirs ? "both" : who(Number(theirs > mine))}`) : t("why.deck_out") };
}

/** `study` holds the values, once they are asked for and ready. `line` is the deal's, if it has one. */
export function moveSheet(context, frame, { study, studying, retry, reveal, line, told }) {
  const { t, words } = context;
  const { move, outcome, cost, error, forced } = frame;
  const analyse = line && h("a.plain", { "data-key": "analyse", href: `analysis?${new URLSearchParams(move ? { line, step: frame.step } : { line })}` }, t("desk.analyse"));
  if (!move) {
    const { title, why } = endingOf(context, outcome, told);
    return [title && h("h2", {}, title), why && h("p.why", {}, why), h(".choices", {}, analyse)];
  }
  const own = !move.seat && !forced;
  // Once the values are shown, the cost is the one that they give, so that the sheet has only one.
  const entry = own && study && entryFor(study.actions, move);
  const studied = cost > 0 && entry?.cost > 0 && entry !== study.actions[0];
  const verdict = studied ? costInWords(context, entry, study.actions[0]) : cost ? t("review.cost", { cost: words.error(cost), error: words.error(error) }) : t(forced ? "review.forced" : "review.sound");
  return [
    h("p.why", {}, narrated(context, move, told)),
    told && move.seat ? h("p.verdict", {}, t("lines.unjudged")) : h("p.verdict", {}, !forced && gradeChip(context, { grade: frame.grade }), " ", verdict),
    h(".choices", {}, retry && button("retry", t("review.retry"), retry, ".go"), own && !study && button("reveal", t(studying ? "desk.thinking" : "review.reveal"), reveal), analyse),
    own && study && [advised(context, study), ...outlook(context, study), ...valueList(context, study.actions, entry)],
    !cost && h("p.fine", {}, t(told ? "lines.keys" : "review.keys")),
  ];
}
