"""Panel's parts in the tavern's look, and small pieces of HTML. All text is escaped here."""

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from typing import Any

import pandas as pd
import panel as pn
import param

from cinco.game.cards import SUITS, Card
from cinco.game.pictures import back_svg, card_svg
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


def progress(done: int, wanted: int) -> str:
    return f'<progress max="{wanted}" value="{done}" aria-hidden="true"></progress>'


def button(
    name: str, value: object, markup: str, label: str, pressed: bool | None = None, kind: str = ""
) -> str:
    """For `browser.Buttons`. It is disabled if it has no value."""
    state = "disabled" if value is None else f'value="{escape(str(value))}"'
    if pressed is not None:
        state += f' aria-pressed="{str(pressed).lower()}"'
    named = f'class="{kind}" name="{name}" aria-label="{escape(label)}"'
    return f"<button {named} {state}>{markup}</button>"


def step(name: str, value: object, sign: str, label: str) -> str:
    return button(name, value, sign, label, kind="step")


def stepper(topic: Topic, name: str, markup: str, label: str = "") -> str:
    """Buttons for a filter's previous and next options, on either side of `markup`."""
    options, label = [None, *topic.param[name].objects, None], label or topic.words.column(name)
    at = options.index(getattr(topic, name))
    less = step(name, options[at - 1], "−", f"{label}: −")
    more = step(name, options[at + 1], "+", f"{label}: +")
    return f'<div class="stepper">{less}{markup}{more}</div>'


def chips(topic: Topic, name: str) -> str:
    """A button for each of a filter's options."""
    title, chosen = topic.words.column(name), getattr(topic, name)
    texts = {option: topic.words.name(name, option) for option in topic.param[name].objects}
    buttons = (
        button(name, option, escape(text), f"{title}: {text}", pressed=option == chosen)
        for option, text in texts.items()
    )
    return f'<div class="chips">{tag("span", title)}{"".join(buttons)}</div>'


def face(rank: object, place: int) -> str:
    """A card of that rank, or for "6+" any big one. The suits take turns: they never matter."""
    written = str(rank)
    picture = _picture(Card(int(written.rstrip("+")), SUITS[place % len(SUITS)]))
    return f'<span class="face">{picture}{tag("b", written) * written.endswith("+")}</span>'


def backs(cards: int) -> str:
    return f'<span class="backs">{back_svg() * cards}</span>'


def figure(markup: str, caption: str) -> str:
    return f"<figure><div>{markup}</div>{tag('figcaption', caption)}</figure>"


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


def side_by_side(frame: pd.DataFrame, words: Words, by: str, headings: Iterable[str]) -> str:
    """A table with a row for each measure, and a column for each value of `by`."""
    columns = [some.itertuples() for _, some in frame.groupby(by, sort=False)]
    rows = (
        (words.name("measure", row[0].measure), *map(words.estimate, row))
        for row in zip(*columns, strict=True)
    )
    return table([words.column("measure"), *headings], rows)
