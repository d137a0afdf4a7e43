"""The sheets of paper on a view: each has a title, a note, its content and its downloads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import panel as pn

from cinco.ui.dashboard import parts
from cinco.ui.dashboard.browser import Buttons
from cinco.ui.dashboard.downloads import csv_of, parquet_of
from cinco.ui.dashboard.query import Cell, Draw, Query
from cinco.ui.dashboard.topic import Topic
from cinco.ui.plots.canvas import mark, on_pick, redraw

# For the filters as they stand. A frame that comes from a run, or is not ready, has no query.
Data = Callable[[], Query | pd.DataFrame]


class Block:
    """`controls`, which go under its content, are names of filters or widgets."""

    def __init__(
        self,
        topic: Topic,
        name: str,
        content: Sequence[Any],
        controls: Sequence[Any] = (),
        wide: bool = False,
    ) -> None:
        self.topic, self.name = topic, name
        self.title = topic.say(name)
        heading = parts.tag("h3", self.title) + parts.tag("p", topic.say(f"{name}.note"))
        widgets = [parts.control(topic, c) if isinstance(c, str) else c for c in controls]
        under = [*widgets, *self._downloads()]
        self.panel = parts.box(
            "wide-sheet" if wide else "sheet",
            parts.html("heading", heading),
            *content,
            *([parts.box("controls", *under)] if under else []),
        )

    def refresh(self) -> None:
        raise NotImplementedError

    def cell(self) -> Cell | None:
        return None

    def _downloads(self) -> list[Any]:
        return []


class Setup(Block):
    """Cards and buttons that set the filters. Each writer's HTML is sent only when it changes."""

    def __init__(self, topic: Topic, name: str, *writers: Callable[[], str], **options: Any):
        self._writers = {Buttons(topic.tap): write for write in writers}
        super().__init__(topic, name, list(self._writers), **options)
        self.refresh()

    def refresh(self) -> None:
        for buttons, write in self._writers.items():
            buttons.markup = write()


class Figures(Block):
    """A block that shows a frame."""

    draw: Draw | None = None

    def __init__(self, topic: Topic, name: str, data: Data, content: Any, **options: Any) -> None:
        self._data = data
        super().__init__(topic, name, [content], **options)
        self.refresh()

    def data(self) -> pd.DataFrame:
        return self.topic.frame(self._data())

    def cell(self) -> Cell | None:
        source = self._data()
        if not isinstance(source, Query):
            return None
        return Cell(self.title, f"{self.name}_frame", source, self.draw)

    def _downloads(self) -> list[Any]:
        files = {
            "CSV": lambda: csv_of(self.data(), self.topic.words),
            "Parquet": lambda: parquet_of(self.data()),
        }
        links = (
            parts.widget(
                pn.widgets.FileDownload,
                "quiet",
                callback=content,
                filename=f"cinco-{self.topic.key}-{self.name}.{kind.lower()}",
                label=f"↓ {kind}",
            )
            for kind, content in files.items()
        )
        return [parts.box("downloads", *links)]


class Chart(Figures):
    """A plot, which stays away until it has something to show.

    With `picked`, a click gives it the mark's row; `chosen` says which mark to outline.
    """

    def __init__(
        self,
        topic: Topic,
        name: str,
        data: Data,
        draw: Draw,
        picked: Callable[[Any], None] | None = None,
        chosen: Callable[[], dict[str, object]] | None = None,
        **options: Any,
    ) -> None:
        self.draw: Draw = draw
        self.frame, self._picked, self._chosen = pd.DataFrame(), picked, chosen
        self._pane = pn.pane.Bokeh(margin=0, sizing_mode="stretch_width")  # type: ignore[no-untyped-call]
        super().__init__(topic, name, data, self._pane, **options)

    def refresh(self) -> None:
        frame = self.data()
        self.panel.visible = not frame.empty
        if frame.empty:
            return
        changed, self.frame = frame is not self.frame and not frame.equals(self.frame), frame
        if self._pane.object is None:
            self._pane.object = self._plot()
        elif changed:
            redraw(self._pane.object, frame)
        if self._chosen:
            matches = [frame[name].to_numpy() == v for name, v in self._chosen().items()]
            rows = np.flatnonzero(np.all(matches, axis=0))
            mark(self._pane.object, int(rows[0]) if len(rows) else None)

    def _plot(self) -> Any:
        plot = self.draw(self.frame, self.topic.words.language)
        plot.name = self.name
        if picked := self._picked:
            on_pick(plot, lambda row: 0 <= row < len(self.frame) and picked(self.frame.iloc[row]))
        return plot


class Sheet(Figures):
    """HTML that `write` makes from the frame, with the pieces in `parts`. None hides the sheet."""

    def __init__(
        self,
        topic: Topic,
        name: str,
        data: Data,
        write: Callable[[pd.DataFrame], str | None],
        **options: Any,
    ) -> None:
        self._write, self.pane = write, parts.html("body")
        super().__init__(topic, name, data, self.pane, **options)

    def refresh(self) -> None:
        markup = self._write(self.data())
        self.pane.object, self.panel.visible = markup or "", markup is not None
