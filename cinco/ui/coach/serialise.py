"""What the coach's pages are told of positions, hints and replays."""

from cinco.coach.mistakes import Evaluation, distinct, severity_of
from cinco.coach.puzzles import Puzzle
from cinco.coach.review import Moment, Review, moments, position_of, score_before
from cinco.core.documents import Json
from cinco.core.texts import LANGUAGES
from cinco.game.actions import Kind
from cinco.game.cards import Card, cards_in
from cinco.game.deal import Deal
from cinco.game.view import View
from cinco.strategy.features.memory import recall
from cinco.strategy.hints.ranking import hint
from cinco.ui.board.hints import serialise_hint
from cinco.ui.board.menu import rival_among
from cinco.ui.board.serialise import (
    card_names,
    own_first,
    serialise_action,
    serialise_extras,
    serialise_house,
    serialise_move,
    serialise_moves,
    serialise_outcome,
    serialise_position,
    side_of,
    usable_extras,
)

MISTAKES_LISTED = 200
_RECENT = 2  # moves told before a second try


def serialise_decision(view: View) -> Json:
    """A decision as its maker has it: of the rival's cards, only those surely known are open."""
    return {
        "position": serialise_position(view, view.hand, cards_in(recall(view).their_shown)),
        "legal": list(dict.fromkeys(str(action.kind) for action in view.legal_actions)),
        "usable": usable_extras(view),
        "starter": side_of(view.starter, view.seat),
        "call": str(view.rules.call),
    }


def serialise_evaluation(evaluation: Evaluation) -> Json:
    """The refined hint, with what the classifier says of each move."""
    refined = evaluation.refined()
    shown = serialise_hint(refined, every_move=True)
    for action, valued in zip(shown["actions"], distinct(refined), strict=True):
        action |= serialise_cost(evaluation.verdict(valued.action).cost)
    return shown


def serialise_cost(cost: float) -> Json:
    return {"cost": round(cost, 4), "grade": str(severity_of(cost))}


def serialise_moment(moment: Moment) -> Json:
    view, position = moment.deal.view(moment.move.seat), position_of(moment)
    mine, theirs = own_first(moment.score, view.seat)
    return {
        **serialise_decision(view),
        **serialise_evaluation(moment.evaluation()),
        "recent": serialise_moves(view, -_RECENT),
        "text": position and str(position),
        "standing": {"mine": mine, "theirs": theirs, "target": moment.target},
    }


def serialise_puzzle(puzzle: Puzzle) -> Json:
    """The values are the file's. The reasons come from today's instant hint."""
    view, best = puzzle.position.view(), puzzle.answers[0].action
    explanation = hint(view)._explanation
    runner_up = next((answer.action for answer in puzzle.answers if answer.cost), best)
    actions = [
        serialise_action(action)
        | serialise_cost(cost)
        | {"value": value, "about_as_good": not cost}
        | {"why": {each: explanation.contrast(each, action, best, runner_up) for each in LANGUAGES}}
        for action, value, cost in puzzle.answers
    ]
    return serialise_decision(view) | {"actions": actions, "why": actions[0]["why"]}


def serialise_review(review: Review) -> Json:
    match, mistakes = review.match, review.mistakes
    moves = [deal.moves for deal in match.open_deals]
    return {
        "score": own_first(match.score, review.seat),
        "rival": rival_among(match.rules.characters, review.seat),
        "winner": side_of(match.winner, review.seat),
        "finish": match.finish,
        "chances": [[round(chance, 3) for chance in deal] for deal in review.chances],
        "ledger": review.ledger._asdict(),
        "decisions": review.decisions,
        "rate": review.error_rate,
        "mistake_count": len(mistakes),
        "mistakes": [
            {"deal": deal, "move": move, "action": serialise_action(moves[deal][move].action)}
            | serialise_cost(cost)
            | {"motive": motive}
            for deal, move, cost, _, motive in mistakes[:MISTAKES_LISTED]
        ],
    }


def serialise_replay(review: Review, number: int) -> Json:
    """A frame before each move of a deal and one after the last, with all cards open."""
    match, seat, frames = review.match, review.seat, []
    discards: list[Card] = []
    played = match.open_deals[number]
    histories = [played.view(viewer).history for viewer in (0, 1)]
    lines = zip(moments(match, number), review.verdicts[number], strict=True)
    for count, ((deal, move, *_), verdict) in enumerate(lines):
        told = serialise_action(move.action) | serialise_move(histories[move.seat][count], seat)
        judgement = serialise_cost(verdict.cost) | {
            "error": verdict.error,
            "forced": verdict.forced,
        }
        frames.append({"position": _open(deal, seat, discards), "move": told, **judgement})
        if move.action.kind is Kind.DISCARD and move.action.card:
            discards.append(move.action.card)
    outcome = serialise_outcome(played, seat)
    frames.append({"position": _open(played, seat, discards), "outcome": outcome})
    return {"frames": frames, "score": own_first(score_before(match, number), seat)}


def _open(deal: Deal, seat: int, discards: list[Card]) -> Json:
    """The pile is given, since a view would read the whole history for it at every frame."""
    view = deal.view(seat)
    if any(deal.opening.extras):
        return _open_with_extras(deal, seat)
    return {
        "hand": card_names(view.hand),
        "rival": card_names(deal.hands[1 - seat]),
        "centre": card_names(deal.centre),
        "discards": card_names(discards),
        "deck": view.deck_size,
        "last": own_first(view.last_actions, seat),
        "empties": own_first(view.empties, seat),
        **serialise_house(view.rules),
    }


def _open_with_extras(deal: Deal, seat: int) -> Json:
    view, rivals = deal.view(seat), deal.view(1 - seat)
    return serialise_position(view, view.hand, rivals.hand) | {
        "centre": card_names(deal.centre),
        "extras": serialise_extras(view, rivals.extras),
        "offer": card_names(view.offer or rivals.offer),
    }
