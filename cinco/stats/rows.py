"""The rows that `simulate` writes are read here, with cards as ranks such as "1 4 12"."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from cinco.core.checks import flag
from cinco.core.extras import requiring_extra
from cinco.core.files import checked_path
from cinco.stats.masks import ranks_of, sums_of
from cinco.stats.parquet import DEALS, MOVES, MOVES_FOLDER, SUFFIX_OF

__all__ = ["deals", "moves"]

_CARD_COLUMNS = ("hand_a", "hand_b", "hand", "rival_hand", "gave", "got")


def deals(folder: str | PathLike[str], dask: bool = False) -> Any:
    """Read the row of each deal that a simulation wrote.

    Args:
        folder: The folder that was given to `simulate` as `out`.
        dask: Whether to return a Dask frame, which reads a file at a time, and not a pandas one.

    Raises:
        ValueError: If the folder has no rows of deals, or a file is damaged.

    Example:
        >>> import tempfile
        >>> import cinco
        >>> from cinco.stats import rows
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     result = cinco.simulate(3, ("greedy", "random"), seed=1, out=folder)
        ...     rows.deals(folder)["deal"].tolist()
        [0, 1, 2]
    """
    folder = checked_path("The folder", folder)
    return _read_folder(folder, DEALS, dask, "`cinco simulate --out` writes them")


def moves(folder: str | PathLike[str], dask: bool = False) -> Any:
    """Read the row of each move that a simulation wrote.

    Args:
        folder: The folder that was given to `simulate` as `out`, or its subfolder of moves.
        dask: Whether to return a Dask frame, which reads a file at a time, and not a pandas one.

    Returns:
        A frame with the cards as they were before each move, the mover's `sum`, the
        `rival_sum`, and what the mover `gave` and `got`. `rival_last` is the rival's previous
        action, and `ending` and the mover's `net` points are the deal's result.

    Raises:
        ValueError: If the folder has no rows of moves, or a file is damaged.

    Example:
        >>> import tempfile
        >>> import cinco
        >>> from cinco.stats import rows
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     result = cinco.simulate(
        ...         1, ("greedy", "random"), start="hand 5 / up 7", out=folder, moves=True
        ...     )
        ...     rows.moves(folder).loc[0, ["hand", "kind"]].tolist()
        ['5', 'call']
    """
    folder = checked_path("The folder", folder)
    for subfolder in (folder / MOVES_FOLDER, folder / MOVES):  # of formats 2 and 1
        if subfolder.is_dir():
            folder = subfolder
            break
    return _read_folder(folder, MOVES, dask, "`cinco simulate --out` writes them only with --moves")


def _read_folder(folder: Path, kind: str, dask: bool, remedy: str) -> Any:
    files = sorted(file for file in folder.glob(f"{kind}-*") if file.suffix in SUFFIX_OF.values())
    if not files:
        raise ValueError(f"There are no rows of {kind} in {folder}: {remedy}.")
    if not flag("dask", dask):
        return pd.concat(map(_read_file, files), ignore_index=True)
    with requiring_extra("cluster"):
        from dask.dataframe import from_map
    absolute_paths = [file.resolve() for file in files]
    return from_map(_read_file, absolute_paths)  # type: ignore[no-untyped-call]


def _read_file(file: Path) -> pd.DataFrame:
    """Read a file of deals or of moves, and decode its card masks."""
    try:
        frame = pd.read_parquet(file)
    except (OSError, ValueError) as error:
        raise ValueError(f"{file} is damaged, or is not a Parquet file.") from error
    holds_moves = "hand" in frame
    if holds_moves:
        frame["sum"] = sums_of(frame["hand"])
        frame["rival_sum"] = sums_of(frame["rival_hand"])
        frame["face_up"] = sums_of(frame["face_up"])  # the sum of one card is its rank
        frame["slot"] = frame["slot"].astype("Int32")
    for name in _CARD_COLUMNS:
        if name in frame:
            frame[name] = ranks_of(frame[name])
    return frame
