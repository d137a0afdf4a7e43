"""The checkpoints of runs begun with layout 1, so that such a run goes on from its weights."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cinco.core.jit.vectors import WIDTH
from cinco.core.tables import read_table
from cinco.game.rules import Rules
from cinco.strategy.players.files import FIRST_SHAPES, Weights
from cinco.strategy.players.network import Shape
from cinco.strategy.players.policy import Policy, identity_of

_EXPLOITER = Shape((*FIRST_SHAPES["values"].parts[:-1], ("outputs", 30)), (64,))
# A file was named after a class, its players' digest, and a digest of the code that was released.
_STAGES = {
    "self-play": ("NetworkCourse", "f4d0238dc669df7c", FIRST_SHAPES["traditional"]),
    "best response": ("NetworkCourse", "f4d0238dc669df7c", _EXPLOITER),
    "values": ("AppraiserCourse", "f4d0238dc669df7c", FIRST_SHAPES["values"]),
    "mode": ("ModeCourse", "e6fcd8c7b059f2e2", FIRST_SHAPES["extras"]),
}
# Of the players that were shipped then: El Cuervo alone, or an exploiter's rival and he.
_SHIPPED = {
    ("mode", "own_turn", "cuervo"): "4a7c018a0c14e338",
    ("best response", "own_turn", "random"): "9420a28664d1945a",
    ("best response", "own_turn", "novice"): "3c12e3cf5ed3aff8",
    ("best response", "own_turn", "greedy"): "fe4bab07af385383",
    ("best response", "own_turn", "regular"): "02b092cabf7b7f13",
    ("best response", "own_turn", "cuervo"): "5bf104b467db17e5",
    ("best response", "at_once", "random"): "75dae74fd17fc2b5",
    ("best response", "at_once", "novice"): "9c4ee70eb3a62658",
    ("best response", "at_once", "greedy"): "f7ec82008a202f01",
    ("best response", "at_once", "regular"): "c4c37f6b4757b85f",
    ("best response", "at_once", "cuervo"): "de4f55fc0ebf0e12",
}


class Unfinished(NamedTuple):
    path: Path
    weights: Weights
    done: int


def unfinished(
    folder: Path, stage: str, rules: Rules, seed: int, deals: int, given: Policy | str | None
) -> Unfinished | None:
    """`given` is the player that the stage began from or played against."""
    if isinstance(given, str):
        digest = _SHIPPED.get((stage, str(rules.call), given))
    else:
        digest = identity_of(given) if given else identity_of()
    course, code, shape = _STAGES[stage]
    identity = f"{course} {rules} {seed} {deals} {digest} {code}"
    path = folder / f"course-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.npz"
    if not path.exists():
        return None
    saved = read_table(path)
    average = saved["average"].swapaxes(0, 1) if stage == "values" else saved["average"]
    rows = np.rint(average.reshape(shape.rows, WIDTH) * shape.unit).astype(np.int16)
    return Unfinished(path, Weights(rows, shape), saved.provenance["samples"])
