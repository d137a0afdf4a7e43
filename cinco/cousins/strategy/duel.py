"""Two players and a seed, any range of whose games can be played inside the kernel."""

import hashlib
from dataclasses import dataclass

from cinco.core.bits import signed
from cinco.cousins.engine.single import Records, new_records
from cinco.cousins.game.rules import Rules
from cinco.cousins.strategy import kernels
from cinco.cousins.strategy.judging import Weights, load_weights
from cinco.cousins.strategy.plans import load_plans
from cinco.cousins.strategy.players import PLAYERS
from cinco.cousins.strategy.search import new_workspace


@dataclass(frozen=True)
class Duel:
    """An endless series of numbered games, each fixed by the players, the rules and the seed."""

    players: tuple[str, str]  # the names of York's and Lancaster's
    rules: Rules
    seed: int
    budget: int  # play-outs a decision, for "cuervo"

    def rows(
        self, first: int, stop: int, detailed: bool = False, weights: Weights | None = None
    ) -> Records:
        """Play the games from `first` up to but not including `stop`, and return a row for each.

        The rows are of the type `kernels.ROW`, and only `detailed` ones have `dealt` and
        `standings`. `weights` replace those of the stored judge.
        """
        if weights is None:
            weights = load_weights(self.rules)
        workspace = new_workspace(load_plans(), weights)
        york, lancaster = map(PLAYERS.index, self.players)
        rows = new_records(kernels.ROW, stop - first)
        kernels.play_games(
            workspace,
            self.rules.boxes,
            (york, lancaster),
            self.budget,
            signed(self.seed),
            first,
            rows,
            detailed,
        )
        return rows

    @property
    def identity(self) -> str:
        """A digest of all that decides the games, the players' tables included."""
        digest = hashlib.sha256(repr((self.players, self.seed, self.budget)).encode())
        for array in (self.rules.boxes, load_plans(), load_weights(self.rules)):
            digest.update(array.tobytes())
        return digest.hexdigest()
