"""The three shapes that estimates take: bars, lines and heat maps.

Each takes a frame with the columns of `cinco.stats.estimates`. Bars may also be of an exact
`chance`. `x`, `y` and `series` are names of the frame's columns, and `height` is in pixels.
"""

from typing import Any

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource, FactorRange, LinearColorMapper, NoOverlap
from bokeh.models.annotations.legends import ColorBar
from bokeh.palettes import RdBu11, YlGnBu9, interp_palette
from bokeh.plotting import figure

from cinco.ui.plots import canvas
from cinco.ui.plots.words import Words, is_signed

_DIVERGING = interp_palette(RdBu11[1:-1][::-1], 63)  # red is bad for the reader, blue is good
_SEQUENTIAL = interp_palette(YlGnBu9[::-1], 63)
# How far along each palette a cell becomes too dark for black text.
_DIVERGING_DARK_FROM = 0.7
_SEQUENTIAL_DARK_FROM = 0.55
_LEAST_SPAN = 1e-9  # a colour scale needs some range even if all values are equal
_EVEN_CHANCES = {"win": 0.5, "win_game": 0.5, "win_approximation": 0.5}
_MOST_WRITTEN_COLUMNS = 15  # a heat map with more has no room for figures in its cells
_MOST_ROOMY_COLUMNS = 8  # with more, a phone has room only for short figures
_FAINT_CELL = 0.12  # such a cell may lie past the end of the scale, whose colour is the strongest
_FAINT_INK = "#8f7c62"
_GROUP_WIDTH = 0.8  # the share of a category's width that its bars take up together
_BAR_WIDTH = 0.94  # the share of its own slot that a bar takes up


def bars(
    frame: pd.DataFrame,
    words: Words,
    x: str,
    series: str | None = None,
    height: int = 280,
    lying: bool = False,
    fades: bool = True,
) -> figure:
    """Draw a bar for each row, with its 95% interval, coloured by its `series`.

    Bars with the same `x` stand side by side. With `lying` they are horizontal, first on top.
    Unless `fades` is off, a bar of too few cases is faint.
    """
    source = canvas.empty_source("x", "y", "lower", "upper", "width", "colour", "alpha")
    style = {"color": "colour", "fill_alpha": "alpha", "source": source, "name": canvas.CELLS}
    if lying:
        plot = canvas.blank_figure(height, y_range=FactorRange())
        renderer = plot.hbar("x", right="y", height="width", **style)
        interval_ends = ("lower", "x", "upper", "x")
        categories = plot.y_range
        value_axis = plot.xaxis[0]
        plot.ygrid.visible = False
    else:
        plot = canvas.blank_figure(height, x_range=FactorRange(), x_axis_label=words.column(x))
        renderer = plot.vbar("x", top="y", width="width", **style)
        interval_ends = ("x", "lower", "x", "upper")
        categories = plot.x_range
        value_axis = plot.yaxis[0]
        plot.xgrid.visible = False

    intervals = plot.segment(*interval_ends, color=canvas.INK, line_width=2, source=source)
    intervals.nonselection_glyph = None
    value_axis.formatter = canvas.tick_formatter(words)
    _outline_when_picked(renderer)
    canvas.add_hover(plot, renderer)
    plot.hover.mode = "hline" if lying else "vline"  # a rare ending's bar is too thin to point at
    name_series = canvas.add_series_legend(plot) if series else None
    keys = (x, series) if series else (x,)

    def fill(frame: pd.DataFrame) -> None:
        labels = canvas.names(frame, x, words)
        row_series = _series_of_rows(frame, series, words)
        series_names = canvas.distinct(row_series)
        series_numbers = np.array([series_names.index(name) for name in row_series], int)

        shares_a_label = len(set(labels)) < len(labels)
        side_by_side = len(series_names) if shares_a_label else 1
        slot_width = _GROUP_WIDTH / side_by_side
        slots = series_numbers % side_by_side
        middle_slot = (side_by_side - 1) / 2
        offsets = (slots - middle_slot) * slot_width

        factors = canvas.distinct(labels)
        if lying:
            factors.reverse()  # Bokeh lays them out from the bottom
        categories.factors = factors
        _label_value_axis(value_axis, frame, words)
        if name_series:
            name_series(series_names)
        source.data = {
            "x": list(zip(labels, offsets.tolist(), strict=True)),
            "width": np.full(len(frame), _BAR_WIDTH * slot_width),
            "colour": [canvas.series_colour(number) for number in series_numbers],
            "alpha": np.where(fades & canvas.has_few_cases(frame), canvas.FAINT, 1),
            **_heights(frame),
            **canvas.hover_columns(frame, words, *keys),
        }

    return canvas.attach_fill(plot, fill, frame)


def lines(
    frame: pd.DataFrame,
    words: Words,
    x: str,
    series: str | None = None,
    height: int = 280,
    log_x: bool = False,
) -> figure:
    """Draw a line for each series, in the band of its 95% interval. Rows of NaN are left out."""
    axis_type = "log" if log_x else "linear"
    plot = canvas.blank_figure(height, x_axis_type=axis_type, x_axis_label=words.column(x))
    paths = ColumnDataSource({name: [] for name in ("x", "y", "rim_x", "rim_y", "colour")})
    points = canvas.empty_source("x", "y", "lower", "upper", "colour")
    plot.patches("rim_x", "rim_y", color="colour", alpha=0.2, line_color=None, source=paths)
    plot.multi_line("x", "y", color="colour", line_width=2, source=paths)
    dots = plot.scatter("x", "y", color="colour", size=6, source=points)
    canvas.add_hover(plot, dots)
    plot.xaxis.major_label_policy = NoOverlap()
    plot.xaxis.formatter = canvas.tick_formatter(words)
    plot.yaxis.formatter = canvas.tick_formatter(words)
    name_series = canvas.add_series_legend(plot) if series else None
    keys = (x, series) if series else (x,)

    def fill(frame: pd.DataFrame) -> None:
        frame = frame.dropna(subset=["estimate", "lower"])
        row_series = _series_of_rows(frame, series, words)
        series_names = canvas.distinct(row_series)
        colours = {name: canvas.series_colour(number) for number, name in enumerate(series_names)}
        rows_by_series = [np.array(row_series) == name for name in series_names]
        xs = frame[x].to_numpy(float)
        heights = _heights(frame)
        lower = heights["lower"]
        upper = heights["upper"]

        _label_value_axis(plot.yaxis[0], frame, words)
        if name_series:
            name_series(series_names)
        paths.data = {
            "x": [xs[rows] for rows in rows_by_series],
            "y": [heights["y"][rows] for rows in rows_by_series],
            "rim_x": [_out_and_back(xs[rows], xs[rows]) for rows in rows_by_series],
            "rim_y": [_out_and_back(lower[rows], upper[rows]) for rows in rows_by_series],
            "colour": list(colours.values()),
        }
        points.data = {
            "x": xs,
            "colour": [colours[name] for name in row_series],
            **heights,
            **canvas.hover_columns(frame, words, *keys),
        }

    return canvas.attach_fill(plot, fill, frame)


def heat_map(
    frame: pd.DataFrame,
    words: Words,
    x: str | tuple[str, str],
    y: str,
    height: int = 340,
) -> figure:
    """Draw a cell for each row, coloured by its estimate, with the figure in it if there is room.

    If `x` is two columns, the second's values are grouped under the first's. A cell of too few
    cases is faint, and has no say in the scale of colours.
    """
    x_columns = (x,) if isinstance(x, str) else x
    is_nested = len(x_columns) == 2
    x_label = " › ".join(words.column(column) for column in x_columns)
    plot = blank_grid(height, x_label, words.column(y))
    source = canvas.empty_source("x", "y", "estimate", "text", "ink", "alpha")
    colours = LinearColorMapper(palette=_DIVERGING, nan_color=canvas.GRID)
    add_cells(plot, source, {"field": "estimate", "transform": colours}, "alpha")
    figures = add_cell_texts(plot, source)
    colour_bar = _colour_bar(colours, words)
    plot.add_layout(colour_bar, "above")
    if is_nested:
        plot.xaxis.major_label_policy = NoOverlap(min_distance=1)
        plot.x_range.group_padding = 0.6
        plot.xaxis[0].update(
            major_label_text_font_size="9px",
            group_text_color=canvas.INK,
            group_text_font=canvas.FONT,
            group_text_font_size="12px",
        )

    def fill(frame: pd.DataFrame) -> None:
        labels_by_column = [canvas.names(frame, column, words) for column in x_columns]
        x_labels = list(zip(*labels_by_column, strict=True)) if is_nested else labels_by_column[0]
        measure = canvas.measure_of(frame)
        estimates = frame["estimate"].to_numpy(float)
        plot.x_range.factors = canvas.distinct(x_labels)
        plot.y_range.factors = canvas.distinct(canvas.names(_sort_if_numeric(frame, y), y, words))

        columns = len(set(x_labels))
        has_room = columns <= _MOST_WRITTEN_COLUMNS
        figures.visible = has_room  # the browser lays out even an empty text
        is_few = canvas.has_few_cases(frame)
        trusted = np.where(is_few, np.nan, estimates)
        is_dark = _fit_colours(colours, measure, estimates if np.isnan(trusted).all() else trusted)
        inks = np.select([is_few, is_dark], [_FAINT_INK, "white"], canvas.INK)
        write = words.figure if columns <= _MOST_ROOMY_COLUMNS else words.short_figure
        colour_bar.title = words.axis(measure)
        canvas.scale_ticks(colour_bar.formatter, measure)
        source.data = {
            "x": x_labels,
            "y": canvas.names(frame, y, words),
            "estimate": estimates,
            "text": [write(measure, value) if has_room else "" for value in estimates],
            "ink": inks.tolist(),
            "alpha": np.where(is_few, _FAINT_CELL, 1),
            **canvas.hover_columns(frame, words, *x_columns, y),
        }

    return canvas.attach_fill(plot, fill, frame)


def blank_grid(height: int, x_label: str, y_label: str, **options: Any) -> Any:
    """Return an empty figure whose axes are named rows and columns. `options` go to Bokeh."""
    plot = canvas.blank_figure(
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


def add_cells(plot: Any, source: ColumnDataSource, colour: object, alpha: object = 1) -> None:
    """Add to a grid a cell, with a hover, at each `x` and `y` of the source.

    `colour` is anything that Bokeh takes for one: a colour, a column's name or a mapped field.
    `alpha` is its opacity, or a column's name.
    """
    cells = plot.rect(
        "x",
        "y",
        1,
        1,
        fill_color=colour,
        fill_alpha=alpha,
        line_color=canvas.GRID,
        source=source,
        name=canvas.CELLS,
    )
    _outline_when_picked(cells)
    canvas.add_hover(plot, cells)


def add_cell_texts(plot: Any, source: ColumnDataSource) -> Any:
    """Write the source's `text` in each cell, in the colour `ink`, and return the renderer."""
    renderer = plot.text(
        "x",
        "y",
        text="text",
        text_color="ink",
        text_align="center",
        text_baseline="middle",
        text_font={"value": canvas.FONT},
        text_font_size="12px",
        source=source,
    )
    renderer.nonselection_glyph = None
    return renderer


def _outline_when_picked(renderer: Any) -> None:
    """Outline the selected mark, in place of Bokeh's way of fading all the others."""
    renderer.nonselection_glyph = None
    renderer.selection_glyph = renderer.glyph.clone(line_color=canvas.INK, line_width=3)


def _colour_bar(colours: LinearColorMapper, words: Words) -> ColorBar:
    return ColorBar(
        color_mapper=colours,
        formatter=canvas.tick_formatter(words),
        height=8,
        width=280,
        location="top_left",
        padding=2,
        background_fill_alpha=0,
        title_text_font=canvas.FONT,
        title_text_font_style="normal",
        title_text_color=canvas.INK_SOFT,
        major_label_text_color=canvas.INK,
        major_label_text_font=canvas.FONT,
    )


def _fit_colours(colours: LinearColorMapper, measure: str, estimates: Any) -> Any:
    """Fit a colour scale to the estimates, and return a mask of the cells that come out dark.

    A measure with an even value, such as 0 net points, gets two colours that meet at that value.
    """
    known = estimates[np.isfinite(estimates)]
    even = 0.0 if is_signed(measure) else _EVEN_CHANCES.get(measure)
    if even is None:
        low = known.min() if len(known) else 0
        high = known.max() if len(known) else 1
        span = max(high - low, _LEAST_SPAN)
        colours.update(palette=_SEQUENTIAL, low=low, high=low + span)
        return estimates > low + _SEQUENTIAL_DARK_FROM * span
    farthest = np.abs(known - even).max(initial=0)
    reach = max(farthest, _LEAST_SPAN)
    colours.update(palette=_DIVERGING, low=even - reach, high=even + reach)
    return np.abs(estimates - even) > _DIVERGING_DARK_FROM * reach


def _sort_if_numeric(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    """Sort a frame by a column of numbers. Names keep the order in which they come."""
    return frame.sort_values(column) if pd.api.types.is_numeric_dtype(frame[column]) else frame


def _series_of_rows(frame: pd.DataFrame, series: str | None, words: Words) -> list[str]:
    """Return the label of each row's series. Without series, all rows are in one, named ""."""
    return canvas.names(frame, series, words) if series else [""] * len(frame)


def _heights(frame: pd.DataFrame) -> dict[str, Any]:
    """Return each row's value as `y`, and its interval, which is NaN for an exact chance."""
    if "estimate" not in frame:
        no_interval = np.full(len(frame), np.nan)
        return {"y": frame["chance"].to_numpy(float), "lower": no_interval, "upper": no_interval}
    return {
        "y": frame["estimate"].to_numpy(float),
        "lower": frame["lower"].to_numpy(float),
        "upper": frame["upper"].to_numpy(float),
    }


def _out_and_back(lower_edge: Any, upper_edge: Any) -> Any:
    """Return one coordinate of a band's outline: along its lower edge, and back along the upper."""
    return np.concatenate([lower_edge, upper_edge[::-1]])


def _label_value_axis(axis: Any, frame: pd.DataFrame, words: Words) -> None:
    measure = canvas.measure_of(frame)
    axis.axis_label = words.axis(measure)
    canvas.scale_ticks(axis.formatter, measure)
