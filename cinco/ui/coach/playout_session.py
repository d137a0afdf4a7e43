"""One unsaved deal against El Cuervo, from a position of the analysis board."""

from collections.abc import Sequence

from cinco.core.checks import seed_or_secret
from cinco.game.cards import Card, cards_in
from cinco.game.position import Position
from cinco.game.view import View
from cinco.strategy.features.memory import recall
from cinco.strategy.player import player
from cinco.ui.board.practice import Practice


class PositionSession(Practice):
    """A guided deal from a position. The cards that it leaves unseen are dealt afresh each time."""

    def __init__(self, position: Position) -> None:
        rival = player("cuervo").choose
        super().__init__(
            "playout", str(position), position.deal_with_known, seed_or_secret(), rival
        )
        self.guided = True

    def _open_cards(self, view: View) -> Sequence[Card]:
        """Return all the cards that the rival surely holds, as the analysis board shows them."""
        return cards_in(recall(view).their_shown)
