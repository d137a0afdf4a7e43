"""What happened in a deal, with every card open: enough to play it again without its seed."""

from dataclasses import dataclass

from cinco.game.actions import Action
from cinco.game.cards import Card

Cards = tuple[Card, ...]


@dataclass(frozen=True)
class Opening:
    """Everything that was dealt before a deal's first move.

    Attributes:
        cuts: Seat 0's card and seat 1's at each cut. The last pair decided who starts.
        returned: Each hand that summed to 5 and went back, as its seat and its cards.
        hands: The hands with which seats 0 and 1 began.
        centre: The first centre: its left, face-up and right cards.
        extras: The names of each seat's extras. The traditional mode has none.
    """

    cuts: tuple[tuple[Card, Card], ...]
    returned: tuple[tuple[int, Cards], ...]
    hands: tuple[Cards, Cards]
    centre: Cards
    extras: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())


@dataclass(frozen=True)
class Move:
    """An action, together with what chance did in answer to it.

    Attributes:
        seat: The seat that moved.
        action: What it did.
        drew: The cards that chance gave to a draw, a steal, a refill or an extra.
        centre: The new centre, if this move ended a round or laid one.
    """

    seat: int
    action: Action
    drew: Cards = ()
    centre: Cards = ()
