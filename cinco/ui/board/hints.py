"""A seat's guide and coach: a hint at once, refined in the background, and a word on a mistake.

What is worked out for a decision stays in the session's cache, for all of the seat's tabs. A
hint's `status` is "table" if there is nothing to refine, "refining" while its play-outs run,
"refined" after them, "busy" if the server had no time for them, and "compiling" if it could not yet
run them.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from cinco.coach.mistakes import Evaluation, distinct, severity_of, value_in
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.core.jit.workshop import WORKSHOP
from cinco.core.texts import LANGUAGES
from cinco.game.actions import Action
from cinco.strategy.hints.answers import ActionValue, Hint
from cinco.strategy.hints.figures import GAME_DECIMALS, round_chance, round_points
from cinco.ui.board.serialise import serialise_action
from cinco.ui.board.session import Session
from cinco.ui.server import background
from cinco.ui.server.background import PENDING

Later = Callable[[Callable[[], Any], Callable[[Any], object]], bool]

_DIGITS = 4
_RIVAL_HANDS_SHOWN = 5


def evaluation_at(session: Session) -> Evaluation:
    """Return the evaluation of the decision in hand, which is made only once.

    The guide and the coach share it, so that they cannot disagree.
    """
    evaluation: Evaluation
    step, evaluation = session.cache.get("evaluation", (None, None))
    if step != session.step:
        evaluate = _evaluator(session)
        evaluation = evaluate()
        session.cache["evaluation"] = (session.step, evaluation)
    return evaluation


def _evaluator(session: Session) -> Callable[[], Evaluation]:
    """Return a function that evaluates the decision as it stands now, in any thread."""
    score = session.match.score if session.scored else None
    return partial(Evaluation, session.view, score, session.match.target)


def hint_for(session: Session, later: Later, changed: Callable[[], None]) -> Json | None:
    """Return the guide's hint for the decision in hand, or None if there is none to show yet.

    It is worked out once for each decision. `later` runs the background work, as `Page.later`
    does, and `changed` is called when that has given a better hint.
    """
    cache = session.cache
    if not (session.guided and session.deciding):
        cache.pop("advice", None)
        return None
    known = cache.get("advice", {})
    if known.get("step") == session.step and not can_refine_at_last(session):
        return dict(known) if "actions" in known else None
    busy = background.LOAD.heavy or WORKSHOP.busy  # in plain Python a hint takes seconds
    if busy and _hint_later(session, later, changed):
        return None

    evaluation = evaluation_at(session)
    advice: Json = serialise_hint(evaluation.quick) | {"step": session.step, "status": "table"}
    cache["advice"] = advice

    def refine() -> Json:
        """Return the hint after play-outs, or nothing if the decision has passed."""
        if cache.get("advice") is not advice:
            return {}  # a quick player has often moved on by the time a worker is free
        return serialise_hint(evaluation.refined(), every_move=True)

    def show(refined: Json) -> None:
        """Put the refined hint in place of the instant one, unless the decision has passed."""
        if cache.get("advice") is advice:
            advice.update(refined, status="refined")
            changed()

    if len(advice["actions"]) > 1:
        started = not busy and later(refine, show)
        advice["status"] = "refining" if started else "busy"
    return dict(advice)


def can_refine_at_last(session: Session) -> bool:
    """Return whether the hint in hand was given while the engine compiled, and that is over."""
    return session.cache.get("advice", {}).get("status") == "compiling" and not WORKSHOP.busy


def _hint_later(session: Session, later: Later, changed: Callable[[], None]) -> bool:
    """Work out the instant hint in the background, and return False if the pool is full.

    That lets a busy server answer the move first, and send the hint after it.
    """
    cache = session.cache
    evaluate = _evaluator(session)
    advice: Json = {"step": session.step}  # without actions until they are worked out
    is_compiling = WORKSHOP.busy

    def work_here() -> Json:
        """Return the instant hint, or nothing if the decision has passed."""
        return _instant_hint(evaluate) if cache.get("advice") is advice else {}

    def show(hint: Json) -> None:
        """Keep and announce the hint, unless the decision has passed."""
        if cache.get("advice") is advice:
            advice.update(hint, status="compiling" if is_compiling else "busy")
            changed()

    cache["advice"] = advice
    # Another process would have to compile the engine first, while this one has plain Python.
    return later(work_here if is_compiling else background.Portable(_instant_hint, evaluate), show)


def _instant_hint(evaluate: Callable[[], Evaluation]) -> Json:
    return serialise_hint(evaluate().quick)


def objection_to(action: Action, session: Session) -> Json:
    """Return what the coach has against a move: its cost, the best move, their figures, and why.

    The result is empty if the move is no mistake, or if the server is too busy to judge it, and
    PENDING while its play-outs run. Raise an InputError if the coach may not speak now.
    """
    if not (session.coached and session.deciding):
        raise InputError("The coach speaks only in a game with the guide, on your turn.")
    if WORKSHOP.busy:
        return {}  # the move would wait for the play-outs to be compiled
    evaluation = evaluation_at(session)
    if not evaluation.knows(action):
        asked, future = session.cache.get("consulted", (None, None))
        if asked is not evaluation or future is None:
            future = background.submit(evaluation.refined)
            session.cache["consulted"] = (evaluation, future)
        if future is None:
            return {}
        if not future.done():
            return PENDING
        future.result()  # raises if the work did
    cost = evaluation.verdict(action).cost
    if not cost:
        return {}
    hint = evaluation.refined()
    return {
        "cost": round(cost, _DIGITS),
        "grade": str(severity_of(cost)),
        "best": serialise_action(hint.actions[0].action),
        "figures": {
            "move": _serialise_value(value_in(hint, action), hint),
            "best": _serialise_value(hint.actions[0], hint),
        },
        "why": {language: hint.why(language) for language in LANGUAGES},
        "why_not": {language: hint.why(language, action) for language in LANGUAGES},
    }


def serialise_hint(hint: Hint, every_move: bool = False) -> Json:
    """Return a hint for the browser: its moves, best first, and the rival's likely hands.

    Only the first move has its reason and the rival's reply, unless `every_move` says that there is
    time to work them out for all. An instant hint leaves out even its continuations. Figures are
    rounded as the sentences quote them.
    """
    moves = distinct(hint)
    actions = [_serialise_value(valued, hint) for valued in moves]
    explained = moves if every_move else moves[:1]
    for action, valued in zip(actions, explained, strict=False):
        action["why"] = {language: hint.why(language, valued.action) for language in LANGUAGES}
        action["reply"] = [[str(kind), round_chance(each)] for kind, each in valued.reply.items()]
        if every_move or hint.rollouts:
            action["continuations"] = serialise_continuations(valued)
    likeliest_hands = hint.rival_hands[:_RIVAL_HANDS_SHOWN]
    return {
        "actions": actions,
        "why": actions[0]["why"],
        "remarks": {language: hint.remarks(language) for language in LANGUAGES},
        "rival_hands": [[ranks, round_chance(chance)] for ranks, chance in likeliest_hands],
        "rival_five": round_chance(hint.rival_five),
        "coarse": bool(hint.coarse),
        "rollouts": hint.rollouts,
        "provisional": not hint.rollouts,
        "tabled": not (hint.view.rules.has_extras or hint.view.rules.house_changes),
    }


def serialise_continuations(valued: ActionValue) -> list[list[Json]]:
    """Return a row of moves for each likely answer to an action, as continuations.js draws them."""
    return [
        [
            move._asdict() | {"kind": str(move.kind), "chance": round_chance(chance)}
            for move, chance in branch
        ]
        for branch in valued.explanation.branches(valued.action)
    ]


def _serialise_value(valued: ActionValue, hint: Hint) -> Json:
    """Return a move with its figures. Its `mix` is the share that the guide advises, if any."""
    win_game = valued.win_game
    return {
        **serialise_action(valued.action),
        "value": round_points(valued.value),
        "error": round(valued.error, _DIGITS),
        "provisional": not hint.rollouts and valued.error > 0,
        "win_deal": round_chance(valued.win_deal),
        "win_game": None if win_game is None else round_chance(win_game, GAME_DECIMALS),
        "mix": valued.explanation.mix.get(valued.action, 0),
        "loss": round(valued.loss, _DIGITS),
        "by_score": valued.explanation.compare(valued.action).by_score,
        "about_as_good": valued.about_as_good,
        "exploits": valued.exploits,
    }
