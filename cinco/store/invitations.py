"""Invitations to a match between two people. The match is made when one is taken up."""

import json
import secrets
import time
from typing import NamedTuple

from cinco.core.documents import Json, compact
from cinco.store.database import Database
from cinco.store.owners import Owner

LASTS_SECONDS = 30 * 24 * 3600


class Invitation(NamedTuple):
    token: str  # random, so that it tells nothing of its sender
    owner: int
    game: str
    setup: Json
    match: str | None


class Invitations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open_of(self, owner: Owner, game: str) -> Invitation | None:
        """An owner has at most one of each game that nobody has taken up."""
        return self._one("owner = ? AND game = ? AND match IS NULL", owner.id, game)

    def named(self, token: str) -> Invitation | None:
        """Whatever its case, and any punctuation that a message put after it."""
        return self._one("token = ?", token[:100].strip(" .,;:!?)»\"'").lower())

    def offer(self, owner: Owner, game: str, setup: Json) -> str:
        """The token of the owner's open invitation, which is now to this setup."""
        now = time.time()
        with self._database.transaction():
            self._database.run("DELETE FROM invitations WHERE updated < ?", now - LASTS_SECONDS)
            known = self.open_of(owner, game)
            token = known.token if known else secrets.token_hex(16)
            sql = "REPLACE INTO invitations VALUES (?, ?, ?, ?, NULL, ?)"
            self._database.run(sql, token, owner.id, game, compact(setup), now)
        return token

    def take_up(self, token: str, match: str) -> None:
        self._database.run("UPDATE invitations SET match = ? WHERE token = ?", match, token)

    def withdraw(self, owner: Owner, game: str) -> None:
        sql = "DELETE FROM invitations WHERE owner = ? AND game = ? AND match IS NULL"
        self._database.run(sql, owner.id, game)

    def _one(self, condition: str, *values: object) -> Invitation | None:
        sql = f"SELECT token, owner, game, setup, match FROM invitations WHERE {condition}"
        rows = self._database.run(f"{sql} AND updated >= ?", *values, time.time() - LASTS_SECONDS)
        try:
            token, owner, game, setup, match = rows[0]
            return Invitation(token, owner, game, dict(json.loads(setup)), match)
        except (IndexError, ValueError, TypeError):  # none, or a damaged one
            return None
