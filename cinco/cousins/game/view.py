"""A view holds all that one side knows of a game, and nothing else."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine.dice import FACES
from cinco.cousins.engine.state import PackedAction, State
from cinco.cousins.game.actions import Action, decode_action
from cinco.cousins.game.cards import (
    HOUSES,
    REGIONS,
    RESULTS,
    ZONES,
    BattleCard,
    ChangeCard,
    Effect,
    House,
    Result,
    Zone,
)
from cinco.cousins.game.events import Event
from cinco.cousins.game.rules import ENDINGS, Outcome, Rules


class Phase(StrEnum):
    """What is being decided, in the order of the engine's numbers."""

    SWAP = "swap"
    COMMIT = "commit"
    ACT = "act"
    PLACE = "place"  # a further try
    EFFECT = "effect"  # a later effect of an event
    SECONDARY = "secondary"
    CLAIM = "claim"
    CHALLENGE = "challenge"
    CAUGHT = "caught"  # the attacker may repair an exposed lie
    DEFEND = "defend"  # the defender may repair their roll
    WITHDRAW = "withdraw"
    KEEP = "keep"
    OVER = "over"


PHASES = tuple(Phase)


def house_at(side: int) -> House | None:
    """Return the house that one of the engine's sides stands for, or None for NONE."""
    return None if side == st.NONE else HOUSES[side]


def outcome_of(state: State) -> Outcome | None:
    """Return who won the game in this position and how, or None if it goes on."""
    if state.phase != st.OVER:
        return None
    return Outcome(HOUSES[state.victor], ENDINGS[state.ending])


@dataclass(frozen=True)
class View:
    """All that one house knows, as a frozen value with no way back to the game.

    `Game.view` makes one. Cards are given by their ids, and every pair is (York, Lancaster).

    Attributes:
        house: The house whose view this is.
        rules: The game's options and deck.
        history: All that has happened, as this house saw it.

    Example:
        >>> from cinco import cousins
        >>> view = cousins.Game(seed=7).view("york")
        >>> view.round, view.rival_cards, view.cubes["reserve"]
        (1, 6, (2, 2))
    """

    house: House
    rules: Rules
    history: tuple[Event, ...] = field(repr=False)
    _sight: bytes = field(repr=False)
    _options: tuple[PackedAction, ...] = field(repr=False)

    @property
    def state(self) -> State:
        """The engine's record of the position, read-only and with the rival's secrets wiped.

        @private
        """
        return np.frombuffer(self._sight, st.STATE)[0]

    @property
    def packed_actions(self) -> tuple[PackedAction, ...]:
        """The legal actions as the engine packs them, in the order of `legal_actions`.

        @private
        """
        return self._options

    @cached_property
    def legal_actions(self) -> tuple[Action, ...]:
        """This house's legal actions in a fixed order, or none if it is not to move."""
        return tuple(decode_action(option, self.rules.card_ids) for option in self._options)

    @property
    def phase(self) -> Phase:
        """What is being decided, such as "swap", "act" or "claim"."""
        return PHASES[int(self.state.phase)]

    @property
    def to_move(self) -> House | None:
        """The house that must decide, or None once the game is over."""
        return house_at(self.state.mover)

    @property
    def outcome(self) -> Outcome | None:
        """The `winner` and the `ending`, or None while the game goes on."""
        return outcome_of(self.state)

    @property
    def round(self) -> int:
        """The number of the round, from 1 to 5."""
        return int(self.state.round_number)

    @property
    def change(self) -> ChangeCard | None:
        """This round's card of Times of Change, or None without that variant."""
        return self.rules.deck.changes[int(self.state.change)] if self.rules.variant else None

    @property
    def hand(self) -> tuple[str, ...]:
        """The cards that this house holds."""
        return self.rules.ids_of(self.state.hands[self.house.side])

    @property
    def rival_cards(self) -> int:
        """How many cards the rival holds."""
        return int(self.state.held[self.house.rival.side])

    @property
    def rival_known(self) -> tuple[str, ...]:
        """The cards that this house passed and the rival still holds."""
        return self.rules.ids_of(self.state.known[self.house.rival.side])

    @property
    def spent(self) -> tuple[str, ...]:
        """The cards that both sides saw leave a hand this round."""
        return self.rules.ids_of(self.state.spent)

    @property
    def won(self) -> tuple[tuple[str, ...], ...]:
        """The battle cards that each house has won."""
        return tuple(map(self.rules.ids_of, self.state.won))

    @property
    def cubes(self) -> dict[Zone, tuple[int, ...]]:
        """The pair of counts of cubes in each zone, the French left out."""
        pairs = self.state.cubes.T.tolist()
        return {zone: tuple(pair) for zone, pair in zip(ZONES, pairs, strict=True)}

    @property
    def french(self) -> tuple[int, ...]:
        """How many French cubes each house has on the field."""
        return tuple(self.state.french.tolist())

    @property
    def troops(self) -> tuple[int, ...]:
        """How many cubes each house has on the field, the French included."""
        return tuple(board.troops(self.state, side) for side in (st.YORK, st.LANCASTER))

    @property
    def control(self) -> dict[Zone, House | None]:
        """The house with more cubes in each region, or None where they are level."""
        control: dict[Zone, House | None] = dict.fromkeys(REGIONS)
        for number, region in enumerate(REGIONS):
            yorks_lead = board.lead(self.state, st.YORK, number)
            if yorks_lead:
                control[region] = House.YORK if yorks_lead > 0 else House.LANCASTER
        return control

    @property
    def battle(self) -> BattleCard | None:
        """The battle card that is this round's field, or None until it is chosen."""
        card = int(self.state.field)
        return None if card == st.NONE else self.rules.deck.battles[card]

    @property
    def leader(self) -> House | None:
        """The house that committed this round's field and plays first, or None until then."""
        return house_at(self.state.leader)

    @property
    def in_play(self) -> str | None:
        """The card whose action or events are still being carried out, if any."""
        card = int(self.state.card)
        return None if card == st.NONE else self.rules.card_ids[card]

    @property
    def effect(self) -> Effect | None:
        """The effect of an event that is being decided, if one is."""
        if self.phase not in (Phase.EFFECT, Phase.SECONDARY):
            return None
        event = self.rules.deck.events[int(self.state.card) - st.BATTLES]
        effects = event.main if self.state.part == st.MAIN else event.secondary
        return effects[int(self.state.step)]

    @property
    def tries(self) -> int:
        """How many tries at placing are left in the "place" phase, and 0 in any other."""
        return int(self.state.tries) if self.phase is Phase.PLACE else 0

    @property
    def attacker(self) -> House | None:
        """The house that attacks in this exchange, or None outside battle."""
        return house_at(self.state.attacker)

    @property
    def claim(self) -> Result | None:
        """The result that the attacker has claimed in this exchange, if any."""
        return None if self.state.claim == st.NONE else RESULTS[int(self.state.claim)]

    @property
    def attack(self) -> Result | None:
        """The attacker's result once the claim has been answered, and None before."""
        return None if self.state.attack == st.NONE else RESULTS[int(self.state.attack)]

    @property
    def dice(self) -> tuple[int, ...]:
        """The dice that this decision is about, or none if they are hidden or not rolled."""
        roll = self.state.defence_roll if self.phase is Phase.DEFEND else self.state.attack_roll
        return () if roll == st.NONE else FACES[int(roll)]

    def points(self, card: str) -> int:
        """Return a card's command points this round, as Times of Change alters them.

        Args:
            card: The id of any battle or event in the deck.

        Raises:
            ValueError: If the deck has no such card.

        Example:
            >>> from cinco import cousins
            >>> cousins.Game(seed=7).view("york").points("towton")
            3
        """
        index = self.rules.card_ids.index(card)
        return board.points_of(self.state, self.rules.box, index)

    def offers_secondary(self, card: str, taker: House) -> bool:
        """Return whether `taker` is offered a card's secondary event if the other plays it now.

        Args:
            card: The id of any card in the deck. A battle has no secondary event.
            taker: The house that would be offered it.

        Raises:
            ValueError: If the deck has no such card.

        Example:
            >>> from cinco import cousins
            >>> view = cousins.Game(seed=7).view("york")
            >>> view.offers_secondary("towton", cousins.House.LANCASTER)
            False
        """
        index = self.rules.card_ids.index(card)
        return board.offers_secondary(self.state, self.rules.box, index, taker.side)
