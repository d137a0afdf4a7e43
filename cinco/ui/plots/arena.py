"""The cross table of an arena, for the dashboard's players or anyone's."""

import math
from typing import Any

import pandas as pd
from bokeh.models import CustomJSTickFormatter
from bokeh.plotting import figure

from cinco.strategy.players.registry import PLAYERS
from cinco.ui.plots import canvas
from cinco.ui.plots.charts import heat_map
from cinco.ui.plots.words import Words

_LEAST_HEIGHT = 340
_ROW_PIXELS = 20
_MARGIN_PIXELS = 260  # for the colour bar, and for names that stand on end
_ROOM_FOR_NAMES = 60  # the characters that fit side by side under a phone's plot
# A long name keeps its end, where a file's name and its player's are.
_SHORTEN = "return tick.length > 24 ? `…${tick.slice(-23)}` : tick;"


class _PlayerWords(Words):
    """These words name the app's own players, and leave any other player's name as it is."""

    def __init__(self, language: str, players: list[str]) -> None:
        super().__init__(language)
        self._labels = {player: player for player in players}
        for player in set(players) & set(PLAYERS):
            label = super().name("player", player)
            if label not in players:  # two players must not share a row
                self._labels[player] = label

    def name(self, column: str, value: object) -> str:
        """Return the label of a player, or of any other column's value."""
        if column in ("player", "rival"):
            return self._labels.get(str(value), str(value))
        return super().name(column, value)


def cross_table(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a heat map of the net points a deal that each player takes from each rival.

    If the frame has no net points, it is of the share of games won.

    Args:
        frame: The frame of `cinco.stats.strength.arena`, or of `cinco.arena`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import strength
        >>> from cinco.ui import plots
        >>> plot = plots.cross_table(strength.arena())
        >>> plot.x_range.factors[0]
        'El Cuervo'
    """
    words = _PlayerWords(language, canvas.distinct(frame["player"].tolist()))
    plot: Any = heat_map(_every_pair(frame), words, "rival", "player")
    plot.axis.formatter = CustomJSTickFormatter(code=_SHORTEN)
    fill_heat_map = canvas.fill_of(plot)

    def fill(frame: pd.DataFrame) -> None:
        fill_heat_map(_every_pair(frame))
        labels = plot.x_range.factors
        is_crowded = len(labels) * max(map(len, labels)) > _ROOM_FOR_NAMES
        plot.xaxis.major_label_orientation = math.pi / 2 if is_crowded else "horizontal"
        plot.height = max(_LEAST_HEIGHT, _MARGIN_PIXELS + _ROW_PIXELS * len(labels))

    return canvas.attach_fill(plot, fill, frame)


def _every_pair(frame: pd.DataFrame) -> pd.DataFrame:
    """Return one measure's row for each player and each rival, with NaN for a pair not played."""
    measure = "net" if (frame["measure"] == "net").any() else "win_game"
    players = frame["player"].unique()
    pairs = pd.MultiIndex.from_product([players, players], names=["player", "rival"])
    played = frame[frame["measure"] == measure].set_index(["player", "rival"])
    table = played.reindex(pairs).reset_index()
    return table.assign(measure=measure, samples=table["samples"].fillna(0).astype(int))
