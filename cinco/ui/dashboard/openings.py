"""Which openings are good?"""

from functools import cache
from typing import Any

import pandas as pd

from cinco.game.position import Position
from cinco.game.rules import ENDINGS, Rules
from cinco.stats import exact, openings
from cinco.stats.estimates import where
from cinco.stats.first_moves import hinted_moves
from cinco.stats.table_cache import table_of
from cinco.ui import plots
from cinco.ui.dashboard import parts
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.moves import moves_html
from cinco.ui.dashboard.topic import Topic, call_rule, choice, reading, row_of
from cinco.ui.server import background

_RANKS = range(1, 13)
_MOVES_SHOWN = 6
_PICKERS = ("card1", "card2", "card3")
_RIVAL_CARDS = {"discard": 2, "replace": 3, "draw": 4, "pass": 3}  # after that first move


def warm_up() -> None:
    hinted_moves(Position((1, 2, 3), 4))


class Openings(Topic):
    key = "openings"
    bar = ("seat", "measure", "call")

    seat = choice(openings.SEATS)
    measure = choice(("net", "points", "win", *map(str, ENDINGS[:2])))
    call = call_rule()
    card1, card2, card3 = choice(_RANKS, 2), choice(_RANKS, 5), choice(_RANKS, 11)
    up = choice(_RANKS, 3)
    rival_last = choice(_RIVAL_CARDS)

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self._compiled = background.warmed(warm_up)
        if not self._compiled.is_set():
            self.repaint_until(self._compiled)

    def answer(self) -> str:
        best = row_of(self._best())
        return self.say(
            "answer",
            best=f"{best.low}·{best.middle}·{best.high}",
            value=self.words.estimate(best),
            edge=self.words.estimate(row_of(self._seats(), seat="starter", measure="net")),
        )

    def blocks(self) -> list[Block]:
        return [
            Chart(self, "map", self._map, plots.opening_map, self._pick, self._hand, wide=True),
            Sheet(self, "outlook", self._outlook, self._outlook_html, controls=_PICKERS),
            Sheet(self, "first", self._first, self._first_html, controls=("up", "rival_last")),
            Chart(self, "sums", cache(exact.opening_sums), plots.opening_sums),
            Chart(self, "distances", cache(exact.opening_distances), plots.opening_distances),
            Sheet(self, "seats", self._seats, self._seats_html, wide=True),
        ]

    def sources(self) -> list[Any]:
        return [table_of("opening", self.call)]

    @property
    def _ranks(self) -> list[int]:
        return sorted((self.card1, self.card2, self.card3))

    def _hand(self) -> dict[str, object]:
        return dict(zip(openings.CARDS, self._ranks, strict=True))

    def _pick(self, row: Any) -> None:
        if row[openings.CARDS].tolist() != self._ranks:
            self.param.update(dict(zip(_PICKERS, map(int, row[openings.CARDS]), strict=True)))

    @reading("seat", "call")
    def _best(self) -> pd.DataFrame:
        nets = where(openings.by_hand(self.call), seat=self.seat, measure="net")
        return nets.nlargest(1, "estimate")

    @reading(*bar)
    def _map(self) -> pd.DataFrame:
        return where(openings.by_hand(self.call), seat=self.seat, measure=self.measure)

    @reading("seat", "call", *_PICKERS)
    def _outlook(self) -> pd.DataFrame:
        return where(openings.by_hand(self.call), seat=self.seat, **self._hand())

    def _outlook_html(self, frame: pd.DataFrame) -> str:
        shown = parts.felt(parts.cards(self._ranks, self.words.say("your_hand")))
        if frame.empty:
            return shown + parts.tag("p", self.say("redealt"))
        return shown + parts.estimates(frame, self.words, "measure")

    def _position(self) -> Position:
        second = self.seat == "second"
        last: Any = self.rival_last if second else None
        rival_cards = _RIVAL_CARDS.get(last, 3)
        return Position(
            tuple(self._ranks),
            self.up,
            rival_cards,
            last_actions=(None, last),
            starter=not second,
            rules=Rules(self.call),
        )

    def _first(self) -> pd.DataFrame:
        if not self._compiled.is_set():
            return pd.DataFrame()
        return hinted_moves(self._position()).head(_MOVES_SHOWN)

    def _first_html(self, frame: pd.DataFrame) -> str:
        if sum(self._ranks) == 5:
            return parts.tag("p", self.say("redealt"))
        if frame.empty:
            return parts.tag("p", self.words.say("compiling"))
        return moves_html(frame, self._position(), self.words)

    @reading("call")
    def _seats(self) -> pd.DataFrame:
        return where(openings.by_seat(self.call), measure=["net", "points", "win"])

    def _seats_html(self, frame: pd.DataFrame) -> str:
        return parts.estimates(
            frame.sort_values("measure", kind="stable"), self.words, "measure", "seat"
        )
