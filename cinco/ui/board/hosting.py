"""Seating the reader against El Cuervo. This is the page's way in to the engine."""

from typing import Any

from cinco.core.checks import named
from cinco.core.documents import Json
from cinco.game.actions import Action
from cinco.game.match import Match
from cinco.game.rules import CallRule, Rules
from cinco.game.view import View
from cinco.strategy.hints import hint
from cinco.strategy.players import LEVELS, player
from cinco.ui.board.advice import shown_hint
from cinco.ui.board.menu import MODES, mode_of
from cinco.ui.board.table import Kept, Table


def new_match(wanted: Json) -> Match:
    details = {
        "mode": named("mode", wanted.get("mode"), MODES),
        "rival": named("level", wanted.get("level", LEVELS[-1]), LEVELS),
    }
    rules = Rules(wanted.get("call", CallRule.OWN_TURN))
    return Match(wanted.get("target", 15), rules, details=details)


def rematch_of(match: Match) -> Match:
    return Match(match.target, match.rules, details=match.details)


def table_at(kept: Kept) -> Table:
    def el_cuervo(view: View) -> Action:
        match = kept.game
        rival = player(_level(match.details.get("rival")), match.choice_seed)
        return rival.choose(view, match.score, match.target)

    mode = mode_of(kept.game.details)
    return Table(kept, mode, el_cuervo, guided=mode == "tutorial")


def _level(name: Any) -> str:
    """An imported record may name any rival."""
    return name if name in LEVELS else LEVELS[-1]


def rehearse() -> None:
    """Compiles and loads all that a move needs, so that no tap waits for it."""
    for call in CallRule:
        for level in LEVELS:
            match = Match(rules=Rules(call), seed=0)
            view = match.view(match.deal.starter)
            match.play(player(level, 0).choose(view, match.score))
            Match.restore(match.header(), match.journal).view(0)
        shown_hint(hint(view, score=match.score))
    hint(view, rollouts=1)
