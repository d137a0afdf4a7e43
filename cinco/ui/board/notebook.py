"""The hinted board in a notebook cell."""

import sys
from collections.abc import Callable
from typing import Any, Protocol

import panel as pn

from cinco.core.checks import MAX_NAME, display_name, flag, instance, whole_number
from cinco.core.texts import language_named
from cinco.game.actions import Action
from cinco.game.deal import Deal
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.player import Player
from cinco.ui.board.standalone import Setup, StandalonePage
from cinco.ui.component import PageComponent
from cinco.ui.server.panel_internals import extension_loaded

# JupyterLab's bars take some 120 pixels of the window, and the cell's margins a few more.
FIT_TO_WINDOW = ":host, :host > .page-component { max-height: max(360px, 100vh - 150px); }"

_LEAST_HEIGHT = 320  # pixels
_MOST_HEIGHT = 4000


class Chooser(Protocol):
    """Any object that can play as the rival."""

    def choose(self, view: View) -> Action:
        """Return one of the view's legal actions."""


def board(
    rival: str | Chooser | Callable[[View], Action] = "cuervo",
    *,
    deal: Deal | None = None,
    rules: Rules | None = None,
    target: int = 15,
    seed: int | None = None,
    hints: bool = True,
    language: str | None = None,
    height: int | None = None,
    name: str | None = None,
) -> PageComponent:
    """Return a board to play at in a notebook, from seat 0. It has no clock and saves nothing.

    Args:
        rival: A player's name, an object with `.choose(view)`, or a function of a View.
        deal: One deal to play on from where it stands, in place of a game. It is copied.
        rules: The rules of the game, traditional unless given. A `deal` has its own.
        target: The points that win the game.
        seed: Fixes the game's cards, and the choices of a rival given by name.
        hints: Whether the guide marks the best moves.
        language: "es" or "en". It is the browser's unless given.
        height: The board's height in pixels, from 320 to 4000. It fits the window unless given.
        name: What to call the rival. One of your own otherwise takes its function's or its
            class's name.

    Returns:
        A Panel component, which shows itself as a cell's last expression.

    Raises:
        ValueError: If the rival cannot play, the deal is over or has other rules than `rules`,
            or another argument is out of range.

    Example:
        >>> import cinco
        >>> def first_move(view):
        ...     return view.legal_actions[0]
        >>> cinco.board(first_move, seed=1, hints=False, height=500).height
        500
    """
    language = None if language is None else language_named(language)
    size: dict[str, Any] = {"stylesheets": [FIT_TO_WINDOW]}
    if height is not None:
        size = {"height": whole_number("The height", height, _LEAST_HEIGHT, _MOST_HEIGHT)}
    setup = Setup(rival, deal, rules, target, seed, flag("hints", hints))
    if name is None and not isinstance(setup.rival, Player):
        name = str(getattr(rival, "__name__", type(rival).__name__))[:MAX_NAME]
    if name:
        name = display_name(instance(name, str))
    page = StandalonePage(setup, language, name)
    if "ipykernel" in sys.modules and not extension_loaded():
        pn.extension(inline=True)  # inline, so that it needs no network
    return PageComponent(page, sizing_mode="stretch_width", **size)
