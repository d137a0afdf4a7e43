"""Panel's parts in the tavern's look, and small pieces of HTML. All text is escaped here."""

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from typing import Any

import pandas as pd
import panel as pn
import param

from cinco.game.cards import SUITS, Card
from cinco.game.pictures import card_svg
from cinco.ui.dashboard.topic import Topic
from cinco.ui.plots.canvas import names
from cinco.ui.plots.words import Words
from cinco.ui.resources import asset

_LONGEST_ENTRY = 40
_picture = cache(card_svg)


def box(kind: str, *parts: Any) -> Any:
    """A container that `boxes.css` lays out as its `kind`."""
    return pn.Column(
        *parts, css_classes=[kind], stylesheets=[asset("dashboard/boxes.css")], margin=0
    )


def html(kind: str, markup: str = "") -> Any:
    return pn.pane.HTML(  # type: ignore[no-untyped-call]
        markup,
        css_classes=[kind],
        stylesheets=[asset("dashboard/text.css")],
        margin=0,
        disable_math=True,
    )


def widget(kind: Any, look: str = "plain", **options: Any) -> Any:
    return kind(
        css_classes=[look], stylesheets=[asset("dashboard/controls.css")], margin=0, **options
    )


def control(topic: Topic, name: str) -> Any:
    """A widget tied both ways to a filter."""
    parameter, words = topic.param[name], topic.words
    shared = {"label": words.column(name), "value": getattr(topic, name), "width": None}
    if isinstance(parameter, param.Selector):
        options = {words.name(name, option): option for option in parameter.objects}
        made = widget(pn.widgets.Select, options=options, **shared)
    else:
        made = widget(pn.widgets.TextInput, max_length=_LONGEST_ENTRY, **shared)
    made.param.watch(lambda event: setattr(topic, name, event.new), "value")
    topic.param.watch(lambda event: setattr(made, "value", event.new), name)
    return made


def tag(name: str, text: object, kind: str = "") -> str:
    attribute = f' class="{kind}"' if kind else ""
    return f"<{name}{attribute}>{escape(str(text))}</{name}>"


def link(address: str, text: str, kind: str = "") -> str:
    return f'<a class="{kind}" href="{escape(address)}">{escape(text)}</a>'


def cards(ranks: Iterable[int], caption: str) -> str:
    """Cards on the felt over a caption. The suits take turns, since they never matter."""
    faces = "".join(_picture(Card(rank, SUITS[n % len(SUITS)])) for n, rank in enumerate(ranks))
    return f"<figure><div>{faces}</div>{tag('figcaption', caption)}</figure>"


def felt(*figures: str) -> str:
    return f'<div class="felt">{"".join(figures)}</div>'


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The first cell of each row heads it."""
    head = "".join(tag("th", heading) for heading in headings)
    body = "".join(
        f"<tr>{tag('th', first)}{''.join(tag('td', cell) for cell in rest)}</tr>"
        for first, *rest in rows
    )
    grid = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="scroll" tabindex="0">{grid}</div>'


def estimates(frame: pd.DataFrame, words: Words, *keys: str) -> str:
    """A table of estimates, each with its interval and sample size."""
    headings = [*map(words.column, (*keys, "estimate", "interval", "samples"))]
    rows = list(frame.itertuples())
    columns = (
        *(names(frame, key, words) for key in keys),
        map(words.value, rows),
        map(words.interval, rows),
        map(words.number, frame["samples"]),
    )
    return table(headings, zip(*columns, strict=True))
