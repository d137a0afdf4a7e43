"""The plots of the traditional game, each for one frame of `cinco.stats`."""

import pandas as pd
from bokeh.models import NoOverlap
from bokeh.models.annotations.geometry import Slope
from bokeh.plotting import figure

from cinco.ui.plots import canvas
from cinco.ui.plots.charts import add_cell_texts, add_cells, bars, blank_grid, heat_map, lines
from cinco.ui.plots.words import Words

_RESULT_COLOURS = {"win": canvas.SKY, "tie": canvas.GRID, "lose": canvas.ORANGE}


def opening_sums(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a bar for the exact chance of each sum of an opening hand.

    Args:
        frame: The frame of `cinco.stats.exact.opening_sums`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import exact
        >>> from cinco.ui import plots
        >>> plot = plots.opening_sums(exact.opening_sums())
        >>> plot.x_range.factors[:3]
        ['3', '4', '5']
    """
    plot = bars(frame, Words(language), "sum")
    plot.xaxis.major_label_policy = NoOverlap(min_distance=2)
    return plot


def opening_distances(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the exact chance that an opening hand is each number of actions away from a 5.

    Args:
        frame: The frame of `cinco.stats.exact.opening_distances`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import exact
        >>> from cinco.ui import plots
        >>> plot = plots.opening_distances(exact.opening_distances())
        >>> plot.x_range.factors
        ['0', '1', '2', '3']
    """
    return bars(frame, Words(language), "fewest_actions")


def opening_map(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a heat map of the opening hands: the two lower cards across, and the highest up.

    Args:
        frame: The rows of `cinco.stats.openings.by_hand` for one seat and one measure.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import openings
        >>> from cinco.stats.estimates import where
        >>> from cinco.ui import plots
        >>> frame = where(openings.by_hand(), seat="starter", measure="net")
        >>> plot = plots.opening_map(frame)
        >>> plot.x_range.factors[:2]
        [('1', '1'), ('1', '2')]
    """
    return heat_map(frame, Words(language), ("low", "middle"), "high", height=390)


def opening_ranking(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a bar for each opening hand, with those that tie for the best in a colour apart.

    Args:
        frame: The frame of `cinco.stats.openings.ranking`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import openings
        >>> from cinco.ui import plots
        >>> plot = plots.opening_ranking(openings.ranking())
        >>> [item.name for item in plot.legend[0].items]
        ['The best, or too close to tell', 'The rest']
    """
    plot = bars(frame, Words(language), "hand", "standing", height=320)
    plot.xaxis.major_label_orientation = "vertical"
    plot.xaxis.major_label_policy = NoOverlap(min_distance=1)
    plot.xaxis.axis_label = None
    return plot


def move_values(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a horizontal bar for each move's expected net points.

    Args:
        frame: The frame of `cinco.stats.decisions.moves` or `hinted_moves`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import decisions
        >>> from cinco.ui import plots
        >>> plot = plots.move_values(decisions.moves("5·6+"))
        >>> plot.xaxis[0].axis_label
        'Expected net points (points)'
    """
    # A hint's figures rest on its networks too, however few its play-outs.
    return bars(frame, Words(language), "move", height=340, lying=True, fades=False)


def thumb_costs(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a bar for the points that it costs to break each rule of thumb.

    Args:
        frame: The frame of `cinco.stats.advice.rules_of_thumb`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import advice
        >>> from cinco.ui import plots
        >>> plot = plots.thumb_costs(advice.rules_of_thumb())
        >>> plot.x_range.factors[:3]
        ['1', '2', '3']
    """
    return bars(frame, Words(language, "thumb"), "number")


def rule_endings(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw how deals end under two sets of rules, side by side, as a taller `endings`.

    Args:
        frame: Estimates whose measures are endings, with a first column that names the rules, such
            as those rows of the summary of `cinco.stats.house.compare`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import deals
        >>> from cinco.stats.estimates import where
        >>> from cinco.ui import plots
        >>> frame = where(deals.summary(), measure="lone_five")
        >>> plot = plots.rule_endings(frame)
        >>> [item.name for item in plot.legend[0].items]
        ['On the next turn', 'At once']
    """
    plot = endings(frame, language)
    plot.height = 380
    return plot


def steal_map(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a heat map of what a steal gains, by the rival's last action and his hand's size.

    Args:
        frame: The frame of `cinco.stats.decisions.steal_gain`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import decisions
        >>> from cinco.ui import plots
        >>> plot = plots.steal_map(decisions.steal_gain())
        >>> plot.y_range.factors
        ['1', '2', '3', '4+']
    """
    return heat_map(frame, Words(language), "rival_last", "rival_cards")


def call_or_wait(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw two bars for each hand: the values of playing for 2 points and for the lone 5.

    Args:
        frame: The frame of `cinco.stats.decisions.two_or_five`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import decisions
        >>> from cinco.ui import plots
        >>> plot = plots.call_or_wait(decisions.two_or_five())
        >>> plot.x_range.factors[:2]
        ['1·4', '2·3']
    """
    return bars(frame, Words(language), "hand", "plan", height=340)


def approximation_grid(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a grid of who wins an approximation, for each sum against each sum of the rival's.

    Args:
        frame: The frame of `cinco.stats.exact.approximation_grid`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import exact
        >>> from cinco.ui import plots
        >>> plot = plots.approximation_grid(exact.approximation_grid())
        >>> plot.x_range.factors[-3:]
        ['13', '14', '15']
    """
    words = Words(language)
    plot = blank_grid(400, words.column("rival_sum"), words.column("sum"))
    source = canvas.empty_source("x", "y", "colour", "text", "ink")
    add_cells(plot, source, "colour")
    add_cell_texts(plot, source)

    def fill(frame: pd.DataFrame) -> None:
        sums = canvas.names(frame, "sum", words)
        rival_sums = canvas.names(frame, "rival_sum", words)
        pairs = zip(sums, rival_sums, strict=True)
        plot.x_range.factors = canvas.distinct(rival_sums)
        plot.y_range.factors = canvas.distinct(sums)
        source.data = {
            "x": rival_sums,
            "y": sums,
            "colour": [_RESULT_COLOURS[result] for result in frame["result"]],
            "text": [words.say(f"letter.{result}") for result in frame["result"]],
            "ink": [canvas.INK] * len(frame),
            "what": [words.say("against", a=mine, b=theirs) for mine, theirs in pairs],
            "figure": canvas.names(frame, "result", words),
            "detail": [words.say("exact")] * len(frame),
        }

    return canvas.attach_fill(plot, fill, frame)


def approximation_by(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the chances of winning and tying an approximation, by the final hand's sum or size.

    Args:
        frame: The rows of `cinco.stats.approximations.by_final` for one player and one start.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import approximations
        >>> from cinco.stats.estimates import where
        >>> from cinco.ui import plots
        >>> frame = where(approximations.by_final(), player="random", start="late")
        >>> plot = plots.approximation_by(frame)
        >>> [item.name for item in plot.legend[0].items]
        ['Wins it, if reached', 'Ties it, if reached']
    """
    column = "sum" if "sum" in frame else "cards"
    return bars(frame, Words(language), column, "measure")


def late_map(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a heat map of a chance from a late position, by the deck's size and the hand's sum.

    Args:
        frame: The rows of `cinco.stats.approximations.by_late_position` for one player, one size of
            hand and one measure.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import approximations
        >>> from cinco.stats.estimates import where
        >>> from cinco.ui import plots
        >>> frame = approximations.by_late_position()
        >>> frame = where(frame, player="cuervo", cards="any", measure="reach")
        >>> plot = plots.late_map(frame)
        >>> plot.x_range.factors[:3]
        ['1', '2', '3']
    """
    return heat_map(frame, Words(language), "deck", "sum")


def endings(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the chance of each ending, with a colour for each value of the frame's first column.

    Args:
        frame: The rows of any summary whose measures are endings.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import deals
        >>> from cinco.stats.estimates import where
        >>> from cinco.ui import plots
        >>> frame = where(deals.summary(), measure="lone_five")
        >>> plot = plots.endings(frame)
        >>> plot.x_range.factors
        ['Lone 5']
    """
    words = Words(language)
    plot = bars(frame, words, "measure", frame.columns[0])
    plot.xaxis.axis_label = words.column("ending")
    return plot


def results(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the chance of each result of a deal, with a colour for each value of the first column.

    Args:
        frame: The frame of `cinco.stats.deals.results`, or any other chances by `result`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import deals
        >>> from cinco.ui import plots
        >>> plot = plots.results(deals.results())
        >>> plot.x_range.factors
        ['−5', '−2', '−1', 'Tie', '+1', '+2', '+5']
    """
    return bars(frame, Words(language), "result", frame.columns[0])


def deal_lengths(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the chance that a deal lasts each number of turns, with a line for each call rule.

    Args:
        frame: The frame of `cinco.stats.deals.deal_lengths`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import deals
        >>> from cinco.ui import plots
        >>> plot = plots.deal_lengths(deals.deal_lengths())
        >>> [item.name for item in plot.legend[0].items]
        ['On the next turn', 'At once']
    """
    return lines(frame, Words(language), "turns", "call")


def game_lengths(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw the chance that a game lasts each number of deals, with a line for each call rule.

    Args:
        frame: The frame of `cinco.stats.deals.game_lengths`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import deals
        >>> from cinco.ui import plots
        >>> plot = plots.game_lengths(deals.game_lengths())
        >>> [item.name for item in plot.legend[0].items]
        ['On the next turn', 'At once']
    """
    return lines(frame, Words(language), "deals", "call")


def convergence(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw an estimate and its interval against the sample size, on a logarithmic axis.

    Args:
        frame: Estimates of one measure with growing `samples`. With a column `run`, each run gets a
            line.
        language: The language of the labels, "en" or "es".

    Example:
        >>> import pandas as pd
        >>> from cinco.ui import plots
        >>> frame = pd.DataFrame({"samples": [100, 400], "estimate": [0.3, 0.1]})
        >>> frame = frame.assign(measure="net", lower=[-0.1, -0.1], upper=[0.7, 0.3])
        >>> plot = plots.convergence(frame)
        >>> plot.yaxis[0].axis_label
        'Net points a deal (points)'
    """
    series = "run" if "run" in frame else None
    return lines(frame, Words(language), "samples", series, log_x=True)


def intervals(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw many runs' estimates of a figure that is truly 0, to show which intervals miss it.

    Args:
        frame: A row of estimates for each run.
        language: The language of the labels, "en" or "es".

    Example:
        >>> import pandas as pd
        >>> from cinco.ui import plots
        >>> frame = pd.DataFrame({"estimate": [0.1, 0.3], "samples": 400})
        >>> frame = frame.assign(measure="net", lower=[-0.1, 0.1], upper=[0.3, 0.5])
        >>> plot = plots.intervals(frame)
        >>> [item.name for item in plot.legend[0].items]
        ['Its interval holds 0', 'Its interval misses 0']
    """
    covers_zero = (frame["lower"] <= 0) & (frame["upper"] >= 0)
    verdicts = covers_zero.map({True: "inside", False: "outside"})
    marked = frame.assign(run=range(len(frame)), zero=verdicts)
    plot = bars(marked, Words(language), "run", "zero")
    plot.xaxis.major_label_policy = NoOverlap(min_distance=8)
    plot.xaxis.major_tick_line_color = None
    return plot


def equity_map(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a heat map of the chance of winning the game from each score.

    Args:
        frame: The frame of `cinco.stats.strength.equity`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import strength
        >>> from cinco.ui import plots
        >>> plot = plots.equity_map(strength.equity(target=15))
        >>> plot.x_range.factors[-3:]
        ['12', '13', '14']
    """
    return heat_map(frame, Words(language), "rival_score", "score", height=620)


def calibration(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw how often the hints' forecasts came true, beside the diagonal of perfect ones.

    Args:
        frame: The frame of `cinco.stats.strength.calibration`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import strength
        >>> from cinco.ui import plots
        >>> plot = plots.calibration(strength.calibration())
        >>> plot.xaxis[0].axis_label
        'The hint said (%)'
    """
    words = Words(language)
    plot = lines(frame, words, "forecast", "forecast_of", height=480)
    plot.add_layout(
        Slope(gradient=1, y_intercept=0, line_color=canvas.INK_SOFT, line_dash="dashed")
    )
    plot.xaxis.axis_label = f"{words.column('forecast')} (%)"
    canvas.scale_ticks(plot.xaxis[0].formatter, "chance")
    return plot
