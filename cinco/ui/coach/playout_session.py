"""One unsaved deal against El Cuervo, from a step of the analysis board."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial

from cinco.core.checks import seed_or_secret
from cinco.core.errors import InputError
from cinco.engine.state import ACTING
from cinco.game.cards import Card, cards_in, deck_with
from cinco.game.deal import Deal
from cinco.game.lines.line import Line
from cinco.game.lines.steps import RIVAL, FaceUp
from cinco.game.view import View
from cinco.strategy.features.memory import recall
from cinco.strategy.player import player
from cinco.strategy.search.rival_range import deal_from
from cinco.ui.board.practice import Practice


class PlayoutSession(Practice):
    """A guided deal that goes on from a line. Each one draws the rival's hand from his range.

    Raises:
        InputError: If the line's deal is over.
    """

    def __init__(self, start: Line) -> None:
        if start.outcome:
            raise InputError("The deal is over.")
        rival = player("cuervo").choose
        super().__init__("playout", str(start), partial(_deal_at, start), seed_or_secret(), rival)
        self.start = start
        self.guided = True

    def line(self) -> Line:
        """Return the line from which the deal started, with the turns that have been played."""
        view = self.view
        begins_turn = self.deciding and view.sight.phase == ACTING
        face_up = view.face_up if begins_turn else None
        events = view.history[len(self.start.moves) :]
        return _with_any_centre(self.start, self._seed).then_events(events, face_up)

    def _position_as_dealt(self, view: View) -> None:
        """Return no position to act out the cut from, since the deal was already under way."""

    def _open_cards(self, view: View) -> Sequence[Card]:
        """Return all the cards that the rival surely holds, as the analysis board shows them."""
        return cards_in(recall(view).their_shown)


def _deal_at(line: Line, seed: int) -> Deal:
    """Return a deal that has come to a line's end, with a hand of the rival's range."""
    deal = deal_from(_with_any_centre(line.with_offer_declined(), seed), seed)
    return line.deal(deal.hands[RIVAL], seed) if line.rival_offered else deal


def _with_any_centre(line: Line, seed: int) -> Line:
    """Return the line with a face-up card drawn from the unseen ones, if it awaits one."""
    if line.awaits != "face_up":
        return line
    unseen = Counter(card.rank for card in deck_with(line.rules.deck))
    unseen -= Counter(token.rank for token in line.stage.cards.placed)
    steps = [step for step in line.next_steps() if isinstance(step, FaceUp) and unseen[step.rank]]
    weights = [unseen[step.rank] for step in steps]
    return line.then(*random.Random(f"centre {seed}").choices(steps, weights))
