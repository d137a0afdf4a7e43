"""A long run's totals on disk, as JSON, so that it can go on after a crash."""

import hashlib
import json
from os import PathLike
from pathlib import Path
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
# The fields in which a checkpoint must agree with a run, and what a message calls each.
_MUST_AGREE = {"code": "version of Cinco", "job": "run", "first": "first deal"}


class Progress(Schema):
    """What a checkpoint holds, but for its checksum."""

    kind: str
    format: int
    job: str  # its identity
    code: str  # as from `code_version`
    first: int  # the number of the run's first deal
    done: int  # how many deals the totals cover
    seconds: float
    totals: list[list[int | float]]
    seed: int | None = None


def code_version(job: object) -> str:
    """Return Cinco's release and a digest of the job's sources, as either may change its totals."""
    unwrapped = getattr(job, "func", job)  # a job may be a functools.partial
    return f"{cinco.__version__}+{source_digest(unwrapped.__module__)}"


def identity_of(job: object) -> str:
    """Return the text that names all that decides a job's totals, or raise TypeError if none."""
    identity = getattr(job, "identity", None)
    if not isinstance(identity, str):
        raise TypeError("A job needs an `identity` for a checkpoint or a cluster.")
    return identity


class Checkpoint:
    """The checkpoint file of one run: of one job, from the deal numbered `first`."""

    def __init__(self, path: str | PathLike[str], job: object, first: int) -> None:
        self._path = checked_path("The checkpoint", path)
        self._about = {"job": identity_of(job), "code": code_version(job), "first": first}
        self._seed = getattr(job, "seed", None)  # so that a run may be resumed without naming it

    def load(self, zeros: Totals, deals: int) -> tuple[Totals, int, float] | None:
        """Return the saved totals, number of deals and seconds, or None if nothing is saved yet.

        The totals take the structure of `zeros`. A file of another run or version, or one that
        already holds more than `deals` deals, raises ValueError.
        """
        saved = read_checkpoint(self._path)
        if saved is None:
            return None
        for key, what in _MUST_AGREE.items():
            found = getattr(saved, key)
            if found != self._about[key]:
                raise ValueError(
                    f"The checkpoint {self._path} is of another {what}: {found!r}, "
                    f"not {self._about[key]!r}. Name another file, or delete it to start again."
                )
        if saved.done > deals:
            raise ValueError(
                f"The checkpoint {self._path} already holds {saved.done:,} deals, "
                f"more than the {deals:,} asked for."
            )
        values = []
        for numbers, zero in zip(saved.totals, leaves(zeros), strict=True):
            model = np.asarray(zero)
            array = np.array(numbers, model.dtype).reshape(model.shape)
            values.append(array[()])  # which makes a scalar of an array with no dimensions
        return shaped_like(zeros, iter(values)), saved.done, saved.seconds

    def save(self, totals: object, done: int, seconds: float) -> None:
        """Write, whole or not at all, the totals of the first `done` deals and the time taken."""
        saved = {
            "kind": _KIND,
            "format": FORMAT,
            **self._about,
            "done": done,
            "seconds": seconds,
            "totals": [np.ravel(leaf).tolist() for leaf in leaves(totals)],
            "seed": self._seed,
        }
        saved["sha256"] = _digest(saved)
        text = json.dumps(saved) + "\n"
        write_whole(self._path, text.encode())


def read_checkpoint(path: str | PathLike[str]) -> Progress | None:
    """Read a checkpoint file, or return None if it is missing or empty.

    One that is damaged, is from a newer Cinco or is no checkpoint at all raises ValueError.
    """
    path = checked_path("The checkpoint", path)
    if not path.exists():
        return None
    if not path.is_file():
        raise ValueError(f"The checkpoint {path} must be a file, not a folder or a device.")
    if path.stat().st_size == 0:  # as from mktemp
        return None
    saved = _read_fields(path)
    if isinstance(saved.get("format"), int) and saved["format"] > FORMAT:
        raise ValueError(f"The checkpoint {path} is from a newer Cinco. Upgrade to resume it.")
    checksum = saved.pop("sha256", None)
    if checksum != _digest(saved):
        raise ValueError(f"{path} is damaged, or is not a checkpoint. It was left as it is.")
    with at(str(path)):
        return Progress.read(saved)


def _read_fields(path: Path) -> dict[str, Any]:
    """Return a checkpoint's JSON, unchecked, or an empty dict if the file is anything else."""
    if path.stat().st_size > MAX_BYTES:
        return {}
    try:
        saved = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return {}
    if isinstance(saved, dict) and saved.get("kind") == _KIND:
        return saved
    return {}


def _digest(saved: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(saved, sort_keys=True).encode()).hexdigest()
