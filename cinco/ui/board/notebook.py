"""The hinted board in a notebook cell."""

import sys
from collections.abc import Callable
from typing import Protocol

import panel as pn

from cinco.core.checks import MAX_NAME, display_name, flag, instance, whole_number
from cinco.core.texts import language_named
from cinco.game.actions import Action
from cinco.game.deal import Deal
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.player import Player
from cinco.ui.board.standalone import Setup, StandalonePage
from cinco.ui.component import NOTEBOOK_HEIGHT, PageComponent
from cinco.ui.server.panel_internals import extension_loaded


class Chooser(Protocol):
    def choose(self, view: View) -> Action: ...


def board(
    rival: str | Chooser | Callable[[View], Action] = "cuervo",
    *,
    deal: Deal | None = None,
    rules: Rules | None = None,
    target: int = 15,
    seed: int | None = None,
    hints: bool = True,
    language: str | None = None,
    height: int = NOTEBOOK_HEIGHT,
    name: str | None = None,
) -> PageComponent:
    """A table to play at, from seat 0: a game to `target`, or one `deal` from where it stands.

    `rival` is a player's name, an object with `.choose(view)`, or a function of a View.
    One of your own is called `name`, or else by its function's or its class's.
    There is no clock, and nothing is saved. `language` is the browser's unless given.
    """
    language = None if language is None else language_named(language)
    height = whole_number("The height", height, 320, 4000)
    setup = Setup(rival, deal, rules, target, seed, flag("hints", hints))
    if name is None and not isinstance(setup.rival, Player):
        name = str(getattr(rival, "__name__", type(rival).__name__))[:MAX_NAME]
    page = StandalonePage(setup, language, name and display_name(instance(name, str)))
    if "ipykernel" in sys.modules and not extension_loaded():
        pn.extension(inline=True)  # inline, so that it needs no network
    return PageComponent(page, height=height, sizing_mode="stretch_width")
