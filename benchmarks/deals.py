"""Cinco on one core. A decision is a turn, refills included."""

import random
from functools import partial
from itertools import count

from benchmarks.measuring import Burst, Speed, Target
from benchmarks.peers import OPENSPIEL, OPENSPIEL_PYTHON
from cinco.envs import Batch
from cinco.game.deal import Deal
from cinco.game.rules import Rules
from cinco.strategy.arena.duel import Duel

RANDOM, CUERVO = "Cinco random", "Cinco cuervo"
FROM_PYTHON = "Cinco Deal.view + play, Python loop"


def _duel(player: str, deals: int = 10_000) -> Burst:
    duel, firsts = Duel((player, player), Rules(), seed=1), count(0, deals)

    def burst() -> float:
        first = next(firsts)
        return int(duel.rows(first, first + deals)["turns"].sum())

    return burst


def _from_python() -> Burst:
    rng, numbers = random.Random(0), count()

    def decisions_of_a_deal() -> int:
        deal, decisions = Deal(1, next(numbers)), 0
        while (seat := deal.to_move) is not None:
            deal.play(rng.choice(deal.view(seat).legal_actions))
            decisions += 1
        return decisions

    return lambda: sum(decisions_of_a_deal() for _ in range(20))


def _batch(size: int = 4096) -> Burst:
    batch = Batch(size, seed=1)
    masks = [batch.reset().action_mask]

    def burst() -> float:
        masks[0] = batch.step(masks[0].argmax(1)).action_mask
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
    Target(FROM_PYTHON, OPENSPIEL_PYTHON, 1),
]
