"""Cinco on one core. A decision is a turn, refills included."""

import random
from functools import partial
from itertools import count

from benchmarks.measuring import Burst, Speed, Target
from benchmarks.peers import JAX_NETWORK, OPENSPIEL, OPENSPIEL_PYTHON
from cinco.envs import Batch
from cinco.game.deal import Deal
from cinco.game.rules import Rules
from cinco.strategy.arena.duel import Duel

RANDOM = "Cinco random"
CUERVO = "Cinco cuervo"
FROM_PYTHON = "Cinco Deal.view + play, Python loop"


def _duel(player: str, deals: int = 10_000) -> Burst:
    """Prepare bursts of a player against itself, all in compiled code."""
    duel = Duel((player, player), Rules(), seed=1)
    first_deals = count(0, deals)

    def burst() -> float:
        first = next(first_deals)
        return int(duel.rows(first, first + deals)["turns"].sum())

    return burst


def _from_python(deals: int = 20) -> Burst:
    """Prepare bursts of random moves, made one at a time through the public `Deal`."""
    rng = random.Random(0)
    numbers = count()

    def decisions_of_a_deal() -> int:
        deal = Deal(1, next(numbers))
        decisions = 0
        while (seat := deal.to_move) is not None:
            deal.play(rng.choice(deal.view(seat).legal_actions))
            decisions += 1
        return decisions

    return lambda: sum(decisions_of_a_deal() for _ in range(deals))


def _batch(size: int = 4096) -> Burst:
    """Prepare bursts of one step of a `Batch`, in which each deal plays its first legal action."""
    batch = Batch(size, seed=1)
    legal = batch.reset().action_mask

    def burst() -> float:
        nonlocal legal
        legal = batch.step(legal.argmax(1)).action_mask
        return size

    return burst


SPEEDS = [
    Speed(RANDOM, partial(_duel, "random")),
    Speed(CUERVO, partial(_duel, "cuervo")),
    Speed(FROM_PYTHON, _from_python),
    Speed("Cinco envs.Batch of 4,096, with observations", _batch),
]
TARGETS = [
    Target(RANDOM, OPENSPIEL, 30),
    Target(CUERVO, OPENSPIEL, 0.3),
    Target(CUERVO, JAX_NETWORK, 1),
    Target(FROM_PYTHON, OPENSPIEL_PYTHON, 1),
]
