"""The range explorer's sentences and HTML: a line's steps, what may follow, and a hand's moves."""

from typing import Any
from urllib.parse import urlencode

import pandas as pd
from markupsafe import Markup

from cinco.core.errors import InputError
from cinco.engine.config import GOAL
from cinco.engine.state import FACE_UP, LEFT, RIGHT
from cinco.game.actions import Kind
from cinco.game.lines.exploring import Turn, line_holding, next_turns, turns_in
from cinco.game.lines.line import Line
from cinco.game.lines.steps import BIG, ME, RIVAL, FaceUp, LineMove, Step
from cinco.game.lines.writing import write_heading, write_ranks
from cinco.stats.ranges import NO_CARDS, WHO
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.topic import first_row
from cinco.ui.plots.ranges import colour_of_action
from cinco.ui.plots.words import Words

_MOST_CRUMBS = 40  # a longer line shows its start and its last turns
_SELDOM = 0.005  # a move that is made less often is written faint
_HARDLY_EVER = 0.002  # a smaller chance of a 5 is not given as a figure
_PLACES = {LEFT: "left", FACE_UP: "up", RIGHT: "right"}


def last_move(line: Line) -> LineMove | None:
    """Return a line's last move, or None if it has none."""
    return line.moves[-1] if line.moves else None


class LineMarkup:
    """This writes the parts of the explorer in one language. `words` must know "ranges"."""

    def __init__(self, words: Words) -> None:
        self._words = words

    def what_it_gave_away(self, line: Line, hands: pd.DataFrame, fives: pd.DataFrame) -> str:
        """Say how often the last move leaves a 5 in hand, and which hand it most often leaves.

        The frames must be of a line in which the hand of whoever made that move is hidden, unless
        the deal was arranged: then the sentence is about the rival's hand, whoever moved.
        """
        words = self._words
        move = last_move(line)
        is_told = move is not None and not (line.start.setup and move.seat == ME)
        seat = move.seat if move and is_told else RIVAL
        five = first_row(fives, who=WHO[seat])
        likeliest = first_row(hands, who=WHO[seat])
        blanks = {
            "five": words.percent(five.estimate),
            "hand": likeliest.hand.replace(" ", "·"),  # so that it reads as one thing
            "chance": words.percent(likeliest.estimate),
        }
        if move is None or not is_told:
            return words.say("gave.position" if line.start.setup else "gave.start", **blanks)
        if move.kind is Kind.CALL:
            return words.say("gave.call", **blanks)

        deed = words.say(f"deed.{_deed_of(move)}")
        if likeliest.hand == NO_CARDS:
            return words.say("gave.empty", deed=deed)
        cards = words.say("gave.cards", count=line.stage.cards.hands[seat].size)
        if likeliest.lower == 1:
            key = "gave.all"
        elif five.upper == 0:
            key = "gave.never"
        else:
            key = "gave.hardly" if five.estimate < _HARDLY_EVER else "gave.five"
        return words.say(key, deed=deed, cards=cards, **blanks)

    def trail(self, line: Line, is_busy: bool) -> Markup:
        """Make the button that goes back a turn, and a button for each turn so far."""
        words = self._words
        # An arranged position has no ranges until its face-up card is named.
        ends = [1] if line.start.setup else [0]
        heading = write_heading(line.start, line.rules, line.score, line.target, has_moves=True)
        texts = [" / ".join(heading) or words.say("trail.start")]
        steps = 0
        for turn in turns_in(line):
            steps += len(turn)
            ends.append(steps)
            texts.append(self._turn(turn))
        earlier = [end for end in ends if end < len(line.steps)]

        crumbs = [
            markup.macro("button", "back", end, text, text, pressed=index == len(ends) - 1)
            for index, (end, text) in enumerate(zip(ends, texts, strict=True))
        ]
        if len(crumbs) > _MOST_CRUMBS:
            crumbs = [crumbs[0], markup.macro("span", "…"), *crumbs[-_MOST_CRUMBS:]]
        label = words.say("trail.back")
        back = markup.macro("button", "back", max(earlier, default=None), f"← {label}", label)
        return markup.macro("trail", back, crumbs, words.say("trail.label"), is_busy)

    def next_steps(self, line: Line, frame: pd.DataFrame) -> Markup:
        """Make a button for each step of a frame of `ranges.moves`, with its figures."""
        words = self._words
        turns = next_turns(line)
        by_measure = [part.itertuples() for _, part in frame.groupby("measure", sort=False)]
        rows: Any = zip(*by_measure, strict=True)
        buttons = []
        for chance, net, win in rows:
            was_played = net.samples > 0
            step = {
                "value": f"{len(line.steps)} {chance.step}",
                "text": self._turn(turns[chance.step]),
                "share": f"{chance.estimate:.1%}",
                "often": words.percent(chance.estimate),
                "detail": words.estimate(chance),
                "win_share": f"{win.estimate:.1%}" if was_played else None,
                "win": words.say("wins", chance=words.percent(win.estimate)),
                "net": words.give_or_take(net),
                "seldom": chance.estimate < _SELDOM,
            }
            buttons.append(markup.macro("next_step", **step))
        return markup.group("steps", buttons)

    def hands_moves(self, line: Line, frame: pd.DataFrame) -> Markup:
        """Make the table of one hand's rows of `ranges.strategy`, and its link to the board."""
        words = self._words
        rows = []
        for row in frame.itertuples():
            move: Any = row
            name = markup.macro("swatch", colour_of_action(move.action), words.move(move))
            rows.append([name, words.percent(move.mix), words.give_or_take(move)])
        headings = [words.column(name) for name in ("move", "mix", "value")]
        table = markup.group("tight", [markup.table(headings, rows)])
        return self._link_to_board(line, frame["hand"].iloc[0]) + table

    def _link_to_board(self, line: Line, hand: str) -> Markup:
        """Link to the analysis board, with the deal as the mover would tell it with this hand."""
        cards = [] if hand == NO_CARDS else hand.split()
        ranks = tuple(BIG if card == "6+" else int(card) for card in cards)
        try:
            held = line_holding(line, line.stage.mover, ranks)
        except InputError:  # the search for his hidden cards gave up
            return Markup()
        query = urlencode({"line": held, "lang": self._words.language})
        return markup.macro("link", f"analysis?{query}", self._words.say("analyse"), "go")

    def _turn(self, turn: Turn) -> str:
        return ", ".join(map(self._step, turn))

    def _step(self, step: Step) -> str:
        """Word a step as a line in the reader's language would."""
        words = self._words
        if isinstance(step, FaceUp):
            return words.say("step.up", card=write_ranks([step.rank]))
        parts = [words.say(f"step.{step.kind}.{WHO[step.seat]}")]
        if step.gave:
            parts.append(write_ranks([step.gave]))
        if step.got and step.kind is Kind.REPLACE:
            parts.append(words.say("step.for"))
        if step.got:
            parts.append(write_ranks(step.got))
        if step.slot in (LEFT, RIGHT):
            parts.append(words.say(f"step.{_PLACES[step.slot]}"))
        return " ".join(parts)


def _deed_of(move: LineMove) -> str:
    """Return the last part of the key of a move's name in a sentence, such as "discard_low"."""
    if move.kind is Kind.REPLACE:
        return "replace_face_up" if move.slot == FACE_UP else "replace_face_down"
    if move.kind is not Kind.DISCARD or move.gave is None:
        return str(move.kind)
    if move.gave == GOAL:
        return "discard_five"
    return "discard_low" if move.gave < GOAL else "discard_high"
