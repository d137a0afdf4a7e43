"""Players for Python: each is given a view and answers with an action."""

from cinco.core.bits import signed
from cinco.core.checks import seed_or_secret
from cinco.core.jit.compiling import kernel
from cinco.core.streams import random_bits_at, stream_key
from cinco.engine.chance import PLAYER_LANE
from cinco.engine.state import Act
from cinco.game.actions import Action, Kind, action_of
from cinco.game.view import View, on_turn
from cinco.strategy.arena.equity import stakes_at
from cinco.strategy.features.choices import Decision, decision_in
from cinco.strategy.players.policy import NETWORK, Policy, choose
from cinco.strategy.players.registry import LEVELS, PLAYERS, player_name, policy_named
from cinco.strategy.players.values import choose_for_the_game, new_prediction
from cinco.strategy.search.estimates import knowledge_of

__all__ = ["LEVELS", "PLAYERS", "Player", "player"]

_CALL = Action(Kind.CALL)


class Player:
    """Serves any number of deals and either seat. Made by `cinco.player`."""

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name = player_name(name)
        seed = seed_or_secret(seed)
        self._key = stream_key(signed(seed), -1, PLAYER_LANE)
        self._decisions = 0

    def choose(self, view: View, score: tuple[int, int] | None = None, target: int = 15) -> Action:
        """Given the score (seat 0, seat 1), `cuervo` plays to win the game and not the deal."""
        view = on_turn(view)
        stakes = None if score is None else stakes_at(view.rules, view.seat, score, target)
        policy, bits = (
            policy_named(self.name, view.rules),
            random_bits_at(self._key, self._decisions),
        )
        self._decisions += 1
        if stakes is None or policy.kind != NETWORK:
            return action_by(policy, view, bits)
        games, utilities = stakes
        if tables := knowledge_of(view.rules).tables:
            d, room = decision_in(view), new_prediction()
            return action_of(*choose_for_the_game(tables[0], policy, d, room, utilities, bits))
        # With no value network he plays for points, but takes any call that wins the game.
        points = view.rules.lone_five if len(view.hand) == 1 else view.rules.sum_five
        wins = _CALL in view.legal_actions and games[view.rules.scoring.results.index(points)] == 1
        return _CALL if wins else action_by(policy, view, bits)

    def __repr__(self) -> str:
        return f"<Player {self.name}>"


def player(name: str, seed: int | None = None) -> Player:
    """One of PLAYERS or "thumb", with a generator of its own: fresh, unless a seed is given."""
    return Player(name, seed)


def action_by(policy: Policy, view: View, bits: int) -> Action:
    return action_of(*_choose(policy, decision_in(view), bits))


@kernel
def _choose(policy: Policy, d: Decision, bits: int) -> Act:
    return choose(policy, d, bits)
