"""Players for Python: each is given a view and answers with an action."""

from cinco.core.bits import signed
from cinco.core.checks import seed_or_secret
from cinco.core.jit.compiling import light_kernel
from cinco.core.streams import RandomBits, random_bits_at, stream_key
from cinco.engine.chance import PLAYER_LANE
from cinco.engine.state import Act
from cinco.game.actions import Action, Kind, action_of
from cinco.game.view import View, on_turn
from cinco.strategy.arena.equity import Chances, stakes_at
from cinco.strategy.features.choices import Decision, decision_in
from cinco.strategy.players.policy import NETWORK, Policy, choose
from cinco.strategy.players.registry import LEVELS, PLAYERS, player_name, policy_named
from cinco.strategy.players.values import choose_for_the_game, new_prediction
from cinco.strategy.search.knowledge import knowledge_of

__all__ = ["LEVELS", "PLAYERS", "Player", "player"]

_CALL = Action(Kind.CALL)
_NO_DEAL = -1  # in place of a deal's number, so that a Player's stream is not that of any deal


class Player:
    """A computer player, who serves any number of deals, under any rules, in either seat.

    `cinco.player` makes one. It keeps nothing between decisions but its place in its own random
    stream, so the same seed and the same views in the same order give the same actions.

    Args:
        name: One of the names that `cinco.player` takes.
        seed: The seed of its random choices, or None for a fresh one.

    Attributes:
        name: The player's name, in lower case.

    Raises:
        ValueError: If no player has that name, or the seed is not valid.

    Example:
        >>> import cinco
        >>> cinco.player("Greedy").name
        'greedy'
    """

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name = player_name(name)
        self._stream = stream_key(signed(seed_or_secret(seed)), _NO_DEAL, PLAYER_LANE)
        self._decisions = 0

    def choose(self, view: View, score: tuple[int, int] | None = None, target: int = 15) -> Action:
        """Return the action that this player takes in a view. It is not played.

        Args:
            view: What the seat to move sees.
            score: The points of seats 0 and 1. Given it, `cuervo` plays to win the game and not
                the deal. The players that have no network ignore it.
            target: The points that end the game, 15 or 45. It matters only with a score.

        Returns:
            One of the view's legal actions.

        Raises:
            ValueError: If the view's seat is not to move, the score or target is not that of a
                game in play, or this player does not play in the view's mode.

        Example:
            >>> import cinco
            >>> view = cinco.Position.parse("hand 5 9 / up 7").view()
            >>> action = cinco.player("greedy", seed=1).choose(view)
            >>> str(action.kind), action.card.rank
            ('discard', 9)
        """
        view = on_turn(view)
        stakes = None if score is None else stakes_at(view.rules, view.seat, score, target)
        policy = policy_named(self.name, view.rules)
        bits = random_bits_at(self._stream, self._decisions)
        self._decisions += 1
        if stakes is None or policy.kind != NETWORK:
            return action_by(policy, view, bits)

        game_chances, utilities = stakes
        value_network = knowledge_of(view.rules).value_network
        if value_network:
            decision = decision_in(view)
            prediction = new_prediction()
            act = choose_for_the_game(value_network, policy, decision, prediction, utilities, bits)
            return action_of(*act)
        # With no value network he plays for points, but takes any call that wins the game.
        if _call_wins_game(view, game_chances):
            return _CALL
        return action_by(policy, view, bits)

    def __repr__(self) -> str:
        return f"<Player {self.name}>"


def player(name: str, seed: int | None = None) -> Player:
    """Return a computer player, with a random stream of its own.

    Args:
        name: From the weakest up, "random", "novice", "greedy", "regular" or "cuervo"; or "thumb",
            who follows the rules of thumb; or a character of Desafíos, such as "fox", who plays
            only in the modes with extras. Letter case does not matter.
        seed: The seed of its random choices, or None for a fresh one.

    Returns:
        A `Player`, whose `choose` answers a view with an action.

    Raises:
        ValueError: If no player has that name, or the seed is not valid.

    Example:
        >>> import cinco
        >>> rival = cinco.player("cuervo", seed=1)
        >>> deal = cinco.Deal(seed=1)
        >>> view = deal.view(deal.to_move)
        >>> rival.choose(view) in view.legal_actions
        True
    """
    return Player(name, seed)


def action_by(policy: Policy, view: View, bits: RandomBits) -> Action:
    """Return the action that a policy takes, with these random bits, in a view that is on turn."""
    return action_of(*_choose(policy, decision_in(view), bits))


def _call_wins_game(view: View, game_chances: Chances) -> bool:
    """Return whether calling is legal and wins the game, given its chance after each result."""
    if _CALL not in view.legal_actions:
        return False
    points = view.rules.lone_five if len(view.hand) == 1 else view.rules.sum_five
    result = view.rules.scoring.results.index(points)
    return bool(game_chances[result] == 1)


@light_kernel
def _choose(policy: Policy, decision: Decision, bits: RandomBits) -> Act:
    """Run `choose` compiled, which from Python it otherwise is not."""
    return choose(policy, decision, bits)
