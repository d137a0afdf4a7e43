"""Whose matches they are: a browser's token names an owner, and so does a recovery code."""

import hashlib
import re
import secrets
import unicodedata

from cinco.store.database import Database, StoreError
from cinco.store.values import Values

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no I, L, O or U to misread
_MISREAD = str.maketrans("ILO", "110")
_CODE_LENGTH = 16


class Owner(Values):
    _table = "owner_values"

    def __init__(self, database: Database, id: int, code: str) -> None:
        self._database, self.id, self.code = database, id, code


class Owners:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of_browser(self, token: str) -> Owner:
        """A token not seen before gets a new owner."""
        sql = "SELECT id, code FROM owners JOIN browsers ON owner = id WHERE token_hash = ?"
        with self._database.transaction():
            if rows := self._database.run(sql, _hashed(token)):
                return Owner(self._database, *rows[0])
            owner = self.new()
            self._database.run("REPLACE INTO browsers VALUES (?, ?)", _hashed(token), owner.id)
        return owner

    def of_code(self, typed: object) -> Owner:
        """Whatever the code's case, spaces and dashes."""
        text = unicodedata.normalize("NFKC", typed[:100]) if isinstance(typed, str) else ""
        code = _grouped(re.sub(r"[\W_]", "", text.upper()).translate(_MISREAD))
        rows = self._database.run("SELECT id, code FROM owners WHERE code = ?", code)
        if not rows:
            raise StoreError("unknown_code")
        return Owner(self._database, *rows[0])

    def new(self) -> Owner:
        code = _grouped("".join(secrets.choice(_ALPHABET) for _ in range(_CODE_LENGTH)))
        id = self._database.insert("INSERT INTO owners (code) VALUES (?)", code)
        return Owner(self._database, id, code)

    def with_matches(self) -> list[Owner]:
        """Whoever played last comes first."""
        rows = self._database.run(
            "SELECT owner, code FROM matches JOIN owners ON owners.id = owner "
            "GROUP BY owner ORDER BY max(updated) DESC"
        )
        return [Owner(self._database, *row) for row in rows]

    def recover(self, token: str, code: object) -> Owner:
        """Joins a browser to the code's owner. What it had saved meanwhile comes along."""
        with self._database.transaction():
            heir, former = self.of_code(code), self.of_browser(token)
            for sql in (
                "UPDATE browsers SET owner = ? WHERE owner = ?",
                "UPDATE matches SET owner = ? WHERE owner = ?",
                "UPDATE OR IGNORE owner_values SET id = ? WHERE id = ?",
            ):
                self._database.run(sql, heir.id, former.id)
        return heir


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _grouped(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))
