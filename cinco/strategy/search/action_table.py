"""The action table: what came of each choice in each situation, as El Cuervo played on.

In its file the residuals are called `surplus`, and the model error `coarseness`.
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

MIX_STEPS, RESIDUAL_STEPS = 255, 128  # to a chance of 1, and to a point
COMMON, RARE, ARRANGED = range(3)  # the kinds of view whose model error is measured apart
MODEL_ERROR_STEPS = 10_000
_BUCKET_NAMES = np.array(["1", "2", "3", "4", "5", "6+"])
_LAST_NAMES = np.array([*KINDS[:5], "none", "none", "none"])


@dataclass(frozen=True)
class ActionTable:
    """A cell is a choice in a situation. The last row and the last cell are empty."""

    rows: dict[int, int]  # by situation key
    legal: NDArray[np.int64]  # the choices that each row has cells for
    cells: NDArray[np.int32]  # by row and choice
    samples: NDArray[np.int64]
    residuals: NDArray[np.float64]  # the mean result less what the value network expected
    model_error: NDArray[np.float64]  # a hint's error, as a share of the spread of its results


def action_table_from(arrays: Arrays) -> ActionTable:
    legal = np.append(arrays["legal"], 0)
    return ActionTable(
        {key: row for row, key in enumerate(arrays["keys"].tolist())},
        legal,
        cells_of(legal),
        np.append(arrays["counts"].sum(axis=0, dtype=np.int64), 0),
        np.append(arrays["surplus"], 0) / RESIDUAL_STEPS,
        arrays["coarseness"] / MODEL_ERROR_STEPS,
    )


@lru_cache(maxsize=4)
def action_table(table: TableFile) -> ActionTable:
    return action_table_from(action_arrays(table))


def action_value_columns(rules: Rules | None = None) -> dict[str, NDArray[Any]]:
    """For a frame: a line for each choice in each situation of full detail.

    `visits` counts the situation's decisions, so it weighs situations against one another.
    """
    arrays = action_arrays(table_of("values", rules or Rules()))
    row, choice = np.nonzero(cells_of(arrays["legal"]) >= 0)
    fields, samples = unpack(arrays["keys"]), arrays["counts"].sum(axis=0, dtype=np.int64)
    visits = np.zeros(len(arrays["keys"]), np.int64)
    np.maximum.at(visits, row, samples)
    kept = (fields["level"][row] == FULL) & (samples > 1)
    row, samples, chances = row[kept], samples[kept], arrays["counts"][:, kept] / samples[kept]
    value = POINTS @ chances
    hands = np.array([" ".join(np.repeat(_BUCKET_NAMES, counts)) for counts in COUNTS])
    situation = {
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
        "visits": visits,
    }
    return {
        "situation": row,
        **{name: column[row] for name, column in situation.items()},
        "choice": np.array([name for name, _ in CHOICE_NAMES])[choice[kept]],
        "gives": np.array([*_BUCKET_NAMES, ""])[[bucket for _, bucket in CHOICE_NAMES]][
            choice[kept]
        ],
        "samples": samples,
        "mix": arrays["mix"][kept] / MIX_STEPS,
        "value": value,
        "error": np.sqrt(np.maximum(POINTS**2 @ chances - value**2, 0) / (samples - 1)),
        **{f"chance_{points:+.0f}": chances[n] for n, points in enumerate(POINTS)},
    }
