"""Cards, views and deals as HTML, for notebooks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from cinco.core.templates import template
from cinco.core.texts import format_number, language_named, text
from cinco.game.actions import Action, Kind
from cinco.game.cards import Card
from cinco.game.pictures import back_svg, card_svg
from cinco.game.rules import Outcome

Pile = tuple[list[str], str]  # its cards as SVG, and its caption
_MOST_DISCARDS = 6


@dataclass
class Reader:
    """Jupyter passes no language to what draws itself, so the notebook sets it here."""

    language: str = "en"

    def speak(self, language: str) -> None:
        self.language = language_named(language)


READER = Reader()


class Scene(NamedTuple):
    """What is drawn of a `View`, under the names that it has there."""

    seat: int
    to_move: int | None
    outcome: Outcome | None
    hand: Sequence[Card]
    rival_cards: int
    centre: Sequence[Card | None]
    deck_size: int
    discards: Sequence[Card]
    offer: Sequence[Card]
    last_actions: Sequence[Kind | None]
    empties: Sequence[int]
    extras: Sequence[str]
    rival_extras: Sequence[str | None]
    guards: Sequence[int]


def say(key: str, /, **blanks: object) -> str:
    return text("notebook", READER.language, key, **blanks)


def number(value: float, decimals: int = 0, sign: bool = False) -> str:
    return format_number(value, READER.language, decimals, sign)


def percent(chance: float, decimals: int = 0) -> str:
    return f"{number(100 * chance, decimals)}%"


def action_name(action: Action) -> str:
    slot = "" if action.slot is None else f".{action.slot}"
    if action.kind is Kind.CHOOSE:
        slot = ".swap" if action.take else ".give" if action.card else ".keep"
    blanks = {"card": action.card, "take": action.take, "extra": action.extra}
    return say(f"action.{action.kind}{slot}", **blanks)


def cards_html(*hands: Iterable[Card]) -> str:
    return str(_macros().felt([[_pile(hand, "") for hand in hands]]))


def view_html(view: Scene) -> str:
    """The table from the view's seat."""
    me, rival = view.seat, 1 - view.seat
    return _table(
        view,
        _hand(view, rival, say("rival"), [None] * view.rival_cards),
        view.centre,
        _hand(view, me, say("you", seat=me), view.hand),
    )


def deal_html(view: Scene, hands: Sequence[Sequence[Card]], centre: Sequence[Card]) -> str:
    """The table with every card open."""
    near, far = (_hand(view, n, say("seat", seat=n), hands[n]) for n in (0, 1))
    return _table(view, far, centre, near)


def paper(*lines: str, table: Sequence[Iterable[str]] = (), look: str = "") -> str:
    """A sheet of text. Any table follows the first line, and its first row is its headings."""
    return str(_macros().paper(lines, table, look))


def _table(view: Scene, far: Pile, centre: Iterable[Card | None], near: Pile) -> str:
    middle = [_pile([None], say("deck", count=view.deck_size)), _pile(centre, say("centre"))]
    if discards := view.discards:
        middle.append(_pile(discards[-_MOST_DISCARDS:], say("discards", count=len(discards))))
    if view.offer:
        middle.append(_pile(view.offer, say("offer")))
    return str(_macros().felt([[far], middle, [near]], _status(view)))


def _hand(view: Scene, seat: int, who: str, cards: Sequence[Card | None]) -> Pile:
    last: Kind | None = view.last_actions[seat]
    notes = [
        all(cards) and say("sum", total=sum(card.rank for card in cards if card)),
        last and say("last", kind=say(f"kind.{last}")),
        view.empties[seat] and say("empties", count=view.empties[seat]),
        *(name or "?" for name in (view.extras if seat == view.seat else view.rival_extras)),
        view.guards[seat] and say("guard", count=view.guards[seat]),
    ]
    return _pile(cards, " · ".join([who, *(str(note) for note in notes if note)]))


def _status(view: Scene) -> str:
    if view.outcome is None:
        return say("to_move", seat=view.to_move)
    first, second = view.outcome.points
    return say("over", ending=say(f"ending.{view.outcome.ending}"), first=first, second=second)


def _pile(cards: Iterable[Card | None], caption: str) -> Pile:
    return [card_svg(card) if card else back_svg() for card in cards], caption


def _macros() -> Any:
    return template("game/pictures/notebook.html").module
