"""A position as the player to move sees it, and its short text form.

    hand 1 4 / up 7 / rival 3 / known 5 / last draw steal / second

Whatever comes in twos is the mover's and then the rival's. Suits never matter, so it has none.
"""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from cinco.core.checks import choose_by_name, flag, seed_number, whole_number
from cinco.core.errors import InputError
from cinco.engine.config import MAX_SCORE, TARGETS
from cinco.engine.state import ACTING, FACE_UP, Rank
from cinco.game import position_text
from cinco.game.actions import Kind
from cinco.game.arranging import (
    CENTRE_SIZE,
    as_list,
    check_in_deck,
    check_known_cards,
    check_leaves_deck,
    pair,
)
from cinco.game.cards import DECK, RANKS, Card, cards_in, deck_with
from cinco.game.deal import Deal
from cinco.game.rules import Rules, check_traditional_rules
from cinco.game.view import View, on_turn


@dataclass(frozen=True)
class Position:
    """The start of a turn in the traditional mode, as the player to move sees it.

    Cards are given by rank. `str(position)` is the text that `parse` reads. Each argument is also
    an attribute.

    Args:
        hand: The mover's cards.
        face_up: The centre's face-up card.
        rival_cards: The number of cards that the rival holds.
        known: Those of the rival's cards that the mover has seen.
        discards: The cards of the discard pile, ending with any that the last actions discarded.
        last_actions: The kind of the mover's last action and of the rival's, or None.
        empties: How many times the mover's hand and the rival's have been emptied.
        starter: Whether the mover is the first to move in each round.
        rules: The rules, which must be of the traditional mode.
        score: The mover's points and the rival's, or None for a deal on its own.
        target: The points to which the match is played, 15 or 45.

    Raises:
        ValueError: If one deck does not have those cards, or play cannot go on from there.

    Example:
        >>> from cinco import Position
        >>> print(Position(hand=(4, 1), face_up=7, known=(5,)))
        hand 1 4 / up 7 / rival 3 / known 5
    """

    hand: tuple[Rank, ...]
    face_up: Rank
    rival_cards: int = 3
    known: tuple[Rank, ...] = ()
    discards: tuple[Rank, ...] = ()
    last_actions: tuple[Kind | None, Kind | None] = (None, None)
    empties: tuple[int, int] = (0, 0)
    starter: bool = True
    rules: Rules = field(default_factory=Rules)
    score: tuple[int, int] | None = None
    target: int = 15

    def __post_init__(self) -> None:
        """Check each value and give it one spelling, so that equal positions compare equal."""
        check_target(self.target)
        last_actions = tuple(map(_last_action, pair("last_actions", self.last_actions)))
        vars(self).update(
            hand=_sorted_ranks("The hand", self.hand),
            face_up=_sorted_ranks("The face-up card", [self.face_up])[0],
            rival_cards=whole_number("The rival's card count", self.rival_cards, 0, len(DECK)),
            known=_sorted_ranks("The known cards", self.known),
            discards=order_pile(_checked_ranks("The discards", self.discards), last_actions),
            last_actions=last_actions,
            empties=pair("empties", self.empties),
            starter=flag("starter", self.starter),
            rules=check_traditional_rules(self.rules, "A position"),
            score=None if self.score is None else check_score(self.score, self.target),
        )
        self.deal()  # Dealing it makes the remaining checks.

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the position that a text names, in English or in Spanish.

        Args:
            text: Parts such as "hand 1 4 / up 7 / rival 3", of which only `hand` and `up` are
                needed. docs/analysis.md lists them all.

        Raises:
            ValueError: If the text cannot be read or the position is impossible, saying why.

        Example:
            >>> from cinco import Position
            >>> print(Position.parse("mano 1 y Rey / centro 7"))
            hand 1 12 / up 7 / rival 3
        """
        return cls(**position_text.fields_in(text, Rules()))

    @classmethod
    def of(cls, view: View, score: tuple[int, int] | None = None, target: int = 15) -> Self:
        """Return the position in the view of the seat to move.

        Of the history, it keeps only the last actions and the cards that the rival surely holds.

        Args:
            view: A view of the traditional mode, at the start of its seat's turn.
            score: The points of seats 0 and 1. The position has the mover's first.
            target: The points to which the match is played, 15 or 45.

        Raises:
            ValueError: If the view is not such a one, or that score has already ended the match.

        Example:
            >>> from cinco import Deal, Position
            >>> deal = Deal.arrange(hands=([1, 4, 9], [7, 12]), centre=(8, 2, 11))
            >>> print(Position.of(deal.view(0), score=(7, 4)))
            hand 1 4 9 / up 2 / rival 2 / score 7 4
        """
        if on_turn(view).sight.phase != ACTING:
            raise ValueError("A position is the start of a turn, and this turn's action is made.")
        mover = view.seat
        rival = 1 - mover
        if score is not None:
            score_by_seat = pair("score", score)
            score = (score_by_seat[mover], score_by_seat[rival])
        return cls(
            hand=_ranks(view.hand),
            face_up=view.face_up.rank,
            rival_cards=view.rival_cards,
            known=_ranks(_surely_held_by_rival(view)),
            discards=_ranks(view.discards),
            last_actions=(view.last_actions[mover], view.last_actions[rival]),
            empties=(view.empties[mover], view.empties[rival]),
            starter=mover == view.starter,
            rules=view.rules,
            score=score,
            target=target,
        )

    def deal(self, seed: int = 0) -> Deal:
        """Return a deal that starts from here, with the mover in seat 0.

        The face-down cards and the rival's unknown ones are picked evenly among the unseen cards.

        Args:
            seed: It fixes those cards, and the deal's chance from then on.

        Raises:
            ValueError: If the seed is not a whole number from 0 to 2**64 - 1.

        Example:
            >>> from cinco import Position
            >>> deal = Position.parse("hand 1 4 / up 7 / rival 1 / known 5").deal(seed=1)
            >>> [[card.rank for card in hand] for hand in deal.hands]
            [[1, 4], [5]]
        """
        return self._deal_giving((), seed)

    def _deal_giving(self, hidden: Sequence[Rank], seed: int) -> Deal:
        """Return a deal as `deal` does, with these among the rival's unknown cards."""
        unseen = self._unseen_ranks()
        for rank in hidden:
            unseen.remove(rank)
        unknown_count = self.rival_cards - len(self.known) - len(hidden)
        rng = random.Random(seed_number(seed))
        left, right, *unknown = rng.sample(unseen, 2 + unknown_count)
        return Deal.arrange(
            hands=(self.hand, [*self.known, *hidden, *unknown]),
            centre=(left, self.face_up, right),
            discards=self.discards,
            starter=0 if self.starter else 1,
            last_actions=self.last_actions,
            empties=self.empties,
            seed=seed,
            rules=self.rules,
        )

    def view(self) -> View:
        """Return what the mover sees, from seat 0, as players and hints take it.

        Example:
            >>> from cinco import Position
            >>> Position.parse("hand 1 4 / up 7").view()
            <View of seat 0 after 0 turns: hand [1, 4], face up 7, rival holds 3, deck 40>
        """
        return self.deal_with_known(0).view(0)

    def deal_with_known(self, seed: int, rival_hand: Sequence[Rank] = ()) -> Deal:
        """Return a deal as `deal` does, but one whose views remember the `known` cards.

        A `rival_hand`, which must include those, is given to him in place of a random one.

        @private
        """
        hidden = Counter(rival_hand) - Counter(self.known)
        deal = self._deal_giving(list(hidden.elements()), seed)
        rivals_hand = list(deal.hands[1])
        shown = []
        for rank in self.known:
            # Known cards took the last suits of their rank, whatever the hidden ones are.
            known_card = max(card for card in rivals_hand if card.rank == rank)
            rivals_hand.remove(known_card)
            shown.append(known_card)
        deal.show_to_seat_0(tuple(shown))
        return deal

    def _unseen_ranks(self) -> list[Rank]:
        """Return the rank of each card that the mover has not seen, after checking the counts."""
        seen = [*self.hand, self.face_up, *self.known, *self.discards]
        check_in_deck(seen, self.rules)
        check_known_cards(len(self.known), self.rival_cards)
        outside_deck = len(self.hand) + self.rival_cards + len(self.discards) + CENTRE_SIZE
        check_leaves_deck(outside_deck, self.rules)
        deck = Counter(card.rank for card in deck_with(self.rules.deck))
        unseen = deck - Counter(seen)
        return list(unseen.elements())

    def __str__(self) -> str:
        return position_text.text_of(vars(self))


def position_under(rules: Rules, text: str) -> Position:
    """Return the position that a text names, under these rules but for any that the text gives."""
    return Position(**position_text.fields_in(text, rules))


def _ranks(cards: Iterable[Card]) -> tuple[Rank, ...]:
    return tuple(card.rank for card in cards)


def _sorted_ranks(what: str, cards: object) -> tuple[Rank, ...]:
    return tuple(sorted(_checked_ranks(what, cards)))


def _checked_ranks(what: str, cards: object) -> list[Rank]:
    """Return the ranks of a list of Cards or bare ranks, or raise ValueError about `what`."""
    ranks = []
    for card in as_list(what, cards):
        rank = card.rank if isinstance(card, Card) else card
        ranks.append(whole_number("A card's rank", rank, 1, RANKS))
    return ranks


def order_pile(ranks: Sequence[Rank], last_actions: Sequence[Kind | None]) -> tuple[Rank, ...]:
    """Return a discard pile lowest first, but with the last actions' own discards left on top.

    Those tell something of their players' hands, and the order of the rest does not.
    """
    buried = max(len(ranks) - last_actions.count(Kind.DISCARD), 0)
    return (*sorted(ranks[:buried]), *ranks[buried:])


def _last_action(name: object) -> Kind | None:
    """Return the Kind that is named. A refill bans nothing, so it is None, like no last action."""
    kind = None if name is None else choose_by_name("last action", name, Kind)
    return None if kind is Kind.REFILL else kind


def check_target(target: int) -> None:
    """Raise ValueError unless a match can be played to so many points."""
    if whole_number("The target", target, 1, MAX_SCORE) not in TARGETS:
        raise InputError(
            "A game goes to 15 points and a series to 45, not {target}.", target=target
        )


def check_score(score: object, target: int) -> tuple[int, int]:
    """Return a score as a pair, or raise ValueError if a match cannot go on from it."""
    mine, theirs = pair("score", score)
    mine = whole_number("A score", mine, 0, MAX_SCORE)
    theirs = whole_number("A score", theirs, 0, MAX_SCORE)
    if mine != theirs and max(mine, theirs) >= target:
        raise InputError(
            "At {mine} to {theirs} a game to {target} is already over.",
            mine=mine,
            theirs=theirs,
            target=target,
        )
    return mine, theirs


def _surely_held_by_rival(view: View) -> set[Card]:
    """Return the cards that the seat saw the rival take, and that cannot have left that hand."""
    _, rivals_shown = view.first_shown
    held = set(cards_in(rivals_shown))
    laid: dict[int | None, Card | None] = {}  # What the seat put down in this round, by slot.
    for event in view.history:
        if event.seat == view.seat:
            held -= {event.got}
            # Only the starter's card is still in the centre when the rival moves.
            laid = {event.slot: event.gave} if view.seat == view.starter else {}
            continue
        got = event.got
        if event.kind is Kind.REPLACE and event.slot != FACE_UP:
            held.clear()  # Any of them may be the card that was put face down.
            got = laid.get(event.slot)
        held -= {event.gave}
        if got:
            held.add(got)
    return held
