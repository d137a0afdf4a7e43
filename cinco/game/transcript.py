"""A game written down as lines, one for each deal, by somebody who played it. See docs/lines.md.

A transcript has only what its teller saw, so it cannot be played on. It is stored, listed and
reviewed beside the matches, and `restore` and `from_json` read either kind.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from cinco.core.documents import Json, decode
from cinco.core.errors import InputError, NewerFormat, Phrase, at
from cinco.game import notation
from cinco.game.lines import reading, words
from cinco.game.lines.line import Line
from cinco.game.lines.steps import ME, RIVAL
from cinco.game.match import Finish, Match
from cinco.game.position_text import FLAGS, PARTS
from cinco.game.records import MAX_DEALS
from cinco.game.rules import Mode, Rules

VERSION = 1
MAX_BYTES = 2_000_000
_HEADER_KEY = "lines"  # a transcript's header has its version under this, and a match's has not
_PADDING = "\ufeff\x1a \t\r\n"  # a byte order mark, DOS's end of file, and white space
_LIST_MARK = re.compile(r"^(?:[0-9]+[.)]|[-*•])\s+")
_KEYWORDS = {*words.DEAL, *words.VERBS, *PARTS, *FLAGS}

Score = tuple[int, int]


@dataclass(frozen=True)
class Transcript:
    """The deals of one game, as one seat saw them. That seat is 0 here.

    Each line has the score as it stood before its deal. Only a deal on its own may have none.

    Example:
        >>> game = Transcript.parse('''
        ...     deal 1 4 9 / up 7: I discard 9, he draws / up 2: I call
        ...     deal 2 5 10 / up 2: he swaps 11
        ... ''')
        >>> print(game.lines[1])
        deal 2 5 10 / score 2 0 / up 2: he swaps 11
    """

    lines: tuple[Line, ...]

    @classmethod
    def parse(cls, source: str | bytes) -> Self:
        """Return the game in a text or a file, or raise InputError with the number of its line."""
        if len(source) > MAX_BYTES:
            raise InputError(
                "{it} is larger than the limit of {most} bytes.",
                it=Phrase("The file"),
                most=MAX_BYTES,
            )
        texts = list(_deals_in(source if isinstance(source, str) else decode(source)))
        if not texts:
            raise InputError(
                "This is neither the record of a match nor deals such as: {example}",
                example=reading.EXAMPLE,
            )
        if len(texts) > MAX_DEALS:
            raise InputError("A game has at most {most} deals.", most=MAX_DEALS)

        lines: list[Line] = []
        for number, text in texts:
            with at("Line {number}", number=number):
                line = _read_next(text, lines[-1]) if lines else Line.parse(text)
                if line.is_public or not line.steps:
                    raise InputError(
                        "A line names your cards and the moves, as in: {example}",
                        example=reading.EXAMPLE,
                    )
                is_in_a_game = len(texts) > 1
                if is_in_a_game and line.score is None:
                    line = replace(line, score=(0, 0))
            lines.append(line)
        return cls(tuple(lines))

    @classmethod
    def of(cls, match: Match, seat: int) -> Self:
        """Return what a seat saw of a finished match, with the rival's hand after each deal."""
        if match.rules.mode is not Mode.TRADITIONAL:
            raise InputError("Only a game of the traditional mode can be written as lines.")
        lines = []
        for number, deal in enumerate(match.open_deals):
            line = Line.of(deal.view(seat), score_before(match, number), match.target)
            if deal.outcome:
                shown = sorted(card.rank for card in deal.hands[1 - seat])
                line = replace(line, rival_shows=tuple(shown))
            lines.append(line)
        return cls(tuple(lines))

    @property
    def rules(self) -> Rules:
        """The rules of every deal."""
        return self.lines[0].rules

    @property
    def target(self) -> int:
        """The points to which the game is played."""
        return self.lines[0].target

    @property
    def is_one_deal(self) -> bool:
        """Whether this is a deal on its own, with no game at stake."""
        return self.lines[0].score is None

    @property
    def score(self) -> Score:
        """My points and the rival's after the last line."""
        return _score_after(self.lines[-1])

    @property
    def winner(self) -> int | None:
        """The seat that won the game, or a deal on its own. It is None if the text stops short."""
        return _winner_at(self.score, 1 if self.is_one_deal else self.target)

    @property
    def finish(self) -> Finish | None:
        """Why the game ended, which can only be by points, or None if it has no winner."""
        return None if self.winner is None else Finish.POINTS

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    # What the store asks of any game.

    over = True  # nothing is ever added to it

    @property
    def journal(self) -> Sequence[str]:
        """The text of each line."""
        return [str(line) for line in self.lines]

    def header(self) -> Json:
        """Return the version of the stored form."""
        return {_HEADER_KEY: VERSION}

    def summary(self) -> Json:
        """Return what a list of matches shows, in the shape of a match's summary."""
        return {
            "target": self.target,
            "rules": notation.write_rules(self.rules),
            "details": {},
            "told": True,
            "score": list(self.score),
            "deals": len(self.lines),
            "winner": self.winner,
            "finish": self.finish,
        }

    def to_json(self) -> str:
        """Return what is exported in place of a JSON record: the lines themselves."""
        return str(self)

    def identity(self) -> str:
        """Return the lines, by which the store knows a second copy."""
        return str(self)


def restore(header: Json, journal: Iterable[Any]) -> Match | Transcript:
    """Return the match or the transcript that the store kept as this header and journal."""
    if _HEADER_KEY not in header:
        return Match.restore(header, journal)
    if header[_HEADER_KEY] > VERSION:
        raise NewerFormat("A newer Cinco saved this match. Upgrade Cinco to open it.")
    lines = tuple(Line.parse(text) for text in journal)
    if not lines:
        raise ValueError("It has no deal.")
    return Transcript(lines)


def from_json(file: bytes) -> Match | Transcript:
    """Return the match in a file that is JSON, and the transcript in any other text."""
    text = decode(file).lstrip(_PADDING)
    if text and not text.startswith(("{", "[")):
        return Transcript.parse(file)
    return Match.from_json(file)


def score_before(game: Match | Transcript, number: int) -> Score:
    """Return the score of seats 0 and 1 as deal `number` began."""
    if isinstance(game, Transcript):
        return game.lines[number].score or (0, 0)
    earlier = game.outcomes[:number]
    first = sum(outcome.points[0] for outcome in earlier)
    second = sum(outcome.points[1] for outcome in earlier)
    return first, second


def _deals_in(text: str) -> Iterator[tuple[int, str]]:
    """Yield each deal's text, after the number of the text's line on which it begins.

    A deal may run on over several lines, and a title or the rules may stand above the first one.
    """
    first_number = 0
    rows: list[str] = []
    has_hand = False
    for number, typed in enumerate(text.splitlines(), start=1):
        row, _, _comment = typed.partition("#")
        row = _LIST_MARK.sub("", row.strip(_PADDING))
        if not row or (not rows and _is_title(row)):
            continue
        opens_deal = reading.opens_deal(row)
        if opens_deal and has_hand:
            yield first_number, "\n".join(rows)
            rows = []
        if not rows:
            first_number = number
        rows.append(row)
        has_hand = has_hand or opens_deal
    if rows:
        yield first_number, "\n".join(rows)


def _is_title(row: str) -> bool:
    """Return whether a row above the first deal is plainly no part of the game."""
    return _KEYWORDS.isdisjoint(words.words_in(row[: reading.MAX_LENGTH]))


def _read_next(text: str, previous: Line) -> Line:
    """Return the deal that follows another, under its rules and at the running score.

    The text may state a higher score, where a deal was left out or not written to its end.
    """
    running = _score_after(previous)
    if _winner_at(running, previous.target) is not None:
        raise InputError(
            "The game was over at {mine} to {theirs}. Give each game a text of its own.",
            mine=running[ME],
            theirs=running[RIVAL],
        )
    fields = reading.fields_in(text, previous.rules)
    line = Line(**{"score": running, "target": previous.target, **fields})
    if (line.rules, line.target) != (previous.rules, previous.target):
        raise InputError("The rules cannot change during a game. Give them on its first line.")
    mine, theirs = line.score or running
    if mine < running[ME] or theirs < running[RIVAL]:
        raise InputError(
            "The deals before this one make the score {mine} to {theirs}, yours first.",
            mine=running[ME],
            theirs=running[RIVAL],
        )
    return line


def _score_after(line: Line) -> Score:
    mine, theirs = line.score or (0, 0)
    my_gain, their_gain = line.outcome.points if line.outcome else (0, 0)
    return mine + my_gain, theirs + their_gain


def _winner_at(score: Score, target: int) -> int | None:
    """Return the seat that has reached the target and is ahead, or None."""
    if score[ME] == score[RIVAL] or max(score) < target:
        return None
    return ME if score[ME] > score[RIVAL] else RIVAL
