"""Building the action-value table: every legal choice played out, at millions of decisions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import signed
from cinco.core.jit import called, kernel
from cinco.core.running import run
from cinco.core.tables import save_table
from cinco.engine.sight import sight_of
from cinco.engine.state import OVER, State
from cinco.game.rules import CallRule, Rules
from cinco.strategy.appraisal import (
    OUTCOMES,
    POINTS,
    Appraisal,
    Towers,
    appraise,
    expected,
    new_appraisal,
)
from cinco.strategy.choices import act_of, legal_choices
from cinco.strategy.coarseness import measured_coarseness
from cinco.strategy.duel import Duel
from cinco.strategy.estimates import Knowledge
from cinco.strategy.minds import Mind, first_of, identity_of
from cinco.strategy.playing import RESULTS, result_of, streams_from
from cinco.strategy.situations import (
    LEVELS_OF_DETAIL,
    Keys,
    claimed,
    hashed,
    place_of,
    situation_key,
    unpacked,
)
from cinco.strategy.stored import LAYOUT, Arrays, network_in, table_name, table_of, towers_in
from cinco.strategy.trail import BLANK, Trail
from cinco.strategy.training.visiting import counts, spare_word, visit_begun, went_on
from cinco.strategy.values import (
    COARSENESS_SHAPE,
    COARSENESS_STEPS,
    MIX_STEPS,
    SURPLUS_STEPS,
    cells_of,
    values_from,
)

DEALS = 500_000
_MOST_ROWS = (30_000, 6_000, 100)  # by level of detail
_SURVEYED_DEALS, _FEWEST_VISITS = 500_000, 5
_APPRAISED, _ODDS, _FINE = OUTCOMES, OUTCOMES + 1, 4096  # the columns after a cell's counts

Whole = NDArray[np.int64]


class Frame(NamedTuple):
    """Where the tallies go: a hash table of situations, and the cells of each place in it."""

    keys: Keys
    cells: NDArray[np.int32]


@dataclass(frozen=True)
class Tally:
    """The job. It carries its strategy, so a worker's own tables do not matter."""

    frame: Frame
    mind: Mind
    towers: Towers
    rules: Rules
    seed: int

    @property
    def identity(self) -> str:
        return f"values {self.rules} {self.seed} {len(self.frame.keys)} {identity_of(self.mind)}"

    def __call__(self, first: int, stop: int) -> Whole:
        tallies = np.zeros((self.frame.cells.max(initial=-1) + 1, OUTCOMES + 2), np.int64)
        deals = signed(self.seed), self.rules.call is CallRule.AT_ONCE, first, stop
        _tally(tallies, self.frame, new_appraisal(), self.towers, self.mind, *deals)
        return tallies


def build_action_values(
    rules: Rules,
    deals: int = DEALS,
    seed: int = 1,
    folder: Path | None = None,
    *,
    command: str = "cinco tables",
    **running: Any,
) -> Path:
    """For El Cuervo as he now is. `running` goes to `cinco.core.running.run`."""
    cuervo = table_of("cuervo", rules)
    mind = network_in(cuervo)
    arrays = action_value_arrays(rules, mind, towers_in(cuervo), deals, seed, **running)
    return save_values(arrays, rules, mind, folder, seed=seed, command=command, samples=deals)


def save_values(arrays: Arrays, rules: Rules, mind: Mind, folder: Path | None, **made: Any) -> Path:
    made |= {"rules": rules.call, "layout": LAYOUT, "identity": identity_of(mind, mind)}
    return save_table(table_name("values", rules), arrays, folder, **made)


def action_value_arrays(
    rules: Rules, mind: Mind, towers: Towers, deals: int, seed: int, **running: Any
) -> Arrays:
    keys, legal = _common_situations(rules, mind, min(deals, _SURVEYED_DEALS), seed)
    table, places = hashed(keys)
    cells = np.full((len(table), cells_of(legal).shape[1]), -1, np.int32)
    cells[places] = cells_of(legal)
    tallies = run(Tally(Frame(table, cells), mind, towers, rules, seed), deals, **running).whole()
    results = tallies[:, :OUTCOMES]
    samples = np.maximum(results.sum(axis=1), 1)
    surplus = (results @ POINTS - tallies[:, _APPRAISED] / _FINE) / samples
    arrays = {
        "keys": keys,
        "legal": legal,
        "counts": results.T.astype(np.min_scalar_type(results.max())),
        "surplus": np.rint(surplus * SURPLUS_STEPS).clip(-127, 127).astype(np.int8),
        "mix": np.rint(tallies[:, _ODDS] / _FINE / samples * MIX_STEPS).astype(np.uint8),
        "deal_results": run(_Results(Duel((mind, mind), rules, seed)), 4 * deals).whole(),
        "coarseness": np.zeros(COARSENESS_SHAPE, np.int64),
    }
    known = Knowledge(mind, towers, values_from(arrays))
    coarseness = measured_coarseness(known, rules, views=min(400, 3 + deals // 2500), seed=seed)
    return {**arrays, "coarseness": np.rint(coarseness * COARSENESS_STEPS).astype(np.int64)}


@dataclass(frozen=True)
class _Results:
    duel: Duel

    def __call__(self, first: int, stop: int) -> Whole:
        rows = self.duel.rows(first, stop)
        results = np.searchsorted(RESULTS, rows["points_a"] - rows["points_b"])
        return np.bincount(results, minlength=OUTCOMES).astype(np.int64)


def _common_situations(rules: Rules, mind: Mind, deals: int, seed: int) -> tuple[Keys, Whole]:
    """The keys that get a row, and the choices that were ever legal in each."""
    keys, visits, legal = np.zeros((3, 1 << 21), np.int64)
    used, at_once = np.zeros(1, np.int64), rules.call is CallRule.AT_ONCE
    for first in range(0, deals, 50_000):
        _survey(
            keys,
            used,
            visits,
            legal,
            mind,
            signed(seed),
            at_once,
            first,
            min(first + 50_000, deals),
        )
    places = np.flatnonzero(visits >= _FEWEST_VISITS)
    places = places[np.lexsort((keys[places], -visits[places]))]
    levels = unpacked(keys[places])["level"]
    kept = np.concatenate([places[levels == level][:most] for level, most in enumerate(_MOST_ROWS)])
    kept = kept[np.argsort(keys[kept])]
    return keys[kept], legal[kept]


@kernel
def _survey(
    keys: Keys,
    used: Whole,
    visits: Whole,
    legal: Whole,
    mind: Mind,
    seed: int,
    at_once: bool,
    first: int,
    stop: int,
) -> None:
    for number in range(first, stop):
        (s, visit), t = visit_begun(seed, number), BLANK
        while s.phase < OVER:
            seen = sight_of(s)
            for level in range(LEVELS_OF_DETAIL * counts(s, visit)):
                place = claimed(keys, situation_key(seen, t, level), used)
                if place >= 0:
                    visits[place] += 1
                    legal[place] |= legal_choices(seen.legal, seen.hand, t.laid_slot)
            s, t = went_on(s, t, mind, visit, at_once)


@kernel
def _tally(
    tallies: Whole,
    frame: Frame,
    a: Appraisal,
    towers: Towers,
    mind: Mind,
    seed: int,
    at_once: bool,
    first: int,
    stop: int,
) -> None:
    for number in range(first, stop):
        (s, visit), t = visit_begun(seed, number), BLANK
        while s.phase < OVER:
            if counts(s, visit):
                choices, _ = appraise(towers, mind, sight_of(s), t, a)
                _tally_choices(
                    tallies, frame, a, choices, mind, s, t, spare_word(s, visit), at_once
                )
            s, t = went_on(s, t, mind, visit, at_once)


@called
def _tally_choices(
    tallies: Whole,
    frame: Frame,
    a: Appraisal,
    choices: int,
    mind: Mind,
    s: State,
    t: Trail,
    word: int,
    at_once: bool,
) -> None:
    while choices:
        choice = first_of(choices)
        act = act_of(choice, s.mine, t.laid_slot)
        result = result_of(s, t, act, mind, streams_from(word), at_once)
        for level in range(LEVELS_OF_DETAIL):
            cell = frame.cells[place_of(frame.keys, situation_key(sight_of(s), t, level)), choice]
            if cell >= 0:
                tallies[cell, result] += 1
                tallies[cell, _APPRAISED] += round(expected(a.chances[choice], POINTS) * _FINE)
                tallies[cell, _ODDS] += round(a.odds[choice] * _FINE)
        choices &= choices - 1
