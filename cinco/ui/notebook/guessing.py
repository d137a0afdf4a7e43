"""A game of reading the rival: guess El Cuervo's hand after each of his moves in a real deal."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import panel as pn

from cinco.game.deal import Deal
from cinco.game.lines.line import Line
from cinco.game.lines.steps import blur_ranks
from cinco.game.lines.writing import write_ranks
from cinco.game.scenes import READER, action_name, paper, percent, say
from cinco.game.view import View
from cinco.stats import ranges
from cinco.stats.estimates import where
from cinco.strategy.player import player
from cinco.ui import plots
from cinco.ui.notebook.pictures import course_text

_FEWEST_GUESSES = 3
_MOST_GUESSES = 6
_HANDS_OFFERED = 6
_OTHER = ""  # the guess that he holds none of the hands offered


class Moment(NamedTuple):
    """What seat 0 saw just after a move of the rival's, and the hand that he then held."""

    view: View
    move: str
    hand: str


def moments_of(seed: int, number: int) -> list[Moment]:
    """Play a deal with El Cuervo in both seats, and return the moments at which to guess."""
    deal = Deal(seed=seed, number=number)
    cuervo = player("cuervo", seed)
    moments = []
    while (mover := deal.to_move) is not None:
        action = cuervo.choose(deal.view(mover))
        deal.play(action)
        if mover == 1 and deal.hands[1] and not deal.outcome:
            ranks = blur_ranks(sorted(card.rank for card in deal.hands[1]))
            moments.append(Moment(deal.view(0), _name_move(action), write_ranks(ranks)))
    return moments


def _name_move(action: Any) -> str:
    """Return an action in words that give away no hidden card."""
    is_hidden = action.kind == "replace" and action.slot != 1
    return say("kind.replace") if is_hidden else action_name(action).lower()


class Guessing:
    """The game, which shows itself at the end of a cell.

    Attributes:
        moments: Those of the deal on the table.
        guesses: The hand that the reader named at each of them so far.
    """

    def __init__(self, seed: int) -> None:
        self._deals = (moments_of(seed, number) for number in count())
        self._panel = pn.Column(sizing_mode="stretch_width")
        self._deal_again()

    def __panel__(self) -> pn.Column:
        return self._panel

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        return self._panel._repr_mimebundle_(include, exclude)  # type: ignore[no-untyped-call]

    def _deal_again(self) -> None:
        fitting = (each for each in self._deals if _FEWEST_GUESSES <= len(each) <= _MOST_GUESSES)
        self.moments = next(fitting)
        self.guesses: list[str] = []
        self._offers: list[dict[str, float]] = []  # the chance of each guess on offer
        self._go_on()

    def _go_on(self) -> None:
        """Ask for the next guess, or show the truth after the last."""
        if len(self.guesses) == len(self.moments):
            self._show_truth()
            return
        moment = self.moments[len(self.guesses)]
        line = Line.of(moment.view)
        his_range = where(ranges.hands(line), who="rival")
        likeliest = his_range.head(_HANDS_OFFERED).set_index("hand")["estimate"]
        offer = {str(hand): float(chance) for hand, chance in likeliest.sort_index().items()}
        offer[_OTHER] = max(1 - sum(offer.values()), 0)
        question = course_text(
            "guess.ask", number=len(self.guesses) + 1, count=len(self.moments), move=moment.move
        )
        buttons = {_name(hand): partial(self._guess, hand, offer, his_range) for hand in offer}
        self._show(moment.view, _sheet(question), buttons=buttons)

    def _guess(self, hand: str, offer: dict[str, float], his_range: Any) -> None:
        self.guesses.append(hand)
        self._offers.append(offer)
        reply = course_text("guess.chance", guess=_name(hand), chance=percent(offer[hand]))
        grid = plots.range_grid(his_range, READER.language)
        self._show(grid, _sheet(reply), buttons={course_text("guess.next"): self._go_on})

    def _show_truth(self) -> None:
        table = [[course_text("guess.move"), course_text("guess.yours"), course_text("guess.held")]]
        right = 0
        likeliest = 0
        for moment, guess, offer in zip(self.moments, self.guesses, self._offers, strict=True):
            truth = moment.hand if moment.hand in offer else _OTHER
            mark = "✗"
            if guess == truth:
                right += 1
                mark = "✓"
            if offer[truth] == max(offer.values()):
                likeliest += 1
            table.append([moment.move, f"{_name(guess)} {mark}", moment.hand])
        score = course_text(
            "guess.score", right=right, count=len(self.moments), likeliest=likeliest
        )
        self._show(_sheet(score, table), buttons={course_text("guess.again"): self._deal_again})

    def _show(self, *parts: Any, buttons: Mapping[str, Callable[[], None]]) -> None:
        """Show some things over a row of buttons, of which only the first tap counts."""
        row = pn.FlexBox()  # type: ignore[no-untyped-call]

        def press(act: Callable[[], None], _: object) -> None:
            if self._panel[-1] is row:
                act()

        for label, act in buttons.items():
            on_click = partial(press, act)
            button = pn.widgets.Button(label=label, on_click=on_click, height=40)  # type: ignore[no-untyped-call]
            row.append(button)
        self._panel[:] = [*parts, row]


def _name(hand: str) -> str:
    return hand or course_text("guess.other")


def _sheet(sentence: str, table: Any = ()) -> Any:
    return pn.pane.HTML(paper(sentence, table=table))  # type: ignore[no-untyped-call]
