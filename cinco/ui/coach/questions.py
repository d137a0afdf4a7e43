"""What the puzzles' page is told of a question: the decision, its answers, and its history."""

from collections.abc import Iterable
from itertools import islice, pairwise

from cinco.coach.puzzles import Puzzle
from cinco.coach.review import Game, moment_at, moments
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.core.texts import LANGUAGES
from cinco.game.actions import Kind
from cinco.game.view import View
from cinco.strategy.hints.ranking import hint
from cinco.ui.board.menu import rival_among
from cinco.ui.board.serialise import serialise_action, serialise_moves
from cinco.ui.coach.replays import serialise_moment
from cinco.ui.coach.serialise import serialise_cost, serialise_decision

_RIVAL_HANDS_SENT = 8  # the likeliest


def serialise_puzzle(puzzle: Puzzle) -> Json:
    """Return a puzzle's decision, its history, and its answers, the best first.

    The values are those of the puzzles' file. The reasons and the rival's likely hands come from
    the instant hint.
    """
    view = puzzle.line.view()
    instant = hint(view)
    best = puzzle.answers[0].action
    runner_up = next((answer.action for answer in puzzle.answers if answer.cost), best)
    actions = []
    for action, value, cost in puzzle.answers:
        why = {
            language: instant.explanation.contrast(language, action, best, runner_up)
            for language in LANGUAGES
        }
        judgement = {"value": value, "about_as_good": not cost, "why": why}
        actions.append(serialise_action(action) | serialise_cost(cost) | judgement)
    return serialise_decision(view) | {
        "actions": actions,
        "why": actions[0]["why"],
        "rival_hands": instant.rival_hands[:_RIVAL_HANDS_SENT],
        "rival_five": puzzle.rival_five,
        "without_history": puzzle.without_history and serialise_action(puzzle.without_history),
        "history": serialise_history(view, puzzle.line.views()),
        "line": str(puzzle.line),
    }


def serialise_own_mistake(game: Game, seat: int, deal: int, move: int) -> Json:
    """Return one of a seat's decisions in a finished game, with its history. It runs play-outs.

    Its `line` is None in the modes with extras, which a line cannot tell.
    """
    moment = moment_at(game, deal, move)
    if moment.seat != seat:
        raise InputError("That move was the rival's.")
    earlier_views = (
        earlier.deal.view(seat) if earlier.deal else earlier.view
        for earlier in islice(moments(game, deal), move)
    )
    line = moment.line and str(moment.line.prefix(moment.step))
    history = serialise_history(moment.view, earlier_views)
    rival = rival_among(game.rules.characters, seat)
    return serialise_moment(moment) | {"history": history, "line": line, "rival": rival}


def serialise_history(view: View, earlier_views: Iterable[View]) -> list[Json]:
    """Return each `move` that led to a view, with the `position` that it left.

    `earlier_views` are the same seat's views before each of those moves.
    """
    positions = [serialise_decision(each)["position"] for each in (*earlier_views, view)]
    frames = []
    for (before, after), move in zip(pairwise(positions), serialise_moves(view), strict=True):
        # The view after a round's last move already has the next round's centre.
        centre = list(before["centre"])
        if move["kind"] == Kind.REPLACE and centre[move["slot"]]:
            centre[move["slot"]] = move["gave"]
        frames.append({"position": after | {"centre": centre}, "move": move})
    return frames
