"""Desafíos: which animals an owner has beaten, and what that opens."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.engine.modes.catalogue import GUEST, LADDER
from cinco.store import Owner, Saved

if TYPE_CHECKING:
    from cinco.game.rules import Rules


@dataclass
class Ladder:
    """An owner's progress up the ladder of animals, played from `seat`.

    Each win has a key of its own, so that joining two owners keeps the wins of both.
    """

    owner: Owner
    seat: int = 0

    def state(self) -> Json:
        """Return the animals `beaten`, and the `rivals` and `characters` that may be chosen."""
        beaten = [name for name in LADDER if self.owner.get(f"beaten.{name}") is True]
        next_after = dict(pairwise(LADDER))
        reached = {LADDER[0], *beaten, *map(next_after.get, beaten)}
        return {
            "beaten": beaten,
            "rivals": [name for name in LADDER if name in reached],
            "characters": [GUEST, *beaten],
        }

    def admit(self, rules: "Rules") -> None:
        """Raise a InputError if the rules are a challenge that the owner has not earned."""
        if rules.mode != "challenge":
            return
        earned = self.state()
        characters = rules.characters or (GUEST, GUEST)
        character = characters[self.seat]
        rival = characters[1 - self.seat]
        if rival not in earned["rivals"]:
            raise InputError("ladder.locked_rival")
        if character not in earned["characters"]:
            raise InputError("ladder.locked_character")

    def note(self, saved: Saved) -> None:
        """Record the win, if the owner beat an animal in this match."""
        if rival := beaten_in(saved, self.seat):
            self.owner.set(f"beaten.{rival}", True)


def beaten_in(saved: Saved, seat: int) -> str | None:
    """Return the animal that the seat beat on points, or None. An imported match never counts."""
    match = saved.game
    won_on_points = match.finish == "points" and match.winner == seat
    if saved.imported or not won_on_points or not match.rules.characters:
        return None
    animal: str = match.rules.characters[1 - seat]
    return animal
