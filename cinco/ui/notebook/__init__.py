"""What the teaching notebooks use: a language, cards, plots, exercises and the board.

This file has what draws in a cell. Read `exercises` next, which judges a pupil's answers, and then
`course`, which hands out the notebooks and gathers a class's marks. Panel, pandas and JAX are
imported only when they are needed, so that importing this package is quick.
"""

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
    """Choose the language of all that draws itself, and let the notebook show plots and boards.

    Call it in the first cell. It puts about 6 MB of scripts in that cell's output.

    Args:
        language: "en" or "es".

    Raises:
        ValueError: If Cinco does not speak that language.

    Example:
        >>> from cinco.ui.notebook import check, start
        >>> start("es")
        >>> check("sum", 23).words.split()[0]
        '¡Bien!'
        >>> start("en")
    """
    import panel as pn

    READER.speak(language)
    pn.extension(inline=True)  # inline, so that it needs no network


@dataclass(frozen=True)
class Hands:
    """Hands of cards that draw themselves at the end of a notebook's cell."""

    hands: tuple[tuple[Card, ...], ...]

    def _repr_html_(self) -> str:
        return cards_html(*self.hands)


def cards(*hands: Iterable[Card | int]) -> Hands:
    """Return hands of cards that draw themselves on the felt at the end of a cell.

    Args:
        *hands: Each is some Cards or bare ranks. Bare ranks are given the four suits in turn.

    Raises:
        ValueError: If a rank is not from 1 to 12.

    Example:
        >>> from cinco.ui.notebook import cards
        >>> drawn = cards([1, 4], [12])
        >>> [card.rank for card in drawn.hands[0]]
        [1, 4]
    """
    suits = cycle(SUITS)

    def as_card(card: Card | int) -> Card:
        return card if isinstance(card, Card) else Card(card, next(suits))

    return Hands(tuple(tuple(map(as_card, hand)) for hand in hands))


def plot(draw: Callable[["pd.DataFrame", str], Any], frame: "pd.DataFrame") -> Any:
    """Draw a plot in the notebook's language, and return it as a Panel pane for a cell to show.

    Args:
        draw: One of the functions of `cinco.ui.plots`.
        frame: The frame that this function draws.

    Example:
        >>> from cinco.stats import exact
        >>> from cinco.ui import plots
        >>> from cinco.ui.notebook import plot
        >>> pane = plot(plots.opening_distances, exact.opening_distances())
        >>> pane.object.x_range.factors
        ['0', '1', '2', '3']
    """
    import panel as pn

    figure = draw(frame, READER.language)
    return pn.pane.Bokeh(figure, sizing_mode="stretch_width")  # type: ignore[no-untyped-call]


def board(rival: Any = "cuervo", **options: Any) -> Any:
    """Return a board with hints to play at in a cell, in the notebook's language.

    Args:
        rival: A player's name, an object with `choose(view)`, or a function of a View.
        **options: Any other argument of `cinco.board`.

    Raises:
        ValueError: If `cinco.board` refuses an argument.

    Example:
        >>> from cinco.ui.notebook import board
        >>> board("greedy", seed=1, height=500).height
        500
    """
    from cinco.ui.board import notebook

    options.setdefault("language", READER.language)
    return notebook.board(rival, **options)


def relearn(rules: Rules, deals: int | str = 30_000, seed: int = 1) -> Any:
    """Let El Cuervo practise under house rules, and return him as a player for `cinco.simulate`.

    It takes about half a minute, and saves nothing. `cinco train --rule` practises for longer, and
    keeps the result.

    Args:
        rules: Rules of the traditional mode.
        deals: How many deals he plays against himself, as a number or a text such as "30k".
        seed: The seed of those deals.

    Raises:
        ValueError: If the rules are of another mode, or `deals` or `seed` is out of range, or
            the `train` extra is not installed.

    Example:
        >>> import cinco
        >>> from cinco.ui.notebook import relearn
        >>> rules = cinco.Rules(lone_five=1)
        >>> practised = relearn(rules)  # doctest: +SKIP
        >>> cinco.simulate(1000, (practised, "cuervo"), rules=rules, seed=1).deals  # doctest: +SKIP
        1000
    """
    from cinco.core.extras import requiring_extra

    with requiring_extra("train"):
        from cinco.training import recipes

    return recipes.practise(rules, deals, seed)
