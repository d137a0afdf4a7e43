"""The dashboard's plots: plain functions from a frame of `cinco.stats` to a Bokeh figure.

Each plot says which frame it draws. Pick the frame's rows first with
`cinco.stats.estimates.where`, and show the figure with `bokeh.io.show`.

To read the code, begin with `words` (labels and numbers in the reader's language), then `canvas`
(what every figure shares) and `charts` (bars, lines and heat maps). `gallery`, `matrix`,
`arena`, `ranges` and `modes` build the named plots from those.
"""

from cinco.ui.plots.arena import cross_table
from cinco.ui.plots.canvas import redraw
from cinco.ui.plots.gallery import (
    approximation_by,
    approximation_grid,
    calibration,
    call_or_wait,
    convergence,
    deal_lengths,
    endings,
    equity_map,
    game_lengths,
    intervals,
    late_map,
    move_values,
    opening_distances,
    opening_map,
    opening_ranking,
    opening_sums,
    results,
    rule_endings,
    steal_map,
    thumb_costs,
)
from cinco.ui.plots.matrix import strategy_matrix
from cinco.ui.plots.ranges import range_grid, strategy_grid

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
    "intervals",
    "late_map",
    "move_values",
    "opening_distances",
    "opening_map",
    "opening_ranking",
    "opening_sums",
    "range_grid",
    "redraw",
    "results",
    "rule_endings",
    "steal_map",
    "strategy_grid",
    "strategy_matrix",
    "thumb_costs",
]
