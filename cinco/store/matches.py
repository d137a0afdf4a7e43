"""Saved matches of any game: a header, and a journal that grows an entry at a time."""

import json
import secrets
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol
from weakref import WeakValueDictionary

from cinco.core.documents import Json, compact
from cinco.core.errors import NewerFormat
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


class Listed(NamedTuple):
    id: str
    game: str
    summary: Json
    finished: bool
    imported: bool
    updated: float


class Saved(Values):
    """A match in use. Every tab that has it open shares this one object."""

    _table = "match_values"

    def __init__(self, database: Database, id: str, restore: Restore, game: Any = None) -> None:
        self._database, self.id, self._restore, self._game = database, id, restore, game
        self._stored = len(game.journal) if game else 0
        self.shared: dict[str, Any] = {}  # for its tabs; never stored

    @property
    def game(self) -> Any:
        if self._game is None:
            self._game = self._loaded()
            self._stored = len(self._game.journal)
        return self._game

    @property
    def revision(self) -> int:
        return len(self.game.journal)

    @property
    def imported(self) -> bool:
        return bool(self._database.run("SELECT 1 FROM matches WHERE id = ? AND imported", self.id))

    @property
    def unsaved(self) -> bool:
        return self._game is not None and len(self._game.journal) != self._stored

    def save(self) -> None:
        """Appends what is new in the journal, unless another process got there first."""
        game, first = self.game, self._stored
        with self._database.transaction():
            if not self._database.update(
                "UPDATE matches SET summary = ?, finished = ?, revision = ?, updated = ? "
                "WHERE id = ? AND revision = ?",
                *(compact(game.summary()), game.over, self.revision, time.time(), self.id, first),
            ):
                raise StoreError("stale")
            entries = enumerate(game.journal[first:], start=first)
            rows = [(self.id, number, compact(entry)) for number, entry in entries]
            self._database.run_each("INSERT INTO journal VALUES (?, ?, ?)", rows)
        self._stored = self.revision

    def forget(self) -> None:
        """Drops what is in memory, after a change that was not committed."""
        self._game = None
        self.shared.clear()

    def _loaded(self) -> Any:
        sql = "SELECT header, revision FROM matches WHERE id = ?"
        if not (rows := self._database.run(sql, self.id)):
            raise StoreError("unknown_match")
        header, revision = rows[0]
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


class DamagedMatch(StoreError):
    def __init__(self, id: str) -> None:
        super().__init__("damaged_match", id=id)
        self.id = id


class Matches:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._in_use: WeakValueDictionary[str, Saved] = WeakValueDictionary()

    def add(
        self, owner: Owner, name: str, game: Game, restore: Restore, imported: bool = False
    ) -> Saved:
        saved = Saved(self._database, secrets.token_hex(6), restore, game)
        saved._stored = 0
        with self._database.transaction():
            self._database.run(
                "INSERT INTO matches VALUES (?, ?, ?, ?, '{}', 0, 0, ?, 0, 0)",
                *(saved.id, owner.id, name, compact(game.header()), imported),
            )
            saved.save()
        self._in_use[saved.id] = saved
        return saved

    def open(self, owner: Owner, name: str, id: object, restore: Restore) -> Saved:
        """Another owner's match is refused just like one that does not exist."""
        sql = "SELECT 1 FROM matches WHERE id = ? AND owner = ? AND game = ?"
        if not (isinstance(id, str) and self._database.run(sql, id, owner.id, name)):
            raise StoreError("unknown_match")
        return self._in_use.setdefault(id, Saved(self._database, id, restore))

    def listed(
        self, owner: Owner, name: str, finished: bool, limit: int = -1, offset: int = 0
    ) -> list[Listed]:
        """The latest first."""
        rows = self._database.run(
            "SELECT id, summary, imported, updated FROM matches "
            "WHERE owner = ? AND game = ? AND finished = ? AND NOT damaged AND json_valid(summary) "
            "ORDER BY updated DESC LIMIT ? OFFSET ?",
            *(owner.id, name, finished, limit, offset),
        )
        return [
            Listed(id, name, json.loads(summary), finished, bool(imported), updated)
            for id, summary, imported, updated in rows
        ]

    def set_aside(self, id: str) -> None:
        """A damaged match leaves the lists, and stays in the file as it is."""
        self._database.run("UPDATE matches SET damaged = 1 WHERE id = ?", id)
