"""Deriving the rules of thumb: the short decision list that gives up least against El Cuervo.

A rule is a few conditions and a way to move. The first rule of the list that fits decides. A
person has to remember it, so no rule may take more than MOST_WORDS to say, in any language.

What a player loses to him in a deal is the sum of what its moves give up, by his own values, in the
positions that it meets (Kakade and Langford 2002). So the list is fitted to such positions, and
each round adds those that the last list meets, as DAgger does (Ross, Gordon and Bagnell 2011).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index, popcount
from cinco.core.jit.compiling import kernel
from cinco.core.run.loop import run
from cinco.core.streams import any_bit, random_bits_at
from cinco.core.tables import save_table
from cinco.core.texts import LANGUAGES, text
from cinco.engine.state import ACTING, OVER
from cinco.game.rules import Rules
from cinco.strategy.arena.edges import edge
from cinco.strategy.features.choices import act_of
from cinco.strategy.players.advice import CONDITIONS, LAST_WAYS, MOST_RULES, PLAIN_WAYS, WAYS, Rule
from cinco.strategy.players.files import table_name, table_of, value_network
from cinco.strategy.players.network import Network
from cinco.strategy.players.play import (
    OPENING,
    POINTS,
    Dealer,
    advance,
    begin,
    chance_outcome_at,
    dealer_of,
    decision_at,
    players_bits,
    points_after,
    streams_from,
)
from cinco.strategy.players.policy import THUMB, Policy, choose, policy_of
from cinco.strategy.players.registry import cuervo_identity, policy_named
from cinco.strategy.players.thumb import NO_CHOICE, choice_by, conditions_in, first_rule, pack
from cinco.strategy.players.values import Prediction, expected_utility, new_prediction, predict

DEALS = 200_000  # that measure the finished list
MOST_WORDS = 17

# Each round takes its positions from a share of those deals, and tries its list on more of them.
_ROUNDS = 6
_ROUNDS_REMEMBERED = 3  # the latest, whose positions a list is fitted to
_DEALS_A_ROUND_DEAL = 20
_FEWEST_ROUND_DEALS = 50
_TRIAL_DEALS_A_ROUND_DEAL = 16
_MOST_TURNS = 60  # of a deal that are looked at, since a poor list can stall

_PRICE = 0.0003  # points a decision that a rule or a condition must gain, to be worth remembering
_LEAST_GAIN = 1e-6  # a smaller one may be rounding
_SHORTLIST = 3  # ways, for each place, whose best pair of conditions is tried with a third
_PLACE_BITS = 4  # enough for the place of any rule in a list
_NO_CONDITION = len(CONDITIONS)  # the index of an added condition that always holds

_CASES, _TOTAL, _SQUARES = range(3)  # the rows of the totals of `_RuleCostJob`


class Positions(NamedTuple):
    """The decisions that a list is fitted to.

    Attributes:
        holds: By position and condition, whether the condition holds.
        points: By position and way, the expected points of that way's move, or NaN if it has none.
    """

    holds: NDArray[np.bool_]
    points: NDArray[np.float32]


def build_thumb_table(
    rules: Rules, deals: int, seed: int, folder: Path | None, command: str, **run_options: Any
) -> Path:
    """Derive the rules of thumb, measure them on `deals` deals, save them, and return the path.

    For each rule the table has the share of decisions that it makes, and the points that breaking
    it costs, with their standard error. `run_options` go to `cinco.core.run.loop.run`.
    """
    round_deals = max(deals // _DEALS_A_ROUND_DEAL, _FEWEST_ROUND_DEALS)
    rule_list = derive(rules, round_deals, seed)
    job = _RuleCostJob(rules, tuple(rule_list), seed)
    cases, total, squares = run(job, deals, **run_options).whole()

    divisor = np.maximum(cases, 1)
    cost = total / divisor
    variance = np.maximum(squares / divisor - cost**2, 0)
    error = np.sqrt(variance / divisor)
    return save_table(
        table_name("thumb", rules),
        {"share": cases / cases.sum(), "cost": cost, "error": error, "samples": cases},
        folder,
        seed=seed,
        rules=str(rules.call),
        command=command,
        samples=deals,
        list=rule_list,
        identity=cuervo_identity(rules),
    )


def derive(rules: Rules, deals: int, seed: int) -> list[Rule]:
    """Fit a list in each of several rounds of `deals` deals, and return the one that plays best.

    The first round takes the positions that El Cuervo meets against himself, and each later one
    those that the last list meets against him. A local search can get stuck, so each round tries
    it from the last list and from every shortest one.
    """
    starts = [[Rule((), "call"), Rule((), way)] for way in LAST_WAYS]
    player = policy_named("cuervo", rules)
    rounds: list[Positions] = []
    trials = []
    for number in range(_ROUNDS):
        numbers = range(number * deals, (number + 1) * deals)
        rounds.append(_positions_met(rules, player, seed, numbers))
        latest = rounds[-_ROUNDS_REMEMBERED:]
        holds = np.concatenate([each.holds for each in latest])
        points = np.concatenate([each.points for each in latest])
        positions = _merge_alike(Positions(holds, points))
        fitted = [fit(positions, start) for start in starts]
        _, rule_list = max((_score(positions, each), each) for each in fitted)
        starts = [*starts[: len(LAST_WAYS)], rule_list]

        player = policy_of(THUMB, keys=pack(rule_list))
        trial = edge(player, "cuervo", rules, _TRIAL_DEALS_A_ROUND_DEAL * deals, seed)
        trials.append((trial.mean, rule_list))
    _, best = max(trials)
    return best


def _merge_alike(positions: Positions) -> Positions:
    """Join the positions that no rule can tell apart, scaling their points to keep every mean."""
    looks = np.packbits(np.column_stack([positions.holds, np.isnan(positions.points)]), axis=1)
    _, examples, group_of = np.unique(looks, axis=0, return_index=True, return_inverse=True)
    totals = np.array([np.bincount(group_of.ravel(), points) for points in positions.points.T])
    points = totals.T * len(examples) / len(group_of)
    return Positions(np.asfortranarray(positions.holds[examples]), points.astype(np.float32))


def fit(positions: Positions, start: list[Rule]) -> list[Rule]:
    """Improve the list `start` by local search, and return it once no change gains.

    A list is scored by its mean points on the positions, less a price for its length. The search
    goes round the list's places, and at each takes the best of the changes in `_neighbours`.
    """
    best = start
    best_score = _score(positions, start)
    place = 0
    tries_without_gain = 0
    while tries_without_gain <= len(best):
        place = (place + 1) % len(best)
        candidates = _neighbours(positions, best, place)
        score, winner = max((_score(positions, candidate), candidate) for candidate in candidates)
        if score > best_score + _LEAST_GAIN:
            best = winner
            best_score = score
            tries_without_gain = 0
        else:
            tries_without_gain += 1
    return best


def _neighbours(positions: Positions, rule_list: list[Rule], place: int) -> list[list[Rule]]:
    """Return lists with another last rule, without the rule at `place`, or with one rule added."""
    candidates = [[*rule_list[:-1], Rule((), way)] for way in LAST_WAYS]
    if 0 < place < len(rule_list) - 1:  # the call stays first, and a rule that always fits last
        shorter = rule_list[:place] + rule_list[place + 1 :]
        candidates.append(shorter)
        candidates.extend(_with_one_more(positions, shorter))
    if len(rule_list) < MOST_RULES:
        candidates.extend(_with_one_more(positions, rule_list))
    return candidates


def _score(positions: Positions, rule_list: list[Rule]) -> float:
    """Return the mean points of a list's moves, less the price of its rules and conditions."""
    price = _PRICE * sum(len(rule.conditions) + 1 for rule in rule_list)
    _, points = _apply(positions, rule_list)
    return float(points.mean(dtype=float)) - price


def _apply(positions: Positions, rule_list: list[Rule]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return, for each position, the place of the rule that decides it and its move's points."""
    deciding = np.zeros(len(positions.points), np.float32)
    points = np.zeros(len(positions.points), np.float32)
    for place in reversed(range(len(rule_list))):  # so that an earlier rule overrides a later one
        rule = rule_list[place]
        rules_points = positions.points[:, WAYS.index(rule.way)]
        fits = ~np.isnan(rules_points)
        for name in rule.conditions:
            fits &= positions.holds[:, CONDITIONS.index(name)]
        deciding = np.where(fits, place, deciding)
        points = np.where(fits, rules_points, points)
    return deciding, points


class _Groups(NamedTuple):
    """Positions added up in groups that have the same conditions and the same deciding rule."""

    holds: NDArray[np.float32]  # by group and condition, as 0 or 1, ending with _NO_CONDITION
    place: NDArray[np.int64]  # by group: that of the deciding rule
    gains: NDArray[Any]  # by group and way: what it would add to the list's mean points


def _group_positions(positions: Positions, rule_list: list[Rule]) -> _Groups:
    deciding, points = _apply(positions, rule_list)
    places = deciding.astype(int)
    condition_masks = positions.holds @ (1 << np.arange(len(CONDITIONS)))
    keys = (condition_masks << _PLACE_BITS) | places
    _, examples, group_of = np.unique(keys, return_index=True, return_inverse=True)

    gains = np.nan_to_num(positions.points - points[:, None]) / len(points)
    gains_by_way = gains.T[: len(PLAIN_WAYS)]  # the only ones that an added rule may have
    group_gains = np.stack([np.bincount(group_of, gain) for gain in gains_by_way], axis=1)
    holds = np.column_stack([positions.holds[examples], np.ones(len(examples))])
    return _Groups(holds.astype(np.float32), places[examples], group_gains)


def _with_one_more(positions: Positions, rule_list: list[Rule]) -> Iterator[list[Rule]]:
    """Yield the list with a promising rule of up to three conditions added, a few for each place.

    A new rule takes over those positions, now decided at or below its place, where its conditions
    hold. Going up the list, a table keeps that gain for every way and every pair of conditions.
    The best pairs then each take their best third condition.
    """
    groups = _group_positions(positions, rule_list)
    prices = _PRICE * np.append(np.ones(len(CONDITIONS)), 0)  # _NO_CONDITION is free
    pair_gains = np.zeros((groups.gains.shape[1], len(prices), len(prices)))
    words, words_left = _word_counts()
    pair_words = words + words[:, None]
    is_brief = pair_words <= words_left[:, None, None]
    for place in range(len(rule_list) - 1, 0, -1):
        decided_here = groups.place == place
        holds_here = groups.holds[decided_here]
        for way, gains in enumerate(groups.gains[decided_here].T.astype(np.float32)):
            pair_gains[way] += (holds_here.T * gains) @ holds_here
        net_gains = np.where(is_brief, pair_gains - prices - prices[:, None], -np.inf)

        best_ways = np.argsort(-net_gains.max(axis=(1, 2)))[:_SHORTLIST]
        for way in best_ways:
            first, second = np.unravel_index(net_gains[way].argmax(), net_gains[way].shape)
            both_hold = groups.holds[:, first] * groups.holds[:, second]
            taken_over = np.where(groups.place >= place, both_hold, 0)
            third_gains = (groups.gains[:, way] * taken_over) @ groups.holds - prices
            has_room = pair_words[first, second] + words <= words_left[way]
            third = np.argmax(np.where(has_room, third_gains, -np.inf))
            chosen = sorted({int(first), int(second), int(third)} - {_NO_CONDITION})
            rule = Rule(tuple(CONDITIONS[index] for index in chosen), WAYS[way])
            yield [*rule_list[:place], rule, *rule_list[place:]]


@cache
def _word_counts() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the words that each condition adds to a rule, and those that each plain way leaves."""

    def count_words(key: str) -> int:
        """Return the words of a message in the language where it has most."""
        return max(len(text("thumb", language, key).split()) for language in LANGUAGES)

    conditions = [count_words(f"if.{name}") + 1 for name in CONDITIONS]  # with its "if" or "and"
    ways = [count_words(f"way.{name}") for name in PLAIN_WAYS]
    return np.array([*conditions, 0]), MOST_WORDS - np.array(ways)


def _positions_met(rules: Rules, player: Policy, seed: int, deals: range) -> Positions:
    """Return the positions in which `player` has a choice against El Cuervo, in numbered deals."""
    most_positions = len(deals) * _MOST_TURNS // 2
    masks = np.zeros(most_positions, np.int64)
    points = np.full((most_positions, len(WAYS)), np.nan, np.float32)
    policies = (player, policy_named("cuervo", rules))
    network = value_network(table_of("cuervo", rules))
    dealer = dealer_of(rules, seed)
    count = _record_positions(
        masks, points, policies, network, new_prediction(), dealer, deals.start, deals.stop
    )
    condition_bits = 1 << np.arange(len(CONDITIONS))
    holds = (masks[:count, None] & condition_bits) != 0
    return Positions(holds, points[:count])


@kernel
def _record_positions(
    masks: NDArray[np.int64],
    points: NDArray[np.float32],
    policies: tuple[Policy, Policy],
    network: Network,
    prediction: Prediction,
    dealer: Dealer,
    first: int,
    stop: int,
) -> int:
    """Fill in a mask of conditions and each way's points for seat 0's choices; return how many."""
    count = 0
    for number in range(first, stop):
        world, starter, streams = begin(dealer, number, OPENING)
        while world.state.phase < OVER and world.state.turn < _MOST_TURNS:
            decision = decision_at(world)
            seat = (world.state.turn ^ starter) & 1
            if seat == 0 and world.state.phase == ACTING and popcount(decision.legal) > 1:
                predict(network, policies[1], decision, prediction)
                masks[count] = conditions_in(decision)
                for way in range(points.shape[1]):
                    choice = choice_by(way, decision)
                    if choice != NO_CHOICE:
                        points[count, way] = expected_utility(prediction.chances[choice], POINTS)
                count += 1
            act = choose(policies[seat], decision, players_bits(world, streams))
            world = advance(world, act, chance_outcome_at(world, streams))
    return count


@dataclass(frozen=True)
class _RuleCostJob:
    """The job that totals, by rule, the times it decided and what it won over breaking it."""

    rules: Rules
    rule_list: tuple[Rule, ...]
    seed: int

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        totals = np.zeros((3, len(self.rule_list)), np.int64)
        player = policy_of(THUMB, keys=pack(self.rule_list))
        cuervo = policy_named("cuervo", self.rules)
        dealer = dealer_of(self.rules, ~self.seed)  # deals that the list was not fitted to
        _total_rule_costs(totals, (player, cuervo), dealer, first, stop)
        return totals


@kernel
def _total_rule_costs(
    totals: NDArray[np.int64],
    policies: tuple[Policy, Policy],
    dealer: Dealer,
    first: int,
    stop: int,
) -> None:
    """Play out keeping and breaking the rule at each of seat 0's choices, with the same luck.

    Breaking a rule is making the list's next other move or, failing that, any other.
    """
    packed_list = policies[0].keys
    cuervo = policies[1]
    for number in range(first, stop):
        world, starter, streams = begin(dealer, number, OPENING)
        while world.state.phase < OVER:
            decision = decision_at(world)
            seat = (world.state.turn ^ starter) & 1
            bits = players_bits(world, streams)
            place, keeping = first_rule(packed_list, decision, NO_CHOICE)
            if seat == 0 and place >= 0 and popcount(decision.legal) > 1:
                _, breaking = first_rule(packed_list, decision, keeping)
                if breaking == NO_CHOICE:
                    other_choices = decision.legal ^ (1 << keeping)
                    breaking = lowest_index(any_bit(bits, other_choices))
                luck = streams_from(random_bits_at(bits, 1))
                if_kept = points_after(world, act_of(keeping, decision), cuervo, luck)
                if_broken = points_after(world, act_of(breaking, decision), cuervo, luck)
                gain = if_kept - if_broken
                totals[_CASES, place] += 1
                totals[_TOTAL, place] += gain
                totals[_SQUARES, place] += gain * gain
            act = choose(policies[seat], decision, bits)
            world = advance(world, act, chance_outcome_at(world, streams))
