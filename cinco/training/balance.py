"""How even the cards and characters are, and how the ladder rises, between trained players."""

import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import inlined, kernel
from cinco.core.run.loop import Job, Run, run
from cinco.core.tables import save_table
from cinco.engine.modes.catalogue import GUEST, LADDER, POWER_CARDS, QUICK_CARDS, bits_of
from cinco.engine.modes.state import Extras
from cinco.game.rules import Mode, Rules
from cinco.strategy.arena.equity import games_won_by
from cinco.strategy.players.play import (
    OPENING,
    OUTCOMES,
    POINTS,
    Dealer,
    begin,
    by_place,
    dealer_of,
    net_points,
    play_out,
    reseeded,
    result_index,
)
from cinco.strategy.players.policy import Policy, identity_of
from cinco.strategy.players.registry import policy_named

TABLE = "balance"
CARDS = QUICK_CARDS + POWER_CARDS
_STANDARD, _CHALLENGE = Rules(mode=Mode.STANDARD), Rules(mode=Mode.CHALLENGE)
_RUNS = len(Mode) + len(CARDS) + 2 * len(LADDER)
Counts = NDArray[np.int64]


class Tally(NamedTuple):
    results: Counts  # of seat 0, by result
    starters: Counts  # of the starter
    turns: Counts  # their sum, and the sum of their squares
    uses: Counts  # deals in which seat 0 played the extra that is watched

    @staticmethod
    def blank() -> "Tally":
        return Tally._make(np.zeros(size, np.int64) for size in (OUTCOMES, OUTCOMES, 2, 1))


class Meeting(NamedTuple):
    """Deals between two policies, each shuffle from both seats."""

    policies: tuple[Policy, Policy]
    dealer: Dealer
    watched: int = 0

    def __call__(self, first: int, stop: int) -> Tally:
        tally = Tally.blank()
        _meet(tally, self, first, stop)
        return tally


@kernel
def _meet(tally: Tally, meeting: Meeting, first: int, stop: int) -> None:
    dealer = meeting.dealer
    for number in range(first, stop):
        w, starter, streams = begin(reseeded(dealer, dealer.seed, number & 1), number >> 1, OPENING)
        s, extras, _ = play_out(w, by_place(meeting.policies, starter), streams, None, None)
        tally.results[result_index(net_points(s, starter))] += 1
        tally.starters[result_index(net_points(s, 0))] += 1
        tally.turns[0] += s.turn
        tally.turns[1] += s.turn**2
        tally.uses[0] += _played(extras, (s.turn ^ starter) & 1) & meeting.watched != 0


@inlined
def _played(extras: Extras | None, by_other: int) -> int:
    if extras is None:
        return 0
    return extras.theirs.played if by_other else extras.mine.played


def among_the_field(rules: Rules, policy: Policy, seed: int, holding: str | None = None) -> Meeting:
    """Extras are dealt at random, but seat 0 always gets the one that it is `holding`."""
    dealer, watched = dealer_of(rules, seed), bits_of(holding) if holding else 0
    if dealer.pools:
        (first, second), field = dealer.pools
        dealer = dealer._replace(
            pools=((watched & first or first, watched & second or second), field)
        )
    return Meeting((policy, policy), dealer, watched)


def on_the_ladder(animal: str, seed: int) -> Meeting:
    """An animal in its own manner, against a guest who plays as well as El Cuervo."""
    rules = Rules(mode=Mode.CHALLENGE, characters=(animal, GUEST))
    policies = policy_named(animal, rules), policy_named("cuervo", rules)
    return Meeting(policies, dealer_of(rules, seed))


def measure(
    deals: int, seed: int, workers: int | None, progress: Callable[[Run[Any]], object]
) -> dict[str, list[tuple[float, float]]]:
    """The arrays of the balance table, from `deals` deals for each row."""
    finished, started = count(1), time.monotonic()

    def tallied(job: Job[Tally]) -> Tally:
        tally: Tally = run(job, deals, workers=workers).whole()
        progress(Run(0, next(finished) * deals, _RUNS * deals, time.monotonic() - started))
        return tally

    policies = {rules: policy_named("cuervo", rules) for rules in (Rules(), _STANDARD, _CHALLENGE)}
    modes = [tallied(among_the_field(rules, policy, seed)) for rules, policy in policies.items()]
    holders = [(_STANDARD, card) for card in CARDS] + [(_CHALLENGE, name) for name in LADDER]
    extras = [
        tallied(among_the_field(rules, policies[rules], seed, name)) for rules, name in holders
    ]
    rungs = [tallied(on_the_ladder(animal, seed)) for animal in LADDER]
    return {
        "extra_games": [games_won_by(tally.results) for tally in extras],
        "extra_net": [_mean_points(tally.results) for tally in extras],
        "extra_used": [_mean(tally.uses[0], tally.uses[0], deals) for tally in extras],
        "mode_turns": [_mean(tally.turns[0], tally.turns[1], deals) for tally in modes],
        "mode_starter_net": [_mean_points(tally.starters) for tally in modes],
        "ladder_games": [games_won_by(tally.results) for tally in rungs],
    }


NAMES = {"extras": [*CARDS, *LADDER], "modes": list(map(str, Mode)), "ladder": list(LADDER)}


def strategies_identity() -> str:
    return identity_of(*(policy_named(n, r) for r in (_STANDARD, _CHALLENGE) for n in LADDER))


def save_balance(arrays: dict[str, Any], folder: Path, **made: Any) -> Path:
    """Each array has a row for each of its NAMES: an estimate and its standard error."""
    about: dict[str, Any] = {"rules": "own_turn", "identity": strategies_identity(), **NAMES}
    return save_table(TABLE, arrays, folder, **about, **made)


def _mean_points(counts: Counts) -> tuple[float, float]:
    return _mean(float(counts @ POINTS), float(counts @ POINTS**2), int(counts.sum()))


def _mean(total: float, squares: float, samples: int) -> tuple[float, float]:
    """The error takes deals as independent, though each shuffle is played from both seats."""
    mean = total / samples
    return float(mean), float(np.sqrt(max(squares / samples - mean**2, 0) / max(samples - 1, 1)))
