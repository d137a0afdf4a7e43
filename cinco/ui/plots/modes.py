"""Plots of the frames in `cinco.stats.balance`, each with the mark that it should meet."""

import pandas as pd
from bokeh.models.annotations.geometry import BoxAnnotation, Span
from bokeh.plotting import figure

from cinco.ui.plots import canvas as c
from cinco.ui.plots.charts import bars
from cinco.ui.plots.words import Words

__all__ = ["extra_games", "extra_use", "ladder", "mode_edges", "mode_lengths"]

DOMAINS = ("modes", "board")  # they name the extras and the modes
EVEN_GAMES = (0.4, 0.6)
LEAST_USE = 0.2
LONGEST = 1.5  # times a traditional deal


def extra_games(frame: pd.DataFrame, language: str = "en") -> figure:
    """`balance.extras()`, for the games won."""
    plot, (low, high) = bars(frame, Words(language, *DOMAINS), "extra"), EVEN_GAMES
    plot.add_layout(BoxAnnotation(bottom=low, top=high, fill_color=c.GREEN, level="underlay"))
    return _ruled(plot, low, high)


def extra_use(frame: pd.DataFrame, language: str = "en") -> figure:
    """`balance.extras()`, for how often each is played."""
    return _ruled(bars(frame, Words(language, *DOMAINS), "extra"), LEAST_USE)


def mode_lengths(frame: pd.DataFrame, language: str = "en") -> figure:
    """`balance.modes()`, for the turns."""
    return _ruled(bars(frame, Words(language, *DOMAINS), "mode"), LONGEST * _traditional(frame))


def mode_edges(frame: pd.DataFrame, language: str = "en") -> figure:
    """`balance.modes()`, for the starter's edge."""
    return _ruled(bars(frame, Words(language, *DOMAINS), "mode"), _traditional(frame))


def ladder(frame: pd.DataFrame, language: str = "en") -> figure:
    """`balance.ladder()`."""
    return bars(frame, Words(language, *DOMAINS), "rival")


def _traditional(frame: pd.DataFrame) -> float:
    return float(frame["estimate"][frame["mode"] == "traditional"].iloc[0])


def _ruled(plot: figure, *heights: float) -> figure:
    for height in heights:
        rule = Span(location=height, dimension="width", line_color=c.VERMILION, line_width=2)
        plot.add_layout(rule)
        rule.line_dash = "dashed"
    plot.scatter([0], [1.05 * max(heights)], alpha=0)  # a rule alone does not stretch the axis
    return plot
