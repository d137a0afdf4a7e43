"""Each plot says which frame it draws. Filter it first with `cinco.stats.estimates.where`."""

import pandas as pd
from bokeh.models import NoOverlap
from bokeh.models.annotations.geometry import Slope
from bokeh.plotting import figure

from cinco.ui.plots import canvas as c
from cinco.ui.plots.charts import bars, cells, grid, heat_map, lines, write
from cinco.ui.plots.words import Words

_RESULT_COLOURS = {"win": c.SKY, "tie": c.GRID, "lose": c.ORANGE}


def opening_sums(frame: pd.DataFrame, language: str = "en") -> figure:
    """`exact.opening_sums()`."""
    plot = bars(frame, Words(language), "sum")
    plot.xaxis.major_label_policy = NoOverlap(min_distance=2)
    return plot


def opening_distances(frame: pd.DataFrame, language: str = "en") -> figure:
    """`exact.opening_distances()`."""
    return bars(frame, Words(language), "fewest_actions")


def opening_map(frame: pd.DataFrame, language: str = "en") -> figure:
    """`openings.by_hand()`, for one seat and one measure."""
    return heat_map(frame, Words(language), ("low", "middle"), "high", height=390)


def opening_ranking(frame: pd.DataFrame, language: str = "en") -> figure:
    """`openings.ranking()`."""
    plot = bars(frame, Words(language), "hand", "standing", height=320)
    plot.xaxis.major_label_orientation = "vertical"
    plot.xaxis.axis_label = None
    return plot


def move_values(frame: pd.DataFrame, language: str = "en") -> figure:
    """`decisions.hinted_moves()` or `decisions.moves()`."""
    return bars(frame, Words(language), "move", height=340, lying=True)


def thumb_costs(frame: pd.DataFrame, language: str = "en") -> figure:
    """`advice.rules_of_thumb()`."""
    return bars(frame, Words(language, "thumb"), "number")


def rule_endings(frame: pd.DataFrame, language: str = "en") -> figure:
    """The endings in the summary of `house.compare()`, under A and B."""
    plot = endings(frame, language)
    plot.height = 380
    return plot


def steal_map(frame: pd.DataFrame, language: str = "en") -> figure:
    """`decisions.steal_gain()`."""
    return heat_map(frame, Words(language), "rival_last", "rival_cards")


def call_or_wait(frame: pd.DataFrame, language: str = "en") -> figure:
    """`decisions.two_or_five()`."""
    return bars(frame, Words(language), "hand", "plan", height=340)


def approximation_grid(frame: pd.DataFrame, language: str = "en") -> figure:
    """`exact.approximation_grid()`."""
    words = Words(language)
    plot = grid(400, words.column("rival_sum"), words.column("sum"))
    source = c.source_of("x", "y", "colour", "text", "ink")
    c.hover(plot, cells(plot, source, "colour"))
    write(plot, source)

    def fill(frame: pd.DataFrame) -> None:
        theirs, mine = c.names(frame, "rival_sum", words), c.names(frame, "sum", words)
        plot.x_range.factors, plot.y_range.factors = c.distinct(theirs), c.distinct(mine)
        source.data = {
            "x": theirs,
            "y": mine,
            "colour": [_RESULT_COLOURS[result] for result in frame["result"]],
            "text": [words.say(f"letter.{result}") for result in frame["result"]],
            "ink": [c.INK] * len(frame),
            "what": [words.say("against", a=a, b=b) for a, b in zip(mine, theirs, strict=True)],
            "figure": c.names(frame, "result", words),
            "detail": [words.say("exact")] * len(frame),
        }

    return c.filled(plot, fill, frame)


def approximation_by(frame: pd.DataFrame, language: str = "en") -> figure:
    """`approximations.by_final()`, for one player and one start."""
    return bars(frame, Words(language), "sum" if "sum" in frame else "cards", "measure")


def late_map(frame: pd.DataFrame, language: str = "en") -> figure:
    """`approximations.by_late_position()`, for one player, hand size and measure."""
    return heat_map(frame, Words(language), "deck", "sum")


def endings(frame: pd.DataFrame, language: str = "en") -> figure:
    """The rows of any summary whose measures are endings, by its first column."""
    words = Words(language)
    plot = bars(frame, words, "measure", frame.columns[0])
    plot.xaxis.axis_label = words.column("ending")
    return plot


def results(frame: pd.DataFrame, language: str = "en") -> figure:
    """`deals.results()`, or any chances of results, by its first column."""
    return bars(frame, Words(language), "result", frame.columns[0])


def deal_lengths(frame: pd.DataFrame, language: str = "en") -> figure:
    """`deals.deal_lengths()`."""
    return lines(frame, Words(language), "turns", "call")


def game_lengths(frame: pd.DataFrame, language: str = "en") -> figure:
    """`deals.game_lengths()`."""
    return lines(frame, Words(language), "deals", "call")


def convergence(frame: pd.DataFrame, language: str = "en") -> figure:
    """Estimates of one measure as their `samples` grow, by `run` if there are several."""
    return lines(frame, Words(language), "samples", "run" if "run" in frame else None, log_x=True)


def intervals(frame: pd.DataFrame, language: str = "en") -> figure:
    """Many runs' estimates of a figure that is truly 0. Those that miss it stand out."""
    holds = (frame["lower"] <= 0) & (frame["upper"] >= 0)
    marked = frame.assign(run=range(len(frame)), zero=holds.map({True: "inside", False: "outside"}))
    plot = bars(marked, Words(language), "run", "zero")
    plot.xaxis.major_label_policy = NoOverlap(min_distance=8)
    plot.xaxis.major_tick_line_color = None
    return plot


def cross_table(frame: pd.DataFrame, language: str = "en") -> figure:
    """`strength.arena()`."""
    return heat_map(frame, Words(language), "rival", "player")


def equity_map(frame: pd.DataFrame, language: str = "en") -> figure:
    """`strength.equity()`."""
    return heat_map(frame, Words(language), "rival_score", "score", height=620)


def calibration(frame: pd.DataFrame, language: str = "en") -> figure:
    """`strength.calibration()`."""
    words = Words(language)
    plot = lines(frame, words, "forecast", "forecast_of", height=480)
    plot.add_layout(Slope(gradient=1, y_intercept=0, line_color=c.INK_SOFT, line_dash="dashed"))
    plot.xaxis.axis_label = f"{words.column('forecast')} (%)"
    c.scale_ticks(plot.xaxis[0].formatter, "chance")
    return plot
