"""Players for Python: each is given a view and answers with an action."""

from cinco.core.bits import signed
from cinco.core.checks import seed_or_secret
from cinco.core.jit import kernel
from cinco.core.streams import stream_key, word_at
from cinco.core.vectors import Rows
from cinco.engine.chance import PLAYER_LANE
from cinco.engine.sight import Sight
from cinco.game.actions import Action, Kind, action_of
from cinco.game.modes.view import ModeView
from cinco.game.view import View, on_turn
from cinco.strategy.appraisal import new_appraisal
from cinco.strategy.choices import act_of
from cinco.strategy.consulting import consult, drawn
from cinco.strategy.equity import Chances, stakes_at
from cinco.strategy.minds import NETWORK, Mind, act_of_mind
from cinco.strategy.modes.memory import trail_in
from cinco.strategy.modes.playing import chosen_act
from cinco.strategy.playing import result_index
from cinco.strategy.recalling import Numbers, recalled
from cinco.strategy.roster import LEVELS, PLAYERS, mind_named, player_name
from cinco.strategy.situations import Keys
from cinco.strategy.stored import table_of, towers_in
from cinco.strategy.trail import Trail

__all__ = ["LEVELS", "PLAYERS", "Player", "player"]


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
        mind, word = mind_named(self.name, view.rules), word_at(self._key, self._decisions)
        self._decisions += 1
        if isinstance(view, ModeView):
            return _in_a_mode(mind, view, word, None if stakes is None else stakes[0])
        if stakes is None or mind.kind != NETWORK:
            return action_by(mind, view, word)
        seen, trail = recalled(view)
        towers, a = towers_in(table_of(self.name, view.rules)), new_appraisal()
        legal, *_ = consult(towers, mind.weights, mind.keys, a[:], seen[:], trail[:], stakes[1])
        return action_of(*act_of(drawn(a.odds, legal, word), seen.hand, trail.laid_slot))

    def __repr__(self) -> str:
        return f"<Player {self.name}>"


def player(name: str, seed: int | None = None) -> Player:
    """One of PLAYERS, with a generator of its own: fresh, unless a seed is given."""
    return Player(name, seed)


def _in_a_mode(mind: Mind, view: ModeView, word: int, games: Chances | None) -> Action:
    """There he plays each deal for its points, but never passes up a call that wins the game."""
    call, worth = Action(Kind.CALL), 5 if len(view.hand) == 1 else 2
    wins = games is not None and games[result_index(worth)] == 1
    if wins and mind.kind == NETWORK and call in view.legal_actions:
        return call
    return action_of(*chosen_act(mind, view._sight, view._glimpse, trail_in(view), word))


def action_by(mind: Mind, view: View, word: int) -> Action:
    seen, trail = recalled(view)
    return action_of(*_act(*mind, seen[:], trail[:], word))


@kernel
def _act(kind: int, weights: Rows, keys: Keys, seen: Numbers, trail: Numbers, word: int) -> Numbers:
    return act_of_mind(Mind(kind, weights, keys), Sight(*seen), Trail(*trail), word)[:]
