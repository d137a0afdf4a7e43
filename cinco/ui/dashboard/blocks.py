"""The sheets of paper on a view: each has a title, a note, its content and its downloads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import panel as pn

from cinco.ui.dashboard import parts
from cinco.ui.dashboard.downloads import csv_of, parquet_of
from cinco.ui.dashboard.topic import Topic
from cinco.ui.plots.canvas import mark, on_pick, redraw

Data = Callable[[], pd.DataFrame]


class Block:
    """`data` gives the frame for the filters as they stand; `controls` names filters or widgets."""

    def __init__(
        self,
        topic: Topic,
        name: str,
        data: Data,
        content: Any,
        controls: Sequence[Any] = (),
        wide: bool = False,
    ) -> None:
        self.topic, self.name, self.data = topic, name, data
        heading = parts.tag("h3", topic.say(name)) + parts.tag("p", topic.say(f"{name}.note"))
        widgets = [parts.control(topic, c) if isinstance(c, str) else c for c in controls]
        self.panel = parts.box(
            "wide-sheet" if wide else "sheet",
            parts.html("heading", heading),
            *([parts.box("controls", *widgets)] if widgets else []),
            content,
            parts.box(
                "downloads",
                self._download("CSV", lambda: csv_of(data(), topic.words)),
                self._download("Parquet", lambda: parquet_of(data())),
            ),
        )

    def refresh(self) -> None:
        raise NotImplementedError

    def _download(self, kind: str, content: Callable[[], object]) -> Any:
        filename = f"cinco-{self.topic.key}-{self.name}.{kind.lower()}"
        return parts.widget(
            pn.widgets.FileDownload, "quiet", callback=content, filename=filename, label=f"↓ {kind}"
        )


class Chart(Block):
    """A plot. With `picked`, a click gives it the cell's row; `chosen` says which to outline."""

    def __init__(
        self,
        topic: Topic,
        name: str,
        data: Data,
        draw: Callable[[pd.DataFrame, str], Any],
        picked: Callable[[Any], None] | None = None,
        chosen: Callable[[], dict[str, object]] | None = None,
        **options: Any,
    ) -> None:
        self.frame, self._chosen = data(), chosen
        self.plot = draw(self.frame, topic.words.language)
        self.plot.name = name
        self._mark()
        if picked:
            on_pick(
                self.plot, lambda row: 0 <= row < len(self.frame) and picked(self.frame.iloc[row])
            )
        pane = pn.pane.Bokeh(self.plot, margin=0, sizing_mode="stretch_width")  # type: ignore[no-untyped-call]
        super().__init__(topic, name, data, pane, **options)

    def refresh(self) -> None:
        frame = self.data()
        if frame is not self.frame and not frame.equals(self.frame):
            self.frame = frame
            redraw(self.plot, frame)
        self._mark()

    def _mark(self) -> None:
        if self._chosen:
            matches = [self.frame[name].to_numpy() == v for name, v in self._chosen().items()]
            rows = np.flatnonzero(np.all(matches, axis=0))
            mark(self.plot, int(rows[0]) if len(rows) else None)


class Sheet(Block):
    """HTML that `write` makes from the frame, with the pieces in `parts`."""

    def __init__(
        self,
        topic: Topic,
        name: str,
        data: Data,
        write: Callable[[pd.DataFrame], str],
        **options: Any,
    ) -> None:
        self._write = write
        self.pane = parts.html("body", write(data()))
        super().__init__(topic, name, data, self.pane, **options)

    def refresh(self) -> None:
        self.pane.object = self._write(self.data())
