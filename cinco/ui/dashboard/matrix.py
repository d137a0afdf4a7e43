"""This view answers the question "What should I do here?"."""

from typing import Any

from markupsafe import Markup

from cinco.core.tables import TableFile
from cinco.game.position import Position
from cinco.stats import decisions
from cinco.stats.situations import ASPECTS, BIG, BUCKETS
from cinco.stats.table_cache import load_table_for_call
from cinco.ui import plots
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.blocks import Block, Chart, Setup, Sheet
from cinco.ui.dashboard.moves import FACE_UP, PositionTopic
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import call_rule, choice, first_row

_FEWEST_CARDS = 1
_MOST_CARDS = 3
_MOST_NAMED = 2  # of the moves that are too close to the best to tell
_SIZES = range(_FEWEST_CARDS, _MOST_CARDS + 1)
_HANDS = [hand for size in _SIZES for hand in decisions.hands_of(size)]


class Matrix(PositionTopic):
    """This view shows one situation's moves, beside the matrix of what El Cuervo plays where."""

    key = "matrix"
    bucketed = True

    cards = choice(_SIZES, 2)
    across = choice(ASPECTS)
    face_up = choice(ASPECTS["face_up"], "3")
    my_last = choice(ASPECTS["my_last"], "discard")
    rival_last = choice(ASPECTS["rival_last"], "discard")
    rival_cards = choice(ASPECTS["rival_cards"], "2")
    seat = choice(ASPECTS["seat"])
    call = call_rule()
    hand = choice(_HANDS, "2·6+")

    def answer(self) -> str:
        """Name the best move in the position that is set out, and give its value."""
        moves = self.frame(self.moves())
        if moves.empty:
            return self.words.say("compiling")
        best = first_row(moves)
        answer = self.say(
            "answer" if len(moves) > 1 else "forced",
            hand=self._hand_name,
            move=self.words.move(best),
            value=self.words.plain(best),
        )
        as_high = moves[1:][moves["estimate"][1:] >= best.lower]
        return answer + self.too_close(
            [self.words.move(row) for row in as_high.head(_MOST_NAMED).itertuples()]
        )

    def blocks(self) -> list[Block]:
        """Build the chart of the moves, the cards to set out, the matrix and the moves' table."""
        return [
            Chart(self, "values", self.moves, plots.move_values),
            Setup(self, "cards", self._felt_html, self._palette_html, self._circumstances_html),
            Chart(
                self,
                "matrix",
                lambda: Query(decisions.matrix, self.cards, self.across, self.call),
                plots.strategy_matrix,
                on_click=self._go_to_cell,
                outlined=self._current_cell,
                controls=("across", "call"),
            ),
            Sheet(self, "moves", self.moves, self.moves_html),
        ]

    def sources(self) -> list[TableFile]:
        """List the action-value table of the chosen call rule."""
        return [load_table_for_call("values", self.call)]

    def position(self) -> Position:
        """Make up a position in the situation that the filters describe."""
        situation = {aspect: getattr(self, aspect) for aspect in ASPECTS}
        return decisions.position_of(self._hand_name, self.call, **situation)

    def places(self) -> list[str]:
        """List a place for each card of the hand, and then that of the face-up card."""
        return [*map(str, range(self.cards)), FACE_UP]

    def put(self, rank: str) -> None:
        """Put a card of this bucket in the lifted place, and keep the hand sorted."""
        if self.lifted == FACE_UP:
            self.tap("face_up", rank)
        elif rank in BUCKETS:
            self._set_hand(self._other_cards, rank)

    def tap(self, name: str, value: str) -> None:
        """Handle a button, including those that add a card to the hand or take one away."""
        if name != "size":
            super().tap(name, value)
        elif value == "more" and self.cards < _MOST_CARDS:
            self._set_hand(self._hand_name.split("·"), BIG)
        elif value == "fewer" and self.cards > _FEWEST_CARDS:
            *others, last = self._other_cards
            self._set_hand(others, last)

    @property
    def _hand_name(self) -> str:
        """Return the picked hand or, if it is not of the chosen size, the first that is."""
        hands = decisions.hands_of(self.cards)
        return str(self.hand) if self.hand in hands else hands[0]

    @property
    def _other_cards(self) -> list[str]:
        """List the hand without its lifted card, or its last if the face-up card is lifted."""
        buckets = self._hand_name.split("·")
        index = -1 if self.lifted == FACE_UP else int(self.lifted)
        del buckets[index]
        return buckets

    def _set_hand(self, others: list[str], card_to_lift: str) -> None:
        buckets = sorted([*others, card_to_lift])
        self.lifted = str(buckets.index(card_to_lift))
        self.param.update(hand="·".join(buckets), cards=len(buckets))

    def _felt_html(self) -> Markup:
        face_up = self.cards_html({FACE_UP: self.face_up}, "face_up")
        return markup.group("felt", [self._hand_html(), face_up, self._rival_html()])

    def _hand_html(self) -> Markup:
        fewer = "fewer" if self.cards > _FEWEST_CARDS else None
        more = "more" if self.cards < _MOST_CARDS else None
        buckets = self._hand_name.split("·")
        return self.cards_html(
            {str(index): bucket for index, bucket in enumerate(buckets)},
            "your_hand",
            before=markup.step_button("size", fewer, "−", self.words.say("fewer")),
            after=markup.step_button("size", more, "+", self.words.say("more")),
        )

    def _rival_html(self) -> Markup:
        backs = markup.card_backs(ASPECTS["rival_cards"].index(self.rival_cards))
        caption = f"{self.words.column('rival_cards')}: {self.rival_cards}"
        return markup.macro("figure", [markup.stepper(self, "rival_cards", backs)], caption)

    def _palette_html(self) -> Markup:
        return self.palette_html(BUCKETS)

    def _circumstances_html(self) -> Markup:
        return markup.join(markup.chips(self, name) for name in ("my_last", "rival_last", "seat"))

    def _current_cell(self) -> dict[str, object]:
        return {"hand": self._hand_name, self.across: getattr(self, self.across)}

    def _go_to_cell(self, row: Any) -> None:
        current = self._current_cell()
        clicked = {name: row[name] for name in current}
        if clicked != current:
            self.param.update(clicked)
