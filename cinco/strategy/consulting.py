"""Asking the appraiser about one decision, and playing for the game by what it says."""

import math

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit import called, inlined, kernel
from cinco.core.vectors import Rows
from cinco.engine.chance import Luck
from cinco.engine.opening import position, some_cards
from cinco.engine.rules import step
from cinco.engine.sight import Sight
from cinco.engine.state import ALL_CARDS, FORFEIT, LONE_FIVE, OVER, SUM_FIVE, Act, with_progress
from cinco.strategy.appraisal import OUTCOMES, POINTS, Appraisal, Towers, appraise, expected
from cinco.strategy.choices import act_of
from cinco.strategy.minds import NETWORK, UNIT, Floats, Mind, first_of, noise, softmax
from cinco.strategy.playing import net_points, result_index
from cinco.strategy.recalling import Numbers
from cinco.strategy.situations import COARSE, COARSEST, FULL, Keys, situation_key
from cinco.strategy.trail import Trail

Worths = NDArray[np.float64]  # of each result, on the scale of points
FOR_THE_DEAL = np.zeros(0)  # in place of worths: play for points

_SWAY = 0.05  # the gain in worth over points that multiplies a choice's odds by e
_TOLERANCE = 0.12  # a choice further than this from the best worth is dropped


@kernel
def consult(
    towers: Towers,
    weights: Rows,
    keys: Keys,
    room: tuple[Floats, Floats, Floats],
    numbers_seen: Numbers,
    numbers_of_trail: Numbers,
    worths: Worths,
) -> tuple[int, int, float, tuple[int, int, int]]:
    """Fill in an Appraisal's arrays.

    Returns the legal choices, those whose result is certain, the chance that the rival holds 5,
    and the situation's key at each level of detail.
    """
    seen, t, a = Sight(*numbers_seen), Trail(*numbers_of_trail), Appraisal(*room)
    legal, certain, five = weigh(towers, Mind(NETWORK, weights, keys), seen, t, a, worths)
    full, coarse = situation_key(seen, t, FULL), situation_key(seen, t, COARSE)
    return legal, certain, five, (full, coarse, situation_key(seen, t, COARSEST))


@called
def weigh(
    towers: Towers, mind: Mind, seen: Sight, t: Trail, a: Appraisal, worths: Worths
) -> tuple[int, int, float]:
    legal, five = appraise(towers, mind, seen, t, a)
    certain, choices = 0, legal
    while choices:
        choice = first_of(choices)
        sure = _sure_result(seen, act_of(choice, seen.hand, t.laid_slot))
        for result in range(OUTCOMES if sure >= 0 else 0):
            a.chances[choice, result] = result == sure
        certain |= (sure >= 0) << choice
        choices &= choices - 1
    if len(worths):
        _aim(a, legal, certain, worths)
    return legal, certain, five


@called
def drawn(odds: Floats, legal: int, word: int) -> int:
    """With the noise of a plain draw, so that a word gives the same choice unless swayed."""
    chosen, best = 0, -math.inf
    while legal:
        mark = math.log(odds[first_of(legal)]) * UNIT + noise(word, first_of(legal))
        if mark > best:
            chosen, best = first_of(legal), mark
        legal &= legal - 1
    return chosen


@called
def _sure_result(seen: Sight, act: Act) -> int:
    """The result of a call or a forfeit, which no hidden card can change; else -1."""
    unseen = ALL_CARDS ^ (seen.hand | seen.face_up | seen.discards)
    lasts, empties = (seen.my_last, seen.their_last), (seen.my_empties, seen.their_empties)
    anything = some_cards(0, unseen, seen.rival_cards)
    s = position(seen.hand, anything, seen.face_up, seen.discards, lasts, empties, seen.turn)
    after, _ = step(with_progress(s, s.turn, seen.phase), act, Luck(0, 0), False)
    if after.phase - OVER in (LONE_FIVE, SUM_FIVE, FORFEIT):
        return result_index(net_points(after, s.turn))
    return -1


@inlined
def _aim(a: Appraisal, legal: int, certain: int, worths: Worths) -> None:
    """Sway the odds by what the score adds to each choice. A sure win of the game is taken."""
    best, tolerance, choices = -math.inf, _TOLERANCE, legal
    while choices:
        worth = expected(a.chances[first_of(choices)], worths)
        best = max(best, worth)
        if certain >> first_of(choices) & 1 and worth >= worths[OUTCOMES - 1]:
            tolerance = 0.0
        choices &= choices - 1
    choices = legal
    while choices:
        choice = first_of(choices)
        worth = expected(a.chances[choice], worths)
        gain = worth - expected(a.chances[choice], POINTS)
        dropped = worth < best - tolerance
        a.odds[choice] = -1e6 if dropped else math.log(a.odds[choice]) + gain / _SWAY
        choices &= choices - 1
    softmax(a.odds, a.odds, legal)
