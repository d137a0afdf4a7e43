from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from cinco.game.cards import DECK
from cinco.stats import exact

RANKS = range(1, 13)


def test_the_counts_are_those_of_dealing_every_three_cards():
    dealt = Counter(tuple(card.rank for card in cards) for cards in combinations(DECK, 3))
    assert {(h.low, h.middle, h.high): h.ways for h in exact.hands().itertuples()} == dealt
    sums = Counter()
    for hand, ways in dealt.items():
        sums[sum(hand)] += ways
    frame = exact.opening_sums()
    assert dict(zip(frame["sum"], frame["ways"], strict=True)) == sums
    assert frame["chance"].sum() == pytest.approx(1)


def test_the_figures_of_the_rules_page():
    assert exact.opening_chances() == {
        "cut_ties": Fraction(3, 47),
        "redeal": Fraction(3, 1081),
        "holds_five": Fraction(4052, 17296),
    }


def reachable(hand, last):
    """Every hand one lucky action away, with the kind of that action."""
    fewer = [hand[:n] + hand[n + 1 :] for n in range(len(hand))]
    moves = {
        "draw": [(*hand, rank) for rank in RANKS],
        "steal": [(*hand, rank) for rank in RANKS],
        "replace": [(*rest, rank) for rest in fewer for rank in RANKS],
        "discard": fewer,
        "pass": [hand],
    }
    return {(tuple(sorted(h)), kind) for kind, hs in moves.items() if kind != last for h in hs}


def test_the_fewest_actions_are_those_that_a_search_finds():
    for hand in exact.all_hands():
        frontier, actions = {(hand, None)}, 0
        while all(sum(cards) != 5 for cards, _ in frontier):
            # Three actions always do, so the third is tried from the small hands only.
            frontier = {
                move
                for cards, last in frontier
                if actions < 2 or len(cards) < 3
                for move in reachable(cards, last)
            }
            actions += 1
        assert exact.fewest_actions(hand) == actions, hand


@pytest.mark.parametrize(
    ("own", "rival", "result"),
    [(5, 4, "win"), (4, 6, "win"), (6, 4, "lose"), (0, 10, "win"), (0, 9, "lose"), (7, 7, "tie")],
)
def test_the_approximation_grid(own, rival, result):
    assert exact.approximation_grid().set_index(["sum", "rival_sum"]).result[own, rival] == result
