"""The page at `/`: the menu, saved matches with their clock, and the lessons."""

import time
import zlib
from base64 import b64decode
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cinco.core.checks import named, whole_number
from cinco.core.documents import Json
from cinco.store import Saved
from cinco.ui.board.ladder import Ladder, beaten_in
from cinco.ui.board.menu import MODES, listed_match
from cinco.ui.board.seated import Seated
from cinco.ui.page import LEASE_SECONDS, Refusal, handler

if TYPE_CHECKING:
    from cinco.game.match import Match
    from cinco.ui.board.table import Table
    from cinco.ui.board.timing import Timing

MATCHES_A_PAGE = 50


class Tavern(Seated):
    """`now` is the clock's source of time."""

    game = "cinco"
    lease: float = LEASE_SECONDS

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._table: Table | None = None
        self._lesson: Table | None = None
        self._visible = self._reading = False
        self._clock_face: tuple[object, ...] = ()

    @staticmethod
    def restore(header: Any, journal: Any) -> "Match":
        from cinco.game.match import Match

        return Match.restore(header, journal)

    @property
    def table(self) -> "Table | None":
        if self.saved is None:
            self._table = None
            return self._lesson
        if self._table is None or self._table.kept is not self.saved:
            from cinco.ui.board.hosting import table_at

            self._table = table_at(self.saved)
        return self._table

    @property
    def timing(self) -> "Timing | None":
        if self.saved is None:
            return None
        from cinco.ui.board.timing import Timing

        return Timing(self._seat(), self._now)

    def state(self) -> Json:
        state = super().state()
        self._clock_face = _face(state["table"] and state["table"]["clock"])
        if state["table"] is None:
            state["unfinished"] = next(map(listed_match, self.matches(False, limit=1)), None)
        elif self.saved and beaten_in(self.saved):
            state["table"]["earned"] = True
        return state

    def open_match(self, id: object) -> Saved:
        saved = self.find_match(id)
        self._warm_up_for(saved.game.rules.mode)
        return super().open_match(saved.id)

    def beat(self, visible: bool) -> None:
        self._visible = visible
        if timing := self.timing:
            studying = self._reading and timing.table.guided
            timing.watch(id(self), self.lease if visible and not studying else 0)
            if not timing.enforce() and _face(timing.shown()) != self._clock_face:
                self.refresh(everywhere=True)

    @handler
    def reading(self, body: Json) -> None:
        """The manual or the coach is open or shut. With the guide, that stops the clock."""
        self._reading = body.get("open") is True
        self.beat(self._visible)

    @handler(move=True)
    def consult(self, body: Json) -> Json:
        """Asks the coach about a move, without making it."""
        from cinco.ui.board.coaching import objection_to
        from cinco.ui.board.showing import read_action

        return objection_to(read_action(body), self._seat())

    @handler
    def tick(self, body: Json) -> None:
        """The page's own countdown says that «+5» or the end is due."""
        self.beat(self._visible)
        self.refresh()

    @handler(move=True)
    def extend(self, body: Json) -> None:
        if (timing := self.timing) and not timing.enforce():
            timing.extend()
            self.refresh(everywhere=True)

    @handler(warm=True)
    def start(self, body: Json) -> None:
        from cinco.ui.board.hosting import new_match

        self._warm_up_for(named("mode", body.get("mode"), MODES))
        self._begin(new_match(body))

    @handler(move=True)
    def rematch(self, body: Json) -> None:
        from cinco.ui.board.hosting import rematch_of

        if not (self.saved and self.saved.game.over):
            raise Refusal("refusal.no_match")
        self._begin(rematch_of(self.saved.game))

    @handler(warm=True)
    def resume(self, body: Json) -> None:
        self._sit(lambda: self.open_match(body.get("match")))
        self._seat().let_rival_play()
        self._note_a_win()

    @handler
    def ladder(self, body: Json) -> Json:
        return Ladder(self.owner).shown()

    @handler(warm=True)
    def lesson(self, body: Json) -> None:
        from cinco.ui.board.lessons import LessonTable

        lesson = LessonTable(body.get("name"))
        lesson.begin_deal()
        self._stand()
        self._lesson = lesson

    @handler
    def menu(self, body: Json) -> None:
        self._stand()

    @handler
    def history(self, body: Json) -> Json:
        """Unfinished matches, then finished ones: the latest `pages` of each."""
        limit = MATCHES_A_PAGE * whole_number("The number of pages", body.get("pages", 1), 1, 1000)
        lists = [self.matches(finished, limit + 1) for finished in (False, True)]
        return {
            "matches": [listed_match(match) for matches in lists for match in matches[:limit]],
            "more": any(len(matches) > limit for matches in lists),
        }

    @handler(warm=True)
    def export(self, body: Json) -> Json:
        saved = self.find_match(body.get("match"))
        return {"name": f"cinco-{saved.id}.json", "text": saved.game.to_json()}

    @handler(warm=True)
    def upload(self, body: Json) -> None:
        from cinco.game.match import Match

        seated = self.saved
        self.start_match(Match.from_json(_unpacked(body.get("gzip"))), imported=True)
        self.saved = seated
        self.refresh()

    @handler
    def code(self, body: Json) -> str:
        return self.owner.code

    def _move(self, make: Callable[["Table"], None], ends_turn: bool = False) -> None:
        super()._move(make, ends_turn)
        self._note_a_win()

    def _warm_up_for(self, mode: str) -> None:
        from cinco.ui.board.hosting import rehearse_modes

        if mode in ("standard", "challenge"):
            self.wait_for(rehearse_modes)

    def _note_a_win(self) -> None:
        if self.saved and self.saved.game.over:
            Ladder(self.owner).note(self.saved)

    def _begin(self, match: "Match") -> None:
        Ladder(self.owner).admit(match.rules)
        self._sit(lambda: self.start_match(match))
        self._seat().begin_deal()

    def _sit(self, open_match: Callable[[], Saved]) -> None:
        self._stand()
        open_match()
        self.beat(self._visible)

    def _stand(self) -> None:
        if timing := self.timing:
            timing.watch(id(self), 0)
        self.leave_match()
        self._lesson = self._table = None
        self.refresh()


def _face(clock: Json | None) -> tuple[object, ...]:
    """What the page cannot work out by counting down."""
    return (clock["running"], clock["extendable"]) if clock else ()


def _unpacked(packed: Any) -> bytes:
    """A record travels compressed, since a long one would not fit in a message."""
    from cinco.game.records import MAX_RECORD_BYTES

    try:
        return zlib.decompressobj(wbits=31).decompress(b64decode(packed), MAX_RECORD_BYTES + 1)
    except (TypeError, ValueError, zlib.error) as error:
        raise ValueError("The file did not arrive whole.") from error
