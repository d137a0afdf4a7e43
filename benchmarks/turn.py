"""Where the time of a turn goes: the same deals, played again with a part of the work left out."""

import statistics
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.measuring import Burst, Check, Finding, interleaved, one_core
from cinco.core.jit.compiling import uncached_kernel
from cinco.core.streams import random_bits_at
from cinco.engine.chance import ChanceOutcome, moment
from cinco.engine.rules import step
from cinco.engine.state import OVER, Act
from cinco.game.rules import Rules
from cinco.strategy.arena.duel import Duel
from cinco.strategy.players.play import (
    OPENING,
    advance,
    begin,
    chance_outcome_at,
    dealer_of,
    decision_at,
    players_bits,
)
from cinco.strategy.players.policy import Policy, choose
from cinco.strategy.players.registry import policy_named

SEED, DEALS = 1, 2000
_DEALER = dealer_of(Rules(), SEED)


@uncached_kernel
def _record(acts: Any, policy: Policy) -> None:
    turns = 0
    for number in range(DEALS):
        w, _, streams = begin(_DEALER, number, OPENING)
        while w.state.phase < OVER:
            act = choose(policy, decision_at(w), players_bits(w, streams))
            acts[turns, 0], acts[turns, 1], acts[turns, 2] = act
            w = advance(w, act, chance_outcome_at(w, streams))
            turns += 1


# Each returns something of its work, or the compiler would leave the work out.
@uncached_kernel
def _dealing(acts: Any) -> int:
    kept = 0
    for number in range(DEALS):
        kept ^= begin(_DEALER, number, OPENING)[0].state.stock
    return kept


@uncached_kernel
def _replaying(acts: Any) -> int:
    turns = kept = 0
    for number in range(DEALS):
        w, _, streams = begin(_DEALER, number, OPENING)
        s = w.state
        while s.phase < OVER:
            act = Act(acts[turns, 0], acts[turns, 1], acts[turns, 2])
            s, _ = step(
                s, act, ChanceOutcome(random_bits_at(streams[0], moment(s.turn, s.phase)), 0), False
            )
            turns += 1
        kept ^= s.stock ^ s.my_sum ^ s.their_sum ^ s.phase
    return kept


def _parts(player: str) -> Finding:
    duel = Duel((player, player), Rules(), SEED)
    turns = int(duel.rows(0, DEALS)["turns"].sum())
    acts = np.zeros((turns, 3), np.int64)
    _record(acts, policy_named(player, Rules()))

    def burst(work: Callable[[Any], object]) -> Burst:
        work(acts)
        return lambda: (work(acts), turns)[1]

    works = {"dealing": _dealing, "rules": _replaying, "all": lambda _: duel.rows(0, DEALS)}
    with one_core():
        speeds = interleaved({name: burst(work) for name, work in works.items()}, rounds=7)
    dealing, rules, whole = (1e9 / statistics.median(rates) for rates in speeds.values())
    parts = f"dealing {dealing:.1f}, rules {rules - dealing:.1f}, choosing {whole - rules:.1f}"
    return Finding(f"A turn of {player}, in ns", f"{whole:.1f}: {parts}")


CHECKS = [Check("parts of a turn", lambda: [_parts("random"), _parts("cuervo")])]
