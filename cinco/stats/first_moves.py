"""A position's hint as a frame like those of `cinco.stats.decisions.moves`."""

import pandas as pd

from cinco.engine.state import FACE_UP
from cinco.game.actions import Action, Kind
from cinco.game.position import Position
from cinco.stats.estimates import normal
from cinco.strategy.hints import hint


def hinted_moves(position: Position) -> pd.DataFrame:
    """Best first. Cards of one rank are one move, and so are the two face-down slots."""
    values = hint(position.view()).actions
    figures = normal(*zip(*((v.value, v.error, v.samples) for v in values), strict=True))
    frame = pd.DataFrame([_named(v.action) for v in values], columns=["move", "card"])
    frame = frame.assign(mix=[v.mix for v in values], measure="value", **figures)
    return frame.drop_duplicates(["move", "card"], ignore_index=True)


def _named(action: Action) -> tuple[str, str]:
    side = "_face_up" if action.slot == FACE_UP else "_face_down"
    move = f"{action.kind}{side if action.kind is Kind.REPLACE else ''}"
    return move, str(action.card.rank) if action.card else ""
