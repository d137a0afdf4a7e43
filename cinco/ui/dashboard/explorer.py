"""This view answers the question "What does he hold after that, and what does he do with it?"."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import pandas as pd
import panel as pn
import param
from markupsafe import Markup

from cinco.core.errors import InputError
from cinco.core.texts import render
from cinco.engine.state import OFFERED
from cinco.game.actions import Kind
from cinco.game.lines.exploring import Turn, line_or_opening, next_turns, public_line
from cinco.game.lines.line import Line
from cinco.game.lines.reading import MAX_LENGTH
from cinco.game.lines.steps import ME, LineMove
from cinco.stats import ranges
from cinco.ui import plots
from cinco.ui.dashboard import markup, widgets
from cinco.ui.dashboard.blocks import Bar, Chart, Keypad, Setup, Sheet
from cinco.ui.dashboard.line_markup import LineMarkup, last_move
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Section, Topic, first_row
from cinco.ui.server import background

_EXAMPLES = (
    "up 7: he discards 2",
    "up 7: he discards 9, I swap left / up 3: he swaps 12",
    "deal 2 5 10 / up 2: he swaps 11, I discard 10 / up 10: he discards 8",
    "at_once",
)


def warm_up() -> None:
    """Compile the kernels that the ranges need, by asking for each frame."""
    for line in ("up 7: he discards 9", "hand 5 9 / up 7 / last discard discard"):
        ranges.strategy(line)
        ranges.moves(line)


class Explorer(Topic):
    """This view follows a line a move at a time, and shows both players' ranges along it.

    A line's frames take a moment, so in a server they are made in another thread, and until then
    the page goes on showing the line before.

    Attributes:
        shown: The line whose frames are on the page, or None before the first.
    """

    key = "ranges"
    domains = ("ranges",)

    line = param.String("")
    hand = param.String("", doc="The mover's hand whose moves are listed, or else the likeliest.")

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.shown: Line | None = None
        self._markup = LineMarkup(self.words)
        self._text_in_hand: str | None = None  # the last text that was shown or refused
        self._panels: dict[str, Any] = {}  # by block
        self._refusal = ""
        self._job: tuple[str, Future[Line]] | None = None

    def answer(self) -> str:
        """Tell what the last move gave away, or why the line cannot be shown."""
        if self._refusal:
            return self.say("refused", cause=self._refusal)
        if self.shown is None:
            return self.say("waiting")
        told = str(_line_that_tells(self.shown))
        hands = self.frame(Query(ranges.hands, told))
        fives = self.frame(Query(ranges.fives, told))
        return self._markup.what_it_gave_away(self.shown, hands, fives)

    def blocks(self) -> list[Section]:
        """Build the trail, the next moves, the two grids, a hand's moves and the box for a line."""
        blocks: list[Section] = [
            Bar(self, "trail", self._trail_html),
            Keypad(
                self,
                "next",
                self._query(ranges.moves),
                self._next_html,
                look="narrow-sheet",
                heading=self._next_heading,
            ),
            Chart(
                self,
                "strategy",
                self._query(ranges.strategy),
                plots.strategy_grid,
                on_click=self._pick_hand,
                outlined=lambda: {"hand": self._picked_hand()},
                look="grid-sheet",
                heading=lambda: self._range_heading("strategy", of_mover=True),
            ),
            Sheet(
                self,
                "hand",
                self._hands_moves,
                self._hand_html,
                look="narrow-sheet",
                heading=self._hand_heading,
            ),
            Chart(
                self,
                "other",
                self._other_range,
                plots.range_grid,
                look="grid-sheet",
                heading=lambda: self._range_heading("other", of_mover=False),
            ),
            Sheet(self, "fives", self._query(ranges.fives), self._fives_html),
            Setup(self, "typed", self._examples_html, controls=[self._line_box()]),
        ]
        self._panels = {block.name: block.panel for block in blocks}
        self._arrange()
        return blocks

    def prepare(self) -> None:
        """Take over the frames of a line that are ready, and ask for those of a new one."""
        if self._job:
            text, future = self._job
            if not future.done():
                return
            self._job = None
            self._show(text, future.result)
        if self._text_in_hand == self.line:
            return
        if pn.state.curdoc is None:
            self._show(self.line, lambda: self._make_frames(self.line))
        else:
            self._start_job(self.line)

    def tap(self, name: str, value: str) -> None:
        """Handle a button: a `next` move, a step to go `back` to, or an `example`."""
        if name == "example" and value in _EXAMPLES:
            self.param.update(line=value, hand="")
        elif name == "back" and self.shown and value.isdecimal():
            self._go_to(self.shown.prefix(int(value)))
        elif name == "next" and self.shown:
            turn = self._turn_of_button(self.shown, value)
            if turn:
                self._go_to(self.shown.then(*turn))

    def _turn_of_button(self, line: Line, value: str) -> Turn | None:
        """Return a button's turn, or None if it is of an earlier line, as on a second tap."""
        steps, _, text = value.partition(" ")
        return next_turns(line).get(text) if steps == str(len(line.steps)) else None

    def _go_to(self, line: Line) -> None:
        self.param.update(line=str(line), hand="")

    def _start_job(self, text: str) -> None:
        """Have a line's frames made in the background, and the page repainted when they are."""
        compiled = background.start_warm_up(warm_up)
        future = background.submit(lambda: self._make_frames(text)) if compiled.is_set() else None
        if future is None:  # the next repaint will try again
            at_once = threading.Event()
            at_once.set()
            self.repaint_until(at_once)
            return
        self._job = (text, future)
        self.repaint_after(future)

    def _make_frames(self, text: str) -> Line:
        """Put all of a line's frames in the cache, and return the line."""
        line = line_or_opening(text)
        for function in (ranges.hands, ranges.fives, ranges.strategy, ranges.moves):
            self.frame(Query(function, str(line)))
        for function in (ranges.hands, ranges.fives):
            self.frame(Query(function, str(_line_that_tells(line))))
        return line

    def _show(self, text: str, get_line: Callable[[], Line]) -> None:
        """Show a text's line. If it is refused, keep the line before, or else the opening."""
        self._text_in_hand = text
        self._refusal = ""
        try:
            self.shown = get_line()
        except InputError as error:
            self._refusal = render(error, self.words.language)
            self.shown = self.shown or self._make_frames("")
        self._arrange()

    def _arrange(self) -> None:
        """Put the grid that has more to tell first, since a phone shows only that one."""
        if not self._panels:
            return
        i_know_the_hand = self.shown and not self.shown.is_public and self.shown.stage.mover == ME
        first, second = ("other", "strategy") if i_know_the_hand else ("strategy", "other")
        names = ("trail", "next", first, "hand", second)
        for place, name in enumerate(names):
            self._panels[name].styles = {"order": str(place - len(names))}  # the rest have 0

    def _query(self, function: Callable[..., pd.DataFrame]) -> Callable[[], Query | pd.DataFrame]:
        """Return the source of one of the shown line's frames, which is empty before the first."""
        return lambda: Query(function, str(self.shown)) if self.shown else pd.DataFrame()

    def _pick_hand(self, row: Any) -> None:
        if row["hand"] != self._picked_hand():  # outlining a cell reports it too
            self.hand = row["hand"]

    def _picked_hand(self) -> str | None:
        """Return the hand that was tapped if the mover may hold it, and else the likeliest."""
        strategy = self.frame(self._query(ranges.strategy)())
        if strategy.empty:
            return None
        hands = strategy["hand"].tolist()
        return str(self.hand if self.hand in hands else hands[0])

    def _hands_moves(self) -> Query | pd.DataFrame:
        hand = self._picked_hand()
        if hand is None:
            return pd.DataFrame()
        return Query(ranges.strategy, str(self.shown)).where(hand=hand)

    def _other_range(self) -> Query | pd.DataFrame:
        """Return the range of whoever is not to move, or both once the deal is over."""
        if self.shown is None:
            return pd.DataFrame()
        both = Query(ranges.hands, str(self.shown))
        if self.shown.awaits == "nothing":
            return both
        return both.where(who=ranges.WHO[1 - self.shown.stage.mover])

    def _trail_html(self) -> Markup:
        if self.shown is None:
            return Markup()
        return self._markup.trail(self.shown, is_busy=self._text_in_hand != self.line)

    def _next_heading(self) -> tuple[str, str]:
        if self.shown is None or self.shown.awaits == "nothing":
            return "", ""
        mover = ranges.WHO[self.shown.stage.mover]
        return self.say(f"next.{self.shown.awaits}"), self.say(f"next.note.{mover}")

    def _next_html(self, frame: pd.DataFrame) -> Markup | None:
        if self.shown is None or frame.empty:
            return None
        return self._markup.next_steps(self.shown, frame)

    def _range_heading(self, block: str, of_mover: bool) -> tuple[str, str]:
        """Return a grid's title, which has its player's chance of holding 5, and its note."""
        if self.shown is None or self.shown.awaits == "nothing":
            return self.say("both"), ""
        mover = self.shown.stage.mover
        who = ranges.WHO[mover if of_mover else 1 - mover]
        five = first_row(self.frame(Query(ranges.fives, str(self.shown))), who=who)
        title = self.say(f"range.{who}", chance=self.words.percent(five.estimate))
        return title, self.say(f"{block}.note")

    def _hand_heading(self) -> tuple[str, str]:
        name = self.words.name("hand", (self._picked_hand() or "").replace(" ", "·"))
        return self.say("hand.title", hand=name), self.say("hand.note")

    def _hand_html(self, frame: pd.DataFrame) -> Markup | None:
        if self.shown is None or frame.empty:
            return None
        return self._markup.hands_moves(self.shown, frame)

    def _fives_html(self, frame: pd.DataFrame) -> Markup | None:
        if self.shown is None:
            return None
        table = markup.estimates_table(frame, self.words, "who")
        if self.shown.score is None:
            return table
        return table + markup.paragraph(self.say("no_score"), "small")

    def _examples_html(self) -> Markup:
        buttons = [markup.macro("button", "example", text, text, text) for text in _EXAMPLES]
        return markup.group("chips", buttons)

    def _line_box(self) -> Any:
        return widgets.filter_control(self, "line", look="long", longest=MAX_LENGTH)


def _line_that_tells(line: Line) -> Line:
    """Return the line whose ranges show what the last move gave away: without my cards, if mine."""
    move = last_move(line)
    if move is None or move.seat != ME or line.start.setup:
        return line
    if line.stage.state.phase == OFFERED:  # a public line cannot stop at my offer of a call
        line = line.then(LineMove(ME, Kind.CALL))
    return public_line(line)
