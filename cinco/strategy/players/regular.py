"""The `regular` player, who plays from the action table's file, and the reading of that file."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cinco.core.tables import TableFile
from cinco.strategy.features.choices import PLAIN_CHOICES
from cinco.strategy.players.files import Arrays, checked
from cinco.strategy.players.network import UNIT
from cinco.strategy.players.play import OUTCOMES
from cinco.strategy.players.policy import Policy, table_policy

MODEL_ERROR_SHAPE = (2, 3, 2)  # of a value or of a loss; by kind of view; for unlikely choices


def cells_of(legal: NDArray[np.int64]) -> NDArray[np.int32]:
    """Cells are numbered by row and then choice; -1 where there is none."""
    present = (legal[:, None] >> np.arange(PLAIN_CHOICES) & 1).astype(bool)
    return np.where(present, present.cumsum().reshape(present.shape) - 1, -1).astype(np.int32)


@lru_cache(maxsize=4)
def table_player(table: TableFile) -> Policy:
    """The `regular`: each situation's mix of choices, with no memory of recent moves."""
    arrays = action_arrays(table)
    mix = np.append(arrays["mix"], 0)[cells_of(arrays["legal"])]
    return table_policy(arrays["keys"], np.rint(np.log(np.maximum(mix, 1e-9)) * UNIT))


def action_arrays(table: TableFile) -> Arrays:
    keys = checked(table, "keys", None)
    legal = checked(table, "legal", len(keys)) & (1 << PLAIN_CHOICES) - 1
    cells = int(np.bitwise_count(legal).sum())
    return {
        "keys": keys,
        "legal": legal,
        "counts": checked(table, "counts", OUTCOMES, cells),
        "surplus": checked(table, "surplus", cells),
        "mix": checked(table, "mix", cells),
        "coarseness": checked(table, "coarseness", *MODEL_ERROR_SHAPE),
    }
