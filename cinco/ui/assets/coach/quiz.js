// "Find a good move": a puzzle, or a second try at a mistake.
import { button } from "cinco/coach/layout";
import { entryFor } from "cinco/coach/position_view";
import { advised, outlook, valueList } from "cinco/coach/values";
import { costInWords } from "cinco/common/cards/advice";
import { h, rankOf } from "cinco/common/dom";

/** `question` has a position, its legal kinds, and every move with its cost. */
export const newQuiz = (question) => ({ question, tried: null, misses: 0, result: null });

/** Lays the quiz on the felt and gives what goes on the paper. `onward` are the ways on, and any `story` to go under them. */
export function drawQuiz(context, felt, quiz, changed, onward) {
  const { t, words } = context;
  const { question, tried, result } = quiz;
  const { position, legal, usable, actions } = question;

  function onMove(move) {
    quiz.tried = entryFor(actions, move);
    if (quiz.tried.cost) quiz.misses += 1;
    else quiz.result = "solved";
    changed();
  }

  function giveUp() {
    quiz.result = "shown";
    changed();
  }

  if (!result) {
    const line = tried ? t("quiz.miss", { move: words.advice(tried) }) : "";
    felt.show({ position, legal, usable, onMove, line, mood: tried ? "gloating" : "idle" });
    const ranks = (cards) => cards.filter(Boolean).map(rankOf).sort((a, b) => a - b).join(", ");
    return [
      tried && h("p.outcome", { "data-result": "miss" }, `✗ ${line}`),
      tried && h("p.fine", {}, costInWords(context, tried, actions[0])),
      position.rival.some(Boolean) && h("p.fine", {}, t("quiz.known", { ranks: ranks(position.rival) })),
      position.discards.length > 0 && h("p.fine", {}, t("pile.holds", { cards: ranks(position.discards) })),
      h(".choices", {}, button("show", t("quiz.show"), giveUp), onward.skip),
      onward.story,
    ];
  }
  const solved = result === "solved";
  const line = solved ? t(tried === actions[0] ? "quiz.best" : "quiz.good") : t("quiz.shown", { move: words.advice(actions[0]) });
  felt.show({ position, legal, marks: actions, line, mood: solved ? "startled" : "idle" });
  return [
    solved && h("p.outcome", { "data-result": "solved" }, `✓ ${line}`),
    advised(context, question),
    h(".choices", {}, onward.done),
    ...outlook(context, question),
    onward.story,
    ...valueList(context, actions, tried),
  ];
}
