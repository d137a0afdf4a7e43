"""The page at `/`: the menu, saved matches with their clock, and the lessons."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cinco.coach.progress import Progress, ProgressFile, read_progress
from cinco.core.documents import Json
from cinco.game.summary import Summary
from cinco.store import Listed, Saved
from cinco.ui.board.ladder import Ladder, beaten_in
from cinco.ui.board.menu import LEARNED, LESSON_NAMES, NewMatch, rules_of, serialise_summary
from cinco.ui.board.page import BoardPage
from cinco.ui.friends import FriendsPage, both_wish, wishes
from cinco.ui.page import LEASE_SECONDS, Refusal, handler
from cinco.ui.saves import MatchId
from cinco.ui.server import background

if TYPE_CHECKING:
    from cinco.game.match import Match
    from cinco.game.rules import Rules
    from cinco.ui.board.clock import TurnClock
    from cinco.ui.board.practice import Practice
    from cinco.ui.board.session import Session


class LobbyPage(BoardPage, FriendsPage):
    """`now` is the clock's source of time."""

    game = "cinco"
    summary = Summary
    lease: float = LEASE_SECONDS

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._session: Session | None = None
        self._unsaved: Practice | None = None
        self._visible = self._reading = False
        self._clock_face: tuple[object, ...] = ()

    @staticmethod
    def warm_up() -> None:
        """A lesson needs only the rules, so the rest goes on while it is played."""
        from cinco.ui.board.matches import warm_up_engine, warm_up_lessons

        warm_up_lessons()
        background.warmed(warm_up_engine)

    @staticmethod
    def restore(header: Any, journal: Any) -> "Match":
        from cinco.game.match import Match

        return Match.restore(header, journal)

    def read_record(self, record: bytes) -> "Match":
        from cinco.game.match import Match

        return Match.from_json(record)

    def read_file(self, file: bytes) -> Any:
        return read_progress(file) or self.read_record(file)

    def take_in(self, content: Any) -> str:
        if not isinstance(content, ProgressFile):
            return super().take_in(content)
        Progress(self.owner).join(content)
        return "progress.imported"

    def checked_setup(self, setup: Json) -> Json:
        wanted = NewMatch.read(setup)
        rules_of(wanted)
        return wanted.model_dump(include={"mode", "target", "call", "house"})

    def friends_game(self, setup: Json) -> "Match":
        from cinco.ui.board.matches import friends_match

        match = friends_match(NewMatch.read(setup))
        self._warm_up_for(match.rules)
        return match

    def rematch_of(self, game: "Match") -> "Match":
        from cinco.ui.board.matches import rematch_of

        return rematch_of(game)

    def seat_to_move(self, game: "Match") -> int | None:
        return game.to_move

    def resign_seat(self, game: "Match", seat: int) -> None:
        game.resign(seat)

    def sit_at(self, id: str) -> None:
        self._sit(lambda: self.open_match(id))

    def dealt(self, saved: Saved) -> None:
        from cinco.ui.board.matches import session_between

        for seat in (0, 1):
            session_between(saved, seat, False).begin_deal()

    @property
    def in_lobby(self) -> bool:
        return self.session is None

    @handler
    def progress(self, body: Json) -> Json:
        return {"name": "progress.json", "text": Progress(self.owner).to_json()}

    def serialise_listed(self, listed: Listed) -> Json:
        seat = self.seat if listed.friend is None else listed.seat
        return super().serialise_listed(listed) | serialise_summary(listed.summary, seat)

    @property
    def session(self) -> "Session | None":
        if self.saved is None:
            self._session = None
            return self._unsaved
        if self.saved.seats:
            from cinco.ui.board.matches import session_between

            hints = both_wish(self.saved, "hints")
            return session_between(self.saved, self.seat_in(self.saved), hints)
        if self._session is None or self._session.kept is not self.saved:
            from cinco.ui.board.matches import session_at

            self._session = session_at(self.saved, self.seat)
        return self._session

    @property
    def clock(self) -> "TurnClock | None":
        return self.clock_of(self.session)

    def clock_of(self, session: "Session | None") -> "TurnClock | None":
        if self.saved is None or session is None:
            return None
        from cinco.ui.board.clock import TurnClock

        return TurnClock(session, self._now)

    def state(self) -> Json:
        company = self.company()
        if company and company["screen"]:
            return {"table": None, "company": company}
        state = super().state()
        self._clock_face = _face(state["table"] and state["table"]["clock"])
        if state["table"] is None:
            return self.lobby_state()
        if self.saved and company:
            wish, seat = _ready_for(state["table"]["deal"] + 1), company["seat"]
            return state | {"company": company | {"ready": wishes(self.saved, wish, seat)}}
        if self.saved and beaten_in(self.saved, self.seat):
            state["table"]["earned"] = True
        return state

    def open_match(self, id: object) -> Saved:
        saved = self.find_match(id)
        self._warm_up_for(saved.game.rules)
        return super().open_match(saved.id)

    def reopen(self, query: Json) -> None:
        super().reopen(query)
        if query.get("lesson") in LESSON_NAMES and self._unsaved is None:
            self.wait_for(type(self).warm_up)
            self.lesson({"name": query["lesson"], "resume": True})

    def beat(self, visible: bool) -> None:
        super().beat(visible)
        self._visible = visible
        if clock := self.clock:
            studying = self._reading and clock.session.guided
            clock.watch(id(self), self.lease if visible and not studying else 0)
            if not clock.enforce() and _face(clock.state()) != self._clock_face:
                self.refresh(everywhere=True)

    @handler(move=True)
    def next(self, body: Json) -> None:
        """Two people both ask, so that neither is hurried away from the last deal's ending."""
        saved = self.saved
        if saved and saved.seats and saved.game.phase == "deal_over":
            self.refresh(everywhere=True)
            if not self.agree(saved, _ready_for(saved.game.deal_number + 1)):
                return
        super().next(body)

    @handler
    def reading(self, body: Json) -> None:
        """The manual or the coach is open or shut. With the guide, that stops the clock."""
        self._reading = body.get("open") is True
        self.beat(self._visible)

    @handler(move=True)
    def consult(self, body: Json) -> Json:
        """Asks the coach about a move, without making it."""
        from cinco.ui.board.hints import objection_to
        from cinco.ui.board.serialise import read_action

        return objection_to(read_action(body), self._seated())

    @handler
    def tick(self, body: Json) -> None:
        """The page's own countdown says that «+5» or the end is due."""
        self.beat(self._visible)
        self.refresh()

    @handler(move=True)
    def extend(self, body: Json) -> None:
        if (clock := self.clock) and not clock.enforce():
            clock.extend()
            self.refresh(everywhere=True)

    @handler(warm=True)
    def start(self, body: NewMatch) -> None:
        from cinco.ui.board.matches import new_match

        match = new_match(body, self.seat)
        self._warm_up_for(match.rules)
        self._begin(match)

    @handler(move=True)
    def rematch(self, body: Json) -> None:
        if not (self.saved and self.saved.game.over) or self.saved.seats:
            raise Refusal("refusal.no_match")
        self._begin(self.rematch_of(self.saved.game))

    @handler(warm=True)
    def resume(self, body: MatchId) -> None:
        self.sit_at(body.match)
        self._seated().let_rival_play()
        self._note_a_win()

    @handler
    def ladder(self, body: Json) -> Json:
        return Ladder(self.owner, self.seat).state()

    @handler(warm=True)
    def lesson(self, body: Json) -> None:
        from cinco.ui.board.lessons import LessonSession

        self._practise(LessonSession(body.get("name")), body.get("resume") is True)

    @handler
    def menu(self, body: Json) -> None:
        self._stand()

    @handler
    def code(self, body: Json) -> str:
        return self.owner.code

    def _move(self, make: Callable[["Session"], None], ends_turn: bool = False) -> None:
        super()._move(make, ends_turn)
        self._note_a_win()
        self._keep_practice()

    def _changed(self) -> None:
        super()._changed()
        self._keep_practice()

    def _practise(self, session: "Practice", resume: bool) -> None:
        self._stand()
        self._unsaved = session
        if not (resume and session.resume(self.owner.get(session.key))):
            session.begin_deal()
        self._keep_practice()

    def _keep_practice(self) -> None:
        if self._unsaved and not self.saved:
            self.owner.set(self._unsaved.key, self._unsaved.progress())
            if self._unsaved.mode == "lesson" and self._unsaved.match.deal.outcome:
                self.owner.set(LEARNED + self._unsaved.name, True)

    def _warm_up_for(self, rules: "Rules") -> None:
        from cinco.ui.board.matches import warm_up_engine, warm_up_house, warm_up_modes

        self.wait_for(warm_up_engine)
        if rules.has_extras or rules.house_changes:
            self.wait_for(warm_up_modes if rules.has_extras else warm_up_house)

    def _note_a_win(self) -> None:
        if self.saved and self.saved.game.over:
            Ladder(self.owner, self.seat).note(self.saved)

    def _begin(self, match: "Match") -> None:
        Ladder(self.owner, self.seat).admit(match.rules)
        self._sit(lambda: self.start_match(match))
        self._seated().begin_deal()

    def _sit(self, open_match: Callable[[], Saved]) -> None:
        self._stand()
        open_match()
        self.beat(self._visible)

    def _stand(self) -> None:
        if clock := self.clock:
            clock.watch(id(self), 0)
        self.leave_match()
        self._unsaved = self._session = None
        self.refresh()


def board_page() -> Any:
    from cinco.ui.component import PageComponent

    return PageComponent(LobbyPage)


def _ready_for(deal: int) -> str:
    return f"ready.{deal}"


def _face(clock: Json | None) -> tuple[object, ...]:
    """What the page cannot work out by counting down."""
    return (clock["running"], clock["extendable"]) if clock else ()
