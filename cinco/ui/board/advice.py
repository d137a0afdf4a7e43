"""The guide: the table's hint at once, and play-outs to refine it in the background."""

from collections.abc import Callable
from typing import Any

from cinco.coach.mistakes import Opinion, distinct
from cinco.core.documents import Json
from cinco.core.texts import LANGUAGES
from cinco.game.rules import Mode
from cinco.strategy.hints import ActionValue, Hint
from cinco.ui.board.showing import shown_action
from cinco.ui.board.table import Table

Later = Callable[[Callable[[], Any], Callable[[Any], object]], bool]

_DIGITS = 4


def opinion_at(table: Table) -> Opinion:
    """On the decision in hand. The guide and the coach share it, so they cannot disagree."""
    shared, score = table.kept.shared, table.match.score if table.scored else None
    if shared.get("opinion", (None,))[0] != table.step:
        shared["opinion"] = table.step, Opinion(table.view, score, table.match.target)
    opinion: Opinion = shared["opinion"][1]
    return opinion


def advice_for(table: Table, later: Later, changed: Callable[[], None]) -> Json | None:
    """Worked out once a decision, for all the match's tabs. `changed` hears of the refinement."""
    shared, step = table.kept.shared, table.step
    if not (table.guided and table.deciding):
        shared.pop("advice", None)
        return None
    if shared.get("advice", {}).get("step") == step:
        return dict(shared["advice"])

    opinion = opinion_at(table)
    advice = shared["advice"] = shown_hint(opinion.quick) | {"step": step, "status": "table"}

    def refine() -> Json:
        # A quick player has often moved on by the time a worker is free.
        return shown_hint(opinion.refined()) if shared.get("advice") is advice else {}

    def show(refined: Json) -> None:
        if shared.get("advice") is advice:
            advice.update(refined, status="refined")
            changed()

    if len(advice["actions"]) > 1:
        advice["status"] = "refining" if later(refine, show) else "busy"
    return dict(advice)


def shown_hint(hint: Hint) -> Json:
    return {
        "actions": list(map(_shown_value, distinct(hint))),
        "why": {language: hint.why(language) for language in LANGUAGES},
        "rival_five": round(hint.rival_five, _DIGITS),
        "coarse": bool(hint.coarse),
        "rollouts": hint.rollouts,
        "tabled": hint.view.rules.mode is Mode.TRADITIONAL,
    }


def _shown_value(valued: ActionValue) -> Json:
    names = ("value", "error", "win_deal", "win_game", "mix")
    figures = {name: getattr(valued, name) for name in names}
    return {
        **shown_action(valued.action),
        **{name: figure and round(figure, _DIGITS) for name, figure in figures.items()},
        "about_as_good": valued.about_as_good,
    }
