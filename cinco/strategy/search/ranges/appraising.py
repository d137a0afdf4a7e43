"""What each hand's choices are worth, and how a deal turns out from a range.

Choices are valued as an instant hint values them: by the value network and, where there is one, the
critic. A range of a few hands is played out too, and so are rules that have no such networks.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.game.lines.line import Line
from cinco.strategy.features.choices import PLAIN_CHOICES
from cinco.strategy.players.play import OUTCOMES, POINTS
from cinco.strategy.players.values import FOR_THE_DEAL, new_prediction
from cinco.strategy.search.action_table import ARRANGED, COMMON, RARE, ActionTable
from cinco.strategy.search.beliefs import Particles, world_at
from cinco.strategy.search.estimates import CRITICS_SHARE, UNLIKELY
from cinco.strategy.search.evidence import evidence_in
from cinco.strategy.search.knowledge import Knowledge
from cinco.strategy.search.ranges import valuing
from cinco.strategy.search.ranges.filtering import Ranges, new_key, pick_evenly

Numbers = NDArray[np.float64]

# The particles that all the hands share, if networks value them and if they are played out.
_PARTICLES_FOR_NETWORKS = 12_000
_PARTICLES_FOR_PLAY_OUTS = 1500
_FEWEST_FOR_A_HAND = 4
_MOST_HANDS_PLAYED_OUT = 6  # with more, each would get too few play-outs to improve on the networks


class ChoiceValues(NamedTuple):
    """The mover's expected net points by hand and choice. Only legal choices' figures count."""

    points: Numbers
    errors: Numbers
    samples: NDArray[np.int64]  # by hand


def choice_values(
    ranges: Ranges,
    hands: NDArray[np.intp],
    knowledge: Knowledge,
    line: Line,
    rng: np.random.Generator,
) -> ChoiceValues:
    """Value each choice of each hand that the mover may hold. `hands` has each particle's index.

    Every hand gets as many particles, however rare it is.
    """
    if not knowledge.value_network:
        return _played_values(ranges, hands, rng)
    predicted = _predicted_values(ranges, hands, knowledge, line, rng)
    if len(predicted.points) > _MOST_HANDS_PLAYED_OUT:
        return predicted

    # The two estimates are averaged by their precision.
    played = _played_values(ranges, hands, rng)
    variance = predicted.errors**2 + played.errors**2
    share = np.divide(
        predicted.errors**2, variance, out=np.zeros(variance.shape), where=variance > 0
    )
    points = predicted.points + share * (played.points - predicted.points)
    return ChoiceValues(points, np.sqrt(share) * played.errors, played.samples)


def _predicted_values(
    ranges: Ranges,
    hands: NDArray[np.intp],
    knowledge: Knowledge,
    line: Line,
    rng: np.random.Generator,
) -> ChoiceValues:
    """Return the networks' values, whose error is their own together with that of the sample."""
    rows = _pick_for_each_hand(ranges, hands, _PARTICLES_FOR_NETWORKS, rng)
    particles = Particles(ranges.particles.rows[rows.ravel()], ranges.particles.like)
    points, model_errors = _ask_networks(particles, ranges.mixes[rows.ravel()], knowledge, line)
    distinct = np.array([len(set(picked)) for picked in rows.tolist()])
    values = _average_by_hand(points, distinct)
    model_errors = _average_by_hand(model_errors, distinct).points
    return values._replace(errors=np.hypot(values.errors, model_errors))


def _played_values(
    ranges: Ranges, hands: NDArray[np.intp], rng: np.random.Generator
) -> ChoiceValues:
    """Return the values from one play-out of each legal choice in each of some particles."""
    rows = _pick_for_each_hand(ranges, hands, _PARTICLES_FOR_PLAY_OUTS, rng)
    particles = Particles(ranges.particles.rows[rows.ravel()], ranges.particles.like)
    legal = ranges.mixes[rows.ravel()] > 0
    starts = np.ascontiguousarray(np.argwhere(legal))
    turn = world_at(particles, 0).state.turn
    played = np.zeros(len(starts), np.int64)
    valuing.play_from(particles, starts, turn, ranges.policy, new_key(rng), played)
    points = np.zeros(legal.shape)
    points[legal] = played
    return _average_by_hand(points, np.full(len(rows), rows.shape[1]))


def _average_by_hand(points: Numbers, samples: NDArray[np.int64]) -> ChoiceValues:
    """Average figures by particle and choice, given how many independent ones each hand has."""
    by_hand = points.reshape(len(samples), -1, PLAIN_CHOICES)
    errors = by_hand.std(axis=1, ddof=1) / np.sqrt(samples)[:, None]
    return ChoiceValues(by_hand.mean(axis=1), errors, samples)


def play_on(ranges: Ranges, count: int, turn: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Play `count` of the deals to the end. Return the net points of whoever moved on `turn`."""
    rows = pick_evenly(ranges.weights.ravel(), count, rng)
    particles = Particles(ranges.particles.rows[rows], ranges.particles.like)
    starts = np.stack([np.arange(count), np.full(count, valuing.NO_CHOICE)], axis=1)
    points = np.zeros(count, np.int64)
    valuing.play_from(particles, starts, turn, ranges.policy, new_key(rng), points)
    return points


def _pick_for_each_hand(
    ranges: Ranges, hands: NDArray[np.intp], budget: int, rng: np.random.Generator
) -> NDArray[np.intp]:
    """Return a row of equally likely particles for each hand, with about `budget` in all.

    They are picked in the order of the other player's hand, so that each of those has its share.
    """
    weights = ranges.weights.ravel()
    _, other_hands = ranges.group_by_hand(of_mover=False)
    sizes = np.bincount(hands)
    count = max(budget // len(sizes), _FEWEST_FOR_A_HAND)
    groups = np.split(np.lexsort((other_hands, hands)), sizes.cumsum()[:-1])
    return np.array([group[pick_evenly(weights[group], count, rng)] for group in groups])


def _ask_networks(
    particles: Particles, mixes: NDArray[np.float32], knowledge: Knowledge, line: Line
) -> tuple[Numbers, Numbers]:
    """Return the networks' points by particle and choice, and how far off those may be."""
    assert knowledge.value_network and knowledge.action_table
    chances = np.zeros((len(mixes), PLAIN_CHOICES, OUTCOMES), np.float32)
    valuing.predict_results(
        particles,
        knowledge.value_network,
        knowledge.policy,
        new_prediction(),
        FOR_THE_DEAL,
        chances,
    )
    points = chances @ POINTS
    spread = np.sqrt(np.maximum(chances @ POINTS**2 - points**2, 0))
    is_dealt = line.start.setup is None
    has_history = is_dealt or evidence_in(line.prefix(1).view()).has_past
    if knowledge.critic and has_history:  # the critic has met no deal without one
        critics_points = np.zeros(mixes.shape, np.float32)
        valuing.criticise(particles, knowledge.critic, critics_points)
        is_uncertain = spread > 0
        points[is_uncertain] += CRITICS_SHARE * (critics_points - points)[is_uncertain]
    return points, spread * _model_errors(particles, mixes, knowledge.action_table, is_dealt)


def _model_errors(
    particles: Particles, mixes: NDArray[np.float32], table: ActionTable, is_dealt: bool
) -> Numbers:
    """Return a hint's error as a share of the spread of its results, by particle and choice."""
    kinds_of_view = np.full(len(mixes), ARRANGED)
    if is_dealt:
        keys = np.zeros(len(mixes), np.int64)
        valuing.find_situations(particles, keys)
        kinds_of_view = np.array([COMMON if key in table.rows else RARE for key in keys.tolist()])
    value_shares, _ = table.model_error
    return np.asarray(value_shares[kinds_of_view[:, None], (mixes < UNLIKELY).astype(int)])
