"""Local best response (Lisý and Bowling 2017): what one step of search wins from a player.

At each of its turns the search filters the hands that the opponent may hold, and makes the move
that wins most if a fixed network, the *guide*, plays the rest of the deal for it. A critic gives
each move a first value, and play-outs correct it for as long as the move may still be the best.

A deal's result is mostly luck. But a network takes nothing from itself, so when it is both guide
and opponent, the search wins exactly the sum of what its moves gain on the guide's (Kakade and
Langford 2002). Fresh play-outs measure each gain, which leaves out the luck of the deal.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import kernel
from cinco.core.streams import RandomBits, StreamKey, below, random_bits_at
from cinco.engine.state import Act
from cinco.game.actions import Action, action_of
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.arena.edges import Edge, edge_of_pairs
from cinco.strategy.features.choices import ALL_CHOICES, Decision, choice_of, decision_in
from cinco.strategy.player import action_by
from cinco.strategy.players.files import critic_network, strategy_file, table_of
from cinco.strategy.players.network import Floats, Network
from cinco.strategy.players.play import (
    advance,
    by_place,
    chance_outcome_at,
    net_points,
    play_out,
    streams_from,
)
from cinco.strategy.players.policy import NETWORK, Policy, network_act, probabilities
from cinco.strategy.players.registry import policy_named
from cinco.strategy.search.beliefs import Particles, possible_worlds, world_at
from cinco.strategy.search.critic import mean_points
from cinco.strategy.search.evidence import evidence_in
from cinco.training.opponents import Opponent, Series

_WORLDS = 1024
_ROLLOUTS_A_ROUND = 128
_ROUNDS = 4
_VALUING_ROLLOUTS = 256

# A move's first value counts as so many play-outs.
_CRITICS_WEIGHT = 256
_MIXES_WEIGHT = 64
_POINTS_A_NAT = 0.05  # without a critic: a regularised policy's logits are its values, scaled
_SPREAD = 1.8  # in points: the standard deviation of the difference between two moves' play-outs
_ERRORS_BEHIND = 1.5  # standard errors behind the leader at which a move is dropped

# Where each use reads a decision's random bits. Policies read them from -20 on.
_SEARCHING, _VALUING, _GUIDING = -101, -102, -103
_FIXED_POINT = 1024  # the steps in a point, since a job's totals must be whole numbers


class Search(NamedTuple):
    """What the search knows.

    Attributes:
        guide: The network that plays on for the search.
        critic: A critic of the guide's play, if there is one.
        rival: The policy that plays on for the opponent.
        model: The network that the opponent is taken for, in guessing its hand.
    """

    guide: Policy
    critic: Network | None
    rival: Policy
    model: Policy

    def choose(self, view: View, bits: RandomBits) -> Action:
        """Return the action that the search finds best."""
        decision = decision_in(view)
        choices = np.flatnonzero(decision.legal >> np.arange(ALL_CHOICES) & 1)
        if len(choices) == 1:
            return action_by(self.guide, view, bits)
        key = random_bits_at(bits, _SEARCHING)
        particles = possible_worlds(evidence_in(view), self.model, _WORLDS, key)
        acts = np.array([_act_for(int(choice), decision, bits) for choice in choices])

        first_values, weight = self._first_values(decision, particles)
        totals = weight * first_values[choices]
        for number in range(_ROUNDS):
            margin = _ERRORS_BEHIND * _SPREAD * weight**0.5
            in_the_race = totals >= totals.max() - margin
            acts = acts[in_the_race]
            totals = totals[in_the_race]
            if len(acts) == 1:
                break
            round_key = random_bits_at(key, _SEARCHING - number)
            totals += self._play_out(acts, particles, _ROLLOUTS_A_ROUND, round_key)
            weight += _ROLLOUTS_A_ROUND
        return action_of(*acts[totals.argmax()].tolist())

    def gain_of(self, action: Action, view: View, bits: RandomBits) -> float:
        """Estimate the points that an action gains on a move drawn from the guide's mix.

        Its worlds and play-outs are new, so the luck that made the search pick it does not count.
        """
        decision = decision_in(view)
        usual = action_by(self.guide, view, random_bits_at(bits, _GUIDING))
        if choice_of(Act(*usual.act), decision) == choice_of(Act(*action.act), decision):
            return 0.0
        key = random_bits_at(bits, _VALUING)
        particles = possible_worlds(evidence_in(view), self.model, _WORLDS, key)
        acts = np.array([action.act, usual.act])
        totals = self._play_out(acts, particles, _VALUING_ROLLOUTS, random_bits_at(key, _VALUING))
        return float(totals[0] - totals[1]) / _VALUING_ROLLOUTS

    def _first_values(self, decision: Decision, particles: Particles) -> tuple[NDArray[Any], int]:
        """Return each choice's value before any play-out, and the play-outs that it counts as."""
        if self.critic:
            return mean_points(self.critic, particles), _CRITICS_WEIGHT
        mix = np.zeros(ALL_CHOICES, np.float32)
        _fill_in_mix(self.guide, decision, mix)
        logits = np.log(mix + np.finfo(mix.dtype).tiny, dtype=float)
        return _POINTS_A_NAT * logits, _MIXES_WEIGHT

    def _play_out(
        self, acts: NDArray[np.int64], particles: Particles, count: int, key: StreamKey
    ) -> NDArray[np.int64]:
        """Return the total net points of `count` play-outs of each action, with the same luck."""
        totals = np.zeros(len(acts), np.int64)
        _add_up_play_outs(totals, acts, particles, (self.guide, self.rival), count, key)
        return totals


def search_against(opponent: Opponent, rules: Rules, copy: Policy | None = None) -> Search:
    """Return the search that knows most of an opponent.

    A network is its own guide and model. Against any other player El Cuervo is the guide, and the
    model too unless there is a `copy`: a network that was trained to imitate the player.
    """
    table = table_of("cuervo", rules)
    if opponent.name.casefold().endswith(".npz"):
        table = strategy_file(Path(opponent.name))
    critic = critic_network(table)
    policy = opponent.policy
    if policy and policy.kind == NETWORK:
        return Search(guide=policy, critic=critic, rival=policy, model=policy)
    cuervo = policy_named("cuervo", rules)
    model = copy or cuervo
    return Search(guide=cuervo, critic=critic, rival=policy or model, model=model)


def edge_of_search(search: Search, series: Series, deals: int, **run_options: Any) -> Edge:
    """Return the points a deal that the search takes from the opponent of a series.

    `run_options` go to `cinco.core.run.loop.run`.
    """
    if series.opponent.policy is None:
        run_options["workers"] = 1  # a user's player may keep state
    found = edge_of_pairs(_SearchJob(search, series), deals, **run_options)
    return Edge(found.mean / _FIXED_POINT, found.error / _FIXED_POINT, found.samples)


@dataclass(frozen=True)
class _SearchJob:
    """The job that plays each shuffle from both seats, and totals what the search wins."""

    search: Search
    series: Series

    def __call__(self, first: int, stop: int) -> tuple[int, int]:
        # Gains are averaged over the filter's worlds, which must then be the true chances. They
        # are not if the opponent is only modelled, and only roughly so if it has extras.
        knows_opponent = self.search.model is self.series.opponent.policy
        by_gains = knows_opponent and not self.series.rules.has_extras
        measure = self._sum_of_gains if by_gains else self._result
        pairs = [measure(number, 0) + measure(number, 1) for number in range(first, stop)]
        whole = [round(points * _FIXED_POINT) for points in pairs]
        return sum(whole), sum(points * points for points in whole)

    def _result(self, number: int, seat: int) -> float:
        return self.series.play(number, seat, self.search.choose)

    def _sum_of_gains(self, number: int, seat: int) -> float:
        gains = []

        def choose_and_value(view: View, bits: RandomBits) -> Action:
            """Return the search's action, and note what it gains."""
            action = self.search.choose(view, bits)
            gains.append(self.search.gain_of(action, view, bits))
            return action

        self.series.play(number, seat, choose_and_value)
        return sum(gains)


@kernel
def _act_for(choice: int, decision: Decision, bits: RandomBits) -> Act:
    return network_act(choice, decision, bits)


@kernel
def _fill_in_mix(policy: Policy, decision: Decision, mix: Floats) -> None:
    probabilities(policy, decision, mix)


@kernel
def _add_up_play_outs(
    totals: NDArray[np.int64],
    acts: NDArray[np.int64],
    particles: Particles,
    policies: tuple[Policy, Policy],
    count: int,
    key: StreamKey,
) -> None:
    """Add each action's net points to its total. `policies` are the mover's and the rival's."""
    stride = len(particles.rows) // count
    offset = below(key, stride)
    for number in range(count):
        world = world_at(particles, number * stride + offset)
        streams = streams_from(random_bits_at(key, number))
        places = by_place(policies, world.state.turn & 1)
        for index in range(len(acts)):
            act = Act(acts[index, 0], acts[index, 1], acts[index, 2])
            after = advance(world, act, chance_outcome_at(world, streams))
            last, _, _ = play_out(after, places, streams, None, None)
            totals[index] += net_points(last, world.state.turn)
