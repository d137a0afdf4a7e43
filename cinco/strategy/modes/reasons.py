"""Why an action is good in a mode, where the traditional reason may not hold."""

from cinco.engine.modes.catalogue import EXTRA_NAMED
from cinco.engine.state import FACE_UP, GOAL
from cinco.game.actions import Action, Kind
from cinco.game.modes.view import ModeView
from cinco.strategy.modes.memory import trail_in
from cinco.strategy.reasons import Reason, reason_for

_BREAKERS = ("repeat", "swap_hands", "trade")


def reason_in_mode(view: ModeView, action: Action, rival_five: float) -> Reason:
    key, facts = reason_for(view, action, rival_five, trail_in(view))
    peeked = view.centre[action.slot] if action.slot not in (None, FACE_UP) else None
    if took := action.take or peeked:
        facts |= {"took": took.rank, "left": facts["left"] + took.rank}
        key = "choose.five" if facts["left"] == GOAL else "choose.swap"
    elif action.extra:
        key = f"use.{EXTRA_NAMED[action.extra].effect}"
    elif view.choosing:
        key = _for_a_choice(view.choosing, action, facts["left"])
    elif action.kind is Kind.STEAL and view.guards[1 - view.seat]:
        key = "steal.guard"
    elif key.startswith("five.exposed") and view.guards[view.seat]:
        key = "five.guarded"
    elif key.startswith("five.safe") and any(map(_may_break_a_five, view.rival_extras)):
        key = "five.safe.extras"
    return Reason(key, facts)


def _for_a_choice(extra: str, action: Action, left: int) -> str:
    if action.card is None:
        return "choose.keep"
    if EXTRA_NAMED[extra].effect == "trade":
        return "choose.trade"
    return (
        "choose.five"
        if left == GOAL
        else f"discard.{'big' if action.card.rank > GOAL else 'small'}"
    )


def _may_break_a_five(extra: str | None) -> bool:
    return extra is None or EXTRA_NAMED[extra].effect in _BREAKERS
