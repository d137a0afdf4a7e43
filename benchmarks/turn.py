"""Where the time of a turn goes: the same deals, played again with a part of the work left out."""

import statistics
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.measuring import Burst, Check, Finding, measure_in_turns, one_core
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

SEED = 1
DEALS = 2000
_DEALER = dealer_of(Rules(), SEED)


@uncached_kernel
def _record(acts: Any, policy: Policy) -> None:
    """Play the deals, and write the three numbers of each turn's Act in a row of `acts`."""
    turn = 0
    for number in range(DEALS):
        world, _, streams = begin(_DEALER, number, OPENING)
        while world.state.phase < OVER:
            act = choose(policy, decision_at(world), players_bits(world, streams))
            acts[turn, 0], acts[turn, 1], acts[turn, 2] = act
            world = advance(world, act, chance_outcome_at(world, streams))
            turn += 1


# These two return a checksum of their work, or the compiler would leave the work out.
@uncached_kernel
def _deal_only(acts: Any) -> int:
    """Deal each opening, and play nothing."""
    checksum = 0
    for number in range(DEALS):
        world, _, _ = begin(_DEALER, number, OPENING)
        checksum ^= world.state.stock
    return checksum


@uncached_kernel
def _replay(acts: Any) -> int:
    """Deal each opening and apply the recorded actions, so that nobody has to choose."""
    turn = 0
    checksum = 0
    for number in range(DEALS):
        world, _, streams = begin(_DEALER, number, OPENING)
        state = world.state
        while state.phase < OVER:
            act = Act(acts[turn, 0], acts[turn, 1], acts[turn, 2])
            bits = random_bits_at(streams[0], moment(state.turn, state.phase))
            state, _ = step(state, act, ChanceOutcome(bits, 0), False)
            turn += 1
        checksum ^= state.stock ^ state.my_sum ^ state.their_sum ^ state.phase
    return checksum


def _parts(player: str) -> Finding:
    """Split the nanoseconds of a player's turn into dealing, applying the rules and choosing."""
    duel = Duel((player, player), Rules(), SEED)
    turns = int(duel.rows(0, DEALS)["turns"].sum())
    acts = np.zeros((turns, 3), np.int64)
    _record(acts, policy_named(player, Rules()))

    def burst_of(work: Callable[[Any], object]) -> Burst:
        def burst() -> float:
            work(acts)
            return turns

        burst()  # compiles
        return burst

    bursts = {
        "dealing": burst_of(_deal_only),
        "replaying": burst_of(_replay),
        "playing": burst_of(lambda _: duel.rows(0, DEALS)),
    }
    with one_core():
        speeds = measure_in_turns(bursts, rounds=7)
    nanoseconds = {name: 1e9 / statistics.median(rates) for name, rates in speeds.items()}
    dealing = nanoseconds["dealing"]
    rules = nanoseconds["replaying"] - dealing
    choosing = nanoseconds["playing"] - nanoseconds["replaying"]
    parts = f"dealing {dealing:.1f}, rules {rules:.1f}, choosing {choosing:.1f}"
    return Finding(f"A turn of {player}, in ns", f"{nanoseconds['playing']:.1f}: {parts}")


CHECKS = [Check("parts of a turn", lambda: [_parts("random"), _parts("cuervo")])]
