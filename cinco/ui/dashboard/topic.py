"""What a view of the dashboard is made of.

A Topic's `param` parameters are its filters: each has a place in the URL, and a control. Its
texts are the messages `KEY.tab` and `KEY.question`, and `KEY.NAME` and `KEY.NAME.note` for each
block. To add one, subclass Topic and list it in `cinco.ui.dashboard.page.TOPICS`.
"""

import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, ClassVar, Protocol

import pandas as pd
import panel as pn
import param
from panel.io.state import set_curdoc

from cinco.core.checks import named
from cinco.game.rules import CallRule
from cinco.stats.estimates import where
from cinco.ui.dashboard.query import Cell, Query, python_of
from cinco.ui.plots.words import Words

_REPAINT_MS = 400
_FRAMES_KEPT = 16


def choice(options: Iterable[Any], default: object = None) -> Any:
    """A filter. Its label is the message `column.NAME`; an option's, `NAME.OPTION`."""
    listed = list(options)
    return param.Selector(objects=listed, default=listed[0] if default is None else default)


def call_rule() -> Any:
    return choice(map(str, CallRule))


def row_of(frame: pd.DataFrame, **wanted: object) -> Any:
    """The first row that has these values."""
    return next(where(frame, **wanted).itertuples())


class Section(Protocol):
    """What the page asks of each of a topic's blocks."""

    name: str
    panel: Any

    def refresh(self) -> None: ...

    def cell(self) -> Cell | None: ...


class Topic(param.Parameterized):
    key: ClassVar[str]
    domains: ClassVar[tuple[str, ...]] = ()  # catalogues to look in before `stats`

    _news = param.Event()  # type: ignore[no-untyped-call]

    def __init__(self, language: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.words = Words(language, *self.domains)
        self._frame_of = lru_cache(_FRAMES_KEPT)(Query.frame)

    def answer(self) -> str:
        """One plain sentence, from the frame that the first block draws."""
        raise NotImplementedError

    def blocks(self) -> Sequence[Section]:
        raise NotImplementedError

    def sources(self) -> list[Any]:
        """The tables that it reads, whose provenance is shown at the foot."""
        return []

    def frame(self, source: Query | pd.DataFrame) -> pd.DataFrame:
        return self._frame_of(source) if isinstance(source, Query) else source

    def python(self, cells: list[Cell]) -> str:
        """What reproduces the view, given the cells of its blocks."""
        return python_of(cells, self.words.language)

    def prepare(self) -> None:
        """Called before each painting."""

    def close(self) -> None:
        """Nobody will look at it again."""

    def tap(self, name: str, value: str) -> None:
        """A button of a `Setup` was pressed."""
        if name in self.filters:
            with suppress(ValueError):  # no button of ours sends that
                self.set_filter(name, value)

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
