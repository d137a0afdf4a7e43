"""The `regular` player, who plays from the action table's file, and the reading of that file.

The file has a row for each situation, and a *cell* for each of a row's legal choices.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cinco.core.tables import TableFile, unfit_table_error
from cinco.strategy.features.choices import PLAIN_CHOICES
from cinco.strategy.players.files import Arrays, integer_array
from cinco.strategy.players.network import UNIT
from cinco.strategy.players.play import OUTCOMES
from cinco.strategy.players.policy import Policy, table_policy

ACTION_TABLE_LAYOUT = 1  # of situations and choices; strategy files number theirs apart
MODEL_ERROR_SHAPE = (2, 3, 2)  # of a value or of a loss; by kind of view; for unlikely choices
_ALL_PLAIN_CHOICES = (1 << PLAIN_CHOICES) - 1
_NEVER = 1e-9  # in place of a mix of 0, which has no logarithm


def cells_of(legal: NDArray[np.int64]) -> NDArray[np.int32]:
    """Return the number of each cell by row and choice, or -1, from each row's mask of choices.

    Cells are numbered from 0, by row and then by choice.
    """
    present = ((legal[:, None] >> np.arange(PLAIN_CHOICES)) & 1).astype(bool)
    numbers = present.cumsum().reshape(present.shape) - 1
    return np.where(present, numbers, -1).astype(np.int32)


@lru_cache(maxsize=4)
def table_player(table: TableFile) -> Policy:
    """Return the policy of `regular`: El Cuervo's mix of choices in each situation of the table.

    A situation tells less than he remembers, so this is the weaker player.
    """
    arrays = action_arrays(table)
    mix_by_cell = np.append(arrays["mix"], 0)  # the cell -1 reads this last 0
    mix = mix_by_cell[cells_of(arrays["legal"])]
    logits = np.rint(np.log(np.maximum(mix, _NEVER)) * UNIT)
    return table_policy(arrays["keys"], logits)


def check_action_layout(table: TableFile) -> None:
    """Raise TableError unless an action table's file has the layout that this Cinco reads."""
    if table.provenance.get("layout") != ACTION_TABLE_LAYOUT:
        raise unfit_table_error(table)


def action_arrays(table: TableFile) -> Arrays:
    """Return the arrays of an action table's file by name. It raises TableError if one is amiss."""
    check_action_layout(table)
    keys = integer_array(table, "keys", None)
    legal = integer_array(table, "legal", len(keys)) & _ALL_PLAIN_CHOICES
    cells = int(np.bitwise_count(legal).sum())
    return {
        "keys": keys,
        "legal": legal,
        "counts": integer_array(table, "counts", OUTCOMES, cells),
        "mix": integer_array(table, "mix", cells),
        "coarseness": integer_array(table, "coarseness", *MODEL_ERROR_SHAPE),
    }
