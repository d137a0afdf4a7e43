"""This view answers the question "Who wins an approximation?"."""

import pandas as pd
from markupsafe import Markup

from cinco.core.tables import TableFile
from cinco.stats import approximations, exact
from cinco.stats.estimates import where
from cinco.stats.picking import with_enough_cases
from cinco.stats.table_cache import load_table_for_call
from cinco.strategy.player import PLAYERS
from cinco.strategy.players.play import LATE_HAND
from cinco.ui import plots
from cinco.ui.dashboard import markup
from cinco.ui.dashboard.blocks import Block, Chart, Sheet
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, call_rule, choice, first_row


class Approximation(Topic):
    """This view shows how often deals reach an approximation, and which hands win it."""

    key = "approximation"

    player = choice(PLAYERS, "cuervo")
    start = choice(("late", "opening"))
    call = call_rule()
    measure = choice(("win_approximation", "reach"))
    cards = choice(("any", *map(str, range(1, LATE_HAND + 1))))

    def answer(self) -> str:
        """Name the highest band of sums that surely wins more than half its approximations."""
        wins = where(self.frame(self._by_sum()), measure="win_approximation")
        wins = with_enough_cases(wins)
        likely = wins[wins["lower"] > 0.5]
        if likely.empty:
            return self.say("no_data")
        highest = first_row(likely.tail(1))
        return self.say("answer", sum=highest.sum, chance=self.words.plain(highest))

    def blocks(self) -> list[Block]:
        """Build the charts by sum, size and late position, the grid and the table of rarity."""
        return [
            Chart(
                self,
                "by_sum",
                self._by_sum,
                plots.approximation_by,
                controls=("player", "start", "call"),
                look="wide-sheet",
            ),
            Chart(self, "grid", lambda: Query(exact.approximation_grid), plots.approximation_grid),
            Sheet(self, "rarity", self._rarity, self._rarity_html),
            Chart(self, "by_cards", self._by_cards, plots.approximation_by),
            Chart(self, "late", self._late, plots.late_map, controls=("measure", "cards")),
        ]

    def sources(self) -> list[TableFile]:
        """List the approximation table of the chosen call rule."""
        return [load_table_for_call("approximation", self.call)]

    def _rarity(self) -> Query:
        return Query(approximations.rarity, self.call)

    def _rarity_html(self, frame: pd.DataFrame) -> Markup:
        openings_first = frame.sort_values("start", ascending=False, kind="stable")
        return markup.estimates_table(openings_first, self.words, "player", "start")

    def _by_sum(self) -> Query:
        return self._by_final("sum")

    def _by_cards(self) -> Query:
        return self._by_final("cards")

    def _by_final(self, by: str) -> Query:
        query = Query(approximations.by_final, by, self.call)
        return query.where(player=self.player, start=self.start)

    def _late(self) -> Query:
        query = Query(approximations.by_late_position, self.call)
        return query.where(player=self.player, measure=self.measure, cards=self.cards)
