"""Two players and a seed: any range of their games, played inside the kernel."""

import hashlib
from dataclasses import dataclass

from cinco.core.bits import signed
from cinco.cousins.engine.single import Records, blank
from cinco.cousins.game.rules import Rules
from cinco.cousins.strategy import kernels
from cinco.cousins.strategy.judging import Weights, load_weights
from cinco.cousins.strategy.plans import load_plans
from cinco.cousins.strategy.players import PLAYERS
from cinco.cousins.strategy.search import new_workspace


@dataclass(frozen=True)
class Duel:
    players: tuple[str, str]  # York, Lancaster
    rules: Rules
    seed: int
    budget: int

    def rows(
        self, first: int, stop: int, detailed: bool = False, weights: Weights | None = None
    ) -> Records:
        """One `kernels.ROW` a game. Only `detailed` rows have `dealt` and `standings`."""
        workspace = new_workspace(load_plans(), load_weights() if weights is None else weights)
        york, lancaster = map(PLAYERS.index, self.players)
        rows, box, seed = blank(kernels.ROW, stop - first), self.rules._box, signed(self.seed)
        kernels.play_games(
            workspace, box, (york, lancaster), self.budget, seed, first, rows, detailed
        )
        return rows

    @property
    def identity(self) -> str:
        """A digest of all that decides the games."""
        digest = hashlib.sha256(repr((self.players, self.seed, self.budget)).encode())
        for array in (self.rules._box, load_plans(), load_weights()):
            digest.update(array.tobytes())
        return digest.hexdigest()
