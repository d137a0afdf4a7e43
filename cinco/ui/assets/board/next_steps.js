// Where the reader can go from a finished deal, and what a lesson says on the way.
import { openLadder } from "cinco/board/ladder";
import { nameOf, rematchStep } from "cinco/common/friends/company";

const isLast = ({ link }, table) => table.rival === link.constants.modes.ladder.at(-1);

export function lessonStep({ t }, { lesson, phase }) {
  const key = `lesson.${lesson.name}`;
  const title = `${lesson.number}/${lesson.of} · ${t(key)}`;
  return { title, text: t(`${key}.${lesson.step}${phase === "acted" ? ".done" : ""}`) };
}

export function openReview(link, match, seat = 0) {
  link.forgetMatch(); // or the review's way to the menu would lead back to this ending
  location.assign(`review?match=${match}${seat ? "&seat=1" : ""}`);
}

/** [label, onclick] for each button, the usual one first. */
export function nextSteps(context, table, ask) {
  const { t, send, start, embedded } = context;
  const menu = !embedded && [t("menu"), () => send({ type: "menu" })];
  if (table.lesson) {
    const { name, next } = table.lesson;
    const lesson = (wanted) => () => send({ type: "lesson", name: wanted });
    const onward = next ? [t("lesson.next"), lesson(next)] : [t("tutorial.play"), () => start("tutorial")];
    return [onward, [t("lesson.again"), lesson(name)], menu].filter(Boolean);
  }
  if (!table.score) return [[t("lesson.again"), () => ask({ type: "rematch" })], menu].filter(Boolean);
  if (table.company) return stepsForTwo(context, table, ask, menu);
  if (table.winner === null) return [[t("deal.next"), () => ask({ type: "next" })]];
  const review = !embedded && [t("game.review"), () => openReview(context.link, table.id)];
  const onward = table.earned ? [t(isLast(context, table) ? "mode.challenge" : "ladder.next"), () => openLadder(context)] : null;
  return [onward, [t("game.rematch"), () => ask({ type: "rematch" })], review, !onward && menu].filter(Boolean);
}

function stepsForTwo({ t, link }, { id, winner, company }, ask, menu) {
  if (winner === null) return [[t(company.ready ? "friends.ready" : "deal.next"), () => ask({ type: "next" })]];
  const reviewOf = (name, side) => {
    const seat = side ? 1 - company.seat : company.seat;
    return [t("friends.review", { name: nameOf(t, name, seat) }), () => openReview(link, id, seat)];
  };
  const reviews = company.together ? company.names.map(reviewOf) : [[t("game.review"), () => openReview(link, id)]];
  return [rematchStep(link, company), ...reviews, !company.together && menu].filter(Boolean);
}

/** What the ending adds to its story. */
export function lastWord(context, table) {
  const { t } = context;
  if (table.lesson) return t(`lesson.${table.lesson.name}.end`);
  return table.earned && [isLast(context, table) && t("ladder.finished"), t("ladder.earned")].filter(Boolean).join(" ");
}
