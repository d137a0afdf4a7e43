"""The guide: the table's hint at once, and play-outs to refine it in the background."""

from collections.abc import Callable
from functools import partial
from typing import Any

from cinco.core.documents import Json
from cinco.core.texts import LANGUAGES
from cinco.strategy.hints import REFINED, ActionValue, Hint, hint
from cinco.ui.board.showing import shown_action
from cinco.ui.board.table import Table

Later = Callable[[Callable[[], Any], Callable[[Any], object]], bool]

_DIGITS = 4


def advice_for(table: Table, later: Later, changed: Callable[[], None]) -> Json | None:
    """Worked out once a decision, for all the match's tabs. `changed` hears of the refinement."""
    shared, step = table.kept.shared, table.step
    if not (table.guided and table.deciding):
        shared.pop("advice", None)
        return None
    if shared.get("advice", {}).get("step") == step:
        return dict(shared["advice"])

    score = table.match.score if table.scored else None
    ask = partial(hint, table.view, score=score, target=table.match.target)
    advice = shared["advice"] = shown_hint(ask()) | {"step": step, "status": "table"}

    def refine() -> Json:
        # A quick player has often moved on by the time a worker is free.
        return shown_hint(ask(REFINED)) if shared.get("advice") is advice else {}

    def show(refined: Json) -> None:
        if shared.get("advice") is advice:
            advice.update(refined, status="refined")
            changed()

    if len(advice["actions"]) > 1:
        advice["status"] = "refining" if later(refine, show) else "busy"
    return dict(advice)


def shown_hint(hint: Hint) -> Json:
    """Suits never matter, so of moves that differ only in suit the first stands for all."""
    moves: dict[tuple[object, ...], Json] = {}
    for valued in hint.actions:
        action = valued.action
        key = action.kind, action.card and action.card.rank, action.slot
        moves.setdefault(key, _shown_value(valued))
    return {
        "actions": list(moves.values()),
        "why": {language: hint.why(language) for language in LANGUAGES},
        "rival_five": round(hint.rival_five, _DIGITS),
        "coarse": bool(hint.coarse),
        "rollouts": hint.rollouts,
    }


def _shown_value(valued: ActionValue) -> Json:
    names = ("value", "error", "win_deal", "win_game", "mix")
    figures = {name: getattr(valued, name) for name in names}
    return {
        **shown_action(valued.action),
        **{name: figure and round(figure, _DIGITS) for name, figure in figures.items()},
        "about_as_good": valued.about_as_good,
    }
