"""The computer's players. Each gets a view, and nothing else."""

from cinco.core.bits import signed
from cinco.core.checks import brief, choose_by_name, count, seed_or_secret
from cinco.core.streams import stream_key
from cinco.cousins.engine.tape import PLAYER_LANE
from cinco.cousins.game.actions import Action, decode_action
from cinco.cousins.game.view import View
from cinco.cousins.strategy import kernels
from cinco.cousins.strategy.judging import load_weights
from cinco.cousins.strategy.plans import load_plans
from cinco.cousins.strategy.search import SIGHT, Workspace, new_workspace

PLAYERS = ("random", "greedy", "cuervo")  # in the order of the kernel's numbers
TABLE_BUDGET = 10_000  # play-outs a decision
MOST_BUDGET = 1_000_000


class Player:
    """A computer player, which serves any number of games and either house. `player` makes one.

    Attributes:
        name: "random", "greedy" or "cuervo".
        budget: How many play-outs "cuervo" spends on a decision.

    Example:
        >>> from cinco import cousins
        >>> rival = cousins.player("Cuervo", budget=500)
        >>> rival.name, rival.budget
        ('cuervo', 500)
    """

    def __init__(self, name: str, seed: int | None = None, budget: int = TABLE_BUDGET) -> None:
        self.name = choose_by_name("player", name, PLAYERS)
        self.budget = check_budget(budget)
        self._seed = signed(seed_or_secret(seed))
        self._choices_made = 0

    def choose(self, view: View) -> Action:
        """Choose one of the view's legal actions. Each call uses fresh random numbers.

        Args:
            view: The view of the house that is to move.

        Raises:
            ValueError: If this is not a view, or its house has nothing to decide.

        Example:
            >>> from cinco import cousins
            >>> view = cousins.Game(seed=7).view("york")
            >>> cousins.player("greedy", seed=1).choose(view) in view.legal_actions
            True
        """
        workspace = workspace_for(view)
        self._choices_made += 1
        key = stream_key(self._seed, self._choices_made, PLAYER_LANE)
        kind = PLAYERS.index(self.name)
        action = kernels.choose_action(workspace, view.rules.boxes, kind, self.budget, key)
        return decode_action(action, view.rules.card_ids)


def player(name: str, seed: int | None = None, budget: int = TABLE_BUDGET) -> Player:
    """Make one of the computer's players.

    Args:
        name: "random" takes any legal action, "greedy" takes what gains most at once, and
            "cuervo" searches. The last two play battles by the solved plans.
        seed: Fixes the player's choices. Without one they differ each time.
        budget: How many play-outs "cuervo" spends on a decision, up to a million.

    Raises:
        ValueError: If the name is unknown, or the seed or the budget is out of range.

    Example:
        >>> from cinco import cousins
        >>> game = cousins.Game(seed=7)
        >>> game.play(cousins.player("greedy", seed=1).choose(game.view("york")))
        >>> game.to_move
        <House.LANCASTER: 'lancaster'>
    """
    return Player(name, seed, budget)


def check_budget(budget: object) -> int:
    """Return a budget of play-outs, which may be typed as "10k", or raise ValueError."""
    return count("The budget", budget, 1, MOST_BUDGET)


def workspace_for(view: View) -> Workspace:
    """Return a new workspace with the view's position at SIGHT.

    Raises:
        ValueError: If this is not a view, or its house has nothing to decide.
    """
    if not isinstance(view, View):
        raise ValueError(f"Expected a view from game.view(house), not {brief(view)}.")
    if not view.packed_actions:
        reason = "The game is over" if view.outcome else f"It is not {view.house.title()}'s turn"
        raise ValueError(f"{reason}: there is nothing to choose.")
    workspace = new_workspace(load_plans(), load_weights(view.rules))
    workspace.states[SIGHT] = view.state
    return workspace
