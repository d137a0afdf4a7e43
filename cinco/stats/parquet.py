"""A row for each deal, and perhaps for each move, is streamed here to Parquet files.

A file takes its name only when it is whole, so a reader never meets a broken one. The name has the
number of its first deal, and a file of moves has the same deals as the file of deals of that
number.

Whoever reads the folder must find the deals alone. pandas and Arrow skip a subfolder whose name
begins with "_". Dask looks inside it, but only for the usual suffixes, so the moves have another.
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
from cinco.game.actions import KINDS, Kind
from cinco.game.rules import ENDINGS
from cinco.strategy.arena.duel import MOVE, Rows

FORMAT = 2
DEALS = "deals"
MOVES = "moves"
MOVES_FOLDER = "_moves"
SUFFIX_OF = {DEALS: ".parquet", MOVES: ".pqt"}
_METADATA_KEY = b"cinco"
_ROWS_PER_GROUP = 2**17
_LARGEST_CHUNK_WITH_MOVES = 4096  # in deals
_NUMERIC_DEAL_COLUMNS = (
    "starter",
    "turns",
    "points_a",
    "points_b",
    "sum_a",
    "sum_b",
    "cards_a",
    "cards_b",
    "first_deck",
    "deck",
    "hand_a",
    "hand_b",
)
_JOINED_MOVE = np.dtype([*MOVE.descr, ("rival_last", "i1"), ("ending", "i1"), ("net", "i1")])
# What a turn is spent on. Declining to call, or playing an extra, comes on top of one of these.
_ACTIONS = [
    KINDS.index(kind)
    for kind in (Kind.DRAW, Kind.STEAL, Kind.REPLACE, Kind.DISCARD, Kind.PASS, Kind.REFILL)
]
_NO_KIND = len(KINDS)

LastActions = tuple[Kind | None, Kind | None]


class ParquetFolder:
    """This `Sink` for the run loop writes deals to a folder, and their moves to a subfolder.

    Every file is stamped with the run's `identity`, so that no run resumes from another's files.
    `last_actions` are those that seats 0 and 1 made before each deal's first row.
    """

    def __init__(
        self,
        folder: str | PathLike[str],
        identity: str,
        moves: bool = False,
        last_actions: LastActions = (None, None),
    ) -> None:
        self._folder = checked_path("The output folder", folder)
        stamp = json.dumps({"format": FORMAT, "run": identity}).encode()
        self._deals = _FileSeries(self._folder, DEALS, stamp, _deals_table)
        self._moves: _FileSeries | None = None
        self._series = [self._deals]
        self.largest_chunk: int | None = None
        if moves:
            self._moves = _FileSeries(self._folder / MOVES_FOLDER, MOVES, stamp, _moves_table)
            self._series.append(self._moves)
            self.largest_chunk = _LARGEST_CHUNK_WITH_MOVES
        self._last_actions = last_actions
        self._deals_settled = 0  # in finished files
        self._deals_taken = 0

    def claim(self, checkpoint: Path | None) -> AbstractContextManager[None]:
        """Create the folder, and return a context that keeps any other run from writing there."""
        if self._folder.exists() and not self._folder.is_dir():
            raise ValueError(f"The output {self._folder} must be a folder, and it is a file.")
        if checkpoint is not None:
            inside = checkpoint.resolve().is_relative_to(self._folder.resolve())
            if inside and not _is_hidden(checkpoint):
                raise ValueError(
                    f"The checkpoint {checkpoint} is inside the output folder, where readers would "
                    "take it for rows. Put it beside the folder."
                )
        self._folder.mkdir(parents=True, exist_ok=True)
        return claim("The output folder", self._folder)

    def begin(self, kept: int | None) -> None:
        """Get ready to write after the `kept` deals of a checkpoint, or None in a new run.

        Files written after the checkpoint are deleted, since they will be written again. If the
        folder holds anything else than this run's rows, a ValueError says so and nothing is lost.
        """
        files = self._existing_files()
        if files and kept is None:
            raise ValueError(f"The output folder {self._folder} is not empty. Name a new one.")
        first_deal = kept or 0
        self._deals_settled = first_deal
        self._deals_taken = first_deal
        self._deals.rows_written = first_deal

        row_counts = {file: self._deals.count_rows(file) for file in files}
        late_files = [file for file in files if _first_deal(file) >= first_deal]
        kept_counts = {file: rows for file, rows in row_counts.items() if file not in late_files}
        self._check_nothing_is_missing(kept_counts, first_deal)
        for file in late_files:
            file.unlink()
        for series in self._series:
            series.check_writable()

    def write(self, rows: tuple[Rows, ...]) -> None:
        """Take the rows of the next deals, followed by those of their moves if moves are kept."""
        deals = rows[0]
        self._deals.write(deals)
        if self._moves:
            self._moves.write(_join_moves(rows[1], deals, self._deals_taken, self._last_actions))
        self._deals_taken += len(deals)

    def settle(self) -> None:
        """Put all rows taken so far into finished files, so that a checkpoint may count them."""
        # No checkpoint may pass rows that were lost.
        if any(series.failed for series in self._series):
            raise OSError(f"Could not write to {self._folder}. Is its disk full?")
        # The moves go first, so that a deal that can be read has its moves.
        for series in reversed(self._series):
            series.finish_file(self._deals_settled)
        self._deals_settled = self._deals_taken

    def _existing_files(self) -> list[Path]:
        files = self._deals.list_files()
        if self._moves:
            files += self._moves.list_files()
        elif any((self._folder / MOVES_FOLDER).glob(f"{MOVES}-*")):
            files.append(self._folder / MOVES_FOLDER)  # another run's, which must not pass for ours
        return files

    def _check_nothing_is_missing(self, row_counts: dict[Path, int], deals: int) -> None:
        """Raise ValueError unless these files hold exactly so many deals, and their moves."""
        deal_files = [file for file in row_counts if file.parent == self._folder]
        held = sum(row_counts[file] for file in deal_files)
        if held != deals:
            raise ValueError(
                f"The checkpoint is at deal {deals:,}, but {self._folder} holds {held:,} rows. "
                "Resume with the folder that the run began with."
            )
        if self._moves:
            for file in deal_files:
                moves_file = self._moves.path_for(_first_deal(file))
                if moves_file not in row_counts:
                    raise ValueError(f"{moves_file} is missing, so the run cannot be resumed.")


class _FileSeries:
    """This writes the files of one kind of row, deals or moves.

    `to_table` makes an Arrow table from some rows and the number of rows before them. `failed`
    is set before each write and cleared after it, so it stays set if the write raises.
    """

    def __init__(
        self, folder: Path, kind: str, stamp: bytes, to_table: Callable[[Rows, int], Any]
    ) -> None:
        self.folder = folder
        self.rows_written = 0
        self.failed = False
        self._kind = kind
        self._stamp = stamp
        self._to_table = to_table
        self._unfinished = folder / ".unfinished"
        self._buffer: list[Rows] = []
        self._writer: Any = None

    def list_files(self) -> list[Path]:
        """List everything in the folder that a reader of Parquet would try to read."""
        return sorted(file for file in self.folder.glob("*") if not _is_hidden(file))

    def path_for(self, first_deal: int) -> Path:
        """Return the path of the file that begins with this deal."""
        return self.folder / f"{self._kind}-{first_deal:015}{SUFFIX_OF[self._kind]}"

    def check_writable(self) -> None:
        """Create the folder, and raise OSError now rather than later if it is read-only."""
        self.folder.mkdir(exist_ok=True)
        self._unfinished.touch()
        self._unfinished.unlink()

    def write(self, rows: Rows) -> None:
        """Buffer rows, and write them to the unfinished file once they fill a row group."""
        self._buffer.append(rows)
        if sum(map(len, self._buffer)) >= _ROWS_PER_GROUP:
            self._flush()

    def finish_file(self, first_deal: int) -> None:
        """Close the unfinished file, if there is one, and name it after its first deal."""
        self._flush()
        if self._writer:
            self.failed = True
            self._writer.close()
            put_in_place(self._unfinished, self.path_for(first_deal))
            self._writer = None
            self.failed = False

    def count_rows(self, file: Path) -> int:
        """Count a file's rows, or raise ValueError if it is damaged or lacks this run's stamp."""
        complaint = f"{file} is damaged, or is not of this run. It was left as it is."
        try:
            footer = pq.read_metadata(file)
        except (OSError, ValueError):
            raise ValueError(complaint) from None
        metadata = footer.metadata or {}
        if metadata.get(_METADATA_KEY) != self._stamp:
            raise ValueError(complaint)
        return int(footer.num_rows)

    def _flush(self) -> None:
        if not self._buffer:
            return
        self.failed = True
        table = self._to_table(np.concatenate(self._buffer), self.rows_written)
        if self._writer is None:
            self._writer = pq.ParquetWriter(
                self._unfinished,
                table.schema.with_metadata({_METADATA_KEY: self._stamp}),
                use_dictionary=[name for name in table.column_names if name != "deal"],
                column_encoding={"deal": "DELTA_BINARY_PACKED"},
            )
        self._writer.write_table(table)
        self._buffer = []
        self.rows_written += len(table)
        self.failed = False


def _is_hidden(file: Path) -> bool:
    """Tell whether readers of a Parquet folder skip this file."""
    return file.name.startswith((".", "_"))


def _first_deal(file: Path) -> int:
    """Read the number of a file's first deal from its name."""
    _, _, number = file.stem.partition("-")
    if not number.isdecimal():
        raise ValueError(f"{file} is not of this run. It was left as it is.")
    return int(number)


def _deals_table(rows: Rows, first_deal: int) -> Any:
    columns = {
        "deal": np.arange(first_deal, first_deal + len(rows)),
        "ending": _categorical(rows["ending"], ENDINGS),
    }
    for name in _NUMERIC_DEAL_COLUMNS:
        columns[name] = _widen(rows[name])
    if "win_game" in (rows.dtype.names or ()):
        columns["win_game"] = np.ascontiguousarray(rows["win_game"])
    return pa.table(columns)


def _join_moves(moves: Rows, deals: Rows, first_deal: int, last_actions: LastActions) -> Rows:
    """Return moves, each with the rival's previous action and its deal's result for the mover."""
    joined = np.empty(len(moves), _JOINED_MOVE)
    joined[list(MOVE.names or ())] = moves
    its_deal = deals[moves["deal"] - first_deal]
    net_of_a = its_deal["points_a"] - its_deal["points_b"]
    joined["net"] = np.where(moves["seat"] == 0, net_of_a, -net_of_a)
    joined["ending"] = its_deal["ending"]

    places = np.arange(len(moves))
    first_of_its_deal = places - moves["move"]
    is_action = np.isin(moves["kind"], _ACTIONS)
    for rival, kind in enumerate(last_actions):
        by_rival = moves["seat"] == rival
        latest = np.maximum.accumulate(np.where(by_rival & is_action, places, -1))
        before_the_rows = _NO_KIND if kind is None else KINDS.index(kind)
        previous = np.where(latest >= first_of_its_deal, moves["kind"][latest], before_the_rows)
        joined["rival_last"][~by_rival] = previous[~by_rival]
    return joined


def _moves_table(moves: Rows, _rows_before: int) -> Any:
    columns = {name: _widen(moves[name]) for name in ("deal", "move", "turn", "seat")}
    columns["kind"] = _categorical(moves["kind"], KINDS)
    columns["slot"] = pa.array(_widen(moves["slot"]), mask=moves["slot"] < 0)
    columns["extra"] = _categorical(moves["extra"], EXTRA_NAMES)
    for name in ("hand", "rival_hand", "face_up", "deck"):
        columns[name] = _widen(moves[name])
    columns["gave"] = moves["hand"] & ~moves["hand_after"]
    columns["got"] = moves["hand_after"] & ~moves["hand"]
    columns["rival_last"] = _categorical(moves["rival_last"], KINDS)
    columns["ending"] = _categorical(moves["ending"], ENDINGS)
    columns["net"] = _widen(moves["net"])
    return pa.table(columns)


def _widen(column: Any) -> Any:
    """Widen integers to at least 32 bits, so that a reader's sums and products do not wrap.

    It costs no space, since the file packs them anyway.
    """
    return column.astype(np.promote_types(column.dtype, np.int32))


def _categorical(indexes: Any, names: Any) -> Any:
    """Make a column of names from their indexes. An index past the last name becomes null."""
    is_null = indexes >= len(names)
    valid_indexes = np.where(is_null, 0, indexes)
    return pa.DictionaryArray.from_arrays(valid_indexes, list(map(str, names)), mask=is_null)
