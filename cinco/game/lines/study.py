"""The `Study`: a line with its variations, and the step that is being looked at.

A study is written as the query of a web address, which is all that the analysis board keeps:

    line=deal 2 5 10 / up 2: I pass&variation=deal 2 5 10 / up 2: I draw 7&branch=1&step=2

Each variation is a whole line. `branch` counts the lines from 0, and `step` counts the steps made
in that line, face-up cards included. Without them, the end of the main line is meant. A position on
which no move has been made is written `position=hand 1 4 / up 7`.
"""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self
from urllib.parse import parse_qs, urlencode

from cinco.core.checks import brief, whole_number
from cinco.core.errors import InputError, at
from cinco.game.lines.line import Line
from cinco.game.lines.reading import tells_moves
from cinco.game.lines.steps import ME, RIVAL, FaceUp, Setup, Start
from cinco.game.lines.writing import VERDICTS, write_step
from cinco.game.position import Position

MAX_QUERY = 40_000  # Characters. The longest line fits, and the server takes such an address.
MAX_VARIATIONS = 100
_LONGEST_NUMBER = 9  # Digits.


@dataclass(frozen=True)
class Study:
    """Lines that have one start, and a place in them. Each change returns a new study.

    Attributes:
        lines: The main line, and then its variations.
        branch: The index of the line that is being followed.
        step: How many of that line's steps have been made.

    Example:
        >>> from cinco import Line
        >>> study = Study.read("deal 2 5 10 / up 2: I pass")
        >>> study = study.add(Line.parse("deal 2 5 10 / up 2: I draw 7"))
        >>> study.query()
        'line=deal+2+5+10+/+up+2:+I+pass&variation=deal+2+5+10+/+up+2:+I+draw+7&branch=1'
    """

    lines: tuple[Line, ...]
    branch: int
    step: int

    @classmethod
    def of(cls, line: Line) -> Self:
        """Return the study of one line, at its end."""
        return cls((line,), 0, len(line.steps))

    @classmethod
    def read(cls, text: str) -> Self:
        """Return the study that a line, a position, a query or a whole link names.

        Raises:
            ValueError: If it cannot be read, cannot have happened, or does not name my cards.
        """
        if "line=" not in text and "position=" not in text:
            return cls.of(_read_line(text))
        _check_length(text)
        link = text.strip().partition("#")[0]
        has_path = "=" not in link.partition("?")[0]
        query = parse_qs(link.partition("?")[2] if has_path else link)
        main = _read_line((query.get("line") or query.get("position") or [""])[0])

        variations = query.get("variation", [])
        _check_variations(len(variations))
        lines = [main]
        for number, variation in enumerate(variations, 1):
            with at("Variation {number}", number=number):
                lines.append(_read_line(variation))
                if _heading(lines[-1]) != _heading(main):
                    raise InputError("It does not start as the main line does.")

        branch = _read_number(query, "branch", 0)
        branch = whole_number("The variation", branch, 0, len(variations))
        step = _read_number(query, "step", len(lines[branch].steps))
        return cls(tuple(lines), 0, 0).go(branch, step)

    def query(self) -> str:
        """Return the query that `read` reads, or raise InputError if no address can hold it."""
        main, *variations = self.lines
        position = None if variations else position_in(main)
        fields: list[tuple[str, object]] = [("position", position) if position else ("line", main)]
        fields += [("variation", variation) for variation in variations]
        if self.branch:
            fields.append(("branch", self.branch))
        if self.step < len(self.line.steps):
            fields.append(("step", self.step))
        query = urlencode(fields, safe="/:,")
        _check_length(query)
        return query

    @property
    def line(self) -> Line:
        """Return the whole of the line that is being followed."""
        return self.lines[self.branch]

    @property
    def here(self) -> Line:
        """Return that line as far as the step that is being looked at."""
        return self.line.prefix(self.step)

    @property
    def first_step(self) -> int:
        """Return the least value of `step`. A position's face-up card is part of its start."""
        return 1 if self.line.start.setup else 0

    def forks(self) -> list[tuple[int, int]]:
        """Return, for each variation, the earlier line that it leaves and the steps they share."""
        forks = []
        for index, variation in enumerate(self.lines[1:], 1):
            shared = [_steps_shared(variation, earlier) for earlier in self.lines[:index]]
            forks.append((shared.index(max(shared)), max(shared)))
        return forks

    def go(self, branch: int, step: int) -> Self:
        """Return the study at another place, or raise InputError if it has no such place."""
        branch = whole_number("The variation", branch, 0, len(self.lines) - 1)
        step = whole_number("The step", step, self.first_step, len(self.lines[branch].steps))
        return replace(self, branch=branch, step=step)

    def add(self, line: Line) -> Self:
        """Return the study with a line that has its start, and at that line's end.

        A line that goes on from the end of another takes its place. One that the study does not
        have otherwise is a new variation.
        """
        length = len(line.steps)
        for index in (self.branch, *range(len(self.lines))):
            known = self.lines[index]
            shared = _steps_shared(line, known)
            adds_ending = line.rival_shows is not None or line.scorers or line.rival_offered
            if shared == len(known.steps) and (shared < length or adds_ending):
                lines = (*self.lines[:index], line, *self.lines[index + 1 :])
                return replace(self, lines=lines, branch=index, step=length)
            if shared == length:
                return self.go(index, length)
        _check_variations(len(self.lines))
        return replace(self, lines=(*self.lines, line), branch=len(self.lines), step=length)

    def play(self, words: str) -> Self:
        """Return the study after one more step from here, or raise InputError if it cannot be.

        `words` are the step as a line writes it, such as "I draw 7". In a deal that has ended with
        no call, they may say who was nearer to 5.
        """
        here = self.here
        for step in here.next_steps():
            if write_step(step) == words:
                return self.add(here.then(step))
        for scorers, verdict in VERDICTS.items():
            if verdict == words:
                return self.add(replace(here, scorers=scorers))
        raise InputError("That move is not legal now: {action}.", action=brief(words))

    def merge(self, typed: Self) -> Self:
        """Return a study that has been typed in over this one.

        If it is one line with the same start, it becomes the main line and no move is lost.
        """
        if len(typed.lines) > 1 or _heading(typed.line) != _heading(self.line):
            return typed
        merged = self.add(typed.line).promote()
        return merged.go(0, typed.step)

    def promote(self) -> Self:
        """Return the study with the line that is being followed as its main line."""
        others = self.lines[: self.branch] + self.lines[self.branch + 1 :]
        return replace(self, lines=(self.line, *others), branch=0)

    def delete(self) -> Self:
        """Return the study one step back, without the last step made and all that follows it."""
        before = self.go(self.branch, self.step - 1).here
        kept = tuple(line for line in self.lines if _steps_shared(line, self.line) < self.step)
        if any(_steps_shared(line, before) == len(before.steps) for line in kept):
            return replace(self, lines=kept, branch=0).add(before)
        # No other line comes this far, so what is left of this one stays, in its place.
        place = min(self.branch, len(kept)) if self.lines[0] in kept else 0
        lines = (*kept[:place], before, *kept[place:])
        return replace(self, lines=lines, branch=place, step=len(before.steps))


def line_from(position: Position) -> Line:
    """Return the line that starts from a position, and has no moves yet."""
    setup = Setup(
        rival_cards=position.rival_cards,
        known=position.known,
        discards=position.discards,
        last_actions=position.last_actions,
        empties=position.empties,
    )
    start = Start(position.hand, ME if position.starter else RIVAL, setup)
    return Line(start, (FaceUp(position.face_up),), position.rules, position.score, position.target)


def position_in(line: Line) -> Position | None:
    """Return the position that `line_from` would turn into this line, if there is one."""
    if line.start.setup is None or line.moves or line.awaits != "me":
        return None
    position = Position.of(line.view(), line.score, line.target)
    return position if line_from(position) == line else None  # It has no "6+", for one.


def _read_line(text: str) -> Line:
    """Return the line of a text that tells a line or a position, in which my cards are named."""
    line = Line.parse(text) if tells_moves(text) else line_from(Position.parse(text))
    line.check_not_public()
    if line.start.setup and not line.steps:
        raise InputError('A new round begins here: name its face-up card first, as in "up 7:".')
    return line


def _read_number(query: dict[str, list[str]], name: str, default: int) -> int:
    """Return a field of a query as a number, or raise InputError."""
    text = query.get(name, [str(default)])[0]
    if not text.isdecimal() or len(text) > _LONGEST_NUMBER:
        raise InputError("{word} is not a number.", word=brief(text))
    return int(text)


def _heading(line: Line) -> tuple[object, ...]:
    """Return all that two lines must share to be variations of one deal."""
    first_face_up = line.steps[:1] if line.start.setup else ()
    return line.start, first_face_up, line.rules, line.score, line.target


def _steps_shared(line: Line, other: Line) -> int:
    """Return the number of steps before two lines part."""
    pairs = zip(line.steps, other.steps, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _check_length(query: str) -> None:
    if len(query) > MAX_QUERY:
        raise InputError(
            "An address holds at most {most} characters. Delete a variation first.", most=MAX_QUERY
        )


def _check_variations(count: int) -> None:
    if count > MAX_VARIATIONS:
        raise InputError("A line has at most {most} variations.", most=MAX_VARIATIONS)
