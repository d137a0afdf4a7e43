"""What the coach's pages are told of positions, hints and replays. The reader sits in seat 0."""

from cinco.coach.mistakes import Opinion, distinct, grade_of
from cinco.coach.puzzles import Puzzle
from cinco.coach.review import Moment, Review, moments, position_of, score_before
from cinco.core.documents import Json
from cinco.core.texts import LANGUAGES
from cinco.game.actions import Kind
from cinco.game.cards import Card, cards_in
from cinco.game.deal import Deal
from cinco.game.view import View
from cinco.strategy.memory import recall
from cinco.ui.board import showing
from cinco.ui.board.advice import shown_hint
from cinco.ui.board.menu import rival_among
from cinco.ui.board.showing import READER, RIVAL, card_names, shown_action
from cinco.ui.board.showing_extras import shown_extras, usable_extras

MISTAKES_LISTED = 200
_RECENT = 2  # moves told before a second try


def seen(view: View) -> Json:
    """A decision as its maker has it: of the rival's cards, only those surely known are open."""
    return {
        "position": showing.shown_position(view, view.hand, cards_in(recall(view).their_shown)),
        "legal": list(dict.fromkeys(str(action.kind) for action in view.legal_actions)),
        "usable": usable_extras(view),
        "starter": view.starter,
        "call": str(view.rules.call),
    }


def judged(opinion: Opinion) -> Json:
    """The refined hint, with what the classifier says of each move."""
    hint = opinion.refined()
    shown = shown_hint(hint)
    for action, valued in zip(shown["actions"], distinct(hint), strict=True):
        action |= shown_cost(opinion.verdict(valued.action).cost)
    return shown


def shown_cost(cost: float) -> Json:
    return {"cost": round(cost, 4), "grade": str(grade_of(cost))}


def shown_moment(moment: Moment) -> Json:
    view, position = moment.deal.view(READER), position_of(moment)
    return {
        **seen(view),
        **judged(moment.opinion()),
        "recent": showing.shown_moves(view, -_RECENT),
        "text": position and str(position),
    }


def shown_puzzle(puzzle: Puzzle) -> Json:
    actions = [
        shown_action(action) | shown_cost(cost) | {"value": value, "about_as_good": not cost}
        for action, value, cost in puzzle.answers
    ]
    why = {language: puzzle.reason.told(language) for language in LANGUAGES}
    return seen(puzzle.position.view()) | {"actions": actions, "why": why}


def shown_review(review: Review) -> Json:
    match, mistakes = review.match, review.mistakes
    moves = [deal.moves for deal in match.open_deals]
    return {
        "score": match.score,
        "rival": rival_among(match.rules.characters),
        "winner": match.winner,
        "finish": match.finish,
        "chances": [[round(chance, 3) for chance in deal] for deal in review.chances],
        "ledger": review.ledger._asdict(),
        "decisions": review.decisions,
        "rate": review.error_rate,
        "mistake_count": len(mistakes),
        "mistakes": [
            {"deal": deal, "move": move, "action": shown_action(moves[deal][move].action)}
            | shown_cost(cost)
            for deal, move, cost, _ in mistakes[:MISTAKES_LISTED]
        ],
    }


def shown_replay(review: Review, number: int) -> Json:
    """A frame before each move of a deal and one after the last, with all cards open."""
    match, frames = review.match, []
    discards: list[Card] = []
    played = match.open_deals[number]
    histories = [played.view(seat).history for seat in (READER, RIVAL)]
    lines = zip(moments(match, number), review.verdicts[number], strict=True)
    for count, ((deal, move, *_), verdict) in enumerate(lines):
        told = shown_action(move.action) | showing.shown_move(histories[move.seat][count])
        judgement = shown_cost(verdict.cost) | {"error": verdict.error, "forced": verdict.forced}
        frames.append({"position": _open(deal, discards), "move": told, **judgement})
        if move.action.kind is Kind.DISCARD and move.action.card:
            discards.append(move.action.card)
    outcome = played.outcome and showing.shown_outcome(played.outcome, played.hands)
    frames.append({"position": _open(played, discards), "outcome": outcome})
    return {"frames": frames, "score": score_before(match, number)}


def _open(deal: Deal, discards: list[Card]) -> Json:
    """The pile is given, since a view would read the whole history for it at every frame."""
    view = deal.view(READER)
    if any(deal.opening.extras):
        return _open_with_extras(deal)
    return {
        "hand": card_names(view.hand),
        "rival": card_names(deal.hands[RIVAL]),
        "centre": card_names(deal.centre),
        "discards": card_names(discards),
        "deck": view.deck_size,
        "last": view.last_actions,
        "empties": view.empties,
    }


def _open_with_extras(deal: Deal) -> Json:
    view, rivals = deal.view(READER), deal.view(RIVAL)
    return showing.shown_position(view, view.hand, rivals.hand) | {
        "centre": card_names(deal.centre),
        "extras": shown_extras(view, rivals.extras),
        "offer": card_names(view.offer or rivals.offer),
    }
