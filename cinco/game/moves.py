"""What happened in a deal, with every card open: enough to play it again without its seed."""

from dataclasses import dataclass

from cinco.game.actions import Action
from cinco.game.cards import Card

Cards = tuple[Card, ...]


@dataclass(frozen=True)
class Opening:
    cuts: tuple[tuple[Card, Card], ...]  # seat 0's card and seat 1's; the last pair decided
    returned: tuple[tuple[int, Cards], ...]  # a seat, and a hand of its that summed to 5
    hands: tuple[Cards, Cards]
    centre: Cards
    extras: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # by seat, in the other modes


@dataclass(frozen=True)
class Move:
    seat: int
    action: Action
    drew: Cards = ()  # what chance gave to a draw, a steal, a refill or an extra
    centre: Cards = ()  # the new centre, if this move ended a round or laid one
