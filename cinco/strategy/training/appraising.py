"""The kernel that trains the appraiser, by playing choices out to the end."""

import math

from cinco.core.jit import called, inlined, kernel
from cinco.core.streams import fraction, word_at
from cinco.core.vectors import gated, plus
from cinco.engine.sight import sight_of
from cinco.engine.state import GOAL, OVER, State
from cinco.strategy.appraisal import (
    COMMON,
    DISLIKED,
    OUTCOMES,
    RIVAL_FIVE,
    TACTICAL,
    Appraisal,
    appraise,
    appraisers_features,
    dislike,
    thoughts_of,
)
from cinco.strategy.choices import act_of
from cinco.strategy.minds import Mind, first_of
from cinco.strategy.playing import result_of, streams_from
from cinco.strategy.tactics import tactic_of
from cinco.strategy.trail import BLANK, Trail
from cinco.strategy.training.nets import Net, apply_gradient, pushed, spread
from cinco.strategy.training.visiting import counts, spare_word, visit_begun, went_on

_BATCH, _FLOOR = 32, 0.3
_LIKELY, _UNLIKELY_SHARE = 0.003, 0.25  # a choice with lower odds is played out less often
_FIVE_WEIGHT = 2.0


@kernel
def learn_to_appraise(
    nets: tuple[Net, Net],
    a: Appraisal,
    mind: Mind,
    seed: int,
    at_once: bool,
    rate: float,
    first: int,
    stop: int,
) -> None:
    for number in range(first, stop):
        (s, visit), t = visit_begun(seed, number), BLANK
        while s.phase < OVER:
            if counts(s, visit):
                _study(nets, a, mind, s, t, spare_word(s, visit), at_once)
            s, t = went_on(s, t, mind, visit, at_once)
        if (number + 1) % _BATCH == 0:
            for net in nets:
                apply_gradient(net, rate, _FLOOR)


@called
def _study(
    nets: tuple[Net, Net], a: Appraisal, mind: Mind, s: State, t: Trail, word: int, at_once: bool
) -> None:
    seen, towers = sight_of(s), (nets[0].weights, nets[1].weights)
    choices, rival_five = appraise(towers, mind, seen, t, a)
    tried = _surprises(a, mind, s, t, choices, word, at_once)
    features = appraisers_features(seen, t)
    thoughts = thoughts_of(towers, features)
    for tower in range(2):
        net, thought, choices = nets[tower], thoughts[tower], tried
        wanted = pushed(
            net, thought, RIVAL_FIVE, ((s.their_sum == GOAL) - rival_five) * _FIVE_WEIGHT
        )
        while choices:
            choice = first_of(choices)
            tactic, chance = tactic_of(seen, t, choice)
            for result in range(OUTCOMES):
                surprise = a.chances[choice, result]
                wanted = plus(wanted, pushed(net, thought, choice * OUTCOMES + result, surprise))
                if chance:
                    index = TACTICAL + tactic * OUTCOMES + result
                    wanted = plus(wanted, pushed(net, thought, index, surprise * math.sqrt(chance)))
            choices &= choices - 1
        for result in range(OUTCOMES):
            wanted = plus(wanted, pushed(net, thought, COMMON + result, a.common[0, result]))
            wanted = plus(wanted, pushed(net, thought, DISLIKED + result, a.common[1, result]))
        spread(net, features, gated(wanted, thought))


@inlined
def _surprises(
    a: Appraisal, mind: Mind, s: State, t: Trail, choices: int, word: int, at_once: bool
) -> int:
    """Play some choices out, and turn `a` into what happened less what was expected."""
    tried = 0
    for result in range(OUTCOMES):
        a.common[0, result] = a.common[1, result] = 0
    while choices:
        choice = first_of(choices)
        choices &= choices - 1
        if a.odds[choice] < _LIKELY and fraction(word_at(word, -1 - choice)) > _UNLIKELY_SHARE:
            continue
        tried |= 1 << choice
        act = act_of(choice, s.mine, t.laid_slot)
        happened = result_of(s, t, act, mind, streams_from(word), at_once)
        disliked = dislike(a.odds[choice])
        for result in range(OUTCOMES):
            surprise = (result == happened) - a.chances[choice, result]
            a.chances[choice, result] = surprise
            a.common[0, result] += surprise
            a.common[1, result] += surprise * disliked
    return tried
