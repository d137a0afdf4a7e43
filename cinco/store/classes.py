"""Classes: a teacher, a code, and pupils who joined under a name."""

import time
import unicodedata
from typing import NamedTuple

from cinco.store.database import Database, StoreError, new_code
from cinco.store.owners import Owner, read_code
from cinco.store.passes import Passes

MAX_PUPILS = 60  # in a class
MAX_CLASSES = 20  # of a teacher
RETURN_CODE_SECONDS = 24 * 3600
_CODE_GROUPS = 2
_RETURN_CODE_GROUPS = 3  # so that one is never a class's code too


class Class(NamedTuple):
    """A teacher's class, which pupils join with its code."""

    id: int
    code: str
    teacher: int  # an owner's id
    name: str


class Pupil(NamedTuple):
    """An owner as a member of a class, under the name that they gave there."""

    owner: Owner
    name: str
    match: str | None  # the id of the one at which the teacher last seated them
    since: float  # when they first joined, in seconds since 1970
    won: int  # games of Cinco, while in the class
    lost: int


class Classes:
    """The store's classes and their pupils."""

    def __init__(self, database: Database, passes: Passes) -> None:
        self._database = database
        self._passes = passes

    def create(self, teacher: Owner, name: str) -> Class:
        """Create a class with a new code.

        It raises StoreError if the teacher has too many, or one of that name.
        """
        taught = self.taught_by(teacher)
        if any(_is_same_name(name, group.name) for group in taught):
            raise StoreError("title_taken")
        if len(taught) >= MAX_CLASSES:
            raise StoreError("many_classes", most=MAX_CLASSES)
        code = new_code(_CODE_GROUPS)
        sql = "INSERT INTO classes VALUES (NULL, ?, ?, ?)"
        class_id = self._database.insert(sql, code, teacher.id, name)
        return Class(class_id, code, teacher.id, name)

    def change_code(self, group: Class) -> Class:
        """Give a class a new code, so that the old one admits nobody, and return the class."""
        code = new_code(_CODE_GROUPS)
        self._database.run("UPDATE classes SET code = ? WHERE id = ?", code, group.id)
        self._passes.end("class", group.code)
        return group._replace(code=code)

    def named(self, typed: object) -> Class | None:
        """Return the class with this code, whatever its case, spaces and dashes, or None."""
        found = self._classes("code = ?", read_code(typed))
        return found[0] if found else None

    def taught_by(self, teacher: Owner) -> list[Class]:
        """List a teacher's classes, the oldest first."""
        return self._classes("owner = ?", teacher.id)

    def attended_by(self, owner: Owner) -> Class | None:
        """Return the class in which the owner is a pupil, or None."""
        found = self._classes("id = (SELECT class FROM pupils WHERE owner = ?)", owner.id)
        return found[0] if found else None

    def pupils(self, group: Class) -> list[Pupil]:
        """List the pupils of a class in the order in which they joined."""
        return self._pupils("class = ?", group.id)

    def as_pupil(self, owner: Owner) -> Pupil | None:
        """Return the owner as a pupil of the class that they attend, or None."""
        found = self._pupils("owner = ?", owner.id)
        return found[0] if found else None

    def join(self, group: Class, owner: Owner, name: str) -> None:
        """Make the owner a pupil of a class under `name`, with any record that they had in it.

        It raises StoreError if the owner is a pupil already, unless of this class under this name;
        if the class is full; or if another pupil has the name, whatever its case and accents.
        """
        if pupil := self.as_pupil(owner):
            if self.attended_by(owner) == group and _is_same_name(name, pupil.name):
                return
            raise StoreError("in_a_class", name=pupil.name)
        others = self.pupils(group)
        if len(others) >= MAX_PUPILS:
            raise StoreError("class_full", most=MAX_PUPILS)
        if any(_is_same_name(name, other.name) for other in others):
            raise StoreError("name_taken")
        now = time.time()
        sql = "INSERT INTO pupils VALUES (?, ?, ?, ?, NULL)"
        self._database.run(sql, owner.id, group.id, name, now)
        sql = "INSERT OR IGNORE INTO standings VALUES (?, ?, ?, 0, 0)"
        self._database.run(sql, owner.id, group.id, now)

    def add_results(self, pupil: Owner, other: Owner) -> None:
        """Add to a pupil's record the games that they played as another owner since joining."""
        self._database.run(
            "UPDATE standings SET (won, lost) = ("
            "SELECT won + coalesce(sum(is_win), 0), lost + coalesce(sum(NOT is_win), 0) "
            "FROM results WHERE results.owner = ?2 AND updated >= since) "
            "WHERE (owner, class) IN (SELECT owner, class FROM pupils WHERE owner = ?1)",
            pupil.id,
            other.id,
        )

    def issue_return_code(self, pupil: Pupil) -> str:
        """Return a new code with which a pupil can come back once, within a day, on any browser."""
        code = new_code(_RETURN_CODE_GROUPS)
        sql = "REPLACE INTO return_codes VALUES (?, ?, ?)"
        self._database.run(sql, pupil.owner.id, code, time.time())
        return code

    def returning_with(self, typed: object) -> Pupil | None:
        """Return the pupil whose return code this is, or None if it is unknown, used or too old."""
        found = self._pupils(
            "owner = (SELECT owner FROM return_codes WHERE code = ? AND issued >= ?)",
            read_code(typed),
            time.time() - RETURN_CODE_SECONDS,
        )
        return found[0] if found else None

    def cancel_return_code(self, owner: int) -> None:
        """End the return code of the owner with this id, if they have one."""
        self._database.run("DELETE FROM return_codes WHERE owner = ?", owner)

    def seat(self, group: Class, pupil: Pupil, match: str) -> None:
        """Note that the teacher seated a pupil at a match, which then belongs to the class."""
        self._database.run("UPDATE pupils SET match = ? WHERE owner = ?", match, pupil.owner.id)
        self._database.run("UPDATE seats SET class = ? WHERE id = ?", group.id, match)

    def carry_over(self, match: str, rematch: str) -> None:
        """Put a rematch in the class of the match before it, since it has the same names."""
        self._database.run(
            "UPDATE seats SET class = (SELECT class FROM seats old "
            "WHERE old.id = ? AND old.seat = seats.seat) WHERE id = ?",
            match,
            rematch,
        )
        self._database.run("UPDATE pupils SET match = ? WHERE match = ?", rematch, match)

    def leave(self, owner: int) -> None:
        """Take the owner with this id out of their class, if they are in one.

        Their name goes from the class's matches too, which stay with those who played them, and
        the passes that they had as a pupil end.
        """
        sql = "UPDATE seats SET name = '', class = NULL WHERE owner = ? AND class IS NOT NULL"
        self._database.run(sql, owner)
        self._database.run("DELETE FROM pupils WHERE owner = ?", owner)
        self.cancel_return_code(owner)
        self._passes.end("pupil", owner)

    def delete(self, group: Class) -> None:
        """Delete a class, after making each of its pupils leave."""
        for pupil in self.pupils(group):
            self.leave(pupil.owner.id)
        self._database.run("DELETE FROM standings WHERE class = ?", group.id)
        self._database.run("DELETE FROM classes WHERE id = ?", group.id)
        self._passes.end("class", group.code)

    def _classes(self, condition: str, value: object) -> list[Class]:
        """List the classes that meet an SQL condition with one parameter, the oldest first."""
        sql = f"SELECT id, code, owner, name FROM classes WHERE {condition} ORDER BY id"
        return [Class(*row) for row in self._database.run(sql, value)]

    def _pupils(self, condition: str, *values: object) -> list[Pupil]:
        """List the pupils who meet an SQL condition, in the order in which they joined."""
        rows = self._database.run(
            "SELECT owner, code, name, match, since, won, lost FROM pupils "
            "JOIN standings USING (owner, class) JOIN owners ON id = owner "
            f"WHERE {condition} ORDER BY joined",
            *values,
        )
        return [Pupil(Owner(self._database, id, code), *rest) for id, code, *rest in rows]


def _is_same_name(first: str, second: str) -> bool:
    """Say whether two names differ in nothing but case and acute accents. An ñ is no n."""

    def fold(name: str) -> str:
        letters = unicodedata.normalize("NFD", name.casefold())
        return letters.replace("\N{COMBINING ACUTE ACCENT}", "")

    return fold(first) == fold(second)
