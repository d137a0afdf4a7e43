"""Self-play in a mode, going on from the traditional strategy."""

import numpy as np

from cinco.core.bits import signed
from cinco.core.jit import called, kernel, source_digest
from cinco.core.streams import below, word_at
from cinco.core.vectors import WIDTH
from cinco.engine.modes.catalogue import CHARACTERS, bits_of
from cinco.engine.modes.sight import glimpse_of
from cinco.engine.modes.state import Pools
from cinco.engine.sight import sight_of
from cinco.engine.state import OVER
from cinco.game.modes.dealing import pools_of
from cinco.game.rules import Mode, Rules
from cinco.strategy.features import FEATURE_ROWS
from cinco.strategy.minds import NETWORK_ROWS, RANDOM, UNIT, Mind, identity_of, quantised
from cinco.strategy.modes.choices import ALL_CHOICES, act_for, prospect_of
from cinco.strategy.modes.features import MODE_ROWS, critics_features, players_features
from cinco.strategy.modes.playing import Whole, movers_act, movers_word, opened, played
from cinco.strategy.playing import Streams
from cinco.strategy.stored import Arrays
from cinco.strategy.training.actor_critic import Lesson, Pupil, finish_deal, new_pupil, weigh
from cinco.strategy.training.courses import Pace, arrays_of, blend
from cinco.strategy.training.episodes import Episode, decided, new_episode
from cinco.strategy.training.nets import net_with, new_net

PACE = Pace(
    actor_rate=(3e-3, 2e-4),
    critic_rate=(3e-3, 2e-4),
    evenness=(0.08, 0.025),
    exploring=(0.1, 0.02),
    magnetism=0.05,
    averaging=0.04,
    watching=0.04,
)
_RAMBLES = np.array([0] * 26 + [2, 4, 8, 16, 32, 64])  # moves at random that teach nothing


class ModeCourse:
    stretch = 8192

    def __init__(self, rules: Rules, seed: int, deals: int, traditional: Mind) -> None:
        self._seed, self.deals = signed(seed), deals
        given = f"{identity_of(traditional)} {source_digest(__name__)}"
        self.identity = f"ModeCourse {rules} {seed} {deals} {given}"
        everyone = bits_of(*CHARACTERS), 0  # the guest too, whom the field leaves out
        self._pools = pools_of(rules, 0) if rules.mode is Mode.STANDARD else everyone
        weights = np.zeros((MODE_ROWS, WIDTH), np.float32)
        weights[:NETWORK_ROWS] = traditional.weights / UNIT
        weights[FEATURE_ROWS:NETWORK_ROWS] /= 2  # less sure of itself, so that it tries new things
        critic = new_net(ALL_CHOICES, np.random.default_rng(seed), MODE_ROWS)
        self._pupil, self._average = new_pupil(net_with(weights), critic), weights
        self._episode = new_episode()

    @property
    def arrays(self) -> Arrays:
        return arrays_of(self._pupil.actor, self._pupil.critic, self._average)

    @property
    def mind(self) -> Mind:
        return quantised(self._average)

    def study(self, first: int, stop: int) -> None:
        lesson = PACE.lesson(self._seed, False, first / self.deals)
        _learn(self._pupil, self._episode, self.mind, lesson, self._pools, first, stop)
        share = (stop - first) / self.deals
        blend(self._average, self._pupil.actor.weights, share / PACE.averaging)


@kernel
def _learn(
    pupil: Pupil, e: Episode, magnet: Mind, lesson: Lesson, pools: Pools, first: int, stop: int
) -> None:
    for number in range(first, stop):
        w, _, streams = opened(lesson.seed, number, (pools, pools), 0)
        w, count, features = _rambled(w, magnet, streams), 0, 0
        while w.s.phase < OVER:
            g, t = glimpse_of(w.s, w.x), w.trails[0]
            p = prospect_of(sight_of(w.s), g, t.laid_slot)
            own, hidden = players_features(p, g, t), critics_features(w.s, w.x)
            features = weigh(pupil, e, count, magnet, lesson, own, hidden, p.legal)
            word = movers_word(w, streams)
            choice = decided(e, count, w.s.turn, p.legal, word, lesson.exploring)
            w, count = played(w, act_for(choice, p, g, t.laid_slot), streams), count + 1
        finish_deal(pupil, e, count, features, w.s, lesson, number)


@called
def _rambled(w: Whole, mind: Mind, streams: Streams) -> Whole:
    careless = Mind(RANDOM, mind.weights, mind.keys)
    for _ in range(_RAMBLES[below(word_at(streams[0], -6), len(_RAMBLES))]):
        after = played(w, movers_act(careless, w, movers_word(w, streams)), streams)
        if after.s.phase >= OVER:
            break
        w = after
    return w
