"""Positions set up by hand or read from a record, checked before the engine sees them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from cinco.core.checks import brief, named, whole_number
from cinco.core.errors import InputError
from cinco.engine.config import GOAL
from cinco.engine.opening import position
from cinco.engine.state import NOTHING, State, with_centre
from cinco.game.actions import KINDS, Kind
from cinco.game.cards import DECK, Card, deck_with, mask_of
from cinco.game.moves import Cards, Opening
from cinco.game.rules import Rules

Named = Iterable[Card | int]


class Layout(NamedTuple):
    hands: tuple[Cards, Cards]
    centre: Cards
    discards: Cards


def pair(what: str, value: Any) -> tuple[Any, Any]:
    items = _listed(what, value)
    if len(items) != 2:
        raise ValueError(f"{what} needs two entries, for seats 0 and 1, not {len(items)}.")
    return items[0], items[1]


def laid_out(hands: Any, centre: Named, discards: Named, rules: Rules) -> Layout:
    """The cards named, with a suit for each bare rank."""
    held = [_listed("A hand", hand) for hand in pair("hands", hands)]
    middle, pile = _listed("The centre", centre), _listed("The discards", discards)
    if len(middle) != 3:
        raise ValueError(f"The centre has 3 cards, not {len(middle)}.")
    everything = [*held[0], *held[1], *middle, *pile]
    check_in_deck(everything, rules)
    if len(everything) == rules.deck:
        raise ValueError(
            f"All {rules.deck} cards are named, so the deck is empty and the deal is over."
        )
    free = [card for card in DECK if card not in everything]

    def suited(cards: Sequence[Any], choice: int) -> Cards:
        return tuple(c if isinstance(c, Card) else _take(free, c, choice) for c in cards)

    # No suit may depend on a card hidden from its viewer. So public cards choose first, then the
    # two hands from opposite ends of what is left, then the face-down cards.
    (face_up,), discarded = suited(middle[1:2], 0), suited(pile, 0)
    first, second = suited(held[0], 0), suited(held[1], -1)
    left, right = suited(middle[::2], 0)
    return Layout((tuple(sorted(first)), tuple(sorted(second))), (left, face_up, right), discarded)


def state_of(
    layout: Layout, starter: int, to_move: int, last_actions: Any, empties: Any, rules: Rules
) -> State:
    lasts = [_last_action(kind) for kind in pair("last_actions", last_actions)]
    counts = [
        whole_number(
            "A count of empty hands that has not ended the deal", n, 0, rules.forfeit_empties - 1
        )
        for n in pair("empties", empties)
    ]
    left, face_up, right = (1 << card.index for card in layout.centre)
    me, rival = to_move, 1 - to_move
    s = position(
        rules.packed_house,
        (mask_of(layout.hands[me]), mask_of(layout.hands[rival])),
        face_up,
        mask_of(layout.discards),
        (lasts[me], lasts[rival]),
        (counts[me], counts[rival]),
        int(to_move != starter),
    )
    return with_centre(s, left, face_up, right, s.stock ^ left ^ right)


def starter_of(opening: Opening, rules: Rules) -> int:
    """Who starts, if the opening is one that C2 and C3 can give."""
    ties = [first.rank == second.rank for first, second in opening.cuts]
    if ties != [True] * (len(ties) - 1) + [False] or any(a == b for a, b in opening.cuts):
        raise InputError("The cuts must be of two cards each, and all but the last must tie.")
    for cut in opening.cuts:
        check_in_deck(cut, rules)
    size = rules.hand_size
    for seat, cards in opening.returned:
        check_in_deck(list(set(cards)), rules)
        whole_number("The seat of a returned hand", seat, 0, 1)
        if len(set(cards)) != size or len(cards) != size or _total(cards) != GOAL:
            raise InputError("Only a hand of {size} cards that sum to 5 is dealt again.", size=size)
    if any(len(hand) != size or _total(hand) == GOAL for hand in opening.hands):
        raise InputError("An opening hand has {size} cards, and they do not sum to 5.", size=size)
    first, second = opening.cuts[-1]
    return int(second.rank < first.rank)


def _total(cards: Cards) -> int:
    return sum(card.rank for card in cards)


def _listed(what: str, value: Any) -> list[Any]:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise ValueError(f"{what} must be a list, not {brief(value)}.")
    return list(islice(value, len(DECK) + 1))


def check_in_deck(cards: Sequence[Any], rules: Rules) -> None:
    """That one deck has all these Cards and bare ranks."""
    ranks = Counter(
        c.rank if isinstance(c, Card) else whole_number("A card that is not a Card", c, 1, 12)
        for c in cards
    )
    for card, copies in Counter(c for c in cards if isinstance(c, Card)).items():
        if copies > 1:
            raise InputError(
                "The {card} is named {copies} times; the deck has one.", card=card, copies=copies
            )
    for rank in ranks.keys() - {card.rank for card in deck_with(rules.deck)}:
        raise InputError(
            "The deck of {size} has no card of rank {rank}.", size=rules.deck, rank=rank
        )
    for rank, copies in ranks.items():
        if copies > 4:
            raise InputError(
                "There are {copies} cards of rank {rank}; the deck has four.",
                copies=copies,
                rank=rank,
            )


def _take(free: list[Card], rank: int, choice: int) -> Card:
    card = [card for card in free if card.rank == rank][choice]
    free.remove(card)
    return card


def _last_action(name: object) -> int:
    if name is None:
        return NOTHING
    kind = named("last action", name, Kind)
    if kind in (Kind.CALL, Kind.DONE, Kind.USE, Kind.CHOOSE):
        raise InputError("A {kind} cannot be the last action of a deal that goes on.", kind=kind)
    return KINDS.index(kind)
