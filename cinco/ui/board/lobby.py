"""The page at `/`: the menu, saved matches with their clock, and the lessons.

The engine is imported late, inside the methods that need it, so that the menu shows first.
"""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cinco.coach.progress import Progress, ProgressFile, read_progress
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.core.jit.workshop import WORKSHOP
from cinco.game.summary import Summary
from cinco.store import Listed, Saved, open_store
from cinco.ui.board.for_two import CincoForTwo
from cinco.ui.board.ladder import Ladder, beaten_in
from cinco.ui.board.menu import LEARNED, LESSON_NAMES, NewMatch, serialise_summary
from cinco.ui.board.page import Board, BoardPage, Move
from cinco.ui.board.timekeeper import Timekeeper
from cinco.ui.friends import Friends, both_wish, wishes
from cinco.ui.page import MatchId, handler
from cinco.ui.pronouns import reword_for_a_friend
from cinco.ui.saves import Saves
from cinco.ui.server import background

if TYPE_CHECKING:
    from cinco.game.match import Match
    from cinco.game.transcript import Transcript
    from cinco.ui.board.practice import Practice
    from cinco.ui.board.session import Session


class LobbyPage(BoardPage):
    """The tavern, which decides what the tab is playing: a saved match, a practice, or nothing.

    Its own messages start and leave those. The rest go to its parts: `board` takes the moves,
    `timekeeper` runs the clock, `saves` lists the matches, and `friends` seats two people. `now`
    is the clock's source of time, in seconds.
    """

    game = "cinco"
    summary = Summary

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self.board = Board(self)
        self.timekeeper = Timekeeper(self, now)
        self.saves = Saves(self, self._describe, _read_file, self._take_in)
        self.friends = Friends(self, CincoForTwo(self), self.saves, route="", sit_at=self._sit_at)
        self.parts = (
            self.board,
            self.timekeeper,
            self.saves,
            self.friends,
            self.friends.invitations,
        )
        self._against_computer: Session | None = None
        self._practice: Practice | None = None

    @staticmethod
    @background.plain_python_will_do
    def warm_up() -> None:
        """Compile what a lesson needs, and start on the rest, which goes on while one is played."""
        from cinco.ui.board.matches import warm_up_engine, warm_up_lessons

        warm_up_lessons()
        background.start_warm_up(warm_up_engine)

    @staticmethod
    def restore(header: Any, journal: Any) -> "Match | Transcript":
        """Return the match, or the transcript, that a save's header and journal describe."""
        from cinco.game.transcript import restore

        return restore(header, journal)

    @property
    def session(self) -> "Session | None":
        """Return the session at the open match, or else the practice, or None at the menu."""
        saved = self.saved
        if saved is None:
            self._against_computer = None
            return self._practice
        from cinco.ui.board.matches import session_at, session_between

        if saved.seats:
            return session_between(saved, self.friends.seat_in(saved), both_wish(saved, "hints"))
        if self._against_computer is None or self._against_computer.kept is not saved:
            self._against_computer = session_at(saved, self.seat)
        return self._against_computer

    def state(self) -> Json:
        """Return the menu or the board, or only a screen while a shared device changes hands."""
        company = self.friends.company()
        if company and company["screen"]:
            return {"table": None, "company": company}
        session = self.session
        clock = self.timekeeper.show(session)
        if session is None:
            return self.friends.lobby_state() | self._person()
        state = self.board.state(session, clock)
        if self.saved and company:
            company["ready"] = wishes(self.saved, _next_deal_wish(self.saved), company["seat"])
            state["company"] = company
            if "hint" in state:
                state["hint"] = reword_for_a_friend(state["hint"])
        elif self.saved and beaten_in(self.saved, self.seat):
            state["table"]["earned"] = True
        return state

    def open_match(self, id: object) -> Saved:
        """Open one of the owner's matches, putting off the message until its rules are compiled."""
        from cinco.ui.board.matches import wait_for_rules

        saved = self.find_match(id)
        if saved.game.summary().get("told"):
            raise InputError("lines.not_playable")
        wait_for_rules(self, saved.game.rules)
        return super().open_match(saved.id)

    def reopen(self, query: Json) -> None:
        """Offer the invitation, or go on with the lesson, that the tab's address names."""
        self.friends.invitations.reopen(query)
        if query.get("lesson") in LESSON_NAMES and self._practice is None:
            self.wait_for(type(self).warm_up)
            self.lesson({"name": query["lesson"], "resume": True})

    def beat(self, visible: bool) -> None:
        """Look for news of a friend, and keep the clock running while the tab is in sight."""
        at_menu = self.saved is None and self._practice is None
        self.friends.beat(visible, at_menu)
        self.timekeeper.beat(visible)
        if WORKSHOP.progress.total and not at_menu:  # only at a first start
            from cinco.ui.board.hints import can_refine_at_last

            if can_refine_at_last(self.require_session()):
                self.refresh()

    def make_move(self, move: Move, ends_turn: bool) -> None:
        """Apply a move under the clock: if the reader's time is up, they lose instead."""
        session = self.require_session()
        clock = self.timekeeper.clock_of(session)
        timed_out = clock is not None and clock.enforce()
        if not timed_out:
            move(session)
            if clock and (ends_turn or not session.on_turn):
                clock.new_turn()
        self._note_a_win()

    def agree_to_next_deal(self) -> bool:
        """Note that the reader asks for the next deal, and return whether it may begin.

        Two people must both ask, so that neither is hurried away from the last deal's ending.
        """
        saved = self.saved
        if not (saved and saved.seats and saved.game.phase == "deal_over"):
            return True
        self.refresh(everywhere=True)
        return self.friends.agree(saved, _next_deal_wish(saved))

    def keep_changes(self) -> None:
        """Keep a practice's progress with the owner, and mark a finished lesson as learned."""
        practice = self._practice
        if practice and not self.saved:
            self.owner.set(practice.key, practice.progress())
            if practice.mode == "lesson" and practice.match.deal.outcome:
                self.owner.set(LEARNED + practice.name, True)

    @handler(warm=True)
    def start(self, body: NewMatch) -> None:
        """Start the match against the computer that was chosen on the menu."""
        from cinco.ui.board.matches import new_match, wait_for_rules

        match = new_match(body, self.seat)
        wait_for_rules(self, match.rules)
        self._begin(match)

    @handler(move=True)
    def rematch(self, body: Json) -> None:
        """Start a match like the open one, which must be over and against the computer."""
        from cinco.ui.board.matches import rematch_of

        saved = self.saved
        if saved is None or not saved.game.over or saved.seats:
            raise InputError("refusal.no_match")
        self._begin(rematch_of(saved.game))

    @handler(warm=True)
    def resume(self, body: MatchId) -> None:
        """Sit at a saved match, and let the computer move if it was left on turn."""
        self._sit_at(body.match)
        self.require_session().let_rival_play()
        self._note_a_win()

    @handler(warm=True)
    def lesson(self, body: Json) -> None:
        """Start the lesson called `name`, or with `resume` go on from where it was left."""
        from cinco.ui.board.lessons import LessonSession

        self._practise(LessonSession(body.get("name")), resume=body.get("resume") is True)

    @handler
    def menu(self, body: Json) -> None:
        """Leave the board and go back to the menu."""
        self._stand()

    @handler(move=True)
    def consult(self, body: Json) -> Json:
        """Return what the coach has against a move, without making it."""
        from cinco.ui.board.hints import objection_to
        from cinco.ui.board.serialise import read_action

        session = self.require_session()
        objection = objection_to(read_action(body), session)
        return objection if session.rival else dict(reword_for_a_friend(objection))

    @handler
    def ladder(self, body: Json) -> Json:
        """Return the animals that the owner has beaten in Desafíos, and what that opens."""
        return Ladder(self.owner, self.seat).state()

    @handler
    def code(self, body: Json) -> str:
        """Return the recovery code with which another browser gets this owner's matches."""
        return self.owner.code

    @handler
    def progress(self, body: Json) -> Json:
        """Return the name and the text of a file with the owner's progress."""
        return {"name": "progress.json", "text": Progress(self.owner).to_json()}

    def _person(self) -> Json:
        """Return any lessons that the owner has `learned`, and their name if they are a `pupil`."""
        owner = self.owner
        person: Json = {}
        if learned := owner.values_starting_with(LEARNED):
            person["learned"] = sorted(learned)
        if pupil := open_store().classes.as_pupil(owner):
            person["pupil"] = pupil.name
        return person

    def _describe(self, listed: Listed) -> Json:
        """Return a listed match's mode, rival and score, from the owner's side."""
        seat = self.seat if listed.friend is None else listed.seat
        return serialise_summary(listed.summary, seat)

    def _take_in(self, content: "ProgressFile | Match | Transcript") -> str:
        """Store an uploaded file's content, and return the key of the text that says so."""
        if not isinstance(content, ProgressFile):
            return self.saves.add_imported(content)
        Progress(self.owner).join(content)
        return "progress.imported"

    def _note_a_win(self) -> None:
        """Move the owner up the ladder, if the open match is a challenge that they have won."""
        if self.saved and self.saved.game.over:
            Ladder(self.owner, self.seat).note(self.saved)

    def _begin(self, match: "Match") -> None:
        """Save a new match against the computer, sit at it, and begin its first deal."""
        Ladder(self.owner, self.seat).admit(match.rules)
        self._sit(lambda: self.start_match(match))
        self.require_session().begin_deal()

    def _practise(self, practice: "Practice", resume: bool) -> None:
        """Sit at a practice: with `resume` where the owner left it, or else at its start."""
        self._stand()
        self._practice = practice
        resumed = resume and practice.resume(self.owner.get(practice.key))
        if not resumed:
            practice.begin_deal()
        self.keep_changes()

    def _sit_at(self, id: str) -> None:
        self._sit(lambda: self.open_match(id))

    def _sit(self, open_match: Callable[[], Saved]) -> None:
        """Leave the board, open a match with `open_match`, and start its clock."""
        self._stand()
        open_match()
        self.beat(self.timekeeper.visible)

    def _stand(self) -> None:
        """Leave whatever the tab is playing, and stop running its clock."""
        self.timekeeper.stop_watching()
        self.leave_match()
        self._practice = None
        self._against_computer = None
        self.refresh()


def board_page() -> Any:
    """Return a new tab's tavern, the page at `/`, as a Panel component."""
    from cinco.ui.component import PageComponent

    return PageComponent(LobbyPage)


def _read_file(file: bytes) -> "ProgressFile | Match | Transcript":
    """Return the learner's progress, the match or the lines that an uploaded file holds."""
    from cinco.game.transcript import from_json

    return read_progress(file) or from_json(file)


def _next_deal_wish(saved: Saved) -> str:
    """Return the name of a seat's wish for the deal after the current one."""
    return f"ready.{saved.game.deal_number + 1}"
