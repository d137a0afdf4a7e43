"""Blocks are the sheets of paper on a view. Each has a title, a note and its content."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import panel as pn
from markupsafe import Markup

from cinco.ui.dashboard import markup, widgets
from cinco.ui.dashboard.browser import Buttons
from cinco.ui.dashboard.downloads import csv_of, parquet_of
from cinco.ui.dashboard.query import Cell, Draw, Query
from cinco.ui.dashboard.topic import Topic
from cinco.ui.plots.canvas import mark, on_pick, redraw

# Gives the query for the filters as they stand. A frame that comes from a run, or is not ready,
# has no query, and is given itself.
DataSource = Callable[[], Query | pd.DataFrame]


class Block:
    """A block is one sheet of a view.

    Its title and note are the topic's messages `NAME` and `NAME.note`, unless `heading` is
    given, which returns the two for the filters as they stand. `controls`, which go under the
    content, are widgets or the names of filters. `look` is the sheet's class in `boxes.css`.
    """

    def __init__(
        self,
        topic: Topic,
        name: str,
        content: Sequence[Any],
        controls: Sequence[Any] = (),
        look: str = "sheet",
        heading: Callable[[], tuple[str, str]] | None = None,
    ) -> None:
        self.topic = topic
        self.name = name
        self.title = topic.say(name)
        self._heading = heading or (lambda: (self.title, topic.say(f"{name}.note")))
        self._heading_pane = widgets.html_pane("heading")
        children = [self._heading_pane, *content]

        footer = [
            widgets.filter_control(topic, control) if isinstance(control, str) else control
            for control in controls
        ]
        footer += self._downloads()
        if footer:
            children.append(widgets.box("controls", *footer))
        self.panel = widgets.box(look, *children)
        self.refresh()

    def refresh(self) -> None:
        """Bring the heading and the content up to date with the topic's filters."""
        widgets.set_html(self._heading_pane, markup.macro("heading", *self._heading()))
        self._refresh_content()

    def _refresh_content(self) -> None:
        raise NotImplementedError

    def cell(self) -> Cell | None:
        """Return the Python that reproduces the block in a notebook, or None if there is none."""
        return None

    def _downloads(self) -> list[Any]:
        return []


class Setup(Block):
    """This block has cards and buttons that set the filters.

    Each writer makes one part of its HTML, which is sent to the browser only when it changes.
    """

    def __init__(self, topic: Topic, name: str, *writers: Callable[[], Markup], **options: Any):
        self._writers = {Buttons(topic.tap): write for write in writers}
        super().__init__(topic, name, list(self._writers), **options)

    def _refresh_content(self) -> None:
        """Write each part's HTML again."""
        for buttons, write in self._writers.items():
            buttons.set_html(write())


class Figures(Block):
    """This block shows a frame, and offers it for download as CSV and as Parquet."""

    draw: Draw | None = None

    def __init__(
        self, topic: Topic, name: str, source: DataSource, content: Any, **options: Any
    ) -> None:
        self._source = source
        super().__init__(topic, name, [content], **options)

    def data(self) -> pd.DataFrame:
        """Return the block's frame for the filters as they stand."""
        return self.topic.frame(self._source())

    def cell(self) -> Cell | None:
        """Return the Python that gives and shows the frame, or None if it has no query."""
        source = self._source()
        if not isinstance(source, Query):
            return None
        return Cell(self.title, f"{self.name}_frame", source, self.draw)

    def _downloads(self) -> list[Any]:
        csv = self._download_link("CSV", lambda: csv_of(self.data(), self.topic.words))
        parquet = self._download_link("Parquet", lambda: parquet_of(self.data()))
        return [widgets.box("downloads", csv, parquet)]

    def _download_link(self, file_type: str, make_file: Callable[[], io.BytesIO]) -> Any:
        return widgets.widget(
            pn.widgets.FileDownload,
            "quiet",
            callback=make_file,
            filename=f"cinco-{self.topic.key}-{self.name}.{file_type.lower()}",
            label=f"↓ {file_type}",
        )


class Chart(Figures):
    """This block has a plot, and is hidden while its frame is empty.

    A click on a mark gives its row to `on_click`. `outlined` returns the values, by column, of
    the row whose mark is to be outlined.
    """

    def __init__(
        self,
        topic: Topic,
        name: str,
        source: DataSource,
        draw: Draw,
        *,
        on_click: Callable[[Any], None] | None = None,
        outlined: Callable[[], dict[str, object]] | None = None,
        **options: Any,
    ) -> None:
        self.draw: Draw = draw
        self.frame = pd.DataFrame()  # the one that is drawn
        self._on_click = on_click
        self._outlined = outlined
        self._pane = pn.pane.Bokeh(margin=0, sizing_mode="stretch_width")  # type: ignore[no-untyped-call]
        super().__init__(topic, name, source, self._pane, **options)

    def _refresh_content(self) -> None:
        """Draw the plot the first time, and afterwards update it in place if its frame changed."""
        frame = self.data()
        self.panel.visible = not frame.empty
        if frame.empty:
            return
        unchanged = frame is self.frame or frame.equals(self.frame)
        self.frame = frame
        if self._pane.object is None:
            self._pane.object = self._make_plot()
        elif not unchanged:
            redraw(self._pane.object, frame)
        if self._outlined:
            mark(self._pane.object, self._find_row(self._outlined()))

    def _make_plot(self) -> Any:
        plot = self.draw(self.frame, self.topic.words.language)
        plot.name = self.name
        if self._on_click:
            on_pick(plot, self._report_click)
        return plot

    def _report_click(self, row: int) -> None:
        if self._on_click and 0 <= row < len(self.frame):
            self._on_click(self.frame.iloc[row])

    def _find_row(self, wanted: dict[str, object]) -> int | None:
        """Return the index of the first row that has these values, or None."""
        matches = [self.frame[name].to_numpy() == value for name, value in wanted.items()]
        rows = np.flatnonzero(np.all(matches, axis=0))
        return int(rows[0]) if len(rows) > 0 else None


class Sheet(Figures):
    """This block has the HTML that `write` makes from the frame. It is hidden if that is None."""

    def __init__(
        self,
        topic: Topic,
        name: str,
        source: DataSource,
        write: Callable[[pd.DataFrame], Markup | None],
        **options: Any,
    ) -> None:
        self._write = write
        self.pane = self._make_pane(topic)
        super().__init__(topic, name, source, self.pane, **options)

    def _refresh_content(self) -> None:
        """Write the HTML again from the frame."""
        content = self._write(self.data())
        self._show(content or "")
        self.panel.visible = content is not None

    def _make_pane(self, topic: Topic) -> Any:
        return widgets.html_pane("body")

    def _show(self, content: str) -> None:
        widgets.set_html(self.pane, content)


class Keypad(Sheet):
    """This is a Sheet whose HTML has buttons, which go to the topic's `tap`."""

    def _make_pane(self, topic: Topic) -> Any:
        return Buttons(topic.tap, "explorer")

    def _show(self, content: str) -> None:
        self.pane.set_html(content)


class Bar:
    """This is a row of buttons across the view, on no sheet. They go to the topic's `tap`."""

    def __init__(self, topic: Topic, name: str, write: Callable[[], Markup]) -> None:
        self.name = name
        self._write = write
        self._buttons = Buttons(topic.tap, "explorer")
        self.panel = widgets.box("bar", self._buttons)
        self.refresh()

    def refresh(self) -> None:
        """Write the buttons' HTML again, and show it."""
        self._buttons.set_html(self._write())

    def cell(self) -> None:
        """Return None, since buttons have no Python."""
