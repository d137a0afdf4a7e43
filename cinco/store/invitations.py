"""Invitations to a match between two people. The match is made when one is taken up."""

import json
import secrets
import time
from typing import NamedTuple

from cinco.core.documents import Json, compact
from cinco.store.database import Database
from cinco.store.owners import Owner

LASTS_SECONDS = 30 * 24 * 3600
BY_GUEST = "by_guest"  # in an invitation's setup: a guest made it, so it gives nobody a pass
_LONGEST_TYPED_TOKEN = 100
_PUNCTUATION = " .,;:!?)»\"'"


class Invitation(NamedTuple):
    """One owner's offer to play a game with whoever has the token."""

    token: str  # random, so that it tells nothing of its sender
    owner: int
    game: str
    setup: Json  # what is to be played
    match: str | None  # the match's id, once the invitation is taken up


class Invitations:
    """The store's invitations. Each expires 30 days after it was last offered."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def open_of(self, owner: Owner, game: str) -> Invitation | None:
        """Return the owner's one invitation to a game that nobody has taken up, or None."""
        return self._find("owner = ? AND game = ? AND match IS NULL", owner.id, game)

    def named(self, token: str) -> Invitation | None:
        """Return the invitation with this token, or None if there is none or it has expired.

        The token's case is ignored, and so is any punctuation that a message put around it.
        """
        cleaned = token[:_LONGEST_TYPED_TOKEN].strip(_PUNCTUATION).lower()
        return self._find("token = ?", cleaned)

    def offer(self, owner: Owner, game: str, setup: Json) -> str:
        """Open the owner's invitation to a game with this setup, and return its token.

        If one is open already it keeps its token, takes the new setup and starts its 30 days again.
        """
        now = time.time()
        with self._database.transaction():
            self._database.run("DELETE FROM invitations WHERE updated < ?", now - LASTS_SECONDS)
            known = self.open_of(owner, game)
            token = known.token if known else secrets.token_hex(16)
            sql = "REPLACE INTO invitations VALUES (?, ?, ?, ?, NULL, ?)"
            self._database.run(sql, token, owner.id, game, compact(setup), now)
        return token

    def take_up(self, token: str, match: str) -> None:
        """Note that an invitation was accepted, and the id of the match that it led to."""
        self._database.run("UPDATE invitations SET match = ? WHERE token = ?", match, token)

    def withdraw(self, owner: Owner, game: str) -> None:
        """Delete the owner's open invitation to a game, if there is one."""
        sql = "DELETE FROM invitations WHERE owner = ? AND game = ? AND match IS NULL"
        self._database.run(sql, owner.id, game)

    def _find(self, condition: str, *values: object) -> Invitation | None:
        """Return an unexpired invitation that meets an SQL condition, or None."""
        sql = f"SELECT token, owner, game, setup, match FROM invitations WHERE {condition}"
        oldest = time.time() - LASTS_SECONDS
        rows = self._database.run(f"{sql} AND updated >= ?", *values, oldest)
        try:
            token, owner, game, setup, match = rows[0]
            return Invitation(token, owner, game, dict(json.loads(setup)), match)
        except (IndexError, ValueError, TypeError):  # none, or a damaged one
            return None
