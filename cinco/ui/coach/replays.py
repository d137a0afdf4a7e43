"""What the review's page is told: the totals, each deal move by move, and a decision to study."""

from collections.abc import Iterator

from cinco.coach.mistakes import Verdict, distinct, suitless_key
from cinco.coach.review import Moment, Review, line_of, moments
from cinco.core.documents import Json
from cinco.game.actions import Kind
from cinco.game.cards import Card
from cinco.game.deal import Deal
from cinco.game.lines.line import Line
from cinco.game.match import Match
from cinco.game.rules import Mode
from cinco.game.transcript import Transcript, score_before
from cinco.game.view import View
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
    serialise_result,
    side_of,
)
from cinco.ui.coach.serialise import serialise_cost, serialise_decision, serialise_evaluation

MISTAKES_LISTED = 200
_RECENT = 2  # moves told before a second try
_CHANCE_DIGITS = 3


def serialise_moment(moment: Moment) -> Json:
    """Return a decision of a finished game, with its evaluation, last moves and any score."""
    standing = None
    if moment.score:
        mine, theirs = own_first(moment.score, moment.seat)
        standing = {"mine": mine, "theirs": theirs, "target": moment.target}
    evaluation = moment.evaluation()
    shown = serialise_evaluation(evaluation)
    # The review made fewer play-outs, so on the edge it may fault a move that these let pass. A
    # second try must not accept the very move that it is asked to better.
    for entry, valued in zip(shown["actions"], distinct(evaluation.refined()), strict=True):
        is_played = moment.action and suitless_key(valued.action) == suitless_key(moment.action)
        if is_played and not entry["cost"]:
            entry |= serialise_cost(moment.verdict().cost)
    return {
        **serialise_decision(moment.view),
        **shown,
        "recent": serialise_moves(moment.view, -_RECENT),
        "standing": standing,
    }


def serialise_review(review: Review) -> Json:
    """Return a review's totals and its costliest mistakes, from the side of the reviewed seat.

    `told` says that the game is a transcript, and `has_lines` that it can be copied out as one.
    """
    game = review.match
    mistakes = review.mistakes
    worst = mistakes[:MISTAKES_LISTED]
    actions = {
        deal: [moment.action for moment in moments(game, deal)]
        for deal in {mistake.deal for mistake in worst}
    }
    listed = []
    for deal, move, cost, _, motive in worst:
        action = actions[deal][move]
        assert action
        place = {"deal": deal, "move": move, "action": serialise_action(action)}
        listed.append(place | serialise_cost(cost) | {"motive": motive})
    return {
        "score": own_first(game.score, review.seat),
        "rival": rival_among(game.rules.characters, review.seat),
        "winner": None if game.winner is None else side_of(game.winner, review.seat),
        "finish": game.finish,
        "told": not review.judges_both,
        "one_deal": review.is_of_one_deal,
        "has_lines": game.rules.mode is Mode.TRADITIONAL,
        "chances": [[round(chance, _CHANCE_DIGITS) for chance in deal] for deal in review.chances],
        "ledger": review.ledger._asdict(),
        "decisions": review.decisions,
        "rate": review.error_rate,
        "mistake_count": len(mistakes),
        "mistakes": listed,
    }


def serialise_replay(review: Review, number: int) -> Json:
    """Return a frame before each move of deal `number` and one after the last.

    A match has all its cards open, and a transcript only those that its teller saw. Unless the
    mode has extras, `line` is the deal as the reader saw it, and each frame has its `step` in that.
    """
    game = review.match
    replayed = list(moments(game, number))
    if isinstance(game, Transcript):
        frames = list(_frames_of_line(game.lines[number], replayed))
    else:
        frames = list(_frames_of_match(game, number, replayed, review.seat))
    for frame, moment, verdict in zip(frames, replayed, review.verdicts[number], strict=False):
        frame |= _serialise_verdict(verdict) | {"step": moment.step}
    line = line_of(game, number, review.seat)
    return {
        "frames": frames,
        "score": own_first(score_before(game, number), review.seat),
        "line": line and str(line),
    }


def _serialise_verdict(verdict: Verdict) -> Json:
    return serialise_cost(verdict.cost) | {"error": verdict.error, "forced": verdict.forced}


def _frames_of_match(
    match: Match, number: int, replayed: list[Moment], seat: int
) -> Iterator[Json]:
    discards: list[Card] = []
    played = match.open_deals[number]
    histories = [played.view(viewer).history for viewer in (0, 1)]
    for index, moment in enumerate(replayed):
        assert moment.action and moment.deal
        event = histories[moment.seat][index]  # as its maker saw it, so with no card hidden
        told = serialise_action(moment.action) | serialise_move(event, seat)
        yield {"position": _open_position(moment.deal, seat, discards), "move": told}
        if moment.action.kind is Kind.DISCARD and moment.action.card:
            discards.append(moment.action.card)
    outcome = serialise_outcome(played, seat)
    yield {"position": _open_position(played, seat, discards), "outcome": outcome}


def _frames_of_line(line: Line, replayed: list[Moment]) -> Iterator[Json]:
    # A line may stop between two rounds. Any card will do to open the next, and it is not shown.
    is_between_rounds = line.awaits == "face_up"
    last = line.then(line.next_steps()[0]).view() if is_between_rounds else line.view()
    for moment, event in zip(replayed, last.history, strict=True):
        action = serialise_action(moment.action) if moment.action else {}
        yield {"position": _seen_position(moment.view), "move": action | serialise_move(event, 0)}

    position = _seen_position(last)
    if is_between_rounds:
        position["centre"] = [None for _ in last.centre]
    if line.rival_shows is not None:
        position["rival"] = card_names(line.deal(line.rival_shows).hands[1])
    yield {"position": position, "outcome": line.outcome and serialise_result(line.outcome, 0)}


def _seen_position(view: View) -> Json:
    position: Json = serialise_decision(view)["position"]
    return position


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
