"""What the teaching notebooks use: a language, cards, plots, exercises and the board."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

from cinco.game.cards import SUITS, Card
from cinco.game.rules import Rules
from cinco.game.scenes import READER, cards_html
from cinco.ui.notebook.course import results
from cinco.ui.notebook.exercises import check, exercise, grade, solution

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "board",
    "cards",
    "check",
    "exercise",
    "grade",
    "plot",
    "relearn",
    "results",
    "solution",
    "start",
]


def start(language: str = "en") -> None:
    """Choose the language of all that draws itself, and let the notebook show plots and boards."""
    import panel as pn

    READER.speak(language)
    pn.extension(inline=True)  # inline, so that it needs no network


@dataclass(frozen=True)
class Hands:
    hands: tuple[tuple[Card, ...], ...]

    def _repr_html_(self) -> str:
        return cards_html(*self.hands)


def cards(*hands: Iterable[Card | int]) -> Hands:
    """Hands of Cards or bare ranks, drawn on the felt."""
    suits = cycle(SUITS)
    return Hands(
        tuple(tuple(c if isinstance(c, Card) else Card(c, next(suits)) for c in h) for h in hands)
    )


def plot(draw: Callable[["pd.DataFrame", str], Any], frame: "pd.DataFrame") -> Any:
    """One of `cinco.ui.plots`, in the notebook's language."""
    import panel as pn

    return pn.pane.Bokeh(draw(frame, READER.language), sizing_mode="stretch_width")  # type: ignore[no-untyped-call]


def board(rival: Any = "cuervo", **options: Any) -> Any:
    """The hinted board, in the notebook's language. See `cinco.ui.board.notebook.board`."""
    from cinco.ui.board import notebook

    return notebook.board(rival, **{"language": READER.language, **options})


def relearn(rules: Rules, deals: int | str = 30_000, seed: int = 1) -> Any:
    """El Cuervo after a short practice under house rules: a player for `simulate`. Nothing is kept.

    `cinco train --rule` practises for longer, and keeps the result.
    """
    from cinco.training import recipes

    return recipes.practise(rules, deals, seed)
