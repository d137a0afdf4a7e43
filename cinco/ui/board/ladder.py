"""Desafíos: which animals an owner has beaten, and what that opens."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from cinco.core.documents import Json
from cinco.engine.modes.catalogue import GUEST, LADDER
from cinco.store import Owner, Saved
from cinco.ui.page import Refusal

if TYPE_CHECKING:
    from cinco.game.rules import Rules


@dataclass
class Ladder:
    """Each win has a key of its own, so that joining two owners keeps the wins of both."""

    owner: Owner
    seat: int = 0

    def state(self) -> Json:
        beaten = [name for name in LADDER if self.owner.get(f"beaten.{name}") is True]
        above = dict(pairwise(LADDER))
        reached = {LADDER[0], *beaten, *map(above.get, beaten)}
        return {
            "beaten": beaten,
            "rivals": [name for name in LADDER if name in reached],
            "characters": [GUEST, *beaten],
        }

    def admit(self, rules: "Rules") -> None:
        """Refuses a challenge that the owner has not earned."""
        if rules.mode != "challenge":
            return
        earned, characters = self.state(), rules.characters or (GUEST, GUEST)
        character, rival = characters[self.seat], characters[1 - self.seat]
        if rival not in earned["rivals"]:
            raise Refusal("ladder.locked_rival")
        if character not in earned["characters"]:
            raise Refusal("ladder.locked_character")

    def note(self, saved: Saved) -> None:
        if rival := beaten_in(saved, self.seat):
            self.owner.set(f"beaten.{rival}", True)


def beaten_in(saved: Saved, seat: int) -> str | None:
    """The animal, if the seat beat it on points in a match that began at this server."""
    match = saved.game
    won = match.rules.characters and match.finish == "points" and match.winner == seat
    return match.rules.characters[1 - seat] if won and not saved.imported else None
