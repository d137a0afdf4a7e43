"""The teacher's part of the class's page: making a class, its list, and what is done to it."""

from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.store import Class, Pupil, open_store
from cinco.ui.classroom.attending import NEWS, Address
from cinco.ui.classroom.pairing import pair_pupils
from cinco.ui.classroom.report import count_class_mistakes, csv_of, describe_class, rows_of
from cinco.ui.page import Body, Name, Page, handler
from cinco.ui.server.sharing import shared_link


class _New(Body):
    name: Name


class _Code(Body):
    code: str


class _Sharing(_Code):
    here: str


class _OnePupil(_Code):
    pupil: int  # their owner's id


class _Helping(_OnePupil):
    here: str


class _Pairing(_Code):
    everyone: bool = False  # even those who are still at a table


class Teaching:
    """The messages of a teacher. Each names its class by the code."""

    def __init__(self, page: Page, address: Address) -> None:
        self._page = page
        self._address = address

    def state(self, group: Class) -> Json:
        """Return the list of one of this teacher's classes."""
        rows = rows_of(group)
        return {
            "class": describe_class(group),
            "pupils": rows,
            "mistakes": count_class_mistakes(rows),
        }

    @handler
    def show(self, body: _Code) -> None:
        """Turn to one of the teacher's classes, or with an empty code to the way in."""
        self._turn_to(self._taught(body) if body.code else None)

    @handler
    def create(self, body: _New) -> None:
        """Make a class with this owner as its teacher, and turn to it.

        A guest may not, since its code would go on letting people in after their own pass ended.
        """
        page = self._page
        if page.connection.guest_pass:
            raise InputError("class.needs_key")
        if not body.name:
            raise InputError("class.needs_title")
        page.spend("classes")
        self._turn_to(open_store().classes.create(page.owner, body.name))

    @handler
    def link(self, body: _Sharing) -> Json:
        """Return the link, with its QR code, by which pupils join the teacher's class."""
        return shared_link(body.here, "class", code=self._taught(body).code)

    @handler
    def change_code(self, body: _Code) -> None:
        """Give the class a new code. Its pupils stay, and the old code admits nobody."""
        self._turn_to(open_store().classes.change_code(self._taught(body)))

    @handler
    def help_return(self, body: _Helping) -> Json:
        """Return the `code`, and its link, with which a pupil comes back on another computer."""
        classes = open_store().classes
        pupil = self._pupil(body)
        if pupil is None:
            raise InputError("class.no_pupil")
        if classes.taught_by(pupil.owner):  # the code would open their own classes too
            raise InputError("class.teaches")
        code = classes.issue_return_code(pupil)
        return shared_link(body.here, "class", code=code) | {"code": code}

    @handler
    def download(self, body: _Code) -> Json:
        """Return the name and the text of a CSV file with the list of the teacher's class."""
        group = self._taught(body)
        text = csv_of(rows_of(group), self._page.text, self._page.language)
        return {"name": f"cinco-{group.code}.csv", "text": text}

    @handler
    def remove(self, body: _OnePupil) -> None:
        """Take a pupil out of the teacher's class, if they are in it."""
        if pupil := self._pupil(body):
            open_store().classes.leave(pupil.owner.id)
            pupil.owner.set(NEWS, "removed")
        self._page.refresh()

    @handler
    def delete(self, body: _Code) -> None:
        """Delete the teacher's class. The pupils keep their matches."""
        classes = open_store().classes
        group = self._taught(body)
        for pupil in classes.pupils(group):
            pupil.owner.set(NEWS, "deleted")
        classes.delete(group)
        self._turn_to(None)

    @handler(warm=True)
    def pair(self, body: _Pairing) -> None:
        """Seat the pupils who are here two by two: those who are free, or `everyone`."""
        pair_pupils(self._page, self._taught(body), body.everyone)
        self._page.refresh()

    def _turn_to(self, group: Class | None) -> None:
        self._address.code = group.code if group else None
        self._page.refresh()

    def _taught(self, body: _Code) -> Class:
        """Return the class that the message names, which must be one that this owner teaches.

        Another teacher's class is refused just like one that does not exist.
        """
        group = open_store().classes.named(body.code)
        if group is None or group.teacher != self._page.owner.id:
            raise InputError("class.unknown")
        return group

    def _pupil(self, body: _OnePupil) -> Pupil | None:
        """Return the pupil whom the message names, or None if they are not in its class."""
        pupils = open_store().classes.pupils(self._taught(body))
        return next((pupil for pupil in pupils if pupil.owner.id == body.pupil), None)
