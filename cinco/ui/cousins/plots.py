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
    words = Words(language, DOMAIN)
    plot: Any = heat_map(_as_estimates(frame), words, "defenders", "attackers")
    colour, source = plot._fill, plot.select_one({"name": "cells"}).data_source

    def fill(frame: pd.DataFrame) -> None:
        colour(_as_estimates(frame))
        source.data["detail"] = [words.say("exact")] * len(frame)

    return canvas.filled(plot, fill, frame)


def _as_estimates(frame: pd.DataFrame) -> pd.DataFrame:
    exact = dict.fromkeys(("estimate", "lower", "upper"), frame["chance"])
    return frame.assign(measure="win", samples=0, **exact)


def bluffing(frame: pd.DataFrame, language: str = "en") -> figure:
    return _slanted(bars(frame, Words(language, DOMAIN), "dice", "habit", height=340))


def card_worth(frame: pd.DataFrame, language: str = "en") -> figure:
    plot = _slanted(bars(frame, Words(language, DOMAIN), "card", height=380))
    plot.min_border_left = 110  # for the first name
    return plot


def region_worth(frame: pd.DataFrame, language: str = "en") -> figure:
    return bars(frame, Words(language, DOMAIN), "round", "region")


def endings(frame: pd.DataFrame, language: str = "en") -> figure:
    return bars(frame, Words(language, DOMAIN), "ending", "house")


def lengths(frame: pd.DataFrame, language: str = "en") -> figure:
    return bars(frame, Words(language, DOMAIN), "round")


def _slanted(plot: figure) -> figure:
    plot.xaxis.major_label_orientation = 0.8
    return plot
