"""One row a deal, streamed to a folder of Parquet files.

A file takes its name only when it is whole, so a reader never meets a broken one.
"""

import json
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cinco.core.files import checked_path, claim, put_in_place
from cinco.game.rules import ENDINGS
from cinco.strategy.duel import ROW, Rows

FORMAT = 1
_GROUP_ROWS = 2**17
_PLAIN = [
    "starter", "turns", "points_a", "points_b", "sum_a", "sum_b", "cards_a", "cards_b",
    "first_deck", "deck", "hand_a", "hand_b",
]  # fmt: skip


class ParquetFolder:
    """A `Sink` for the run loop."""

    def __init__(self, folder: str | PathLike[str], identity: str) -> None:
        self._folder = checked_path("The output folder", folder)
        self._unfinished = self._folder / ".unfinished"
        self._about = {b"cinco": json.dumps({"format": FORMAT, "run": identity}).encode()}
        self._settled = self._written = 0
        self._waiting: list[Rows] = []
        self._writer: Any = None
        self._failed = False

    def claim(self, checkpoint: Path | None) -> AbstractContextManager[None]:
        if self._folder.exists() and not self._folder.is_dir():
            raise ValueError(f"The output {self._folder} must be a folder, and it is a file.")
        inside = checkpoint and checkpoint.resolve().is_relative_to(self._folder.resolve())
        if checkpoint and inside and not _is_hidden(checkpoint):
            raise ValueError(
                f"The checkpoint {checkpoint} is inside the output folder, where readers would "
                "take it for rows. Put it beside the folder."
            )
        self._folder.mkdir(parents=True, exist_ok=True)
        return claim("The output folder", self._folder)

    def begin(self, kept: int | None) -> None:
        files = sorted(file for file in self._folder.iterdir() if not _is_hidden(file))
        if files and kept is None:
            raise ValueError(f"The output folder {self._folder} is not empty. Name a new one.")
        self._settled = self._written = kept or 0
        sizes = {file: self._rows_in(file) for file in files}
        late = [file for file in files if file >= self._next_file]  # written after the checkpoint
        found = sum(size for file, size in sizes.items() if file not in late)
        if found != self._settled:
            raise ValueError(
                f"The checkpoint is at deal {kept:,}, but {self._folder} holds {found:,} rows. "
                "Resume with the folder that the run began with."
            )
        for file in late:
            file.unlink()
        self._unfinished.touch()  # fails now if the folder is read-only
        self._unfinished.unlink()

    def write(self, rows: Rows) -> None:
        self._waiting.append(rows)
        if sum(map(len, self._waiting)) >= _GROUP_ROWS:
            self._write_waiting()

    def settle(self) -> None:
        if self._failed:  # the checkpoint must not move past rows that were lost
            raise OSError(f"Could not write to {self._folder}. Is its disk full?")
        self._write_waiting()
        if self._writer:
            self._failed = True
            self._writer.close()
            put_in_place(self._unfinished, self._next_file)
            self._writer, self._settled, self._failed = None, self._written, False

    @property
    def _next_file(self) -> Path:
        return self._folder / f"deals-{self._settled:015}.parquet"

    def _write_waiting(self) -> None:
        if not self._waiting:
            return
        self._failed = True
        table = _table(np.concatenate(self._waiting), self._written)
        self._writer = self._writer or pq.ParquetWriter(
            self._unfinished,
            table.schema.with_metadata(self._about),
            use_dictionary=["ending", *_PLAIN],
            column_encoding={"deal": "DELTA_BINARY_PACKED"},
        )
        self._writer.write_table(table)
        self._waiting, self._written, self._failed = [], self._written + len(table), False

    def _rows_in(self, file: Path) -> int:
        try:
            about = pq.read_metadata(file)
        except (OSError, ValueError):
            about = None
        if not about or (about.metadata or {}).get(b"cinco") != self._about[b"cinco"]:
            raise ValueError(f"{file} is damaged, or is not of this run. It was left as it is.")
        return int(about.num_rows)


def _is_hidden(file: Path) -> bool:
    """From readers of Parquet."""
    return file.name.startswith((".", "_"))


def _table(rows: Rows, first: int) -> Any:
    endings = pa.DictionaryArray.from_arrays(rows["ending"].copy(), list(map(str, ENDINGS)))
    # Wide enough that a reader's sums and products do not wrap round; the file packs them anyway.
    plain = {name: rows[name].astype(np.promote_types(ROW[name], np.int32)) for name in _PLAIN}
    return pa.table({"deal": np.arange(first, first + len(rows)), "ending": endings, **plain})
