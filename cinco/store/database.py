"""The SQLite file: opening it, transactions, backups, and what happens when it fails."""

import secrets
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import psutil

from cinco.core.errors import Phrase
from cinco.core.files import replacing
from cinco.core.texts import text
from cinco.store.locking import LockFile
from cinco.store.salvage import Salvage, salvage
from cinco.store.syncing import Syncer

VERSION = 3
CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no I, L, O or U to misread
CODE_GROUP_LENGTH = 4
_APPLICATION_ID = int.from_bytes(b"Cnco")
_SCHEMA = Path(__file__).with_name("schema.sql")
_TABLES = {"owners", "browsers", "owner_values", "matches", "journal", "match_values"}
_BUSY_SECONDS = 3  # how long to wait for another process
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "afpfs", "afs", "9p", "webdav", "fuse.sshfs")
_PRIMARY_CODE = 0xFF  # the part of an SQLite error code that names the kind of fault
# The key, in the `store` catalogue, of what to tell the user of each.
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


class StoreError(Phrase, OSError):
    """A failure of the store that the user can be told about, by a key of the `store` catalogue."""

    def __init__(self, key: str, /, **values: object) -> None:
        Phrase.__init__(self, key, **values)
        OSError.__init__(self, str(self))

    def __str__(self) -> str:
        return text("store", "en", self.key, **self.values)


class DamagedStore(StoreError):
    """The file was damaged, and has been mended, so whatever was being done can be tried again.

    `lost` lists the ids of the matches that could not be saved.
    """

    def __init__(self, kept_as: Path, found: Salvage) -> None:
        self.lost = found.lost
        key = "damaged" if found.whole or found.lost else "unreadable"
        super().__init__(key, path=kept_as, whole=found.whole, lost=len(found.lost))


class Database:
    """The store's SQLite file, which opens when first used. One thread at a time holds its `lock`.

    Each transaction also holds a lock file, so that no other process of ours writes between the
    reading and the rewriting of a salvage or a restore. A full disk, a busy or read-only file, or
    damage raises StoreError from any method.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.RLock()
        self._file_lock = LockFile(path.with_name(f".{path.name}.lock"))
        self._connection: sqlite3.Connection | None = None
        self._inode = 0
        self._depth = 0  # how many transactions are open, one inside another
        self._has_log = False  # a write-ahead one
        self._synchronous = ""  # the connection's setting of that name
        # The short answers of the transaction in hand, by query, since it last wrote.
        self._answers: dict[tuple[Any, ...], list[Any]] = {}
        self._syncer = Syncer(path)

    @property
    def changed(self) -> bool:
        """Whether the transaction in hand has written anything."""
        return self._connection is not None and self._connection.in_transaction

    @contextmanager
    def transaction(self, durable: bool = True, grouped: bool = False) -> Iterator[None]:
        """Commit all that the block writes, or after an error none of it.

        A transaction inside another is part of the outer one. A `durable` one waits for the disk,
        and so survives a power cut. If it is also `grouped`, a thread does that waiting for many
        at once, and nobody may be told of it but through `when_on_disk`.
        """
        with self.lock:
            self._depth += 1
            try:
                if self._depth > 1:
                    yield
                else:
                    with self._outermost_transaction(durable, grouped):
                        yield
            finally:
                self._depth -= 1

    def when_on_disk(self, then: Callable[[], object]) -> None:
        """Call `then` once every durable transaction so far is on the disk, perhaps from a thread.

        Calls are made in the order in which they were asked for. They must be quick.
        """
        self._syncer.when_synced(then)

    def run(self, sql: str, *values: Any) -> list[Any]:
        """Run one SQL statement with these parameters, and return all its rows.

        Drawing a page asks the same small questions many times. So within a transaction, a SELECT
        that gave one row or none is not run again until something is written.
        """
        if not sql.startswith("SELECT"):
            with self._writing() as connection:
                return connection.execute(sql, values).fetchall()
        query = (sql, *values)
        with self.lock:
            if not self._depth:
                with self.transaction():
                    return self.run(sql, *values)
            if query in self._answers:
                return self._answers[query].copy()
            with self._explaining_errors():
                rows = self._open_connection().execute(sql, values).fetchall()
            if len(rows) <= 1:
                self._answers[query] = rows.copy()
            return rows

    def insert(self, sql: str, *values: Any) -> int:
        """Run one INSERT with these parameters, and return the new row's number."""
        with self._writing() as connection:
            return connection.execute(sql, values).lastrowid or 0

    def update(self, sql: str, *values: Any) -> int:
        """Run one SQL statement with these parameters, and return how many rows it changed."""
        with self._writing() as connection:
            return connection.execute(sql, values).rowcount

    def run_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        """Run one SQL statement once for each row of parameters, all in one transaction."""
        with self._writing() as connection:
            connection.executemany(sql, rows)

    def close(self) -> None:
        """Close the connection, if it is open. The next use opens it again."""
        with self.lock:
            self._answers.clear()
            self._synchronous = ""
            if self._connection:
                self._connection.close()
                self._connection = None

    def check(self) -> None:
        """Read every page of the file, and if one is bad mend it and raise DamagedStore."""
        with self.transaction():
            if self.run("PRAGMA quick_check(1)") != [("ok",)]:
                raise self._mend()

    def back_up(self, target: Path) -> None:
        """Copy the store to the single file `target`, whole, whatever a server is doing."""
        with self.transaction(), self._explaining_errors(), replacing(target) as unfinished:
            unfinished.touch(mode=0o600)
            with closing(sqlite3.connect(unfinished)) as copy:
                try:
                    _copy(self._open_connection(), copy, self.path)
                    copy.execute("PRAGMA journal_mode = DELETE")
                except sqlite3.OperationalError as error:
                    raise OSError(f"Could not write {target}: {error}.") from error

    def restore(self, backup: Path) -> Path:
        """Replace the store's contents with a backup's, and return where the old ones are kept.

        A backup that is missing or damaged raises ValueError. One from a newer version, or a store
        that another program is holding, raises StoreError. Nothing is changed then.
        """
        with closing(_read_backup(backup)) as source:
            self._wait_for_writers()
            with self._writing() as connection:
                kept_as = self._spare_name("replaced")
                self.back_up(kept_as)
                _copy(source, connection, self.path)
        return kept_as

    def _wait_for_writers(self) -> None:
        """Raise StoreError if another program will not let the store be written.

        It waits without the lock file, so that a server goes on meanwhile.
        """
        if not self.path.exists():
            return
        try:
            with closing(_connect(self.path)) as connection:
                connection.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as error:  # any other fault is for the transaction to explain
            if _fault_of(error) == "busy":
                raise StoreError("busy", path=self.path) from error

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """Lend the connection, within a transaction, to a block that may change the store."""
        with self.transaction(), self._explaining_errors():
            self._answers.clear()
            yield self._open_connection()

    @contextmanager
    def _outermost_transaction(self, durable: bool, grouped: bool) -> Iterator[None]:
        """Hold the lock file around the block, and then commit, or roll back after an error."""
        try:
            self._file_lock.acquire(_BUSY_SECONDS)
        except TimeoutError as error:
            raise StoreError("busy", path=self.path) from error
        except OSError as error:
            raise StoreError("unwritable", path=self.path) from error
        try:
            if self._was_replaced():
                self.close()
            with self._explaining_errors():
                connection = self._open_connection()
                syncs_later = durable and grouped and self._has_log
                synchronous = "FULL" if durable and not syncs_later else "NORMAL"
                if synchronous != self._synchronous:
                    connection.execute(f"PRAGMA synchronous = {synchronous}")
                    self._synchronous = synchronous
            yield
            if self._connection and self.changed:
                with self._explaining_errors():
                    self._connection.commit()
                if syncs_later:
                    self._syncer.note_commit()
        except BaseException:
            if self._connection:
                with suppress(sqlite3.Error):
                    self._connection.rollback()
            raise
        finally:
            self._answers.clear()
            self._file_lock.release()

    def _was_replaced(self) -> bool:
        """Return whether the file that was opened is gone, or another has taken its place."""
        try:
            return self.path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def _open_connection(self) -> sqlite3.Connection:
        """Return the connection, first creating, opening and upgrading the file as needed."""
        if self._connection is None:
            try:
                if not self.path.exists():
                    self.path.touch(mode=0o600)  # it holds seeds and recovery codes
                self._inode = self.path.stat().st_ino
            except OSError as error:
                raise StoreError("unwritable", path=self.path) from error
            self._connection = _connect(self.path)
            try:
                self._prepare(self._connection)
            except BaseException:
                self.close()
                raise
        return self._connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        """Check a newly opened file's version, choose its journal, and add any missing tables."""
        version = _version_of(connection)
        if version is None:
            raise self._mend()
        if version > VERSION:
            raise StoreError("newer", path=self.path)
        # A write-ahead log needs memory that all its users share, which a network cannot give.
        journal = "DELETE" if _on_a_network(self.path) else "WAL"
        [(in_force,)] = connection.execute(f"PRAGMA journal_mode = {journal}").fetchall()
        self._has_log = in_force == "wal"
        connection.execute("PRAGMA fullfsync = ON")
        if version < VERSION:
            _create_tables(connection)

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        """Turn SQLite's errors in the block into StoreErrors, mending the file if it is damaged."""
        try:
            yield
        except sqlite3.Error as error:
            fault = _fault_of(error)
            if fault is None:
                raise
            if fault == "damaged":
                raise self._mend() from error
            raise StoreError(fault, path=self.path) from error

    def _mend(self) -> StoreError:
        """Keep a copy of the damaged file, rewrite it with all that is whole, and say how it went.

        The error that is returned, for the caller to raise, is a DamagedStore unless the disk
        refused, or another program is holding the file.
        """
        self.close()
        kept_as = self._spare_name("damaged")
        try:
            for ending in ("", "-wal"):
                with suppress(FileNotFoundError):
                    shutil.copy(f"{self.path}{ending}", f"{kept_as}{ending}")
            with closing(_connect("")) as sound:  # a temporary one
                _create_tables(sound)
                with closing(_connect(self.path)) as damaged, sound:
                    damaged.execute("PRAGMA writable_schema = ON")  # to read a file cut short
                    found = salvage(damaged, sound, new_code)
                _create_tables(sound)  # for the standings, which the damaged file may have lacked
                self._overwrite(sound)
        except StoreError as error:
            return error
        except (OSError, sqlite3.Error):
            return StoreError("full", path=self.path)
        return DamagedStore(kept_as, found)

    def _overwrite(self, source: sqlite3.Connection) -> None:
        """Replace the file's contents with those of `source`.

        This goes through SQLite if it can, so that a server which has the file open goes on with
        it.
        """
        try:
            with closing(_connect(self.path)) as target:
                _copy(source, target, self.path)
        except sqlite3.DatabaseError:
            with replacing(self.path) as unfinished:
                unfinished.touch(mode=0o600)
                with closing(_connect(unfinished)) as target:
                    source.backup(target)
                for ending in ("-wal", "-shm"):
                    Path(f"{self.path}{ending}").unlink(missing_ok=True)

    def _spare_name(self, why: str) -> Path:
        """Return an unused path beside the store, named after the reason and the time."""
        stem = f"{self.path.stem}.{why}-{time.strftime('%Y%m%d-%H%M%S')}"
        names = (self.path.with_name(f"{stem}-{number}{self.path.suffix}") for number in count(1))
        return next(name for name in names if not name.exists())


def new_code(groups: int = 4) -> str:
    """Make a random code of groups of four characters, joined by dashes.

    A recovery code has four groups, and a class's code has fewer.
    """
    parts = []
    for _ in range(groups):
        letters = [secrets.choice(CODE_ALPHABET) for _ in range(CODE_GROUP_LENGTH)]
        parts.append("".join(letters))
    return "-".join(parts)


def _connect(path: Path | str) -> sqlite3.Connection:
    """Open an SQLite file for any thread to use. An empty path opens a temporary database."""
    connection = sqlite3.connect(
        path, timeout=_BUSY_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False
    )
    # So that a bad byte spoils only its own value, and not the whole query.
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def _fault_of(error: sqlite3.Error) -> str | None:
    """Return the key of what to tell the user of an error of SQLite's, or None if it is a bug."""
    return _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE)


def _copy(source: sqlite3.Connection, target: sqlite3.Connection, shared: Path) -> None:
    """Copy one database over another, or raise StoreError if the file `shared` stays busy.

    Without a callback that raises, Python would try again for ever, and be deaf to Ctrl-C.
    """
    deadline = time.monotonic() + _BUSY_SECONDS

    def give_up_if_late(status: int, remaining: int, total: int) -> None:
        if _FAULTS.get(status & _PRIMARY_CODE) == "busy" and time.monotonic() > deadline:
            raise StoreError("busy", path=shared)

    source.backup(target, progress=give_up_if_late)


def _version_of(connection: sqlite3.Connection) -> int | None:
    """Return the version of a store's format, or None if the database is another program's.

    One that is new, or was made from a `.dump`, has version 0.
    """
    sql = "SELECT * FROM pragma_user_version, pragma_application_id"
    version, application = connection.execute(sql).fetchone()
    tables = {name for (name,) in connection.execute("SELECT tbl_name FROM sqlite_master")}
    ours = application == _APPLICATION_ID or not tables or tables >= _TABLES
    return int(version) if ours else None


def _create_tables(connection: sqlite3.Connection) -> None:
    """Create whichever tables are missing, and mark the file as a store of the present version."""
    marks = f"PRAGMA user_version = {VERSION}; PRAGMA application_id = {_APPLICATION_ID}"
    schema = _SCHEMA.read_text(encoding="utf-8")
    connection.executescript(f"BEGIN IMMEDIATE; {schema} {marks}; COMMIT")


def _read_backup(path: Path) -> sqlite3.Connection:
    """Check a backup, and return a copy of it in a temporary database of the present version."""
    if not path.is_file():
        raise ValueError(f"There is no backup at {path}.")
    copy = _connect("")
    try:
        with closing(_connect(path)) as backup:
            version = _version_of(backup)
            _copy(backup, copy, path)
        copy.execute("SELECT count(*) FROM matches")
        sound = copy.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        if _fault_of(error) == "busy":
            raise StoreError("busy", path=path) from error
        version = None
        sound = False
    if version is None or version > VERSION or not sound:
        copy.close()
        if version and version > VERSION:
            raise StoreError("newer", path=path)
        raise ValueError(f"{path} is damaged, or is no backup of matches. Nothing was changed.")
    _create_tables(copy)
    return copy


def _on_a_network(path: Path) -> bool:
    """Say whether a path lies on a network file system."""
    path = path.resolve()
    partitions = psutil.disk_partitions(all=True)
    mounts = [mount for mount in partitions if path.is_relative_to(mount.mountpoint)]
    if not mounts:
        return path.drive.startswith("\\\\")  # a Windows share, by its name
    # The deepest mount holds the file; of two at one place, the later hides the earlier.
    mount = max(reversed(mounts), key=lambda each: len(each.mountpoint))
    return mount.fstype.startswith(_NETWORK_FILE_SYSTEMS) or "remote" in mount.opts.split(",")
