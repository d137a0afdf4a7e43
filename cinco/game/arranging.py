"""Checks of positions that are set up by hand or read from a record.

Kernels check nothing, so every card passes through here before the engine sees it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from cinco.core.checks import brief, choose_by_name, whole_number
from cinco.core.errors import InputError
from cinco.engine.config import GOAL
from cinco.engine.opening import position
from cinco.engine.state import NOTHING, Rank, State, with_centre
from cinco.game.actions import KINDS, Kind
from cinco.game.cards import DECK, RANKS, SUITS, Card, deck_with, mask_of
from cinco.game.moves import Cards, Opening
from cinco.game.rules import Rules

CardsOrRanks = Iterable[Card | Rank]
CENTRE_SIZE = 3
_FIRST_SUIT = 0
_LAST_SUIT = -1


class Layout(NamedTuple):
    """Where the cards outside the deck are: each seat's hand, the centre and the discard pile."""

    hands: tuple[Cards, Cards]
    centre: Cards
    discards: Cards


def as_list(what: str, value: Any) -> list[Any]:
    """Return an iterable's items, or raise a ValueError about `what` for a text or a single value.

    It stops after one item more than the deck has cards, so an endless iterable cannot hang it.
    """
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise ValueError(f"{what} must be a list, not {brief(value)}.")
    return list(islice(value, len(DECK) + 1))


def pair(what: str, value: Any) -> tuple[Any, Any]:
    """Return an iterable's two items, or raise a ValueError about `what` if it has not two."""
    items = as_list(what, value)
    if len(items) != 2:
        raise ValueError(f"{what} needs two entries, for seats 0 and 1, not {len(items)}.")
    return items[0], items[1]


def lay_out(hands: Any, centre: CardsOrRanks, discards: CardsOrRanks, rules: Rules) -> Layout:
    """Return the layout of the cards named, giving each bare rank a suit that is still free.

    It raises ValueError unless one deck has all those cards, and at least one more.
    """
    named_hands = [as_list("A hand", hand) for hand in pair("hands", hands)]
    named_centre = as_list("The centre", centre)
    named_discards = as_list("The discards", discards)
    if len(named_centre) != CENTRE_SIZE:
        raise ValueError(f"The centre has 3 cards, not {len(named_centre)}.")
    everything = [*named_hands[0], *named_hands[1], *named_centre, *named_discards]
    check_in_deck(everything, rules)
    if len(everything) == rules.deck:
        raise ValueError(
            f"All {rules.deck} cards are named, so the deck is empty and the deal is over."
        )

    # No suit may depend on a card hidden from its viewer. So public cards choose first, then the
    # two hands from opposite ends of what is left, then the face-down cards.
    free = [card for card in DECK if card not in everything]
    named_left, named_face_up, named_right = named_centre
    face_up = _give_suit(named_face_up, free, _FIRST_SUIT)
    pile = tuple(_give_suit(card, free, _FIRST_SUIT) for card in named_discards)
    first_hand = sorted(_give_suit(card, free, _FIRST_SUIT) for card in named_hands[0])
    second_hand = sorted(_give_suit(card, free, _LAST_SUIT) for card in named_hands[1])
    left = _give_suit(named_left, free, _FIRST_SUIT)
    right = _give_suit(named_right, free, _FIRST_SUIT)
    return Layout((tuple(first_hand), tuple(second_hand)), (left, face_up, right), pile)


def state_of(
    layout: Layout, starter: int, to_move: int, last_actions: Any, empties: Any, rules: Rules
) -> State:
    """Return the engine's state for a layout, at the start of seat `to_move`'s turn.

    `last_actions` and `empties` are by seat, and are checked here.
    """
    last_kinds = [_last_kind(name) for name in pair("last_actions", last_actions)]
    most_empties = rules.forfeit_empties - 1
    empty_counts = [
        whole_number("A count of empty hands that has not ended the deal", count, 0, most_empties)
        for count in pair("empties", empties)
    ]
    left, face_up, right = (1 << card.index for card in layout.centre)
    rival = 1 - to_move
    turn = 0 if to_move == starter else 1
    state = position(
        rules.packed_house,
        (mask_of(layout.hands[to_move]), mask_of(layout.hands[rival])),
        face_up,
        mask_of(layout.discards),
        (last_kinds[to_move], last_kinds[rival]),
        (empty_counts[to_move], empty_counts[rival]),
        turn,
    )
    stock = state.stock ^ left ^ right
    return with_centre(state, left, face_up, right, stock)


def starter_of(opening: Opening, rules: Rules) -> int:
    """Return the seat that starts, which is the one that cut the lower card.

    It raises InputError if rules C2 and C3 cannot have given this opening's cuts and hands.
    """
    _check_cuts(opening.cuts, rules)
    size = rules.hand_size
    for seat, cards in opening.returned:
        different_cards = list(set(cards))
        check_in_deck(different_cards, rules)
        whole_number("The seat of a returned hand", seat, 0, 1)
        if len(different_cards) != size or len(cards) != size or _total(cards) != GOAL:
            raise InputError("Only a hand of {size} cards that sum to 5 is dealt again.", size=size)
    if any(len(hand) != size or _total(hand) == GOAL for hand in opening.hands):
        raise InputError("An opening hand has {size} cards, and they do not sum to 5.", size=size)
    first, second = opening.cuts[-1]
    return 1 if second.rank < first.rank else 0


def check_in_deck(cards: Sequence[Any], rules: Rules) -> None:
    """Raise ValueError unless one deck, under these rules, has all these Cards and bare ranks."""
    copies_of_rank = Counter(_rank_of(card) for card in cards)
    copies_of_card = Counter(card for card in cards if isinstance(card, Card))
    for card, copies in copies_of_card.items():
        if copies > 1:
            raise InputError(
                "The {card} is named {copies} times; the deck has one.", card=card, copies=copies
            )
    ranks_in_deck = {card.rank for card in deck_with(rules.deck)}
    missing_ranks = copies_of_rank.keys() - ranks_in_deck
    if missing_ranks:
        raise InputError(
            "The deck of {size} has no card of rank {rank}.",
            size=rules.deck,
            rank=min(missing_ranks),
        )
    for rank, copies in copies_of_rank.items():
        if copies > len(SUITS):
            raise InputError(
                "There are {copies} cards of rank {rank}; the deck has four.",
                copies=copies,
                rank=rank,
            )


def check_known_cards(known: int, held: int) -> None:
    """Raise InputError if more of the rival's cards are known than he holds."""
    if known > held:
        raise InputError(
            "{known} of the rival's cards are known, but the rival holds {held}.",
            known=known,
            held=held,
        )


def check_leaves_deck(outside_deck: int, rules: Rules) -> None:
    """Raise InputError if so many cards in the hands, the centre and the pile leave no deck."""
    if outside_deck >= rules.deck:
        raise InputError(
            "The hands, the centre and the discards take {taken} of the {size} cards, "
            "which leaves no deck.",
            taken=outside_deck,
            size=rules.deck,
        )


def _check_cuts(cuts: Sequence[tuple[Card, Card]], rules: Rules) -> None:
    """Raise InputError unless each cut is of two different cards, and only the last is no tie."""
    ties = [first.rank == second.rank for first, second in cuts]
    only_last_decides = bool(ties) and all(ties[:-1]) and not ties[-1]
    if not only_last_decides or any(first == second for first, second in cuts):
        raise InputError("The cuts must be of two cards each, and all but the last must tie.")
    for cut in cuts:
        check_in_deck(cut, rules)


def _total(cards: Cards) -> int:
    return sum(card.rank for card in cards)


def _rank_of(card: object) -> Rank:
    """Return the rank of a Card, or a bare rank after checking it."""
    if isinstance(card, Card):
        return card.rank
    return whole_number("A card that is not a Card", card, 1, RANKS)


def _give_suit(card: Card | Rank, free: list[Card], which: int) -> Card:
    """Return a Card as it is. For a bare rank, take its first or last card out of `free`."""
    if isinstance(card, Card):
        return card
    candidates = [candidate for candidate in free if candidate.rank == card]
    free.remove(candidates[which])
    return candidates[which]


def _last_kind(name: object) -> int:
    """Return the engine's number for a last action, given as a Kind, its name or None."""
    if name is None:
        return NOTHING
    kind = choose_by_name("last action", name, Kind)
    if kind in (Kind.CALL, Kind.DONE, Kind.USE, Kind.CHOOSE):
        raise InputError("A {kind} cannot be the last action of a deal that goes on.", kind=kind)
    return KINDS.index(kind)
