"""A position as the player to move sees it, and its short text form.

    hand 1 4 / up 7 / rival 3 / known 5 / last draw steal / second

Whatever comes in twos is the mover's and then the rival's. Suits never matter, so it has none.
"""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from cinco.core.checks import flag, named, seed_number, whole_number
from cinco.core.errors import InputError
from cinco.engine.config import MAX_SCORE, TARGETS
from cinco.engine.state import ACTING, FACE_UP
from cinco.game import position_text
from cinco.game.actions import Kind
from cinco.game.arranging import _listed, check_in_deck, pair
from cinco.game.cards import DECK, Card, cards_in, deck_with
from cinco.game.deal import Deal
from cinco.game.rules import Rules, traditional_rules
from cinco.game.view import View, on_turn


@dataclass(frozen=True)
class Position:
    """Cards are ranks. `known` are those of the rival's cards that the mover has seen."""

    hand: tuple[int, ...]
    face_up: int
    rival_cards: int = 3
    known: tuple[int, ...] = ()
    discards: tuple[int, ...] = ()
    last_actions: tuple[Kind | None, Kind | None] = (None, None)
    empties: tuple[int, int] = (0, 0)
    starter: bool = True  # whether the mover is the first of each round
    rules: Rules = field(default_factory=Rules)
    score: tuple[int, int] | None = None
    target: int = 15

    def __post_init__(self) -> None:
        """Gives each value one spelling, so that equal positions are equal, and checks them."""
        if whole_number("The target", self.target, 1, MAX_SCORE) not in TARGETS:
            raise InputError(
                "A game goes to 15 points and a series to 45, not {target}.", target=self.target
            )
        vars(self).update(
            hand=_sorted_ranks("The hand", self.hand),
            face_up=_sorted_ranks("The face-up card", [self.face_up])[0],
            rival_cards=whole_number("The rival's card count", self.rival_cards, 0, len(DECK)),
            known=_sorted_ranks("The known cards", self.known),
            discards=_sorted_ranks("The discards", self.discards),
            last_actions=tuple(map(_last_action, pair("last_actions", self.last_actions))),
            empties=pair("empties", self.empties),
            starter=flag("starter", self.starter),
            rules=traditional_rules(self.rules, "A position"),
            score=None if self.score is None else _score(self.score, self.target),
        )
        self.deal()

    @classmethod
    def parse(cls, text: str) -> Self:
        """The position that a text names, in English or Spanish; a ValueError says why not."""
        return cls(**position_text.fields_in(text, Rules()))

    @classmethod
    def of(cls, view: View, score: tuple[int, int] | None = None, target: int = 15) -> Self:
        """The position in the view of the seat to move; `score` is seat 0's and seat 1's.

        Of the history it keeps the last actions and the cards that the rival surely holds.
        """
        if on_turn(view).sight.phase != ACTING:
            raise ValueError("A position is the start of a turn, and this turn's action is made.")
        me, rival = view.seat, 1 - view.seat
        return cls(
            _ranks(view.hand),
            view.face_up.rank,
            view.rival_cards,
            _ranks(_surely_held(view)),
            _ranks(view.discards),
            (view.last_actions[me], view.last_actions[rival]),
            (view.empties[me], view.empties[rival]),
            me == view.starter,
            view.rules,
            None if score is None else (pair("score", score)[me], score[rival]),
            target,
        )

    def deal(self, seed: int = 0) -> Deal:
        """A deal from here, with seat 0 to move and the unseen cards dealt evenly by the seed."""
        unseen, unknown = self._unseen(), self.rival_cards - len(self.known)
        left, right, *hidden = random.Random(seed_number(seed)).sample(unseen, 2 + unknown)
        return Deal.arrange(
            hands=(self.hand, [*self.known, *hidden]),
            centre=(left, self.face_up, right),
            discards=self.discards,
            starter=0 if self.starter else 1,
            last_actions=self.last_actions,
            empties=self.empties,
            seed=seed,
            rules=self.rules,
        )

    def view(self) -> View:
        """What the mover, in seat 0, sees."""
        return self.deal_with_known(0).view(0)

    def deal_with_known(self, seed: int) -> Deal:
        """As `deal`, and its views know the `known` cards."""
        deal = self.deal(seed)
        held, shown = list(deal.hands[1]), []
        for rank in self.known:
            # Known cards took the last suits of their rank, whatever the hidden ones are.
            shown.append(max(card for card in held if card.rank == rank))
            held.remove(shown[-1])
        deal._preamble = deal._preamble._replace(shown=tuple(shown))
        return deal

    def _unseen(self) -> list[int]:
        seen = [*self.hand, self.face_up, *self.known, *self.discards]
        check_in_deck(seen, self.rules)
        if len(self.known) > self.rival_cards:
            raise InputError(
                "{known} of the rival's cards are known, but the rival holds {held}.",
                known=len(self.known),
                held=self.rival_cards,
            )
        named_cards = len(self.hand) + self.rival_cards + len(self.discards) + 3
        if named_cards >= self.rules.deck:
            raise InputError(
                "The hands, the centre and the discards take {taken} of the {size} cards, "
                "which leaves no deck.",
                taken=named_cards,
                size=self.rules.deck,
            )
        deck = Counter(card.rank for card in deck_with(self.rules.deck))
        return list((deck - Counter(seen)).elements())

    def __str__(self) -> str:
        return position_text.text_of(vars(self))


def position_under(rules: Rules, text: str) -> Position:
    """The position that a text names, under those rules but for any that the text itself gives."""
    return Position(**position_text.fields_in(text, rules))


def _ranks(cards: Iterable[Card]) -> tuple[int, ...]:
    return tuple(card.rank for card in cards)


def _sorted_ranks(what: str, cards: object) -> tuple[int, ...]:
    ranks = (card.rank if isinstance(card, Card) else card for card in _listed(what, cards))
    return tuple(sorted(whole_number("A card's rank", rank, 1, 12) for rank in ranks))


def _last_action(name: object) -> Kind | None:
    """A refill bans nothing, so it is the same as no last action."""
    kind = None if name is None else named("last action", name, Kind)
    return None if kind is Kind.REFILL else kind


def _score(score: object, target: int) -> tuple[int, int]:
    mine, theirs = (whole_number("A score", n, 0, MAX_SCORE) for n in pair("score", score))
    if mine != theirs and max(mine, theirs) >= target:
        raise InputError(
            "At {mine} to {theirs} a game to {target} is already over.",
            mine=mine,
            theirs=theirs,
            target=target,
        )
    return mine, theirs


def _surely_held(view: View) -> set[Card]:
    held = set(cards_in(view.first_shown[1]))
    laid: dict[int | None, Card | None] = {}  # by slot: what the viewer put down this round
    for event in view.history:
        if event.seat == view.seat:
            held -= {event.got}
            laid = {event.slot: event.gave} if view.seat == view.starter else {}
            continue
        got = event.got
        if event.kind is Kind.REPLACE and event.slot != FACE_UP:
            held.clear()  # any of them may be the card put down
            got = laid.get(event.slot)
        held -= {event.gave}
        held.update(filter(None, [got]))
    return held
