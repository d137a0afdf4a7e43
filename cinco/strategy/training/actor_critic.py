"""The kernel that trains a network, against itself or against a frozen rival.

The actor sees what a player sees. The critic also sees the rival's hand, and values every legal
choice. The actor then takes a step of magnetic mirror descent: towards the choices that the
critic values, held back by a magnet (its own recent average) and by a pull towards even odds.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit import called, inlined, kernel
from cinco.core.streams import fraction, word_at
from cinco.core.vectors import WIDTH, Row, Rows, gated, plus, put, row, scaled
from cinco.engine.sight import sight_of
from cinco.engine.state import OVER, State
from cinco.strategy.choices import CHOICES, act_of, legal_choices
from cinco.strategy.features import (
    Features,
    hidden_features,
    older_features,
    own_features,
)
from cinco.strategy.minds import RANDOM, UNIT, Mind, act_of_mind, first_of, liking, softmax, summed
from cinco.strategy.playing import OPENING, begun, luck_of, played, players_word
from cinco.strategy.trail import BLANK
from cinco.strategy.training.episodes import (
    MOST_DECISIONS,
    Episode,
    decided,
    settle,
    varied_start,
)
from cinco.strategy.training.nets import Net, apply_gradient, output, pushed, spread

CRITIC_OUTPUTS = CHOICES + 1
_SHARED = CHOICES  # the critic's output that is added to every choice's
_BATCH = 64  # deals to a step
_ACTOR_FLOOR, _CRITIC_FLOOR = 0.2, 0.7
_GIVEN_UP = 1e-6  # odds that are pushed no lower
_ANCHOR = 3e-4
_MOST_FEATURES = 48


class Lesson(NamedTuple):
    seed: int
    at_once: bool
    exploiting: bool  # so the older features count
    sparring: float  # the share of deals against the frozen rival; the rest are self-play
    actor_rate: float
    critic_rate: float
    magnetism: float  # in points for a nat, as is `evenness`
    evenness: float
    exploring: float
    reach: float


class Pupil(NamedTuple):
    actor: Net
    critic: Net
    thoughts: Rows  # the critic's, and its features, for each decision of the deal in hand
    features: NDArray[np.int64]


def new_pupil(actor: Net, critic: Net) -> Pupil:
    features = np.zeros((MOST_DECISIONS, _MOST_FEATURES), np.int64)
    return Pupil(actor, critic, np.zeros((MOST_DECISIONS, WIDTH), np.float32), features)


@kernel
def learn(
    pupil: Pupil, e: Episode, magnet: Mind, frozen: Mind, lesson: Lesson, first: int, stop: int
) -> None:
    for number in range(first, stop):
        s, rivals_place, streams = begun(lesson.seed, number, OPENING)
        t, count, features = BLANK, 0, 0
        if fraction(word_at(streams[0], -6)) >= lesson.sparring:
            s, t, streams = varied_start(lesson.seed, number, magnet, lesson.at_once)
            rivals_place = -1
        while s.phase < OVER:
            word = players_word(s, streams)
            if s.turn & 1 == rivals_place:
                act = act_of_mind(frozen, sight_of(s), t, word)
            else:
                seen = sight_of(s)
                own, legal = own_features(seen, t), legal_choices(seen.legal, s.mine, t.laid_slot)
                hidden = hidden_features(s, rivals_place >= 0 and frozen.kind == RANDOM)
                if lesson.exploiting:
                    more = own + older_features(seen, t)
                    features = weigh(pupil, e, count, magnet, lesson, more, hidden, legal)
                else:
                    features = weigh(pupil, e, count, magnet, lesson, own, hidden, legal)
                choice = decided(e, count, s.turn, legal, word, lesson.exploring)
                act, count = act_of(choice, s.mine, t.laid_slot), count + 1
            s, t = played(s, t, act, luck_of(s, streams), lesson.at_once)
        finish_deal(pupil, e, count, features, s, lesson, number)


@called
def weigh(
    pupil: Pupil,
    e: Episode,
    count: int,
    magnet: Mind,
    lesson: Lesson,
    own: Features,
    hidden: Features,
    legal: int,
) -> int:
    """Fill in the legal choices' odds and values, and teach the actor. Counts the features."""
    features = own + hidden
    acting, judging = summed(pupil.actor.weights, own), summed(pupil.critic.weights, features)
    acting, judging = gated(acting, acting), gated(judging, judging)
    put(pupil.thoughts, count, judging)
    for n in range(len(features)):
        pupil.features[count, n] = features[n]

    shared, choices = output(pupil.critic, judging, _SHARED), legal
    while choices:
        choice = first_of(choices)
        e.likings[choice] = output(pupil.actor, acting, choice)
        e.values[choice] = shared + output(pupil.critic, judging, choice)
        choices &= choices - 1
    softmax(e.likings, e.odds, legal)
    if legal & legal - 1:
        level = _mean_liking(e, legal)
        _regularise(e, legal, magnet, own, lesson)
        wanted = gated(_wanted_of_actor(pupil.actor, e, legal, acting, level), acting)
        spread(pupil.actor, own, wanted)
    return len(features)


@inlined
def finish_deal(
    pupil: Pupil, e: Episode, count: int, features: int, last: State, lesson: Lesson, number: int
) -> None:
    settle(e, count, last, lesson.reach)
    _correct_critic(pupil, e, count, features)
    if (number + 1) % _BATCH == 0:
        apply_gradient(pupil.actor, lesson.actor_rate, _ACTOR_FLOOR)
        apply_gradient(pupil.critic, lesson.critic_rate, _CRITIC_FLOOR)


@inlined
def _mean_liking(e: Episode, choices: int) -> float:
    mean = 0.0
    while choices:
        mean += e.odds[first_of(choices)] * e.likings[first_of(choices)]
        choices &= choices - 1
    return mean


@inlined
def _regularise(e: Episode, choices: int, magnet: Mind, own: Features, lesson: Lesson) -> None:
    """Put in `e.likings` each choice's value less the pulls. A best response needs no magnet."""
    thought = row(magnet.weights, 0) if lesson.exploiting else summed(magnet.weights, own)
    while choices:
        choice = first_of(choices)
        pulls = lesson.evenness * e.likings[choice]
        if not lesson.exploiting:
            attraction = liking(magnet, gated(thought, thought), choice) / UNIT
            pulls += lesson.magnetism * (e.likings[choice] - attraction)
        e.likings[choice] = e.values[choice] - pulls
        choices &= choices - 1


@inlined
def _wanted_of_actor(actor: Net, e: Episode, legal: int, thought: Row, level: float) -> Row:
    """Weighted by the root of the odds, so that a choice once given up can still come back."""
    total, weight, choices = 0.0, 0.0, legal
    while choices:
        choice = first_of(choices)
        total += math.sqrt(e.odds[choice]) * e.likings[choice]
        weight += math.sqrt(e.odds[choice])
        choices &= choices - 1
    # Likings matter only against one another. Their common level is held near 0, or it would
    # drift out of the range of the integers that play.
    mean, lift, choices = total / weight, -_ANCHOR * level, legal
    while choices:
        choice = first_of(choices)
        force = math.sqrt(e.odds[choice]) * (e.likings[choice] - mean)
        e.likings[choice] = force if force > 0 or e.odds[choice] > _GIVEN_UP else 0
        lift -= e.likings[choice]
        choices &= choices - 1
    wanted = scaled(thought, 0.0)
    while legal:
        choice = first_of(legal)
        if e.likings[choice] or e.odds[choice] > _GIVEN_UP:
            force = e.likings[choice] + lift * math.sqrt(e.odds[choice]) / weight
            wanted = plus(wanted, pushed(actor, thought, choice, force))
        legal &= legal - 1
    return wanted


@called
def _correct_critic(pupil: Pupil, e: Episode, count: int, features: int) -> None:
    for n in range(count):
        thought, error = row(pupil.thoughts, n), e.worth[n] - e.hoped[n]
        wanted = plus(
            pushed(pupil.critic, thought, e.choices[n], error),
            pushed(pupil.critic, thought, _SHARED, error),
        )
        spread(pupil.critic, pupil.features[n, :features], gated(wanted, thought))
