"""The page at `/class`: a pupil's way in, or the list, which only the teacher is sent."""

from typing import Any

from cinco.core.documents import Json
from cinco.store import open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.menu import LESSON_NAMES
from cinco.ui.classroom.attending import Address, Attending
from cinco.ui.classroom.report import describe_class
from cinco.ui.classroom.teaching import Teaching
from cinco.ui.page import Page, handler


class ClassPage(Page):
    """A class as its teacher or one of its pupils sees it."""

    script = "classroom/main.js"
    styles = (
        "common/base.css",
        "common/dialogs.css",
        "common/friends/friends.css",
        "classroom/class.css",
    )
    domains = ("class", "friends", "coach")
    warm_up = staticmethod(LobbyPage.warm_up)  # for the matches that it starts

    def __init__(self) -> None:
        self._address = Address()
        self.teaching = Teaching(self, self._address)
        self.attending = Attending(self, self._address)
        self.parts = (self.teaching, self.attending)

    @classmethod
    def constants(cls) -> Json:
        """Return how many lessons the Tutorial has."""
        return {"lessons": len(LESSON_NAMES)}

    def reopen(self, query: Json) -> None:
        """Turn to the class whose code is in the tab's address, if any."""
        self._address.code = query.get("code")
        self.attending.arrive()

    def state(self) -> Json:
        """Return the list for the class's teacher, a pupil's own row, or else the way in."""
        classes = open_store().classes
        owner = self.owner
        asked = classes.named(self._address.code)
        state: Json = {
            "teaching": [describe_class(group) for group in classes.taught_by(owner)],
            "is_guest": self.connection.guest_pass is not None,
        }
        if asked and asked.teacher == owner.id:
            return state | self.teaching.state(asked)
        return state | self.attending.state(asked)

    @handler
    def look(self, body: Json) -> None:
        """Send the state again, as the tab asks every few seconds."""
        self.refresh()


def class_page() -> Any:
    """Return a new tab's view of a class, the page at `/class`."""
    from cinco.ui.coach.queue import start_reviewing
    from cinco.ui.component import PageComponent

    start_reviewing()  # which only `cinco play` does by itself
    return PageComponent(ClassPage)
