"""The page at `/class`: a pupil's way in, or the list, which only the teacher is sent."""

import random
from functools import partial
from typing import TYPE_CHECKING, Any

from cinco.coach.progress import Progress
from cinco.core.checks import seed_or_secret
from cinco.core.documents import Json
from cinco.store import Class, Pupil, Seat, StoreError, open_store
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.menu import LESSON_NAMES, NewMatch
from cinco.ui.classroom.report import Standing, commonest, csv_of
from cinco.ui.coach.page import CoachPage
from cinco.ui.friends import Name
from cinco.ui.page import Body, Page, Refusal, handler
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
    script = "classroom/main.js"
    modules = ("classroom/*.js", "common/art/icons.svg", "common/art/tavern.svg")
    styles = (
        *("common/base.css", "common/dialogs.css", "common/friends/friends.css"),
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
        return {"lessons": len(LESSON_NAMES)}

    def reopen(self, query: Json) -> None:
        self._code = query.get("code")

    def state(self) -> Json:
        classes, owner = open_store().classes, self.owner
        asked, attended = classes.named(self._code), classes.attended_by(owner)
        state: Json = {"teaching": [_named(each) for each in classes.taught_by(owner)]}
        if asked and asked.teacher == owner.id:
            rows = self._rows(asked)
            return state | {"class": _named(asked), "pupils": rows, "mistakes": commonest(rows)}
        if attended and asked in (None, attended):
            (me,) = (each for each in classes.pupils(attended) if each.owner.id == owner.id)
            return state | {"class": _named(attended), "me": Standing(me).row(), "match": me.match}
        return state | {"asked": asked and _named(asked), "gone": bool(self._code and not asked)}

    @handler
    def look(self, body: Json) -> None:
        """The tab asks every few seconds. A teacher's also has the pupils' matches reviewed."""
        group = open_store().classes.named(self._code)
        if group and group.teacher == self.owner.id and self.warm:
            self._review_some(group)
        self.refresh()

    @handler
    def show(self, body: _Code) -> None:
        """One of the teacher's classes, or with no code the way in."""
        self._code = self._taught(body).code if body.code else None
        self.refresh()

    @handler
    def create(self, body: _New) -> None:
        if not body.name:
            raise Refusal("class.needs_title")
        self.spend("classes")
        self._code = open_store().classes.create(self.owner, body.name).code
        self.refresh()

    @handler
    def join(self, body: _Joining) -> None:
        classes = open_store().classes
        if not body.name:
            raise Refusal("class.needs_name")
        self.spend("classes")
        if (group := classes.named(body.code)) is None:
            raise Refusal("class.unknown")
        if group.teacher == self.owner.id:
            raise Refusal("class.own")
        classes.join(group, self.owner, body.name)
        self._code = group.code
        self.refresh()

    @handler
    def leave(self, body: Json) -> None:
        open_store().classes.leave(self.owner.id)
        self._code = None
        self.refresh()

    @handler
    def link(self, body: _Sharing) -> Json:
        return shared_link(body.here, "class", code=self._taught(body).code)

    @handler
    def download(self, body: _Code) -> Json:
        text = csv_of(self._rows(self._taught(body)), self.text, self.language)
        return {"name": f"cinco-{self._taught(body).code}.csv", "text": text}

    @handler
    def remove(self, body: _Removing) -> None:
        classes = open_store().classes
        if body.pupil in (each.owner.id for each in classes.pupils(self._taught(body))):
            classes.leave(body.pupil)
        self.refresh()

    @handler
    def delete(self, body: _Code) -> None:
        open_store().classes.delete(self._taught(body))
        self._code = None
        self.refresh()

    @handler(warm=True)
    def pair(self, body: _Code) -> None:
        """Those who are here meet each other first. The odd one out plays El Cuervo."""
        from cinco.ui.board.matches import friends_match, new_match, session_at

        group, store, kind = self._taught(body), open_store(), LobbyPage.game_type()
        rows, pupils = {row["id"]: row for row in self._rows(group)}, store.classes.pupils(group)
        random.Random(seed_or_secret()).shuffle(pupils)
        pupils.sort(key=lambda pupil: not rows[pupil.owner.id]["here"])
        self.spend("matches", (len(pupils) + 1) // 2)
        wanted = NewMatch(mode="traditional")
        for first in range(0, len(pupils), 2):
            table = pupils[first : first + 2]
            if len(table) == 2:
                seats = tuple(Seat(pupil.owner.id, pupil.name) for pupil in table)
                saved = store.matches.add_between(seats, kind, friends_match(wanted))
            else:
                saved = store.matches.add(table[0].owner, kind, new_match(wanted, 0))
                session_at(saved, 0).begin_deal()
                saved.save()
            for pupil in table:
                store.classes.seat(group, pupil, saved.id)
        self.refresh()

    def _taught(self, body: _Code) -> Class:
        """Another teacher's class is refused just like one that does not exist."""
        group = open_store().classes.named(body.code)
        if group is None or group.teacher != self.owner.id:
            raise Refusal("class.unknown")
        return group

    def _rows(self, group: Class) -> list[Json]:
        return [Standing(pupil).row() for pupil in open_store().classes.pupils(group)]

    def _review_some(self, group: Class) -> None:
        try:
            if self._reviewer and self._reviewer.advance() is None:
                return
            pupils = open_store().classes.pupils(group)
            self._reviewer = next(filter(None, map(self._next_reviewer, pupils)), None)
        except StoreError:  # the pupil has deleted the match, or it is damaged
            self._reviewer = None

    def _next_reviewer(self, pupil: Pupil) -> "Reviewer | None":
        from cinco.ui.coach.reviewer import Reviewer, kept_summary

        for listed in Standing(pupil).finished:
            if (pupil.owner.id, listed.id) not in self._reviewed:
                self._reviewed.add((pupil.owner.id, listed.id))
                saved = open_store().matches.open(pupil.owner, LobbyPage.game_type(), listed.id)
                if kept_summary(saved, listed.seat) is None:
                    return Reviewer(saved, listed.seat, partial(Progress, pupil.owner))
        return None


def _named(group: Class) -> Json:
    return {"code": group.code, "name": group.name}


def class_page() -> Any:
    from cinco.ui.component import PageComponent

    return PageComponent(ClassPage)
