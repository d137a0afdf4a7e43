"""The computer's players. Each gets a view, and nothing else."""

from cinco.core.bits import signed
from cinco.core.checks import brief, count, named, seed_or_secret
from cinco.core.streams import stream_key
from cinco.cousins.engine.tape import PLAYER_LANE
from cinco.cousins.game.actions import Action, decoded
from cinco.cousins.game.view import View
from cinco.cousins.strategy import kernels
from cinco.cousins.strategy.judging import load_weights
from cinco.cousins.strategy.plans import load_plans
from cinco.cousins.strategy.search import SIGHT, Workspace, new_workspace

PLAYERS = ("random", "greedy", "cuervo")  # in the order of the kernel's numbers
TABLE_BUDGET = 10_000  # play-outs a decision
MOST_BUDGET = 1_000_000


class Player:
    """Serves any number of games and either house."""

    def __init__(self, name: str, seed: int | None = None, budget: int = TABLE_BUDGET) -> None:
        self.name = named("player", name, PLAYERS)
        self.budget = checked_budget(budget)
        self._seed = signed(seed_or_secret(seed))
        self._choices = 0

    def choose(self, view: View) -> Action:
        workspace, kind = workspace_for(view), PLAYERS.index(self.name)
        self._choices += 1
        key = stream_key(self._seed, self._choices, PLAYER_LANE)
        act = kernels.chosen(workspace, view.rules._box, kind, self.budget, key)
        return decoded(act, view.rules._ids)


def player(name: str, seed: int | None = None, budget: int = TABLE_BUDGET) -> Player:
    """The player "random", "greedy", or "cuervo", who searches `budget` play-outs a decision."""
    return Player(name, seed, budget)


def checked_budget(budget: object) -> int:
    return count("The budget", budget, 1, MOST_BUDGET)


def workspace_for(view: View) -> Workspace:
    """A desk with the view's position on it."""
    if not isinstance(view, View):
        raise ValueError(f"Expected a view from game.view(house), not {brief(view)}.")
    if not view._acts:
        reason = "The game is over" if view.outcome else f"It is not {view.house.title()}'s turn"
        raise ValueError(f"{reason}: there is nothing to choose.")
    workspace = new_workspace(load_plans(), load_weights())
    workspace.states[SIGHT] = view._s
    return workspace
