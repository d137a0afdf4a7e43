"""The coach at the table: whether a move that the reader is about to make is a mistake."""

from cinco.coach.mistakes import grade_of
from cinco.core.documents import Json
from cinco.core.texts import LANGUAGES
from cinco.game.actions import Action
from cinco.ui import background
from cinco.ui.background import PENDING
from cinco.ui.board.advice import opinion_at
from cinco.ui.board.showing import shown_action
from cinco.ui.board.table import Table


def objection_to(action: Action, table: Table) -> Json:
    """Empty if there is none. A server too busy to judge lets the move pass."""
    if not (table.coached and table.deciding):
        raise ValueError("The coach speaks only in a game with the guide, on your turn.")
    opinion, shared = opinion_at(table), table.kept.shared
    if not opinion.knows(action):
        asked, future = shared.get("consulted", (None, None))
        if asked is not opinion or future is None:
            _, future = shared["consulted"] = opinion, background.submit(opinion.refined)
        if future is None:
            return {}
        if not future.done():
            return PENDING
        future.result()  # raises if the work did
    if not (cost := opinion.verdict(action).cost):
        return {}
    hint = opinion.refined()
    return {
        "cost": round(cost, 4),
        "grade": str(grade_of(cost)),
        "best": shown_action(hint.actions[0].action),
        "why": {language: hint.why(language) for language in LANGUAGES},
    }
