"""The dashboard's HTML is made here, from the Jinja macros in `assets/dashboard/macros.html`.

Every function returns `Markup`, and escapes any argument that is not `Markup` already. Adding a
plain string to `Markup` escapes it too, so whatever a user typed stays text.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import pandas as pd
from markupsafe import Markup

from cinco.core.templates import template
from cinco.game.cards import SUITS, Card
from cinco.game.pictures import back_svg, card_svg
from cinco.ui.dashboard.topic import Topic
from cinco.ui.plots.canvas import names
from cinco.ui.plots.words import Words

_MACROS = "ui/assets/dashboard/macros.html"


def macro(name: str, /, *args: object, **kwargs: object) -> Markup:
    """Render the named macro of `macros.html` with these arguments."""
    render = getattr(template(_MACROS).module, name)
    return Markup(render(*args, **kwargs))


def join(pieces: Iterable[str]) -> Markup:
    """Put pieces one after another, escaping any that is plain text."""
    return Markup().join(pieces)


def paragraph(content: str, look: str = "") -> Markup:
    """Make a paragraph, with `look` as its CSS class."""
    return macro("paragraph", content, look)


def group(look: str, pieces: Iterable[str]) -> Markup:
    """Put pieces in a `div` with `look` as its CSS class."""
    return macro("group", look, pieces)


def step_button(name: str, value: object, sign: str, label: str) -> Markup:
    """Make a small − or + button that sends `name` and `value`, or is disabled if that is None."""
    return macro("button", name, value, sign, label, look="step")


def stepper(topic: Topic, name: str, content: Markup, label: str = "") -> Markup:
    """Put buttons for a filter's previous and next options on either side of `content`."""
    label = label or topic.words.column(name)
    # The None at each end disables the button that would step past it.
    options = [None, *topic.param[name].objects, None]
    current = options.index(getattr(topic, name))
    less = step_button(name, options[current - 1], "−", f"{label}: −")
    more = step_button(name, options[current + 1], "+", f"{label}: +")
    return group("stepper", [less, content, more])


def chips(topic: Topic, name: str) -> Markup:
    """Make a titled row with a button for each of a filter's options, the chosen one pressed."""
    title = topic.words.column(name)
    chosen = getattr(topic, name)
    pieces = [macro("span", title)]
    for option in topic.param[name].objects:
        text = topic.words.name(name, option)
        label = f"{title}: {text}"
        pieces.append(macro("button", name, option, text, label, pressed=option == chosen))
    return group("chips", pieces)


def card_face(rank: object, place: int) -> Markup:
    """Draw a card of that rank, or for "6+" a 6 with that badge.

    Suits never matter, so they take turns by `place`.
    """
    written = str(rank)
    card = Card(int(written.rstrip("+")), SUITS[place % len(SUITS)])
    badge = written if written.endswith("+") else ""
    return macro("face", _card_picture(card), badge)


def card_backs(cards: int) -> Markup:
    """Draw so many face-down cards."""
    return macro("backs", Markup(back_svg()), cards)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    """Make a table that scrolls sideways, in which the first cell of each row heads it."""
    return macro("table", headings, rows)


def estimates_table(frame: pd.DataFrame, words: Words, *keys: str) -> Markup:
    """Make a table with the columns `keys`, then each estimate, its interval and its samples."""
    headings = [words.column(name) for name in (*keys, "estimate", "interval", "samples")]
    rows: list[Any] = list(frame.itertuples())
    columns = [names(frame, key, words) for key in keys]
    columns.append([words.value(row) for row in rows])
    columns.append([words.interval(row) for row in rows])
    columns.append([words.number(row.samples) for row in rows])
    return table(headings, zip(*columns, strict=True))


def side_by_side(frame: pd.DataFrame, words: Words, by: str, headings: Iterable[str]) -> Markup:
    """Make a table of estimates with a row for each measure and a column for each value of `by`.

    Each value of `by` must have the same measures in the same order.
    """
    columns = [part.itertuples() for _, part in frame.groupby(by, sort=False)]
    rows = []
    for estimates in zip(*columns, strict=True):
        measure = words.name("measure", estimates[0].measure)
        rows.append([measure, *map(words.estimate, estimates)])
    return table([words.column("measure"), *headings], rows)


@cache
def _card_picture(card: Card) -> Markup:
    return Markup(card_svg(card))
