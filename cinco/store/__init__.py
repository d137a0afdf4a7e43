"""Saved matches of any game, in one SQLite file. See docs/saves.md."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from cinco.core.documents import compact
from cinco.core.folders import data_folder
from cinco.store.classes import Class, Classes, Pupil
from cinco.store.database import DamagedStore, Database, StoreError
from cinco.store.invitations import Invitations
from cinco.store.matches import (
    DamagedMatch,
    Game,
    GameType,
    Listed,
    Matches,
    Saved,
    Seat,
    UnknownMatch,
)
from cinco.store.owners import Owner, Owners
from cinco.store.values import seat_key

__all__ = [
    "Class",
    "DamagedMatch",
    "DamagedStore",
    "Game",
    "GameType",
    "Listed",
    "Owner",
    "Pupil",
    "Saved",
    "Seat",
    "Store",
    "StoreError",
    "UnknownMatch",
    "open_store",
    "seat_key",
]

_RECEIPTS_KEPT = 50_000
_LONGEST_REPLY_KEPT = 2_000


class Store:
    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        self.owners = Owners(self.database)
        self.matches = Matches(self.database)
        self.invitations = Invitations(self.database)
        self.classes = Classes(self.database)

    def recover(self, token: str, code: object) -> bool:
        """Joins a browser to the code's owner, with what it had saved. False if it already was."""
        with self.database.transaction():
            heir, former = self.owners.of_code(code), self.owners.of_browser(token)
            if heir.id == former.id:
                return False
            if not self.owners.is_in_use(heir):
                raise StoreError("unknown_code")
            self.matches.join(former, heir)
            self.owners.join(former, heir)
        return True

    def receipt(self, message: str) -> list[Any]:
        """The reply to a message that was already applied, in a list; or an empty list."""
        rows = self.database.run("SELECT value FROM receipts WHERE message = ?", message)
        try:
            return [json.loads(value) for (value,) in rows]
        except (ValueError, TypeError):  # damaged, but it was applied all the same
            return [None]

    def keep_receipt(self, message: str, reply: Any) -> None:
        written = compact(reply)
        number = self.database.insert(
            "INSERT INTO receipts (message, value) VALUES (?, ?)",
            *(message, written if len(written) <= _LONGEST_REPLY_KEPT else "null"),
        )
        self.database.run("DELETE FROM receipts WHERE number <= ?", number - _RECEIPTS_KEPT)


def open_store() -> Store:
    """The user's store, shared by the whole process."""
    return _store_at(data_folder() / "matches.sqlite3")


@cache
def _store_at(path: Path) -> Store:
    return Store(path)
