"""Copying what can still be read of a damaged store into a sound one.

Rows are asked for one at a time, by key, since a scan would stop at the first bad page.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

_FIRST_TABLES = ("owners", "owner_values", "matches", "match_values", "receipts")
_TABLES_OF_PEOPLE = ("seats", "invitations", "classes", "pupils", "regulars", "standings")
# A store of an earlier version lacks some of these.
_LATER_TABLES = (*_TABLES_OF_PEOPLE, "passes", "return_codes", "summons")
_MOST_MISSES = 50_000  # consecutive unreadable row numbers, after which a table is given up


class Salvage(NamedTuple):
    """What became of the matches of a damaged store."""

    whole: int  # how many were copied with all their moves
    lost: list[str]  # the ids of the others, as far as the file still names them


def salvage(old: sqlite3.Connection, new: sqlite3.Connection, code: Callable[[], str]) -> Salvage:
    """Copy all that is readable in the store `old` into `new`, whose tables must be empty.

    `code` makes a recovery code for an owner whose own is lost. A match with a gap in its journal
    is copied as far as the gap, and marked as damaged.
    """
    if not any(_scan(old, "SELECT 1 FROM sqlite_master")):
        return Salvage(0, [])
    present = {name for (name,) in _scan(old, "SELECT name FROM sqlite_master")}
    later_tables = [table for table in _LATER_TABLES if table in present]
    for table in (*_FIRST_TABLES, *later_tables):
        _insert_rows(new, table, _rows_by_number(old, table))
    _copy_owners(old, new, code)
    whole = _copy_journals(old, new)

    hidden = {id for (id,) in _scan(old, "SELECT id FROM matches NOT INDEXED WHERE damaged")}
    copied = {id for (id,) in new.execute("SELECT id FROM matches")}
    in_the_index = {id for (id,) in _scan(old, "SELECT id FROM matches ORDER BY id")}
    lost = (copied | in_the_index) - whole - hidden
    return Salvage(len(whole), sorted(map(str, lost)))


def _copy_owners(old: sqlite3.Connection, new: sqlite3.Connection, code: Callable[[], str]) -> None:
    """Copy the browsers, and make sure that every owner whom a copied row names exists."""
    # This order reads the index of codes, which may have owners that the table has lost.
    _insert_rows(new, "owners", _scan(old, "SELECT id, code FROM owners ORDER BY code"))
    # The table has no row numbers, so it is read from each end as far as the damage.
    for order in ("ASC", "DESC"):
        browsers = _scan(old, f"SELECT * FROM browsers ORDER BY token_hash {order}")
        _insert_rows(new, "browsers", browsers)
    owned = ("matches", "browsers", *_TABLES_OF_PEOPLE)
    selects = [f"SELECT owner FROM {table}" for table in owned]
    for (owner,) in new.execute(" UNION ".join(selects)):
        _insert_rows(new, "owners", [(owner, code())])


def _copy_journals(old: sqlite3.Connection, new: sqlite3.Connection) -> set[Any]:
    """Copy the journal of each match in the lists, and return the ids of those that are whole."""
    whole = set()
    matches = new.execute("SELECT id, revision FROM matches WHERE NOT damaged").fetchall()
    for id, revision in matches:
        entries = list(_journal(old, id, revision))
        _insert_rows(new, "journal", entries)
        if len(entries) == revision:
            whole.add(id)
        else:
            new.execute("UPDATE matches SET damaged = 1 WHERE id = ?", (id,))
    return whole


def _insert_rows(new: sqlite3.Connection, table: str, rows: Iterable[Any]) -> None:
    """Insert rows, skipping any that is there already, or is garbage that reads as a row."""
    for row in rows:
        blanks = ", ".join("?" * len(row))
        with suppress(sqlite3.Error):
            new.execute(f"INSERT INTO {table} VALUES ({blanks})", row)


def _rows_by_number(old: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """Yield a table's readable rows in the order of their row numbers, stepping over bad pages."""
    sql = f"SELECT rowid, * FROM {table} WHERE rowid >= ? LIMIT 1"
    wanted = 0
    misses = 0
    while misses < _MOST_MISSES:
        try:
            row = old.execute(sql, (wanted,)).fetchone()
        except sqlite3.DatabaseError:
            wanted += 1
            misses += 1
            continue
        if row is None:
            return
        wanted = max(wanted, row[0]) + 1
        misses = 0
        yield row[1:]


def _journal(old: sqlite3.Connection, id: str, revision: Any) -> Iterator[tuple[Any, ...]]:
    """Yield the first `revision` rows of a match's journal, stopping at any that is missing."""
    if not isinstance(revision, int):
        return
    for number in range(revision):
        rows = list(_scan(old, "SELECT * FROM journal WHERE id = ? AND number = ?", id, number))
        if not rows:
            return
        yield rows[0]


def _scan(old: sqlite3.Connection, sql: str, *values: Any) -> Iterator[Any]:
    """Yield the rows of a query until it ends or meets damage."""
    with suppress(sqlite3.DatabaseError):
        yield from old.execute(sql, values)
