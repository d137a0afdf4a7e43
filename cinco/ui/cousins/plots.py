"""Plots of the frames in `cinco.cousins.stats.study`."""

from typing import Any

import pandas as pd
from bokeh.plotting import figure

from cinco.ui.plots import canvas
from cinco.ui.plots.charts import bars, heat_map
from cinco.ui.plots.words import Words

__all__ = ["battle_odds", "bluffing", "card_worth", "endings", "lengths", "region_worth"]

DOMAIN = "cousins_study"


def battle_odds(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a heat map of the first attacker's chance, by each side's troops.

    Args:
        frame: What `study.battle_odds` returns.
        language: "en" or "es".

    Example:
        >>> from cinco.cousins.stats import study
        >>> from cinco.ui.cousins import plots
        >>> plot = plots.battle_odds(study.battle_odds())
        >>> type(plot).__name__
        'figure'
    """
    words = Words(language, DOMAIN)
    plot: Any = heat_map(_as_estimates(frame), words, "defenders", "attackers")
    fill_heat_map = canvas.fill_of(plot)
    source = plot.select_one({"name": "cells"}).data_source

    def fill(frame: pd.DataFrame) -> None:
        """Colour the cells, and say that they are exact in place of an interval."""
        fill_heat_map(_as_estimates(frame))
        source.data["detail"] = [words.say("exact")] * len(frame)

    return canvas.attach_fill(plot, fill, frame)


def _as_estimates(frame: pd.DataFrame) -> pd.DataFrame:
    """Give exact chances the columns of a frame of estimates, with intervals of no width."""
    exact = dict.fromkeys(("estimate", "lower", "upper"), frame["chance"])
    return frame.assign(measure="win", samples=0, **exact)


def bluffing(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw bars of how often each result is lied about, and each claim challenged.

    Args:
        frame: What `study.bluffing` returns.
        language: "en" or "es".

    Example:
        >>> from cinco.cousins.stats import study
        >>> from cinco.ui.cousins import plots
        >>> plot = plots.bluffing(study.bluffing(3, 3))
        >>> type(plot).__name__
        'figure'
    """
    plot = bars(frame, Words(language, DOMAIN), "dice", "habit", height=340)
    _slant_labels(plot)
    return plot


def card_worth(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw bars of what being dealt each card adds to the chance of winning.

    Args:
        frame: What `study.card_worth` returns.
        language: "en" or "es".

    Example:
        >>> from cinco.cousins.stats import study
        >>> from cinco.ui.cousins import plots
        >>> plot = plots.card_worth(study.card_worth())
        >>> type(plot).__name__
        'figure'
    """
    plot = bars(frame, Words(language, DOMAIN), "card", height=380)
    _slant_labels(plot)
    plot.min_border_left = 110  # for the first name
    return plot


def region_worth(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw bars of how often a region's holder wins, by round and region.

    Args:
        frame: What `study.region_worth` returns.
        language: "en" or "es".

    Example:
        >>> from cinco.cousins.stats import study
        >>> from cinco.ui.cousins import plots
        >>> plot = plots.region_worth(study.region_worth())
        >>> type(plot).__name__
        'figure'
    """
    return bars(frame, Words(language, DOMAIN), "round", "region")


def endings(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw bars of the share of games that each house wins in each way.

    Args:
        frame: What `study.endings` returns.
        language: "en" or "es".

    Example:
        >>> from cinco.cousins.stats import study
        >>> from cinco.ui.cousins import plots
        >>> plot = plots.endings(study.endings())
        >>> type(plot).__name__
        'figure'
    """
    return bars(frame, Words(language, DOMAIN), "ending", "house")


def lengths(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw bars of the share of games that end in each round.

    Args:
        frame: What `study.lengths` returns.
        language: "en" or "es".

    Example:
        >>> from cinco.cousins.stats import study
        >>> from cinco.ui.cousins import plots
        >>> plot = plots.lengths(study.lengths())
        >>> type(plot).__name__
        'figure'
    """
    return bars(frame, Words(language, DOMAIN), "round")


def _slant_labels(plot: figure) -> None:
    plot.xaxis.major_label_orientation = 0.8  # radians
