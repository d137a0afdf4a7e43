"""The players by name, and the strategies that stand behind them."""

from cinco.core.checks import named
from cinco.game.rules import Rules
from cinco.strategy.minds import GREEDY, NETWORK, NOVICE, RANDOM, TABLE, Mind, mind_of
from cinco.strategy.stored import mind_in, table_of

_WRITTEN = {"random": mind_of(RANDOM), "novice": mind_of(NOVICE), "greedy": mind_of(GREEDY)}
_TRAINED = {"regular": TABLE, "cuervo": NETWORK}
PLAYERS = (*_WRITTEN, *_TRAINED)  # weakest first
LEVELS = ("novice", "regular", "cuervo")


def player_name(name: object) -> str:
    return named("player", name, PLAYERS)


def mind_named(name: str, rules: Rules) -> Mind:
    if name in _WRITTEN:
        return _WRITTEN[name]
    return mind_in(table_of(name, rules), _TRAINED[name])
