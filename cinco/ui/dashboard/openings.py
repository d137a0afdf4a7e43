"""This view answers the question "Which openings are good?"."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from cinco.core.tables import TableFile
from cinco.engine.config import GOAL
from cinco.engine.state import Rank
from cinco.game.position import Position
from cinco.game.rules import Rules
from cinco.stats import decisions, exact, openings
from cinco.stats.estimates import where
from cinco.stats.table_cache import load_table_for_call
from cinco.ui import plots
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.blocks import Block, Chart, Setup, Sheet
from cinco.ui.dashboard.moves import FACE_UP, PositionTopic
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import call_rule, choice, first_row

_RANKS = range(1, 13)
_HAND_SIZE = 3
_HAND_FILTERS = ("card1", "card2", "card3")
_FILTER_OF_PLACE = {"0": "card1", "1": "card2", "2": "card3", FACE_UP: "up"}
_RIVAL_CARDS_AFTER = {"discard": 2, "replace": 3, "draw": 4, "steal": 4, "pass": 3}
_MOST_NAMED = 5  # of the hands that tie


class Openings(PositionTopic):
    """This view shows how the opening hands rank, and of the first move with one of them."""

    key = "openings"

    seat = choice(openings.SEATS)
    measure = choice(("net", "points", "win", "lone_five", "sum_five"))
    call = call_rule()
    card1 = choice(_RANKS, 2)
    card2 = choice(_RANKS, 5)
    card3 = choice(_RANKS, 11)
    up = choice(_RANKS, 3)
    rival_last = choice(_RIVAL_CARDS_AFTER)

    def answer(self) -> str:
        """Name the hands that tie for the best, and give the figure of the surest of them."""
        best = where(self.frame(self._ranking()), standing="best")
        hands = best["hand"].tolist()
        if len(hands) > _MOST_NAMED:
            hands = hands[: _MOST_NAMED - 1]
            hands.append(self.say("more", count=len(best) - len(hands)))
        surest = first_row(best.nlargest(1, "lower"))
        worth = self.say(f"worth.{self.measure}", value=self.words.plain(surest))
        return self.say("answer", count=len(best), hands=self.words.join_names(hands), worth=worth)

    def blocks(self) -> list[Block]:
        """Build the ranking, the cards to set out, their tables, and the charts of exact odds."""
        return [
            Chart(
                self,
                "ranking",
                self._ranking,
                plots.opening_ranking,
                on_click=self._set_out_hand,
                outlined=lambda: {"hand": self._group},
                controls=("seat", "measure", "call"),
                look="wide-sheet",
            ),
            Setup(self, "cards", self._felt_html, self._palette_html, self._circumstances_html),
            Sheet(self, "first", self.moves, self._first_move_html),
            Sheet(self, "outlook", self._outlook, self._outlook_html),
            Sheet(self, "seats", self._seats, self._seats_html),
            Chart(self, "sums", lambda: Query(exact.opening_sums), plots.opening_sums),
            Chart(
                self, "distances", lambda: Query(exact.opening_distances), plots.opening_distances
            ),
        ]

    def sources(self) -> list[TableFile]:
        """List the opening table of the chosen call rule."""
        return [load_table_for_call("opening", self.call)]

    def position(self) -> Position:
        """Return the position at the player's first turn. A rival who stole took the third card."""
        rules = Rules(self.call)
        if self.seat == "starter":
            return Position(self._ranks, self.up, _HAND_SIZE, starter=True, rules=rules)
        kept = _HAND_SIZE - 1 if self.rival_last == "steal" else _HAND_SIZE
        return Position(
            self._ranks[:kept],
            self.up,
            _RIVAL_CARDS_AFTER[self.rival_last],
            known=self._ranks[kept:],
            last_actions=(None, self.rival_last),
            starter=False,
            rules=rules,
        )

    def places(self) -> list[str]:
        """List the places of the three cards of the hand, and that of the face-up card."""
        return list(_FILTER_OF_PLACE)

    def put(self, rank: str) -> None:
        """Set the filter of the lifted place to this rank."""
        self.tap(_FILTER_OF_PLACE[self.lifted], rank)

    @property
    def _ranks(self) -> tuple[Rank, ...]:
        return self.card1, self.card2, self.card3

    @property
    def _group(self) -> str:
        return openings.group_of(self._ranks)

    def _set_out_hand(self, row: Any) -> None:
        if row["hand"] != self._group:
            ranks = decisions.ranks_for(row["hand"].split("·"))
            self.param.update(dict(zip(_HAND_FILTERS, ranks, strict=True)))

    def _ranking(self) -> Query:
        return Query(openings.ranking, self.call, self.seat, self.measure)

    def _felt_html(self) -> Markup:
        rank_by_place = {str(index): rank for index, rank in enumerate(self._ranks)}
        hand = self.cards_html(rank_by_place, "your_hand")
        face_up = self.cards_html({FACE_UP: self.up}, "face_up")
        return markup.group("felt", [hand, face_up])

    def _palette_html(self) -> Markup:
        return self.palette_html(_RANKS)

    def _circumstances_html(self) -> Markup:
        """Make the buttons for the seat and, for the second, those for the rival's first move."""
        content = markup.chips(self, "seat")
        if self.seat == "second":
            content += markup.chips(self, "rival_last")
            if self.rival_last == "steal":
                content += markup.paragraph(self.say("stolen"), "small")
        return content

    def _first_move_html(self, moves: pd.DataFrame) -> Markup:
        if sum(self._ranks) == GOAL:
            return markup.paragraph(self.say("redealt"))
        return self.moves_html(moves)

    def _outlook(self) -> Query:
        return Query(openings.by_group, self.call).where(seat=self.seat, hand=self._group)

    def _outlook_html(self, frame: pd.DataFrame) -> Markup | None:
        if frame.empty:
            return None
        return markup.estimates_table(frame, self.words, "measure", "hand")

    def _seats(self) -> Query:
        return Query(openings.by_seat, self.call).where(measure=["net", "points", "win"])

    def _seats_html(self, frame: pd.DataFrame) -> Markup:
        frame = frame.sort_values("measure", kind="stable")
        return markup.estimates_table(frame, self.words, "measure", "seat")
