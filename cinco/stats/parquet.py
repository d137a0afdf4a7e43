"""One row a deal, and perhaps one a move, streamed to a folder of Parquet files.

A file takes its name only when it is whole, so a reader never meets a broken one. The name has the
number of its first deal, and a file of moves has the same deals as its namesake.
"""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cinco.core.files import checked_path, claim, put_in_place
from cinco.engine.modes.catalogue import EXTRA_NAMES
from cinco.game.actions import KINDS
from cinco.game.rules import ENDINGS
from cinco.strategy.arena.duel import Rows

FORMAT = 1
DEALS, MOVES = "deals", "moves"
_GROUP_ROWS = 2**17
_DEALS_WITH_MOVES = 4096  # in a chunk
_OF_A_DEAL = [
    "starter", "turns", "points_a", "points_b", "sum_a", "sum_b", "cards_a", "cards_b",
    "first_deck", "deck", "hand_a", "hand_b",
]  # fmt: skip


class ParquetFolder:
    """A `Sink` for the run loop. It takes the rows of some deals, and any of their moves."""

    def __init__(self, folder: str | PathLike[str], identity: str, moves: bool = False) -> None:
        self._folder = checked_path("The output folder", folder)
        about = json.dumps({"format": FORMAT, "run": identity}).encode()
        self._deals = _Files(self._folder, DEALS, about, _deals_table)
        self._moves = _Files(self._folder / MOVES, MOVES, about, _moves_table) if moves else None
        self._all = list(filter(None, (self._deals, self._moves)))
        self._settled = self._taken = 0
        self.largest_chunk = _DEALS_WITH_MOVES if moves else None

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
        found = [file for files in self._all for file in files.listed()]
        found = [file for file in found if not (self._moves and file == self._moves.folder)]
        if found and kept is None:
            raise ValueError(f"The output folder {self._folder} is not empty. Name a new one.")
        self._settled = self._taken = self._deals.written = kept or 0
        sizes = {file: self._deals.rows_in(file) for file in found}
        # Any that was written after the checkpoint will be written again.
        late = [file for file in found if _first_deal(file) >= self._settled]
        deals = [file for file in found if file not in late and file.parent == self._folder]
        if (held := sum(sizes[file] for file in deals)) != self._settled:
            raise ValueError(
                f"The checkpoint is at deal {kept:,}, but {self._folder} holds {held:,} rows. "
                "Resume with the folder that the run began with."
            )
        for file in deals:
            if self._moves and (namesake := self._moves.file_from(_first_deal(file))) not in sizes:
                raise ValueError(f"{namesake} is missing, so the run cannot be resumed.")
        for file in late:
            file.unlink()
        for files in self._all:
            files.try_writing()

    def write(self, rows: tuple[Rows, ...]) -> None:
        self._taken += len(rows[0])
        for files, some in zip(self._all, rows, strict=True):
            files.write(some)

    def settle(self) -> None:
        if any(files.failed for files in self._all):  # no checkpoint may pass rows that were lost
            raise OSError(f"Could not write to {self._folder}. Is its disk full?")
        for files in reversed(self._all):  # so that a deal that can be read has its moves
            files.settle(self._settled)
        self._settled = self._taken


class _Files:
    """Those of one kind. `table` makes Arrow's from rows and the number of those before them."""

    def __init__(
        self, folder: Path, kind: str, about: bytes, table: Callable[[Rows, int], Any]
    ) -> None:
        self.folder, self.written, self.failed = folder, 0, False
        self._kind, self._about, self._table = kind, about, table
        self._unfinished = folder / ".unfinished"
        self._waiting: list[Rows] = []
        self._writer: Any = None

    def listed(self) -> list[Path]:
        return sorted(file for file in self.folder.glob("*") if not _is_hidden(file))

    def file_from(self, deal: int) -> Path:
        return self.folder / f"{self._kind}-{deal:015}.parquet"

    def try_writing(self) -> None:
        """Fails now if the folder is read-only."""
        self.folder.mkdir(exist_ok=True)
        self._unfinished.touch()
        self._unfinished.unlink()

    def write(self, rows: Rows) -> None:
        self._waiting.append(rows)
        if sum(map(len, self._waiting)) >= _GROUP_ROWS:
            self._write_waiting()

    def settle(self, first_deal: int) -> None:
        self._write_waiting()
        if self._writer:
            self.failed = True
            self._writer.close()
            put_in_place(self._unfinished, self.file_from(first_deal))
            self._writer, self.failed = None, False

    def rows_in(self, file: Path) -> int:
        try:
            about = pq.read_metadata(file)
        except (OSError, ValueError):
            about = None
        if not about or (about.metadata or {}).get(b"cinco") != self._about:
            raise ValueError(f"{file} is damaged, or is not of this run. It was left as it is.")
        return int(about.num_rows)

    def _write_waiting(self) -> None:
        if not self._waiting:
            return
        self.failed = True
        table = self._table(np.concatenate(self._waiting), self.written)
        self._writer = self._writer or pq.ParquetWriter(
            self._unfinished,
            table.schema.with_metadata({b"cinco": self._about}),
            use_dictionary=[name for name in table.column_names if name != "deal"],
            column_encoding={"deal": "DELTA_BINARY_PACKED"},
        )
        self._writer.write_table(table)
        self._waiting, self.written, self.failed = [], self.written + len(table), False


def _is_hidden(file: Path) -> bool:
    """From readers of Parquet."""
    return file.name.startswith((".", "_"))


def _first_deal(file: Path) -> int:
    number = file.stem.partition("-")[2]
    if not number.isdecimal():
        raise ValueError(f"{file} is not of this run. It was left as it is.")
    return int(number)


def _deals_table(rows: Rows, first: int) -> Any:
    plain = {name: _wide(rows[name]) for name in _OF_A_DEAL}
    deals = np.arange(first, first + len(rows))
    return pa.table({"deal": deals, "ending": _named(rows["ending"], ENDINGS), **plain})


def _moves_table(moves: Rows, _: int) -> Any:
    columns = {name: _wide(moves[name]) for name in ("deal", "move", "turn", "seat")}
    columns["kind"] = _named(moves["kind"], KINDS)
    columns["slot"] = pa.array(_wide(moves["slot"]), mask=moves["slot"] < 0)
    columns["extra"] = _named(moves["extra"], EXTRA_NAMES)
    columns |= {name: _wide(moves[name]) for name in ("hand", "rival_hand", "face_up", "deck")}
    columns["gave"] = moves["hand"] & ~moves["hand_after"]
    columns["got"] = moves["hand_after"] & ~moves["hand"]
    return pa.table(columns)


def _wide(column: Any) -> Any:
    """So that a reader's sums and products do not wrap round; the file packs them anyway."""
    return column.astype(np.promote_types(column.dtype, np.int32))


def _named(numbers: Any, names: Any) -> Any:
    """A number past the last name stands for none."""
    none = numbers >= len(names)
    return pa.DictionaryArray.from_arrays(numbers * ~none, list(map(str, names)), mask=none)
