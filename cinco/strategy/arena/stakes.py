"""A deal played for a game: the play loop in which El Cuervo minds the score.

He plays here as `Player.choose` does when it is given a score.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit.compiling import called, inlined
from cinco.core.jit.storage import store
from cinco.core.streams import RandomBits
from cinco.engine.state import CALL, OVER, Act, State
from cinco.game.rules import Rules
from cinco.strategy.arena.equity import all_stakes
from cinco.strategy.features.choices import Decision
from cinco.strategy.players.files import table_of, value_network
from cinco.strategy.players.network import Network
from cinco.strategy.players.play import (
    Policies,
    Streams,
    UserPlayers,
    World,
    advance,
    chance_outcome_at,
    decision_at,
    players_bits,
    trace_of,
)
from cinco.strategy.players.policy import Policy, choose
from cinco.strategy.players.registry import policy_named
from cinco.strategy.players.values import Prediction, Utilities, choose_for_the_game, new_prediction

Scores = NDArray[np.int64]  # by deal and seat


class Games(NamedTuple):
    """The games to which a stretch of deals belong, one game to a deal."""

    scores: Scores  # before each deal. Where the game is already over, the deal is not played
    target: int


class Stakes(NamedTuple):
    """All that a kernel needs to play deals for their games."""

    games: Games
    minders: tuple[bool, bool]  # by seat, whether the player minds the score
    call_points: tuple[int, int]  # for a lone five and for a sum of five
    value_network: Network
    utilities: Utilities  # by own points, the rival's and result; empty with no value network
    prediction: Prediction  # room to work in


def stakes_of(games: Games, minders: tuple[bool, bool], rules: Rules) -> Stakes:
    """Gather what the players who mind the score need, for one thread."""
    if rules.has_extras or rules.house_changes:
        network = policy_named("random", rules).network  # never run, but a kernel needs its type
        utilities = np.zeros((0, 0, 0))
    else:
        network = value_network(table_of("cuervo", rules))
        _, utilities = all_stakes(table_of("values", rules), rules, games.target)
    call_points = (rules.lone_five, rules.sum_five)
    return Stakes(games, minders, call_points, network, utilities, new_prediction())


@inlined
def is_over(points: int, rivals_points: int, target: int) -> bool:
    """Tell whether a game has ended. One that is level at the target goes on."""
    return max(points, rivals_points) >= target and points != rivals_points


@called
def play_for_game(
    world: World,
    policies: Policies,
    streams: Streams,
    users: UserPlayers | None,
    traces: NDArray[np.int64] | None,
    stakes: Stakes,
    starter: int,
    score: NDArray[np.int64],
) -> tuple[State, int]:
    """Play a deal as `play_out` does, at a `score` by seat, and return its last state and moves."""
    moves = 0
    while world.state.phase < OVER:
        decision = decision_at(world)
        bits = players_bits(world, streams)
        place = world.state.turn & 1
        seat = place ^ starter
        policy = policies[place]
        if users is not None and policy.kind < 0:
            act = users(policy.kind, decision.sight, bits)
        elif stakes.minders[seat]:
            act = _choose_at_score(stakes, policy, decision, bits, score[seat], score[1 - seat])
        else:
            act = choose(policy, decision, bits)
        after = advance(world, act, chance_outcome_at(world, streams))
        if traces is not None:
            store(traces[moves], trace_of(world.state, world.extras, act, after.state))
        world = after
        moves += 1
    return world.state, moves


@inlined
def _choose_at_score(
    stakes: Stakes, policy: Policy, decision: Decision, bits: RandomBits, mine: int, theirs: int
) -> Act:
    target = stakes.games.target
    if len(stakes.utilities):
        utilities = stakes.utilities[min(mine, target), min(theirs, target)]
        network = stakes.value_network
        return choose_for_the_game(network, policy, decision, stakes.prediction, utilities, bits)

    # With no value network he plays for points, but takes any call that wins the game.
    lone_five, sum_five = stakes.call_points
    gain = lone_five if popcount(decision.sight.hand) == 1 else sum_five
    may_call = (decision.sight.legal >> CALL) & 1
    if may_call and is_over(mine + gain, theirs, target):
        return Act(CALL, 0, 0)
    return choose(policy, decision, bits)
