"""Classes: a teacher, a code, and pupils who joined under a name."""

import time
from typing import NamedTuple

from cinco.store.database import Database, StoreError, new_code
from cinco.store.owners import Owner, read_code

MAX_PUPILS = 60  # in a class
MAX_CLASSES = 20  # of a teacher
_CODE_GROUPS = 2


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
    joined: float  # in seconds since 1970
    match: str | None  # the id of the one at which the teacher last seated them


class Classes:
    """The store's classes and their pupils."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, teacher: Owner, name: str) -> Class:
        """Create a class with a new code, or raise StoreError if the teacher has too many."""
        if len(self.taught_by(teacher)) >= MAX_CLASSES:
            raise StoreError("many_classes", most=MAX_CLASSES)
        code = new_code(_CODE_GROUPS)
        sql = "INSERT INTO classes VALUES (NULL, ?, ?, ?)"
        class_id = self._database.insert(sql, code, teacher.id, name)
        return Class(class_id, code, teacher.id, name)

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
        rows = self._database.run(
            "SELECT owner, code, name, joined, match FROM pupils JOIN owners ON id = owner "
            "WHERE class = ? ORDER BY joined",
            group.id,
        )
        return [
            Pupil(Owner(self._database, owner_id, code), name, joined, match)
            for owner_id, code, name, joined, match in rows
        ]

    def join(self, group: Class, owner: Owner, name: str) -> None:
        """Make the owner a pupil of a class under `name`, taking them out of any other.

        Joining the same class again only changes the name. A full class, or a name that another
        pupil has in any letter case, raises StoreError.
        """
        others = [pupil for pupil in self.pupils(group) if pupil.owner.id != owner.id]
        if len(others) >= MAX_PUPILS:
            raise StoreError("class_full", most=MAX_PUPILS)
        if name.casefold() in (pupil.name.casefold() for pupil in others):
            raise StoreError("name_taken")
        if self.attended_by(owner) == group:
            self._database.run("UPDATE pupils SET name = ? WHERE owner = ?", name, owner.id)
            return
        self.leave(owner.id)
        sql = "INSERT INTO pupils VALUES (?, ?, ?, ?, NULL)"
        self._database.run(sql, owner.id, group.id, name, time.time())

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

    def leave(self, owner: int) -> None:
        """Take the owner with this id out of their class, if they are in one.

        Their name goes from the class's matches too, which stay with those who played them.
        """
        sql = "UPDATE seats SET name = '', class = NULL WHERE owner = ? AND class IS NOT NULL"
        self._database.run(sql, owner)
        self._database.run("DELETE FROM pupils WHERE owner = ?", owner)

    def delete(self, group: Class) -> None:
        """Delete a class, after making each of its pupils leave."""
        for pupil in self.pupils(group):
            self.leave(pupil.owner.id)
        self._database.run("DELETE FROM classes WHERE id = ?", group.id)

    def _classes(self, condition: str, value: object) -> list[Class]:
        """List the classes that meet an SQL condition with one parameter, the oldest first."""
        sql = f"SELECT id, code, owner, name FROM classes WHERE {condition} ORDER BY id"
        return [Class(*row) for row in self._database.run(sql, value)]
