"""The facts that reasons are made of: those of a decision, and those of each move in it.

*Makings* are the fewest cards of a hand that sum to 5, and a *spare* card is any other. An *out* is
an unseen card that would bring a hand to 5 at once, and a *builder* one that would give it makings.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from cinco.engine.config import FORFEIT_POINTS, GOAL
from cinco.engine.modes.catalogue import EXTRA_NAMED
from cinco.engine.state import FACE_UP, Rank
from cinco.game.actions import Action, Kind
from cinco.game.cards import cards_in, deck_with
from cinco.game.rules import CallRule
from cinco.game.view import View
from cinco.strategy.features.hands import BUCKETS, makings_in
from cinco.strategy.features.memory import recall
from cinco.strategy.search.estimates import Estimates
from cinco.strategy.search.outlook import Outlook
from cinco.strategy.search.rival_range import Hands, tally_hands

LONE_FIVE = (GOAL,)  # the makings of a hand that holds a 5

_LOW_DECK = 3  # cards
_BREAKERS = ("repeat", "swap_hands", "trade")  # the effects that can break a safe 5


class Scene:
    """What the reasons for all of a view's moves have in common. "He" is the rival."""

    def __init__(self, view: View, estimates: Estimates) -> None:
        rules = view.rules
        rival = 1 - view.seat
        memory = recall(view)
        self.view = view
        self.rules = rules
        self._estimates = estimates

        self.hand = [card.rank for card in view.hand]
        self.makings = makings_in(self.hand)
        my_shown = [card.rank for card in cards_in(memory.my_shown) if card in view.hand]
        self.my_shown = [rank for rank in my_shown if rank <= GOAL]  # a big card is no secret
        his_shown = cards_in(memory.their_shown)
        self.his_shown = [card.rank for card in his_shown]
        seen = {*view.hand, *view.discards, *view.centre, *view.offer, *his_shown}
        self.unseen = [card.rank for card in deck_with(rules.deck) if card not in seen]
        self.laid_slot = memory.laid_slot  # where he has just put a card face down
        self.rival_five = estimates.rival_five

        self.at_once = rules.call is CallRule.AT_ONCE
        self.deck_is_low = view.deck_size <= _LOW_DECK
        self.barred = view.barred_kinds[view.seat]
        self.he_has_just_stolen = view.barred_kinds[rival] is Kind.STEAL
        self.i_am_guarded = view.guards[view.seat] > 0
        self.he_is_guarded = view.guards[rival] > 0
        self.he_may_break_anyway = any(
            extra is None or EXTRA_NAMED[extra].effect in _BREAKERS for extra in view.rival_extras
        )
        self.i_may_repeat = any(EXTRA_NAMED[extra].effect == "repeat" for extra in view.extras)

        self.my_empties = view.empties[view.seat]
        self.his_empties = view.empties[rival]
        self.my_next_empty_loses = self.my_empties + 1 == rules.forfeit_empties
        self.his_next_empty_loses = self.his_empties + 1 == rules.forfeit_empties

        # What a lone 5 is worth above any other win. Near the end of a game it may be nothing.
        other_wins = (rules.sum_five, rules.approximation, FORFEIT_POINTS)
        best_other_win = max(self._utility(points) for points in other_wins)
        worst_other_loss = min(self._utility(-points) for points in other_wins)
        self.my_lone_bonus = self._utility(rules.lone_five) - best_other_win
        self.his_lone_bonus = worst_other_loss - self._utility(-rules.lone_five)

    @property
    def five_is_safe_now(self) -> bool:
        """Whether a 5 made on this turn is safe because he has just stolen."""
        return self.he_has_just_stolen and not (self.he_may_break_anyway or self.at_once)

    @cached_property
    def his_hands(self) -> Hands:
        """His ranks and their chances, the likeliest first. A 6 stands for any card above 5."""
        return tally_hands(self._estimates.hands)

    @cached_property
    def his_five_card(self) -> float:
        """The chance that one of his cards is a 5."""
        return float(sum(chance for ranks, chance in self.his_hands if GOAL in ranks))

    def chance_to_steal(self, is_wanted: Callable[[Rank], bool]) -> float:
        """Return the chance that a card stolen from him now has a wanted rank."""
        wanted = [rank for rank in range(1, BUCKETS + 1) if is_wanted(rank)]
        total = 0.0
        for ranks, chance in self.his_hands:
            total += chance * sum(ranks.count(rank) for rank in wanted)
        return total / max(self.view.rival_cards, 1)

    def builders_for(self, ranks: list[Rank]) -> int:
        """Return how many unseen cards would give makings to some cards that have none."""
        fitting = [rank for rank in range(1, GOAL + 1) if makings_in([*ranks, rank])]
        return sum(self.unseen.count(rank) for rank in fitting)

    def _utility(self, points: int) -> float:
        return float(self._estimates.utilities[self.rules.scoring.results.index(points)])


@dataclass(frozen=True)
class Candidate:
    """A move under consideration: what it does to the hand, and what comes of it."""

    scene: Scene
    action: Action
    chances: tuple[float, ...]  # of each result of the deal
    look_ahead: Callable[[Action], Outlook]  # called only if a reason needs it

    # The move itself.

    @property
    def kind(self) -> Kind:
        """The kind of the action."""
        return self.action.kind

    @property
    def effect(self) -> str | None:
        """The effect of the extra that the move plays or answers, if there is one."""
        extra = self.action.extra or self.scene.view.choosing
        return EXTRA_NAMED[extra].effect if extra else None

    @property
    def gave(self) -> Rank:
        """The rank that it gives up, or 0."""
        return self.action.card.rank if self.action.card else 0

    @cached_property
    def took(self) -> Rank:
        """The rank that it takes, if the mover can see it beforehand, or else 0."""
        slot = self.action.slot
        card = self.action.take if slot is None else self.scene.view.centre[slot]
        return card.rank if card else 0

    @property
    def takes_face_up(self) -> bool:
        """Whether it is a swap for the face-up card."""
        return self.action.slot == FACE_UP

    @property
    def takes_face_down(self) -> bool:
        """Whether it is a swap for a face-down card."""
        return self.kind is Kind.REPLACE and not self.takes_face_up

    @property
    def takes_laid_card(self) -> bool:
        """Whether it takes, unseen, the card that he has just put face down."""
        return self.is_blind and self.action.slot == self.scene.laid_slot

    @property
    def is_blind(self) -> bool:
        """Whether it takes a card unseen."""
        if self.kind is Kind.CHOOSE:
            return self.effect == "trade"
        if self.kind is Kind.STEAL:
            return not self.scene.he_is_guarded
        return self.kind in (Kind.DRAW, Kind.REPLACE) and not self.took

    @property
    def takes_any_unseen(self) -> bool:
        """Whether it takes a card that may be any of the unseen ones, for all the mover knows."""
        from_the_table = self.kind in (Kind.DRAW, Kind.REPLACE)
        return from_the_table and self.is_blind and not self.takes_laid_card

    @property
    def swaps_like_for_like(self) -> bool:
        """Whether it gives a card for one of the same rank, or one above 5 for another."""
        if not self.took:
            return False
        both_big = self.took > GOAL and self.gave > GOAL and not self.scene.deck_is_low
        return self.took == self.gave or both_big

    @property
    def is_settled(self) -> bool:
        """Whether the hand after it is the hand with which the turn ends.

        An extra may yet change the hand, or ask for a second card.
        """
        more_to_give = self.scene.view.mode_observation.doing.choices > 1
        return self.kind is not Kind.USE and not more_to_give

    # The hand after it.

    @cached_property
    def kept(self) -> list[Rank]:
        """The ranks that are sure to be in the hand."""
        ranks = list(self.scene.hand)
        if self.gave:
            ranks.remove(self.gave)
        if self.took:
            ranks.append(self.took)
        return sorted(ranks)

    @property
    def cards(self) -> int:
        """The number of cards in the hand."""
        return len(self.kept) + 1 if self.is_blind else len(self.kept)

    @cached_property
    def makings(self) -> tuple[Rank, ...]:
        """The makings that are sure to be in the hand, or () if there are none."""
        return makings_in(self.kept)

    @property
    def spares(self) -> int:
        """The number of cards besides the makings."""
        return self.cards - len(self.makings)

    @property
    def makes_five(self) -> bool:
        """Whether the hand is sure to sum to 5."""
        return sum(self.kept) == GOAL and not self.is_blind and self.is_settled

    @property
    def outs(self) -> int:
        """The number of unseen cards that would bring the kept ones to 5."""
        return self.scene.unseen.count(GOAL - sum(self.kept))

    @cached_property
    def builders(self) -> int:
        """The number of unseen cards that would give makings to the kept ones."""
        return self.scene.builders_for(self.kept)

    @cached_property
    def builds(self) -> float:
        """The chance that the hand has makings."""
        if self.makings:
            return 1.0
        if not self.is_blind:
            return 0.0
        if self.kind in (Kind.STEAL, Kind.CHOOSE):
            return self.scene.chance_to_steal(lambda rank: bool(makings_in([*self.kept, rank])))
        return self.builders / len(self.scene.unseen)

    # What follows.

    @property
    def outlook(self) -> Outlook:
        """The chances of what happens up to the mover's next turn."""
        return self.look_ahead(self.action)

    @property
    def he_steals(self) -> float:
        """The chance that he answers with a steal that no guard foils."""
        return 0.0 if self.scene.i_am_guarded else self.outlook.reply.get(Kind.STEAL, 0.0)

    @property
    def he_calls(self) -> float:
        """The chance that he answers with a call."""
        return self.outlook.reply.get(Kind.CALL, 0.0)

    @property
    def makings_stolen(self) -> float:
        """The chance that he answers by stealing one of the makings."""
        return self.he_steals * len(self.makings) / max(self.cards, 1)

    @property
    def points_from_calling(self) -> float:
        """The points that it expects from a call at the mover's next chance."""
        rules = self.scene.rules
        return self.outlook.calls * (rules.lone_five if self.cards == 1 else rules.sum_five)

    # How the deal ends.

    @property
    def wins(self) -> float:
        """The chance of winning the deal."""
        results = self.scene.rules.scoring.results
        return sum(self._chance_of(points) for points in results if points > 0)

    @property
    def my_lone_five(self) -> float:
        """The chance of winning the deal with a lone 5."""
        return self._chance_of(self.scene.rules.lone_five)

    @property
    def his_lone_five(self) -> float:
        """The chance of losing the deal to a lone 5."""
        return self._chance_of(-self.scene.rules.lone_five)

    def _chance_of(self, points: int) -> float:
        return self.chances[self.scene.rules.scoring.results.index(points)]
