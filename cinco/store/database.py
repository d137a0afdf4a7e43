"""The SQLite file: opening it, transactions, and what to tell the user when it fails."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from cinco.core.texts import text

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"Cnco")
_SCHEMA = Path(__file__).with_name("schema.sql")
_BUSY_SECONDS = 3
_FAULTS = {
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_IOERR: "full",
    sqlite3.SQLITE_READONLY: "unwritable",
    sqlite3.SQLITE_CANTOPEN: "unwritable",
    sqlite3.SQLITE_PERM: "unwritable",
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_LOCKED: "busy",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
}


class StoreError(OSError):
    """Something the user can be told about: `code` is a key of the `store` catalogue."""

    def __init__(self, code: str, **blanks: object) -> None:
        self.code, self._blanks = code, blanks
        super().__init__(self.render("en"))

    def render(self, language: str) -> str:
        return text("store", language, self.code, **self._blanks)


class Database:
    """Opens when first used. One thread at a time holds it, by `lock`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._depth = 0

    @property
    def changed(self) -> bool:
        """Whether the transaction in hand has written anything."""
        return self._connection is not None and self._connection.in_transaction

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it is committed, or none. An inner one is part of the outer."""
        with self.lock:
            self._depth += 1
            try:
                yield
                if self._depth == 1 and self._connection:
                    with self._explaining():
                        self._connection.commit()
            except BaseException:
                if self._depth == 1 and self._connection:
                    with suppress(sqlite3.Error):
                        self._connection.rollback()
                raise
            finally:
                self._depth -= 1

    def run(self, sql: str, *values: Any) -> list[Any]:
        """The rows that a statement gives."""
        with self.transaction(), self._explaining():
            return self._opened().execute(sql, values).fetchall()

    def insert(self, sql: str, *values: Any) -> int:
        """The new row's number."""
        with self.transaction(), self._explaining():
            return self._opened().execute(sql, values).lastrowid or 0

    def update(self, sql: str, *values: Any) -> int:
        """How many rows it changed."""
        with self.transaction(), self._explaining():
            return self._opened().execute(sql, values).rowcount

    def run_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        with self.transaction(), self._explaining():
            self._opened().executemany(sql, rows)

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _opened(self) -> sqlite3.Connection:
        if self._connection is None:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                if not self.path.exists():
                    self.path.touch(mode=0o600)  # it holds seeds and recovery codes
            except OSError as error:
                raise StoreError("unwritable", path=self.path) from error
            self._connection = sqlite3.connect(
                self.path,
                timeout=_BUSY_SECONDS,
                isolation_level="IMMEDIATE",
                check_same_thread=False,
            )
            try:
                self._prepare(self._connection)
            except BaseException:
                self.close()
                raise
        return self._connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        version, application, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise self._set_aside()
        if version > VERSION:
            raise StoreError("newer", path=self.path)
        # A commit then outlives the process at once, without waiting for the disk.
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        if version < VERSION:
            marks = f"PRAGMA user_version = {VERSION}; PRAGMA application_id = {_APPLICATION_ID}"
            schema = _SCHEMA.read_text(encoding="utf-8")
            connection.executescript(f"BEGIN IMMEDIATE; {schema} {marks}; COMMIT")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            fault = _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if fault is None:
                raise
            if fault == "damaged":
                raise self._set_aside() from error
            raise StoreError(fault, path=self.path) from error

    def _set_aside(self) -> StoreError:
        """Moves the file out of the way, so that the next use starts a new one."""
        self.close()
        stem = f"{self.path.stem}.damaged-{time.strftime('%Y%m%d-%H%M%S')}"
        names = (self.path.with_name(f"{stem}-{n}{self.path.suffix}") for n in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            for ending in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    Path(f"{self.path}{ending}").rename(f"{aside}{ending}")
        except OSError:
            return StoreError("unwritable", path=self.path)
        return StoreError("damaged", path=aside)
