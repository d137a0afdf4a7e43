"""Where the cards that a line has named are, as far as its teller can know.

A line has no suits, so each stay of a card outside the deck is a numbered `Token`. Where a rank
could mean two cards, the likelier is taken: one that leaves a hand is the one that was seen to go
in, and one that comes from the deck is a new one.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple

from cinco.core.errors import InputError
from cinco.engine.config import GOAL
from cinco.engine.state import FACE_UP, Rank
from cinco.game.actions import Kind
from cinco.game.arranging import check_in_deck
from cinco.game.cards import SUITS, deck_with
from cinco.game.lines.steps import BIG, ME, RIVAL, LineMove, Ranks, is_big, may_be
from cinco.game.lines.writing import write_ranks
from cinco.game.rules import Rules


class Token(NamedTuple):
    """One card, from when it is first seen until it goes back into the deck."""

    number: int
    rank: Rank  # It may be BIG, until a later step names it.


Tokens = tuple[Token, ...]


@dataclass(frozen=True)
class Holding:
    """What is known of a hand.

    Attributes:
        size: The number of cards in it.
        sure: The cards that it surely has. Those that both players saw go in come first.
        doubtful: Cards that it had, but that a face-down swap may have taken away.
        unseen: The most cards that it can have besides those.
    """

    size: int
    sure: Tokens = ()
    doubtful: Tokens = ()
    unseen: int = 0

    def add(self, token: Token | None, in_the_open: bool = False) -> "Holding":
        """Return the hand with one more card, which is None if it was not seen."""
        if token is None:
            return replace(self, size=self.size + 1, unseen=self.unseen + 1)
        sure = (token, *self.sure) if in_the_open else (*self.sure, token)
        return replace(self, size=self.size + 1, sure=sure)

    def remove(self, token: Token | None) -> "Holding":
        """Return the hand without a known card, or for None without one of its unseen cards."""
        sure = tuple(other for other in self.sure if other != token)
        doubtful = tuple(other for other in self.doubtful if other != token)
        unseen = self.unseen - 1 if token is None else self.unseen
        return _holding(self.size - 1, sure, doubtful, unseen)

    def remove_any(self) -> "Holding":
        """Return the hand after a card that was not seen has left it."""
        return _holding(self.size - 1, (), self.sure + self.doubtful, self.unseen)

    def may_hold(self, ranks: Sequence[Rank]) -> bool:
        """Return whether these can be all of the hand's cards."""
        rest = sorted(ranks)
        if len(rest) != self.size or _cross_off(rest, self.sure) < len(self.sure):
            return False
        _cross_off(rest, self.doubtful)
        return len(rest) <= self.unseen

    @property
    def total(self) -> int | None:
        """Return the sum of the hand if all its cards are known, with 13 for a BIG, or None."""
        if len(self.sure) < self.size:
            return None
        return sum(token.rank for token in self.sure)


def _holding(size: int, sure: Tokens, doubtful: Tokens, unseen: int) -> Holding:
    """Return a Holding without the doubts for which its sure cards leave no room."""
    room = size - len(sure)
    if room == 0:
        return Holding(size, sure)
    if unseen == 0 and len(doubtful) == room:
        return Holding(size, sure + doubtful)
    return Holding(size, sure, doubtful, min(unseen, room))


def _cross_off(ranks: list[Rank], tokens: Tokens) -> int:
    """Take a rank out of a sorted list for each token that one may be, and return how many."""
    before = len(ranks)
    for token in sorted(tokens, key=lambda token: token.rank):
        matches = [rank for rank in ranks if may_be(rank, token.rank)]
        if matches:
            ranks.remove(matches[0])
    return before - len(ranks)


class Laid(NamedTuple):
    """A card that a player has put face down in this round."""

    slot: int
    seat: int
    token: Token | None  # None if the teller does not know it.
    hand_before: Holding


@dataclass
class Whereabouts:
    """Every known card outside the deck. Its fields are immutable, so a shallow copy is safe.

    The methods change it, and raise InputError if the cards cannot have moved so.
    """

    rules: Rules
    hands: tuple[Holding, Holding] = (Holding(0), Holding(0))
    pile: Tokens = ()
    face_up: Token | None = None
    laid: tuple[Laid, ...] = ()
    tokens_made: int = 0
    # What the last step moved. `fresh` has those of its cards that came out of the deck.
    gave: Token | None = None
    got: Tokens = ()
    fresh: Tokens = ()

    @property
    def placed(self) -> Tokens:
        """Return the cards that are surely outside the deck."""
        centre = [self.face_up, *(laid.token for laid in self.laid)]
        known_centre = tuple(token for token in centre if token)
        return self.hands[ME].sure + self.hands[RIVAL].sure + self.pile + known_centre

    def set_up(self, hands: Sequence[Ranks], sizes: Sequence[int], discards: Ranks) -> None:
        """Put out the first cards: each seat's known ones, unseen ones up to its size, the pile."""
        for rank in discards:
            self.pile += (self._new_token(rank),)
        for seat in (ME, RIVAL):
            for rank in hands[seat]:
                token = self._new_token(rank)
                self._set_hand(seat, self.hands[seat].add(token))
            while self.hands[seat].size < sizes[seat]:
                self._set_hand(seat, self.hands[seat].add(None))

    def lay_centre(self, rank: Rank) -> None:
        """Return the centre to the deck, and lay a new one with a card of this rank face up."""
        self.face_up = None
        self.laid = ()
        self.gave = None
        self.got = ()
        self.fresh = ()
        self.face_up = self._new_token(rank)

    def make_move(self, move: LineMove, cards_brought: int, named_later: Ranks) -> None:
        """Move the cards of a move. `named_later` is as for `_choose_big`."""
        self.gave = None
        self.got = ()
        self.fresh = ()
        seat = move.seat
        if move.kind in (Kind.DRAW, Kind.REFILL):
            for rank in move.got or (None,) * cards_brought:
                self._receive(seat, self._take_from_deck(rank))
        elif move.kind is Kind.STEAL:
            stolen = self._release(1 - seat, move.got[0], named_later)
            self._receive(seat, stolen, in_the_open=True)
        elif move.kind is Kind.DISCARD and move.gave:
            self.gave = self._release(seat, move.gave, named_later)
            self.pile += (self.gave,)
        elif move.slot == FACE_UP and move.gave:
            self.gave = self._release(seat, move.gave, named_later)
            self._receive(seat, self.face_up, in_the_open=True)
            self.face_up = self.gave
        elif move.slot is not None:
            self._swap_face_down(move, move.slot, named_later)

    def may_hold(self, seat: int, ranks: Sequence[Rank]) -> bool:
        """Return whether these can be all of a seat's cards, given the cards that lie elsewhere."""
        hand = self.hands[seat]
        elsewhere = [token.rank for token in self.placed if token not in hand.sure]
        copies = Counter([*elsewhere, *ranks])
        in_deck = all(copies[rank] <= len(SUITS) for rank in ranks if rank != BIG)
        return in_deck and hand.may_hold(ranks)

    def may_hold_five(self, seat: int) -> bool:
        """Return whether a seat's hand can sum to 5."""
        size = self.hands[seat].size
        if size > GOAL:
            return False
        hands = combinations_with_replacement(range(1, GOAL + 1), size)
        return any(sum(ranks) == GOAL and self.may_hold(seat, ranks) for ranks in hands)

    def _swap_face_down(self, move: LineMove, slot: int, named_later: Ranks) -> None:
        seat = move.seat
        hand_before = self.hands[seat]
        if move.gave:
            self.gave = self._release(seat, move.gave, named_later)
        elif hand_before.size == 1 and hand_before.sure:
            self.gave = self._release(seat, hand_before.sure[0].rank, named_later)
        else:
            self._set_hand(seat, hand_before.remove_any())

        lying = [laid for laid in self.laid if laid.slot == slot]
        others = [laid for laid in self.laid if laid.slot != slot]
        self.laid = (*others, Laid(slot, seat, self.gave, hand_before))
        rank = move.got[0] if move.got else None
        if lying:
            self._receive(seat, self._take_laid(lying[0], rank), in_the_open=True)
        else:
            self._receive(seat, self._take_from_deck(rank))

    def _take_laid(self, laid: Laid, rank: Rank | None) -> Token | None:
        """Return the card that the other player has just put face down, if it is known or named."""
        if rank is None:
            return laid.token
        # His swap is made again, now that the card that he gave is known.
        taken_by_him = self.hands[laid.seat]
        self._set_hand(laid.seat, laid.hand_before)
        token = self._release(laid.seat, rank, (laid.token.rank,) if laid.token else (), laid.token)
        is_hidden = taken_by_him.total is None
        self._set_hand(laid.seat, self.hands[laid.seat].add(None) if is_hidden else taken_by_him)
        return token

    def _take_from_deck(self, rank: Rank | None) -> Token | None:
        if rank is None:
            return None
        token = self._new_token(rank)
        self.fresh += (token,)
        return token

    def _receive(self, seat: int, token: Token | None, in_the_open: bool = False) -> None:
        self._set_hand(seat, self.hands[seat].add(token, in_the_open))
        if token:
            self.got += (token,)

    def _release(
        self, seat: int, rank: Rank, named_later: Ranks, wanted: Token | None = None
    ) -> Token:
        """Take a card of this rank out of a seat's hand and return it: `wanted`, if given."""
        hand = self.hands[seat]
        known = (wanted,) if wanted else hand.sure + hand.doubtful
        candidates = [token for token in known if may_be(rank, token.rank)]
        if not candidates:
            if wanted or not hand.unseen:
                raise _not_held(seat, rank)
            token = self._new_token(rank)
            self._set_hand(seat, self.hands[seat].remove(None))
            return token

        if rank == BIG:
            token = _choose_big(candidates, named_later)
        else:
            token = min(candidates, key=lambda token: token.rank)  # One of that rank before a BIG.
        self._set_hand(seat, hand.remove(token))
        if token.rank == BIG and rank != BIG:
            self._make_room_for(rank)
            return token._replace(rank=rank)
        return token

    def _new_token(self, rank: Rank) -> Token:
        self._make_room_for(rank)
        self.tokens_made += 1
        return Token(self.tokens_made, rank)

    def _make_room_for(self, rank: Rank) -> None:
        """Check that the deck has another card of this rank, settling a doubt if it must."""
        placed = [token.rank for token in self.placed]
        if is_big(rank):
            _check_big_cards([*placed, rank], self.rules)
        if rank == BIG:
            return
        copies = placed.count(rank) + 1
        check_in_deck([rank] * copies, self.rules)
        doubts = [
            (seat, token)
            for seat in (ME, RIVAL)
            for token in self.hands[seat].doubtful
            if token.rank == rank
        ]
        if copies + len(doubts) <= len(SUITS):
            return
        seat, token = doubts[-1]
        hand = self.hands[seat]
        doubtful = tuple(other for other in hand.doubtful if other != token)
        self._set_hand(seat, _holding(hand.size, hand.sure, doubtful, hand.unseen))

    def _set_hand(self, seat: int, hand: Holding) -> None:
        self.hands = (hand, self.hands[RIVAL]) if seat == ME else (self.hands[ME], hand)


def _choose_big(candidates: Sequence[Token], named_later: Ranks) -> Token:
    """Return the card that a "6+" means: the one that the rest of the line can best do without.

    `named_later` has the ranks above 5 that leave that hand in later steps, in order.
    """
    held = {token.rank for token in candidates}
    unnamed = [token for token in candidates if token.rank == BIG]
    named = [token for token in candidates if token.rank != BIG]
    unnamed_is_needed = any(rank not in held for rank in named_later)
    if unnamed and not (named and unnamed_is_needed):
        return unnamed[0]

    def steps_until_needed(token: Token) -> int:
        return (*named_later, token.rank).index(token.rank)

    return max(named, key=steps_until_needed)


def _check_big_cards(ranks: Iterable[Rank], rules: Rules) -> None:
    """Raise InputError if there are more ranks above 5 among these than the deck has."""
    most = sum(1 for card in deck_with(rules.deck) if is_big(card.rank))
    if sum(1 for rank in ranks if is_big(rank)) > most:
        raise InputError("The deck has only {most} cards above 5.", most=most)


def _not_held(seat: int, rank: Rank) -> InputError:
    if seat == ME:
        return InputError("You have no {card}.", card=write_ranks([rank]))
    return InputError("He cannot have had that {card}.", card=write_ranks([rank]))
