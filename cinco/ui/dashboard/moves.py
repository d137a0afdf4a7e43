"""The views about a position share this: cards to set out, and the table of its moves."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

import pandas as pd
from markupsafe import Markup

from cinco.game.position import Position
from cinco.stats import decisions
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic
from cinco.ui.server import background

FACE_UP = "up"  # the other places are those of the hand, from "0"


def warm_up() -> None:
    """Compile the kernels that a hint needs, by asking for one."""
    decisions.hinted_moves(Position((1, 2, 3), 4))


class PositionTopic(Topic):
    """In such a view the visitor sets out cards, and sees what each move is worth.

    A tap on a card on the felt lifts it, and a tap on the palette puts another in its place.
    `lifted` is that place.
    """

    bucketed = False  # whether every card above 5 is "6+"

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.lifted = "0"
        self._compiled = background.start_warm_up(warm_up)
        if not self._compiled.is_set():
            self.repaint_until(self._compiled)

    def position(self) -> Position:
        """Return the position that is set out."""
        raise NotImplementedError

    def places(self) -> list[str]:
        """List the places on the felt whose card can be lifted."""
        raise NotImplementedError

    def put(self, rank: str) -> None:
        """Put a card of this rank in the lifted place."""
        raise NotImplementedError

    def tap(self, name: str, value: str) -> None:
        """Handle a button: a card to `lift`, a `rank` of the palette, or a filter's option."""
        if name == "lift" and value in self.places():
            self.lifted = value
            self.repaint()
        elif name == "rank":
            self.put(value)
        else:
            super().tap(name, value)

    def moves(self) -> Query | pd.DataFrame:
        """Return the query for the position's moves, or an empty frame while kernels compile."""
        if not self._compiled.is_set():
            return pd.DataFrame()
        return Query(decisions.hinted_moves, str(self.position()), graded=self.bucketed)

    def cards_html(
        self, cards: dict[str, Any], caption_key: str, before: str = "", after: str = ""
    ) -> Markup:
        """Draw cards that can be lifted, given the rank or bucket in each place, and a caption."""
        caption = self.words.say(caption_key)
        buttons = []
        for index, (place, rank) in enumerate(cards.items()):
            face = markup.card_face(rank, index)
            label = f"{caption}: {rank}"
            is_lifted = place == self.lifted
            buttons.append(markup.macro("button", "lift", place, face, label, pressed=is_lifted))
        return markup.macro("figure", [before, *buttons, after], caption)

    def palette_html(self, ranks: Iterable[object]) -> Markup:
        """Draw a card of each rank or bucket, as a button that puts it in the lifted place."""
        buttons = []
        for index, rank in enumerate(ranks):
            face = markup.card_face(rank, index)
            label = self.words.say("put", rank=rank)
            buttons.append(markup.macro("button", "rank", rank, face, label))
        return markup.group("palette", buttons)

    def moves_html(self, moves: pd.DataFrame) -> Markup:
        """Make the table of the moves, with a link to the position on the analysis board."""
        words = self.words
        if moves.empty:
            return markup.paragraph(words.say("compiling"))
        headings = [words.column(name) for name in ("move", "value", "interval", "mix")]
        rows = []
        for row, mix in zip(moves.itertuples(), moves["mix"], strict=True):
            how_often = words.figure("chance", mix)
            rows.append([words.move(row), words.value(row), words.interval(row), how_often])
        query = urlencode({"position": self.position(), "lang": words.language})
        link = markup.macro("link", f"analysis?{query}", words.say("play_out"), "go")
        return markup.table(headings, rows) + link
