"""What should I do here?"""

from typing import Any

from cinco.game.position import Position
from cinco.stats import decisions
from cinco.stats.situations import ASPECTS, BUCKETS
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Setup, Sheet
from cinco.ui.dashboard.moves import FACE_UP, PositionTopic
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import call_rule, choice, row_of

_SIZES = (1, 2, 3)


class Matrix(PositionTopic):
    key = "matrix"
    graded = True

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
        moves, words = self.frame(self.moves()), self.words
        if moves.empty:
            return words.say("compiling")
        best = row_of(moves)
        told = {"hand": self._hand, "move": words.move(best), "value": words.plain(best)}
        return self.say("answer" if len(moves) > 1 else "forced", **told)

    def blocks(self) -> list[Block]:
        return [
            Chart(self, "values", self.moves, plots.move_values),
            Setup(self, "cards", self._felt, lambda: self.palette(BUCKETS), self._circumstances),
            Chart(
                self,
                "matrix",
                lambda: Query(decisions.matrix, self.cards, self.across, self.call),
                plots.strategy_matrix,
                self._pick,
                self._cell,
                controls=("across", "call"),
            ),
            Sheet(self, "moves", self.moves, self.moves_html),
        ]

    def sources(self) -> list[Any]:
        return [table_of("values", self.call)]

    def position(self) -> Position:
        situation = {aspect: getattr(self, aspect) for aspect in ASPECTS}
        return decisions.position_of(self._hand, self.call, **situation)

    def places(self) -> list[str]:
        return [*map(str, range(self.cards)), FACE_UP]

    def put(self, rank: str) -> None:
        if self.lifted == FACE_UP:
            self.tap("face_up", rank)
        elif rank in BUCKETS:
            self._hold(self._others, rank)

    def tap(self, name: str, value: str) -> None:
        if name != "size":
            super().tap(name, value)
        elif value == "more" and self.cards < _SIZES[-1]:
            self._hold(self._hand.split("·"), BUCKETS[-1])
        elif value == "fewer" and self.cards > _SIZES[0]:
            *others, last = self._others
            self._hold(others, last)

    @property
    def _hand(self) -> str:
        """The hand that was picked, or the first of this size if it has another."""
        hands = decisions.hands_of(self.cards)
        return str(self.hand) if self.hand in hands else hands[0]

    @property
    def _others(self) -> list[str]:
        """The hand less its lifted card, or else its last."""
        buckets = self._hand.split("·")
        buckets.pop(-1 if self.lifted == FACE_UP else int(self.lifted))
        return buckets

    def _hold(self, others: list[str], lifted: str) -> None:
        buckets = sorted([*others, lifted])
        self.lifted = str(buckets.index(lifted))
        self.param.update(hand="·".join(buckets), cards=len(buckets))

    def _felt(self) -> str:
        say, counts = self.words.say, ASPECTS["rival_cards"]
        fewer = parts.step("size", "fewer" if self.cards > _SIZES[0] else None, "−", say("fewer"))
        more = parts.step("size", "more" if self.cards < _SIZES[-1] else None, "+", say("more"))
        hand = dict(zip(self.places(), self._hand.split("·"), strict=False))
        backs = parts.backs(counts.index(self.rival_cards))
        caption = f"{self.words.column('rival_cards')}: {self.rival_cards}"
        return parts.felt(
            self.laid(hand, "your_hand", fewer, more),
            self.laid({FACE_UP: self.face_up}, "face_up"),
            parts.figure(parts.stepper(self, "rival_cards", backs), caption),
        )

    def _circumstances(self) -> str:
        return "".join(parts.chips(self, name) for name in ("my_last", "rival_last", "seat"))

    def _cell(self) -> dict[str, object]:
        return {"hand": self._hand, self.across: getattr(self, self.across)}

    def _pick(self, row: Any) -> None:
        picked = {name: row[name] for name in self._cell()}
        if picked != self._cell():
            self.param.update(picked)
