"""All that one side knows of a game, and nothing else."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine.dice import FACES
from cinco.cousins.engine.single import Records
from cinco.cousins.game.actions import Action, decoded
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
    """What is being decided."""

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
    return None if side == st.NONE else HOUSES[side]


def outcome_of(s: st.State) -> Outcome | None:
    return Outcome(HOUSES[s.victor], ENDINGS[s.ending]) if s.phase == st.OVER else None


@dataclass(frozen=True)
class View:
    """A frozen value with no way back to the game. Every pair is (York, Lancaster)."""

    house: House
    rules: Rules
    history: tuple[Event, ...] = field(repr=False)
    _sight: bytes = field(repr=False)
    _acts: tuple[int, ...] = field(repr=False)

    @property
    def _states(self) -> Records:
        return np.frombuffer(self._sight, st.STATE)

    @property
    def _s(self) -> st.State:
        return self._states[0]

    def _cards(self, mask: int) -> tuple[str, ...]:
        return tuple(card for index, card in enumerate(self.rules._ids) if mask >> index & 1)

    @cached_property
    def legal_actions(self) -> tuple[Action, ...]:
        """In a fixed order; empty off turn."""
        return tuple(decoded(act, self.rules._ids) for act in self._acts)

    @property
    def phase(self) -> Phase:
        return PHASES[int(self._s.phase)]

    @property
    def to_move(self) -> House | None:
        return house_at(self._s.mover)

    @property
    def outcome(self) -> Outcome | None:
        return outcome_of(self._s)

    @property
    def round(self) -> int:
        return int(self._s.round_number)

    @property
    def change(self) -> ChangeCard | None:
        return self.rules.deck.changes[int(self._s.change)] if self.rules.variant else None

    @property
    def hand(self) -> tuple[str, ...]:
        return self._cards(self._s.hands[self.house.side])

    @property
    def rival_cards(self) -> int:
        return int(self._s.held[self.house.rival.side])

    @property
    def rival_known(self) -> tuple[str, ...]:
        """Cards that this side passed and the rival still holds."""
        return self._cards(self._s.known[self.house.rival.side])

    @property
    def spent(self) -> tuple[str, ...]:
        """The cards that both sides saw leave a hand this round."""
        return self._cards(self._s.spent)

    @property
    def won(self) -> tuple[tuple[str, ...], ...]:
        return tuple(map(self._cards, self._s.won))

    @property
    def cubes(self) -> dict[Zone, tuple[int, ...]]:
        return dict(zip(ZONES, map(tuple, self._s.cubes.T.tolist()), strict=True))

    @property
    def french(self) -> tuple[int, ...]:
        """French cubes on the field."""
        return tuple(self._s.french.tolist())

    @property
    def troops(self) -> tuple[int, ...]:
        """All on the field, the French included."""
        return tuple(board.troops(self._s, side) for side in (0, 1))

    @property
    def control(self) -> dict[Zone, House | None]:
        leads = {region: board.lead(self._s, 0, n) for n, region in enumerate(REGIONS)}
        return {region: HOUSES[lead < 0] if lead else None for region, lead in leads.items()}

    @property
    def battle(self) -> BattleCard | None:
        """This round's field."""
        return None if self._s.field == st.NONE else self.rules.deck.battles[int(self._s.field)]

    @property
    def leader(self) -> House | None:
        return house_at(self._s.leader)

    @property
    def in_play(self) -> str | None:
        """The card whose action or events are still being carried out."""
        return None if self._s.card == st.NONE else self.rules._ids[int(self._s.card)]

    @property
    def effect(self) -> Effect | None:
        """The effect that is being decided."""
        if self.phase not in (Phase.EFFECT, Phase.SECONDARY):
            return None
        event = self.rules.deck.events[int(self._s.card) - st.BATTLES]
        return (event.secondary if self._s.part else event.main)[int(self._s.step)]

    @property
    def tries(self) -> int:
        """Tries left at placing."""
        return int(self._s.tries) if self.phase is Phase.PLACE else 0

    @property
    def attacker(self) -> House | None:
        return house_at(self._s.attacker)

    @property
    def claim(self) -> Result | None:
        return None if self._s.claim == st.NONE else RESULTS[int(self._s.claim)]

    @property
    def attack(self) -> Result | None:
        """The attacker's result, once the claim has been answered."""
        return None if self._s.attack == st.NONE else RESULTS[int(self._s.attack)]

    @property
    def dice(self) -> tuple[int, ...]:
        """The dice that this decision is about; empty if there are none or they are hidden."""
        roll = self._s.defence_roll if self.phase is Phase.DEFEND else self._s.attack_roll
        return () if roll == st.NONE else FACES[int(roll)]

    def points(self, card: str) -> int:
        """A card's command points this round."""
        index = self.rules._ids.index(card)
        return board.points_of(self._s, self.rules._box[0], index)

    def offers_secondary(self, card: str, taker: House) -> bool:
        """Whether `taker` gets the secondary event if the other house plays this card now."""
        index = self.rules._ids.index(card)
        return board.offers_secondary(self._s, self.rules._box[0], index, taker.side)
