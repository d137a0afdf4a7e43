"""The page at `/class`: a pupil's way in, or the list, which only the teacher is sent."""

from functools import partial
from typing import TYPE_CHECKING, Any

from cinco.coach.progress import Progress
from cinco.core.documents import Json
from cinco.store import Class, Pupil, StoreError, open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.menu import LESSON_NAMES
from cinco.ui.classroom.attending import Attending
from cinco.ui.classroom.report import describe_class
from cinco.ui.classroom.teaching import Teaching
from cinco.ui.coach.page import CoachPage
from cinco.ui.page import Page, handler

if TYPE_CHECKING:
    from cinco.ui.coach.reviewer import Reviewer


class ClassPage(Page):
    """A class as its teacher or one of its pupils sees it."""

    script = "classroom/main.js"
    modules = ("classroom/*.js", "common/art/icons.svg", "common/art/tavern.svg")
    styles = (
        "common/base.css",
        "common/dialogs.css",
        "common/friends/friends.css",
        "classroom/class.css",
    )
    domains = ("class", "friends", "coach")
    warm_up = staticmethod(CoachPage.warm_up)

    def __init__(self) -> None:
        self.code: str | None = None  # in the tab's address: a class's, or a pupil's return code
        self.teaching = Teaching(self)
        self.attending = Attending(self)
        self.parts = (self.teaching, self.attending)
        self._reviewer: Reviewer | None = None
        self._reviewed: set[tuple[int, str]] = set()  # by pupil and match

    @classmethod
    def constants(cls) -> Json:
        """Return how many lessons the Tutorial has."""
        return {"lessons": len(LESSON_NAMES)}

    def reopen(self, query: Json) -> None:
        """Turn to the class whose code is in the tab's address, if any."""
        self.code = query.get("code")
        self.attending.arrive()

    def state(self) -> Json:
        """Return the list for the class's teacher, a pupil's own row, or else the way in."""
        classes = open_store().classes
        owner = self.owner
        asked = classes.named(self.code)
        state: Json = {
            "teaching": [describe_class(group) for group in classes.taught_by(owner)],
            "is_guest": self.connection.guest_pass is not None,
        }
        if asked and asked.teacher == owner.id:
            return state | self.teaching.state(asked)
        return state | self.attending.state(asked)

    @handler
    def look(self, body: Json) -> None:
        """Send the state again, as the tab asks every few seconds.

        For the teacher it also takes the review of the pupils' matches a step further.
        """
        group = open_store().classes.named(self.code)
        if group and group.teacher == self.owner.id and self.warm:
            self._review_some(group)
        self.refresh()

    def _review_some(self, group: Class) -> None:
        """Advance the review in hand, and once it is whole pick the next match to review."""
        try:
            if self._reviewer and self._reviewer.advance() is None:
                return
            pupils = open_store().classes.pupils(group)
            reviewers = (self._next_reviewer(pupil) for pupil in pupils)
            self._reviewer = next((reviewer for reviewer in reviewers if reviewer), None)
        except StoreError:  # the pupil has deleted the match, or it is damaged
            self._reviewer = None

    def _next_reviewer(self, pupil: Pupil) -> "Reviewer | None":
        """Return a reviewer for a finished match of the pupil's that has no review, or None."""
        from cinco.ui.coach.reviewer import Reviewer, kept_summary

        matches = open_store().matches
        for listed in matches.list_matches_of(pupil.owner, LobbyPage.game_type(), True, limit=1):
            if listed.updated >= pupil.since and (pupil.owner.id, listed.id) not in self._reviewed:
                self._reviewed.add((pupil.owner.id, listed.id))
                saved = open_store().matches.open(pupil.owner, LobbyPage.game_type(), listed.id)
                if kept_summary(saved, listed.seat) is None:
                    return Reviewer(saved, listed.seat, partial(Progress, pupil.owner))
        return None


def class_page() -> Any:
    """Return a new tab's view of a class, the page at `/class`."""
    from cinco.ui.component import PageComponent

    return PageComponent(ClassPage)
