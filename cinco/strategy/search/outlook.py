"""One move ahead: what the rival answers to an action, and where that leaves both hands.

Each particle of the belief is played through the action and through El Cuervo's reply. Every action
gets the same luck, so that what differs between two outlooks is due to the actions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index
from cinco.core.jit.compiling import called, inlined, kernel
from cinco.core.streams import fraction, random_bits_at
from cinco.engine.config import GOAL
from cinco.engine.house import barred
from cinco.engine.modes.state import USE
from cinco.engine.state import (
    CALL,
    DISCARD,
    OFFERED,
    OVER,
    REPLACE,
    STEAL,
    Act,
    State,
)
from cinco.game.actions import KINDS, Action, Kind
from cinco.strategy.features.choices import ALL_CHOICES, KIND_OF_CHOICE, TAKE_FACE_UP, TAKE_HIDDEN
from cinco.strategy.features.hands import FIVE_BY_DISCARD, FIVE_BY_SWAP, bucket_of, shape_of
from cinco.strategy.players.network import Floats
from cinco.strategy.players.play import World, advance, chance_outcome_at, decision_at, streams_from
from cinco.strategy.players.policy import Policy, network_act, probabilities
from cinco.strategy.search.beliefs import Particles, world_at

_KIND_OF = np.r_[KIND_OF_CHOICE, [USE] * (ALL_CHOICES - len(KIND_OF_CHOICE))]
_CALLING = 1 << _KIND_OF.tolist().index(CALL)
_IF_NO_OTHER = 1e-9  # the weight of a world in which the mover could have called, and let him reply
# The totals: one for each kind of reply, and then these.
_TAKES, _FIVE, _CALLS, _SAFE_NEXT, _HE_MAKES, _HE_MAKES_SAFE, _TOTALS = range(
    len(KINDS), len(KINDS) + 7
)


class Outlook(NamedTuple):
    """Chances."""

    reply: dict[Kind, float]  # given that he gets to move
    takes_face_up: float  # he takes the very card that the mover leaves face up
    five: float  # the action leaves the mover with 5
    calls: float  # the mover holds 5 at the next chance to call
    safe_next: float  # he steals, and the mover can then make 5 for certain
    he_makes: float  # he had no 5 to call, and makes one
    he_makes_safe: float  # and the mover cannot steal


def outlook_of(action: Action, particles: Particles, policy: Policy) -> Outlook:
    totals = np.zeros(_TOTALS)
    _look(totals, particles, Act(*action.act), policy, np.zeros(ALL_CHOICES, np.float32))
    kinds = totals[: len(KINDS)].tolist()
    reply = {kind: total / sum(kinds) for kind, total in zip(KINDS, kinds, strict=True) if total}
    likeliest_first = dict(sorted(reply.items(), key=lambda item: -item[1]))
    return Outlook(likeliest_first, *(totals[_TAKES:] / len(particles.rows)).tolist())


@kernel
def _look(
    totals: NDArray[np.float64], particles: Particles, act: Act, policy: Policy, mix: Floats
) -> None:
    for n in range(len(particles.rows)):
        _look_in(totals, world_at(particles, n), act, policy, mix, random_bits_at(0, n))


@called
def _look_in(
    totals: NDArray[np.float64], w: World, act: Act, policy: Policy, mix: Floats, key: int
) -> None:
    """A turn can have several actions, with extras or with an offer to call."""
    turn, streams, weight, replied, step = w.state.turn, streams_from(key), 1.0, False, 0
    while True:
        w = advance(w, act, chance_outcome_at(w, streams))
        s, step = w.state, step + 1
        if step == 1:
            totals[_FIVE] += (s.my_sum if s.turn == turn else s.their_sum) == GOAL
            totals[_CALLS] += s.phase == OFFERED
        if s.phase >= OVER or s.turn == turn + 2:
            break
        d = decision_at(w)
        probabilities(policy, d, mix)
        choice = _draw(mix, d.legal, fraction(random_bits_at(key, -step)))
        if s.turn == turn and _KIND_OF[choice] == CALL:
            choice, weight = lowest_index(d.legal & ~_CALLING), _IF_NO_OTHER
        elif s.turn > turn and not replied:
            _add_reply(totals, mix, d.legal, weight, turn & 1 == 0)
            replied = True
        elif s.phase == OFFERED and s.turn > turn:  # he has made 5, and may call it at once
            totals[_HE_MAKES] += weight
        act = network_act(policy.network, choice, d)
    if s.phase < OVER:
        _add_next_turn(totals, s, weight, w.at_once == 1)


@inlined
def _draw(mix: Floats, legal: int, left: float) -> int:
    while legal & legal - 1 and left >= mix[lowest_index(legal)]:
        left -= mix[lowest_index(legal)]
        legal &= legal - 1
    return lowest_index(legal)


@inlined
def _add_reply(
    totals: NDArray[np.float64], mix: Floats, legal: int, weight: float, same_centre: bool
) -> None:
    while legal:
        choice = lowest_index(legal)
        totals[_KIND_OF[choice]] += weight * mix[choice]
        if same_centre and TAKE_FACE_UP <= choice < TAKE_HIDDEN:
            totals[_TAKES] += weight * mix[choice]
        legal &= legal - 1


@inlined
def _add_next_turn(totals: NDArray[np.float64], s: State, weight: float, at_once: bool) -> None:
    """`s` is the mover's again."""
    if at_once:
        return
    shape, mine, his = shape_of(s.mine), barred(s.house, s.my_last), barred(s.house, s.their_last)
    by_discard = mine != 1 << DISCARD and FIVE_BY_DISCARD[shape] > 0
    by_swap = mine != 1 << REPLACE and FIVE_BY_SWAP[shape, bucket_of(s.face_up)] > 0
    totals[_CALLS] += weight * (s.my_sum == GOAL)
    totals[_SAFE_NEXT] += weight * (his == 1 << STEAL and (by_discard or by_swap))
    totals[_HE_MAKES] += weight * (s.their_sum == GOAL)
    totals[_HE_MAKES_SAFE] += weight * (s.their_sum == GOAL and mine == 1 << STEAL)
