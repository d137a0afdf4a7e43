"""Shuffles, cuts and steals are uniform, and streams do not echo each other."""

from collections import Counter
from itertools import combinations
from math import comb

import numpy as np
import pytest
from scipy.stats import binomtest, chisquare

from cinco import Action
from cinco.core.bits import bit_length
from cinco.core.jit.compiling import users_kernel
from cinco.core.streams import random_bits_at, stream_key
from cinco.engine import single
from cinco.engine.chance import ChanceOutcome
from cinco.engine.house import USUAL_HOUSE
from cinco.engine.opening import open_deal, position
from cinco.engine.rules import step
from cinco.engine.state import DRAW, LEFT, NOTHING, REPLACE, Act
from cinco.game.cards import DECK, cards_in
from tests.engine.playing import arranged, play, ranks

UNLIKELY = 1e-4
HANDS = [hand for hand in combinations(DECK, 3) if sum(ranks(hand)) != 5]


def assert_even(values, kinds):
    counts = Counter(values)
    assert len(counts) == kinds
    assert chisquare(list(counts.values())).pvalue > UNLIKELY


def assert_share(flags, expected):
    assert binomtest(int(sum(flags)), len(flags), expected).pvalue > UNLIKELY


@pytest.fixture(scope="module")
def openings():
    def opened(number):
        shown = np.zeros((2, 64), np.int64)
        state, starter, _ = single.open_packed_deal(5, number, USUAL_HOUSE, shown)
        return (
            single.unpack_state(state),
            starter,
            [mask.bit_count() for mask in shown[0, :8].tolist()],
        )

    return [opened(number) for number in range(60_000)]


def test_the_published_counts_of_hands():
    assert (comb(48, 3), comb(48, 3) - len(HANDS)) == (17_296, 48)
    assert sum(5 in ranks(hand) for hand in HANDS) == 4_052


def test_cuts_and_redeals_come_as_often_as_published(openings):
    assert_share([starter for _, starter, _ in openings], 1 / 2)
    assert_share([shown[1] == 1 for _, _, shown in openings], 3 / 47)
    assert_share([3 in shown for _, _, shown in openings], 3 / 1081)


@pytest.mark.parametrize("whose", ["mine", "theirs"])
def test_every_hand_is_as_likely(openings, whose):
    expected = Counter(tuple(ranks(hand)) for hand in HANDS)
    seen = Counter(tuple(ranks(cards_in(getattr(s, whose)))) for s, _, _ in openings)
    shares = np.array(list(expected.values())) / len(HANDS)
    assert chisquare([seen[hand] for hand in expected], shares * len(openings)).pvalue > UNLIKELY


@pytest.mark.parametrize("slot", ["left", "face_up", "right"])
def test_every_card_is_as_likely_in_the_first_centre(openings, slot):
    assert_even((getattr(s, slot) for s, _, _ in openings), 48)


def test_steals_are_uniform():
    deals = (play(arranged([12], [1, 3, 6, 7, 8], seed=seed), "steal") for seed in range(1500))
    assert_even((deal.hands[0][0] for deal in deals), 5)


@pytest.mark.parametrize(("hand", "move", "ways"), [([7], "draw", 3 * 60), ([], "refill", 3 * 24)])
def test_what_is_taken_and_the_next_centre_are_uniform_together(hand, move, ways):
    deal = arranged(hand, [8], deck=[1, 2, 3], starter=1)
    act = Action(move).act
    after = (
        single.advance_packed(deal.packed_state, act, 0, key, 0, False)[0] for key in keys(20_000)
    )
    assert_even(after, ways)


def test_face_down_cards_chosen_late_have_the_odds_of_a_real_shuffle():
    """Five cards unseen: one taken from a slot, one drawn, then a face-up card from six."""
    cards = [1 << 4 * rank for rank in range(8)]
    rest = (1 << 48) - 1 ^ sum(cards)
    start = position(
        USUAL_HOUSE, (cards[0], cards[1]), cards[2], rest, (NOTHING, NOTHING), (0, 0), 0
    )

    def round_played(key):
        s, taken = step(
            start, Act(REPLACE, cards[0], LEFT), ChanceOutcome(random_bits_at(key, 0), 0), False
        )
        s, drawn = step(s, Act(DRAW, 0, 0), ChanceOutcome(random_bits_at(key, 2), 0), False)
        return taken, drawn, s.face_up

    assert_even(map(round_played, keys(3000)), 5 * 4 * 5)


def keys(count):
    return (stream_key(9, number, 0) for number in range(count))


@users_kernel
def face_up_pairs(seed_step, number_step):
    counts = np.zeros((48, 48), np.int64)
    for n in range(0, 800_000, 2):
        a = open_deal(stream_key(n * seed_step, n * number_step, 0), USUAL_HOUSE, None)[0]
        b = open_deal(stream_key((n + 1) * seed_step, (n + 1) * number_step, 0), USUAL_HOUSE, None)[
            0
        ]
        counts[bit_length(a.face_up) - 1, bit_length(b.face_up) - 1] += 1
    return counts


@pytest.mark.parametrize("steps", [(1, 0), (0, 1)], ids=["seeds", "numbers"])
def test_neighbouring_deals_are_independent(steps):
    assert chisquare(face_up_pairs(*steps).ravel()).pvalue > UNLIKELY
