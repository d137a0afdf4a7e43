"""The action table: what came of each choice in each situation, as El Cuervo played on.

A *row* is a situation, and a *cell* is one choice in it. A hint takes from the table how
well its situation is known, and how far off its figures may be: the *model error*, which the file
calls `coarseness`.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.tables import TableFile
from cinco.game.actions import KINDS
from cinco.game.rules import Rules
from cinco.strategy.features.choices import CHOICE_NAMES
from cinco.strategy.features.hands import COUNTS
from cinco.strategy.features.situations import FULL, KNOWN, unpack
from cinco.strategy.players.files import Arrays, table_of
from cinco.strategy.players.play import POINTS
from cinco.strategy.players.regular import action_arrays, cells_of

# The file holds whole numbers: so many steps make a chance of 1, and a model error of 1.
MIX_STEPS = 255
MODEL_ERROR_STEPS = 10_000

COMMON, RARE, ARRANGED = range(3)  # the kinds of view whose model error is measured apart
_BUCKET_NAMES = np.array(["1", "2", "3", "4", "5", "6+"])
_LAST_NAMES = np.array([*KINDS[:5], "none", "none", "none"])  # by kind; only five can be barred


@dataclass(frozen=True)
class ActionTable:
    """The table as hints read it. Its last row and its last cell are empty, for what it lacks."""

    rows: dict[int, int]  # the row of each situation key
    legal: NDArray[np.int64]  # by row: the choices that it has cells for, as a mask
    cells: NDArray[np.int32]  # by row and choice: the cell's number
    samples: NDArray[np.int64]  # by cell: its play-outs
    model_error: NDArray[np.float64]  # a hint's error, as a share of the spread of its results


def action_table_from(arrays: Arrays) -> ActionTable:
    """Return the table that the arrays of an action table's file stand for."""
    legal = np.append(arrays["legal"], 0)
    samples = arrays["counts"].sum(axis=0, dtype=np.int64)
    return ActionTable(
        rows={key: row for row, key in enumerate(arrays["keys"].tolist())},
        legal=legal,
        cells=cells_of(legal),
        samples=np.append(samples, 0),
        model_error=arrays["coarseness"] / MODEL_ERROR_STEPS,
    )


@lru_cache(maxsize=4)
def action_table(file: TableFile) -> ActionTable:
    """Return the action table in a file, which is checked and read only the first time."""
    return action_table_from(action_arrays(file))


def action_value_columns(rules: Rules | None = None) -> dict[str, NDArray[Any]]:
    """Return the columns of a frame with a line for each choice in each situation of full detail.

    `visits` counts the situation's decisions, so it weighs situations against one another. A cell
    with one sample has no error, and is left out.
    """
    arrays = action_arrays(table_of("values", rules or Rules()))
    rows, choices = np.nonzero(cells_of(arrays["legal"]) >= 0)
    samples = arrays["counts"].sum(axis=0, dtype=np.int64)
    visits = np.zeros(len(arrays["keys"]), np.int64)
    np.maximum.at(visits, rows, samples)

    fields = unpack(arrays["keys"])
    kept = (fields["level"][rows] == FULL) & (samples > 1)
    rows = rows[kept]
    choices = choices[kept]
    samples = samples[kept]
    chances = arrays["counts"][:, kept] / samples
    value = POINTS @ chances
    variance = np.maximum(POINTS**2 @ chances - value**2, 0)

    choice_names = np.array([name for name, _ in CHOICE_NAMES])
    given_up = np.array(
        [_BUCKET_NAMES[bucket] if bucket >= 0 else "" for _, bucket in CHOICE_NAMES]
    )
    return {
        "situation": rows,
        **{name: column[rows] for name, column in _situation_columns(fields).items()},
        "visits": visits[rows],
        "choice": choice_names[choices],
        "gives": given_up[choices],
        "samples": samples,
        "mix": arrays["mix"][kept] / MIX_STEPS,
        "value": value,
        "error": np.sqrt(variance / (samples - 1)),
        **{f"chance_{points:+.0f}": chances[result] for result, points in enumerate(POINTS)},
    }


def _situation_columns(fields: dict[str, NDArray[np.int64]]) -> dict[str, NDArray[Any]]:
    """Return the fields of each row's situation under the names and values that a frame shows."""
    hands = np.array([" ".join(np.repeat(_BUCKET_NAMES, counts)) for counts in COUNTS])
    return {
        "hand": hands[fields["shape"]],
        "face_up": _BUCKET_NAMES[fields["face_up"]],
        "my_last": _LAST_NAMES[fields["my_last"]],
        "rival_last": _LAST_NAMES[fields["their_last"]],
        "rival_cards": fields["rival_cards"],
        "my_empties": fields["my_empties"],
        "rival_empties": fields["their_empties"],
        "starter": fields["second"] == 0,
        "known": np.array(KNOWN)[fields["known"]],
        "offered": fields["offered"] == 1,
    }
