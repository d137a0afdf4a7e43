"""The three shapes that estimates take: bars, lines and heat maps.

Each takes a frame with the columns of `cinco.stats.estimates`, or with an exact `chance`.
"""

from typing import Any

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource, FactorRange, LinearColorMapper, NoOverlap
from bokeh.models.annotations.legends import ColorBar
from bokeh.palettes import RdBu11, YlGnBu9, interp_palette
from bokeh.plotting import figure

from cinco.ui.plots import canvas as c
from cinco.ui.plots.words import Words, is_signed

_DIVERGING = interp_palette(RdBu11[1:-1][::-1], 63)  # red is bad for the reader, blue is good
_SEQUENTIAL = interp_palette(YlGnBu9[::-1], 63)
_MOST_WRITTEN_COLUMNS = 15
_EVEN = {"win": 0.5, "win_game": 0.5, "win_approximation": 0.5}


def bars(
    frame: pd.DataFrame,
    words: Words,
    x: str,
    series: str | None = None,
    height: int = 280,
    lying: bool = False,
) -> figure:
    """A bar for each row with its 95% interval; those of one `x` stand side by side."""
    source = c.source_of("x", "y", "lower", "upper", "width", "colour")
    look = {"color": "colour", "source": source, "name": "cells"}
    if lying:
        plot = c.canvas(height, y_range=FactorRange())
        drawn = plot.hbar("x", right="y", height="width", **look)
        ends = "lower", "x", "upper", "x"
    else:
        plot = c.canvas(height, x_range=FactorRange(), x_axis_label=words.column(x))
        drawn = plot.vbar("x", top="y", width="width", **look)
        ends = "x", "lower", "x", "upper"
    factors, scale = (plot.y_range, plot.xaxis[0]) if lying else (plot.x_range, plot.yaxis[0])
    plot.segment(*ends, color=c.INK, line_width=2, source=source).nonselection_glyph = None
    (plot.ygrid if lying else plot.xgrid).visible = False
    scale.formatter = c.ticks(words)
    c.hover(plot, _outlined_when_picked(drawn))
    plot.hover.mode = "hline" if lying else "vline"  # a rare ending's bar is too thin to point at
    name_series = c.key_above(plot) if series else lambda names: None

    def fill(frame: pd.DataFrame) -> None:
        places, groups = c.names(frame, x, words), _groups(frame, series, words)
        order = c.distinct(groups)
        numbers = np.array([order.index(group) for group in groups], int)
        abreast = len(order) if len(set(places)) < len(places) else 1
        width = 0.8 / abreast
        offsets = (numbers % abreast - (abreast - 1) / 2) * width
        factors.factors = c.distinct(places)[:: -1 if lying else 1]
        _label(scale, frame, words)
        name_series(order)
        source.data = {
            "x": list(zip(places, offsets.tolist(), strict=True)),
            "width": np.full(len(frame), 0.94 * width),
            "colour": [c.SERIES[number % len(c.SERIES)] for number in numbers],
            **_heights(frame),
            **c.details(frame, words, *filter(None, (x, series))),
        }

    return c.filled(plot, fill, frame)


def lines(
    frame: pd.DataFrame,
    words: Words,
    x: str,
    series: str | None = None,
    height: int = 280,
    log_x: bool = False,
) -> figure:
    """A line for each series, in the band of its 95% interval."""
    kind = "log" if log_x else "linear"
    plot = c.canvas(height, x_axis_type=kind, x_axis_label=words.column(x))
    paths = ColumnDataSource({name: [] for name in ("x", "y", "rim_x", "rim_y", "colour")})
    points = c.source_of("x", "y", "lower", "upper", "colour")
    plot.patches("rim_x", "rim_y", color="colour", alpha=0.2, line_color=None, source=paths)
    plot.multi_line("x", "y", color="colour", line_width=2, source=paths)
    c.hover(plot, plot.scatter("x", "y", color="colour", size=6, source=points))
    plot.xaxis.major_label_policy = NoOverlap()
    plot.xaxis.formatter, plot.yaxis.formatter = c.ticks(words), c.ticks(words)
    name_series = c.key_above(plot) if series else lambda names: None

    def fill(frame: pd.DataFrame) -> None:
        frame = frame.dropna(subset=["estimate", "lower"])
        groups = _groups(frame, series, words)
        colours = {g: c.SERIES[n % len(c.SERIES)] for n, g in enumerate(c.distinct(groups))}
        xs, ys = frame[x].to_numpy(float), _heights(frame)
        parts = [np.array(groups) == group for group in colours]
        _label(plot.yaxis[0], frame, words)
        name_series(list(colours))
        paths.data = {
            "x": [xs[part] for part in parts],
            "y": [ys["y"][part] for part in parts],
            "rim_x": [np.r_[xs[part], xs[part][::-1]] for part in parts],
            "rim_y": [np.r_[ys["lower"][part], ys["upper"][part][::-1]] for part in parts],
            "colour": list(colours.values()),
        }
        points.data = {
            "x": xs,
            "colour": [colours[group] for group in groups],
            **ys,
            **c.details(frame, words, *filter(None, (x, series))),
        }

    return c.filled(plot, fill, frame)


def heat_map(
    frame: pd.DataFrame,
    words: Words,
    x: str | tuple[str, str],
    y: str,
    height: int = 340,
) -> figure:
    """A coloured cell for each row. Two `x` columns nest. Figures are written where they fit."""
    xs = (x,) if isinstance(x, str) else x
    plot = grid(height, " › ".join(map(words.column, xs)), words.column(y))
    source = c.source_of("x", "y", "estimate", "text", "ink")
    colours = LinearColorMapper(palette=_DIVERGING, nan_color=c.GRID)
    c.hover(plot, cells(plot, source, {"field": "estimate", "transform": colours}))
    figures = write(plot, source)
    key = _colour_bar(colours, words)
    plot.add_layout(key, "above")
    if len(xs) == 2:
        plot.xaxis.major_label_policy = NoOverlap(min_distance=1)
        plot.x_range.group_padding = 0.6
        plot.xaxis[0].update(major_label_text_font_size="9px", group_text_color=c.INK)
        plot.xaxis[0].update(group_text_font=c.FONT, group_text_font_size="12px")

    def fill(frame: pd.DataFrame) -> None:
        across = [c.names(frame, column, words) for column in xs]
        places = across[0] if len(xs) == 1 else list(zip(*across, strict=True))
        rows, measure = c.names(frame, y, words), c.measure_of(frame)
        estimates = frame["estimate"].to_numpy(float)
        plot.x_range.factors = c.distinct(places)
        plot.y_range.factors = c.distinct(c.names(_in_order(frame, y), y, words))
        written = len(set(places)) <= _MOST_WRITTEN_COLUMNS
        figures.visible = written  # the browser lays out even an empty text
        dark = _colour(colours, measure, estimates)
        key.title = words.axis(measure)
        c.scale_ticks(key.formatter, measure)
        source.data = {
            "x": places,
            "y": rows,
            "estimate": estimates,
            "text": [words.figure(measure, value) if written else "" for value in estimates],
            "ink": np.where(dark, "white", c.INK).tolist(),
            **c.details(frame, words, *xs, y),
        }

    return c.filled(plot, fill, frame)


def grid(height: int, x_label: str, y_label: str, **options: Any) -> Any:
    """A canvas of named rows and columns."""
    plot = c.canvas(
        height,
        x_range=FactorRange(),
        y_range=FactorRange(),
        x_axis_label=x_label,
        y_axis_label=y_label,
        **options,
    )
    plot.grid.visible = False
    for axis in plot.axis:
        axis.update(axis_line_color=None, major_tick_line_color=None, major_label_standoff=0)
    return plot


def cells(
    plot: Any,
    source: ColumnDataSource,
    fill: object,
) -> Any:
    return _outlined_when_picked(
        plot.rect("x", "y", 1, 1, fill_color=fill, line_color=c.GRID, source=source, name="cells")
    )


def _outlined_when_picked(drawn: Any) -> Any:
    """And the other marks do not fade."""
    drawn.nonselection_glyph = None
    drawn.selection_glyph = drawn.glyph.clone(line_color=c.INK, line_width=3)
    return drawn


def write(plot: Any, source: ColumnDataSource) -> Any:
    drawn = plot.text(
        "x",
        "y",
        text="text",
        text_color="ink",
        text_align="center",
        text_baseline="middle",
        text_font={"value": c.FONT},
        text_font_size="12px",
        source=source,
    )
    drawn.nonselection_glyph = None
    return drawn


def _colour_bar(colours: LinearColorMapper, words: Words) -> ColorBar:
    return ColorBar(
        color_mapper=colours,
        formatter=c.ticks(words),
        height=8,
        width=280,
        location="top_left",
        padding=2,
        background_fill_alpha=0,
        title_text_font=c.FONT,
        title_text_font_style="normal",
        title_text_color=c.INK_SOFT,
        major_label_text_color=c.INK,
        major_label_text_font=c.FONT,
    )


def _colour(colours: LinearColorMapper, measure: str, estimates: Any) -> Any:
    """Fit the colours to the estimates, and tell which cells come out dark."""
    known = estimates[np.isfinite(estimates)]
    even = 0.0 if is_signed(measure) else _EVEN.get(measure)
    if even is None:
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        span = max(high - low, 1e-9)
        colours.update(palette=_SEQUENTIAL, low=low, high=low + span)
        return estimates > low + 0.55 * span
    reach = max(np.abs(known - even).max(initial=0), 1e-9)
    colours.update(palette=_DIVERGING, low=even - reach, high=even + reach)
    return np.abs(estimates - even) > 0.7 * reach


def _in_order(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    """Numbers rise; names keep the order in which they come."""
    return frame.sort_values(column) if pd.api.types.is_numeric_dtype(frame[column]) else frame


def _groups(frame: pd.DataFrame, series: str | None, words: Words) -> list[str]:
    return c.names(frame, series, words) if series else [""] * len(frame)


def _heights(frame: pd.DataFrame) -> dict[str, Any]:
    if "estimate" not in frame:
        none = np.full(len(frame), np.nan)
        return {"y": frame["chance"].to_numpy(float), "lower": none, "upper": none}
    columns = {"y": "estimate", "lower": "lower", "upper": "upper"}
    return {name: frame[column].to_numpy(float) for name, column in columns.items()}


def _label(axis: Any, frame: pd.DataFrame, words: Words) -> None:
    axis.axis_label = words.axis(c.measure_of(frame))
    c.scale_ticks(axis.formatter, c.measure_of(frame))
