"""Trained networks in table files. Their shapes are checked here, since kernels check nothing.

A strategy file has its policy in the array `weights`, any critic in `critic`, and any value network
in `appraiser`. Its provenance has the Shape of each. A file of layout 1 records no shapes, and is
upgraded in memory when it is read.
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
    unfit_table_error,
)
from cinco.engine.modes.catalogue import EXTRA_NAMES
from cinco.game.rules import Mode, Rules, spell_changes
from cinco.strategy.features.choices import ALL_CHOICES, PLAIN_CHOICES
from cinco.strategy.features.encoding import HIDDEN_GROUPS
from cinco.strategy.players.network import UNIT, Network, Shape, network_of
from cinco.strategy.players.values import value_outputs

Arrays = dict[str, NDArray[Any]]
STRATEGY_LAYOUT = 2

# The names of the arrays.
POLICY = "weights"
CRITIC = "critic"
VALUES = "appraiser"

# The shapes that all networks of layout 1 have. The unused lines served exploiters and critics.
LAYOUT_1_SHAPES = {
    "traditional": Shape((("own", 6668), ("unused", 7507), ("outputs", 30)), widths=(64,)),
    "extras": Shape(
        (("own", 6668), ("unused", 7507), ("outputs", 46), ("extras", 10628), ("unused", 640)),
        widths=(64,),
    ),
    "values": Shape(
        (("own", 6668), ("older", 5408), ("unused", 2099), ("outputs", 281)),
        widths=(128,),
        unit=1024,
    ),
}


class Weights(NamedTuple):
    """A network as it is stored."""

    rows: NDArray[np.int16]
    shape: Shape

    @property
    def network(self) -> Network:
        """A new copy of the network, in the form that kernels take."""
        return network_of(self.rows, self.shape)


class Strategy(NamedTuple):
    """The networks of one strategy file."""

    policy: Weights
    critic: Weights | None = None
    values: Weights | None = None


def table_name(kind: str, rules: Rules) -> str:
    """Return the name of a kind of table file under some rules, as "cuervo-own_turn-deck40"."""
    variant = rules.mode if rules.has_extras else rules.call
    changes = [change.replace("=", "") for change in spell_changes(rules)]
    return "-".join([kind, variant, *changes])


def nearest_learned_rules(rules: Rules) -> Rules:
    """Return the nearest rules that El Cuervo has a strategy file for.

    Those are these rules, or else the usual ones with this deck, or else the usual ones.
    """
    if not rules.house_changes:
        return rules
    for candidate in (rules, Rules(rules.call, deck=rules.deck)):
        if table_path(table_name("cuervo", candidate)).is_file():
            return candidate
    return Rules(rules.call)


def table_of(kind: str, rules: Rules) -> TableFile:
    """Return the table file of some kind, such as "cuervo" or "values", that serves these rules.

    Under house rules only El Cuervo's strategy is learned anew. Any other table is the usual one.
    """
    if rules.house_changes:
        rules = nearest_learned_rules(rules) if kind == "cuervo" else Rules(rules.call)
    return load_table(table_name(kind, rules))


def strategy_file(path: Path) -> TableFile:
    """Read a strategy file that a user has named. It raises ValueError if the path is not one."""
    path = path.expanduser()
    if not path.is_file():
        raise ValueError(f"There is no strategy file at {path}.")
    table = read_table(path)
    if POLICY not in table.arrays:
        raise ValueError(f"{path} is not a strategy. `cinco train` writes one as cuervo-RULE.npz.")
    return table


def choices_in(rules: Rules) -> int:
    """Return how many choices there are under some rules, which is more in a mode with extras."""
    return ALL_CHOICES if rules.has_extras else PLAIN_CHOICES


def integer_array(table: TableFile, name: str, *shape: int | None) -> NDArray[Any]:
    """Return a table file's array, and raise TableError unless it is of integers and this shape.

    None in `shape` stands for any length.
    """
    array = table[name]
    if array.dtype.kind not in "iu" or array.ndim != len(shape):
        raise unfit_table_error(table)
    for wanted, length in zip(shape, array.shape, strict=True):
        if wanted is not None and wanted != length:
            raise unfit_table_error(table)
    return array


def upgrade_strategy(table: TableFile) -> TableFile:
    """Return a strategy file in the current layout. It raises TableError for an unknown layout.

    The file on disk is left as it is.
    """
    layout = table.provenance.get("layout")
    if layout == STRATEGY_LAYOUT:
        return table
    if layout != 1:
        raise unfit_table_error(table)
    arrays = dict(table.arrays)
    variant = "extras" if "extras" in table.provenance else "traditional"
    shapes = {POLICY: asdict(LAYOUT_1_SHAPES[variant])}
    if VALUES in arrays:
        # Layout 1 has the two rows of each line in two arrays, where layout 2 has them together.
        shape = LAYOUT_1_SHAPES["values"]
        halves = integer_array(table, VALUES, 2, shape.rows // 2, WIDTH)
        arrays[VALUES] = halves.swapaxes(0, 1).reshape(-1, WIDTH)
        shapes[VALUES] = asdict(shape)
    provenance = {**table.provenance, "layout": STRATEGY_LAYOUT, "shapes": shapes}
    return TableFile(table.path, arrays, provenance)


def strategy_in(table: TableFile) -> Strategy:
    """Return all the networks of a strategy file, checked for the mode that it was trained in."""
    table = upgrade_strategy(table)
    has_extras = "extras" in table.provenance
    policy = policy_weights(table, Rules(mode=Mode.STANDARD) if has_extras else Rules())
    values = None
    if not has_extras and VALUES in table.provenance["shapes"]:
        values = _value_weights(table)
    return Strategy(policy, _critic_weights(table), values)


def policy_weights(table: TableFile, rules: Rules) -> Weights:
    """Return a strategy file's policy, and raise TableError unless it can play by these rules.

    A policy that reads what no player may see is refused too.
    """
    if rules.has_extras and table.provenance.get("extras") != list(EXTRA_NAMES):
        raise TableError(
            "The table {path} was trained with other cards or characters. "
            "Train it again with `cinco train --mode`, or delete it to use the shipped table.",
            path=table.path,
        )
    weights = _read_weights(upgrade_strategy(table), POLICY)
    shape = weights.shape
    cheats = any(group in HIDDEN_GROUPS for group in shape.groups)
    if shape.outputs < choices_in(rules) or shape.unit != UNIT or cheats:
        raise unfit_table_error(table)
    return weights


@lru_cache(maxsize=4)
def value_network(table: TableFile) -> Network:
    """Return a strategy file's value network for kernels. It raises TableError if there is none."""
    return _value_weights(upgrade_strategy(table)).network


@lru_cache(maxsize=4)
def critic_network(table: TableFile) -> Network | None:
    """Return a strategy file's critic for kernels, or None if it has none.

    A critic sees both hands. The points after a choice are its output plus the last output.
    """
    weights = _critic_weights(upgrade_strategy(table))
    return None if weights is None else weights.network


def save_strategy(
    rules: Rules, strategy: Strategy, more: Arrays, folder: Path | None, **made: Any
) -> Path:
    """Write El Cuervo's strategy file for some rules, and return its path.

    `more` are further arrays to store, and `made` is the provenance that `save_table` asks for.
    With no `folder` the file goes among the user's tables, and so replaces the shipped one in use.
    """
    arrays = {}
    shapes = {}
    for name, weights in zip((POLICY, CRITIC, VALUES), strategy, strict=True):
        if weights is not None:
            arrays[name] = weights.rows
            shapes[name] = asdict(weights.shape)
    made |= {"rules": rules.call, "layout": STRATEGY_LAYOUT, "shapes": shapes}
    if rules.house_changes:
        made["house_rules"] = rules.house_changes
    if rules.has_extras:
        made["extras"] = EXTRA_NAMES
    return save_table(table_name("cuervo", rules), arrays | more, folder, **made)


def _critic_weights(table: TableFile) -> Weights | None:
    if CRITIC not in table.provenance.get("shapes", ()):
        return None
    weights = _read_weights(table, CRITIC)
    if weights.shape.outputs != _read_shape(table, POLICY).outputs + 1:
        raise unfit_table_error(table)
    return weights


def _value_weights(table: TableFile) -> Weights:
    weights = _read_weights(table, VALUES)
    if weights.shape.outputs != value_outputs(PLAIN_CHOICES):
        raise unfit_table_error(table)
    return weights


def _read_weights(table: TableFile, name: str) -> Weights:
    """Return one network of a file in the current layout, checked against its recorded shape."""
    shape = _read_shape(table, name)
    return Weights(integer_array(table, name, shape.rows, WIDTH), shape)


def _read_shape(table: TableFile, name: str) -> Shape:
    try:
        stored = table.provenance["shapes"][name]
        parts = tuple((str(part), int(lines)) for part, lines in stored["parts"])
        widths = tuple(int(width) for width in stored["widths"])
        shape = Shape(parts, widths, int(stored["unit"]))
    except (LookupError, TypeError, ValueError, OverflowError):
        raise unfit_table_error(table) from None
    if not shape.is_sound():
        raise unfit_table_error(table)
    return shape
