"""The value network: the chance of each result after each choice, and playing for the game by it.

Its outputs are blocks of a logit for each result: a block for each choice, one common to all, one
that grows as El Cuervo likes the choice less, and one for each tactic. A choice's logits are the
sum of its blocks. The last output, the logit that the rival holds 5, only helps it to learn.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index, popcount
from cinco.core.jit.compiling import called, inlined, kernel
from cinco.engine.chance import ChanceOutcome
from cinco.engine.config import GOAL
from cinco.engine.rules import step
from cinco.engine.sight import Sight, some_position, unseen_cards
from cinco.engine.state import (
    DISCARD,
    FACE_UP,
    FORFEIT,
    LONE_FIVE,
    OVER,
    PASS,
    REPLACE,
    STEAL,
    SUM_FIVE,
    Act,
    rank_of,
    with_progress,
)
from cinco.strategy.features.choices import ALL_CHOICES, Decision, act_of
from cinco.strategy.features.encoding import encode
from cinco.strategy.features.hands import CARDS_OF_BUCKET
from cinco.strategy.players.network import (
    UNIT,
    Floats,
    Network,
    forward,
    new_hidden,
    new_inputs,
    output,
    softmax,
)
from cinco.strategy.players.play import OUTCOMES, POINTS, net_points, result_index
from cinco.strategy.players.policy import Policy, gumbel, probabilities

Utilities = NDArray[np.float64]  # of each result, on the scale of points
FOR_THE_DEAL = np.zeros(0)  # in place of worths: play for points

TACTICS = 8  # three bits: a sure 5 (4) or a chance of one; a lone 5 (2) or a sum; safe (1) or not
COMMON, DISLIKED, TACTICAL = range(3)  # blocks, counted from the end of the choices' own
SHARED_BLOCKS = TACTICAL + TACTICS
DISLIKE_SCALE = 10.0  # in nats
_SWAY = 0.05  # the gain in worth over points that multiplies a choice's odds by e
_TOLERANCE = 0.12  # a choice further than this from the best worth is dropped


class Prediction(NamedTuple):
    """Room for the answer, by choice."""

    mix: Floats  # how often El Cuervo plays it
    chances: Floats  # of each result


def new_prediction() -> Prediction:
    return Prediction(
        np.zeros(ALL_CHOICES, np.float32), np.zeros((ALL_CHOICES, OUTCOMES), np.float32)
    )


def value_outputs(choices: int) -> int:
    return (choices + SHARED_BLOCKS) * OUTCOMES + 1


@kernel
def evaluate(net: Network, policy: Policy, d: Decision, e: Prediction, utilities: Utilities) -> int:
    """Fill in `e`. Returns the choices whose result is certain."""
    predict(net, policy, d, e)
    certain, rest = 0, d.legal
    while rest:
        choice = lowest_index(rest)
        sure = _sure_result(d.sight, act_of(choice, d))
        if sure >= 0:
            certain |= 1 << choice
            for result in range(OUTCOMES):
                e.chances[choice, result] = result == sure
        rest &= rest - 1
    if len(utilities):
        _aim(e, d.legal, certain, utilities)
    return certain


@kernel
def choose_for_the_game(
    net: Network, policy: Policy, d: Decision, e: Prediction, utilities: Utilities, bits: int
) -> Act:
    """With the noise of a plain draw, so that a word gives the same choice unless swayed."""
    evaluate(net, policy, d, e, utilities)
    chosen, best, rest = 0, -math.inf, d.legal
    while rest:
        choice = lowest_index(rest)
        mark = math.log(e.mix[choice]) * UNIT + gumbel(bits, choice)
        if mark > best:
            chosen, best = choice, mark
        rest &= rest - 1
    return act_of(chosen, d)


@called
def predict(net: Network, policy: Policy, d: Decision, e: Prediction) -> None:
    """Fill in `e` as the networks have it."""
    inputs, hidden = new_inputs(), new_hidden()
    forward(net, inputs, encode(inputs, net.starts, d, d.observation), hidden)
    probabilities(policy, d, e.mix)
    shared, step, rest = net.outputs // OUTCOMES - SHARED_BLOCKS, 1 / net.unit**2, d.legal
    while rest:
        choice = lowest_index(rest)
        tactic, chance = tactic_of(d, choice)
        blocks = choice, shared + COMMON, shared + DISLIKED, shared + TACTICAL + tactic
        shares = 1.0, 1.0, dislike(e.mix[choice]), math.sqrt(chance)
        for result in range(OUTCOMES):
            logit = 0.0
            for n in range(len(blocks)):
                logit += shares[n] * output(net, hidden, blocks[n] * OUTCOMES + result)
            e.chances[choice, result] = logit * step
        softmax(e.chances[choice], (1 << OUTCOMES) - 1)
        rest &= rest - 1


@inlined
def dislike(mix: float) -> float:
    """0 for a sure choice, 1 for one that is all but never played."""
    return min(-math.log(mix) / DISLIKE_SCALE, 1.0)


@inlined
def tactic_of(d: Decision, choice: int) -> tuple[int, float]:
    """What a choice does towards a 5 at once, and the chance that it leaves 5 in hand.

    It is counted, so that no network need learn it by example.
    """
    seen, shown, act = d.sight, d.memory.their_shown, act_of(choice, d)
    sure, chance, missing = True, 0.0, GOAL - seen.total + rank_of(act.card)
    cards = popcount(seen.hand ^ act.card) + (act.kind <= REPLACE)
    if act.kind == DISCARD or act.kind == PASS:
        chance = 1.0 * (missing == 0)
    elif act.kind == REPLACE and act.slot == FACE_UP:
        chance = 1.0 * (missing == rank_of(seen.face_up))
    elif act.kind <= REPLACE and 0 < missing <= GOAL:
        unseen = unseen_cards(seen) & ~shown
        wanted = int(CARDS_OF_BUCKET[missing - 1])
        sure, chance = False, popcount(unseen & wanted) / popcount(unseen)
        if act.kind == STEAL:
            unknown = seen.rival_cards - popcount(shown)
            chance = (popcount(shown & wanted) + unknown * chance) / seen.rival_cards
    safe = seen.their_last == STEAL or seen.rival_cards == (act.kind == STEAL)
    return sure * 4 + (cards == 1) * 2 + safe, chance


@inlined
def expected(chances: Floats, utilities: Utilities) -> float:
    total = 0.0
    for result in range(OUTCOMES):
        total += chances[result] * utilities[result]
    return total


@called
def _sure_result(seen: Sight, act: Act) -> int:
    """The result of a call or a forfeit, which no hidden card can change; else -1."""
    s = some_position(seen, 0, 0)
    after, _ = step(with_progress(s, s.turn, seen.phase), act, ChanceOutcome(0, 0), False)
    if after.phase - OVER in (LONE_FIVE, SUM_FIVE, FORFEIT):
        return result_index(net_points(after, s.turn))
    return -1


@inlined
def _aim(e: Prediction, legal: int, certain: int, utilities: Utilities) -> None:
    """Sway the mix by what the score adds to each choice. A sure win of the game is taken."""
    best, tolerance, rest = -math.inf, _TOLERANCE, legal
    while rest:
        worth = expected(e.chances[lowest_index(rest)], utilities)
        best = max(best, worth)
        if certain >> lowest_index(rest) & 1 and worth >= utilities[OUTCOMES - 1]:
            tolerance = 0.0
        rest &= rest - 1
    rest = legal
    while rest:
        choice = lowest_index(rest)
        worth = expected(e.chances[choice], utilities)
        gain = worth - expected(e.chances[choice], POINTS)
        dropped = worth < best - tolerance
        e.mix[choice] = -1e6 if dropped else math.log(e.mix[choice]) + gain / _SWAY
        rest &= rest - 1
    softmax(e.mix, legal)
