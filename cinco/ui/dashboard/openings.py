"""Which openings are good?"""

from typing import Any

import pandas as pd

from cinco.engine.config import GOAL
from cinco.game.position import Position
from cinco.game.rules import ENDINGS, Rules
from cinco.stats import decisions, exact, openings
from cinco.stats.estimates import where
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Setup, Sheet
from cinco.ui.dashboard.moves import FACE_UP, PositionTopic
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import call_rule, choice, row_of

_RANKS = range(1, 13)
_FILTER_OF_PLACE = {"0": "card1", "1": "card2", "2": "card3", FACE_UP: "up"}
_PICKERS = ("card1", "card2", "card3")
_RIVAL_CARDS = {"discard": 2, "replace": 3, "draw": 4, "steal": 4, "pass": 3}  # after that move
_MOST_NAMED = 5  # of the hands that tie


class Openings(PositionTopic):
    key = "openings"

    seat = choice(openings.SEATS)
    measure = choice(("net", "points", "win", *map(str, ENDINGS[:2])))
    call = call_rule()
    card1, card2, card3 = choice(_RANKS, 2), choice(_RANKS, 5), choice(_RANKS, 11)
    up = choice(_RANKS, 3)
    rival_last = choice(_RIVAL_CARDS)

    def answer(self) -> str:
        best = where(self.frame(self._ranking()), standing="best")
        hands = best["hand"].tolist()
        if len(hands) > _MOST_NAMED:
            hands[_MOST_NAMED - 1 :] = [self.say("more", count=len(hands) - _MOST_NAMED + 1)]
        value = self.words.plain(row_of(best.nlargest(1, "lower")))
        worth = self.say(f"worth.{self.measure}", value=value)
        return self.say("answer", count=len(best), hands=self.words.listed(hands), worth=worth)

    def blocks(self) -> list[Block]:
        return [
            Chart(
                self,
                "ranking",
                self._ranking,
                plots.opening_ranking,
                self._pick,
                lambda: {"hand": self._group},
                controls=("seat", "measure", "call"),
                wide=True,
            ),
            Setup(self, "cards", self._felt, lambda: self.palette(_RANKS), self._rivals_move),
            Sheet(self, "first", self.moves, self._first_html),
            Sheet(self, "outlook", self._outlook, self._outlook_html),
            Sheet(self, "seats", self._seats, self._seats_html),
            Chart(self, "sums", lambda: Query(exact.opening_sums), plots.opening_sums),
            Chart(
                self, "distances", lambda: Query(exact.opening_distances), plots.opening_distances
            ),
        ]

    def sources(self) -> list[Any]:
        return [table_of("opening", self.call)]

    def position(self) -> Position:
        last: Any = self.rival_last if self.seat == "second" else None
        kept = 2 if last == "steal" else 3
        return Position(
            self._ranks[:kept],
            self.up,
            _RIVAL_CARDS.get(last, 3),
            known=self._ranks[kept:],
            last_actions=(None, last),
            starter=last is None,
            rules=Rules(self.call),
        )

    def places(self) -> list[str]:
        return list(_FILTER_OF_PLACE)

    def put(self, rank: str) -> None:
        self.tap(_FILTER_OF_PLACE[self.lifted], rank)

    @property
    def _ranks(self) -> tuple[int, ...]:
        return self.card1, self.card2, self.card3

    @property
    def _group(self) -> str:
        return openings.group_of(self._ranks)

    def _pick(self, row: Any) -> None:
        if row["hand"] != self._group:
            ranks = decisions.ranks_for(row["hand"].split("·"))
            self.param.update(dict(zip(_PICKERS, ranks, strict=True)))

    def _ranking(self) -> Query:
        return Query(openings.ranking, self.call, self.seat, self.measure)

    def _felt(self) -> str:
        hand = self.laid(dict(zip("012", self._ranks, strict=True)), "your_hand")
        return parts.felt(hand, self.laid({FACE_UP: self.up}, "face_up"))

    def _rivals_move(self) -> str:
        if self.seat != "second":
            return parts.chips(self, "seat")
        stolen = parts.tag("p", self.say("stolen"), "small") if self.rival_last == "steal" else ""
        return parts.chips(self, "seat") + parts.chips(self, "rival_last") + stolen

    def _first_html(self, frame: pd.DataFrame) -> str:
        if sum(self._ranks) == GOAL:
            return parts.tag("p", self.say("redealt"))
        return self.moves_html(frame)

    def _outlook(self) -> Query:
        return Query(openings.by_group, self.call).where(seat=self.seat, hand=self._group)

    def _outlook_html(self, frame: pd.DataFrame) -> str | None:
        return None if frame.empty else parts.estimates(frame, self.words, "measure", "hand")

    def _seats(self) -> Query:
        return Query(openings.by_seat, self.call).where(measure=["net", "points", "win"])

    def _seats_html(self, frame: pd.DataFrame) -> str:
        frame = frame.sort_values("measure", kind="stable")
        return parts.estimates(frame, self.words, "measure", "seat")
