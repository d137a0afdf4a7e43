"""A `panel serve` script for tests. `?scene=` is JSON that describes the board to show."""

import json
import math
from pathlib import Path

import panel as pn

import cinco
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.standalone import Setup, StandalonePage
from cinco.ui.component import PageComponent
from tests.scripted import ScriptedLobby, scripted


def page(clock=None, rival=("draw", "pass"), call="own_turn", seed=None, played=0, **position):
    if clock:  # a file that holds the time
        tavern = LobbyPage(now=lambda: float(Path(clock).read_text(encoding="utf-8")))
        tavern.timekeeper.lease = math.inf
        return tavern
    if position.pop("tavern", False):
        return ScriptedLobby(scripted(rival))
    seat = position.pop("seat", 0)
    rules = cinco.Rules(call, position.pop("mode", "traditional"), position.pop("characters", None))
    rival = scripted(rival)
    deal = cinco.Deal.arrange(**position, rules=rules) if position else None
    for _ in range(played):
        deal.play(rival(deal.view(deal.to_move)))
    return StandalonePage(Setup(rival, deal, rules, 15, seed, hints=True, seat=seat))


PageComponent(page(**json.loads(pn.state.session_args.get("scene", [b"{}"])[0]))).servable()
