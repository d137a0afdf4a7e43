"""The rows that `simulate` writes, as frames whose cards are ranks, such as "1 4 12"."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from cinco.core.checks import flag
from cinco.core.extras import needing
from cinco.core.files import checked_path
from cinco.stats.masks import ranks_of, sums_of
from cinco.stats.parquet import DEALS, MOVES

__all__ = ["deals", "moves"]

_CARDS = ("hand_a", "hand_b", "hand", "rival_hand", "gave", "got")


def deals(folder: str | PathLike[str], dask: bool = False) -> Any:
    """A row for each deal. With `dask` the frame is Dask's, which reads a file at a time."""
    folder = checked_path("The folder", folder)
    return _frame(folder, DEALS, dask, "`cinco simulate --out` writes them")


def moves(folder: str | PathLike[str], dask: bool = False) -> Any:
    """A row for each move, with the cards as they were before it, and the mover's `sum`."""
    folder = checked_path("The folder", folder)
    inner = folder / MOVES if (folder / MOVES).is_dir() else folder
    return _frame(inner, MOVES, dask, "`cinco simulate --out` writes them only with --moves")


def _frame(folder: Path, kind: str, dask: bool, remedy: str) -> Any:
    files = sorted(folder.glob(f"{kind}-*.parquet"))
    if not files:
        raise ValueError(f"There are no rows of {kind} in {folder}: {remedy}.")
    if not flag("dask", dask):
        return pd.concat(map(_read, files), ignore_index=True)
    with needing("cluster"):
        from dask.dataframe import from_map
    return from_map(_read, [file.resolve() for file in files])  # type: ignore[no-untyped-call]


def _read(file: Path) -> pd.DataFrame:
    try:
        frame = pd.read_parquet(file)
    except (OSError, ValueError) as error:
        raise ValueError(f"{file} is damaged, or is not a Parquet file.") from error
    if "hand" in frame:
        frame["sum"], frame["rival_sum"] = sums_of(frame["hand"]), sums_of(frame["rival_hand"])
        frame["face_up"], frame["slot"] = sums_of(frame["face_up"]), frame["slot"].astype("Int32")
    return frame.assign(**{name: ranks_of(frame[name]) for name in _CARDS if name in frame})
