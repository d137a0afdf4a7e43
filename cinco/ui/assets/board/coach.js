// The coach: a word before a costly move is carried out.
import { costInWords } from "cinco/common/cards/advice";
import { h } from "cinco/common/dom";
import { plain } from "cinco/common/fields";
import { poll } from "cinco/common/polling";

export function createCoach({ t, words, language, link, dialogs, settings }) {
  const watches = (table) => table.coached && table.phase === "turn" && settings.get("coach");

  /** Resolves to the objection, or to nothing if there is none. */
  async function objectionTo(action, wanted) {
    const answer = await poll(link, "consult", action, { wanted });
    return answer?.value?.cost ? answer.value : null;
  }

  function open(content, choices) {
    const closing = ([label, go], index) => {
      const button = plain(label, () => (dialogs.close(), go?.()));
      button.classList.toggle("go", !index);
      return button;
    };
    dialogs.open("coach", t("coach.title"), [content, h(".choices", {}, choices.map(closing)), h("p.fine", {}, t("coach.clock"))]);
    dialogs.element.querySelector(".go").focus();
  }

  /** The better move stays a secret until the reader asks for it. */
  function object(action, { cost, grade, figures, best, why, why_not }, play) {
    const price = costInWords({ t, words }, { ...figures.move, cost }, figures.best);
    const warning = h("p.teaching", {}, t(`coach.${grade}`, { move: words.advice({ slot: null, ...action }), price }));
    const [think, anyway] = [[t("coach.think")], [t("coach.anyway"), () => play(action)]];
    const better = [h("p.teaching", {}, why_not[language]), h("h3", {}, `★ ${words.advice(best)}`), h("p.teaching", {}, why[language])];
    const show = () => open(better, [[t("coach.follow"), () => play(best)], think, anyway]);
    open(warning, [think, [t("coach.show"), show], anyway]);
  }

  return { watches, objectionTo, object };
}
