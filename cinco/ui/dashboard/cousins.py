"""The dashboard's view of The Cousins' War."""

from cinco.core.tables import load_table
from cinco.cousins.stats import study
from cinco.ui.cousins import plots
from cinco.ui.dashboard.blocks import Block, Chart
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, choice, row_of


class Cousins(Topic):
    key = "cousins"
    domains = (plots.DOMAIN,)

    attackers, defenders = choice(range(1, 7), 3), choice(range(1, 7), 3)
    attacker_card, defender_card = choice(range(4)), choice(range(4))

    def answer(self) -> str:
        cell = row_of(self.frame(self._odds()), **self._troops())
        return self.say("answer", chance=self.words.figure("win", cell.chance), **self._troops())

    def blocks(self) -> list[Block]:
        return [
            Chart(
                self,
                "odds",
                self._odds,
                plots.battle_odds,
                chosen=self._troops,
                controls=self.filters,
            ),
            Chart(self, "bluffing", self._bluffing, plots.bluffing),
            Chart(self, "cards", self._cards, plots.card_worth, wide=True),
            Chart(
                self, "regions", lambda: Query(study.region_worth), plots.region_worth, wide=True
            ),
            Chart(self, "endings", lambda: Query(study.endings), plots.endings),
            Chart(self, "lengths", lambda: Query(study.lengths), plots.lengths),
        ]

    def sources(self) -> list[object]:
        return [load_table(study.TABLE)]

    def _troops(self) -> dict[str, object]:
        return {"attackers": self.attackers, "defenders": self.defenders}

    def _odds(self) -> Query:
        return Query(study.battle_odds, self.attacker_card, self.defender_card)

    def _bluffing(self) -> Query:
        cards = self.attacker_card, self.defender_card
        return Query(study.bluffing, self.attackers, self.defenders, *cards)

    def _cards(self) -> Query:
        return Query(study.card_worth, language=self.words.language)
