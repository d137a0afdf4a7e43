"""Copying what can still be read of a damaged store into a sound one.

Rows are asked for one at a time, by key, since a scan would stop at the first bad page.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

_FIRST_TABLES = ("owners", "owner_values", "matches", "match_values", "receipts")
_LATER_TABLES = ("seats", "invitations", "classes", "pupils")
_MOST_MISSES = 50_000  # row numbers in a row that cannot be read, after which a table is given up


class Salvage(NamedTuple):
    whole: int  # matches
    lost: list[str]  # the ids of those that are not, as far as the file still names them


def salvage(old: sqlite3.Connection, new: sqlite3.Connection, code: Callable[[], str]) -> Salvage:
    """`code` makes a recovery code for an owner whose own is lost."""

    def keep(table: str, rows: Iterator[Any] | list[Any]) -> None:
        for row in rows:
            with suppress(sqlite3.Error):  # garbage that reads as a row
                new.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    if not any(_scan(old, "SELECT 1 FROM sqlite_master")):
        return Salvage(0, [])
    names = {name for (name,) in _scan(old, "SELECT name FROM sqlite_master")}
    for table in (*_FIRST_TABLES, *(name for name in _LATER_TABLES if name in names)):
        keep(table, _by_rowid(old, table))
    keep("owners", _scan(old, "SELECT id, code FROM owners ORDER BY code"))  # from its index
    for order in ("ASC", "DESC"):
        keep("browsers", _scan(old, f"SELECT * FROM browsers ORDER BY token_hash {order}"))
    owning = (f"SELECT owner FROM {table}" for table in ("matches", "browsers", *_LATER_TABLES))
    for (owner,) in new.execute(" UNION ".join(owning)):
        keep("owners", [(owner, code())])

    whole = set()
    for id, revision in new.execute(
        "SELECT id, revision FROM matches WHERE NOT damaged"
    ).fetchall():
        entries = list(_journal(old, id, revision))
        keep("journal", entries)
        if len(entries) == revision:
            whole.add(id)
        else:
            new.execute("UPDATE matches SET damaged = 1 WHERE id = ?", (id,))
    hidden = {id for (id,) in _scan(old, "SELECT id FROM matches NOT INDEXED WHERE damaged")}
    named = {id for (id,) in new.execute("SELECT id FROM matches")}
    named |= {id for (id,) in _scan(old, "SELECT id FROM matches ORDER BY id")}  # from its index
    return Salvage(len(whole), sorted(map(str, named - whole - hidden)))


def _by_rowid(old: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    sql, wanted, misses = f"SELECT rowid, * FROM {table} WHERE rowid >= ? LIMIT 1", 0, 0
    while misses < _MOST_MISSES:
        try:
            row = old.execute(sql, (wanted,)).fetchone()
        except sqlite3.DatabaseError:
            wanted, misses = wanted + 1, misses + 1
            continue
        if row is None:
            return
        wanted, misses = max(wanted, row[0]) + 1, 0
        yield row[1:]


def _journal(old: sqlite3.Connection, id: str, revision: Any) -> Iterator[tuple[Any, ...]]:
    """As far as it is unbroken."""
    for number in range(revision if isinstance(revision, int) else 0):
        sql = "SELECT * FROM journal WHERE id = ? AND number = ?"
        if not (rows := list(_scan(old, sql, id, number))):
            return
        yield rows[0]


def _scan(old: sqlite3.Connection, sql: str, *values: Any) -> Iterator[Any]:
    with suppress(sqlite3.DatabaseError):
        yield from old.execute(sql, values)
