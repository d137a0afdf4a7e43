"""One unsaved deal against El Cuervo, from a position of the analysis board."""

from cinco.core.checks import seed_or_secret
from cinco.game.match import Match
from cinco.game.position import Position
from cinco.game.view import View
from cinco.strategy.players import player
from cinco.ui.board.session import Session, Unsaved


class PositionSession(Session):
    """The cards that the position leaves unseen are dealt afresh each time."""

    def __init__(self, position: Position) -> None:
        kept = Unsaved(Match.from_deal(position.deal(seed_or_secret())))
        super().__init__(kept, 0, "playout", player("cuervo").choose, guided=True, scored=False)
        self._known = position.view()._known[1].shown

    @property
    def view(self) -> View:
        """A deal cannot say that the reader began by knowing some of the rival's cards."""
        seat, preamble, *rest = super().view._known
        return View((seat, preamble._replace(shown=self._known), *rest))
