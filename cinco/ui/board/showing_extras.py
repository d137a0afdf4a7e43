"""What Estándar and Desafíos add to a position, as far as the reader's View holds it."""

from itertools import takewhile

from cinco.core.documents import Json
from cinco.engine.modes.catalogue import EXTRA_NAMED, GUEST
from cinco.game.cards import Card
from cinco.game.view import View


def shown_extras(view: View, rivals: tuple[str | None, ...] | None = None) -> list[list[Json]]:
    """By seat. `rivals` are those that he has not played, once they are open."""
    held = view.extras, view.rival_extras if rivals is None else rivals
    return [
        [
            {"name": name, "played": name in played}
            for name in sorted((*unplayed, *played), key=_place)
            if name != GUEST
        ]
        for unplayed, played in zip(held, view.played_extras, strict=True)
    ]


def usable_extras(view: View) -> list[str]:
    return [action.extra for action in view.legal_actions if action.extra]


def peeked_cards(view: View) -> list[Card]:
    """The rival's cards that the seat has looked at in its last turn, and has not taken since."""
    turn = takewhile(lambda event: event.seat == view.seat, reversed(view.history))
    peeks = (e for e in turn if e.extra and EXTRA_NAMED[e.extra].effect == "peek_hand")
    return [card for event in peeks for card in event.saw if card not in view.hand]


def _place(name: str | None) -> int:
    """The quick one first, so that a hidden card turns up where it lay."""
    return 1 if name is None else 0 if EXTRA_NAMED[name].quick else 2
