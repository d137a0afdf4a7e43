"""What can be counted needs no simulation: the opening hands, and who wins an approximation.

Suits never matter, so a hand is a tuple of ranks. Unless a function says otherwise, it counts
hands as they are first dealt, before one that sums to 5 is sent back.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod

import pandas as pd

from cinco.core.checks import whole_number
from cinco.engine.config import GOAL
from cinco.engine.rules import approximation_scorers
from cinco.engine.state import Rank
from cinco.game.arranging import check_in_deck
from cinco.game.cards import Card, deck_with
from cinco.game.rules import Rules, check_rules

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

Ranks = tuple[Rank, ...]

_SUITS = 4
_HIGHEST_SUM = _SUITS * sum(range(1, 13))  # that of the whole deck
_MOST_CARDS_IN_A_FIVE = 4  # five cards would all have to be 1s, and there are only four
# The columns of a hand's cards, by its size.
CARDS = {
    2: ["low", "high"],
    3: ["low", "middle", "high"],
    4: ["low", "second", "third", "high"],
    5: ["low", "second", "middle", "fourth", "high"],
}


def all_hands(rules: Rules | None = None) -> list[Ranks]:
    """List every set of ranks that can be dealt, each sorted, in lexicographic order."""
    rules = check_rules(rules)
    ranks = sorted({card.rank for card in deck_with(rules.deck)})
    candidates = combinations_with_replacement(ranks, rules.hand_size)
    return [hand for hand in candidates if ways(hand) > 0]


def all_ways(rules: Rules | None = None) -> int:
    """Count the different hands of cards that can be dealt, with suits told apart."""
    rules = check_rules(rules)
    return comb(rules.deck, rules.hand_size)


def ways(hand: Ranks) -> int:
    """Count the sets of cards that have these ranks, given four suits.

    Args:
        hand: The ranks, in any order.

    Example:
        >>> from cinco.stats import exact
        >>> exact.ways((1, 4, 12)), exact.ways((5, 5, 5))
        (64, 4)
    """
    return prod(comb(_SUITS, copies) for copies in Counter(hand).values())


def fewest_actions(hand: Ranks, rules: Rules | None = None) -> int:
    """Count the actions that take a hand to a sum of 5, with the best luck and no rival.

    Args:
        hand: The ranks, in any order.
        rules: The rules, which say whether an action may be repeated. None means the usual.

    Returns:
        The number of the player's own actions, not counting the call.

    Example:
        >>> from cinco.stats import exact
        >>> exact.fewest_actions((1, 4, 12)), exact.fewest_actions((10, 11, 12))
        (1, 3)
    """
    must_alternate = check_rules(rules).no_repeat
    plan_lengths = []
    for kept in _subsets(hand):
        leaving = len(hand) - len(kept)
        missing = GOAL - sum(kept)
        # Each card that leaves is replaced or discarded, and each new card adds at least 1.
        fewest_replaced = 0 if missing == 0 else 1
        most_replaced = min(leaving, missing, _MOST_CARDS_IN_A_FIVE - len(kept))
        for replaced in range(fewest_replaced, most_replaced + 1):
            actions = leaving
            if must_alternate:
                # Some other action must come between each two of the commoner kind.
                commoner = max(replaced, leaving - replaced)
                actions = max(leaving, 2 * commoner - 1)
            plan_lengths.append(actions)
    return min(plan_lengths)


def hands(rules: Rules | None = None) -> pd.DataFrame:
    """List every set of ranks that can be dealt, those that sum to 5 included.

    Args:
        rules: The rules, which give the deck and the hand's size. None means the usual.

    Returns:
        A row for each: its ranks from `low` to `high`, its `sum`, whether it `holds_five`,
        its `fewest_actions` from a 5, the `ways` to deal it and its `chance`.

    Example:
        >>> from cinco.stats import exact
        >>> hands = exact.hands()
        >>> len(hands), int(hands["ways"].sum())
        (364, 17296)
    """
    dealt = all_hands(rules)
    total = all_ways(rules)
    frame = pd.DataFrame(dealt, columns=CARDS[len(dealt[0])])
    return frame.assign(
        sum=[sum(hand) for hand in dealt],
        holds_five=[GOAL in hand for hand in dealt],
        fewest_actions=[fewest_actions(hand, rules) for hand in dealt],
        ways=[ways(hand) for hand in dealt],
        chance=[ways(hand) / total for hand in dealt],
    )


def opening_sums(rules: Rules | None = None) -> pd.DataFrame:
    """Count the hands that are dealt with each sum.

    Args:
        rules: The rules, which give the deck and the hand's size. None means the usual.

    Returns:
        The `ways` and the `chance` of each `sum`.

    Example:
        >>> from cinco.stats import exact
        >>> exact.opening_sums().query("sum == 5")["ways"].item()
        48
    """
    return _count_hands_by("sum", rules)


def opening_distances(rules: Rules | None = None) -> pd.DataFrame:
    """Count the hands that are dealt each number of actions away from a 5.

    Args:
        rules: The rules. None means the usual.

    Returns:
        The `ways` and the `chance` of each value of `fewest_actions`. A hand with 0 is sent back.

    Example:
        >>> from cinco.stats import exact
        >>> exact.opening_distances()["fewest_actions"].tolist()
        [0, 1, 2, 3]
    """
    return _count_hands_by("fewest_actions", rules)


def opening_chances(rules: Rules | None = None) -> dict[str, Fraction]:
    """Work out three chances at the start of a deal, as exact fractions.

    Args:
        rules: The rules, which give the deck and the hand's size. None means the usual.

    Returns:
        The chances that the cut ties (`cut_ties`), that a given hand sums to 5 and is dealt
        again (`redeal`), and that it has a 5 in it (`holds_five`).

    Example:
        >>> from cinco.stats import exact
        >>> exact.opening_chances()["redeal"]
        Fraction(3, 1081)
    """
    rules = check_rules(rules)
    redealt = sum(ways(hand) for hand in all_hands(rules) if sum(hand) == GOAL)
    return {
        "cut_ties": Fraction(_SUITS - 1, rules.deck - 1),
        "redeal": Fraction(redealt, all_ways(rules)),
        "holds_five": chance_of_holding([GOAL], rules),
    }


def chance_of_holding(cards: Iterable[Card | Rank], rules: Rules | None = None) -> Fraction:
    """Work out the chance that a hand is dealt with all these ranks among its cards.

    Args:
        cards: Ranks, or cards whose suits are ignored. A rank given twice must be held twice.
        rules: The rules, which give the deck and the hand's size. None means the usual.

    Raises:
        ValueError: If a card is not in the deck, or there are more than a hand holds.

    Example:
        >>> from cinco.stats import exact
        >>> exact.chance_of_holding([5])
        Fraction(1013, 4324)
    """
    favourable = sum(ways(hand) for hand in hands_holding(cards, rules))
    return Fraction(favourable, all_ways(rules))


def hands_holding(cards: Iterable[Card | Rank], rules: Rules | None = None) -> list[Ranks]:
    """List those of `all_hands` that have all these ranks, or raise ValueError if none can."""
    rules = check_rules(rules)
    listed = list(cards)
    check_in_deck(listed, rules)
    if len(listed) > rules.hand_size:
        raise ValueError(f"An opening hand has {rules.hand_size} cards, not {len(listed)}.")
    wanted = Counter(card.rank if isinstance(card, Card) else card for card in listed)
    return [hand for hand in all_hands(rules) if wanted <= Counter(hand)]


def approximation_grid(highest: int = 15) -> pd.DataFrame:
    """Tell who wins an approximation for each pair of sums.

    Args:
        highest: The highest sum listed for each player. The lowest is 0.

    Returns:
        The `result` ("win", "tie" or "lose") of each `sum` against each `rival_sum`.

    Raises:
        ValueError: If `highest` is negative or beyond the sum of the whole deck.

    Example:
        >>> from cinco.stats import exact
        >>> exact.approximation_grid().query("sum == 4 and rival_sum == 6")["result"].item()
        'win'
    """
    sums = range(whole_number("The highest sum", highest, 0, _HIGHEST_SUM) + 1)
    result_by_scorers = {(True, False): "win", (True, True): "tie", (False, True): "lose"}
    rows = []
    for own, rival in product(sums, sums):
        scorers = approximation_scorers(own, rival)
        rows.append((own, rival, result_by_scorers[scorers]))
    return pd.DataFrame(rows, columns=["sum", "rival_sum", "result"])


def _subsets(hand: Ranks) -> Iterator[Ranks]:
    for size in range(len(hand) + 1):
        yield from combinations(hand, size)


def _count_hands_by(column: str, rules: Rules | None) -> pd.DataFrame:
    counts = hands(rules).groupby(column, as_index=False)[["ways"]].sum()
    return counts.assign(chance=counts["ways"] / all_ways(rules))
