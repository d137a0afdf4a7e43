"""Giving each token of a line a real card: a rank for each "6+", and a suit for all.

Two tokens that are out of the deck together need different cards. Taking them in the order in which
they came out, and giving each a card that is free then, needs no more than four suits: it is the
greedy colouring of an interval graph.
"""

from collections import Counter
from collections.abc import Sequence

from cinco.core.errors import InputError
from cinco.engine.state import Rank
from cinco.game.cards import SUITS, Card, deck_with
from cinco.game.lines.stages import Stage
from cinco.game.lines.steps import BIG, is_big

CardsByToken = dict[int, Card]
_NEVER = -1


def name_cards(stages: Sequence[Stage]) -> CardsByToken:
    """Return the card for each token's number, or raise InputError if the deck runs short."""
    ranks: dict[int, Rank] = {}
    stays: dict[int, range] = {}  # The stages at which each token is out of the deck.
    remembered: dict[int, int] = {}  # The last stage at which it may be.
    for index, stage in enumerate(stages):
        for number, rank in stage.cards.placed:
            ranks[number] = min(rank, ranks.get(number, BIG))
            first = stays[number].start if number in stays else index
            stays[number] = range(first, index + 1)
            remembered[number] = index
        for hand in stage.cards.hands:
            remembered.update((token.number, index) for token in hand.doubtful)

    deck = deck_with(stages[0].cards.rules.deck)
    _name_big_ranks(ranks, stays, sorted({card.rank for card in deck if is_big(card.rank)}))

    cards: CardsByToken = {}
    taken_until = dict.fromkeys(deck, _NEVER)
    remembered_until = dict.fromkeys(deck, _NEVER)
    for number, stay in stays.items():
        same_rank = [Card(ranks[number], suit) for suit in SUITS]
        free = [card for card in same_rank if taken_until[card] < stay.start]
        if not free:
            raise _too_many_big_cards()
        # A card that may still be in his hand would tell the viewer something by turning up.
        card = min(free, key=remembered_until.__getitem__)
        cards[number] = card
        taken_until[card] = stay[-1]
        remembered_until[card] = remembered[number]
    return cards


def _name_big_ranks(ranks: dict[int, Rank], stays: dict[int, range], choices: list[Rank]) -> None:
    """Change each BIG in `ranks` to the choice of which fewest cards are out during its stay."""
    unnamed = [number for number, rank in ranks.items() if rank == BIG]
    if not unnamed:
        return
    copies_out: Counter[tuple[Rank, int]] = Counter()  # By rank and stage.
    for number, rank in ranks.items():
        copies_out.update((rank, index) for index in stays[number])
    for number in unnamed:
        stay = stays[number]
        most_out = {rank: max(copies_out[rank, index] for index in stay) for rank in choices}
        rank = min(choices, key=most_out.__getitem__)
        ranks[number] = rank
        copies_out.update((rank, index) for index in stay)


def _too_many_big_cards() -> InputError:
    return InputError('The deck has too few cards for this line. Name the ranks of its "6+".')
