"""The 48 cards of the Spanish deck, and their conversion to and from the engine's masks."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache, total_ordering
from typing import TYPE_CHECKING

from cinco.core.checks import choose_by_name, whole_number

if TYPE_CHECKING:  # The engine's state loads numba, which a Card does without.
    from cinco.engine.state import CardMask

RANKS = 12
_RANKS_NOT_IN_TRUCO = (8, 9)


class Suit(StrEnum):
    """A suit of the Spanish deck. Suits never affect play.

    Attributes:
        OROS: Coins.
        COPAS: Cups.
        ESPADAS: Swords.
        BASTOS: Clubs.

    Example:
        >>> from cinco import Card, Suit
        >>> Card(5, "oros").suit is Suit.OROS
        True
    """

    OROS = "oros"
    COPAS = "copas"
    ESPADAS = "espadas"
    BASTOS = "bastos"


SUITS = tuple(Suit)


@total_ordering
@dataclass(frozen=True, init=False)
class Card:
    """A card, which is worth its rank. Cards sort by rank, and then by suit in `Suit`'s order.

    Args:
        rank: The card's number, from 1 to 12.
        suit: A `Suit`, or its name.

    Attributes:
        rank: The card's number, from 1 to 12.
        suit: The card's `Suit`.

    Raises:
        ValueError: If the deck has no such rank or suit.

    Example:
        >>> from cinco import Card
        >>> print(min(Card(12, "copas"), Card(5, "oros")))
        5 de oros
    """

    rank: int
    suit: Suit

    if TYPE_CHECKING:
        index: int  # The card's bit in the engine's masks, from 0 to 47.

    def __init__(self, rank: int, suit: Suit | str) -> None:
        object.__setattr__(self, "rank", whole_number("A card's rank", rank, 1, RANKS))
        object.__setattr__(self, "suit", choose_by_name("suit", suit, Suit))
        index = len(SUITS) * (self.rank - 1) + SUITS.index(self.suit)
        object.__setattr__(self, "index", index)

    def __hash__(self) -> int:
        return self.index

    def __lt__(self, other: "Card") -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self.index < other.index

    def __repr__(self) -> str:
        return f"Card({self.rank}, '{self.suit}')"

    def _repr_svg_(self) -> str:
        from cinco.game.pictures import card_svg  # Only notebooks need it.

        return card_svg(self)

    def __str__(self) -> str:
        return f"{self.rank} de {self.suit}"


DECK = tuple(Card(rank, suit) for rank in range(1, RANKS + 1) for suit in SUITS)


def deck_with(size: int) -> tuple[Card, ...]:
    """Return the whole deck if `size` is 48, and otherwise the 40 cards without 8s and 9s."""
    if size == len(DECK):
        return DECK
    return tuple(card for card in DECK if card.rank not in _RANKS_NOT_IN_TRUCO)


def mask_of(cards: Iterable[Card]) -> "CardMask":
    """Return the cards as the engine takes them: an integer with each card's `index` bit set."""
    mask = 0
    for card in cards:
        mask |= 1 << card.index
    return mask


@lru_cache(maxsize=4096)
def cards_in(mask: "CardMask") -> tuple[Card, ...]:
    """Return the cards whose bits are set in an engine mask, lowest first."""
    cards = []
    while mask:
        lowest_bit = mask & -mask
        cards.append(DECK[lowest_bit.bit_length() - 1])
        mask ^= lowest_bit
    return tuple(cards)


def card_in(mask: "CardMask") -> Card | None:
    """Return the card in a mask of one card, or None if the mask is empty."""
    return cards_in(mask)[0] if mask else None
