"""New matches, and a session at one. This is the page's way to the engine."""

from contextlib import suppress
from typing import Any

from cinco.core.checks import named
from cinco.core.documents import Json
from cinco.core.tables import TableError
from cinco.engine.modes.catalogue import LADDER
from cinco.game.actions import Action
from cinco.game.match import Match
from cinco.game.rules import CallRule, Mode, Rules
from cinco.game.view import View
from cinco.strategy.hints.ranking import hint
from cinco.strategy.player import LEVELS, player
from cinco.strategy.search.estimates import warm_up_tricks
from cinco.ui.board.hints import serialise_hint
from cinco.ui.board.lessons import LessonSession
from cinco.ui.board.menu import FRIEND, LESSON_NAMES, NewMatch, mode_of, rival_among, rules_of
from cinco.ui.board.serialise import own_first
from cinco.ui.board.session import Kept, Session


def new_match(wanted: NewMatch, seat: int) -> Match:
    mode = wanted.mode
    details: Json = {"mode": mode}
    if mode == Mode.CHALLENGE:
        details["rival"] = named("rival", wanted.rival, LADDER)
        characters = own_first((wanted.character, details["rival"]), seat)
        rules = Rules(mode=mode, characters=characters)
    else:
        details["rival"] = named("level", wanted.level, LEVELS)
        rules = rules_of(wanted)
    if rules.mode is not Mode.TRADITIONAL:
        details["hints"] = wanted.hints
    return Match(wanted.target, rules, details=details)


def friends_match(wanted: NewMatch) -> Match:
    rules = rules_of(wanted)
    return Match(wanted.target, rules, details={"mode": str(rules.mode), "rival": FRIEND})


def rematch_of(match: Match) -> Match:
    return Match(match.target, match.rules, details=match.details)


def session_at(kept: Kept, seat: int) -> Session:
    def rival(view: View) -> Action:
        match = kept.game
        chooser = player(_rival_name(match, seat), match.choice_seed)
        return chooser.choose(view, match.score, match.target)

    details = kept.game.details
    mode = mode_of(kept.game.rules.mode, details)
    guided = mode == "tutorial" or (mode != "traditional" and details.get("hints") is True)
    return Session(kept, seat, mode, rival, guided=guided, coached=guided)


def session_between(kept: Kept, seat: int, hints: bool) -> Session:
    return Session(kept, seat, str(kept.game.rules.mode), None, guided=hints, coached=hints)


def _rival_name(match: Match, seat: int) -> str:
    """An imported record may name any rival."""
    if match.rules.characters:
        return rival_among(match.rules.characters, seat)
    name: Any = match.details.get("rival")
    return name if name in LEVELS else LEVELS[-1]


def warm_up_lessons() -> None:
    session = LessonSession(LESSON_NAMES[0])
    session.begin_deal()
    while not session.match.deal.outcome:
        session.match.play(session.lesson.expected(session.match.view(session.match.to_move or 0)))
    session.state()


def warm_up_engine() -> None:
    """Compiles and loads all that a move needs, so that no tap waits for it."""
    for call in CallRule:
        for level in LEVELS:
            match = Match(rules=Rules(call), seed=0)
            view = match.view(match.deal.starter)
            match.play(player(level, 0).choose(view, match.score))
            Match.restore(match.header(), match.journal).view(0)
        serialise_hint(hint(view, score=match.score))
        warm_up_tricks(view)
    hint(view, rollouts=1)


def warm_up_modes() -> None:
    """Apart, so that a first start in Tradicional does not wait for it."""
    for mode in set(Mode) - {Mode.TRADITIONAL}:
        _warm_up(Rules(mode=mode))


def warm_up_house() -> None:
    """Likewise. All house rules run the same code."""
    _warm_up(Rules(deck=40))


def _warm_up(rules: Rules) -> None:
    with suppress(TableError):  # whoever plays by them is told what is wrong with their table
        match = Match(rules=rules, seed=0)
        view = match.view(match.deal.starter)
        match.play(player(LEVELS[-1], 0).choose(view, match.score))
        serialise_hint(hint(view, rollouts=1, score=match.score))
