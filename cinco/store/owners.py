"""Whose matches they are: a browser's token names an owner, and so does a recovery code."""

import hashlib
import re
import unicodedata

from cinco.store.database import Database, StoreError, new_code
from cinco.store.values import Values

_MISREAD = str.maketrans("ILO", "110")
_OWNED = ("browsers", "seats", "invitations", "classes", "pupils")
_HEIR = "heir"  # the key of the id that an owner was joined to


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
        """Whatever the code's case, spaces and dashes. A joined owner's code names the heir."""
        rows = self._database.run("SELECT id, code FROM owners WHERE code = ?", read_code(typed))
        if not rows:
            raise StoreError("unknown_code")
        owner = Owner(self._database, *rows[0])
        heir = self._database.run("SELECT id, code FROM owners WHERE id = ?", owner.get(_HEIR))
        return Owner(self._database, *heir[0]) if heir else owner

    def new(self) -> Owner:
        code = new_code()
        id = self._database.insert("INSERT INTO owners (code) VALUES (?)", code)
        return Owner(self._database, id, code)

    def with_matches(self) -> list[Owner]:
        """Whoever played last comes first."""
        rows = self._database.run(
            "SELECT owners.id, code FROM matches LEFT JOIN seats USING (id) "
            "JOIN owners ON owners.id = coalesce(seats.owner, matches.owner) "
            "WHERE NOT damaged AND hidden IS NOT 1 GROUP BY owners.id ORDER BY max(updated) DESC"
        )
        return [Owner(self._database, *row) for row in rows]

    def with_values(self, prefix: str) -> list[Owner]:
        """Those that keep a value whose key starts so, and were not joined to another."""
        rows = self._database.run(
            "SELECT DISTINCT id, code FROM owners JOIN owner_values USING (id) "
            "WHERE substr(key, 1, ?) = ? AND id NOT IN (SELECT id FROM owner_values WHERE key = ?)",
            *(len(prefix), prefix, _HEIR),
        )
        return [Owner(self._database, *row) for row in rows]

    def join(self, former: Owner, heir: Owner) -> None:
        """The former's browsers, values, codes, seats and classes become the heir's."""
        for sql in (
            *(f"UPDATE OR IGNORE {table} SET owner = ? WHERE owner = ?" for table in _OWNED),
            "UPDATE OR IGNORE owner_values SET id = ? WHERE id = ?",
            f"UPDATE owner_values SET value = ? WHERE key = '{_HEIR}' AND value = ?",
        ):
            self._database.run(sql, heir.id, former.id)
        self._database.run("DELETE FROM pupils WHERE owner = ?", former.id)
        former.set(_HEIR, heir.id)

    def is_in_use(self, owner: Owner) -> bool:
        sql = (
            "SELECT 1 FROM matches WHERE owner = ?1 UNION SELECT 1 FROM browsers WHERE owner = ?1 "
            "UNION SELECT 1 FROM owner_values WHERE id = ?1"
        )
        return bool(self._database.run(sql, owner.id))


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def read_code(typed: object) -> str:
    text = unicodedata.normalize("NFKC", typed[:100]) if isinstance(typed, str) else ""
    code = re.sub(r"[\W_]", "", text.upper()).translate(_MISREAD)
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))
