"""Whole games between El Cuervo playing for the game and El Cuervo playing for each deal."""

from dataclasses import dataclass
from typing import Any

from cinco.core.bits import signed
from cinco.core.jit import called, kernel
from cinco.core.streams import word_at
from cinco.engine.rules import points
from cinco.engine.sight import sight_of
from cinco.engine.state import OVER
from cinco.game.rules import CallRule, Rules
from cinco.strategy.appraisal import Appraisal, Towers, new_appraisal
from cinco.strategy.arena import Edge, edge_of_pairs
from cinco.strategy.choices import act_of
from cinco.strategy.consulting import Worths, drawn, weigh
from cinco.strategy.equity import all_stakes, checked_target
from cinco.strategy.estimates import knowledge_of
from cinco.strategy.minds import Mind, act_of_mind
from cinco.strategy.playing import OPENING, begun, luck_of, played, players_word
from cinco.strategy.stored import table_of
from cinco.strategy.trail import BLANK


def games_won(rules: Rules, target: int, games: int, seed: int, **running: Any) -> Edge:
    """The share won by the one who minds the score, from either seat of the same shuffles."""
    return edge_of_pairs(_Games(rules, checked_target(target), seed), games, **running)


@dataclass(frozen=True)
class _Games:
    rules: Rules
    target: int
    seed: int

    def __call__(self, first: int, stop: int) -> tuple[int, int]:
        known, at_once = knowledge_of(self.rules), self.rules.call is CallRule.AT_ONCE
        _, worths = all_stakes(table_of("values", self.rules), self.target)
        player = known.towers, known.mind, new_appraisal(), worths
        return _pairs(*player, signed(self.seed), at_once, first, stop)


@kernel
def _pairs(
    towers: Towers,
    mind: Mind,
    a: Appraisal,
    worths: Worths,
    seed: int,
    at_once: bool,
    first: int,
    stop: int,
) -> tuple[int, int]:
    total = squares = 0
    for number in range(first, stop):
        won = 0
        for seat in range(2):
            won += _wins(towers, mind, a, worths, word_at(seed, number), seat, at_once)
        total, squares = total + won, squares + won * won
    return total, squares


@called
def _wins(
    towers: Towers, mind: Mind, a: Appraisal, worths: Worths, seed: int, seat: int, at_once: bool
) -> bool:
    mine, theirs, number, target = 0, 0, 0, len(worths) - 1
    while max(mine, theirs) < target or mine == theirs:
        (s, starter, streams), t = begun(seed, number, OPENING), BLANK
        while s.phase < OVER:
            seen, word = sight_of(s), players_word(s, streams)
            if (s.turn ^ starter) & 1 == seat:
                at_stake = worths[min(mine, target), min(theirs, target)]
                legal, _, _ = weigh(towers, mind, seen, t, a, at_stake)
                act = act_of(drawn(a.odds, legal, word), s.mine, t.laid_slot)
            else:
                act = act_of_mind(mind, seen, t, word)
            s, t = played(s, t, act, luck_of(s, streams), at_once)
        movers, others = points(s)
        moving = (s.turn ^ starter) & 1 == seat
        mine, theirs = (
            mine + (movers if moving else others),
            theirs + (others if moving else movers),
        )
        number += 1
    return mine > theirs
