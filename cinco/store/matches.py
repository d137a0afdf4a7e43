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
    def journal(self) -> Sequence[Any]:
        """All that has happened, as JSON entries. It only ever grows at its end."""

    @property
    def over(self) -> bool:
        """Whether the match has finished."""

    def header(self) -> Json:
        """Return what is fixed from the start, which with the journal gives the match again."""

    def summary(self) -> Json:
        """Return what a list of matches shows of this one, so that it need not be loaded."""


Restore = Callable[[Any, Any], Any]  # a header and a journal give the Game again

UNDO_SECONDS = 7 * 24 * 3600  # after which a deleted match is erased
# The values of the column `damaged`. Any but the first hides a match from the lists.
_VISIBLE = 0
_DAMAGED = 1
_DELETED = 2
_ID_BYTES = 6
# SQL conditions for a match being that of the owner whose id is the third parameter: one against
# the computer, and one with another person.
_ALONE = "matches.owner = ?3 AND matches.id NOT IN (SELECT id FROM seats)"
_SEATED = "EXISTS (SELECT 1 FROM seats WHERE id = matches.id AND owner = ?3 AND NOT hidden)"


class GameType(NamedTuple):
    """What the store must know to keep and list the matches of one game."""

    name: str  # under which its matches are saved
    restore: Restore
    summary: type[Schema]  # the shape of what its `summary()` gives


class Listed(NamedTuple):
    """A match as an owner's list shows it."""

    id: str
    game: str
    summary: Json
    finished: bool
    imported: bool
    updated: float  # in seconds since 1970
    seat: int = 0  # the owner's
    friend: str | None = None  # the other person's name, if the rival is one
    together: bool = False  # both are at one device


class Seat(NamedTuple):
    """One person's place in a match between two: their owner's id and the name that they gave."""

    owner: int
    name: str  # empty if none was given


class Saved(Values):
    """A match in use. Every tab that has it open shares this one object."""

    _table = "match_values"

    def __init__(self, database: Database, id: str, restore: Restore, game: Any = None) -> None:
        self._database = database
        self.id = id
        self._restore = restore
        self._game = game
        self._stored = 0  # the revision in the file
        self._updated = 0.0  # when that was written
        self.shared: dict[str, Any] = {}  # for its tabs; never stored
        self._seats: tuple[Seat, ...] | None = None

    @property
    def game(self) -> Any:
        """The match itself, replayed from its journal when it is first asked for."""
        if self._game is None:
            self._game = self._load()
            self._stored = len(self._game.journal)
        return self._game

    @property
    def revision(self) -> int:
        """The number of entries in the match's journal, saved or not."""
        return len(self.game.journal)

    @property
    def seats(self) -> tuple[Seat, ...]:
        """The two seats of a match between people, or none in one against the computer."""
        if self._seats is None:
            sql = "SELECT owner, CAST(name AS TEXT) FROM seats WHERE id = ? ORDER BY seat"
            self._seats = tuple(Seat(*row) for row in self._database.run(sql, self.id))
        if len(self._seats) == 1:
            raise DamagedMatch(self.id)
        return self._seats

    @property
    def shares_a_device(self) -> bool:
        """Whether two people play at one device, so that both seats have the same owner."""
        return len({seat.owner for seat in self.seats}) == 1

    def name_seat(self, seat: int, name: str) -> None:
        """Set the name of the person in a seat."""
        sql = "UPDATE seats SET name = ? WHERE id = ? AND seat = ?"
        self._database.run(sql, name, self.id, seat)
        self._seats = None

    @property
    def imported(self) -> bool:
        """Whether the match came from a record, rather than being played here."""
        return bool(self._database.run("SELECT 1 FROM matches WHERE id = ? AND imported", self.id))

    @property
    def updated(self) -> float:
        """When its last move was saved, in seconds since 1970."""
        self.game  # noqa: B018 - loading it reads the time
        return _sound_time(self._updated)

    @property
    def unsaved(self) -> bool:
        """Whether the journal in memory has entries that the file lacks."""
        return self._game is not None and len(self._game.journal) != self._stored

    def save(self) -> None:
        """Append the journal's new entries to the file, and update the match's summary.

        If another process has saved the match meanwhile, this writes nothing and raises StoreError.
        """
        game = self.game
        first = self._stored
        now = time.time()
        with self._database.transaction():
            changed = self._database.update(
                "UPDATE matches SET summary = ?, finished = ?, revision = ?, updated = ? "
                "WHERE id = ? AND revision = ?",
                compact(game.summary()),
                game.over,
                self.revision,
                now,
                self.id,
                first,
            )
            if not changed:
                raise StoreError("stale")
            entries = enumerate(game.journal[first:], start=first)
            rows = [(self.id, number, compact(entry)) for number, entry in entries]
            self._database.run_each("INSERT INTO journal VALUES (?, ?, ?)", rows)
        self._stored = self.revision
        self._updated = now

    def refresh(self) -> bool:
        """Forget the match in memory if another process has changed it, and say whether so.

        One that was deleted raises UnknownMatch, and one that was set aside raises DamagedMatch.
        """
        if self._seats:
            self._seats = None  # a name or an owner may have changed
        sql = "SELECT damaged, revision, updated FROM matches WHERE id = ? AND damaged != ?"
        rows = self._database.run(sql, self.id, _DELETED)
        if not rows:
            raise UnknownMatch(self.id)
        damaged, revision, updated = rows[0]
        if damaged:
            raise DamagedMatch(self.id)
        changed = revision != self._stored or updated != self._updated
        stale = self._game is not None and changed
        if stale:
            self.forget()
        return stale

    def forget(self) -> None:
        """Drop the match and what its tabs share, so that the next use reads the file again.

        This undoes a change that was not committed.
        """
        self._game = None
        self.shared.clear()

    def _load(self) -> Any:
        """Read the header and the journal from the file, and replay them into a match."""
        sql = "SELECT header, revision, updated FROM matches WHERE id = ?"
        rows = self._database.run(sql, self.id)
        if not rows:
            raise UnknownMatch(self.id)
        header, revision, self._updated = rows[0]
        sql = "SELECT entry FROM journal WHERE id = ? AND number < ? ORDER BY number"
        entries = self._database.run(sql, self.id, revision)
        try:
            if len(entries) != revision:
                raise ValueError("Entries are missing.")
            journal = [json.loads(entry) for (entry,) in entries]
            return self._restore(json.loads(header), journal)
        except NewerFormat as error:
            raise StoreError("newer", path=self._database.path) from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise DamagedMatch(self.id) from error


class UnknownMatch(StoreError):
    """There is no match with this id, or it is not the asker's."""

    def __init__(self, id: object) -> None:
        super().__init__("unknown_match")
        self.id = id


class DamagedMatch(StoreError):
    """A match is in the file, but cannot be replayed from it."""

    def __init__(self, id: str) -> None:
        super().__init__("damaged_match", id=id)
        self.id = id


class Matches:
    """The store's matches, of every owner and game."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._in_use: WeakValueDictionary[str, Saved] = WeakValueDictionary()

    def add(self, owner: Owner, kind: GameType, game: Game, imported: bool = False) -> Saved:
        """Save a new match of one owner's, against the computer or imported, and return it."""
        return self._add(owner.id, kind, game, imported)

    def add_between(self, seats: Sequence[Seat], kind: GameType, game: Game) -> Saved:
        """Save a new match between two people, given their seats in order, and return it."""
        with self._database.transaction():
            saved = self._add(seats[0].owner, kind, game, imported=False)
            rows = [(saved.id, number, *seat) for number, seat in enumerate(seats)]
            self._database.run_each("INSERT INTO seats VALUES (?, ?, ?, ?, 0, NULL)", rows)
        return saved

    def _add(self, owner: int, kind: GameType, game: Game, imported: bool) -> Saved:
        saved = Saved(self._database, secrets.token_hex(_ID_BYTES), kind.restore, game)
        with self._database.transaction():
            self._database.run(
                "INSERT INTO matches VALUES (?, ?, ?, ?, '{}', 0, 0, ?, 0, 0)",
                saved.id,
                owner,
                kind.name,
                compact(game.header()),
                imported,
            )
            saved.save()
        self._in_use[saved.id] = saved
        return saved

    def open(self, owner: Owner, kind: GameType, id: object) -> Saved:
        """Return the owner's match with this id, as the one object that all its tabs share.

        Another owner's match raises UnknownMatch, just like one that does not exist.
        """
        sql = f"SELECT 1 FROM matches WHERE id = ?1 AND game = ?2 AND (({_ALONE}) OR {_SEATED})"
        if not isinstance(id, str) or not self._database.run(sql, id, kind.name, owner.id):
            raise UnknownMatch(id)
        saved = self._in_use.setdefault(id, Saved(self._database, id, kind.restore))
        saved.refresh()
        return saved

    def is_seated(self, owner: Owner, id: str) -> bool:
        """Say whether the owner has a seat in this match between two people."""
        sql = "SELECT 1 FROM seats WHERE id = ? AND owner = ?"
        return bool(self._database.run(sql, id, owner.id))

    def list_matches_of(
        self, owner: Owner, kind: GameType, finished: bool, limit: int = -1, offset: int = 0
    ) -> list[Listed]:
        """List the owner's finished or unfinished matches of a game, the latest first.

        `offset` of them are skipped, and at most `limit` are read, or all if it is -1. One that
        turns out to be damaged, or to be of a newer version, is left out.
        """
        columns = "matches.id, summary, imported, updated"
        wanted = "game = ?1 AND finished = ?2 AND NOT damaged"
        against_the_computer = (
            f"SELECT {columns}, 0, NULL, 0 FROM matches WHERE {wanted} AND {_ALONE}"
        )
        # The last condition lists a match only once when both of its seats are this owner's.
        with_a_person = (
            f"SELECT {columns}, mine.seat, CAST(other.name AS TEXT), other.owner = ?3 "
            "FROM seats mine CROSS JOIN matches ON matches.id = mine.id "
            "JOIN seats other ON other.id = mine.id AND other.seat != mine.seat "
            f"WHERE {wanted} AND mine.owner = ?3 AND NOT mine.hidden "
            "AND NOT (mine.seat AND other.owner = ?3)"
        )
        page = "ORDER BY updated DESC LIMIT ?4 OFFSET ?5"
        sql = f"{against_the_computer} UNION ALL {with_a_person} {page}"
        rows = self._database.run(sql, kind.name, finished, owner.id, limit, offset)
        found = []
        for id, stored, imported, updated, seat, friend, together in rows:
            summary = self._summary(kind, id, stored)
            if summary:
                match = Listed(
                    id=id,
                    game=kind.name,
                    summary=summary,
                    finished=finished,
                    imported=bool(imported),
                    updated=_sound_time(updated),
                    seat=seat,
                    friend=friend,
                    together=together,
                )
                found.append(match)
        return found

    def _summary(self, kind: GameType, id: str, stored: Any) -> Json | None:
        """Return a match's summary from its stored JSON, or None if the match cannot be listed.

        A damaged summary is written again from the match itself, if that is whole.
        """
        with suppress(ValueError, TypeError):
            summary: Json = json.loads(stored)
            kind.summary.read(summary)
            return summary
        try:
            game = Saved(self._database, id, kind.restore).game
            written = compact(game.summary())
        except (DamagedMatch, UnknownMatch):
            self.set_aside(id)
            return None
        except StoreError as error:
            if error.key != "newer":
                raise
            return None
        self._database.run("UPDATE matches SET summary = ? WHERE id = ?", written, id)
        return dict(json.loads(written))

    def set_aside(self, id: str) -> None:
        """Mark a match as damaged, so that it leaves the lists but stays in the file as it is."""
        self._database.run("UPDATE matches SET damaged = ? WHERE id = ?", _DAMAGED, id)

    def delete(self, owner: Owner, id: str) -> None:
        """Hide a match, so that `undelete` can bring it back for UNDO_SECONDS before it is erased.

        One with another person leaves only this owner's list, and is deleted when it has left both.
        While the other still has it and it is unfinished, this raises StoreError.
        """
        with self._database.transaction():
            has_a_seat = self._hide(owner, id, hidden=True)
            if not has_a_seat:
                self._mark(owner, id, _VISIBLE, _DELETED)
            elif self._database.run("SELECT 1 FROM seats WHERE id = ? AND NOT hidden", id):
                if self._database.run("SELECT 1 FROM matches WHERE id = ? AND NOT finished", id):
                    raise StoreError("in_play")
                return  # the other person still has it
            else:
                self._database.run("UPDATE matches SET damaged = ? WHERE id = ?", _DELETED, id)
            sql = "REPLACE INTO match_values VALUES (?, 'deleted', ?)"
            self._database.run(sql, id, compact(time.time()))
            self._erase_deleted()

    def undelete(self, owner: Owner, id: str) -> None:
        """Put a deleted match back in the owner's list, or raise UnknownMatch if it is erased."""
        with self._database.transaction():
            has_a_seat = self._hide(owner, id, hidden=False)
            if has_a_seat:
                sql = "UPDATE matches SET damaged = 0 WHERE id = ? AND damaged = ?"
                self._database.run(sql, id, _DELETED)
            else:
                self._mark(owner, id, _DELETED, _VISIBLE)

    def join(self, former: Owner, heir: Owner) -> None:
        """Give the former owner's matches to the heir.

        Where one of them had imported a copy of the other's match, the copy is deleted.
        """
        # Pairs of an imported match of one owner and a match of the other that begins alike.
        twins = self._database.run(
            "SELECT copy.id, other.id FROM matches copy JOIN journal a ON a.id = copy.id, "
            "matches other JOIN journal b ON b.id = other.id "
            "WHERE copy.owner IN (?1, ?2) AND other.owner = ?1 + ?2 - copy.owner AND copy.imported "
            "AND a.number = 0 AND b.number = 0 AND a.entry = b.entry "
            "AND NOT copy.damaged AND NOT other.damaged",
            former.id,
            heir.id,
        )
        self._database.run("UPDATE matches SET owner = ? WHERE owner = ?", heir.id, former.id)
        gone: set[str] = set()
        for copy, other in twins:
            if copy not in gone and other not in gone and self._is_copy_of(copy, other):
                self.delete(heir, copy)
                gone.add(copy)

    def _is_copy_of(self, copy: str, original: str) -> bool:
        """Say whether all of one match's entries are among another's, in the same order.

        They need not be all of the original's, since a record leaves out a deal in play.
        """
        remaining = iter(self._entries(original))  # each `in` uses it up as far as the entry
        return all(entry in remaining for entry in self._entries(copy))

    def _entries(self, id: str) -> list[Any]:
        return self._database.run("SELECT entry FROM journal WHERE id = ? ORDER BY number", id)

    def _hide(self, owner: Owner, id: str, hidden: bool) -> bool:
        """Hide or show the owner's seats in a match, and say whether they have any."""
        sql = "UPDATE seats SET hidden = ? WHERE id = ? AND owner = ?"
        return bool(self._database.update(sql, hidden, id, owner.id))

    def _mark(self, owner: Owner, id: str, before: int, after: int) -> None:
        """Change an owner's match's `damaged` from `before` to `after`, or raise UnknownMatch."""
        sql = "UPDATE matches SET damaged = ? WHERE id = ? AND owner = ? AND damaged = ?"
        if not self._database.update(sql, after, id, owner.id, before):
            raise UnknownMatch(id)

    def _erase_deleted(self) -> None:
        """Erase for good every match that was deleted more than UNDO_SECONDS ago."""
        expired = self._database.run(
            "SELECT id FROM matches JOIN match_values USING (id) "
            "WHERE damaged = ? AND key = 'deleted' AND CAST(value AS REAL) < ?",
            _DELETED,
            time.time() - UNDO_SECONDS,
        )
        for table in ("journal", "match_values", "seats", "matches"):
            self._database.run_each(f"DELETE FROM {table} WHERE id = ?", expired)


def _sound_time(stored: Any) -> float:
    """Return a stored time as seconds from 1970 up to now, whatever a damaged file holds."""
    if not isinstance(stored, int | float):
        return 0.0
    return min(abs(stored), time.time())
