"""This view shows the odds and the simulated games of The Cousins' War."""

from cinco.core.tables import TableFile, load_table
from cinco.cousins.stats import study
from cinco.ui.cousins import plots
from cinco.ui.dashboard.blocks import Block, Chart
from cinco.ui.dashboard.query import Query
from cinco.ui.dashboard.topic import Topic, choice, first_row

_TROOPS = range(1, 7)
_CARD_POINTS = range(4)


class Cousins(Topic):
    """This view shows a battle's odds and bluffs, and of what cards and regions are worth."""

    key = "cousins"
    domains = (plots.DOMAIN,)

    attackers = choice(_TROOPS, 3)
    defenders = choice(_TROOPS, 3)
    attacker_card = choice(_CARD_POINTS)
    defender_card = choice(_CARD_POINTS)

    def answer(self) -> str:
        """Give the chance of winning the battle that the filters set up."""
        battle = first_row(self.frame(self._odds()), **self._troops())
        chance = self.words.figure("win", battle.chance)
        return self.say("answer", chance=chance, **self._troops())

    def blocks(self) -> list[Block]:
        """Build the charts of the battle, and then those of whole games."""
        return [
            Chart(
                self,
                "odds",
                self._odds,
                plots.battle_odds,
                outlined=self._troops,
                controls=self.filters,
            ),
            Chart(self, "bluffing", self._bluffing, plots.bluffing),
            Chart(self, "cards", self._cards, plots.card_worth, look="wide-sheet"),
            Chart(
                self,
                "regions",
                lambda: Query(study.region_worth),
                plots.region_worth,
                look="wide-sheet",
            ),
            Chart(self, "endings", lambda: Query(study.endings), plots.endings),
            Chart(self, "lengths", lambda: Query(study.lengths), plots.lengths),
        ]

    def sources(self) -> list[TableFile]:
        """List the table of simulated games."""
        return [load_table(study.TABLE)]

    def _troops(self) -> dict[str, object]:
        return {"attackers": self.attackers, "defenders": self.defenders}

    def _odds(self) -> Query:
        return Query(study.battle_odds, self.attacker_card, self.defender_card)

    def _bluffing(self) -> Query:
        return Query(
            study.bluffing, self.attackers, self.defenders, self.attacker_card, self.defender_card
        )

    def _cards(self) -> Query:
        return Query(study.card_worth, language=self.words.language)
