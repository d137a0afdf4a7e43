"""What the teaching notebooks use: a language, cards, plots, exercises and the board.

This file has what a lesson's cells call. Read `exercises` next, which judges what `answers` reads,
and then `course`, which hands out the notebooks, and `marks`. `shell` prepares the kernel, `live`
keeps boards out of the saved file, and `pictures` and `guessing` draw. Panel, pandas and JAX are
imported only when they are needed, so that importing this package is quick.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

from cinco.core.checks import choose_by_name, seed_or_fresh, whole_number
from cinco.game.actions import Action, Kind
from cinco.game.cards import SUITS, Card, deck_with
from cinco.game.deal import Deal
from cinco.game.position import Position
from cinco.game.rules import Rules
from cinco.game.scenes import READER, cards_html, say
from cinco.game.view import View
from cinco.ui.notebook import shell
from cinco.ui.notebook.exercises import check, exercise, grade, solution
from cinco.ui.notebook.marks import results
from cinco.ui.notebook.pictures import bars

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "bars",
    "board",
    "cards",
    "check",
    "exercise",
    "grade",
    "guess_his_hand",
    "plot",
    "relearn",
    "results",
    "small_board",
    "solution",
    "start",
]

_SMALL_HEIGHT = 370  # pixels


def start(language: str = "en", *, plots: bool = True) -> None:
    """Choose the language of all that draws itself, and let the notebook show plots and boards.

    Call it in the first cell. From then on the answer in a `check` needs no quotes, and a cell that
    is run before those that it needs is told so.

    Args:
        language: "en" or "es".
        plots: Whether to put the scripts that draw plots in that cell's output, where they add
            about 1 MB to the saved notebook. A `board` does not need them.

    Raises:
        ValueError: If Cinco does not speak that language.

    Example:
        >>> from cinco.ui.notebook import check, start
        >>> start("es")
        >>> check("sum", 23).words.split()[0]
        '¡Bien!'
        >>> start("en")
    """
    READER.speak(language)
    if shell.prepare() and plots:
        from cinco.ui.notebook import live

        live.send_scripts(keep=True)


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

    The saved notebook has only a picture of it.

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
    from cinco.ui.notebook.live import LiveBoard, capture_scripts

    if shell.running_shell():
        capture_scripts()  # or `cinco.board` would put them in the cell's output
    options.setdefault("language", READER.language)
    return LiveBoard(notebook.board(rival, **options))


def small_board(position: str, rival_plays: str = "pass", deck: int | None = None) -> Any:
    """Return a small board without hints, on which one deal is played from a position.

    Args:
        position: Its text, as `cinco.Position.parse` reads it.
        rival_plays: The kind of action that the rival takes whenever he may. Otherwise he passes
            or draws, and he calls if he can.
        deck: How many cards to leave in the deck. The others are discarded.

    Raises:
        ValueError: If the position is impossible, there is no such kind of action, or the deck
            has fewer cards.

    Example:
        >>> from cinco.ui.notebook import small_board
        >>> small_board("hand 1 9 / up 4 / rival 3", "steal", deck=2).page.session.view.deck_size
        2
    """
    favourite = Kind(choose_by_name("action", rival_plays, [kind.value for kind in Kind]))
    deal = Position.parse(position).deal()
    if deck is not None:
        deal = _with_deck_of(deck, deal)

    def choose(view: View) -> Action:
        for kind in (Kind.CALL, favourite, Kind.PASS, Kind.DRAW):
            for action in view.legal_actions:
                if action.kind is kind:
                    return action
        return view.legal_actions[0]

    return board(choose, deal=deal, hints=False, height=_SMALL_HEIGHT, name=say("rival"))


def _with_deck_of(size: int, deal: Deal) -> Deal:
    """Return an arranged deal again, with all but so many cards of its deck discarded."""
    view = deal.view(0)
    size = whole_number("The deck's size", size, 1, view.deck_size)
    laid = {*deal.hands[0], *deal.hands[1], *deal.centre, *view.discards}
    in_deck = [card for card in deck_with(deal.rules.deck) if card not in laid]
    return Deal.arrange(
        deal.hands,
        deal.centre,
        discards=[*in_deck[:-size], *view.discards],
        starter=deal.starter,
        last_actions=view.last_actions,
        empties=view.empties,
        rules=deal.rules,
    )


def guess_his_hand(seed: int | None = None) -> Any:
    """Return a game in which the reader guesses El Cuervo's hand after each of his moves in a deal.

    Args:
        seed: Fixes the deal. None takes a fresh one.

    Raises:
        ValueError: If the seed is out of range.

    Example:
        >>> from cinco.ui.notebook import guess_his_hand
        >>> len(guess_his_hand(seed=1).moments) >= 3
        True
    """
    from cinco.ui.notebook.guessing import Guessing

    return Guessing(seed_or_fresh(seed))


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
