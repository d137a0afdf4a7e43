"""The pupils' part of the class's page: joining, leaving, and taking turns at one computer."""

from dataclasses import dataclass

from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.store import Class, Owner, open_store
from cinco.ui.board.menu import LEARNED, LESSON_NAMES
from cinco.ui.classroom.report import describe_class, row_of
from cinco.ui.page import Body, Name, Page, handler
from cinco.ui.server.presence import PRESENCE

NEWS = "class.news"  # the key, in an owner, of why they are in their class no longer


@dataclass
class Address:
    """What the address of a class's tab names, which its teacher's part and its pupil's share."""

    code: str | None = None  # a class's, or a pupil's return code


class _Code(Body):
    code: str


class _Joining(_Code):
    name: Name
    mine: bool = True  # what this browser has saved is the new pupil's own
    leaving: bool = False  # they have agreed to leave the class that they are in


class _Regular(Body):
    owner: int


class Attending:
    """The messages of a pupil, or of somebody who is about to be one."""

    def __init__(self, page: Page, address: Address) -> None:
        self._page = page
        self._address = address

    def arrive(self) -> None:
        """Recognise a pupil whose tab has just come, on whatever pass."""
        page = self._page
        classes = open_store().classes
        attended = classes.attended_by(page.owner)
        if attended:
            self._grant_pass()
            if classes.named(self._address.code) == attended:
                self._address.code = None  # so that the tab follows the class if its code changes

    def state(self, asked: Class | None) -> Json:
        """Return a pupil's own page, a greeting for one who comes back, or else the way in.

        `asked` is the class whose code is in the tab's address.
        """
        page = self._page
        store = open_store()
        owner = page.owner
        if returning := store.classes.returning_with(self._address.code):
            return {"returning": {"code": self._address.code, "name": returning.name}}
        pupil = store.classes.as_pupil(owner)
        attended = store.classes.attended_by(owner)
        unknown = "unknown" if self._address.code and not asked else None
        if pupil and attended and asked in (None, attended):
            learned = owner.values_starting_with(LEARNED)
            return {
                "class": describe_class(attended),
                "me": row_of(pupil),
                "match": pupil.match,
                "lesson": next((name for name in LESSON_NAMES if name not in learned), None),
                "notice": unknown,
            }
        regulars = store.owners.regulars_of(page.connection.token)
        news = owner.get(NEWS)
        return {
            "asked": describe_class(asked) if asked else None,
            "notice": news if news in ("deleted", "removed") else unknown,
            "attending": pupil and attended and {"name": pupil.name, "class": attended.name},
            "has_history": store.owners.has_anything(owner),
            "was_a_pupil": bool(pupil or news),
            "regulars": [
                {"owner": each.owner.id, "name": each.name, "seen": each.seen} for each in regulars
            ],
        }

    @handler
    def join(self, body: _Joining) -> None:
        """Make a pupil of the class with that code. A return code leads to its own greeting."""
        page = self._page
        store = open_store()
        page.spend("classes")
        page.refresh()
        if store.classes.returning_with(body.code):
            self._address.code = body.code
            return
        group = store.classes.named(body.code)
        if group is None:
            raise InputError("class.unknown")
        if not body.name:
            raise InputError("class.needs_name")
        if group.teacher == page.owner.id:
            raise InputError("class.own")
        if not body.mine:
            self._hand_over(store.owners.new())
        elif body.leaving and store.classes.attended_by(page.owner) != group:
            store.classes.leave(page.owner.id)
        store.classes.join(group, page.owner, body.name)
        page.owner.set(NEWS, None)
        self._grant_pass()
        self._address.code = None

    @handler
    def leave(self, body: Json) -> None:
        """Take this owner out of the class that they attend."""
        page = self._page
        open_store().classes.leave(page.owner.id)
        page.owner.set(NEWS, "left")
        self._address.code = None
        page.refresh()

    @handler
    def step_aside(self, body: Json) -> None:
        """Leave the browser free for another pupil of the class. This one stays on the list."""
        store = open_store()
        if attended := store.classes.attended_by(self._page.owner):
            self._hand_over(store.owners.new())
            self._address.code = attended.code

    @handler
    def take_turn(self, body: _Regular) -> None:
        """Give the browser back to one who stepped aside at it, unless they are at another now."""
        regulars = open_store().owners.regulars_of(self._page.connection.token)
        owner = next((each.owner for each in regulars if each.owner.id == body.owner), None)
        if owner is None:
            raise InputError("class.no_regular")
        if PRESENCE.is_here(owner.id):
            raise InputError("class.elsewhere")
        self._hand_over(owner)
        self.arrive()

    @handler
    def come_back(self, body: _Code) -> None:
        """Give the browser to the pupil whose return code this is, which is then used up."""
        classes = open_store().classes
        self._page.spend("classes")
        pupil = classes.returning_with(body.code)
        if pupil is None:
            raise InputError("class.unknown")
        classes.cancel_return_code(pupil.owner.id)
        self._hand_over(pupil.owner)
        self._grant_pass()
        self._address.code = None

    def _hand_over(self, owner: Owner) -> None:
        page = self._page
        open_store().owners.hand_over(page.connection.token, owner)
        page.connection.change_hands()
        page.refresh()

    def _grant_pass(self) -> None:
        """Let a guest's browser in for as long as its owner is a pupil."""
        if guest_pass := self._page.connection.guest_pass:
            guest_pass.grant("pupil", self._page.owner.id)
