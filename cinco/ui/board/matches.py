"""New matches, and a session at one. This is the page's way to the engine."""

from contextlib import suppress
from typing import Any

from cinco.core.checks import choose_by_name
from cinco.core.documents import Json
from cinco.core.jit.workshop import WORKSHOP
from cinco.core.tables import TableError
from cinco.engine.modes.catalogue import LADDER
from cinco.game.actions import Action
from cinco.game.match import Match
from cinco.game.rules import CallRule, Mode, Rules
from cinco.game.view import View
from cinco.strategy.hints.ranking import hint
from cinco.strategy.player import LEVELS, player
from cinco.strategy.search.tricks import warm_up_tricks
from cinco.ui.board.hints import serialise_hint
from cinco.ui.board.lessons import LessonSession
from cinco.ui.board.menu import FRIEND, LESSON_NAMES, NewMatch, mode_of, rival_among, rules_of
from cinco.ui.board.serialise import own_first
from cinco.ui.board.session import Kept, Session
from cinco.ui.page import Page
from cinco.ui.server import background


def new_match(wanted: NewMatch, seat: int) -> Match:
    """Return the match against the computer that the menu asks for, with the reader at `seat`."""
    mode = wanted.mode
    details: Json = {"mode": mode}
    if mode == Mode.CHALLENGE:
        details["rival"] = choose_by_name("rival", wanted.rival, LADDER)
        characters = own_first((wanted.character, details["rival"]), seat)
        rules = Rules(mode=mode, characters=characters)
    else:
        details["rival"] = choose_by_name("level", wanted.level, LEVELS)
        rules = rules_of(wanted)
    if rules.mode is not Mode.TRADITIONAL:
        details["hints"] = wanted.hints
    return Match(wanted.target, rules, details=details)


def friends_match(wanted: NewMatch) -> Match:
    """Return the match between two people that the menu asks for."""
    rules = rules_of(wanted)
    return Match(wanted.target, rules, details={"mode": str(rules.mode), "rival": FRIEND})


def rematch_of(match: Match) -> Match:
    """Return a new match with the same target, rules and rival, and fresh cards."""
    return Match(match.target, match.rules, details=match.details)


def session_at(kept: Kept, seat: int) -> Session:
    """Return a seat's session at a match against the computer.

    It has the guide and the coach in the Tutorial, and in the modes if hints were asked for.
    """

    def rival(view: View) -> Action:
        """Return the computer's move, with the match's own seed for this choice."""
        match = kept.game
        chooser = player(_rival_name(match, seat), match.choice_seed)
        return chooser.choose(view, match.score, match.target)

    details = kept.game.details
    mode = mode_of(kept.game.rules.mode, details)
    asked_for_hints = mode != "traditional" and details.get("hints") is True
    guided = mode == "tutorial" or asked_for_hints
    return Session(kept, seat, mode, rival, guided=guided, coached=guided)


def session_between(kept: Kept, seat: int, hints: bool) -> Session:
    """Return a seat's session at a match between two people, with the guide if `hints`."""
    return Session(kept, seat, str(kept.game.rules.mode), None, guided=hints, coached=hints)


def _rival_name(match: Match, seat: int) -> str:
    """Return the name of the player across from `seat`.

    An imported record may name any rival, and an unknown one becomes the strongest level.
    """
    if match.rules.characters:
        return rival_among(match.rules.characters, seat)
    name: Any = match.details.get("rival")
    return name if name in LEVELS else LEVELS[-1]


def wait_for_rules(page: Page, rules: Rules) -> None:
    """Put off the page's message until all that a match under these rules needs is compiled."""
    page.wait_for(warm_up_engine)
    if rules.has_extras:
        page.wait_for(warm_up_modes)
    elif rules.house_changes:
        page.wait_for(warm_up_house)


def warm_up_lessons() -> None:
    """Compile what a lesson needs, which is only the rules, by playing the first one."""
    session = LessonSession(LESSON_NAMES[0])
    session.begin_deal()
    match = session.match
    while not match.deal.outcome:
        view = match.view(match.to_move or 0)
        match.play(session.lesson.expected(view))
    session.state()


@background.plain_python_will_do
def warm_up_engine() -> None:
    """Load all that a traditional move needs, or at a first start have it compiled meanwhile."""
    for call in CallRule:
        for level in LEVELS:
            match = Match(rules=Rules(call), seed=0)
            view = match.view(match.deal.starter)
            match.play(player(level, 0).choose(view, match.score))
            Match.restore(match.header(), match.journal).view(0)
    if WORKSHOP.busy:
        background.start_warm_up(_warm_up_hints)
    else:
        _warm_up_hints()


def _warm_up_hints() -> None:
    """Compile and load all that a traditional hint needs."""
    WORKSHOP.wait_until_idle()  # a hint in plain Python would slow one that somebody waits for
    for call in CallRule:
        match = Match(rules=Rules(call), seed=0)
        view = match.view(match.deal.starter)
        serialise_hint(hint(view, score=match.score))
        warm_up_tricks(view)
    serialise_hint(hint(view, rollouts=1))


def warm_up_modes() -> None:
    """Compile what the modes with extras need.

    It is apart from `warm_up_engine`, so that a first start in Tradicional does not wait for it.
    """
    for mode in set(Mode) - {Mode.TRADITIONAL}:
        _warm_up(Rules(mode=mode))


def warm_up_house() -> None:
    """Compile what house rules need. One rule is enough, since all run the same code."""
    _warm_up(Rules(deck=40))


def _warm_up(rules: Rules) -> None:
    """Make one move and one hint under the rules, which compiles them."""
    with suppress(TableError):  # whoever plays by them is told what is wrong with their table
        match = Match(rules=rules, seed=0)
        view = match.view(match.deal.starter)
        match.play(player(LEVELS[-1], 0).choose(view, match.score))
        serialise_hint(hint(view, rollouts=1, score=match.score))
