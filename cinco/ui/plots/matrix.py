"""The strategy matrix: hands against situations, striped by how often each action is played."""

import pandas as pd
from bokeh.models import ColumnDataSource
from bokeh.models.annotations.legends import Legend, LegendItem
from bokeh.plotting import figure

from cinco.ui.plots import canvas as c
from cinco.ui.plots.charts import cells, grid
from cinco.ui.plots.words import Words

ACTION_COLOURS = {
    "draw": c.SKY,
    "steal": c.VERMILION,
    "replace_face_up": c.BLUE,
    "replace_face_down": c.PURPLE,
    "discard": c.YELLOW,
    "pass": c.GREY,
    "call": c.GREEN,
}
_ROW_HEIGHT, _MARGINS = 22, 125


def strategy_matrix(frame: pd.DataFrame, language: str = "en") -> figure:
    """`decisions.matrix()`: the hand, the column across, each action's share, and the samples."""
    words = Words(language)
    plot = grid(_MARGINS, "", words.column("hand"), x_axis_location="above")
    plot.axis.major_label_standoff = 4
    stripes = {
        action: ColumnDataSource({"x": [], "y": [], "width": []}) for action in ACTION_COLOURS
    }
    items = []
    for action, colour in ACTION_COLOURS.items():
        drawn = plot.rect(
            "x", "y", "width", 0.86, color=colour, line_width=0, source=stripes[action]
        )
        items.append(LegendItem(label=words.name("action", action), renderers=[drawn]))
    plot.add_layout(Legend(items=items, nrows=2))
    c.legend_above(plot)
    source = c.source_of("x", "y")
    c.hover(plot, cells(plot, source, "rgba(0, 0, 0, 0.03)"))

    def fill(frame: pd.DataFrame) -> None:
        across = frame.columns[1]
        xs, ys = c.names(frame, across, words), frame["hand"].tolist()
        shares = frame[list(ACTION_COLOURS)].fillna(0) * 0.96
        middles = shares.cumsum(axis=1) - shares / 2 - 0.48
        plot.x_range.factors, plot.y_range.factors = c.distinct(xs), c.distinct(ys)[::-1]
        plot.xaxis.axis_label = words.column(across)
        plot.height = _MARGINS + _ROW_HEIGHT * len(set(ys))
        for action, stripe in stripes.items():
            shown = sorted({0, *shares[action].to_numpy().nonzero()[0]})  # none would blank its key
            offsets = middles[action].tolist()
            stripe.data = {
                "x": [(xs[row], offsets[row]) for row in shown],
                "y": [ys[row] for row in shown],
                "width": shares[action].to_numpy()[shown],
            }
        source.data = {
            "x": xs,
            "y": ys,
            "what": [f"{y} · {words.column(across)}: {x}" for x, y in zip(xs, ys, strict=True)],
            "figure": [_mix(row, words) for row in frame[list(ACTION_COLOURS)].to_numpy()],
            "detail": [f"n = {words.number(samples)}" for samples in frame["samples"]],
        }

    return c.filled(plot, fill, frame)


def _mix(shares: list[float], words: Words) -> str:
    played = [pair for pair in zip(shares, ACTION_COLOURS, strict=True) if pair[0] >= 0.005]
    parts = [
        f"{words.name('action', action)} {words.figure('chance', share)}"
        for share, action in sorted(played, reverse=True)
    ]
    return ", ".join(parts) or words.say("too_rare")
