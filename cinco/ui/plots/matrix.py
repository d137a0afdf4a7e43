"""The strategy matrix: hands against situations, striped by how often each action is played."""

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource
from bokeh.models.annotations.legends import Legend, LegendItem
from bokeh.plotting import figure

from cinco.stats.picking import ENOUGH_CASES
from cinco.ui.plots import canvas
from cinco.ui.plots.charts import add_cells, blank_grid
from cinco.ui.plots.words import Words

ACTION_COLOURS = {
    "draw": canvas.SKY,
    "steal": canvas.VERMILION,
    "replace_face_up": canvas.BLUE,
    "replace_face_down": canvas.PURPLE,
    "discard": canvas.YELLOW,
    "pass": canvas.GREY,
    "call": canvas.GREEN,
}
_ROW_PIXELS = 22
_MARGIN_PIXELS = 125  # for the legend and the axis
# The shares of a cell that its stripes cover together.
_STRIPES_WIDTH = 0.96
_STRIPES_HEIGHT = 0.86
_LEAST_NAMED_SHARE = 0.005  # the hover leaves out any rarer action


def strategy_matrix(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a row for each hand and a column for each situation, striped by El Cuervo's mix.

    Args:
        frame: The frame of `cinco.stats.decisions.matrix`. Its second column goes across.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import decisions
        >>> from cinco.ui import plots
        >>> plot = plots.strategy_matrix(decisions.matrix(2, "face_up"))
        >>> plot.x_range.factors
        ['1', '2', '3', '4', '5', '6+']
    """
    words = Words(language)
    plot = blank_grid(_MARGIN_PIXELS, "", words.column("hand"), x_axis_location="above")
    plot.axis.major_label_standoff = 4
    stripes = {}
    legend_items = []
    for action, colour in ACTION_COLOURS.items():
        stripes[action] = ColumnDataSource({"x": [], "y": [], "width": [], "alpha": []})
        renderer = plot.rect(
            "x",
            "y",
            "width",
            _STRIPES_HEIGHT,
            color=colour,
            alpha="alpha",
            line_width=0,
            source=stripes[action],
        )
        legend_items.append(LegendItem(label=words.name("action", action), renderers=[renderer]))
    plot.add_layout(Legend(items=legend_items, nrows=2))
    canvas.move_legend_above(plot)
    cells = canvas.empty_source("x", "y")
    add_cells(plot, cells, "rgba(0, 0, 0, 0.03)")

    def fill(frame: pd.DataFrame) -> None:
        across = frame.columns[1]
        heading = words.column(across)
        situations = canvas.names(frame, across, words)
        hands = frame["hand"].tolist()
        plot.x_range.factors = canvas.distinct(situations)
        plot.y_range.factors = canvas.distinct(hands)[::-1]
        plot.xaxis.axis_label = heading
        plot.height = _MARGIN_PIXELS + _ROW_PIXELS * len(set(hands))

        shares = frame[list(ACTION_COLOURS)]
        widths = shares.fillna(0) * _STRIPES_WIDTH
        alphas = np.where(frame["samples"] < ENOUGH_CASES, canvas.FAINT, 1)
        right_edges = widths.cumsum(axis=1)
        middles = right_edges - widths / 2 - _STRIPES_WIDTH / 2  # from the middle of the cell
        for action, stripe in stripes.items():
            action_widths = widths[action].to_numpy()
            offsets = middles[action].tolist()
            # Row 0 is always drawn, since an action without rows has no swatch in the legend.
            # The swatch is like the first row, so faint ones go last.
            rows = sorted({0, *action_widths.nonzero()[0]}, key=lambda row: -alphas[row])
            stripe.data = {
                "x": [(situations[row], offsets[row]) for row in rows],
                "y": [hands[row] for row in rows],
                "width": action_widths[rows],
                "alpha": alphas[rows],
            }

        places = zip(hands, situations, strict=True)
        cells.data = {
            "x": situations,
            "y": hands,
            "what": [f"{hand} · {heading}: {situation}" for hand, situation in places],
            "figure": [describe_mix(row, words) for row in shares.to_numpy()],
            "detail": [f"n = {words.number(samples)}" for samples in frame["samples"]],
        }

    return canvas.attach_fill(plot, fill, frame)


def describe_mix(shares: list[float], words: Words) -> str:
    """List the actions of one cell with how often each is played, the commonest first."""
    pairs = zip(shares, ACTION_COLOURS, strict=True)
    played = [(share, action) for share, action in pairs if share >= _LEAST_NAMED_SHARE]
    parts = [
        f"{words.name('action', action)} {words.figure('chance', share)}"
        for share, action in sorted(played, reverse=True)
    ]
    return ", ".join(parts) or words.say("too_rare")
