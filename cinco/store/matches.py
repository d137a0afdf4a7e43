"""Each owner's matches: adding, opening, listing and deleting them."""

import hashlib
import json
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from cinco.core.documents import Json, compact
from cinco.core.schemas import Schema
from cinco.store.database import Database, StoreError
from cinco.store.owners import Owner
from cinco.store.saved import (
    DAMAGED,
    DELETED,
    VISIBLE,
    DamagedMatch,
    Game,
    Restore,
    Saved,
    Seat,
    UnknownMatch,
    sound_time,
)

UNDO_SECONDS = 7 * 24 * 3600  # after which a deleted match is erased
_ID_BYTES = 6
# Keys of a match's values.
_IMPORTED_FROM = "record"  # a digest of the record, which the match may since have outgrown
_HIDDEN_AT = "hidden."  # with a seat's number: when its owner deleted the match
_CALLED_OFF = "called_off"
# SQL conditions for a match being that of the owner whose id is the third parameter: one against
# the computer, and one with another person.
_ALONE = "matches.owner = ?3 AND matches.id NOT IN (SELECT id FROM seats)"
_SEATED = "EXISTS (SELECT 1 FROM seats WHERE id = matches.id AND owner = ?3 AND NOT hidden)"
# The parts of a query for a list. `_MINE` gives a match once, even if both seats are the owner's.
_LISTED = "matches.id, summary, finished, imported, updated"
_SIDES = "mine.seat, CAST(other.name AS TEXT), other.owner = ?3"
_TABLES_FOR_TWO = (
    "seats mine CROSS JOIN matches ON matches.id = mine.id "
    "JOIN seats other ON other.id = mine.id AND other.seat != mine.seat"
)
_MINE = "mine.owner = ?3 AND NOT (mine.seat AND other.owner = ?3)"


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


class Matches:
    """The store's matches, of every owner and game."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._in_use: WeakValueDictionary[str, Saved] = WeakValueDictionary()

    def add(self, owner: Owner, kind: GameType, game: Game, imported: bool = False) -> Saved:
        """Save a new match of one owner's, against the computer or imported, and return it."""
        return self._add(owner.id, kind, game, imported)

    def add_imported(self, owner: Owner, kind: GameType, game: Game) -> Saved | None:
        """Save a match that was read from a record, or return None if the owner has it already."""
        identity = game.identity()
        digest = hashlib.sha256(identity.encode()).hexdigest()
        with self._database.transaction():
            if self._has_record(owner, kind, game, identity, digest):
                return None
            saved = self.add(owner, kind, game, imported=True)
            saved.set(_IMPORTED_FROM, digest)
        return saved

    def _has_record(
        self, owner: Owner, kind: GameType, game: Game, identity: str, digest: str
    ) -> bool:
        """Say whether a match in the owner's lists came from this game's record, or has it."""
        listed = f"game = ?1 AND NOT damaged AND (({_ALONE}) OR {_SEATED})"
        imported = (
            "SELECT 1 FROM matches JOIN match_values USING (id) "
            f"WHERE key = '{_IMPORTED_FROM}' AND value = ?2 AND {listed}"
        )
        if self._database.run(imported, kind.name, compact(digest), owner.id):
            return True
        begun_alike = (
            "SELECT matches.id FROM matches CROSS JOIN journal ON journal.id = matches.id "
            f"WHERE number = 0 AND entry = ?2 AND finished = ?4 AND {listed}"
        )
        first = compact(game.journal[0]) if game.journal else None
        for (id,) in self._database.run(begun_alike, kind.name, first, owner.id, game.over):
            with suppress(DamagedMatch):
                if Saved(self._database, id, kind.restore).game.identity() == identity:
                    return True
        return False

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
        wanted = "game = ?1 AND finished = ?2 AND NOT damaged"
        against_the_computer = (
            f"SELECT {_LISTED}, 0, NULL, 0 FROM matches WHERE {wanted} AND {_ALONE}"
        )
        with_a_person = (
            f"SELECT {_LISTED}, {_SIDES} FROM {_TABLES_FOR_TWO} "
            f"WHERE {wanted} AND {_MINE} AND NOT mine.hidden"
        )
        page = "ORDER BY updated DESC LIMIT ?4 OFFSET ?5"
        sql = f"{against_the_computer} UNION ALL {with_a_person} {page}"
        rows = self._database.run(sql, kind.name, finished, owner.id, limit, offset)
        return self._list(kind, rows)

    def list_deleted_of(self, owner: Owner, kind: GameType) -> list[Listed]:
        """List the matches that the owner can still bring back, the last one deleted first."""
        sql = (
            f"SELECT {_LISTED}, 0, NULL, 0, CAST(value AS REAL) AS deleted "
            "FROM matches JOIN match_values USING (id) "
            f"WHERE game = ?1 AND damaged = {DELETED} AND key = 'deleted' AND {_ALONE} "
            "AND deleted >= ?2 UNION ALL "
            f"SELECT {_LISTED}, {_SIDES}, CAST(value AS REAL) AS deleted "
            f"FROM {_TABLES_FOR_TWO} JOIN match_values note ON note.id = mine.id "
            f"AND key = '{_HIDDEN_AT}' || mine.seat "
            f"WHERE game = ?1 AND damaged != {DAMAGED} AND {_MINE} AND mine.hidden "
            "AND deleted >= ?2 ORDER BY deleted DESC"
        )
        rows = self._database.run(sql, kind.name, time.time() - UNDO_SECONDS, owner.id)
        return self._list(kind, [row[:-1] for row in rows])

    def look_up(self, owner: Owner, kind: GameType, id: str) -> Listed | None:
        """Return a match as the owner's list shows it, or showed it if it is over and deleted.

        Return None if it is not theirs, or was dropped unfinished, or is erased.
        """
        wanted = "matches.id = ?1 AND game = ?2 AND (finished OR NOT damaged)"
        sql = (
            f"SELECT {_LISTED}, 0, NULL, 0 FROM matches WHERE {wanted} AND {_ALONE} UNION ALL "
            f"SELECT {_LISTED}, {_SIDES} FROM {_TABLES_FOR_TWO} WHERE {wanted} AND {_MINE} "
            "AND mine.id = ?1"
        )
        found = self._list(kind, self._database.run(sql, id, kind.name, owner.id))
        return found[0] if found else None

    def _list(self, kind: GameType, rows: list[Any]) -> list[Listed]:
        """Return the matches that can be listed, from rows of `_LISTED` and `_SIDES`."""
        found = []
        for id, stored, finished, imported, updated, seat, friend, together in rows:
            summary = self._summary(kind, id, stored)
            if summary:
                match = Listed(
                    id=id,
                    game=kind.name,
                    summary=summary,
                    finished=bool(finished),
                    imported=bool(imported),
                    updated=sound_time(updated),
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
        self._database.run("UPDATE matches SET damaged = ? WHERE id = ?", DAMAGED, id)

    def delete(self, owner: Owner, id: str) -> None:
        """Hide a match, so that `undelete` can bring it back for UNDO_SECONDS before it is erased.

        One with another person leaves only this owner's list, and is deleted when it has left both.
        While the other still has it and it is unfinished, this raises StoreError.
        """
        with self._database.transaction():
            has_a_seat = self._hide(owner, id, hidden=True)
            if not has_a_seat:
                self._mark(owner, id, VISIBLE, DELETED)
            elif self._database.run("SELECT 1 FROM seats WHERE id = ? AND NOT hidden", id):
                if self._database.run("SELECT 1 FROM matches WHERE id = ? AND NOT finished", id):
                    raise StoreError("in_play")
                return  # the other person still has it
            else:
                self._database.run("UPDATE matches SET damaged = ? WHERE id = ?", DELETED, id)
            self._note_time(id, "deleted")
            self._erase_deleted()

    def call_off(self, id: str) -> None:
        """End an unfinished match between two people with no result.

        It leaves both their lists, cannot be brought back, and is erased like a deleted one.
        """
        with self._database.transaction():
            self._database.run("UPDATE matches SET damaged = ? WHERE id = ?", DELETED, id)
            self._note_time(id, _CALLED_OFF)
            self._note_time(id, "deleted")
            self._erase_deleted()

    def undelete(self, owner: Owner, id: str) -> None:
        """Put a deleted match back in the owner's list, or raise UnknownMatch if it is erased."""
        with self._database.transaction():
            sql = "SELECT 1 FROM match_values WHERE id = ? AND key = ?"
            if self._database.run(sql, id, _CALLED_OFF):
                raise UnknownMatch(id)
            has_a_seat = self._hide(owner, id, hidden=False)
            if has_a_seat:
                sql = "UPDATE matches SET damaged = 0 WHERE id = ? AND damaged = ?"
                self._database.run(sql, id, DELETED)
            else:
                self._mark(owner, id, DELETED, VISIBLE)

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
        sql = "SELECT seat FROM seats WHERE id = ? AND owner = ?"
        seats = self._database.run(sql, id, owner.id)
        for (seat,) in seats:
            sql = "UPDATE seats SET hidden = ? WHERE id = ? AND seat = ?"
            self._database.run(sql, hidden, id, seat)
            if hidden:
                self._note_time(id, f"{_HIDDEN_AT}{seat}")
        return bool(seats)

    def _note_time(self, id: str, key: str) -> None:
        """Keep the present time among a match's values."""
        sql = "REPLACE INTO match_values VALUES (?, ?, ?)"
        self._database.run(sql, id, key, compact(time.time()))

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
            DELETED,
            time.time() - UNDO_SECONDS,
        )
        for table in ("journal", "match_values", "seats", "summons", "matches"):
            self._database.run_each(f"DELETE FROM {table} WHERE id = ?", expired)
