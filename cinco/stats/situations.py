"""The action-value table is held here as arrays by situation and move, to filter and merge."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cinco.core.checks import choose_by_name
from cinco.core.tables import TableFile
from cinco.game.rules import Rules
from cinco.stats.table_cache import load_table_for_call
from cinco.strategy.features import situations
from cinco.strategy.features.choices import CHOICE_NAMES
from cinco.strategy.search.action_table import action_value_columns

BIG = "6+"  # the bucket of every card that cannot be part of a 5
BUCKETS = ("1", "2", "3", "4", "5", BIG)
_LAST_ACTIONS = ("none", "draw", "steal", "replace", "discard", "pass")
ASPECTS = {
    "face_up": BUCKETS,
    "my_last": _LAST_ACTIONS,
    "rival_last": _LAST_ACTIONS,
    "rival_cards": ("0", "1", "2", "3", "4+"),
    "seat": ("starter", "second"),
}
KNOWN = tuple(name.replace(" ", "_") for name in situations.KNOWN)
# Each move's name, and the bucket of the card that it gives up, or "" if it gives none.
MOVES = [(name, BUCKETS[bucket] if bucket >= 0 else "") for name, bucket in CHOICE_NAMES]

_OPTIONS = {**ASPECTS, "known": KNOWN}
# The sums that are kept for each situation and move.
_SUM_COUNT = 4
_SAMPLES, _POINTS, _VARIANCE, _MIX = range(_SUM_COUNT)


class MoveValues(NamedTuple):
    """This holds one move's net points, standard error and samples, in each of some situations."""

    value: NDArray[Any]
    error: NDArray[Any]
    samples: NDArray[Any]


@dataclass(frozen=True)
class Situations:
    """This holds some situations, and what each of `MOVES` is worth in each of them.

    Attributes:
        keys: A row that describes each situation, in categorical columns.
        visits: How often each situation was met.
        totals: Sums by situation, kind of sum and move. Situations are merged by adding them.
    """

    keys: pd.DataFrame
    visits: NDArray[Any]
    totals: NDArray[np.float64]

    @cached_property
    def samples(self) -> NDArray[np.int64]:
        """Return the number of times that each move was tried, by situation and move."""
        return self.totals[:, _SAMPLES].astype(np.int64)

    @cached_property
    def value(self) -> NDArray[Any]:
        """Return the mean net points by situation and move, or 0 for a move never tried."""
        return np.asarray(self.totals[:, _POINTS] / np.maximum(self.samples, 1))

    @cached_property
    def error(self) -> NDArray[Any]:
        """Return the standard error of `value`, by situation and move."""
        return np.asarray(np.sqrt(self.totals[:, _VARIANCE]) / np.maximum(self.samples, 1))

    @cached_property
    def mix(self) -> NDArray[Any]:
        """Return the share of visits in which El Cuervo plays each move, by situation and move."""
        return np.asarray(self.totals[:, _MIX] / self.visits[:, None])

    def select(self, keep: NDArray[np.bool_]) -> Self:
        """Return the situations for which `keep` is true."""
        if keep.all():
            return self
        return type(self)(self.keys[keep], self.visits[keep], self.totals[keep])

    def merge_by(self, *names: str) -> Self:
        """Add up the situations that agree in the named keys, and drop the other keys."""
        columns: dict[str, Any] = {name: self.keys[name].array for name in names}
        codes = [column.codes for column in columns.values()]
        sizes = [len(column.categories) for column in columns.values()]
        combined_codes = np.ravel_multi_index(codes, sizes)
        _, firsts, group_of = np.unique(combined_codes, return_index=True, return_inverse=True)

        return type(self)(
            pd.DataFrame({name: column[firsts] for name, column in columns.items()}),
            _add_up_groups(self.visits, group_of),
            _add_up_groups(self.totals, group_of),
        )

    def values_of(self, moves: int | NDArray[Any]) -> MoveValues:
        """Return the figures of one move in each situation, given its index or an index each."""
        cells = (np.arange(len(self.visits)), moves)
        return MoveValues(self.value[cells], self.error[cells], self.samples[cells])


def situations_where(call: str, **wanted: Any) -> Situations:
    """Return the starts of turns in which each named key has that value, or one of that list.

    Raises:
        ValueError: If the call rule, a key, or the value of an aspect or of `known` is unknown.
    """
    everything = _turn_starts(load_table_for_call("values", call), Rules(call))
    keep = np.ones(len(everything.keys), bool)
    for given_key, value in wanted.items():
        key = choose_by_name("aspect", given_key, everything.keys.columns)
        listed = value if isinstance(value, list) else [value]
        values = [str(each) for each in listed]
        if key in _OPTIONS:
            values = [choose_by_name(key, each, _OPTIONS[key]) for each in values]
        column: Any = everything.keys[key].array
        category_wanted = np.array([name in values for name in column.categories.tolist()])
        keep &= category_wanted[column.codes]
    return everything.select(keep)


@lru_cache(maxsize=4)
def _turn_starts(_table: TableFile, rules: Rules) -> Situations:
    """Read every situation but the offers to call. `_table` only keys the cache to its file."""
    lines = action_value_columns(rules)  # one line for each situation and move
    _, firsts, situation_of = np.unique(lines["situation"], return_index=True, return_inverse=True)
    move_of = np.zeros(len(situation_of), int)
    for index, (name, card) in enumerate(MOVES):
        is_this_move = (lines["choice"] == name) & (lines["gives"] == card)
        move_of[is_this_move] = index

    samples = lines["samples"]
    totals = np.zeros((len(firsts), _SUM_COUNT, len(MOVES)))
    totals[situation_of, _SAMPLES, move_of] = samples
    totals[situation_of, _POINTS, move_of] = samples * lines["value"]
    totals[situation_of, _VARIANCE, move_of] = (samples * lines["error"]) ** 2
    totals[situation_of, _MIX, move_of] = samples * lines["mix"]

    by_situation = {name: column[firsts] for name, column in lines.items()}
    everything = Situations(_keys(by_situation), by_situation["visits"], totals)
    return everything.select(~by_situation["offered"])


def _keys(columns: dict[str, NDArray[Any]]) -> pd.DataFrame:
    """Describe each situation with the names and values that users filter by."""
    keys = {
        "hand": np.char.replace(columns["hand"], " ", "·"),
        "cards": [len(hand.split()) for hand in columns["hand"].tolist()],
        "face_up": columns["face_up"],
        "my_last": columns["my_last"],
        "rival_last": columns["rival_last"],
        "rival_cards": np.array(ASPECTS["rival_cards"])[columns["rival_cards"]],
        "seat": np.where(columns["starter"], "starter", "second"),
        "known": np.char.replace(columns["known"], " ", "_"),
        "empties": columns["my_empties"],
        "rival_empties": columns["rival_empties"],
    }
    return pd.DataFrame(keys).astype(str).astype("category")


def _add_up_groups(rows: NDArray[Any], group_of: NDArray[np.intp]) -> NDArray[Any]:
    """Return the sum of the rows of each group, given each row's. No group may be empty."""
    order = np.argsort(group_of, kind="stable")
    starts = np.flatnonzero(np.diff(group_of[order], prepend=-1))
    return np.add.reduceat(rows[order], starts)
