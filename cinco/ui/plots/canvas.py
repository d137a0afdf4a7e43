"""What every plot shares: its colours, hover and legend, and a way to show another frame in place.

A plot is built in two steps. Its function first lays out a figure with empty data sources. It then
hands `attach_fill` a *fill*: a function that puts a frame's data in those sources. The figure keeps
the fill, and `redraw` calls it again when a filter of the dashboard changes.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from bokeh.core.property.validation import validate
from bokeh.core.property.vectorization import value as literal
from bokeh.models import ColumnDataSource, CustomJSTickFormatter, HoverTool, TapTool
from bokeh.models.annotations.legends import Legend, LegendItem
from bokeh.plotting import figure
from numpy.typing import NDArray

from cinco.stats.picking import ENOUGH_CASES
from cinco.ui.plots.words import Words, is_chance

Fill = Callable[[pd.DataFrame], None]

# These four are as in theme.css.
PAPER = "#f6ead0"
GRID = "#e4d2a8"
INK = "#2b1b10"
INK_SOFT = "#5f4630"

# Okabe and Ito's colours, which every kind of colour vision tells apart.
BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
VERMILION = "#d55e00"
SKY = "#56b4e9"
PURPLE = "#cc79a7"
YELLOW = "#f0e442"
GREY = "#8c8c8c"
_SERIES_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, YELLOW, GREY)

FONT = "system-ui, Segoe UI, Roboto, Liberation Sans, sans-serif"
CELLS = "cells"  # the name of the renderer that has a clickable mark for each row of the frame

_FILL_ATTRIBUTE = "_fill"  # a Bokeh model refuses a new attribute unless it has an underscore
_HOVER_COLUMNS = ("what", "figure", "detail")
_EXACT_PRECISION = 1e-4  # an exact chance is written to a hundredth of a percent
FAINT = 0.3  # the opacity of a mark that rests on too few cases

# Bokeh clears its canvas from half a pixel in, so the first row and column keep bits of whatever
# was drawn there before the plot had its size.
_COVER_EDGES = f""":host::after {{
  content: ""; position: absolute; inset: 0; pointer-events: none;
  border: solid {PAPER}; border-width: 1px 0 0 1px;
}}"""
_TICKS_SCRIPT = Path(__file__).parent.parent / "assets" / "dashboard" / "ticks.js"


def blank_figure(height: int, **options: Any) -> Any:
    """Return an empty figure in the tavern's colours, `height` pixels high and as wide as fits.

    It has no tools, because on a tablet a drag must scroll the page. `options` go to Bokeh.
    """
    plot: Any = figure(
        height=height,
        sizing_mode="stretch_width",
        tools=[],
        toolbar_location=None,
        background_fill_color=PAPER,
        border_fill_color=PAPER,
        outline_line_color=None,
        min_border_left=64,
        stylesheets=[_COVER_EDGES],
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


def attach_fill(plot: figure, fill: Fill, frame: pd.DataFrame) -> figure:
    """Put a first frame in a plot with `fill`, keep `fill` for `redraw`, and return the plot."""
    fill(frame)
    setattr(plot, _FILL_ATTRIBUTE, fill)
    return plot


def fill_of(plot: figure) -> Fill:
    """Return the function that puts a frame's data in this plot."""
    fill: Fill = getattr(plot, _FILL_ATTRIBUTE)
    return fill


def redraw(plot: Any, frame: pd.DataFrame) -> None:
    """Show another frame in a plot. That is far quicker than a new plot, in the browser too.

    Args:
        plot: A figure made by one of Cinco's plots.
        frame: A frame with the same columns as the one that it was made from.

    Example:
        >>> from cinco.stats import exact
        >>> from cinco.ui import plots
        >>> sums = exact.opening_sums()
        >>> plot = plots.opening_sums(sums)
        >>> plots.redraw(plot, sums.head(3))
        >>> plot.x_range.factors
        ['3', '4', '5']
    """
    fill = fill_of(plot)
    with validate(False):  # Bokeh would check every cell of every column
        fill(frame)


def on_pick(plot: Any, picked: Callable[[int], object]) -> None:
    """Call `picked` with the frame's row number when a cell or a bar of the plot is clicked."""

    def report_selection(attribute: str, old_rows: list[int], new_rows: list[int]) -> None:
        if new_rows:
            picked(new_rows[0])

    cells = _cells(plot)
    plot.add_tools(TapTool(renderers=[cells], mode="replace"))
    cells.data_source.selected.on_change("indices", report_selection)


def mark(plot: Any, row: int | None) -> None:
    """Outline the cell of the frame's row with this number, or clear the outline if it is None."""
    _cells(plot).data_source.selected.indices = [] if row is None else [row]


def _cells(plot: Any) -> Any:
    return next(renderer for renderer in plot.renderers if renderer.name == CELLS)


def empty_source(*columns: str) -> ColumnDataSource:
    """Return a data source without rows, which has these columns and those of the hover."""
    return ColumnDataSource({column: [] for column in (*columns, *_HOVER_COLUMNS)})


def add_hover(plot: Any, renderer: Any) -> None:
    """Show the `what`, `figure` and `detail` of the mark under the pointer or the finger."""
    tooltips = "<div>@what</div><div><b>@figure</b></div><div>@detail</div>"
    plot.add_tools(HoverTool(renderers=[renderer], tooltips=tooltips))


def hover_columns(frame: pd.DataFrame, words: Words, *keys: str) -> dict[str, Any]:
    """Return the hover's three lines for each row of a frame of estimates, or of exact chances.

    `what` names the row by its columns `keys`, `figure` is its value, and `detail` gives its
    interval and sample size, or says that it is exact.
    """
    labels_by_key = []
    for key in keys:
        heading = words.column(key)
        labels_by_key.append([f"{heading}: {name}" for name in names(frame, key, words)])
    what = [" · ".join(labels) for labels in zip(*labels_by_key, strict=True)]

    if "estimate" not in frame:
        figures = [words.figure("chance", chance, _EXACT_PRECISION) for chance in frame["chance"]]
        return {"what": what, "figure": figures, "detail": [words.say("exact")] * len(frame)}

    rows = list(frame.itertuples())
    details = [
        words.say("detail", interval=words.interval(row), samples=words.number(samples))
        for row, samples in zip(rows, frame["samples"], strict=True)
    ]
    return {"what": what, "figure": [words.value(row) for row in rows], "detail": details}


def has_few_cases(frame: pd.DataFrame) -> NDArray[np.bool_]:
    """Tell which rows are estimates from too few cases to be trusted. An exact figure is none."""
    if "samples" not in frame or "estimate" not in frame:
        return np.zeros(len(frame), bool)
    return np.asarray((frame["samples"] < ENOUGH_CASES) & (frame["samples"] > 0))


def names(frame: pd.DataFrame, column: str, words: Words) -> list[str]:
    """Return each row's value of a column as a label in the reader's language."""
    values = frame[column].tolist()
    if column == "move":
        return [words.move(row) for row in frame.itertuples()]
    if column == "forecast":
        return [words.figure("chance", value) for value in values]
    labels = {value: words.name(column, value) for value in set(values)}
    return [labels[value] for value in values]


def distinct(values: list[Any]) -> list[Any]:
    """Return the values without repeats, in the order in which they first come."""
    return list(dict.fromkeys(values))


def measure_of(frame: pd.DataFrame) -> str:
    """Return the one measure that a frame estimates, or "chance" if it names several or none."""
    measures = frame["measure"].unique() if "measure" in frame else []
    return str(measures[0]) if len(measures) == 1 else "chance"


def series_colour(number: int) -> str:
    """Return the colour of the series with this number, from 0. After eight, they repeat."""
    return _SERIES_COLOURS[number % len(_SERIES_COLOURS)]


def tick_formatter(words: Words) -> CustomJSTickFormatter:
    """Return a formatter that writes an axis's numbers with the reader's separators."""
    locale = "es-AR" if words.language == "es" else "en"
    return CustomJSTickFormatter(code=_ticks_code(), args={"locale": locale, "style": "decimal"})


def scale_ticks(formatter: Any, measure: str) -> None:
    """Make a `tick_formatter` write percentages if the measure is a chance, and else decimals."""
    style = "percent" if is_chance(measure) else "decimal"
    formatter.args = {**formatter.args, "style": style}


def add_series_legend(plot: Any) -> Callable[[list[str]], None]:
    """Add an empty legend above a plot, and return the function that sets its series' names.

    Its swatches have data of their own, since one that read the marks' data could be drawn while
    that is changing.
    """
    legend: Any = Legend()
    swatches: list[Any] = []
    plot.add_layout(legend)
    move_legend_above(plot)

    def name_series(labels: list[str]) -> None:
        while len(swatches) < len(labels):
            swatches.append(_add_swatch(plot, series_colour(len(swatches))))
        if labels != [item.name for item in legend.items]:
            legend.items = [
                LegendItem(label=literal(label), name=label, renderers=[swatch])
                for label, swatch in zip(labels, swatches, strict=False)
            ]

    return name_series


def _add_swatch(plot: Any, colour: str) -> Any:
    """Add a square at no position, which therefore shows only in a legend."""
    nowhere = ColumnDataSource({"nowhere": [float("nan")]})
    return plot.scatter(
        "nowhere", "nowhere", source=nowhere, marker="square", size=14, color=colour
    )


def move_legend_above(plot: Any) -> None:
    """Move a plot's legend out of the data's way, into a row above it."""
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
    return _TICKS_SCRIPT.read_text(encoding="utf-8")
