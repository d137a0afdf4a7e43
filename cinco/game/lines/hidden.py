"""Filling in the rival's hidden cards, so that a line ends with a given hand of his.

The search starts from that hand and undoes his moves one at a time. An open move is undone in one
way only. For a draw it chooses which of his cards was drawn, and for a face-down swap also which he
gave. It tries the likeliest choice first, and backs up when a hand cannot have been his.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from cinco.engine.config import GOAL
from cinco.engine.state import FACE_UP, OFFERED, Rank
from cinco.game.actions import Kind
from cinco.game.cards import SUITS, deck_with
from cinco.game.lines.stages import Stage
from cinco.game.lines.steps import ANSWERS, BIG, ME, RIVAL, FaceUp, LineMove, Ranks, Step, is_big
from cinco.game.lines.suits import CardsByToken
from cinco.game.lines.whereabouts import Token

_Undone = tuple[Ranks, Step]  # His hand before a step, and that step with every card named.
_MOST_TRIES = 20_000  # Hands looked at. A line that can have happened needs about one a step.


class HiddenCards:
    """The search for one line, given its stages and the card of each of their tokens."""

    def __init__(
        self, stages: Sequence[Stage], cards: CardsByToken, dealt: bool, rng: random.Random
    ) -> None:
        self._stages = stages
        self._cards = cards
        self._dealt = dealt
        self._rng = rng
        self._ranks = sorted({card.rank for card in deck_with(stages[0].cards.rules.deck)})
        self._room = self._count_room()
        self._last_shortage = self._find_shortages()

    def fill_in(self, last_hand: Ranks) -> tuple[Ranks, list[Step]] | None:
        """Return his first hand and the steps with every card named, or None if none is found."""
        last = len(self._stages) - 1
        last_hand = self._name_big_cards(last_hand)
        if not self._may_hold(last, last_hand):
            return None
        hands = [last_hand]  # From the last stage back.
        steps: list[Step] = []
        choices = [self._ways_to_undo(last, last_hand)]
        dead_ends: set[tuple[int, Ranks]] = set()
        for _ in range(_MOST_TRIES):
            index = last - len(steps)
            if index == 0:
                return hands[-1], steps[::-1]
            choice = next(choices[-1], None)
            if choice is None:
                if not steps:
                    return None
                dead_ends.add((index, hands.pop()))
                choices.pop()
                steps.pop()
            elif (index - 1, choice[0]) not in dead_ends:
                hands.append(choice[0])
                steps.append(choice[1])
                choices.append(self._ways_to_undo(index - 1, choice[0]))
        return None

    def _name_big_cards(self, hand: Ranks) -> Ranks:
        """Return his last hand with a rank for each BIG: his known cards, then any others."""
        named = Counter(rank for rank in hand if rank != BIG)
        holding = self._stages[-1].cards.hands[RIVAL]
        known = Counter(self._ranks_of(holding.sure + holding.doubtful)) & self._room[-1]
        others = list((self._room[-1] - (named | known)).elements())
        self._rng.shuffle(others)
        big_cards = [rank for rank in [*(known - named).elements(), *others] if is_big(rank)]
        return tuple(sorted([*named.elements(), *big_cards[: hand.count(BIG)]]))

    def _count_room(self) -> list[Counter[Rank]]:
        """Return for each stage how many cards of each rank the rival can have in hand or laid."""
        room = []
        still_to_take: list[Rank] = []  # By me, in this round. They must be in the deck till then.
        for stage in reversed(self._stages):
            cards = stage.cards
            mine = cards.hands[ME].sure + cards.pile
            centre = [cards.face_up, *(laid.token for laid in cards.laid if laid.seat == ME)]
            elsewhere = self._ranks_of([*mine, *centre]) + still_to_take
            room.append(Counter(dict.fromkeys(self._ranks, len(SUITS))) - Counter(elsewhere))
            if isinstance(stage.step, FaceUp):
                still_to_take = []
            else:
                still_to_take = still_to_take + self._ranks_of(cards.fresh)
        return room[::-1]

    def _find_shortages(self) -> list[dict[tuple[Rank, int], int]]:
        """Return for each stage the last one so far without room for so many cards of a rank."""
        shortages = []
        latest: dict[tuple[Rank, int], int] = {}
        for index, room in enumerate(self._room):
            for rank in self._ranks:
                for copies in range(room[rank] + 1, len(SUITS) + 1):
                    latest[rank, copies] = index
            shortages.append(dict(latest))
        return shortages

    def _may_hold(self, index: int, hand: Ranks) -> bool:
        """Return whether nothing that is known of a stage speaks against his having this hand."""
        stage = self._stages[index]
        if not Counter(hand) <= self._room[index] or not stage.cards.hands[RIVAL].may_hold(hand):
            return False
        has_five = sum(hand) == GOAL
        if index == 0:
            return not (self._dealt and has_five)
        move = stage.step
        if not isinstance(move, LineMove) or move.seat == ME:
            return True
        if move.kind in ANSWERS or stage.state.phase == OFFERED:
            return has_five
        following = [later.step for later in self._stages[index + 1 : index + 2]]
        is_answered = any(LineMove(RIVAL, kind) in following for kind in ANSWERS)
        return not stage.offer or has_five == is_answered

    def _ways_to_undo(self, index: int, hand: Ranks) -> Iterator[_Undone]:
        """Yield the hands that he can have had before a stage's step, the most promising first."""
        ways = [way for way in self._undo(index, hand) if self._may_hold(index - 1, way[0])]
        self._rng.shuffle(ways)
        yield from sorted(ways, key=lambda way: self._awkwardness(index - 1, way[0]))

    def _undo(self, index: int, hand: Ranks) -> Iterator[_Undone]:
        """Yield each hand from which a stage's step leads to this one."""
        stage = self._stages[index]
        step = stage.step
        if not isinstance(step, LineMove):
            yield hand, FaceUp(*self._ranks_of([stage.cards.face_up]))
            return
        gave = self._ranks_of([stage.cards.gave])
        got = self._ranks_of(stage.cards.got)
        if step.seat == ME:
            stolen = got if step.kind is Kind.STEAL else []
            yield tuple(sorted([*hand, *stolen])), _with_cards(step, gave, got)
            return

        is_face_down = step.kind is Kind.REPLACE and step.slot != FACE_UP
        gave_choices = self._cards_laid(index, hand) if is_face_down else [gave]
        got_choices = [got]
        if step.kind is Kind.REFILL:
            got_choices = [list(hand)]
        elif step.kind in (Kind.DRAW, Kind.REPLACE) and not got:
            got_choices = [[rank] for rank in sorted(set(hand))]
        for given, taken in product(gave_choices, got_choices):
            if Counter(taken) <= Counter(hand):
                before = Counter(hand) - Counter(taken) + Counter(given)
                yield tuple(sorted(before.elements())), _with_cards(step, given, taken)

    def _cards_laid(self, index: int, hand: Ranks) -> list[list[Rank]]:
        """Return each card that he can have put face down at a stage, in a list of its own."""
        stage = self._stages[index]
        ranks = self._ranks_of([stage.cards.gave]) or self._ranks
        slot = stage.cards.laid[-1].slot
        for later in self._stages[index + 1 : index + 3]:  # His "done" may come between.
            if not isinstance(later.step, LineMove):
                break
            if later.step.slot == slot:
                ranks = self._ranks_of(later.cards.got) or ranks  # A public line names none.
        return [[rank] for rank in ranks if hand.count(rank) < self._room[index][rank]]

    def _awkwardness(self, index: int, hand: Ranks) -> tuple[int, list[int], int]:
        """Return a key that is lower for a hand from which the search is less likely to back up.

        Best is a hand with the cards that he was seen to take; then one whose cards have long been
        free to be his; then one with big cards, since those are what he puts face down.
        """
        holding = self._stages[index].cards.hands[RIVAL]
        seen_taken = Counter(self._ranks_of(holding.sure + holding.doubtful))
        unexplained = Counter(hand) - seen_taken
        shortages = self._last_shortage[index]
        recent = [shortages.get((rank, hand.count(rank)), 0) for rank in unexplained.elements()]
        small_cards = sum(1 for rank in hand if not is_big(rank))
        return unexplained.total(), sorted(recent, reverse=True), small_cards

    def _ranks_of(self, tokens: Sequence[Token | None]) -> list[Rank]:
        return [self._cards[token.number].rank for token in tokens if token]


def _with_cards(move: LineMove, gave: list[Rank], got: list[Rank]) -> LineMove:
    """Return a move that names these cards. It gave one card at most."""
    return replace(move, gave=gave[0] if gave else None, got=tuple(got))
