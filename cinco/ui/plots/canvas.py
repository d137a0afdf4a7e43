"""What every plot shares: the paper, the inks, and the means to show another frame in place."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from bokeh.core.property.validation import validate
from bokeh.core.property.vectorization import value
from bokeh.models import ColumnDataSource, CustomJSTickFormatter, HoverTool, TapTool
from bokeh.models.annotations.legends import Legend, LegendItem
from bokeh.plotting import figure

from cinco.ui.plots.words import Words, is_chance

Fill = Callable[[pd.DataFrame], None]

PAPER, GRID, INK, INK_SOFT = "#f6ead0", "#e4d2a8", "#2b1b10", "#5f4630"  # as in theme.css
FONT = "system-ui, Segoe UI, Roboto, Liberation Sans, sans-serif"
# Okabe and Ito's colours, which every kind of colour vision tells apart.
BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, YELLOW, GREY = (
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#f0e442", "#8c8c8c",
)  # fmt: skip
SERIES = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, YELLOW, GREY)
_TICKS = Path(__file__).parent.parent / "assets" / "dashboard" / "ticks.js"


def canvas(height: int, **options: Any) -> Any:
    """A figure on paper, without tools: on a tablet a drag must scroll the page."""
    plot: Any = figure(
        height=height,
        sizing_mode="stretch_width",
        tools=[],
        toolbar_location=None,
        background_fill_color=PAPER,
        border_fill_color=PAPER,
        outline_line_color=None,
        min_border_left=64,
        **options,
    )
    for axis in plot.axis:
        axis.update(
            axis_line_color=INK_SOFT,
            major_tick_line_color=INK_SOFT,
            minor_tick_line_color=None,
            major_label_text_color=INK,
            major_label_text_font=FONT,
            major_label_text_font_size="12px",
            axis_label_text_color=INK_SOFT,
            axis_label_text_font=FONT,
            axis_label_text_font_style="normal",
        )
    plot.grid.grid_line_color = GRID
    return plot


def filled(plot: Any, fill: Fill, frame: pd.DataFrame) -> figure:
    fill(frame)
    plot._fill = fill
    drawn: figure = plot
    return drawn


def redraw(plot: Any, frame: pd.DataFrame) -> None:
    """Show another frame in a plot: far quicker, here and in the browser, than a new plot."""
    with validate(False):  # Bokeh would check every cell of every column
        plot._fill(frame)


def on_pick(plot: Any, picked: Callable[[int], object]) -> None:
    """Call `picked` with the frame's row number when a cell of the plot is clicked."""
    cells = _cells(plot)
    plot.add_tools(TapTool(renderers=[cells], mode="replace"))
    cells.data_source.selected.on_change("indices", lambda attr, old, new: new and picked(new[0]))


def mark(plot: Any, row: int | None) -> None:
    """Outline the cell of one row of the frame, or none."""
    _cells(plot).data_source.selected.indices = [] if row is None else [row]


def _cells(plot: Any) -> Any:
    return next(renderer for renderer in plot.renderers if renderer.name == "cells")


def source_of(*columns: str) -> ColumnDataSource:
    return ColumnDataSource({column: [] for column in (*columns, "what", "figure", "detail")})


def hover(plot: Any, renderer: Any) -> None:
    """Show the `what`, `figure` and `detail` of the mark under the pointer or the finger."""
    tooltips = "<div>@what</div><div><b>@figure</b></div><div>@detail</div>"
    plot.add_tools(HoverTool(renderers=[renderer], tooltips=tooltips))


def details(frame: pd.DataFrame, words: Words, *keys: str) -> dict[str, Any]:
    """The hover's columns for a frame of estimates, or of exact chances."""
    headings = [words.column(key) for key in keys]
    what = [
        " · ".join(f"{heading}: {name}" for heading, name in zip(headings, row, strict=True))
        for row in zip(*(names(frame, key, words) for key in keys), strict=True)
    ]
    if "estimate" not in frame:
        figures = [words.figure("chance", chance, 1e-4) for chance in frame["chance"]]
        return {"what": what, "figure": figures, "detail": [words.say("exact")] * len(frame)}
    rows = list(frame.itertuples())
    return {
        "what": what,
        "figure": [words.value(row) for row in rows],
        "detail": [
            words.say("detail", interval=words.interval(row), samples=words.number(samples))
            for row, samples in zip(rows, frame["samples"], strict=True)
        ],
    }


def names(frame: pd.DataFrame, column: str, words: Words) -> list[str]:
    values = frame[column].tolist()
    if column == "move":
        return [words.move(row) for row in frame.itertuples()]
    if column == "forecast":
        return [words.figure("chance", value) for value in values]
    named = {value: words.name(column, value) for value in set(values)}
    return [named[value] for value in values]


def distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def measure_of(frame: pd.DataFrame) -> str:
    """What the frame estimates; "chance" if it holds the chances of several things."""
    measures = frame["measure"].unique() if "measure" in frame else []
    return str(measures[0]) if len(measures) == 1 else "chance"


def ticks(words: Words) -> CustomJSTickFormatter:
    locale = "es-AR" if words.language == "es" else "en"
    return CustomJSTickFormatter(code=_ticks_code(), args={"locale": locale, "style": "decimal"})


def scale_ticks(formatter: Any, measure: str) -> None:
    formatter.args = {**formatter.args, "style": "percent" if is_chance(measure) else "decimal"}


def key_above(plot: Any) -> Callable[[list[str]], None]:
    """Gives the function that names the SERIES in a legend.

    Its swatches have data of their own: one that read the marks' could be drawn while those change.
    """
    legend: Any = Legend()
    swatches: list[Any] = []
    plot.add_layout(legend)
    legend_above(plot)

    def name(series: list[str]) -> None:
        while len(swatches) < len(series):
            nowhere = ColumnDataSource({"nowhere": [float("nan")]})
            look = {"marker": "square", "size": 14, "color": SERIES[len(swatches) % len(SERIES)]}
            swatches.append(plot.scatter("nowhere", "nowhere", source=nowhere, **look))
        if series != [item.name for item in legend.items]:
            pairs = zip(series, swatches, strict=False)
            legend.items = [LegendItem(label=value(s), name=s, renderers=[r]) for s, r in pairs]

    return name


def legend_above(plot: Any) -> None:
    legend = plot.legend[0]
    legend.update(
        orientation="horizontal",
        location="top_left",
        background_fill_alpha=0,
        border_line_color=None,
        label_text_color=INK,
        label_text_font=FONT,
        label_text_font_size="12px",
        margin=0,
        padding=2,
        spacing=10,
    )
    plot.center.remove(legend)
    plot.add_layout(legend, "above")


@cache
def _ticks_code() -> str:
    return _TICKS.read_text(encoding="utf-8")
