"""What can be counted needs no simulation: the opening hands, and who wins an approximation."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb, prod

import pandas as pd

from cinco.core.checks import whole_number
from cinco.engine.config import GOAL
from cinco.engine.rules import approximation_scorers
from cinco.game.arranging import check_in_deck
from cinco.game.cards import Card, deck_with
from cinco.game.rules import Rules, checked_rules

__all__ = [
    "approximation_grid",
    "chance_of_holding",
    "fewest_actions",
    "hands",
    "opening_chances",
    "opening_distances",
    "opening_sums",
    "ways",
]

Ranks = tuple[int, ...]

HIGHEST_SUM = 4 * sum(range(1, 13))
# The columns of a hand's cards, by its size.
CARDS = {
    2: ["low", "high"],
    3: ["low", "middle", "high"],
    4: ["low", "second", "third", "high"],
    5: ["low", "second", "middle", "fourth", "high"],
}


def all_hands(rules: Rules | None = None) -> list[Ranks]:
    rules = checked_rules(rules)
    ranks = sorted({card.rank for card in deck_with(rules.deck)})
    return list(filter(ways, combinations_with_replacement(ranks, rules.hand_size)))


def all_ways(rules: Rules | None = None) -> int:
    rules = checked_rules(rules)
    return comb(rules.deck, rules.hand_size)


def ways(hand: Ranks) -> int:
    """How many sets of cards have these ranks."""
    return prod(comb(4, copies) for copies in Counter(hand).values())


def fewest_actions(hand: Ranks, rules: Rules | None = None) -> int:
    """Actions that take a hand to a sum of 5, with the best luck and no rival in the way."""
    alternate, plans = checked_rules(rules).no_repeat, []
    for kept in (some for size in range(len(hand) + 1) for some in combinations(hand, size)):
        gone, missing = len(hand) - len(kept), GOAL - sum(kept)
        # Each new card is a 1 or more, and no 5 is made of five cards: there are four 1s.
        most = min(gone, missing, GOAL - 1 - len(kept))
        for replaced in range(1 if missing else 0, most + 1):
            commoner = max(replaced, gone - replaced)  # C6 puts something between each two of these
            plans.append(max(gone, alternate * (2 * commoner - 1)))
    return min(plans)


def hands(rules: Rules | None = None) -> pd.DataFrame:
    """Every set of ranks that can be dealt, before a sum of 5 is sent back."""
    dealt = all_hands(rules)
    return pd.DataFrame(dealt, columns=CARDS[len(dealt[0])]).assign(
        sum=[sum(hand) for hand in dealt],
        holds_five=[GOAL in hand for hand in dealt],
        fewest_actions=[fewest_actions(hand, rules) for hand in dealt],
        ways=[ways(hand) for hand in dealt],
        chance=[ways(hand) / all_ways(rules) for hand in dealt],
    )


def opening_sums(rules: Rules | None = None) -> pd.DataFrame:
    """The ways and the chance of each sum of a hand."""
    return _by("sum", rules)


def opening_distances(rules: Rules | None = None) -> pd.DataFrame:
    """The ways and the chance of each number of actions from a 5. With 0 the hand goes back."""
    return _by("fewest_actions", rules)


def opening_chances(rules: Rules | None = None) -> dict[str, Fraction]:
    redealt = sum(ways(hand) for hand in all_hands(rules) if sum(hand) == GOAL)
    return {
        "cut_ties": Fraction(3, checked_rules(rules).deck - 1),
        "redeal": Fraction(redealt, all_ways(rules)),
        "holds_five": chance_of_holding([GOAL], rules),
    }


def chance_of_holding(cards: Iterable[Card | int], rules: Rules | None = None) -> Fraction:
    """That a hand has all these ranks among its cards, before a sum of 5 is sent back."""
    return Fraction(sum(map(ways, hands_holding(cards, rules))), all_ways(rules))


def hands_holding(cards: Iterable[Card | int], rules: Rules | None = None) -> list[Ranks]:
    rules, listed = checked_rules(rules), list(cards)
    check_in_deck(listed, rules)
    if len(listed) > rules.hand_size:
        raise ValueError(f"An opening hand has {rules.hand_size} cards, not {len(listed)}.")
    wanted = Counter(card.rank if isinstance(card, Card) else card for card in listed)
    return [hand for hand in all_hands(rules) if wanted <= Counter(hand)]


def approximation_grid(highest: int = 15) -> pd.DataFrame:
    """The result of an approximation (win, tie or lose) for each pair of sums up to `highest`."""
    sums = range(whole_number("The highest sum", highest, 0, HIGHEST_SUM) + 1)
    results = {(True, False): "win", (True, True): "tie", (False, True): "lose"}
    rows = [
        (own, rival, results[approximation_scorers(own, rival)]) for own in sums for rival in sums
    ]
    return pd.DataFrame(rows, columns=["sum", "rival_sum", "result"])


def _by(column: str, rules: Rules | None) -> pd.DataFrame:
    counted = hands(rules).groupby(column, as_index=False)[["ways"]].sum()
    return counted.assign(chance=counted["ways"] / all_ways(rules))
