"""Passes, which let a guest's browser in without the access key, for as long as their reason holds.

A browser has one pass, which may have been given for several things. Whether each still holds is
worked out from the invitations, matches and classes as they are now.
"""

import time
from typing import Literal

from cinco.store.database import Database
from cinco.store.invitations import LASTS_SECONDS

Reason = Literal["invitation", "match", "class", "pupil"]

AFTER_MATCH_SECONDS = 7 * 24 * 3600  # for its review, and for a rematch
DOORSTEP_SECONDS = 24 * 3600  # in which somebody with a class's code can join
_ENDED = "ended"  # the subject of a pass that was ended outright

# The condition for a row of `passes` still to hold, where the first parameter is the time.
# A host, who has seat 0, ends a finished match's pass by deleting the match.
_HOLDS = f"""CASE reason
    WHEN 'invitation' THEN EXISTS (
        SELECT 1 FROM invitations
        WHERE token = subject AND match IS NULL AND updated >= ?1 - {LASTS_SECONDS})
    WHEN 'match' THEN EXISTS (
        SELECT 1 FROM matches JOIN seats USING (id)
        WHERE id = subject AND seat = 0 AND NOT hidden AND NOT damaged
        AND (NOT finished OR updated >= ?1 - {AFTER_MATCH_SECONDS}))
    WHEN 'class' THEN issued >= ?1 - {DOORSTEP_SECONDS}
        AND EXISTS (SELECT 1 FROM classes WHERE code = subject)
    WHEN 'pupil' THEN EXISTS (SELECT 1 FROM pupils WHERE owner = subject)
END"""


class Passes:
    """The store's passes, each known by a hash of the token in its browser's cookie."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def grant(self, token_hash: str, reason: Reason, subject: object) -> None:
        """Give a pass for one more thing, and forget the passes that ended long ago.

        `subject` is an invitation's token, a match's id, a class's code or a pupil's owner's id.
        """
        now = time.time()
        with self._database.transaction():
            sql = f"DELETE FROM passes WHERE issued < ?1 - {LASTS_SECONDS} AND NOT {_HOLDS}"
            self._database.run(sql, now)
            sql = "REPLACE INTO passes VALUES (?, ?, ?, ?)"
            self._database.run(sql, token_hash, reason, str(subject), now)

    def reasons(self, token_hash: str) -> set[Reason]:
        """Return the kinds of thing for which a pass still holds, or none if it has ended."""
        sql = f"SELECT reason FROM passes WHERE token_hash = ?2 AND {_HOLDS}"
        return {reason for (reason,) in self._database.run(sql, time.time(), token_hash)}

    def last_reason(self, token_hash: str) -> Reason | None:
        """Return what a pass was last given for, even if it has ended, or None if it is unknown."""
        sql = "SELECT reason FROM passes WHERE token_hash = ? ORDER BY issued DESC, rowid DESC"
        rows = self._database.run(sql, token_hash)
        return rows[0][0] if rows else None

    def carry_over(self, match: str, rematch: str) -> None:
        """Give a pass for a rematch to each browser whose pass for the match still holds."""
        self._database.run(
            "REPLACE INTO passes SELECT token_hash, reason, ?3, ?1 FROM passes "
            f"WHERE reason = 'match' AND subject = ?2 AND {_HOLDS}",
            time.time(),
            match,
            rematch,
        )

    def move(self, reason: Reason, old: object, new: object) -> None:
        """Make the passes that were given for one subject stand for another."""
        sql = "UPDATE OR REPLACE passes SET subject = ? WHERE reason = ? AND subject = ?"
        self._database.run(sql, str(new), reason, str(old))

    def end(self, reason: Reason, subject: object) -> None:
        """End the passes for a subject for good, keeping only enough to tell their holders why."""
        self.move(reason, subject, _ENDED)
