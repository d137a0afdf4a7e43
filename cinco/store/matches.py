"""Saved matches of any game: a header, and a journal that grows an entry at a time."""

import json
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Protocol
from weakref import WeakValueDictionary

from cinco.core.documents import Json, compact
from cinco.core.errors import NewerFormat
from cinco.core.schemas import Schema
from cinco.store.database import Database, StoreError
from cinco.store.owners import Owner
from cinco.store.values import Values


class Game(Protocol):
    """What the store asks of a match."""

    @property
    def journal(self) -> Sequence[Any]: ...
    @property
    def over(self) -> bool: ...
    def header(self) -> Json: ...
    def summary(self) -> Json: ...


Restore = Callable[[Any, Any], Any]  # a header and a journal give the Game again

UNDO_SECONDS = 7 * 24 * 3600  # after which a deleted match is erased
_DAMAGED, _DELETED = 1, 2  # in the column `damaged`, which hides a match
# Whether a match is the owner's, who is ?3: against the computer, or with another person.
_ALONE = "matches.owner = ?3 AND matches.id NOT IN (SELECT id FROM seats)"
_SEATED = "EXISTS (SELECT 1 FROM seats WHERE id = matches.id AND owner = ?3 AND NOT hidden)"


class GameType(NamedTuple):
    name: str  # under which its matches are saved
    restore: Restore
    summary: type[Schema]  # the shape of what its `summary()` gives


class Listed(NamedTuple):
    id: str
    game: str
    summary: Json
    finished: bool
    imported: bool
    updated: float
    seat: int = 0  # the owner's
    friend: str | None = None  # the other person's name, if the rival is one
    together: bool = False  # both are at one device


class Seat(NamedTuple):
    owner: int
    name: str  # empty if none was given


class Saved(Values):
    """A match in use. Every tab that has it open shares this one object."""

    _table = "match_values"

    def __init__(self, database: Database, id: str, restore: Restore, game: Any = None) -> None:
        self._database, self.id, self._restore, self._game = database, id, restore, game
        self._stored, self._updated = 0, 0.0  # the revision in the file, and its time
        self.shared: dict[str, Any] = {}  # for its tabs; never stored
        self._seats: tuple[Seat, ...] | None = None

    @property
    def game(self) -> Any:
        if self._game is None:
            self._game = self._load()
            self._stored = len(self._game.journal)
        return self._game

    @property
    def revision(self) -> int:
        return len(self.game.journal)

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Two, between two people. None against the computer."""
        if self._seats is None:
            sql = "SELECT owner, CAST(name AS TEXT) FROM seats WHERE id = ? ORDER BY seat"
            self._seats = tuple(Seat(*row) for row in self._database.run(sql, self.id))
        if len(self._seats) == 1:
            raise DamagedMatch(self.id)
        return self._seats

    @property
    def shares_a_device(self) -> bool:
        return len({seat.owner for seat in self.seats}) == 1

    def name_seat(self, seat: int, name: str) -> None:
        sql = "UPDATE seats SET name = ? WHERE id = ? AND seat = ?"
        self._database.run(sql, name, self.id, seat)
        self._seats = None

    @property
    def imported(self) -> bool:
        return bool(self._database.run("SELECT 1 FROM matches WHERE id = ? AND imported", self.id))

    @property
    def updated(self) -> float:
        """When its last move was saved, in seconds since 1970."""
        self.game  # noqa: B018 - loading it reads the time
        return _time(self._updated)

    @property
    def unsaved(self) -> bool:
        return self._game is not None and len(self._game.journal) != self._stored

    def save(self) -> None:
        """Appends what is new in the journal, unless another process got there first."""
        game, first, now = self.game, self._stored, time.time()
        with self._database.transaction():
            if not self._database.update(
                "UPDATE matches SET summary = ?, finished = ?, revision = ?, updated = ? "
                "WHERE id = ? AND revision = ?",
                *(compact(game.summary()), game.over, self.revision, now, self.id, first),
            ):
                raise StoreError("stale")
            entries = enumerate(game.journal[first:], start=first)
            rows = [(self.id, number, compact(entry)) for number, entry in entries]
            self._database.run_each("INSERT INTO journal VALUES (?, ?, ?)", rows)
        self._stored, self._updated = self.revision, now

    def refresh(self) -> bool:
        """Forgets the match if another process has changed it, and says whether it did."""
        if self._seats:
            self._seats = None  # a name or an owner may have changed
        sql = "SELECT damaged, revision, updated FROM matches WHERE id = ? AND damaged != ?"
        if not (rows := self._database.run(sql, self.id, _DELETED)):
            raise UnknownMatch(self.id)
        if rows[0][0]:
            raise DamagedMatch(self.id)
        stale = self._game is not None and rows[0][1:] != (self._stored, self._updated)
        if stale:
            self.forget()
        return stale

    def forget(self) -> None:
        """Drops what is in memory, after a change that was not committed."""
        self._game = None
        self.shared.clear()

    def _load(self) -> Any:
        sql = "SELECT header, revision, updated FROM matches WHERE id = ?"
        if not (rows := self._database.run(sql, self.id)):
            raise UnknownMatch(self.id)
        header, revision, self._updated = rows[0]
        sql = "SELECT entry FROM journal WHERE id = ? AND number < ? ORDER BY number"
        entries = self._database.run(sql, self.id, revision)
        try:
            if len(entries) != revision:
                raise ValueError("Entries are missing.")
            return self._restore(json.loads(header), [json.loads(entry) for (entry,) in entries])
        except NewerFormat as error:
            raise StoreError("newer", path=self._database.path) from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise DamagedMatch(self.id) from error


class UnknownMatch(StoreError):
    def __init__(self, id: object) -> None:
        super().__init__("unknown_match")
        self.id = id


class DamagedMatch(StoreError):
    def __init__(self, id: str) -> None:
        super().__init__("damaged_match", id=id)
        self.id = id


class Matches:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._in_use: WeakValueDictionary[str, Saved] = WeakValueDictionary()

    def add(self, owner: Owner, kind: GameType, game: Game, imported: bool = False) -> Saved:
        return self._add(owner.id, kind, game, imported)

    def add_between(self, seats: Sequence[Seat], kind: GameType, game: Game) -> Saved:
        with self._database.transaction():
            saved = self._add(seats[0].owner, kind, game, False)
            rows = [(saved.id, number, *seat) for number, seat in enumerate(seats)]
            self._database.run_each("INSERT INTO seats VALUES (?, ?, ?, ?, 0, NULL)", rows)
        return saved

    def _add(self, owner: int, kind: GameType, game: Game, imported: bool) -> Saved:
        saved = Saved(self._database, secrets.token_hex(6), kind.restore, game)
        with self._database.transaction():
            self._database.run(
                "INSERT INTO matches VALUES (?, ?, ?, ?, '{}', 0, 0, ?, 0, 0)",
                *(saved.id, owner, kind.name, compact(game.header()), imported),
            )
            saved.save()
        self._in_use[saved.id] = saved
        return saved

    def open(self, owner: Owner, kind: GameType, id: object) -> Saved:
        """Another owner's match is refused just like one that does not exist."""
        sql = f"SELECT 1 FROM matches WHERE id = ?1 AND game = ?2 AND (({_ALONE}) OR {_SEATED})"
        if not (isinstance(id, str) and self._database.run(sql, id, kind.name, owner.id)):
            raise UnknownMatch(id)
        saved = self._in_use.setdefault(id, Saved(self._database, id, kind.restore))
        saved.refresh()
        return saved

    def is_seated(self, owner: Owner, id: str) -> bool:
        sql = "SELECT 1 FROM seats WHERE id = ? AND owner = ?"
        return bool(self._database.run(sql, id, owner.id))

    def listed(
        self, owner: Owner, kind: GameType, finished: bool, limit: int = -1, offset: int = 0
    ) -> list[Listed]:
        """The latest first."""
        columns = "matches.id, summary, imported, updated"
        wanted = "game = ?1 AND finished = ?2 AND NOT damaged"
        rows = self._database.run(
            f"SELECT {columns}, 0, NULL, 0 FROM matches WHERE {wanted} AND {_ALONE} UNION ALL "
            f"SELECT {columns}, mine.seat, CAST(other.name AS TEXT), other.owner = ?3 "
            "FROM seats mine CROSS JOIN matches ON matches.id = mine.id "
            "JOIN seats other ON other.id = mine.id AND other.seat != mine.seat "
            f"WHERE {wanted} AND mine.owner = ?3 AND NOT mine.hidden "
            "AND NOT (mine.seat AND other.owner = ?3) ORDER BY updated DESC LIMIT ?4 OFFSET ?5",
            *(kind.name, finished, owner.id, limit, offset),
        )
        return [
            Listed(id, kind.name, summary, finished, bool(imported), _time(updated), *company)
            for id, stored, imported, updated, *company in rows
            if (summary := self._summary(kind, id, stored))
        ]

    def _summary(self, kind: GameType, id: str, stored: Any) -> Json | None:
        """A damaged one is written again from the match itself, if that is whole."""
        with suppress(ValueError, TypeError):
            summary: Json = json.loads(stored)
            kind.summary.read(summary)
            return summary
        try:
            written = compact(Saved(self._database, id, kind.restore).game.summary())
        except (DamagedMatch, UnknownMatch):
            self.set_aside(id)
            return None
        except StoreError as error:
            if error.code != "newer":
                raise
            return None
        self._database.run("UPDATE matches SET summary = ? WHERE id = ?", written, id)
        return dict(json.loads(written))

    def set_aside(self, id: str) -> None:
        """A damaged match leaves the lists, and stays in the file as it is."""
        self._database.run("UPDATE matches SET damaged = ? WHERE id = ?", _DAMAGED, id)

    def delete(self, owner: Owner, id: str) -> None:
        """It is hidden, so that `undelete` can bring it back for UNDO_SECONDS.

        One with another person leaves this owner's list, and is deleted when it has left both.
        """
        with self._database.transaction():
            if not self._hide(owner, id, True):
                self._mark(owner, id, 0, _DELETED)
            elif self._database.run("SELECT 1 FROM seats WHERE id = ? AND NOT hidden", id):
                if self._database.run("SELECT 1 FROM matches WHERE id = ? AND NOT finished", id):
                    raise StoreError("in_play")
                return
            else:
                self._database.run("UPDATE matches SET damaged = ? WHERE id = ?", _DELETED, id)
            sql = "REPLACE INTO match_values VALUES (?, 'deleted', ?)"
            self._database.run(sql, id, compact(time.time()))
            self._erase_deleted()

    def undelete(self, owner: Owner, id: str) -> None:
        with self._database.transaction():
            if self._hide(owner, id, False):
                sql = "UPDATE matches SET damaged = 0 WHERE id = ? AND damaged = ?"
                self._database.run(sql, id, _DELETED)
            else:
                self._mark(owner, id, _DELETED, 0)

    def join(self, former: Owner, heir: Owner) -> None:
        """Gives the one's matches to the other. A copy imported from either's is deleted."""
        twins = self._database.run(
            "SELECT copy.id, other.id FROM matches copy JOIN journal a ON a.id = copy.id, "
            "matches other JOIN journal b ON b.id = other.id "
            "WHERE copy.owner IN (?1, ?2) AND other.owner = ?1 + ?2 - copy.owner AND copy.imported "
            "AND a.number = 0 AND b.number = 0 AND a.entry = b.entry "
            "AND NOT copy.damaged AND NOT other.damaged",
            *(former.id, heir.id),
        )
        self._database.run("UPDATE matches SET owner = ? WHERE owner = ?", heir.id, former.id)
        gone: set[str] = set()
        for copy, other in twins:
            # A record leaves out a deal in play, so all of its entries come in the other's order.
            entries = iter(self._entries(other))
            if not gone & {copy, other} and all(entry in entries for entry in self._entries(copy)):
                self.delete(heir, copy)
                gone.add(copy)

    def _entries(self, id: str) -> list[Any]:
        return self._database.run("SELECT entry FROM journal WHERE id = ? ORDER BY number", id)

    def _hide(self, owner: Owner, id: str, hidden: bool) -> bool:
        """Whether the owner has a seat there."""
        sql = "UPDATE seats SET hidden = ? WHERE id = ? AND owner = ?"
        return bool(self._database.update(sql, hidden, id, owner.id))

    def _mark(self, owner: Owner, id: str, before: int, after: int) -> None:
        sql = "UPDATE matches SET damaged = ? WHERE id = ? AND owner = ? AND damaged = ?"
        if not self._database.update(sql, after, id, owner.id, before):
            raise UnknownMatch(id)

    def _erase_deleted(self) -> None:
        expired = self._database.run(
            "SELECT id FROM matches JOIN match_values USING (id) "
            "WHERE damaged = ? AND key = 'deleted' AND CAST(value AS REAL) < ?",
            *(_DELETED, time.time() - UNDO_SECONDS),
        )
        for table in ("journal", "match_values", "seats", "matches"):
            self._database.run_each(f"DELETE FROM {table} WHERE id = ?", expired)


def _time(stored: Any) -> float:
    """In seconds since 1970, whatever a damaged file holds."""
    return min(abs(stored), time.time()) if isinstance(stored, int | float) else 0.0
