"""The action-value table as arrays by situation and move, to be filtered and merged."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import named
from cinco.core.tables import Table
from cinco.game.rules import Rules
from cinco.stats.shelf import table_of
from cinco.strategy import situations
from cinco.strategy.choices import CHOICE_NAMES
from cinco.strategy.values import action_value_columns

GRADES = ("1", "2", "3", "4", "5", "6+")
_LAST_ACTIONS = ("none", "draw", "steal", "replace", "discard", "pass")
ASPECTS = {
    "face_up": GRADES,
    "my_last": _LAST_ACTIONS,
    "rival_last": _LAST_ACTIONS,
    "rival_cards": ("0", "1", "2", "3", "4+"),
    "seat": ("starter", "second"),
}
KNOWN = tuple(name.replace(" ", "_") for name in situations.KNOWN)
MOVES = [(name, (*GRADES, "")[grade]) for name, grade in CHOICE_NAMES]  # with the card given up


@dataclass(frozen=True)
class Rows:
    """`keys` describes each situation; the arrays after `visits` are by situation and move."""

    keys: pd.DataFrame
    visits: NDArray[Any]
    samples: NDArray[Any]
    value: NDArray[Any]
    error: NDArray[Any]
    mix: NDArray[Any]

    def only(self, kept: NDArray[np.bool_]) -> Self:
        return type(self)(*(part[kept] for part in vars(self).values()))

    def merged(self, *keys: str) -> Self:
        """One row for each value of these keys."""
        groups = self.keys.groupby(list(keys), observed=True).ngroup().to_numpy()
        order = groups.argsort(kind="stable")
        _, firsts = np.unique(groups[order], return_index=True)

        def total(figures: NDArray[Any]) -> NDArray[Any]:
            return np.add.reduceat(figures[order], firsts) if len(firsts) else figures

        visits, samples = total(self.visits), total(self.samples)
        divisor = np.maximum(samples, 1)
        return type(self)(
            self.keys.iloc[order[firsts]][list(keys)].astype(object).reset_index(drop=True),
            visits,
            samples,
            total(self.value * self.samples) / divisor,
            np.sqrt(total((self.error * self.samples) ** 2)) / divisor,
            total(self.mix * self.samples) / visits[:, None],
        )

    def figures(self, moves: Any) -> tuple[NDArray[Any], ...]:
        """The value, error and samples of one move in each row."""
        rows = np.arange(len(self.visits))
        return self.value[rows, moves], self.error[rows, moves], self.samples[rows, moves]


def rows_where(call: str, **wanted: Any) -> Rows:
    """The starts of turns in which each named key has that value, or one of that list."""
    rows = _rows(table_of("values", call), Rules(call))
    kept = np.ones(len(rows.keys), bool)
    for key, value in wanted.items():
        values = [str(v) for v in (value if isinstance(value, list) else [value])]
        key = named("aspect", key, rows.keys.columns)
        if options := {**ASPECTS, "known": KNOWN}.get(key):
            values = [named(key, v, options) for v in values]
        kept &= rows.keys[key].isin(values).to_numpy()
    return rows.only(kept)


@lru_cache(maxsize=4)
def _rows(_table: Table, rules: Rules) -> Rows:
    lines = action_value_columns(rules)
    _, firsts, rows = np.unique(lines["situation"], return_index=True, return_inverse=True)
    moves = np.zeros(len(rows), int)
    for number, (name, card) in enumerate(MOVES):
        moves[(lines["choice"] == name) & (lines["gives"] == card)] = number

    def spread(name: str) -> NDArray[Any]:
        figures = np.zeros((len(firsts), len(MOVES)), lines[name].dtype)
        figures[rows, moves] = lines[name]
        return figures

    first = {name: column[firsts] for name, column in lines.items()}
    arrays = map(spread, ("samples", "value", "error", "mix"))
    return Rows(_keys(first), first["visits"], *arrays).only(~first["offered"])


def _keys(columns: dict[str, NDArray[Any]]) -> pd.DataFrame:
    keys = {
        "hand": np.char.replace(columns["hand"], " ", "·"),
        "cards": [len(hand.split()) for hand in columns["hand"].tolist()],
        **{name: columns[name] for name in ("face_up", "my_last", "rival_last")},
        "rival_cards": np.array(ASPECTS["rival_cards"])[columns["rival_cards"]],
        "seat": np.where(columns["starter"], *ASPECTS["seat"]),
        "known": np.char.replace(columns["known"], " ", "_"),
        "empties": columns["my_empties"],
        "rival_empties": columns["rival_empties"],
    }
    return pd.DataFrame(keys).astype(str).astype("category")
