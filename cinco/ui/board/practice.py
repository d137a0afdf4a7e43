"""One arranged deal, outside the list of matches: a lesson, or a position played out."""

from collections.abc import Callable
from typing import Any

from cinco.core.documents import Json
from cinco.game import notation
from cinco.game.actions import Action
from cinco.game.deal import Deal
from cinco.game.match import Match
from cinco.game.view import View
from cinco.ui.board.session import Session, Unsaved


class Practice(Session):
    """A session at one arranged deal, whose `progress` the page keeps with the owner.

    It is kept under `key`, so that it outlasts a reload. `deal(seed)` arranges the cards, and
    `name` tells this deal from others that are kept under the same key.
    """

    def __init__(
        self,
        mode: str,
        name: str,
        deal: Callable[[int], Deal],
        seed: int,
        rival: Callable[[View], Action],
    ) -> None:
        match = Match.from_deal(deal(seed))
        super().__init__(Unsaved(match), seat=0, mode=mode, rival=rival, scored=False)
        self.key = f"practice.{mode}"
        self.name = name
        self._deal = deal
        self._seed = seed

    def progress(self) -> Json:
        """Return what `resume` needs: the deal's name and seed, its moves, notes and card order."""
        kept = {"notes": self.get("notes", ""), "order": self.get("order", [])}
        return {"name": self.name, "seed": self._seed, "journal": self.match.journal, "kept": kept}

    def resume(self, progress: Any) -> bool:
        """Go on from an earlier `progress()`, and return True.

        Return False, and change nothing, if it is damaged or is that of another deal.
        """
        try:
            if progress["name"] != self.name:
                return False
            kept = Unsaved(Match.from_deal(self._deal(progress["seed"])))
            for entry in progress["journal"]:
                action = Action("done") if "done" in entry else notation.read_move(entry).action
                kept.game.act(action)
            for name, value in progress["kept"].items():
                kept.set(name, value)
        except (TypeError, ValueError, LookupError, AttributeError):
            return False
        self.kept = kept
        self._seed = progress["seed"]
        return True
