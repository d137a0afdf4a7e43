// The end of a deal, with both hands open, and of the game.
import { stacksOf } from "cinco/common/cards/hand";
import { who } from "cinco/common/cards/words";
import { h, picture, refill } from "cinco/common/dom";

export function createEnding({ t, words }) {
  const element = h("section.ending", { hidden: true, "aria-labelledby": "ending-title" });

  function hand(cards, seat, { sums, points }) {
    const stacks = stacksOf(cards).map((stack) =>
      h("span.stack", {}, picture(stack[0]), stack.length > 1 && h("span.times", {}, `×${stack.length}`)),
    );
    const row = h(".shown-hand", { role: "img", "aria-label": words.cards(cards) || t("hand.empty") }, stacks);
    row.style.setProperty("--count", stacks.length || 1);
    const caption = h("figcaption", {}, h("b", {}, t(`name.${who(seat)}`)), t("ending.sum", { sum: sums[seat] }));
    if (points[seat]) caption.append(h("span.gain", {}, `+${points[seat]}`));
    return h("figure", { style: `flex-grow:${stacks.length + 2}` }, stacks.length ? row : h(".shown-hand", {}, t("hand.empty")), caption);
  }

  /** The headline, then the sentences under it. */
  function story({ outcome, winner, timed_out, resigned, score, target }) {
    const deal = outcome && words.outcome(outcome);
    if (winner === null) return [deal.title, deal.why];
    if (resigned || (timed_out && !winner)) return [t(`friends.${resigned ? "resigned" : "timed_out"}.${who(1 - winner)}`), t(`friends.wins.${who(winner)}`)];
    if (timed_out) return [t("game.timed_out.title"), t("game.timed_out")];
    const title = t(`${target > 15 ? "series" : "game"}.won.${who(winner)}`, { mine: score[0], theirs: score[1] });
    return [title, deal?.why];
  }

  /** `choices`: [label, onclick] for each way on, the first being the usual one. */
  function draw(table, choices, remark) {
    element.hidden = !table;
    refill(element, table && [table.id, table.deal, table.winner, choices.map(([label]) => label)], () => {
      if (!table) return [];
      const [title, why] = story(table);
      const { outcome, position } = table;
      element.dataset.game = table.winner === null ? "on" : who(table.winner);
      return [
        h("h2", { id: "ending-title" }, title),
        outcome && h(".hands", {}, [position.hand, position.rival].map((cards, seat) => hand(cards, seat, outcome))),
        h("p", {}, why, remark && [" ", h("b", {}, remark)]),
        h(".choices", {}, choices.map(([label, onclick], i) => h(i ? "button.plain" : "button.plain.go", { onclick }, label))),
      ];
    });
  }

  return { element, draw, story, focus: () => element.querySelector(".go").focus({ preventScroll: true }) };
}
