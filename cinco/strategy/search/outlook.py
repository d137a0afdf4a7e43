"""One move ahead: what the rival answers to an action, and where that leaves both hands.

Each particle of the belief is played through the action and through El Cuervo's reply. Every action
gets the same luck, so that what differs between two outlooks is due to the actions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index, popcount
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import StreamKey, fraction, random_bits_at
from cinco.engine.config import GOAL
from cinco.engine.house import barred_after
from cinco.engine.modes.state import USE
from cinco.engine.state import CALL, DISCARD, OFFERED, OVER, REPLACE, STEAL, Act, State
from cinco.game.actions import KINDS, Action, Kind
from cinco.strategy.features.choices import ALL_CHOICES, KIND_OF_CHOICE, TAKE_FACE_UP, TAKE_HIDDEN
from cinco.strategy.features.hands import FIVE_BY_DISCARD, FIVE_BY_SWAP, bucket_of, shape_of
from cinco.strategy.players.network import Floats
from cinco.strategy.players.play import World, advance, chance_outcome_at, decision_at, streams_from
from cinco.strategy.players.policy import Policy, network_act, probabilities
from cinco.strategy.search.beliefs import Particles, belief_kernel, world_at

Totals = NDArray[np.float64]

_KIND_OF = np.r_[KIND_OF_CHOICE, [USE] * (ALL_CHOICES - len(KIND_OF_CHOICE))]  # by choice
_CALL_CHOICE = _KIND_OF.tolist().index(CALL)
# A world in which the mover would call at once has no reply. It is played on with this weight, so
# that there is still an answer if every world is like that.
_NEGLIGIBLE = 1e-9
# A kernel adds up a total for each of Outlook's fields after the first, in this order.
_TAKES_FACE_UP, _FIVE, _CALLS, _SAFE_NEXT, _HE_MAKES, _HE_MAKES_SAFE = range(6)


class Outlook(NamedTuple):
    """The chances of what follows an action, up to the mover's next turn."""

    reply: dict[Kind, float]  # each kind of answer, the likeliest first, given that he gets to move
    takes_face_up: float  # he takes the very card that the mover leaves face up
    five: float  # the action leaves the mover with 5
    calls: float  # the mover holds 5 at the next chance to call
    safe_next: float  # he steals, and the mover can then make 5 for certain
    he_makes: float  # he had no 5 to call, and makes one
    he_makes_safe: float  # he makes one, and the mover is barred from stealing


def outlook_of(action: Action, particles: Particles, policy: Policy) -> Outlook:
    """Return the chances of what follows an action, if the rival answers it by `policy`."""
    replies = np.zeros(len(KINDS))
    totals = np.zeros(len(Outlook._fields) - 1)
    mix = np.zeros(ALL_CHOICES, np.float32)
    _look_ahead(replies, totals, particles, Act(*action.act), policy, mix)

    weights = replies.tolist()
    likeliest_first = sorted(zip(KINDS, weights, strict=True), key=lambda pair: -pair[1])
    reply = {kind: weight / sum(weights) for kind, weight in likeliest_first if weight}
    chances = totals / len(particles.rows)
    return Outlook(reply, *chances.tolist())


@belief_kernel
def _look_ahead(
    replies: Totals, totals: Totals, particles: Particles, act: Act, policy: Policy, mix: Floats
) -> None:
    for particle in range(len(particles.rows)):
        world = world_at(particles, particle)
        _look_ahead_in(replies, totals, world, act, policy, mix, random_bits_at(0, particle))


@called
def _look_ahead_in(
    replies: Totals,
    totals: Totals,
    world: World,
    act: Act,
    policy: Policy,
    mix: Floats,
    key: StreamKey,
) -> None:
    """Play one world on to the mover's next turn, and add what happens to the totals.

    That may take more than two moves, since extras and offers to call add moves to a turn.
    """
    turn = world.state.turn
    streams = streams_from(key)
    weight = 1.0
    replied = False
    moves = 0
    while True:
        world = advance(world, act, chance_outcome_at(world, streams))
        state = world.state
        moves += 1
        if moves == 1:
            _add_own_action(totals, state, turn)
        if state.phase >= OVER or state.turn == turn + 2:
            break

        decision = decision_at(world)
        probabilities(policy, decision, mix)
        bits = random_bits_at(key, -moves)
        choice = _draw_choice(mix, decision.legal, fraction(bits))
        if state.turn == turn and choice == _CALL_CHOICE:
            choice = lowest_index(decision.legal & ~(1 << _CALL_CHOICE))
            weight = _NEGLIGIBLE
        elif state.turn > turn and not replied:
            same_centre = turn % 2 == 0  # the centre is laid afresh after the second player's turn
            _add_reply(replies, totals, mix, decision.legal, weight, same_centre)
            replied = True
        elif state.turn > turn and state.phase == OFFERED:  # he has made 5, and may call it at once
            totals[_HE_MAKES] += weight
        act = network_act(choice, decision, bits)

    if state.phase < OVER and not world.at_once:
        _add_next_turn(totals, state, weight)


@inlined
def _draw_choice(mix: Floats, legal: int, draw: float) -> int:
    """Return the legal choice on which a number from 0 to 1 falls, with the mix laid end to end."""
    while popcount(legal) > 1 and draw >= mix[lowest_index(legal)]:
        draw -= mix[lowest_index(legal)]
        legal &= legal - 1
    return lowest_index(legal)


@inlined
def _add_own_action(totals: Totals, state: State, turn: int) -> None:
    """Count what the action itself has done, given the position after it."""
    movers_sum = state.my_sum if state.turn == turn else state.their_sum
    if movers_sum == GOAL:
        totals[_FIVE] += 1
    if state.phase == OFFERED:
        totals[_CALLS] += 1


@inlined
def _add_reply(
    replies: Totals, totals: Totals, mix: Floats, legal: int, weight: float, same_centre: bool
) -> None:
    """Count the rival's whole mix of answers, which is less noisy than the one that is drawn."""
    while legal:
        choice = lowest_index(legal)
        replies[_KIND_OF[choice]] += weight * mix[choice]
        if same_centre and TAKE_FACE_UP <= choice < TAKE_HIDDEN:
            totals[_TAKES_FACE_UP] += weight * mix[choice]
        legal &= legal - 1


@inlined
def _add_next_turn(totals: Totals, state: State, weight: float) -> None:
    """Count how things stand once it is the mover's turn again."""
    my_barred = barred_after(state.house, state.my_last)
    his_barred = barred_after(state.house, state.their_last)
    shape = shape_of(state.mine)
    by_discard = my_barred != (1 << DISCARD) and FIVE_BY_DISCARD[shape] > 0
    by_swap = my_barred != (1 << REPLACE) and FIVE_BY_SWAP[shape, bucket_of(state.face_up)] > 0
    if state.my_sum == GOAL:
        totals[_CALLS] += weight
    if his_barred == (1 << STEAL) and (by_discard or by_swap):
        totals[_SAFE_NEXT] += weight
    if state.their_sum == GOAL:
        totals[_HE_MAKES] += weight
        if my_barred == (1 << STEAL):
            totals[_HE_MAKES_SAFE] += weight
