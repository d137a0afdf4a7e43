"""News of a match that somebody else began or ended, kept until its player has heard it."""

from typing import Literal, NamedTuple

from cinco.store.database import Database
from cinco.store.owners import Owner

Reason = Literal["paired", "guest", "rematch", "called_off"]


class Summons(NamedTuple):
    """What an owner is to be told of one match."""

    match: str
    game: str
    reason: Reason
    friend: str | None  # the other person's name, if the rival is one


class Summonses:
    """The store's summonses. An owner has at most one for each match."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def send(self, owner: int, match: str, reason: Reason) -> None:
        """Keep news of a match for the owner with this id. A new pairing replaces older ones."""
        if reason == "paired":
            self._database.run("DELETE FROM summons WHERE owner = ? AND reason = ?", owner, reason)
        self._database.run("REPLACE INTO summons VALUES (?, ?, ?)", owner, match, reason)

    def latest_for(self, owner: Owner) -> Summons | None:
        """Return the owner's latest news that is still true, or None."""
        rows = self._database.run(
            "SELECT summons.id, game, reason, CAST(other.name AS TEXT) "
            "FROM summons JOIN matches USING (id) "
            "LEFT JOIN seats other ON other.id = summons.id AND other.owner != summons.owner "
            "WHERE summons.owner = ? AND (reason = 'called_off' OR NOT (finished OR damaged)) "
            "ORDER BY summons.rowid DESC LIMIT 1",
            owner.id,
        )
        return Summons(*rows[0]) if rows else None

    def dismiss(self, owner: Owner, match: str) -> None:
        """Forget the owner's news of a match, which they have heard."""
        sql = "FROM summons WHERE owner = ? AND id = ?"
        if self._database.run(f"SELECT 1 {sql}", owner.id, match):  # most often nothing is written
            self._database.run(f"DELETE {sql}", owner.id, match)
