"""Building the action table: every legal choice played out, at millions of decisions.

Its model error is then measured: how far instant hints lie from play-outs of the very view.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index
from cinco.core.jit.compiling import called, kernel
from cinco.core.jit.storage import stack_array
from cinco.core.run.loop import run
from cinco.core.tables import save_table
from cinco.engine.state import ACTING, OVER
from cinco.game.deal import Deal
from cinco.game.position import Position
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.features.choices import ALL_CHOICES, Decision
from cinco.strategy.features.situations import (
    LEVELS_OF_DETAIL,
    Keys,
    claim,
    hash_table,
    place_of,
    situation_key,
    unpack,
)
from cinco.strategy.player import action_by
from cinco.strategy.players.files import Arrays, Strategy, strategy_in, table_name, table_of
from cinco.strategy.players.network import Floats, Network
from cinco.strategy.players.play import (
    OUTCOMES,
    POINTS,
    World,
    advance,
    chance_outcome_at,
    dealer_of,
    decision_at,
    result_of,
    streams_from,
)
from cinco.strategy.players.policy import (
    GREEDY,
    NETWORK,
    NOVICE,
    RANDOM,
    Policy,
    identity_of,
    network_act,
    policy_of,
)
from cinco.strategy.players.registry import policy_named
from cinco.strategy.players.regular import MODEL_ERROR_SHAPE, cells_of
from cinco.strategy.players.values import Prediction, expected, new_prediction, predict
from cinco.strategy.search.action_table import (
    ARRANGED,
    COMMON,
    MIX_STEPS,
    MODEL_ERROR_STEPS,
    RESIDUAL_STEPS,
    action_table_from,
)
from cinco.strategy.search.critic import points_in
from cinco.strategy.search.estimates import CRITICS_SHARE, UNLIKELY, Estimates, Knowledge, estimate
from cinco.strategy.search.rollouts import play_outs
from cinco.training.balance import among_the_field
from cinco.training.experience import (
    ADVICE,
    Source,
    begin_visit,
    is_recorded,
    next_act,
    play_out_bits,
)

DEALS = 500_000
RESULTS_A_DEAL = 8  # plain deals, for match equity, for each one whose choices are played out
_LAYOUT = 1  # of situations and choices
_MOST_ROWS = (30_000, 6_000, 100)  # by level of detail
_SURVEYED_DEALS, _FEWEST_VISITS, _AT_A_TIME = 500_000, 5, 5_000
_EXPECTED, _MIX = OUTCOMES, OUTCOMES + 1  # the columns after a cell's counts of results
_CRITICS_SHARE = CRITICS_SHARE[COMMON]
_FINE = 4096  # those two are summed in these steps, since a job's totals are whole numbers
_ROLLOUTS = 2000
_UNMEASURED = 0.2  # of the spread: one more sample, all that a very small build may have

_new_means = stack_array(np.float32, ALL_CHOICES)
Whole = NDArray[np.int64]


class Tally(NamedTuple):
    """The job. It carries its strategy, so a worker's own tables do not matter."""

    keys: Keys  # a hash table of situations
    cells: NDArray[np.int32]  # by place in it, and choice
    source: Source
    net: Network
    critic: Network | None

    @property
    def identity(self) -> str:
        return f"values {self.source.dealer} {len(self.keys)} {identity_of(self.source.host)}"

    def __call__(self, first: int, stop: int) -> Whole:
        tallies = np.zeros((self.cells.max(initial=-1) + 1, OUTCOMES + 2), np.int64)
        _tally(tallies, self, self.critic, new_prediction(), first, stop)
        return tallies


def build_action_table(
    rules: Rules,
    deals: int = DEALS,
    seed: int = 1,
    folder: Path | None = None,
    *,
    command: str = "cinco tables",
    **running: Any,
) -> Path:
    """For El Cuervo as he now is. `running` goes to `cinco.core.run.loop.run`."""
    policy, strategy = policy_named("cuervo", rules), strategy_in(table_of("cuervo", rules))
    arrays = action_table_arrays(rules, strategy, deals, seed, **running)
    return save_action_table(
        arrays, rules, policy, folder, seed=seed, command=command, samples=deals
    )


def save_action_table(
    arrays: Arrays, rules: Rules, policy: Policy, folder: Path | None, **made: Any
) -> Path:
    made |= {"rules": rules.call, "layout": _LAYOUT, "identity": identity_of(policy, policy)}
    return save_table(table_name("values", rules), arrays, folder, **made)


def action_table_arrays(
    rules: Rules, strategy: Strategy, deals: int, seed: int, **running: Any
) -> Arrays:
    assert strategy.values
    policy, net = policy_of(NETWORK, strategy.policy.network), strategy.values.network
    critic = strategy.critic.network if strategy.critic else None
    source = Source(dealer_of(rules, seed), ADVICE, policy)
    keys, legal = _common_situations(source, min(deals, _SURVEYED_DEALS))
    table, places = hash_table(keys)
    cells = np.full((len(table), cells_of(legal).shape[1]), -1, np.int32)
    cells[places] = cells_of(legal)
    tallies = run(Tally(table, cells, source, net, critic), deals, **running).whole()
    results = tallies[:, :OUTCOMES]
    samples = np.maximum(results.sum(axis=1), 1)
    residuals = (results @ POINTS - tallies[:, _EXPECTED] / _FINE) / samples
    arrays = {
        "keys": keys,
        "legal": legal,
        "counts": results.T.astype(np.min_scalar_type(results.max())),
        "surplus": np.rint(residuals * RESIDUAL_STEPS).clip(-127, 127).astype(np.int8),
        "mix": np.rint(tallies[:, _MIX] / _FINE / samples * MIX_STEPS).astype(np.uint8),
        "deal_results": run(among_the_field(rules, policy, seed), RESULTS_A_DEAL * deals)
        .whole()
        .results,
        "coarseness": np.zeros(MODEL_ERROR_SHAPE, np.int64),
    }
    known = Knowledge(policy, (net, action_table_from(arrays)), critic)
    error = _model_error(known, rules, views=min(400, 3 + deals // 2500), seed=seed)
    return {**arrays, "coarseness": np.rint(error * MODEL_ERROR_STEPS).astype(np.int64)}


def _common_situations(source: Source, deals: int) -> tuple[Keys, Whole]:
    """The keys that get a row, and the choices that were ever legal in each."""
    survey, used = np.zeros((3, 1 << 21), np.int64), np.zeros(1, np.int64)
    for first in range(0, deals, _AT_A_TIME):
        _survey(survey, used, source, first, min(first + _AT_A_TIME, deals))
    keys, visits, legal = survey
    places = np.flatnonzero(visits >= _FEWEST_VISITS)
    places = places[np.lexsort((keys[places], -visits[places]))]
    levels = unpack(keys[places])["level"]
    kept = np.concatenate([places[levels == level][:most] for level, most in enumerate(_MOST_ROWS)])
    kept = kept[np.argsort(keys[kept])]
    return keys[kept], legal[kept]


@kernel
def _survey(survey: Whole, used: Whole, source: Source, first: int, stop: int) -> None:
    keys, visits, legal = survey[0], survey[1], survey[2]
    for number in range(first, stop):
        w, visit = begin_visit(source, number)
        while w.state.phase < OVER:
            d = decision_at(w)
            for level in range(LEVELS_OF_DETAIL * is_recorded(visit, w)):
                place = claim(keys, situation_key(d.sight, d.memory, level), used)
                if place >= 0:
                    visits[place] += 1
                    legal[place] |= d.legal
            w = advance(w, next_act(source, visit, w, d), chance_outcome_at(w, visit.streams))


@kernel
def _tally(
    tallies: Whole, job: Tally, critic: Network | None, e: Prediction, first: int, stop: int
) -> None:
    means = _new_means()
    for number in range(first, stop):
        w, visit = begin_visit(job.source, number)
        while w.state.phase < OVER:
            d = decision_at(w)
            if is_recorded(visit, w):
                predict(job.net, job.source.host, d, e)
                _expect(means, critic, e, w, d)
                _tally_choices(tallies, job, (e.mix, means), w, d, play_out_bits(visit, w))
            w = advance(w, next_act(job.source, visit, w, d), chance_outcome_at(w, visit.streams))


@called
def _expect(means: Floats, critic: Network | None, e: Prediction, w: World, d: Decision) -> None:
    """As an instant hint does, but with the rival's true hand as its one sample of the belief."""
    if critic is not None:
        points_in(w, critic, d, means)
    for choice in range(len(means)):
        mean = expected(e.chances[choice], POINTS)
        means[choice] = mean if critic is None else mean + _CRITICS_SHARE * (means[choice] - mean)


@called
def _tally_choices(
    tallies: Whole, job: Tally, told: tuple[Floats, Floats], w: World, d: Decision, bits: int
) -> None:
    (mix, means), rest = told, d.legal
    while rest:
        choice = lowest_index(rest)
        act = network_act(job.source.host.network, choice, d)
        result = result_of(w, act, job.source.host, streams_from(bits))
        for level in range(LEVELS_OF_DETAIL):
            cell = job.cells[place_of(job.keys, situation_key(d.sight, d.memory, level)), choice]
            if cell >= 0:
                tallies[cell, result] += 1
                tallies[cell, _EXPECTED] += round(means[choice] * _FINE)
                tallies[cell, _MIX] += round(mix[choice] * _FINE)
        rest &= rest - 1


def _model_error(known: Knowledge, rules: Rules, views: int, seed: int) -> NDArray[np.float64]:
    """From `views` of each kind: the excess error over the play-outs' own, as a share of spread."""
    excess, spread = np.full(MODEL_ERROR_SHAPE, _UNMEASURED**2), np.ones(MODEL_ERROR_SHAPE)
    for number, (view, e) in enumerate(_sample(known, rules, views, random.Random(seed))):
        played = play_outs(view, e.acts, known.policy, _ROLLOUTS, number)
        off, best = played.chances @ POINTS - e.values, int(np.argmax(e.values))
        unlikely, others = (e.mix < UNLIKELY).astype(int), np.arange(len(off)) != best
        of_value = off**2 - played.errors(e.spread) ** 2, e.spread**2
        loss_excess = (off - off[best]) ** 2 - played.errors(e.spread, best) ** 2
        of_loss = others * loss_excess, others * np.maximum(e.spread, e.spread[best]) ** 2
        for measure, (squares, spreads) in enumerate((of_value, of_loss)):
            excess[measure, e.kind_of_view] += np.bincount(unlikely, squares, 2)
            spread[measure, e.kind_of_view] += np.bincount(unlikely, spreads, 2)
    return np.asarray(np.sqrt(np.maximum(excess, _UNMEASURED**2) / spread))


def _sample(
    known: Knowledge, rules: Rules, views: int, generator: random.Random
) -> Iterator[tuple[View, Estimates]]:
    wanted = [views] * MODEL_ERROR_SHAPE[1]
    guests = [known.policy] * 6 + [policy_of(kind) for kind in (RANDOM, NOVICE, GREEDY)]
    for _ in range(200 * views):
        view = generator.choice(
            _decisions(generator.choice(guests), known.policy, rules, generator)
        )
        if wanted[ARRANGED] and generator.random() < 0.3 and view.sight.phase == ACTING:
            view = Position.of(view).view()
        e = estimate(view, known)
        if wanted[e.kind_of_view]:
            wanted[e.kind_of_view] -= 1
            yield view, e
        if not any(wanted):
            return


def _decisions(guest: Policy, rival: Policy, rules: Rules, generator: random.Random) -> list[View]:
    """The guest's, in one deal."""
    deal, views = Deal(generator.getrandbits(64), 0, rules), []
    while deal.to_move is not None:
        view = deal.view(deal.to_move)
        views += [view] * (view.seat == 0)
        deal.play(action_by(rival if view.seat else guest, view, generator.getrandbits(63)))
    return views or _decisions(guest, rival, rules, generator)
