"""Seating the reader against El Cuervo. This is the page's way in to the engine."""

from contextlib import suppress
from typing import Any

from cinco.core.checks import named
from cinco.core.documents import Json
from cinco.core.tables import TableError
from cinco.engine.modes.catalogue import GUEST, LADDER
from cinco.game.actions import Action
from cinco.game.match import Match
from cinco.game.rules import CallRule, Mode, Rules
from cinco.game.view import View
from cinco.strategy.hints import hint
from cinco.strategy.players import LEVELS, player
from cinco.ui.board.advice import shown_hint
from cinco.ui.board.menu import MODES, mode_of, rival_among
from cinco.ui.board.table import Kept, Table


def new_match(wanted: Json) -> Match:
    mode = named("mode", wanted.get("mode"), MODES)
    details: Json = {"mode": mode}
    if mode == Mode.CHALLENGE:
        details["rival"] = named("rival", wanted.get("rival"), LADDER)
        rules = Rules(mode=mode, characters=(wanted.get("character", GUEST), details["rival"]))
    else:
        details["rival"] = named("level", wanted.get("level", LEVELS[-1]), LEVELS)
        call = wanted.get("call", CallRule.OWN_TURN)
        rules = Rules(mode=mode) if mode == Mode.STANDARD else Rules(call)
    if rules.mode is not Mode.TRADITIONAL:
        details["hints"] = wanted.get("hints") is True
    return Match(wanted.get("target", 15), rules, details=details)


def rematch_of(match: Match) -> Match:
    return Match(match.target, match.rules, details=match.details)


def table_at(kept: Kept) -> Table:
    def rival(view: View) -> Action:
        match = kept.game
        return player(_player_at(match), match.choice_seed).choose(view, match.score, match.target)

    details = kept.game.details
    mode = mode_of(kept.game.rules.mode, details)
    guided = mode == "tutorial" or (mode != "traditional" and details.get("hints") is True)
    return Table(kept, mode, rival, guided=guided, coached=guided)


def _player_at(match: Match) -> str:
    """An imported record may name any rival."""
    if match.rules.characters:
        return rival_among(match.rules.characters)
    name: Any = match.details.get("rival")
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


def rehearse_modes() -> None:
    """Apart, so that a first start in Tradicional does not wait for it."""
    for mode in (Mode.STANDARD, Mode.CHALLENGE):
        with suppress(TableError):  # whoever plays that mode is told what is wrong with its table
            match = Match(rules=Rules(mode=mode), seed=0)
            view = match.view(match.deal.starter)
            match.play(player(LEVELS[-1], 0).choose(view, match.score))
            shown_hint(hint(view, rollouts=1, score=match.score))
