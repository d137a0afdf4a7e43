"""The dashboard's view of The Cousins' War."""

import pandas as pd

from cinco.core.tables import load_table
from cinco.cousins.stats import study
from cinco.ui.cousins import plots
from cinco.ui.dashboard.blocks import Block, Chart
from cinco.ui.dashboard.topic import Topic, choice, row_of


class Cousins(Topic):
    key = "cousins"
    domains = (plots.DOMAIN,)
    bar = ("attackers", "defenders", "attacker_card", "defender_card")

    attackers, defenders = choice(range(1, 7), 3), choice(range(1, 7), 3)
    attacker_card, defender_card = choice(range(4)), choice(range(4))

    def answer(self) -> str:
        cell = row_of(self._odds(), attackers=self.attackers, defenders=self.defenders)
        best = row_of(self._cards())
        return self.say(
            "answer",
            attackers=self.attackers,
            defenders=self.defenders,
            chance=self.words.figure("win", cell.chance),
            card=best.card,
            worth=self.words.estimate(best),
        )

    def blocks(self) -> list[Block]:
        return [
            Chart(self, "odds", self._odds, plots.battle_odds),
            Chart(self, "bluffing", self._bluffing, plots.bluffing),
            Chart(self, "cards", self._cards, plots.card_worth, wide=True),
            Chart(self, "regions", study.region_worth, plots.region_worth, wide=True),
            Chart(self, "endings", study.endings, plots.endings),
            Chart(self, "lengths", study.lengths, plots.lengths),
        ]

    def sources(self) -> list[object]:
        return [load_table(study.TABLE)]

    def _odds(self) -> pd.DataFrame:
        return study.battle_odds(self.attacker_card, self.defender_card)

    def _bluffing(self) -> pd.DataFrame:
        return study.bluffing(
            self.attackers, self.defenders, self.attacker_card, self.defender_card
        )

    def _cards(self) -> pd.DataFrame:
        return study.card_worth(language=self.words.language)
