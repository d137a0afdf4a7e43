"""The page at `/class`: a pupil's way in, or the list, which only the teacher is sent."""

import random
from functools import partial
from typing import TYPE_CHECKING, Any

from cinco.coach.progress import Progress
from cinco.core.checks import seed_or_secret
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.store import Class, Pupil, Saved, Seat, StoreError, open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.menu import LESSON_NAMES, NewMatch
from cinco.ui.classroom.report import Standing, count_class_mistakes, csv_of
from cinco.ui.coach.page import CoachPage
from cinco.ui.friends import Name
from cinco.ui.page import Body, Page, handler
from cinco.ui.server.sharing import shared_link

if TYPE_CHECKING:
    from cinco.ui.coach.reviewer import Reviewer


class _New(Body):
    name: Name


class _Code(Body):
    code: str


class _Joining(_Code):
    name: Name


class _Sharing(_Code):
    here: str


class _Removing(_Code):
    pupil: int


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
        self._code: str | None = None  # of the class in the tab's address
        self._reviewer: Reviewer | None = None
        self._reviewed: set[tuple[int, str]] = set()  # by pupil and match

    @classmethod
    def constants(cls) -> Json:
        """Return how many lessons the Tutorial has."""
        return {"lessons": len(LESSON_NAMES)}

    def reopen(self, query: Json) -> None:
        """Turn to the class whose code is in the tab's address, if any."""
        self._code = query.get("code")

    def state(self) -> Json:
        """Return the list for the class's teacher, a pupil's own row, or else the way in."""
        classes = open_store().classes
        owner = self.owner
        asked = classes.named(self._code)
        attended = classes.attended_by(owner)
        state: Json = {"teaching": [_serialise_class(group) for group in classes.taught_by(owner)]}
        if asked and asked.teacher == owner.id:
            rows = self._rows(asked)
            state["class"] = _serialise_class(asked)
            state["pupils"] = rows
            state["mistakes"] = count_class_mistakes(rows)
        elif attended and asked in (None, attended):
            (me,) = (pupil for pupil in classes.pupils(attended) if pupil.owner.id == owner.id)
            state["class"] = _serialise_class(attended)
            state["me"] = Standing(me).row()
            state["match"] = me.match
        else:
            state["asked"] = _serialise_class(asked) if asked else None
            state["gone"] = bool(self._code and not asked)
        return state

    @handler
    def look(self, body: Json) -> None:
        """Send the state again, as the tab asks every few seconds.

        For the teacher it also takes the review of the pupils' matches a step further.
        """
        group = open_store().classes.named(self._code)
        if group and group.teacher == self.owner.id and self.warm:
            self._review_some(group)
        self.refresh()

    @handler
    def show(self, body: _Code) -> None:
        """Turn to one of the teacher's classes, or with an empty code to the way in."""
        self._code = self._taught(body).code if body.code else None
        self.refresh()

    @handler
    def create(self, body: _New) -> None:
        """Make a class with this owner as its teacher, and turn to it."""
        if not body.name:
            raise InputError("class.needs_title")
        self.spend("classes")
        self._code = open_store().classes.create(self.owner, body.name).code
        self.refresh()

    @handler
    def join(self, body: _Joining) -> None:
        """Make this owner a pupil of the class with that code, under the name given."""
        classes = open_store().classes
        if not body.name:
            raise InputError("class.needs_name")
        self.spend("classes")
        group = classes.named(body.code)
        if group is None:
            raise InputError("class.unknown")
        if group.teacher == self.owner.id:
            raise InputError("class.own")
        classes.join(group, self.owner, body.name)
        self._code = group.code
        self.refresh()

    @handler
    def leave(self, body: Json) -> None:
        """Take this owner out of the class that they attend."""
        open_store().classes.leave(self.owner.id)
        self._code = None
        self.refresh()

    @handler
    def link(self, body: _Sharing) -> Json:
        """Return the link, with its QR code, by which pupils join the teacher's class."""
        return shared_link(body.here, "class", code=self._taught(body).code)

    @handler
    def download(self, body: _Code) -> Json:
        """Return the name and the text of a CSV file with the list of the teacher's class."""
        group = self._taught(body)
        text = csv_of(self._rows(group), self.text, self.language)
        return {"name": f"cinco-{group.code}.csv", "text": text}

    @handler
    def remove(self, body: _Removing) -> None:
        """Take a pupil out of the teacher's class, if they are in it."""
        classes = open_store().classes
        pupils = classes.pupils(self._taught(body))
        if any(pupil.owner.id == body.pupil for pupil in pupils):
            classes.leave(body.pupil)
        self.refresh()

    @handler
    def delete(self, body: _Code) -> None:
        """Delete the teacher's class. The pupils keep their matches."""
        open_store().classes.delete(self._taught(body))
        self._code = None
        self.refresh()

    @handler(warm=True)
    def pair(self, body: _Code) -> None:
        """Seat the pupils two by two, at random, at new traditional matches.

        Those who are here meet each other first. The odd one out plays El Cuervo.
        """
        classes = open_store().classes
        group = self._taught(body)
        is_here = {row["id"]: row["here"] for row in self._rows(group)}
        pupils = classes.pupils(group)
        random.Random(seed_or_secret()).shuffle(pupils)
        pupils.sort(key=lambda pupil: not is_here[pupil.owner.id])
        pairs = [pupils[first : first + 2] for first in range(0, len(pupils), 2)]
        self.spend("matches", len(pairs))
        for pair in pairs:
            saved = _add_match(pair)
            for pupil in pair:
                classes.seat(group, pupil, saved.id)
        self.refresh()

    def _taught(self, body: _Code) -> Class:
        """Return the class that the message names, which must be one that this owner teaches.

        Another teacher's class is refused just like one that does not exist.
        """
        group = open_store().classes.named(body.code)
        if group is None or group.teacher != self.owner.id:
            raise InputError("class.unknown")
        return group

    def _rows(self, group: Class) -> list[Json]:
        return [Standing(pupil).row() for pupil in open_store().classes.pupils(group)]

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

        for listed in Standing(pupil).finished:
            if (pupil.owner.id, listed.id) not in self._reviewed:
                self._reviewed.add((pupil.owner.id, listed.id))
                saved = open_store().matches.open(pupil.owner, LobbyPage.game_type(), listed.id)
                if kept_summary(saved, listed.seat) is None:
                    return Reviewer(saved, listed.seat, partial(Progress, pupil.owner))
        return None


def _add_match(pupils: list[Pupil]) -> Saved:
    """Save a new traditional match between two pupils, or between one and El Cuervo."""
    from cinco.ui.board.matches import friends_match, new_match, session_at

    matches = open_store().matches
    game_type = LobbyPage.game_type()
    wanted = NewMatch(mode="traditional")
    if len(pupils) == 2:
        seats = tuple(Seat(pupil.owner.id, pupil.name) for pupil in pupils)
        return matches.add_between(seats, game_type, friends_match(wanted))
    saved = matches.add(pupils[0].owner, game_type, new_match(wanted, seat=0))
    session_at(saved, seat=0).begin_deal()
    saved.save()
    return saved


def _serialise_class(group: Class) -> Json:
    return {"code": group.code, "name": group.name}


def class_page() -> Any:
    """Return a new tab's view of a class, the page at `/class`."""
    from cinco.ui.component import PageComponent

    return PageComponent(ClassPage)
