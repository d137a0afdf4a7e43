"""Measuring how even the cards and characters are, and how the ladder rises in difficulty.

Each card or character is measured against the field: seat 0 always holds it, the other extras are
dealt at random, and El Cuervo plays both seats.
"""

import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import inlined, kernel
from cinco.core.run.loop import Run, run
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
    result_index,
    with_seed_and_seats,
)
from cinco.strategy.players.policy import Policy, identity_of
from cinco.strategy.players.registry import policy_named

TABLE = "balance"
CARDS = QUICK_CARDS + POWER_CARDS
# The names of the rows of each group of arrays in the table.
NAMES = {"extras": [*CARDS, *LADDER], "modes": list(map(str, Mode)), "ladder": list(LADDER)}

_STANDARD = Rules(mode=Mode.STANDARD)
_CHALLENGE = Rules(mode=Mode.CHALLENGE)
_ROWS = sum(len(names) for names in NAMES.values())

Counts = NDArray[np.int64]


class Tally(NamedTuple):
    """The totals of some deals.

    Attributes:
        results: How often seat 0 had each result.
        starters: How often the starter had each result.
        turns: The sum of the deals' turns, and the sum of their squares.
        uses: One number: the deals in which seat 0 played the extra that is watched.
    """

    results: Counts
    starters: Counts
    turns: Counts
    uses: Counts

    @staticmethod
    def blank() -> "Tally":
        """Return the totals of no deals."""
        return Tally(
            results=np.zeros(OUTCOMES, np.int64),
            starters=np.zeros(OUTCOMES, np.int64),
            turns=np.zeros(2, np.int64),
            uses=np.zeros(1, np.int64),
        )


class Meeting(NamedTuple):
    """The job that plays deals between two policies, each shuffle from both seats, into a Tally."""

    policies: tuple[Policy, Policy]  # by seat
    dealer: Dealer
    watched: int = 0  # the bit of the extra whose uses are counted

    def __call__(self, first: int, stop: int) -> Tally:
        tally = Tally.blank()
        _play_meeting(tally, self, first, stop)
        return tally


@kernel
def _play_meeting(tally: Tally, meeting: Meeting, first: int, stop: int) -> None:
    """Add the numbered deals to the tally. An odd deal is the one before it, with seats swapped."""
    for number in range(first, stop):
        shuffle = number >> 1
        swapped = number & 1
        dealer = with_seed_and_seats(meeting.dealer, meeting.dealer.seed, swapped)
        world, starter, streams = begin(dealer, shuffle, OPENING)
        policies = by_place(meeting.policies, starter)
        state, extras, _ = play_out(world, policies, streams, None, None)

        tally.results[result_index(net_points(state, starter))] += 1
        tally.starters[result_index(net_points(state, 0))] += 1
        tally.turns[0] += state.turn
        tally.turns[1] += state.turn**2
        seat_to_move = (state.turn ^ starter) & 1
        if _played_by_seat_0(extras, seat_to_move) & meeting.watched:
            tally.uses[0] += 1


@inlined
def _played_by_seat_0(extras: Extras | None, seat_to_move: int) -> int:
    """Return the bits of the extras that seat 0 has played. `extras.mine` are the mover's."""
    if extras is None:
        return 0
    return extras.theirs.played if seat_to_move else extras.mine.played


def among_the_field(rules: Rules, policy: Policy, seed: int, holding: str | None = None) -> Meeting:
    """Return the job in which a policy plays itself, with any extras dealt at random.

    If `holding` names an extra, seat 0 always gets that one, and its uses are counted.
    """
    dealer = dealer_of(rules, seed)
    watched = bits_of(holding) if holding else 0
    if dealer.pools:
        own_pools, rivals_pools = dealer.pools
        # An extra is drawn from each pool, so the pool with the watched one is narrowed to it.
        first, second = (watched if watched & pool else pool for pool in own_pools)
        dealer = dealer._replace(pools=((first, second), rivals_pools))
    return Meeting((policy, policy), dealer, watched)


def on_the_ladder(animal: str, seed: int) -> Meeting:
    """Return the job in which an animal, in its own manner, meets a guest as good as El Cuervo."""
    rules = Rules(mode=Mode.CHALLENGE, characters=(animal, GUEST))
    animals_policy = policy_named(animal, rules)
    guests_policy = policy_named("cuervo", rules)
    return Meeting((animals_policy, guests_policy), dealer_of(rules, seed))


def measure(
    deals: int, seed: int, workers: int | None, progress: Callable[[Run[Any]], object]
) -> dict[str, list[tuple[float, float]]]:
    """Play `deals` deals for each row of the balance table, and return the table's arrays.

    Each row is an estimate and its standard error. `progress` is called after each row.
    """
    rows_done = count(1)
    started = time.monotonic()

    def play(meeting: Meeting) -> Tally:
        """Play one row's deals, and report the progress."""
        tally: Tally = run(meeting, deals, workers=workers).whole()
        progress(Run(0, next(rows_done) * deals, _ROWS * deals, time.monotonic() - started))
        return tally

    def play_the_field(rules: Rules, holding: str | None = None) -> Tally:
        return play(among_the_field(rules, policy_named("cuervo", rules), seed, holding))

    modes = [play_the_field(rules) for rules in (Rules(), _STANDARD, _CHALLENGE)]
    extras = [play_the_field(_STANDARD, card) for card in CARDS]
    extras += [play_the_field(_CHALLENGE, character) for character in LADDER]
    rungs = [play(on_the_ladder(animal, seed)) for animal in LADDER]
    return {
        "extra_games": [games_won_by(tally.results) for tally in extras],
        "extra_net": [_mean_points(tally.results) for tally in extras],
        # A use counts as 1, so the sum of the squares is the same as the sum.
        "extra_used": [_mean(tally.uses[0], tally.uses[0], deals) for tally in extras],
        "mode_turns": [_mean(tally.turns[0], tally.turns[1], deals) for tally in modes],
        "mode_starter_net": [_mean_points(tally.starters) for tally in modes],
        "ladder_games": [games_won_by(tally.results) for tally in rungs],
    }


def strategies_identity() -> str:
    """Return a digest of the ladder's policies in both modes, which changes if one is retrained."""
    policies = [policy_named(name, rules) for rules in (_STANDARD, _CHALLENGE) for name in LADDER]
    return identity_of(*policies)


def save_balance(arrays: dict[str, Any], folder: Path, **provenance: Any) -> Path:
    """Save the arrays of `measure` as a table file in `folder`, and return its path."""
    provenance = {"rules": "own_turn", "identity": strategies_identity(), **NAMES, **provenance}
    return save_table(TABLE, arrays, folder, **provenance)


def _mean_points(counts: Counts) -> tuple[float, float]:
    """Return the mean net points and their standard error, from the count of each result."""
    total = float(counts @ POINTS)
    squares = float(counts @ POINTS**2)
    return _mean(total, squares, int(counts.sum()))


def _mean(total: float, squares: float, samples: int) -> tuple[float, float]:
    """Return a mean and its standard error, from a sum and a sum of squares.

    The error takes deals as independent, though each shuffle is played from both seats.
    """
    mean = total / samples
    variance = max(squares / samples - mean**2, 0)
    return float(mean), float(np.sqrt(variance / max(samples - 1, 1)))
