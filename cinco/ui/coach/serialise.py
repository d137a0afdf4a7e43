"""What the coach's pages are told of positions and hints."""

from cinco.coach.mistakes import Evaluation, distinct, severity_of
from cinco.core.documents import Json
from cinco.game.cards import cards_in
from cinco.game.view import View
from cinco.strategy.features.memory import recall
from cinco.ui.board.hints import serialise_hint
from cinco.ui.board.serialise import (
    serialise_position,
    side_of,
    usable_extras,
)

_COST_DIGITS = 4


def serialise_decision(view: View) -> Json:
    """Return a decision as its maker has it: the position and the kinds of legal move.

    Of the rival's cards, only those that the maker surely knows are open.
    """
    known_rival_cards = cards_in(recall(view).their_shown)
    return {
        "position": serialise_position(view, view.hand, known_rival_cards),
        "legal": list(dict.fromkeys(str(action.kind) for action in view.legal_actions)),
        "usable": usable_extras(view),
        "starter": side_of(view.starter, view.seat),
        "call": str(view.rules.call),
    }


def serialise_evaluation(evaluation: Evaluation) -> Json:
    """Return the refined hint, with each move's cost and severity. It may run play-outs."""
    refined = evaluation.refined()
    shown = serialise_hint(refined, every_move=True)
    for action, valued in zip(shown["actions"], distinct(refined), strict=True):
        action |= serialise_cost(evaluation.verdict(valued.action).cost)
    return shown


def serialise_cost(cost: float) -> Json:
    """Return a move's `cost`, rounded, and its severity under the key `grade`."""
    return {"cost": round(cost, _COST_DIGITS), "grade": str(severity_of(cost))}
