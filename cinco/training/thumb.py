"""Deriving the rules of thumb: the short decision list that gives up least against El Cuervo.

What a player loses to him in a deal is the sum of what its moves give up, by his own values, in the
positions that it meets (Kakade and Langford 2002). So the list is fitted to such positions, and
each round adds those that the last list meets, as DAgger does (Ross, Gordon and Bagnell 2011).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_index, popcount
from cinco.core.jit.compiling import kernel
from cinco.core.run.loop import run
from cinco.core.streams import any_bit, random_bits_at
from cinco.core.tables import save_table
from cinco.engine.state import ACTING, OVER
from cinco.game.rules import Rules
from cinco.strategy.arena.edges import edge
from cinco.strategy.features.choices import act_of
from cinco.strategy.players.advice import CONDITIONS, LAST_WAYS, MOST_RULES, WAYS, Rule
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
from cinco.strategy.players.values import Prediction, expected, new_prediction, predict

DEALS = 200_000  # that measure the list; a twentieth as many give each round its positions
_ROUNDS = 6
_PRICE = 0.0003  # points a decision that a condition must gain, to be worth remembering
_LONGEST = 60  # turns of a deal that are looked at, since a poor list can stall
_SHORTLIST = 3  # ways, for each place, whose best pair of conditions is tried with a third
_CASES, _TOTAL, _SQUARES = range(3)


class Positions(NamedTuple):
    holds: NDArray[np.bool_]  # by position and condition
    points: NDArray[np.float32]  # by position and way; NaN where the way gives no move


def build_thumb_table(
    rules: Rules, deals: int, seed: int, folder: Path | None, command: str, **running: Any
) -> Path:
    found = derive(rules, max(deals // 20, 50), seed)
    cases, total, squares = run(_Breaches(rules, tuple(found), seed), deals, **running).whole()
    counted = np.maximum(cases, 1)
    cost = total / counted
    error = np.sqrt(np.maximum(squares / counted - cost**2, 0) / counted)
    arrays = {"share": cases / cases.sum(), "cost": cost, "error": error, "samples": cases}
    return save_table(
        table_name("thumb", rules), arrays, folder, seed=seed, rules=str(rules.call),
        command=command, samples=deals, list=found,
        identity=cuervo_identity(rules),
    )  # fmt: skip


def derive(rules: Rules, deals: int, seed: int) -> list[Rule]:
    """Of each round's list, the one that does best against El Cuervo."""
    found, player = [Rule((), "call"), Rule((), LAST_WAYS[0])], policy_named("cuervo", rules)
    met: list[Positions] = []
    tried = []
    for number in range(_ROUNDS):
        met.append(_positions(rules, player, seed, range(number * deals, (number + 1) * deals)))
        latest = Positions(*map(np.concatenate, zip(*met[-3:], strict=True)))
        found = fit(latest, found)
        player = policy_of(THUMB, keys=pack(found))
        tried.append((edge(player, "cuervo", rules, 8 * deals, seed).mean, found))
    return max(tried)[1]


def fit(positions: Positions, start: list[Rule]) -> list[Rule]:
    """Local search: add the best rule anywhere, or put it in place of another, while that gains."""
    best, worth, stale, place = start, _worth(positions, start), 0, 0
    while stale <= len(best):
        place = (place + 1) % len(best)
        tries = [[*best[:-1], Rule((), way)] for way in LAST_WAYS]
        if 0 < place < len(best) - 1:  # the call stays first
            fewer = best[:place] + best[place + 1 :]
            tries += [fewer, *_with_one_more(positions, fewer)]
        if len(best) < MOST_RULES:
            tries += _with_one_more(positions, best)
        gained, winner = max((_worth(positions, each), each) for each in tries)
        stale += 1
        if gained > worth + 1e-6:
            best, worth, stale = winner, gained, 0
    return best


def _worth(positions: Positions, rules: list[Rule]) -> float:
    price = _PRICE * sum(len(rule.conditions) + 1 for rule in rules)
    return float(_play(positions, rules)[1].mean(dtype=float)) - price


def _play(positions: Positions, rules: list[Rule]) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each position, the index of the rule that decides it and the points of its move."""
    deciding, points = np.zeros((2, len(positions.points)), np.float32)
    for index, rule in reversed(list(enumerate(rules))):
        its_points = positions.points[:, WAYS.index(rule.way)]
        fits = ~np.isnan(its_points)
        for name in rule.conditions:
            fits &= positions.holds[:, CONDITIONS.index(name)]
        deciding, points = np.where(fits, index, deciding), np.where(fits, its_points, points)
    return deciding, points


def _with_one_more(positions: Positions, rules: list[Rule]) -> Iterator[list[Rule]]:
    """For each place, the list with the best rule that can go there."""
    deciding, points = _play(positions, rules)
    # Positions with the same conditions and the same deciding rule are added up first.
    keys = positions.holds @ (1 << np.arange(len(CONDITIONS))) << 4 | deciding.astype(int)
    keys, first, group = np.unique(keys, return_index=True, return_inverse=True)
    gained = np.nan_to_num(positions.points - points[:, None]) / len(points)
    gains = np.stack([np.bincount(group, way) for way in gained.T[: -len(LAST_WAYS)]], axis=1)
    # A last column that always holds stands for no condition, and has no price.
    holds = np.c_[positions.holds[first], np.ones(len(first))].astype(np.float32)
    price = _PRICE * np.r_[np.ones(len(CONDITIONS)), 0]
    pairs = np.zeros((gains.shape[1], len(price), len(price)))
    for place in range(len(rules) - 1, 0, -1):
        here, below = keys & 15 == place, keys & 15 >= place
        for way, gain in enumerate(gains[here].T.astype(np.float32)):
            pairs[way] += holds[here].T * gain @ holds[here]
        net = pairs - price - price[:, None]
        for way in np.argsort(-net.max(axis=(1, 2)))[:_SHORTLIST]:
            one, two = np.unravel_index(net[way].argmax(), net[way].shape)
            both = below * holds[:, one] * holds[:, two]
            three = np.argmax((gains[:, way] * both) @ holds - price)
            chosen = sorted({int(one), int(two), int(three)} - {len(CONDITIONS)})
            rule = Rule(tuple(CONDITIONS[n] for n in chosen), WAYS[way])
            yield [*rules[:place], rule, *rules[place:]]


def _positions(rules: Rules, player: Policy, seed: int, deals: range) -> Positions:
    """Those that `player` meets against El Cuervo."""
    masks = np.zeros(len(deals) * _LONGEST // 2, np.int64)
    points = np.full((len(masks), len(WAYS)), np.nan, np.float32)
    policies, net = (
        (player, policy_named("cuervo", rules)),
        value_network(table_of("cuervo", rules)),
    )
    room, dealer = new_prediction(), dealer_of(rules, seed)
    count = _meet(masks, points, policies, net, room, dealer, (deals.start, deals.stop))
    holds = masks[:count, None] >> np.arange(len(CONDITIONS)) & 1 == 1
    return Positions(np.asfortranarray(holds), np.asfortranarray(points[:count]))


@kernel
def _meet(
    masks: NDArray[np.int64],
    points: NDArray[np.float32],
    policies: tuple[Policy, Policy],
    net: Network,
    e: Prediction,
    dealer: Dealer,
    deals: tuple[int, int],
) -> int:
    count = 0
    for number in range(deals[0], deals[1]):
        w, starter, streams = begin(dealer, number, OPENING)
        while w.state.phase < OVER and w.state.turn < _LONGEST:
            d, seat = decision_at(w), (w.state.turn ^ starter) & 1
            if seat == 0 and w.state.phase == ACTING and popcount(d.legal) > 1:
                predict(net, policies[1], d, e)
                masks[count] = conditions_in(d)
                for way in range(points.shape[1]):
                    if choice_by(way, d) != NO_CHOICE:
                        points[count, way] = expected(e.chances[choice_by(way, d)], POINTS)
                count += 1
            w = advance(
                w,
                choose(policies[seat], d, players_bits(w, streams)),
                chance_outcome_at(w, streams),
            )
    return count


@dataclass(frozen=True)
class _Breaches:
    """By rule: the times it decided, and what its move won over the move of breaking it."""

    rules: Rules
    found: tuple[Rule, ...]
    seed: int

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        totals = np.zeros((3, len(self.found)), np.int64)
        policies = policy_of(THUMB, keys=pack(self.found)), policy_named("cuervo", self.rules)
        _breach(totals, policies, dealer_of(self.rules, ~self.seed), first, stop)  # fresh deals
        return totals


@kernel
def _breach(
    totals: NDArray[np.int64],
    policies: tuple[Policy, Policy],
    dealer: Dealer,
    first: int,
    stop: int,
) -> None:
    """Breaking a rule is making the list's next other move, or failing that any other."""
    for number in range(first, stop):
        w, starter, streams = begin(dealer, number, OPENING)
        while w.state.phase < OVER:
            d, seat, bits = decision_at(w), (w.state.turn ^ starter) & 1, players_bits(w, streams)
            index, kept = first_rule(policies[0].keys, d, NO_CHOICE)
            if seat == 0 and index >= 0 and popcount(d.legal) > 1:
                broken = first_rule(policies[0].keys, d, kept)[1]
                if broken == NO_CHOICE:
                    broken = lowest_index(any_bit(bits, d.legal ^ 1 << kept))
                luck, gain = streams_from(random_bits_at(bits, 1)), 0
                for choice, sign in ((kept, 1), (broken, -1)):
                    gain += sign * points_after(w, act_of(choice, d), policies[1], luck)
                totals[_CASES, index] += 1
                totals[_TOTAL, index] += gain
                totals[_SQUARES, index] += gain * gain
            w = advance(w, choose(policies[seat], d, bits), chance_outcome_at(w, streams))
