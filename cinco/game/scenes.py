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

Pile = tuple[list[str], str]  # Its cards as SVG, and its caption.
_MOST_DISCARDS = 6  # Only the newest are drawn.


@dataclass
class Reader:
    """The language of whoever reads the notebook.

    Jupyter passes no language to an object that draws itself, so the notebook sets it here.
    """

    language: str = "en"

    def speak(self, language: str) -> None:
        """Draw everything in this language from here on, or raise ValueError if it is unknown."""
        self.language = language_named(language)


READER = Reader()


class Scene(NamedTuple):
    """The parts of a `View` that are drawn, under the names that they have there."""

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
    """Return the notebooks' text for a key, in the reader's language and with its blanks filled."""
    return text("notebook", READER.language, key, **blanks)


def number(value: float, decimals: int = 0, sign: bool = False) -> str:
    """Return a number as the reader's language writes it. With `sign`, a positive one has a +."""
    return format_number(value, READER.language, decimals, sign)


def percent(chance: float, decimals: int = 0) -> str:
    """Return a chance from 0 to 1 as a percentage, as the reader's language writes it."""
    return f"{number(100 * chance, decimals)}%"


def action_name(action: Action) -> str:
    """Return an action in words, in the reader's language."""
    key = f"action.{action.kind}"
    if action.kind is Kind.REPLACE:
        key += f".{action.slot}"
    elif action.kind is Kind.CHOOSE:
        if action.take:
            key += ".swap"
        elif action.card:
            key += ".give"
        else:
            key += ".keep"
    return say(key, card=action.card, take=action.take, extra=action.extra)


def cards_html(*hands: Iterable[Card]) -> str:
    """Return HTML that shows groups of cards side by side on the felt."""
    row = [_pile(hand, "") for hand in hands]
    return str(_macros().felt([row]))


def view_html(scene: Scene) -> str:
    """Return HTML of the board as the scene's seat sees it, with the rival's cards face down."""
    card_backs = [None] * scene.rival_cards
    far = _hand_pile(scene, 1 - scene.seat, say("rival"), card_backs)
    near = _hand_pile(scene, scene.seat, say("you", seat=scene.seat), scene.hand)
    return _board_html(scene, far, scene.centre, near)


def deal_html(scene: Scene, hands: Sequence[Sequence[Card]], centre: Sequence[Card]) -> str:
    """Return HTML of the board from seat 0's side, with both hands and the centre face up."""
    near = _hand_pile(scene, 0, say("seat", seat=0), hands[0])
    far = _hand_pile(scene, 1, say("seat", seat=1), hands[1])
    return _board_html(scene, far, centre, near)


def paper(*lines: str, table: Sequence[Iterable[str]] = (), look: str = "") -> str:
    """Return HTML of a sheet of text, with `look` as a further CSS class.

    Any table follows the first line, and its first row is its headings.
    """
    return str(_macros().paper(lines, table, look))


def _board_html(scene: Scene, far: Pile, centre: Iterable[Card | None], near: Pile) -> str:
    """Return HTML of two hands, with the deck, the centre, the discards and any offer between."""
    deck = _pile([None], say("deck", count=scene.deck_size))
    middle = [deck, _pile(centre, say("centre"))]
    if scene.discards:
        caption = say("discards", count=len(scene.discards))
        middle.append(_pile(scene.discards[-_MOST_DISCARDS:], caption))
    if scene.offer:
        middle.append(_pile(scene.offer, say("offer")))
    return str(_macros().felt([[far], middle, [near]], _status(scene)))


def _hand_pile(scene: Scene, seat: int, who: str, cards: Sequence[Card | None]) -> Pile:
    """Return a seat's hand, with a caption of what is known about that seat."""
    notes = [who]
    if all(cards):
        total = sum(card.rank for card in cards if card)
        notes.append(say("sum", total=total))
    last_action = scene.last_actions[seat]
    if last_action:
        notes.append(say("last", kind=say(f"kind.{last_action}")))
    if scene.empties[seat]:
        notes.append(say("empties", count=scene.empties[seat]))
    extras = scene.extras if seat == scene.seat else scene.rival_extras
    notes += [name or "?" for name in extras]
    if scene.guards[seat]:
        notes.append(say("guard", count=scene.guards[seat]))
    return _pile(cards, " · ".join(notes))


def _status(scene: Scene) -> str:
    """Return a line that says whose turn it is, or how the deal ended."""
    if scene.outcome is None:
        return say("to_move", seat=scene.to_move)
    first, second = scene.outcome.points
    ending = say(f"ending.{scene.outcome.ending}")
    return say("over", ending=ending, first=first, second=second)


def _pile(cards: Iterable[Card | None], caption: str) -> Pile:
    """Return the cards' pictures, with a card's back for each None, and the caption."""
    pictures = [card_svg(card) if card else back_svg() for card in cards]
    return pictures, caption


def _macros() -> Any:
    """Return the Jinja macros of the notebooks' template, as attributes to call."""
    return template("game/pictures/notebook.html").module
