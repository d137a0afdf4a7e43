"""The 48 cards of the Spanish deck."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache, total_ordering
from typing import TYPE_CHECKING

from cinco.core.checks import named, whole_number


class Suit(StrEnum):
    OROS = "oros"
    COPAS = "copas"
    ESPADAS = "espadas"
    BASTOS = "bastos"


SUITS = tuple(Suit)


@total_ordering
@dataclass(frozen=True, init=False)
class Card:
    """A card, worth its rank. Cards sort by rank, then by suit in the deck's order."""

    rank: int
    suit: Suit

    if TYPE_CHECKING:
        index: int  # 0 to 47: the card's bit in the engine's masks

    def __init__(self, rank: int, suit: Suit | str) -> None:
        object.__setattr__(self, "rank", whole_number("A card's rank", rank, 1, 12))
        object.__setattr__(self, "suit", named("suit", suit, Suit))
        object.__setattr__(self, "index", 4 * (self.rank - 1) + SUITS.index(self.suit))

    def __hash__(self) -> int:
        return self.index

    def __lt__(self, other: "Card") -> bool:
        return self.index < other.index if isinstance(other, Card) else NotImplemented

    def __repr__(self) -> str:
        return f"Card({self.rank}, '{self.suit}')"

    def _repr_svg_(self) -> str:
        from cinco.game.pictures import card_svg  # only notebooks need it

        return card_svg(self)

    def __str__(self) -> str:
        return f"{self.rank} de {self.suit}"


DECK = tuple(Card(rank, suit) for rank in range(1, 13) for suit in SUITS)


def deck_with(size: int) -> tuple[Card, ...]:
    """The whole deck, or the 40 cards of the truco deck."""
    return DECK if size == len(DECK) else tuple(card for card in DECK if card.rank not in (8, 9))


def mask_of(cards: Iterable[Card]) -> int:
    """The engine's form of a set of cards."""
    mask = 0
    for card in cards:
        mask |= 1 << card.index
    return mask


@lru_cache(maxsize=4096)
def cards_in(mask: int) -> tuple[Card, ...]:
    """The cards of an engine mask, sorted."""
    cards = []
    while mask:
        lowest = mask & -mask
        cards.append(DECK[lowest.bit_length() - 1])
        mask ^= lowest
    return tuple(cards)
