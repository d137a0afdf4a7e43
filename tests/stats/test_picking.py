"""Picking the top of many estimates, and drawing them so that none misleads."""

import numpy as np
import pandas as pd

from cinco.stats import picking, strength
from cinco.stats.estimates import normal
from cinco.ui import plots


def test_the_top_of_many_nothings_is_seldom_called_a_gain():
    noise = np.random.default_rng(1).normal(size=(400, 50))
    plain = normal(noise, 1.0, 1000)
    assert (plain["lower"] > 0).any(axis=1).mean() > 0.6
    assert (picking.widen(plain, 50)["lower"] > 0).any(axis=1).mean() < 0.05


def test_the_surest_comes_first_with_what_it_does_not_beat_and_never_a_rare_one():
    columns = normal([9, 1.2, 1, 0.98, 0.5], [0.1, 0.2, 0.01, 0.01, 0.01], [5, 200, 900, 900, 900])
    frame = pd.DataFrame(columns)
    assert picking.contenders(frame).index.tolist() == [2, 3, 1]
    assert picking.contenders(frame, -frame["estimate"]).index.tolist() == [4]
    assert picking.contenders(frame.head(1)).index.tolist() == [0]


def test_a_narrow_cell_has_a_short_figure():
    cells = plots.equity_map(strength.equity()).select_one({"name": "cells"}).data_source
    assert max(map(len, cells.data["text"])) <= 3


def test_the_cross_table_takes_anyones_players_in_their_order():
    players = ["cuervo", "El Cuervo", "draw", "greedy", "<b>"]
    pairs = [(player, rival) for player in players for rival in players if player != rival]
    frame = pd.DataFrame(pairs, columns=["player", "rival"])
    frame = frame.assign(measure="win_game", **normal(np.full(len(pairs), 0.6), 0.01, 500))
    plot = plots.cross_table(frame)
    labels = ["cuervo", "El Cuervo", "draw", "Greedy", "<b>"]
    assert plot.x_range.factors == plot.y_range.factors == labels
    both = pd.concat([frame, frame.assign(measure="net", estimate=-1.0)])
    estimates = plots.cross_table(both).select_one({"name": "cells"}).data_source.data["estimate"]
    assert np.nansum(estimates) == -len(pairs)
