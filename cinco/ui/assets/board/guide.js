// The paper beside the cards: the guide's advice, or a lesson's next step. Its sheet explains any move.
import { MIXED_FROM, figureOf, gameChance, gradeOf, hisHands, reasonFor, remarksOf, replyTo, signOf } from "cinco/common/cards/advice";
import { fill, focused, h, icon, iconButton, refill, set } from "cinco/common/dom";

const HANDS_BESIDE = 3;
const keyOf = ({ kind, card, slot, extra, take }) => String([kind, card, slot, extra, take]);

export function createGuide(context) {
  const { t, words, dialogs } = context;
  const element = h("aside.guide", { "aria-label": t("guide") });
  const moves = h("ol.moves", { "aria-label": t("guide.all"), onkeydown: step });
  const answer = h(".answer", { tabindex: 0, role: "status" });
  let [shown, asked] = [null, null];

  const figure = (key, value) => h("div", {}, h("dt", {}, t(key)), h("dd", {}, value));

  function figures(action, more) {
    const { error, win_deal, win_game } = action;
    return h(
      "dl",
      {},
      figure("guide.points", `${figureOf(context, action)} ± ${words.error(error)}`),
      figure("guide.win_deal", words.percent(win_deal)),
      win_game !== null && figure("guide.win_game", gameChance(context, win_game)),
      more,
    );
  }

  function source({ status, rollouts, coarse, tabled }) {
    const line = t(`guide.${tabled || rollouts ? "source" : "rough"}.${status}`, { count: rollouts });
    const rough = coarse && !rollouts; // play-outs are of this very position, however rare
    return h("p.source", { "data-status": status }, rough && h("b", {}, t("guide.rare"), " "), line);
  }

  function step(event) {
    const by = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
    if (!by) return;
    event.preventDefault();
    const button = event.target.closest("li")?.[by]?.firstChild;
    button?.focus();
    button?.click();
  }

  function drawSheet() {
    const [best] = shown.actions;
    const action = shown.actions.find((each) => keyOf(each) === asked) ?? best;
    const hadFocus = moves.contains(focused(moves));
    const byScore = shown.actions.some((each) => each.by_score); // then the points alone would not explain the order
    function row(each) {
      const [grade, onclick] = [gradeOf(each, best), () => ((asked = keyOf(each)), drawSheet())];
      const sign = signOf(grade) ? h("i", { role: "img", "aria-label": t(`guide.${grade}`) }, signOf(grade)) : h("i");
      const game = byScore && h("small", {}, t("guide.game", { chance: gameChance(context, each.win_game) }));
      return h("li", {}, h("button", { "data-mark": grade, "aria-pressed": String(each === action), onclick }, sign, words.advice(each), h("b", {}, figureOf(context, each), game)));
    }
    fill(moves, shown.actions.map(row));
    if (hadFocus) moves.querySelector("[aria-pressed=true]").focus();
    const rough = h("p.why", {}, t("guide.no_reason_yet"));
    fill(
      answer,
      h("h3", {}, action === best ? `★ ${words.advice(action)}` : t("guide.why_not", { move: words.advice(action) })),
      reasonFor(context, action) ?? rough,
      action === best && remarksOf(context, shown),
      figures(action, action.mix >= MIXED_FROM && figure("guide.how_often", words.percent(action.mix))),
      hisHands(context, shown),
      h("p", {}, t("guide.rival_five_now", { chance: words.percent(shown.rival_five) })),
      source(shown),
      h("p.fine", {}, t("guide.legend")),
    );
  }

  /** With a `card` picked in the hand, it opens on the best move that gives that card up. */
  function explain(card) {
    if (!shown) return;
    const action = shown.actions.find((each) => card && Number.parseInt(each.card) === Number.parseInt(card));
    asked = action && keyOf(action);
    drawSheet();
    dialogs.open("advice", t("guide.all"), h(".asking", {}, moves, answer));
    moves.querySelector("[aria-pressed=true]").focus();
  }

  function advice(hint, picked) {
    const [best] = hint.actions;
    return [
      h("header", {}, h("h2", {}, `★ ${words.advice(best)}`), iconButton("ask", t("guide.ask"), () => explain(picked()))),
      h("p.why", {}, hint.why[context.language]),
      remarksOf(context, hint, ["trick", "mix", "rule"]).filter(Boolean).slice(0, 1),
      figures(best, figure("guide.rival_five", words.percent(hint.rival_five))),
      h(".if-room", {}, replyTo(context, best), hisHands(context, hint, HANDS_BESIDE)),
      source(hint),
    ];
  }

  function draw({ hint, lesson, picked }) {
    const refined = hint && hint !== shown && dialogs.current() === "advice";
    shown = hint;
    if (refined) drawSheet();
    set(element, { hidden: !hint && !lesson, "data-advising": !lesson });
    refill(element, [hint, lesson], () =>
      lesson ? [h("h2", {}, icon("hint"), lesson.title), h("p.teaching", {}, lesson.text)] : hint && advice(hint, picked),
    );
  }

  return { element, draw, explain };
}
