"""The simple table: softmax over a value for each situation and choice, learned by self-play.

It is the `regular` level, and the yardstick for El Cuervo and for the exploiter.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit import inlined, kernel
from cinco.engine.sight import sight_of
from cinco.engine.state import OVER, State
from cinco.strategy.choices import CHOICES, act_of, legal_choices
from cinco.strategy.habits import greedy_act
from cinco.strategy.minds import (
    TABLE_STEPS,
    Floats,
    Mind,
    first_of,
    softmax,
    table_mind,
)
from cinco.strategy.playing import OPENING, begun, luck_of, net_points, played, players_word
from cinco.strategy.situations import COARSE, FULL, Keys, claimed, situation_key
from cinco.strategy.trail import BLANK
from cinco.strategy.training.episodes import (
    MOST_DECISIONS,
    Episode,
    decided,
)

TEMPERATURE = 0.1  # in points: at the end of training, and at play
_ROWS = 1 << 20
_TRUSTED_VISITS = 100  # until then a situation's coarser row decides
_KEPT_VISITS = 400


class Drill(NamedTuple):
    seed: int
    at_once: bool
    temperature: float
    exploring: float
    memory: int  # a value is the mean of about so many of its latest results


class Ledger(NamedTuple):
    keys: Keys
    used: NDArray[np.int64]
    visits: NDArray[np.int64]
    values: Floats
    samples: NDArray[np.int16]
    places: NDArray[np.int64]  # the coarse and full rows of each decision of the deal in hand


def new_ledger() -> Ledger:
    return Ledger(
        np.zeros(_ROWS, np.int64),
        np.zeros(1, np.int64),
        np.zeros(_ROWS, np.int64),
        np.zeros((_ROWS, CHOICES), np.float32),
        np.zeros((_ROWS, CHOICES), np.int16),
        np.zeros((MOST_DECISIONS, 2), np.int64),
    )


def mind_from(ledger: Ledger) -> Mind:
    """Pruned of rare rows."""
    kept = np.flatnonzero(ledger.visits >= _KEPT_VISITS)
    values = np.where(ledger.samples[kept] > 0, ledger.values[kept], -10)
    likings = (values - values.max(axis=1, keepdims=True)) / TEMPERATURE
    return table_mind(ledger.keys[kept], np.rint(likings * TABLE_STEPS).clip(-127))


@kernel
def learn_table(
    ledger: Ledger,
    e: Episode,
    drill: Drill,
    first: int,
    stop: int,
) -> None:
    for number in range(first, stop):
        (s, _, streams), t, count = begun(drill.seed, number, OPENING), BLANK, 0
        while s.phase < OVER:
            seen, word = sight_of(s), players_word(s, streams)
            coarse = claimed(ledger.keys, situation_key(seen, t, COARSE), ledger.used)
            if coarse < 0:  # the ledger is full
                act = greedy_act(seen, word, True)
            else:
                full = -1
                if ledger.visits[coarse] >= _KEPT_VISITS:
                    full = claimed(ledger.keys, situation_key(seen, t, FULL), ledger.used)
                ledger.places[count, 0], ledger.places[count, 1] = coarse, full
                trusted = full >= 0 and ledger.visits[full] >= _TRUSTED_VISITS
                legal = legal_choices(seen.legal, seen.hand, t.laid_slot)
                _weigh(ledger, e, full if trusted else coarse, coarse, legal, drill.temperature)
                choice = decided(e, count, s.turn, legal, word, drill.exploring)
                act, count = act_of(choice, s.mine, t.laid_slot), count + 1
            s, t = played(s, t, act, luck_of(s, streams), drill.at_once)
        _credit(ledger, e, count, s, drill.memory)


@inlined
def _weigh(ledger: Ledger, e: Episode, place: int, coarse: int, legal: int, heat: float) -> None:
    choices = legal
    while choices:
        choice = first_of(choices)
        e.values[choice] = ledger.values[place if ledger.samples[place, choice] else coarse, choice]
        e.likings[choice] = e.values[choice] / heat
        choices &= choices - 1
    softmax(e.likings, e.odds, legal)


@inlined
def _credit(ledger: Ledger, e: Episode, count: int, last: State, memory: int) -> None:
    for n in range(count):
        choice, coarse, full = e.choices[n], ledger.places[n, 0], ledger.places[n, 1]
        if full >= 0 and ledger.visits[full] == 0:
            for other in range(CHOICES):  # the coarser row's values count as a few results
                ledger.values[full, other] = ledger.values[coarse, other]
                ledger.samples[full, other] = min(ledger.samples[coarse, other], 10)
        for place in (coarse, full):
            if place >= 0:
                ledger.visits[place] += 1
                samples = min(ledger.samples[place, choice] + 1, memory)
                ledger.samples[place, choice] = samples
                ledger.values[place, choice] += (
                    net_points(last, e.turns[n]) - ledger.values[place, choice]
                ) / samples
