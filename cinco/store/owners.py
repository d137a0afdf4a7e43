"""Whose matches they are: a browser's token names an owner, and so does a recovery code."""

import hashlib
import json
import re
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from cinco.core.documents import compact
from cinco.store.database import CODE_GROUP_LENGTH, Database, StoreError, new_code
from cinco.store.values import Values

_MISREAD = str.maketrans(
    "ILO", "110"
)  # letters that no code has, and the digits that they look like
# The tables with an owner, but for `matches`.
_OWNED = (
    "browsers",
    "regulars",
    "seats",
    "summons",
    "invitations",
    "classes",
    "pupils",
    "standings",
)
_HEIR = "heir"  # the key under which a joined owner keeps the id of the one that took over
_LONGEST_TYPED_CODE = 100


class Owner(Values):
    """A person with things in the store: their id, their recovery `code`, and their values."""

    _table = "owner_values"

    def __init__(self, database: Database, id: int, code: str) -> None:
        self._database = database
        self.id = id
        self.code = code

    def digest(self, prefix: str, stamp: str, work_out: Callable[[], Any]) -> Any:
        """Return what `work_out` makes of the values whose keys start with `prefix`, as JSON.

        The answer is kept, so `work_out` is called again only once one of those values, or the
        `stamp`, has changed.
        """
        sql = "SELECT value FROM digests WHERE id = ? AND prefix = ? AND stamp = ?"
        with self._database.transaction(durable=False):
            for (kept,) in self._database.run(sql, self.id, prefix, stamp):
                with suppress(ValueError, TypeError):
                    return json.loads(kept)
            written = compact(work_out())
            sql = "REPLACE INTO digests VALUES (?, ?, ?, ?)"
            self._database.run(sql, self.id, prefix, stamp, written)
        return json.loads(written)


class Regular(NamedTuple):
    """Somebody who has stepped aside at a shared browser."""

    owner: Owner
    name: str | None  # in their class, if they are in one
    seen: float  # when they stepped aside, in seconds since 1970


class Owners:
    """The store's owners, found by a browser's token or by a recovery code."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of_browser(self, token: str) -> Owner:
        """Return the owner that a browser's token names, creating one for a new token."""
        with self._database.transaction():
            if known := self.find_by_browser(token):
                return known
            owner = self.new()
            self._database.run("REPLACE INTO browsers VALUES (?, ?)", _hash_token(token), owner.id)
        return owner

    def find_by_browser(self, token: str) -> Owner | None:
        """Return the owner that a browser's token names, or None if the token is new."""
        sql = "SELECT id, code FROM owners JOIN browsers ON owner = id WHERE token_hash = ?"
        rows = self._database.run(sql, _hash_token(token))
        return Owner(self._database, *rows[0]) if rows else None

    def hand_over(self, token: str, owner: Owner) -> None:
        """Make a browser name another owner, and join nothing of the two.

        The one before becomes a regular of that browser, unless they have nothing to come back to.
        """
        browser = _hash_token(token)
        with self._database.transaction():
            former = self.of_browser(token)
            if self.has_anything(former):
                sql = "REPLACE INTO regulars VALUES (?, ?, ?)"
                self._database.run(sql, browser, former.id, time.time())
            sql = "DELETE FROM regulars WHERE token_hash = ? AND owner = ?"
            self._database.run(sql, browser, owner.id)
            self._database.run("REPLACE INTO browsers VALUES (?, ?)", browser, owner.id)

    def regulars_of(self, token: str) -> list[Regular]:
        """List those who have stepped aside at a browser, the latest first."""
        rows = self._database.run(
            "SELECT id, code, name, seen FROM regulars JOIN owners ON id = regulars.owner "
            "LEFT JOIN pupils USING (owner) WHERE token_hash = ?1 "
            "AND id NOT IN (SELECT owner FROM browsers WHERE token_hash = ?1) ORDER BY seen DESC",
            _hash_token(token),
        )
        return [Regular(Owner(self._database, id, code), *rest) for id, code, *rest in rows]

    def of_code(self, typed: object) -> Owner:
        """Return the owner with this recovery code, whatever its case, spaces and dashes.

        If that owner was joined to another, the other is returned. An unknown code raises
        StoreError.
        """
        rows = self._database.run("SELECT id, code FROM owners WHERE code = ?", read_code(typed))
        if not rows:
            raise StoreError("unknown_code")
        owner = Owner(self._database, *rows[0])
        heir = self._database.run("SELECT id, code FROM owners WHERE id = ?", owner.get(_HEIR))
        return Owner(self._database, *heir[0]) if heir else owner

    def new(self) -> Owner:
        """Create and return an owner with a new recovery code, and no browser yet."""
        code = new_code()
        id = self._database.insert("INSERT INTO owners (code) VALUES (?)", code)
        return Owner(self._database, id, code)

    def with_matches(self) -> list[Owner]:
        """List the owners who have a match in their lists, starting with whoever played last."""
        rows = self._database.run(
            "SELECT owners.id, code FROM matches LEFT JOIN seats USING (id) "
            "JOIN owners ON owners.id = coalesce(seats.owner, matches.owner) "
            "WHERE NOT damaged AND hidden IS NOT 1 GROUP BY owners.id ORDER BY max(updated) DESC"
        )
        return [Owner(self._database, *row) for row in rows]

    def with_values(self, prefix: str) -> list[Owner]:
        """List the owners with a value whose key starts so, but for those joined to another."""
        rows = self._database.run(
            "SELECT DISTINCT id, code FROM owners JOIN owner_values USING (id) "
            "WHERE substr(key, 1, ?) = ? AND id NOT IN (SELECT id FROM owner_values WHERE key = ?)",
            len(prefix),
            prefix,
            _HEIR,
        )
        return [Owner(self._database, *row) for row in rows]

    def join(self, former: Owner, heir: Owner) -> None:
        """Give the former owner's browsers, values, seats, invitations and classes to the heir.

        The former's recovery code names the heir from then on. Where both have a value under one
        key, the heir's stays. Matches are moved by `Matches.join`.
        """
        statements = [f"UPDATE OR IGNORE {table} SET owner = ? WHERE owner = ?" for table in _OWNED]
        statements.append("UPDATE OR IGNORE owner_values SET id = ? WHERE id = ?")
        # Those who were joined to the former owner earlier now point at the heir.
        statements.append(f"UPDATE owner_values SET value = ? WHERE key = '{_HEIR}' AND value = ?")
        for sql in statements:
            self._database.run(sql, heir.id, former.id)
        for table in ("regulars", "return_codes"):
            self._database.run(f"DELETE FROM {table} WHERE owner = ?", former.id)
        former.set(_HEIR, heir.id)

    def is_in_use(self, owner: Owner) -> bool:
        """Say whether the owner has a browser, or anything else, in the store."""
        has_a_browser = self._database.run("SELECT 1 FROM browsers WHERE owner = ?", owner.id)
        return bool(has_a_browser) or self.has_anything(owner)

    def has_anything(self, owner: Owner) -> bool:
        """Say whether the owner has a match, a seat, a class or a value."""
        tables = ("matches", "seats", "classes", "pupils")
        selects = [f"SELECT 1 FROM {table} WHERE owner = ?1" for table in tables]
        selects.append("SELECT 1 FROM owner_values WHERE id = ?1")
        return bool(self._database.run(" UNION ALL ".join(selects) + " LIMIT 1", owner.id))


def _hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def read_code(typed: object) -> str:
    """Return a typed code as the store writes it: in capitals, in groups of four with dashes.

    Spaces and punctuation are dropped, I and L are read as 1, and O as 0. Anything but text gives
    an empty string.
    """
    if not isinstance(typed, str):
        return ""
    text = unicodedata.normalize("NFKC", typed[:_LONGEST_TYPED_CODE]).upper()
    code = re.sub(r"[\W_]", "", text).translate(_MISREAD)
    starts = range(0, len(code), CODE_GROUP_LENGTH)
    return "-".join(code[start : start + CODE_GROUP_LENGTH] for start in starts)
