"""Small JSON values kept by key, beside an owner or a match."""

import json
from contextlib import suppress
from typing import Any, ClassVar

from cinco.core.documents import compact
from cinco.store.database import Database, StoreError

MAX_VALUE_BYTES = 256_000
_LAST_CHARACTER = "\U0010ffff"


class Values:
    """The base of an owner and of a saved match: it keeps JSON values by key, under their `id`."""

    _table: ClassVar[str]
    _database: Database
    id: Any

    def get(self, key: str, default: Any = None) -> Any:
        """Return the value kept under `key`, or `default` if there is none or it is damaged."""
        sql = f"SELECT value FROM {self._table} WHERE id = ? AND key = ?"
        rows = self._database.run(sql, self.id, key)
        try:
            return json.loads(rows[0][0]) if rows else default
        except (ValueError, TypeError):  # a damaged note must not keep its match shut
            return default

    def values_starting_with(self, prefix: str) -> dict[str, Any]:
        """Return the values whose keys start with `prefix`, by the rest of their keys.

        Any that is damaged is left out.
        """
        sql = f"SELECT key, value FROM {self._table} WHERE id = ? AND key >= ? AND key < ?"
        found = {}
        for key, value in self._database.run(sql, self.id, prefix, prefix + _LAST_CHARACTER):
            with suppress(ValueError, TypeError):
                found[key.removeprefix(prefix)] = json.loads(value)
        return found

    def set(self, key: str, value: Any) -> None:
        """Keep a value under `key`, or raise StoreError if its JSON exceeds MAX_VALUE_BYTES."""
        written = compact(value)
        if len(written) > MAX_VALUE_BYTES:
            raise StoreError("too_long")
        self._database.run(f"REPLACE INTO {self._table} VALUES (?, ?, ?)", self.id, key, written)


def seat_key(name: str, seat: int) -> str:
    """Return the key for one seat's value `name` beside a match: seat 0's is the name itself."""
    return f"{name}@{seat}" if seat else name
