"""The players of the modes: one trained network for each, and manners of playing it."""

from functools import lru_cache

import numpy as np

from cinco.core.tables import Table, TableError
from cinco.core.vectors import WIDTH
from cinco.engine.modes.catalogue import EXTRA_NAMED, EXTRA_NAMES, Manner
from cinco.game.actions import KINDS, Kind
from cinco.strategy.choices import KIND_OF_CHOICE
from cinco.strategy.features import FEATURE_ROWS
from cinco.strategy.minds import NETWORK, UNIT, Mind, mind_of
from cinco.strategy.modes.choices import ALL_CHOICES
from cinco.strategy.modes.features import MODE_ROWS
from cinco.strategy.stored import checked

# The traditional weaker levels know nothing of extras, so here they are manners too.
_LEVELS = {"novice": Manner(0.25, {"steal": -2.0}), "regular": Manner(0.4)}


@lru_cache(maxsize=16)
def mind_with_manner(table: Table, name: str) -> Mind:
    manner = _LEVELS.get(name) or EXTRA_NAMED[name].manner or Manner()
    return mannered(_weights_in(table), manner)


def mannered(weights: np.ndarray, manner: Manner) -> Mind:
    weights, outputs = np.array(weights), slice(FEATURE_ROWS, FEATURE_ROWS + ALL_CHOICES)
    weights[outputs] = np.rint(weights[outputs] * manner.care)
    kinds = [KINDS[kind] for kind in KIND_OF_CHOICE]
    kinds += [Kind.USE] * (ALL_CHOICES - len(kinds))
    return mind_of(NETWORK, weights, [round(UNIT * manner.leanings.get(k, 0)) for k in kinds])


def _weights_in(table: Table) -> np.ndarray:
    if table.provenance.get("extras") != list(EXTRA_NAMES):
        raise TableError(
            f"The table {table.path} was trained with other cards or characters. "
            "Train it again with `cinco train --mode`, or delete it to use the shipped table."
        )
    return checked(table, "weights", MODE_ROWS, WIDTH)
