"""A Topic is one view of the dashboard: a question, its answer and the blocks that show why.

A Topic's `param` parameters are its filters: each has a place in the URL, and a control. Its
texts are the messages `KEY.tab` and `KEY.question`, and `KEY.NAME` and `KEY.NAME.note` for each
block. To add one, subclass Topic and list it in `cinco.ui.dashboard.page.GROUPS`.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, ClassVar, Protocol

import pandas as pd
import panel as pn
import param
from bokeh.document import Document
from panel.io.state import set_curdoc

from cinco.core.checks import choose_by_name
from cinco.core.tables import TableFile
from cinco.game.rules import CallRule
from cinco.stats.estimates import where
from cinco.ui.dashboard.query import Cell, Query, python_of
from cinco.ui.plots.words import Words

_REPAINT_MS = 400
_FRAMES_KEPT = 32


def choice(options: Iterable[Any], default: object = None) -> Any:
    """Declare a filter with these options, the first of which is the default unless one is given.

    Its label is the message `column.NAME`, and an option's is `NAME.OPTION`.
    """
    listed = list(options)
    return param.Selector(objects=listed, default=listed[0] if default is None else default)


def call_rule() -> Any:
    """Declare a filter whose options are the call rules."""
    return choice(map(str, CallRule))


def first_row(frame: pd.DataFrame, **wanted: object) -> Any:
    """Return the first row that has these values, as a named tuple. There must be one."""
    return next(where(frame, **wanted).itertuples())


class Section(Protocol):
    """This is what the page asks of each of a topic's blocks."""

    name: str
    panel: Any

    def refresh(self) -> None:
        """Bring the content up to date with the topic's filters."""

    def cell(self) -> Cell | None:
        """Return the Python that reproduces the block in a notebook, or None if there is none."""


class Topic(param.Parameterized):
    """Every view is a subclass of this, with its `key`, its filters, `answer` and `blocks`."""

    key: ClassVar[str]
    domains: ClassVar[tuple[str, ...]] = ()  # catalogues to look in before `stats`

    # The page repaints on a change of any parameter, so setting this one asks for a repaint.
    _news = param.Event()  # type: ignore[no-untyped-call]

    def __init__(self, language: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.words = Words(language, *self.domains)
        self._cached_frame = lru_cache(_FRAMES_KEPT)(partial(Query.frame, frame_of=self.frame))

    def answer(self) -> str:
        """Answer the question in one plain sentence, from the frame that the first block draws."""
        raise NotImplementedError

    def blocks(self) -> Sequence[Section]:
        """Build the view's blocks, in order. The page calls this once, and then refreshes them."""
        raise NotImplementedError

    def sources(self) -> list[TableFile]:
        """List the tables that the view reads, whose provenance is shown at its foot."""
        return []

    def frame(self, source: Query | pd.DataFrame) -> pd.DataFrame:
        """Return a query's frame, which is cached and must not be changed, or a frame as it is."""
        if isinstance(source, Query):
            return self._cached_frame(source)
        return source

    def python(self, cells: list[Cell]) -> str:
        """Write the Python that reproduces the view in a notebook, given its blocks' cells."""
        return python_of(cells, self.words.language)

    def prepare(self) -> None:
        """Do whatever must come before each painting of the view. By default that is nothing."""

    def close(self) -> None:
        """Stop any background work, since nobody will look at the view again."""

    def tap(self, name: str, value: str) -> None:
        """Handle a button of a `Setup` block, by setting the filter of that name, if any."""
        if name in self.filters:
            with suppress(ValueError):  # no button of ours sends a bad value
                self.set_filter(name, value)

    def repaint(self) -> None:
        """Have the page repaint the view, after a change that is not a filter's."""
        self._news = True

    def repaint_until(self, finished: threading.Event) -> None:
        """Keep repainting while another thread works, and once more after it sets `finished`.

        Each pause starts when a repaint ends: a periodic callback would leave a busy machine no
        time to hear a click. Outside a Panel session this does nothing.
        """
        document = pn.state.curdoc

        def repaint_and_go_on() -> None:
            # This is read before repainting, so that the last repaint has the final results.
            was_finished = finished.is_set()
            self.repaint()
            if not was_finished:
                self.repaint_until(finished)

        if document:
            document.add_timeout_callback(_once_loaded(document, repaint_and_go_on), _REPAINT_MS)

    def repaint_after(self, future: Future[Any]) -> None:
        """Repaint as soon as another thread's work is done. It must be called in a session."""
        document = pn.state.curdoc
        assert document
        repaint = _once_loaded(document, self.repaint)
        # Of a document's methods, only this one may be called from another thread.
        future.add_done_callback(lambda _: document.add_next_tick_callback(repaint))

    def say(self, key: str, /, **blanks: object) -> str:
        """Return the topic's own message of this key, translated and with its blanks filled."""
        return self.words.say(f"{self.key}.{key}", **blanks)

    def too_close(self, names: list[str]) -> str:
        """Return a sentence to add to an answer, naming any close rivals of its pick."""
        if not names:
            return ""
        quoted = self.words.join_names([self.words.say("quoted", name=name) for name in names])
        return " " + self.words.say("too_close", count=len(names), names=quoted)

    @property
    def filters(self) -> list[str]:
        """Return the names of the topic's filters."""
        return [name for name in self.param if name not in Topic.param]

    def query(self) -> dict[str, str]:
        """Return the filters that are not at their defaults, as texts for the URL."""
        changed = {}
        for name in self.filters:
            value = getattr(self, name)
            if value != self.param[name].default:
                changed[name] = str(value)
        return changed

    def set_filter(self, name: str, text: str) -> None:
        """Set a filter from its text in a URL, or raise ValueError if that is no option of it."""
        parameter = self.param[name]
        if not isinstance(parameter, param.Selector):
            setattr(self, name, text)
            return
        option_by_text = {str(option): option for option in parameter.objects}
        if text not in option_by_text:
            text = choose_by_name(name, text, option_by_text)  # which forgives case and spaces
        setattr(self, name, option_by_text[text])


def _once_loaded(document: Document, repaint: Callable[[], object]) -> Callable[[], None]:
    """Return a callback that repaints in the document's session, once its page has been drawn.

    Panel drops any change that is made between sending a page and hearing that it is ready.
    """

    def callback() -> None:
        with set_curdoc(document):
            pn.state.onload(repaint)  # type: ignore[arg-type]

    return callback
