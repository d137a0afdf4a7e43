"""Cards, views and deals as HTML, for notebooks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files
from typing import NamedTuple

from cinco.core.texts import language_named, text
from cinco.game.actions import Action, Kind
from cinco.game.cards import Card
from cinco.game.pictures import back_svg, card_svg
from cinco.game.rules import Outcome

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


def figure(value: float, form: str) -> str:
    """A number with the reader's decimal and thousands marks."""
    written = format(value, form).replace("-", "−")
    return written.translate(str.maketrans(",.", ".,")) if READER.language == "es" else written


def action_name(action: Action) -> str:
    slot = "" if action.slot is None else f".{action.slot}"
    if action.kind is Kind.CHOOSE:
        slot = ".swap" if action.take else ".give" if action.card else ".keep"
    blanks = {"card": action.card, "take": action.take, "extra": action.extra}
    return say(f"action.{action.kind}{slot}", **blanks)


def cards_html(*hands: Iterable[Card]) -> str:
    return _styled("cinco-felt", _row(*(_pile(hand, "") for hand in hands)))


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


def paper(*parts: str, look: str = "") -> str:
    """A sheet of `paragraph`s and `table`s."""
    return _styled(f"cinco-paper {look}", "".join(parts))


def paragraph(words: str) -> str:
    return f"<p>{escape(words)}</p>"


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{escape(c)}</td>' for c in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _table(view: Scene, far: str, centre: Iterable[Card | None], near: str) -> str:
    middle = [_pile([None], say("deck", count=view.deck_size)), _pile(centre, say("centre"))]
    if discards := view.discards:
        middle.append(_pile(discards[-_MOST_DISCARDS:], say("discards", count=len(discards))))
    if view.offer:
        middle.append(_pile(view.offer, say("offer")))
    status = f'<p class="cinco-status">{escape(_status(view))}</p>'
    return _styled("cinco-felt", _row(far) + _row(*middle) + _row(near) + status)


def _hand(view: Scene, seat: int, who: str, cards: Sequence[Card | None]) -> str:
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


def _pile(cards: Iterable[Card | None], caption: str) -> str:
    faces = "".join(card_svg(card) if card else back_svg() for card in cards)
    return f'<div class="cinco-pile"><div>{faces}</div>{escape(caption)}</div>'


def _row(*piles: str) -> str:
    return f'<div class="cinco-row">{"".join(piles)}</div>'


def _styled(classes: str, inside: str) -> str:
    return f'<style>{_css()}</style><div class="{classes}">{inside}</div>'


@cache
def _css() -> str:
    return files("cinco.game.pictures").joinpath("notebook.css").read_text(encoding="utf-8")
