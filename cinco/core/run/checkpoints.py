"""A long run's totals on disk, as JSON, so that it can go on after a crash."""

import hashlib
import json
from os import PathLike
from typing import Any

import numpy as np

import cinco
from cinco.core.errors import at
from cinco.core.files import checked_path, write_whole
from cinco.core.jit.compiling import source_digest
from cinco.core.schemas import Schema
from cinco.core.totals import Totals, leaves, shaped_like

FORMAT = 1
MAX_BYTES = 2**28
_KIND = "cinco checkpoint"


class Progress(Schema):
    """What a checkpoint holds, but for its checksum."""

    kind: str
    format: int
    job: str
    code: str
    first: int
    done: int
    seconds: float
    totals: list[list[int | float]]
    seed: int | None = None


def code_version(job: object) -> str:
    """The release, and a digest of the job's sources, since an edit may change its totals too."""
    return f"{cinco.__version__}+{source_digest(getattr(job, 'func', job).__module__)}"


def identity_of(job: object) -> str:
    identity = getattr(job, "identity", None)
    if not isinstance(identity, str):
        raise TypeError("A job needs an `identity` for a checkpoint or a cluster.")
    return identity


class Checkpoint:
    def __init__(self, path: str | PathLike[str], job: object, first: int) -> None:
        self._path = checked_path("The checkpoint", path)
        self._about = {"job": identity_of(job), "code": code_version(job), "first": first}
        self._seed = getattr(job, "seed", None)  # so that a run may be resumed without naming it

    def load(self, zeros: Totals, deals: int) -> tuple[Totals, int, float] | None:
        """The totals, deals and seconds so far; None if there is no file yet."""
        saved = read_checkpoint(self._path)
        if saved is None:
            return None
        for key, what in ("code", "version of Cinco"), ("job", "run"), ("first", "first deal"):
            if (found := getattr(saved, key)) != self._about[key]:
                raise ValueError(
                    f"The checkpoint {self._path} is of another {what}: {found!r}, "
                    f"not {self._about[key]!r}. Name another file, or delete it to start again."
                )
        if saved.done > deals:
            raise ValueError(
                f"The checkpoint {self._path} already holds {saved.done:,} deals, "
                f"more than the {deals:,} asked for."
            )
        values = (
            np.array(numbers, zero.dtype).reshape(zero.shape)[()]
            for numbers, zero in zip(saved.totals, map(np.asarray, leaves(zeros)), strict=True)
        )
        return shaped_like(zeros, values), saved.done, saved.seconds

    def save(self, totals: object, done: int, seconds: float) -> None:
        """Whole or not at all."""
        numbers = [np.ravel(leaf).tolist() for leaf in leaves(totals)]
        saved = {"kind": _KIND, "format": FORMAT, **self._about}
        saved |= {"done": done, "seconds": seconds, "totals": numbers, "seed": self._seed}
        write_whole(self._path, (json.dumps(saved | {"sha256": _digest(saved)}) + "\n").encode())


def read_checkpoint(path: str | PathLike[str]) -> Progress | None:
    path = checked_path("The checkpoint", path)
    if not path.exists():
        return None
    if not path.is_file():
        raise ValueError(f"The checkpoint {path} must be a file, not a folder or a device.")
    if path.stat().st_size == 0:  # as from mktemp
        return None
    try:
        saved = json.loads(path.read_bytes()) if path.stat().st_size <= MAX_BYTES else None
    except (ValueError, RecursionError):
        saved = None
    saved = saved if isinstance(saved, dict) and saved.get("kind") == _KIND else {}
    if isinstance(saved.get("format"), int) and saved["format"] > FORMAT:
        raise ValueError(f"The checkpoint {path} is from a newer Cinco. Upgrade to resume it.")
    if saved.pop("sha256", None) != _digest(saved):
        raise ValueError(f"{path} is damaged, or is not a checkpoint. It was left as it is.")
    with at(str(path)):
        return Progress.read(saved)


def _digest(saved: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(saved, sort_keys=True).encode()).hexdigest()
