"""One saved match of any game: a header, and a journal that grows an entry at a time."""

import json
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from cinco.core.documents import Json, compact
from cinco.core.errors import NewerFormat
from cinco.store.database import Database, StoreError
from cinco.store.values import Values

# The values of the column `damaged`. Any but the first hides a match from the lists.
VISIBLE = 0
DAMAGED = 1
DELETED = 2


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

    def to_json(self) -> str:
        """Return the match's record, as the JSON text that is exported."""

    def identity(self) -> str:
        """Return a text that two copies of one match share. It is compared, and never shown."""


Restore = Callable[[Any, Any], Any]  # a header and a journal give the Game again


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
        return sound_time(self._updated)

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
        rows = self._database.run(sql, self.id, DELETED)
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


def sound_time(stored: Any) -> float:
    """Return a stored time as seconds from 1970 up to now, whatever a damaged file holds."""
    if not isinstance(stored, int | float):
        return 0.0
    return min(abs(stored), time.time())
