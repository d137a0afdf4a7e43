"""A position's moves, as the views that show them write them."""

from typing import Any
from urllib.parse import urlencode

import pandas as pd

from cinco.game.position import Position
from cinco.ui.dashboard import parts
from cinco.ui.plots.words import Words


def move_name(row: Any, words: Words) -> str:
    return words.say(f"move.{row.move}", card=row.card)


def moves_html(moves: pd.DataFrame, position: Position, words: Words) -> str:
    """The cards, the frame of `decisions.moves`, and a link to the analysis board."""
    shown = parts.felt(
        parts.cards(position.hand, words.say("your_hand")),
        parts.cards([position.face_up], words.say("face_up")),
    )
    address = f"analysis?{urlencode({'position': position, 'lang': words.language})}"
    return shown + _table(moves, words) + parts.link(address, words.say("play_out"), "go")


def _table(moves: pd.DataFrame, words: Words) -> str:
    if moves.empty:
        return parts.tag("p", words.say("too_rare"))
    headings = [words.column(name) for name in ("move", "value", "interval", "mix", "samples")]
    rows = (
        (
            move_name(row, words),
            words.value(row),
            words.interval(row),
            words.figure("chance", mix),
            words.number(samples),
        )
        for row, mix, samples in zip(
            moves.itertuples(), moves["mix"], moves["samples"], strict=True
        )
    )
    return parts.table(headings, rows)
