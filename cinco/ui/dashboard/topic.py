"""What a view of the dashboard is made of.

A Topic's `param` parameters are its filters: each gets a control, and a place in the URL. Its
texts are the messages `KEY.tab` and `KEY.question`, and `KEY.NAME` and `KEY.NAME.note` for each
block. To add one, subclass Topic and list it in `cinco.ui.dashboard.page.TOPICS`.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, ClassVar, Protocol

import pandas as pd
import panel as pn
import param
from panel.io.state import set_curdoc

from cinco.core.checks import named
from cinco.game.rules import CallRule
from cinco.stats.estimates import where
from cinco.ui.plots.words import Words

Data = Callable[[Any], pd.DataFrame]
_REPAINT_MS = 400


def choice(options: Iterable[Any], default: object = None) -> Any:
    """A filter. Its label is the message `column.NAME`; an option's, `NAME.OPTION`."""
    listed = list(options)
    return param.Selector(objects=listed, default=listed[0] if default is None else default)


def call_rule() -> Any:
    return choice(map(str, CallRule))


def reading(*filters: str) -> Callable[[Data], Data]:
    """For a method that gives a frame: it is worked out again only when these filters change."""

    def decorate(work: Data) -> Data:
        @wraps(work)
        def frame(topic: Any) -> pd.DataFrame:
            values = [getattr(topic, name) for name in filters]
            if topic.frames.get(work, [None])[0] != values:
                topic.frames[work] = values, work(topic)
            found: pd.DataFrame = topic.frames[work][1]
            return found

        return frame

    return decorate


def row_of(frame: pd.DataFrame, **wanted: object) -> Any:
    """The first row that has these values."""
    return next(where(frame, **wanted).itertuples())


class Section(Protocol):
    """What the page asks of each of a topic's blocks."""

    name: str
    panel: Any

    def refresh(self) -> None: ...


class Topic(param.Parameterized):
    key: ClassVar[str]
    domains: ClassVar[tuple[str, ...]] = ()  # catalogues to look in before `stats`
    bar: ClassVar[tuple[str, ...]] = ()  # the filters over the page; blocks show the others

    _news = param.Event()  # type: ignore[no-untyped-call]

    def __init__(self, language: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.words = Words(language, *self.domains)
        self.frames: dict[Data, tuple[list[Any], pd.DataFrame]] = {}

    def answer(self) -> str:
        """One line of plain text, computed from the data."""
        raise NotImplementedError

    def blocks(self) -> Sequence[Section]:
        raise NotImplementedError

    def sources(self) -> list[Any]:
        """The tables that it reads, whose provenance is shown at the foot."""
        return []

    def repaint(self) -> None:
        """For a change that is no filter's."""
        self._news = True

    def repaint_until(self, finished: threading.Event) -> None:
        """Follow work that another thread is doing.

        Each pause starts when a repaint ends: a periodic callback would leave a busy machine no
        time to hear a click.
        """
        document = pn.state.curdoc

        def look() -> None:
            last = finished.is_set()
            with set_curdoc(document):
                self.repaint()
                if not last:
                    self.repaint_until(finished)

        if document:
            document.add_timeout_callback(look, _REPAINT_MS)

    def say(self, key: str, /, **blanks: object) -> str:
        return self.words.say(f"{self.key}.{key}", **blanks)

    @property
    def filters(self) -> list[str]:
        return [name for name in self.param if name not in Topic.param]

    def query(self) -> dict[str, str]:
        """The filters that are not at their defaults, as text."""
        changed = (n for n in self.filters if getattr(self, n) != self.param[n].default)
        return {name: str(getattr(self, name)) for name in changed}

    def set_filter(self, name: str, text: str) -> None:
        """Set a filter from its text in a URL; a ValueError says why not."""
        options = {str(option): option for option in getattr(self.param[name], "objects", ())}
        if options:
            setattr(self, name, options[text if text in options else named(name, text, options)])
        else:
            setattr(self, name, text)
