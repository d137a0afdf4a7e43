"""What should I do here?"""

from typing import Any

import pandas as pd

from cinco.game.position import Position
from cinco.stats import decisions
from cinco.stats.situations import ASPECTS
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.moves import move_name, moves_html
from cinco.ui.dashboard.topic import Topic, call_rule, choice, reading, row_of

_SIZES = (1, 2, 3)


class Matrix(Topic):
    key = "matrix"
    bar = ("cards", "across", *ASPECTS, "call")

    cards = choice(_SIZES, 2)
    across = choice(ASPECTS)
    face_up = choice(ASPECTS["face_up"], "3")
    my_last = choice(ASPECTS["my_last"], "discard")
    rival_last = choice(ASPECTS["rival_last"], "discard")
    rival_cards = choice(ASPECTS["rival_cards"], "2")
    seat = choice(ASPECTS["seat"])
    call = call_rule()
    hand = choice([hand for size in _SIZES for hand in decisions.hands_of(size)], "2·6+")

    def answer(self) -> str:
        moves = self._moves()
        if moves.empty:
            return self.say("rare", hand=self._hand)
        best = row_of(moves)
        move, value = move_name(best, self.words), self.words.estimate(best)
        return self.say("answer", hand=self._hand, move=move, value=value)

    def blocks(self) -> list[Block]:
        return [
            Chart(self, "matrix", self._matrix, plots.strategy_matrix, self._pick, self._cell),
            Sheet(self, "cell", self._moves, self._moves_html),
        ]

    def sources(self) -> list[Any]:
        return [table_of("values", self.call)]

    @property
    def _hand(self) -> str:
        """The hand that was picked, or the first of this size if it has another."""
        hands = decisions.hands_of(self.cards)
        return str(self.hand) if self.hand in hands else hands[0]

    @property
    def _situation(self) -> dict[str, str]:
        return {aspect: getattr(self, aspect) for aspect in ASPECTS}

    def _cell(self) -> dict[str, object]:
        return {"hand": self._hand, self.across: getattr(self, self.across)}

    def _pick(self, row: Any) -> None:
        picked = {name: row[name] for name in self._cell()}
        if picked != self._cell():
            self.param.update(picked)

    def _matrix(self) -> pd.DataFrame:
        others = {name: value for name, value in self._situation.items() if name != self.across}
        return decisions.matrix(self.cards, self.across, self.call, **others)

    def _position(self) -> Position:
        return decisions.example(self._hand, self.call, **self._situation)

    @reading("cards", "hand", "call", *ASPECTS)
    def _moves(self) -> pd.DataFrame:
        return decisions.moves(self._hand, self.call, **self._situation)

    def _moves_html(self, frame: pd.DataFrame) -> str:
        return moves_html(frame, self._position(), self.words)
