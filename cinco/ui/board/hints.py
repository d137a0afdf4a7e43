"""A seat's guide and coach: a hint at once, refined in the background, and a word on a mistake."""

from collections.abc import Callable
from functools import partial
from typing import Any

from cinco.coach.mistakes import Evaluation, distinct, severity_of
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.core.texts import LANGUAGES
from cinco.game.actions import Action
from cinco.strategy.hints.ranking import ActionValue, Hint
from cinco.ui.board.serialise import serialise_action
from cinco.ui.board.session import Session
from cinco.ui.server import background
from cinco.ui.server.background import PENDING

Later = Callable[[Callable[[], Any], Callable[[Any], object]], bool]

_DIGITS = 4
_HANDS = 5


def evaluation_at(session: Session) -> Evaluation:
    """On the decision in hand. The guide and the coach share it, so they cannot disagree."""
    cache = session.cache
    if cache.get("opinion", (None,))[0] != session.step:
        cache["opinion"] = session.step, _question(session)()
    evaluation: Evaluation = cache["opinion"][1]
    return evaluation


def _question(session: Session) -> Callable[[], Evaluation]:
    score = session.match.score if session.scored else None
    return partial(Evaluation, session.view, score, session.match.target)


def hint_for(session: Session, later: Later, changed: Callable[[], None]) -> Json | None:
    """Worked out once a decision, for all the seat's tabs. `changed` hears of the refinement."""
    cache, step = session.cache, session.step
    if not (session.guided and session.deciding):
        cache.pop("advice", None)
        return None
    if cache.get("advice", {}).get("step") == step:
        return dict(cache["advice"]) if "actions" in cache["advice"] else None
    busy = background.LOAD.heavy
    if busy and _hint_later(session, later, changed):
        return None

    evaluation = evaluation_at(session)
    advice = cache["advice"] = serialise_hint(evaluation.quick) | {"step": step, "status": "table"}

    def refine() -> Json:
        # A quick player has often moved on by the time a worker is free.
        return (
            serialise_hint(evaluation.refined(), every_move=True)
            if cache.get("advice") is advice
            else {}
        )

    def show(refined: Json) -> None:
        if cache.get("advice") is advice:
            advice.update(refined, status="refined")
            changed()

    if len(advice["actions"]) > 1:
        advice["status"] = "refining" if not busy and later(refine, show) else "busy"
    return dict(advice)


def _hint_later(session: Session, later: Later, changed: Callable[[], None]) -> bool:
    """A busy server answers the move first, and sends an instant hint after it."""
    cache, step, ask = session.cache, session.step, _question(session)

    def work() -> tuple[Evaluation, Json]:
        evaluation = ask()
        return evaluation, serialise_hint(evaluation.quick)

    def show(found: tuple[Evaluation, Json]) -> None:
        if cache.get("advice") is awaited:
            cache["opinion"] = step, found[0]
            awaited.update(found[1], status="busy")
            changed()

    awaited = cache["advice"] = {"step": step}
    return later(work, show)


def objection_to(action: Action, session: Session) -> Json:
    """Empty if there is none. A server too busy to judge lets the move pass."""
    if not (session.coached and session.deciding):
        raise InputError("The coach speaks only in a game with the guide, on your turn.")
    evaluation, cache = evaluation_at(session), session.cache
    if not evaluation.knows(action):
        asked, future = cache.get("consulted", (None, None))
        if asked is not evaluation or future is None:
            _, future = cache["consulted"] = evaluation, background.submit(evaluation.refined)
        if future is None:
            return {}
        if not future.done():
            return PENDING
        future.result()  # raises if the work did
    if not (cost := evaluation.verdict(action).cost):
        return {}
    hint = evaluation.refined()
    return {
        "cost": round(cost, 4),
        "grade": str(severity_of(cost)),
        "best": serialise_action(hint.actions[0].action),
        "why": {language: hint.why(language) for language in LANGUAGES},
        "why_not": {language: hint.why(language, action) for language in LANGUAGES},
    }


def serialise_hint(hint: Hint, every_move: bool = False) -> Json:
    """Only the first move comes with its reason and his reply, unless there is time for all."""
    moves = distinct(hint)
    actions = list(map(_serialise_value, moves))
    for action, valued in zip(actions, moves if every_move else moves[:1], strict=False):
        action["why"] = {language: hint.why(language, valued.action) for language in LANGUAGES}
        action["reply"] = [[str(kind), round(p, _DIGITS)] for kind, p in valued.reply.items()]
    return {
        "actions": actions,
        "why": actions[0]["why"],
        "remarks": {language: hint.remarks(language) for language in LANGUAGES},
        "rival_hands": [[ranks, round(p, _DIGITS)] for ranks, p in hint.rival_hands[:_HANDS]],
        "rival_five": round(hint.rival_five, _DIGITS),
        "coarse": bool(hint.coarse),
        "rollouts": hint.rollouts,
        "tabled": not (hint.view.rules.has_extras or hint.view.rules.house_changes),
    }


def _serialise_value(valued: ActionValue) -> Json:
    names = ("value", "error", "win_deal", "win_game", "mix", "loss")
    figures = {name: getattr(valued, name) for name in names}
    return {
        **serialise_action(valued.action),
        **{name: figure and round(figure, _DIGITS) for name, figure in figures.items()},
        "about_as_good": valued.about_as_good,
        "exploits": valued.exploits,
    }
