"""From what a seat saw in a deal to the start and the steps of its line."""

from collections.abc import Iterable

from cinco.engine.state import FACE_UP, NOTHING, Rank
from cinco.game.actions import KINDS, Kind
from cinco.game.cards import Card, cards_in
from cinco.game.lines.steps import ME, RIVAL, FaceUp, LineMove, Ranks, Setup, Start, Step
from cinco.game.position import order_pile
from cinco.game.view import Event, View


def start_of(view: View) -> Start:
    """Return how the deal stood, for the view's seat, before its first move."""
    first, _ = view.first_sight
    hand = _ranks(cards_in(first.hand))
    starter = ME if view.starter == view.seat else RIVAL
    if view.cuts:
        return Start(hand, starter)

    last_actions = (_kind_of(first.my_last), _kind_of(first.their_last))
    pile = [card.rank for card in view.discards[: first.discards.bit_count()]]
    _, known = view.first_shown
    setup = Setup(
        rival_cards=first.rival_cards + _cards_short_in_refill(view),
        known=_ranks(cards_in(known)),
        discards=order_pile(pile, last_actions),
        last_actions=last_actions,
        empties=(first.my_empties, first.their_empties),
        to_move=starter ^ (first.turn & 1),
    )
    return Start(hand, starter, setup)


def steps_of(view: View) -> list[Step]:
    """Return a step for each round and each move of the view's history."""
    history = view.history
    first_face_up = history[0].face_up if history else view.face_up
    later = steps_in(history, view.seat, view.starter, None if view.outcome else view.face_up)
    is_mid_turn = bool(history) and view.to_move == history[-1].seat
    if is_mid_turn and isinstance(later[-1], FaceUp):
        later.pop()
    return [FaceUp(first_face_up.rank), *later]


def steps_in(events: Iterable[Event], seat: int, starter: int, face_up: Card | None) -> list[Step]:
    """Return the steps for some moves in a row, the first of which is in a round already open.

    Args:
        events: The moves. Any of their cards that `seat` cannot have seen are left out.
        seat: The seat that tells the line.
        starter: The seat that moves first in each round.
        face_up: The card that lies face up after them, for if they end with a round; or None.
    """
    steps: list[Step] = []
    last_mover = None
    for event in events:
        if event.seat == starter and last_mover == 1 - starter:
            steps.append(FaceUp(event.face_up.rank))
        steps.append(_move_in(event, seat))
        last_mover = event.seat
    if face_up and last_mover == 1 - starter:
        steps.append(FaceUp(face_up.rank))
    return steps


def _move_in(event: Event, seat: int) -> LineMove:
    """Return the move for an event, with only the cards that a line told by `seat` names."""
    mover = ME if event.seat == seat else RIVAL
    gave: Rank | None = event.gave.rank if event.gave else None
    got = _ranks(card for card in (event.got, event.got_too) if card)
    if event.slot == FACE_UP:
        return LineMove(mover, event.kind, gave, slot=FACE_UP)
    if mover == RIVAL and event.kind not in (Kind.STEAL, Kind.DISCARD):
        return LineMove(mover, event.kind, slot=event.slot)
    return LineMove(mover, event.kind, gave, got, event.slot)


def _kind_of(last: int) -> Kind | None:
    """Return the Kind for the engine's number of a last action, or None if there was none."""
    return None if last == NOTHING else KINDS[last]


def _cards_short_in_refill(view: View) -> int:
    """Return 1 if the rival's refill took the deck's last card, which `first_sight` counts as 2."""
    last_moves = [(event.seat, event.kind) for event in view.history[-1:]]
    rival_refilled = last_moves == [(1 - view.seat, Kind.REFILL)]
    return 1 if rival_refilled and view.rival_cards == 1 else 0


def _ranks(cards: Iterable[Card]) -> Ranks:
    return tuple(sorted(card.rank for card in cards))
