"""What the views that ask about a position share: cards to set out, and the table of its moves."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

import pandas as pd

from cinco.game.position import Position
from cinco.stats import decisions
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic
from cinco.ui.server import background

FACE_UP = "up"  # the other places are those of the hand, from "0"


def warm_up() -> None:
    decisions.hinted_moves(Position((1, 2, 3), 4))


class PositionTopic(Topic):
    """A tap on a card on the felt lifts it, and a tap on the palette puts another in its place."""

    graded = False  # whether every card above 5 is "6+"

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.lifted = "0"
        self._compiled = background.warmed(warm_up)
        if not self._compiled.is_set():
            self.repaint_until(self._compiled)

    def position(self) -> Position:
        raise NotImplementedError

    def places(self) -> list[str]:
        raise NotImplementedError

    def put(self, rank: str) -> None:
        """In the lifted place."""
        raise NotImplementedError

    def tap(self, name: str, value: str) -> None:
        if name == "lift" and value in self.places():
            self.lifted = value
            self.repaint()
        elif name == "rank":
            self.put(value)
        else:
            super().tap(name, value)

    def moves(self) -> Query | pd.DataFrame:
        if not self._compiled.is_set():
            return pd.DataFrame()
        return Query(decisions.hinted_moves, str(self.position()), graded=self.graded)

    def laid(self, cards: dict[str, Any], caption: str, before: str = "", after: str = "") -> str:
        """Ranks or grades, by place."""
        buttons = (
            parts.button(
                "lift",
                place,
                parts.face(rank, number),
                f"{self.words.say(caption)}: {rank}",
                pressed=place == self.lifted,
            )
            for number, (place, rank) in enumerate(cards.items())
        )
        return parts.figure(before + "".join(buttons) + after, self.words.say(caption))

    def palette(self, ranks: Iterable[object]) -> str:
        buttons = (
            parts.button("rank", rank, parts.face(rank, n), self.words.say("put", rank=rank))
            for n, rank in enumerate(ranks)
        )
        return f'<div class="palette">{"".join(buttons)}</div>'

    def moves_html(self, moves: pd.DataFrame) -> str:
        """A table, and a link to the analysis board."""
        words = self.words
        if moves.empty:
            return parts.tag("p", words.say("compiling"))
        rows = (
            (words.move(row), words.value(row), words.interval(row), words.figure("chance", mix))
            for row, mix in zip(moves.itertuples(), moves["mix"], strict=True)
        )
        table = parts.table([words.column(n) for n in ("move", "value", "interval", "mix")], rows)
        address = f"analysis?{urlencode({'position': self.position(), 'lang': words.language})}"
        return table + parts.link(address, words.say("play_out"), "go")
