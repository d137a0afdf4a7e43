"""The action-value table as arrays by situation and move, to be filtered and merged."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array

from cinco.core.checks import named
from cinco.core.tables import TableFile
from cinco.game.rules import Rules
from cinco.stats.table_cache import table_of
from cinco.strategy.features import situations
from cinco.strategy.features.choices import CHOICE_NAMES
from cinco.strategy.search.action_table import action_value_columns

BUCKETS = ("1", "2", "3", "4", "5", "6+")
_LAST_ACTIONS = ("none", "draw", "steal", "replace", "discard", "pass")
ASPECTS = {
    "face_up": BUCKETS,
    "my_last": _LAST_ACTIONS,
    "rival_last": _LAST_ACTIONS,
    "rival_cards": ("0", "1", "2", "3", "4+"),
    "seat": ("starter", "second"),
}
KNOWN = tuple(name.replace(" ", "_") for name in situations.KNOWN)
MOVES = [(name, (*BUCKETS, "")[bucket]) for name, bucket in CHOICE_NAMES]  # with the card given up
_SAMPLES, _POINTS, _VARIANCE, _MIX = range(4)


@dataclass(frozen=True)
class Rows:
    """`keys` describes each situation; `samples`, `value`, `error` and `mix` are by move too."""

    keys: pd.DataFrame
    visits: NDArray[Any]
    totals: NDArray[np.float64]  # by situation, _SAMPLES to _MIX, and move: all can be added up

    @cached_property
    def samples(self) -> NDArray[np.int64]:
        return self.totals[:, _SAMPLES].astype(np.int64)

    @cached_property
    def value(self) -> NDArray[Any]:
        return np.asarray(self.totals[:, _POINTS] / np.maximum(self.samples, 1))

    @cached_property
    def error(self) -> NDArray[Any]:
        return np.asarray(np.sqrt(self.totals[:, _VARIANCE]) / np.maximum(self.samples, 1))

    @cached_property
    def mix(self) -> NDArray[Any]:
        return np.asarray(self.totals[:, _MIX] / self.visits[:, None])

    def only(self, kept: NDArray[np.bool_]) -> Self:
        if kept.all():
            return self
        return type(self)(self.keys[kept], self.visits[kept], self.totals[kept])

    def merged(self, *names: str) -> Self:
        """One row for each value of these keys."""
        columns: list[Any] = [self.keys[name].array for name in names]
        sizes = [len(column.categories) for column in columns]
        codes = np.ravel_multi_index([column.codes for column in columns], sizes)
        _, firsts, groups = np.unique(codes, return_index=True, return_inverse=True)
        count = len(groups)
        adder = coo_array((np.ones(count, int), (groups, np.arange(count))), (len(firsts), count))
        totals = adder.tocsr() @ self.totals.reshape(count, (_MIX + 1) * len(MOVES))
        return type(self)(
            pd.DataFrame({name: c[firsts] for name, c in zip(names, columns, strict=True)}),
            adder.tocsr() @ self.visits,
            totals.reshape(len(firsts), *self.totals.shape[1:]),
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
        column: Any = rows.keys[key].array
        kept &= np.array([name in values for name in column.categories.tolist()])[column.codes]
    return rows.only(kept)


@lru_cache(maxsize=4)
def _rows(_table: TableFile, rules: Rules) -> Rows:
    lines = action_value_columns(rules)
    _, firsts, rows = np.unique(lines["situation"], return_index=True, return_inverse=True)
    moves = np.zeros(len(rows), int)
    for number, (name, card) in enumerate(MOVES):
        moves[(lines["choice"] == name) & (lines["gives"] == card)] = number

    samples = lines["samples"]
    parts = (
        samples,
        samples * lines["value"],
        (samples * lines["error"]) ** 2,
        samples * lines["mix"],
    )
    totals = np.zeros((len(firsts), len(parts), len(MOVES)))
    totals[rows, :, moves] = np.transpose(parts)
    first = {name: column[firsts] for name, column in lines.items()}
    return Rows(_keys(first), first["visits"], totals).only(~first["offered"])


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
