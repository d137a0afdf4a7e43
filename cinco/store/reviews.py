"""The queue of reviews. It is the finished matches that have none, so no restart can lose it."""

import time
from typing import NamedTuple

from cinco.store.database import Database
from cinco.store.matches import GameType
from cinco.store.owners import Owner
from cinco.store.saved import DAMAGED, Saved
from cinco.store.values import seat_key

SUMMARY = "review"  # the name of the value that each seat has once it is reviewed
FAILED = "review.failed"  # the key that keeps a match out of the queue

# The two people at one device are left out, since neither has progress of their own. A pupil's
# match stays in the queue when it is deleted, so that deleting it hides nothing from the teacher.
_NEXT = f"""
SELECT matches.id, coalesce(mine.seat, 0), owners.id, owners.code
FROM matches LEFT JOIN seats mine ON mine.id = matches.id
JOIN owners ON owners.id = coalesce(mine.owner, matches.owner)
LEFT JOIN pupils ON pupils.owner = owners.id AND updated >= joined
WHERE game = ? AND finished AND updated <= ? AND damaged != {DAMAGED}
AND NOT EXISTS (
    SELECT 1 FROM match_values WHERE id = matches.id AND key IN (
        '{FAILED}', CASE WHEN mine.seat THEN '{seat_key(SUMMARY, 1)}' ELSE '{SUMMARY}' END
    )
)
AND NOT EXISTS (SELECT 1 FROM seats WHERE id = mine.id AND seat != mine.seat AND owner = mine.owner)
AND (pupils.owner IS NOT NULL OR (NOT damaged AND mine.hidden IS NOT 1))
ORDER BY pupils.owner IS NULL, updated DESC LIMIT 1
"""


class Unreviewed(NamedTuple):
    """One person's seat at a finished match."""

    saved: Saved  # not the object that the match's tabs share
    seat: int
    owner: Owner


def next_unreviewed(database: Database, kind: GameType, least_age: float) -> Unreviewed | None:
    """Return the next seat to review, or None: pupils' first, and the latest first among those.

    A match that ended less than `least_age` seconds ago is left for later.
    """
    rows = database.run(_NEXT, kind.name, time.time() - least_age)
    if not rows:
        return None
    id, seat, owner, code = rows[0]
    return Unreviewed(Saved(database, id, kind.restore), seat, Owner(database, owner, code))
