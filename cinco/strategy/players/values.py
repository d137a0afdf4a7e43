"""The value network: the chance of each result after each choice, and playing for the game by it.

Its outputs are blocks of a logit for each result: a block for each choice, one common to all, one
that grows as El Cuervo likes the choice less, and one for each tactic. A choice's logits are the
sum of its blocks. The last output, the logit that the rival holds 5, only helps it to learn.

El Cuervo's policy plays for points. Near the end of a game some results matter more than their
points say, so his probabilities are then swayed towards the choices that gain by the difference.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index, popcount
from cinco.core.jit.compiling import called, inlined, light_kernel
from cinco.core.streams import RandomBits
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
from cinco.strategy.features.hands import cards_of_rank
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
from cinco.strategy.players.policy import Policy, gumbel, network_act, probabilities

Utilities = NDArray[np.float64]  # of each result, on the scale of points
FOR_THE_DEAL = np.zeros(0)  # in place of utilities: play for points

# A tactic is a sum of these bits.
_SAFE = 1  # the rival cannot steal next
_LONE = 2  # one card is left, so a 5 would be a lone one
_SURE = 4  # the choice takes no unseen card that could make 5
TACTICS = 8

COMMON, DISLIKED, TACTICAL = range(3)  # blocks, counted from the end of the choices' own
SHARED_BLOCKS = TACTICAL + TACTICS
DISLIKE_SCALE = 10.0  # in nats
_ALL_RESULTS = (1 << OUTCOMES) - 1
_BEST_RESULT = OUTCOMES - 1
_UNCERTAIN = -1  # in place of a result

_SWAY = 0.05  # the gain in utility over points that multiplies a choice's odds by e
_TOLERANCE = 0.12  # a choice further than this from the best utility is dropped
_DROPPED_LOGIT = -1e6


class Prediction(NamedTuple):
    """The arrays that `predict` and `evaluate` fill in. Only legal choices' entries are written."""

    mix: Floats  # by choice: how often El Cuervo plays it
    chances: Floats  # by choice and result


def new_prediction() -> Prediction:
    """Return a Prediction of zeros for a kernel to fill in, since kernels cannot allocate."""
    mix = np.zeros(ALL_CHOICES, np.float32)
    chances = np.zeros((ALL_CHOICES, OUTCOMES), np.float32)
    return Prediction(mix, chances)


def value_outputs(choices: int) -> int:
    """Return how many outputs a value network has in a mode with this many choices."""
    return (choices + SHARED_BLOCKS) * OUTCOMES + 1


@light_kernel
def evaluate(
    net: Network, policy: Policy, decision: Decision, prediction: Prediction, utilities: Utilities
) -> int:
    """Fill in `prediction`, and return the mask of the choices whose result is certain.

    It is as `predict` has it, but exact for those choices: calls and forfeits. Unless `utilities`
    is FOR_THE_DEAL, the mix is also swayed towards the choices that they favour.
    """
    predict(net, policy, decision, prediction)
    certain = 0
    remaining = decision.legal
    while remaining:
        choice = lowest_index(remaining)
        sure_result = _sure_result(decision.sight, act_of(choice, decision))
        if sure_result != _UNCERTAIN:
            certain |= 1 << choice
            for result in range(OUTCOMES):
                prediction.chances[choice, result] = 1.0 if result == sure_result else 0.0
        remaining &= remaining - 1
    if len(utilities):
        _sway_mix(prediction, decision.legal, certain, utilities)
    return certain


@light_kernel
def choose_for_the_game(
    net: Network,
    policy: Policy,
    decision: Decision,
    prediction: Prediction,
    utilities: Utilities,
    bits: RandomBits,
) -> Act:
    """Return an action drawn from the policy's mix as `utilities` sway it, using up `prediction`.

    It has the noise of a plain draw, so the same bits give the same choice unless it is swayed.
    """
    evaluate(net, policy, decision, prediction, utilities)
    chosen = 0
    best = -math.inf
    remaining = decision.legal
    while remaining:
        choice = lowest_index(remaining)
        noisy_logit = math.log(prediction.mix[choice]) * UNIT + gumbel(bits, choice)
        if noisy_logit > best:
            chosen = choice
            best = noisy_logit
        remaining &= remaining - 1
    return network_act(chosen, decision, bits)


@called
def predict(net: Network, policy: Policy, decision: Decision, prediction: Prediction) -> None:
    """Fill in `prediction`: the mix from `policy`, and the chances from the value network `net`."""
    inputs = new_inputs()
    hidden = new_hidden()
    count = encode(inputs, net.starts, decision, decision.observation)
    forward(net, inputs, count, hidden)
    probabilities(policy, decision, prediction.mix)

    first_shared = net.outputs // OUTCOMES - SHARED_BLOCKS
    output_step = 1 / net.unit**2
    remaining = decision.legal
    while remaining:
        choice = lowest_index(remaining)
        tactic, chance_of_five = tactic_of(decision, choice)
        blocks = (
            choice,
            first_shared + COMMON,
            first_shared + DISLIKED,
            first_shared + TACTICAL + tactic,
        )
        weights = (1.0, 1.0, _dislike(prediction.mix[choice]), math.sqrt(chance_of_five))
        for result in range(OUTCOMES):
            logit = 0.0
            for index in range(len(blocks)):
                logit += weights[index] * output(net, hidden, blocks[index] * OUTCOMES + result)
            prediction.chances[choice, result] = logit * output_step
        softmax(prediction.chances[choice], _ALL_RESULTS)
        remaining &= remaining - 1


@inlined
def _dislike(probability: float) -> float:
    """Return 0 for a choice that is always played, rising to 1 for one that all but never is."""
    return min(-math.log(probability) / DISLIKE_SCALE, 1.0)


@inlined
def tactic_of(decision: Decision, choice: int) -> tuple[int, float]:
    """Return a choice's tactic, from 0 to 7, and the chance that it leaves a sum of 5 in hand.

    The tactic's bits are 4 unless it gambles on an unseen card that could make 5, 2 if one card is
    left, and 1 if the rival cannot steal next. It is counted, so no network need learn it.
    """
    seen = decision.sight
    shown = decision.memory.their_shown
    act = act_of(choice, decision)
    takes_a_card = act.kind <= REPLACE  # a draw, a steal or a replace
    missing = GOAL - seen.total + rank_of(act.card)  # the rank that would then make 5

    tactic = _SURE
    chance = 0.0
    if act.kind == DISCARD or act.kind == PASS:
        chance = 1.0 if missing == 0 else 0.0
    elif act.kind == REPLACE and act.slot == FACE_UP:
        chance = 1.0 if missing == rank_of(seen.face_up) else 0.0
    elif takes_a_card and 0 < missing <= GOAL:
        tactic = 0
        unseen = unseen_cards(seen) & ~shown
        wanted = cards_of_rank(missing)
        chance = popcount(unseen & wanted) / popcount(unseen)
        if act.kind == STEAL:
            unknown = seen.rival_cards - popcount(shown)
            chance = (popcount(shown & wanted) + unknown * chance) / seen.rival_cards

    cards_after = popcount(seen.hand ^ act.card) + (1 if takes_a_card else 0)
    if cards_after == 1:
        tactic += _LONE
    rival_cards_after = seen.rival_cards - (1 if act.kind == STEAL else 0)
    if seen.their_last == STEAL or rival_cards_after == 0:
        tactic += _SAFE
    return tactic, chance


@inlined
def expected_utility(chances: Floats, utilities: Utilities) -> float:
    """Return the expected utility, given the chance and the utility of each of the RESULTS."""
    total = 0.0
    for result in range(OUTCOMES):
        total += chances[result] * utilities[result]
    return total


@called
def _sure_result(seen: Sight, act: Act) -> int:
    """Return the result of a call or a forfeit, which no hidden card changes; else _UNCERTAIN."""
    state = some_position(seen, 0, 0)
    state = with_progress(state, state.turn, seen.phase)
    after, _ = step(state, act, ChanceOutcome(0, 0), False)
    ending = after.phase - OVER
    if ending in (LONE_FIVE, SUM_FIVE, FORFEIT):
        return result_index(net_points(after, state.turn))
    return _UNCERTAIN


@inlined
def _sway_mix(prediction: Prediction, legal: int, certain: int, utilities: Utilities) -> None:
    """Sway the mix by what the score adds to each choice, and drop those far from the best.

    If a certain choice is worth as much as any result can be, all that are worth less are dropped.
    """
    mix, chances = prediction
    best = -math.inf
    tolerance = _TOLERANCE
    remaining = legal
    while remaining:
        choice = lowest_index(remaining)
        utility = expected_utility(chances[choice], utilities)
        best = max(best, utility)
        is_certain = (certain >> choice) & 1
        if is_certain and utility >= utilities[_BEST_RESULT]:
            tolerance = 0.0
        remaining &= remaining - 1

    remaining = legal
    while remaining:
        choice = lowest_index(remaining)
        utility = expected_utility(chances[choice], utilities)
        if utility < best - tolerance:
            mix[choice] = _DROPPED_LOGIT
        else:
            gain = utility - expected_utility(chances[choice], POINTS)
            mix[choice] = math.log(mix[choice]) + gain / _SWAY
        remaining &= remaining - 1
    softmax(mix, legal)
