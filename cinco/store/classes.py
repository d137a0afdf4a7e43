"""Classes: a teacher, a code, and pupils who joined under a name."""

import time
from typing import NamedTuple

from cinco.store.database import Database, StoreError, new_code
from cinco.store.owners import Owner, read_code

MAX_PUPILS, MAX_CLASSES = 60, 20  # in a class, and of a teacher
_CODE_GROUPS = 2


class Class(NamedTuple):
    id: int
    code: str
    teacher: int
    name: str


class Pupil(NamedTuple):
    owner: Owner
    name: str
    joined: float
    match: str | None


class Classes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, teacher: Owner, name: str) -> Class:
        if len(self.taught_by(teacher)) >= MAX_CLASSES:
            raise StoreError("many_classes", most=MAX_CLASSES)
        code, sql = new_code(_CODE_GROUPS), "INSERT INTO classes VALUES (NULL, ?, ?, ?)"
        return Class(self._database.insert(sql, code, teacher.id, name), code, teacher.id, name)

    def named(self, typed: object) -> Class | None:
        """By its code, whatever its case, spaces and dashes."""
        return next(iter(self._classes("code = ?", read_code(typed))), None)

    def taught_by(self, teacher: Owner) -> list[Class]:
        return self._classes("owner = ?", teacher.id)

    def attended_by(self, owner: Owner) -> Class | None:
        found = self._classes("id = (SELECT class FROM pupils WHERE owner = ?)", owner.id)
        return next(iter(found), None)

    def pupils(self, group: Class) -> list[Pupil]:
        rows = self._database.run(
            "SELECT owner, code, name, joined, match FROM pupils JOIN owners ON id = owner "
            "WHERE class = ? ORDER BY joined",
            group.id,
        )
        return [Pupil(Owner(self._database, id, code), *rest) for id, code, *rest in rows]

    def join(self, group: Class, owner: Owner, name: str) -> None:
        """A pupil is in one class at a time. Joining the same one again changes the name."""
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
        self._database.run("UPDATE pupils SET match = ? WHERE owner = ?", match, pupil.owner.id)
        self._database.run("UPDATE seats SET class = ? WHERE id = ?", group.id, match)

    def carry_over(self, match: str, rematch: str) -> None:
        """A rematch has the same names, and so belongs to the same class."""
        self._database.run(
            "UPDATE seats SET class = (SELECT class FROM seats old "
            "WHERE old.id = ? AND old.seat = seats.seat) WHERE id = ?",
            *(match, rematch),
        )

    def leave(self, owner: int) -> None:
        """The name goes from the class's matches too, which stay with those who played them."""
        sql = "UPDATE seats SET name = '', class = NULL WHERE owner = ? AND class IS NOT NULL"
        self._database.run(sql, owner)
        self._database.run("DELETE FROM pupils WHERE owner = ?", owner)

    def delete(self, group: Class) -> None:
        for pupil in self.pupils(group):
            self.leave(pupil.owner.id)
        self._database.run("DELETE FROM classes WHERE id = ?", group.id)

    def _classes(self, condition: str, value: object) -> list[Class]:
        sql = f"SELECT id, code, owner, name FROM classes WHERE {condition} ORDER BY id"
        return [Class(*row) for row in self._database.run(sql, value)]
