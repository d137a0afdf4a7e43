"""Building the action table, which corrects the networks by what happened in like situations.

There are three passes over simulated deals:

1. A survey counts the visits to each situation, and the commonest ones get a row.
2. Every legal choice is played out, at millions of decisions. Each cell, which is a choice in a
   situation, keeps its results and its residual: their mean less what the networks expected.
3. The model error is measured: how far instant hints lie from play-outs of the very same view.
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
from cinco.core.streams import RandomBits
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
from cinco.strategy.players.network import Floats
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
    probabilities,
)
from cinco.strategy.players.registry import policy_named
from cinco.strategy.players.regular import ACTION_TABLE_LAYOUT, MODEL_ERROR_SHAPE, cells_of
from cinco.strategy.search.action_table import (
    ARRANGED,
    MIX_STEPS,
    MODEL_ERROR_STEPS,
    action_table_from,
)
from cinco.strategy.search.estimates import UNLIKELY, Estimates, instant_estimates
from cinco.strategy.search.knowledge import Knowledge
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

# The survey.
_MOST_ROWS = (30_000, 6_000, 100)  # by level of detail
_MOST_SURVEYED_DEALS = 500_000
_FEWEST_VISITS = 5  # of a situation that gets a row
_SURVEY_CHUNK = 5_000  # deals in one call of the kernel, which Ctrl-C cannot interrupt
_SURVEY_PLACES = 2**21  # in its hash table

# A cell's tally is a count of each result, and then the sum of the mix.
_MIX = OUTCOMES
_TALLY_COLUMNS = OUTCOMES + 1
_FIXED_POINT = 4096  # the steps in a unit of that sum, since a job's totals must be whole numbers

# The model error. The views of each kind grow in number with the table's deals.
_FEWEST_VIEWS = 3
_MOST_VIEWS = 400
_DEALS_A_VIEW = 2500
_TRIES_A_VIEW = 200
_HOSTS_WEIGHT = 6  # how much likelier a view is to be El Cuervo's than each baseline's
_ARRANGED_SHARE = 0.3  # of the views that are stripped of their history, while more are wanted
_ROLLOUTS = 2000
_PRIOR_ERROR = 0.2  # of the spread. It counts as one sample, all that a very small build may have
_OF_VALUE, _OF_LOSS = range(2)  # the first axis of the model error

_new_mix = stack_array(np.float32, ALL_CHOICES)
Integers = NDArray[np.int64]


class TallyJob(NamedTuple):
    """The job that plays out every choice of the numbered deals, and totals a tally for each cell.

    It carries its strategy, so a worker's own tables do not matter.
    """

    keys: Keys  # a hash table of the situations that have a row
    cells: NDArray[np.int32]  # by place in that table and by choice; -1 where there is no cell
    source: Source

    @property
    def identity(self) -> str:
        """The text by which a checkpoint or a cluster recognises this job."""
        return f"actions {self.source.dealer} {len(self.keys)} {identity_of(self.source.host)}"

    def __call__(self, first: int, stop: int) -> Integers:
        cell_count = self.cells.max(initial=-1) + 1
        tallies = np.zeros((cell_count, _TALLY_COLUMNS), np.int64)
        _tally_deals(tallies, self, first, stop)
        return tallies


def build_action_table(
    rules: Rules,
    deals: int = DEALS,
    seed: int = 1,
    folder: Path | None = None,
    *,
    command: str = "cinco tables",
    **run_options: Any,
) -> Path:
    """Build and save the action table of El Cuervo's present strategy, and return its path.

    `command` is kept as its provenance, and `run_options` go to `cinco.core.run.loop.run`.
    """
    policy = policy_named("cuervo", rules)
    strategy = strategy_in(table_of("cuervo", rules))
    arrays = action_table_arrays(rules, strategy, deals, seed, **run_options)
    return save_action_table(
        arrays, rules, policy, folder, seed=seed, command=command, samples=deals
    )


def save_action_table(
    arrays: Arrays, rules: Rules, policy: Policy, folder: Path | None, **provenance: Any
) -> Path:
    """Save an action table's arrays, marked with the policy that they describe; return the path."""
    provenance |= {
        "rules": rules.call,
        "layout": ACTION_TABLE_LAYOUT,
        "identity": identity_of(policy, policy),
    }
    return save_table(table_name("values", rules), arrays, folder, **provenance)


def action_table_arrays(
    rules: Rules, strategy: Strategy, deals: int, seed: int, **run_options: Any
) -> Arrays:
    """Play `deals` deals by a strategy that has a value network, and return its table's arrays."""
    assert strategy.values
    policy = policy_of(NETWORK, strategy.policy.network)
    value_network = strategy.values.network
    critic = strategy.critic.network if strategy.critic else None
    source = Source(dealer_of(rules, seed), ADVICE, policy)

    keys, legal = _common_situations(source, min(deals, _MOST_SURVEYED_DEALS))
    hashed_keys, places = hash_table(keys)
    cells_by_row = cells_of(legal)
    cells = np.full((len(hashed_keys), cells_by_row.shape[1]), -1, np.int32)
    cells[places] = cells_by_row

    job = TallyJob(hashed_keys, cells, source)
    tallies = run(job, deals, **run_options).whole()
    results = tallies[:, :OUTCOMES]
    samples = np.maximum(results.sum(axis=1), 1)
    mix = tallies[:, _MIX] / _FIXED_POINT / samples
    plain_deals = run(among_the_field(rules, policy, seed), RESULTS_A_DEAL * deals).whole()

    arrays = {
        "keys": keys,
        "legal": legal,
        "counts": results.T.astype(np.min_scalar_type(results.max())),
        "mix": np.rint(mix * MIX_STEPS).astype(np.uint8),
        "deal_results": plain_deals.results,
        "coarseness": np.zeros(MODEL_ERROR_SHAPE, np.int64),
    }
    knowledge = Knowledge(policy, value_network, action_table_from(arrays), critic)
    views = min(_MOST_VIEWS, _FEWEST_VIEWS + deals // _DEALS_A_VIEW)
    error = _model_error(knowledge, rules, views, seed)
    return {**arrays, "coarseness": np.rint(error * MODEL_ERROR_STEPS).astype(np.int64)}


def _common_situations(source: Source, deals: int) -> tuple[Keys, Integers]:
    """Return the sorted keys that get a row, and a mask of the choices ever legal in each."""
    survey = np.zeros((3, _SURVEY_PLACES), np.int64)
    places_used = np.zeros(1, np.int64)
    for first in range(0, deals, _SURVEY_CHUNK):
        _survey_deals(survey, places_used, source, first, min(first + _SURVEY_CHUNK, deals))
    keys, visits, legal = survey

    places = np.flatnonzero(visits >= _FEWEST_VISITS)
    commonest_first = places[np.lexsort((keys[places], -visits[places]))]
    levels = unpack(keys[commonest_first])["level"]
    by_level = [commonest_first[levels == level][:most] for level, most in enumerate(_MOST_ROWS)]
    kept = np.concatenate(by_level)
    kept = kept[np.argsort(keys[kept])]
    return keys[kept], legal[kept]


@kernel
def _survey_deals(
    survey: Integers, places_used: Integers, source: Source, first: int, stop: int
) -> None:
    """Count the visits to each situation, at every level of detail, and note its legal choices."""
    keys = survey[0]
    visits = survey[1]
    legal = survey[2]
    for number in range(first, stop):
        world, visit = begin_visit(source, number)
        while world.state.phase < OVER:
            decision = decision_at(world)
            if is_recorded(visit, world):
                for level in range(LEVELS_OF_DETAIL):
                    key = situation_key(decision.sight, decision.memory, level)
                    place = claim(keys, key, places_used)
                    if place >= 0:
                        visits[place] += 1
                        legal[place] |= decision.legal
            act = next_act(source, visit, world, decision)
            world = advance(world, act, chance_outcome_at(world, visit.streams))


@kernel
def _tally_deals(tallies: Integers, job: TallyJob, first: int, stop: int) -> None:
    """Tally each recorded decision of the numbered deals."""
    mix = _new_mix()
    for number in range(first, stop):
        world, visit = begin_visit(job.source, number)
        while world.state.phase < OVER:
            decision = decision_at(world)
            if is_recorded(visit, world):
                probabilities(job.source.host, decision, mix)
                _tally_choices(tallies, job, mix, world, decision, play_out_bits(visit, world))
            act = next_act(job.source, visit, world, decision)
            world = advance(world, act, chance_outcome_at(world, visit.streams))


@called
def _tally_choices(
    tallies: Integers,
    job: TallyJob,
    mix: Floats,
    world: World,
    decision: Decision,
    bits: RandomBits,
) -> None:
    """Play out each legal choice with the same luck, and add it to its cell at every level."""
    remaining = decision.legal
    while remaining:
        choice = lowest_index(remaining)
        remaining &= remaining - 1
        act = network_act(choice, decision, bits)
        result = result_of(world, act, job.source.host, streams_from(bits))
        for level in range(LEVELS_OF_DETAIL):
            key = situation_key(decision.sight, decision.memory, level)
            cell = job.cells[place_of(job.keys, key), choice]
            if cell >= 0:
                tallies[cell, result] += 1
                tallies[cell, _MIX] += round(mix[choice] * _FIXED_POINT)


def _model_error(knowledge: Knowledge, rules: Rules, views: int, seed: int) -> NDArray[np.float64]:
    """Return the instant hints' error as a share of the results' spread, from `views` of each kind.

    The squared gap between a hint and play-outs holds the play-outs' own noise too, so that is
    taken off. The axes are: a move's value or its loss to the best move, the kind of view, and
    whether the choice is unlikely.
    """
    excess = np.full(MODEL_ERROR_SHAPE, _PRIOR_ERROR**2)
    variance = np.ones(MODEL_ERROR_SHAPE)
    sample = _sample_views(knowledge, rules, views, random.Random(seed))
    for number, (view, estimates) in enumerate(sample):
        played = play_outs(view, estimates.acts, knowledge.policy, _ROLLOUTS, number)
        gaps = played.chances @ POINTS - estimates.values
        spread = estimates.spread
        kind = estimates.kind_of_view
        is_unlikely = estimates.mix < UNLIKELY

        value_excess = gaps**2 - played.errors(spread) ** 2
        excess[_OF_VALUE, kind] += _sums_by_flag(value_excess, is_unlikely)
        variance[_OF_VALUE, kind] += _sums_by_flag(spread**2, is_unlikely)

        best = int(np.argmax(estimates.values))
        others = np.arange(len(gaps)) != best
        loss_excess = (gaps - gaps[best]) ** 2 - played.errors(spread, best) ** 2
        loss_variance = np.maximum(spread, spread[best]) ** 2
        excess[_OF_LOSS, kind] += _sums_by_flag(loss_excess[others], is_unlikely[others])
        variance[_OF_LOSS, kind] += _sums_by_flag(loss_variance[others], is_unlikely[others])
    return np.asarray(np.sqrt(np.maximum(excess, _PRIOR_ERROR**2) / variance))


def _sums_by_flag(values: NDArray[Any], flags: NDArray[np.bool_]) -> NDArray[Any]:
    """Return the sum of the values whose flag is off, and then of those whose flag is on."""
    return np.bincount(flags.astype(int), weights=values, minlength=2)


def _sample_views(
    knowledge: Knowledge, rules: Rules, views: int, generator: random.Random
) -> Iterator[tuple[View, Estimates]]:
    """Yield up to `views` views of each kind, each from a new deal, with instant estimates."""
    wanted_by_kind = [views] * MODEL_ERROR_SHAPE[1]
    baselines = [policy_of(kind) for kind in (RANDOM, NOVICE, GREEDY)]
    guests = [knowledge.policy] * _HOSTS_WEIGHT + baselines
    for _ in range(_TRIES_A_VIEW * views):
        guest = generator.choice(guests)
        view = generator.choice(_guests_views(guest, knowledge.policy, rules, generator))
        arranges = wanted_by_kind[ARRANGED] > 0 and generator.random() < _ARRANGED_SHARE
        if arranges and view.sight.phase == ACTING:
            view = Position.of(view).view()
        estimates = instant_estimates(view, knowledge)
        if wanted_by_kind[estimates.kind_of_view]:
            wanted_by_kind[estimates.kind_of_view] -= 1
            yield view, estimates
        if not any(wanted_by_kind):
            return


def _guests_views(
    guest: Policy, rival: Policy, rules: Rules, generator: random.Random
) -> list[View]:
    """Play a fresh deal in which the guest gets to move, and return the guest's views in it."""
    views: list[View] = []
    while not views:
        deal = Deal(generator.getrandbits(64), 0, rules)
        while deal.to_move is not None:
            view = deal.view(deal.to_move)
            if view.seat == 0:
                views.append(view)
            mover = guest if view.seat == 0 else rival
            deal.play(action_by(mover, view, generator.getrandbits(63)))
    return views
