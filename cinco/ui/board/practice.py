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
    """Its `progress` is kept with the owner under `key`, so that it outlasts a reload.

    `deal(seed)` arranges it, and `name` tells it from others that are kept under the same key.
    """

    def __init__(
        self,
        mode: str,
        name: str,
        deal: Callable[[int], Deal],
        seed: int,
        rival: Callable[[View], Action],
    ) -> None:
        super().__init__(Unsaved(Match.from_deal(deal(seed))), 0, mode, rival, scored=False)
        self.key, self.name, self._deal, self._seed = f"practice.{mode}", name, deal, seed

    def progress(self) -> Json:
        kept = {"notes": self.get("notes", ""), "order": self.get("order", [])}
        return {"name": self.name, "seed": self._seed, "journal": self.match.journal, "kept": kept}

    def resume(self, progress: Any) -> bool:
        """False, and nothing changes, unless it is the progress of this very deal."""
        try:
            if progress["name"] != self.name:
                return False
            kept = Unsaved(Match.from_deal(self._deal(progress["seed"])))
            for entry in progress["journal"]:
                kept.game.act(
                    Action("done") if "done" in entry else notation.read_move(entry).action
                )
            for name, value in progress["kept"].items():
                kept.set(name, value)
        except (TypeError, ValueError, LookupError, AttributeError):
            return False
        self.kept, self._seed = kept, progress["seed"]
        return True
