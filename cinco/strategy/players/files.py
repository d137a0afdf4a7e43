"""Trained networks in table files. Their shapes are checked here, since kernels check nothing.

A strategy file has its policy in `weights`, any `critic`, and any value network in `appraiser`. In
layout 2 the provenance has the Shape of each. Layout 1 has none: its networks all had the same.
"""

from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.vectors import WIDTH
from cinco.core.tables import (
    TableError,
    TableFile,
    load_table,
    read_table,
    save_table,
    table_path,
    unfit,
)
from cinco.engine.modes.catalogue import EXTRA_NAMES
from cinco.game.rules import Mode, Rules, spell_changes
from cinco.strategy.features.choices import ALL_CHOICES, PLAIN_CHOICES
from cinco.strategy.features.encoding import HIDDEN_GROUPS
from cinco.strategy.players.network import UNIT, Network, Shape, network_of
from cinco.strategy.players.values import value_outputs

Arrays = dict[str, NDArray[Any]]
LAYOUT = 2
POLICY, CRITIC, VALUES = "weights", "critic", "appraiser"

# What layout 1 left unused had served its exploiters and critics.
_PLAIN = (("own", 6668), ("unused", 7507))
FIRST_SHAPES = {
    "traditional": Shape((*_PLAIN, ("outputs", 30)), (64,)),
    "extras": Shape((*_PLAIN, ("outputs", 46), ("extras", 10628), ("unused", 640)), (64,)),
    "values": Shape(
        (("own", 6668), ("older", 5408), ("unused", 2099), ("outputs", 281)), (128,), 1024
    ),
}


class Weights(NamedTuple):
    """A network as it is stored."""

    rows: NDArray[np.int16]
    shape: Shape

    @property
    def network(self) -> Network:
        return network_of(self.rows, self.shape)


class Strategy(NamedTuple):
    policy: Weights
    critic: Weights | None = None
    values: Weights | None = None


def table_name(kind: str, rules: Rules) -> str:
    """Such as "cuervo-own_turn-deck40"."""
    changes = (change.replace("=", "") for change in spell_changes(rules))
    return "-".join([kind, rules.mode if rules.has_extras else rules.call, *changes])


def learned_for(rules: Rules) -> Rules:
    """The nearest rules that El Cuervo has learned: these, or their deck alone, or the usual."""
    if not rules.house_changes:
        return rules
    nearest = rules, Rules(rules.call, deck=rules.deck)
    learned = (each for each in nearest if table_path(table_name("cuervo", each)).is_file())
    return next(learned, Rules(rules.call))


def table_of(kind: str, rules: Rules) -> TableFile:
    """Under house rules only his strategy is learned anew. Any other table is the usual one."""
    if rules.house_changes:
        rules = learned_for(rules) if kind == "cuervo" else Rules(rules.call)
    return load_table(table_name(kind, rules))


def strategy_file(path: Path) -> TableFile:
    """One that a user has named."""
    path = path.expanduser()
    if not path.is_file():
        raise ValueError(f"There is no strategy file at {path}.")
    table = read_table(path)
    if POLICY not in table.arrays:
        raise ValueError(f"{path} is not a strategy. `cinco train` writes one as cuervo-RULE.npz.")
    return table


def choices_in(rules: Rules) -> int:
    return ALL_CHOICES if rules.has_extras else PLAIN_CHOICES


def checked(table: TableFile, name: str, *shape: int | None) -> NDArray[Any]:
    """An array of whole numbers. None in `shape` stands for any length."""
    array = table[name]
    fits = array.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    if (
        table.provenance.get("layout") not in (1, LAYOUT)
        or not fits
        or array.dtype.kind not in "iu"
    ):
        raise unfit(table)
    return array


def policy_weights(table: TableFile, rules: Rules) -> Weights:
    if rules.has_extras and table.provenance.get("extras") != list(EXTRA_NAMES):
        raise TableError(
            "The table {path} was trained with other cards or characters. "
            "Train it again with `cinco train --mode`, or delete it to use the shipped table.",
            path=table.path,
        )
    shape = _shape(table, POLICY, FIRST_SHAPES["extras" if rules.has_extras else "traditional"])
    cheats = set(shape.groups) & set(HIDDEN_GROUPS)
    if shape.outputs < choices_in(rules) or shape.unit != UNIT or cheats:
        raise unfit(table)
    return Weights(checked(table, POLICY, shape.rows, WIDTH), shape)


def critic_weights(table: TableFile) -> Weights | None:
    """It sees both hands. The points after a choice are its output plus the last output."""
    if CRITIC not in table.provenance.get("shapes", ()):
        return None
    shape = _shape(table, CRITIC)
    if shape.outputs != _shape(table, POLICY).outputs + 1:
        raise unfit(table)
    return Weights(checked(table, CRITIC, shape.rows, WIDTH), shape)


def strategy_in(table: TableFile) -> Strategy:
    """For whichever rules it was trained."""
    rules = Rules(mode=Mode.STANDARD) if "extras" in table.provenance else Rules()
    values = None
    if "extras" not in table.provenance and VALUES in table.provenance.get("shapes", [VALUES]):
        values = value_weights(table)
    return Strategy(policy_weights(table, rules), critic_weights(table), values)


def value_weights(table: TableFile) -> Weights:
    shape = _shape(table, VALUES, FIRST_SHAPES["values"])
    if shape.outputs != value_outputs(PLAIN_CHOICES):
        raise unfit(table)
    if table.provenance["layout"] == 1:  # the two halves of the hidden layer lay apart
        halves = checked(table, VALUES, 2, shape.rows // 2, WIDTH)
        return Weights(halves.swapaxes(0, 1).reshape(-1, WIDTH), shape)
    return Weights(checked(table, VALUES, shape.rows, WIDTH), shape)


@lru_cache(maxsize=4)
def value_network(table: TableFile) -> Network:
    return value_weights(table).network


@lru_cache(maxsize=4)
def critic_network(table: TableFile) -> Network | None:
    weights = critic_weights(table)
    return weights.network if weights else None


def save_strategy(
    rules: Rules, strategy: Strategy, more: Arrays, folder: Path | None, **made: Any
) -> Path:
    named = zip((POLICY, CRITIC, VALUES), strategy, strict=True)
    networks = {name: weights for name, weights in named if weights}
    arrays = {name: weights.rows for name, weights in networks.items()}
    shapes = {name: asdict(weights.shape) for name, weights in networks.items()}
    made |= {"rules": rules.call, "layout": LAYOUT, "shapes": shapes}
    if rules.house_changes:
        made["house_rules"] = rules.house_changes
    if rules.has_extras:
        made["extras"] = EXTRA_NAMES
    return save_table(table_name("cuervo", rules), arrays | more, folder, **made)


def _shape(table: TableFile, name: str, in_first_layout: Shape | None = None) -> Shape:
    try:
        shape = in_first_layout
        if table.provenance["layout"] != 1:
            stored = table.provenance["shapes"][name]
            parts = tuple((str(part), int(lines)) for part, lines in stored["parts"])
            widths = tuple(map(int, stored["widths"]))
            shape = Shape(parts, widths, int(stored["unit"]))
    except (LookupError, TypeError, ValueError, OverflowError):
        raise unfit(table) from None
    if not (shape and shape.is_sound()):
        raise unfit(table)
    return shape
