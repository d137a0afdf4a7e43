"""What the coach's pages are told of positions, hints and replays."""

from cinco.coach.mistakes import Evaluation, distinct, severity_of
from cinco.coach.review import Moment, Review, moments, position_of, score_before
from cinco.core.documents import Json
from cinco.game.actions import Kind
from cinco.game.cards import Card, cards_in
from cinco.game.deal import Deal
from cinco.game.view import View
from cinco.strategy.features.memory import recall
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
_COST_DIGITS = 4
_CHANCE_DIGITS = 3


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


def serialise_moment(moment: Moment) -> Json:
    """Return a decision of a finished match, with its evaluation, last moves and score."""
    view = moment.deal.view(moment.move.seat)
    position = position_of(moment)
    mine, theirs = own_first(moment.score, view.seat)
    return {
        **serialise_decision(view),
        **serialise_evaluation(moment.evaluation()),
        "recent": serialise_moves(view, -_RECENT),
        "text": position and str(position),
        "standing": {"mine": mine, "theirs": theirs, "target": moment.target},
    }


def serialise_review(review: Review) -> Json:
    """Return a review's totals and its costliest mistakes, from the side of the reviewed seat."""
    match = review.match
    mistakes = review.mistakes
    moves = [deal.moves for deal in match.open_deals]
    listed = []
    for deal, move, cost, _, motive in mistakes[:MISTAKES_LISTED]:
        action = serialise_action(moves[deal][move].action)
        place = {"deal": deal, "move": move, "action": action}
        listed.append(place | serialise_cost(cost) | {"motive": motive})
    return {
        "score": own_first(match.score, review.seat),
        "rival": rival_among(match.rules.characters, review.seat),
        "winner": side_of(match.winner, review.seat),
        "finish": match.finish,
        "chances": [[round(chance, _CHANCE_DIGITS) for chance in deal] for deal in review.chances],
        "ledger": review.ledger._asdict(),
        "decisions": review.decisions,
        "rate": review.error_rate,
        "mistake_count": len(mistakes),
        "mistakes": listed,
    }


def serialise_replay(review: Review, number: int) -> Json:
    """Return a frame before each move of deal `number` and one after the last, all cards open."""
    match = review.match
    seat = review.seat
    frames = []
    discards: list[Card] = []
    played = match.open_deals[number]
    histories = [played.view(viewer).history for viewer in (0, 1)]
    judged = zip(moments(match, number), review.verdicts[number], strict=True)
    for index, (moment, verdict) in enumerate(judged):
        move = moment.move
        event = histories[move.seat][index]  # as its maker saw it, so with no card hidden
        told = serialise_action(move.action) | serialise_move(event, seat)
        judgement = serialise_cost(verdict.cost) | {
            "error": verdict.error,
            "forced": verdict.forced,
        }
        position = _open_position(moment.deal, seat, discards)
        frames.append({"position": position, "move": told, **judgement})
        if move.action.kind is Kind.DISCARD and move.action.card:
            discards.append(move.action.card)
    outcome = serialise_outcome(played, seat)
    frames.append({"position": _open_position(played, seat, discards), "outcome": outcome})
    return {"frames": frames, "score": own_first(score_before(match, number), seat)}


def _open_position(deal: Deal, seat: int, discards: list[Card]) -> Json:
    """Return a deal's position from `seat`, with both hands and the centre face up.

    The discards are given, since a view would read the whole history for them at every frame.
    """
    view = deal.view(seat)
    if any(deal.opening.extras):
        return _open_position_with_extras(deal, seat)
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


def _open_position_with_extras(deal: Deal, seat: int) -> Json:
    view = deal.view(seat)
    rival_view = deal.view(1 - seat)
    return serialise_position(view, view.hand, rival_view.hand) | {
        "centre": card_names(deal.centre),
        "extras": serialise_extras(view, rival_view.extras),
        "offer": card_names(view.offer or rival_view.offer),
    }
