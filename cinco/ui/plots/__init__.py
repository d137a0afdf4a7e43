"""The dashboard's plots: plain functions from a frame of `cinco.stats` to a Bokeh figure."""

from cinco.ui.plots.canvas import redraw
from cinco.ui.plots.gallery import (
    approximation_by,
    approximation_grid,
    calibration,
    call_or_wait,
    convergence,
    cross_table,
    deal_lengths,
    endings,
    equity_map,
    game_lengths,
    late_map,
    opening_distances,
    opening_map,
    opening_sums,
    results,
    steal_map,
)
from cinco.ui.plots.matrix import strategy_matrix

__all__ = [
    "approximation_by",
    "approximation_grid",
    "calibration",
    "call_or_wait",
    "convergence",
    "cross_table",
    "deal_lengths",
    "endings",
    "equity_map",
    "game_lengths",
    "late_map",
    "opening_distances",
    "opening_map",
    "opening_sums",
    "redraw",
    "results",
    "steal_map",
    "strategy_matrix",
]
