"""A simulation may start from a position or a line, with the rival's hand drawn from his range.

Kernels take their worlds from the particle filter. It is run anew for each block of deals, so that
its own error shrinks with the number of deals as the reported one does.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import signed
from cinco.core.streams import below, stream_key
from cinco.game.actions import Kind
from cinco.game.deal import Deal
from cinco.game.lines.line import Line, line_under
from cinco.game.lines.reading import tells_moves
from cinco.game.position import Position, position_under
from cinco.game.rules import Rules, spell_changes
from cinco.strategy.arena.duel import Worlds
from cinco.strategy.arena.stakes import Games
from cinco.strategy.search.beliefs import possible_worlds
from cinco.strategy.search.evidence import evidence_in
from cinco.strategy.search.knowledge import Knowledge, knowledge_of
from cinco.strategy.search.rival_range import deal_from

_BLOCK = 4096  # deals, each with a world of its own
# The filter's worlds come in order of his hand. This odd step, the golden share of a block, visits
# each once, and spreads any stretch of deals evenly over his range.
_STRIDE = 2531
_FILTER = -3  # in place of a deal's number, for the filter's random streams
_USUAL_TARGET = 15


@dataclass(frozen=True)
class GivenStart:
    """The position, or the line's end, at which each deal begins. Its viewer is A, in seat 0."""

    place: Position | Line

    def worlds(self, seed: int, first: int, stop: int) -> Worlds:
        """Return the first worlds of the deals numbered from `first` up to `stop`, for a kernel."""
        knowledge = knowledge_of(self.place.rules)
        first_block, skipped = divmod(first, _BLOCK)
        last_block = max(first, stop - 1) // _BLOCK
        numbers = range(first_block, last_block + 1)
        blocks = [_block_of_worlds(self.place, knowledge, seed, number) for number in numbers]
        rows = np.concatenate(blocks)[skipped : skipped + stop - first]
        return Worlds(rows, self.place.view().starter)

    def deal(self, seed: int) -> Deal:
        """Return a deal that has come to this start, for Python to play on."""
        return deal_from(self.place, seed)

    def games(self, count: int) -> Games | None:
        """Return so many games at this start's score, or None if its deal stands on its own."""
        if self.place.score is None and self.place.target == _USUAL_TARGET:
            return None
        score = self.place.score or (0, 0)
        return Games(np.full((count, 2), score, np.int64), self.place.target)

    @property
    def last_actions(self) -> tuple[Kind | None, Kind | None]:
        """Return the kind of the last action or refill of seats 0 and 1, or None."""
        view = self.place.view()
        kinds = list(view.last_actions)
        for event in view.history:
            if event.kind is not Kind.DONE:
                kinds[event.seat] = event.kind
        return kinds[0], kinds[1]

    def __str__(self) -> str:
        return str(self.place)


def read_start(start: Any, rules: Rules) -> tuple[str | GivenStart, Rules]:
    """Return a start as a duel takes it, and the rules to play it under, or raise ValueError.

    A position or a line has rules of its own. They may add to the run's, but not undo any.
    """
    # The name of a start is one word, and any other text is more.
    if isinstance(start, str) and len(start.split()) + start.count("/") > 1:
        start = line_under(rules, start) if tells_moves(start) else position_under(rules, start)
    elif not isinstance(start, Position | Line):
        return start, rules
    elif start.rules == Rules():
        start = replace(start, rules=rules)

    if not _changes_in(rules) <= _changes_in(start.rules):
        what = "line" if isinstance(start, Line) else "position"
        raise ValueError(f"The {what} is under {start.rules}, and the run under {rules}.")
    if start.view().outcome:
        raise ValueError(
            "The deal of this line is over. End it before the move that you ask about."
        )
    return GivenStart(start), start.rules


def _changes_in(rules: Rules) -> set[str]:
    """Return the ways in which some rules differ from the usual ones."""
    usual = Rules()
    return {rules.call, rules.mode, *spell_changes(rules)} - {usual.call, usual.mode}


@lru_cache(maxsize=16)
def _block_of_worlds(
    place: Position | Line, knowledge: Knowledge, seed: int, number: int
) -> NDArray[np.int64]:
    """Return the worlds of one block, as rows in the order of its deals."""
    key = stream_key(signed(seed), _FILTER, number)
    particles = possible_worlds(evidence_in(place.view()), knowledge.policy, _BLOCK, key)
    order = (below(key, _BLOCK) + _STRIDE * np.arange(_BLOCK)) % _BLOCK
    return particles.rows[order]
