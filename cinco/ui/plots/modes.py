"""Plots of the frames in `cinco.stats.balance`, with dashed lines at the limits of a fair mode."""

import pandas as pd
from bokeh.models.annotations.geometry import BoxAnnotation, Span
from bokeh.plotting import figure

from cinco.ui.plots import canvas
from cinco.ui.plots.charts import bars
from cinco.ui.plots.words import Words

__all__ = ["extra_games", "extra_use", "ladder", "mode_edges", "mode_lengths"]

DOMAINS = ("modes", "board")  # they name the extras and the modes
EVEN_GAMES = (0.4, 0.6)  # the share of games that the holder of a fair extra wins
LEAST_USE = 0.2  # the share of deals in which an extra that matters is played
LONGEST = 1.5  # times a traditional deal


def extra_games(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the share of games that each extra's holder wins, over a band from 40% to 60%.

    Args:
        frame: The rows of `cinco.stats.balance.extras` whose measure is "win_game".
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import balance
        >>> from cinco.stats.estimates import where
        >>> from cinco.ui.plots import modes
        >>> frame = where(balance.extras(), mode="standard", measure="win_game")
        >>> plot = modes.extra_games(frame)
        >>> plot.x_range.factors[:2]
        ['Candle', 'Mirror']
    """
    plot = bars(frame, Words(language, *DOMAINS), "extra")
    low, high = EVEN_GAMES
    plot.add_layout(BoxAnnotation(bottom=low, top=high, fill_color=canvas.GREEN, level="underlay"))
    _add_limits(plot, low, high)
    return plot


def extra_use(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the share of deals in which each extra is played, with a line at 20%.

    Args:
        frame: The rows of `cinco.stats.balance.extras` whose measure is "used".
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import balance
        >>> from cinco.stats.estimates import where
        >>> from cinco.ui.plots import modes
        >>> frame = where(balance.extras(), mode="standard", measure="used")
        >>> plot = modes.extra_use(frame)
        >>> plot.x_range.factors[:2]
        ['Candle', 'Mirror']
    """
    plot = bars(frame, Words(language, *DOMAINS), "extra")
    _add_limits(plot, LEAST_USE)
    return plot


def mode_lengths(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the turns of a deal in each mode, with a line at 1.5 times the traditional mode's.

    Args:
        frame: The rows of `cinco.stats.balance.modes` whose measure is "turns".
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import balance
        >>> from cinco.stats.estimates import where
        >>> from cinco.ui.plots import modes
        >>> plot = modes.mode_lengths(where(balance.modes(), measure="turns"))
        >>> plot.x_range.factors
        ['Traditional', 'Standard', 'Challenges']
    """
    plot = bars(frame, Words(language, *DOMAINS), "mode")
    _add_limits(plot, LONGEST * _traditional_estimate(frame))
    return plot


def mode_edges(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the starter's net points a deal in each mode, with a line at the traditional mode's.

    Args:
        frame: The rows of `cinco.stats.balance.modes` whose measure is "starter_net".
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import balance
        >>> from cinco.stats.estimates import where
        >>> from cinco.ui.plots import modes
        >>> frame = where(balance.modes(), measure="starter_net")
        >>> plot = modes.mode_edges(frame)
        >>> plot.x_range.factors
        ['Traditional', 'Standard', 'Challenges']
    """
    plot = bars(frame, Words(language, *DOMAINS), "mode")
    _add_limits(plot, _traditional_estimate(frame))
    return plot


def ladder(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the share of games that each animal of Desafíos wins against a strong guest.

    Args:
        frame: The frame of `cinco.stats.balance.ladder`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import balance
        >>> from cinco.ui.plots import modes
        >>> plot = modes.ladder(balance.ladder())
        >>> plot.x_range.factors[:2]
        ['El Ratón', 'Don Urraca']
    """
    return bars(frame, Words(language, *DOMAINS), "rival")


def _traditional_estimate(frame: pd.DataFrame) -> float:
    traditional = frame[frame["mode"] == "traditional"]
    return float(traditional["estimate"].iloc[0])


def _add_limits(plot: figure, *heights: float) -> None:
    """Draw a dashed line across a plot at each height."""
    for height in heights:
        line = Span(location=height, dimension="width", line_color=canvas.VERMILION, line_width=2)
        line.line_dash = "dashed"
        plot.add_layout(line)
    # Such a line does not stretch the axis, so an invisible point above it does.
    plot.scatter([0], [1.05 * max(heights)], alpha=0)
