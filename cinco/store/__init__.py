"""Saved matches of any game, in one SQLite file. See docs/saves.md.

Start with `schema.sql`, for the tables, and `database`, for transactions and backups; `locking`
keeps other processes out, `syncing` waits for the disk, and `salvage` copies what is readable out
of a damaged file. Then read `values` (JSON kept by key), `owners`
(whose matches they are), `saved` (one match's journal) and `matches` (an owner's lists).
`invitations` and `classes` bring two people to a match, and `summons` tells them so. `access` keeps
the server's key, and `passes` lets guests in without it. `Store`, here, holds them all together.
"""

import json
from pathlib import Path
from typing import Any

from cinco.coach.progress import Progress
from cinco.core.documents import compact
from cinco.core.folders import data_folder
from cinco.store.classes import Class, Classes, Pupil
from cinco.store.database import DamagedStore, Database, StoreError
from cinco.store.invitations import Invitations
from cinco.store.matches import GameType, Listed, Matches
from cinco.store.owners import Owner, Owners
from cinco.store.passes import Passes
from cinco.store.saved import DamagedMatch, Game, Saved, Seat, UnknownMatch
from cinco.store.summons import Summonses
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
_LONGEST_REPLY_KEPT = 2_000  # characters of JSON


class Store:
    """The owners, matches, invitations and classes in one file, which opens when first used."""

    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        self.owners = Owners(self.database)
        self.matches = Matches(self.database)
        self.invitations = Invitations(self.database)
        self.passes = Passes(self.database)
        self.classes = Classes(self.database, self.passes)
        self.summonses = Summonses(self.database)

    def recover(self, token: str, code: object) -> bool:
        """Hand a browser, and all that it had saved, to the owner of a recovery code.

        Two pupils are never joined, since the first has only left a shared computer open: the
        browser then changes hands, and each keeps what is theirs.

        Return True, or False if the browser with this `token` was that owner's already. A code that
        names nobody, or an owner who has nothing in the store, raises StoreError.
        """
        with self.database.transaction():
            heir = self.owners.of_code(code)
            former = self.owners.of_browser(token)
            if heir.id == former.id:
                return False
            if not self.owners.is_in_use(heir):
                raise StoreError("unknown_code")
            if self.classes.as_pupil(former) and self.classes.as_pupil(heir):
                self.owners.hand_over(token, heir)
                return True
            Progress(heir).join(Progress(former).export())
            self.classes.add_results(heir, former)
            self.classes.add_results(former, heir)
            self.passes.move("pupil", former.id, heir.id)
            self.matches.join(former, heir)
            self.owners.join(former, heir)
        return True

    def receipt(self, message: str) -> list[Any]:
        """Look up a message by its id: return `[reply]` if it was applied already, else `[]`.

        The reply is None if it was too long to keep, or is damaged.
        """
        rows = self.database.run("SELECT value FROM receipts WHERE message = ?", message)
        try:
            return [json.loads(value) for (value,) in rows]
        except (ValueError, TypeError):  # damaged, but it was applied all the same
            return [None]

    def keep_receipt(self, message: str, reply: Any) -> None:
        """Note that the message with this id was applied, so that it is not applied again.

        Only the latest 50,000 receipts are kept, and a long reply is kept as None.
        """
        written = compact(reply)
        if len(written) > _LONGEST_REPLY_KEPT:
            written = "null"
        sql = "INSERT INTO receipts (message, value) VALUES (?, ?)"
        number = self.database.insert(sql, message, written)
        self.database.run("DELETE FROM receipts WHERE number <= ?", number - _RECEIPTS_KEPT)


_stores: dict[Path, Store] = {}


def open_store() -> Store:
    """Return the store in the user's data folder. The whole process shares the one object."""
    path = data_folder() / "matches.sqlite3"
    # Of threads that ask at once, all must get the same one, since it has the lock.
    return _stores.get(path) or _stores.setdefault(path, Store(path))
