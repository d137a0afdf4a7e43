"""The numbers behind a hint, as the tables give them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.engine.state import GOAL, Act, sum_of
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.appraisal import POINTS, Towers, new_appraisal
from cinco.strategy.choices import CHOICES, act_of
from cinco.strategy.consulting import FOR_THE_DEAL, Worths, consult
from cinco.strategy.minds import Mind
from cinco.strategy.recalling import recalled
from cinco.strategy.situations import FULL
from cinco.strategy.stored import network_in, table_of, towers_in
from cinco.strategy.trail import Trail
from cinco.strategy.values import ARRANGED, COMMON, RARE, ActionValues, values_in

Numbers = NDArray[Any]
UNLIKELY = 0.01  # a choice with lower odds has been appraised from fewer play-outs
_ROW_BIAS = 0.03  # in points: how far the appraiser is expected to be off over a whole row
_LEAST_VARIANCE = 0.25  # the appraiser is never as sure as it may seem
_BITS = 1 << np.arange(CHOICES)


class Knowledge(NamedTuple):
    mind: Mind
    towers: Towers
    values: ActionValues


def knowledge_of(rules: Rules) -> Knowledge:
    cuervo = table_of("cuervo", rules)
    return Knowledge(network_in(cuervo), towers_in(cuervo), values_in(table_of("values", rules)))


@dataclass(frozen=True)
class Estimates:
    """Each array has a line for each of `choices`."""

    trail: Trail
    hand: int
    choices: Numbers
    mix: Numbers
    chances: Numbers
    samples: Numbers
    spread: Numbers  # of the result, in points; 0 if it is certain
    errors: Numbers
    loss_errors: Numbers  # of the difference from the best choice
    kind_of_view: int
    coarse: bool
    rival_five: float

    @property
    def values(self) -> Numbers:
        return self.chances @ POINTS

    @property
    def acts(self) -> list[Act]:
        return [act_of(choice, self.hand, self.trail.laid_slot) for choice in self.choices.tolist()]


def from_tables(view: View, known: Knowledge, worths: Worths = FOR_THE_DEAL) -> Estimates:
    """The appraiser's chances for this very view, corrected by what its row of the table saw."""
    (seen, trail), a, table = recalled(view), new_appraisal(), known.values
    legal, certain, five, keys = consult(
        known.towers, known.mind.weights, known.mind.keys, a[:], seen[:], trail[:], worths
    )
    for level, key in enumerate(keys):  # noqa: B007
        row = table.rows.get(key, -1)
        if not legal & ~int(table.legal[row]):
            break
    choices = np.flatnonzero(legal & _BITS)
    cells, mix = table.cells[row, choices], a.odds[choices].astype(float)
    chances, samples = a.chances[choices].astype(float), table.samples[cells]
    apart = POINTS - (chances @ POINTS)[:, None]
    variance = (chances * apart**2).sum(axis=1) + _LEAST_VARIANCE
    correction = table.surplus[cells] * samples / (samples + variance / _ROW_BIAS**2)
    chances *= np.maximum(1 + apart * (correction / variance)[:, None], 0.01)
    chances /= chances.sum(axis=1, keepdims=True)
    spread = np.sqrt(variance) * (certain >> choices & 1 == 0)
    kind = ARRANGED if not view.cuts else COMMON if level == FULL else RARE
    errors, loss_errors = table.coarseness[:, kind, (mix < UNLIKELY).astype(int)]
    loss_errors = loss_errors * np.maximum(spread, spread[np.argmax(chances @ POINTS)])
    five = _known_five(trail.their_shown, seen.rival_cards, five)
    return Estimates(
        trail, seen.hand, choices, mix, chances, samples, spread, errors * spread, loss_errors,
        kind, level != FULL, five,
    )  # fmt: skip


def _known_five(shown: int, rival_cards: int, guess: float) -> float:
    """The cards seen may settle whether the rival holds 5."""
    unknown = rival_cards - shown.bit_count()
    if unknown == 0:
        return float(sum_of(shown) == GOAL)
    return 0.0 if sum_of(shown) + unknown > GOAL else guess
