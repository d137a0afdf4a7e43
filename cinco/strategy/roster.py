"""The players by name, and the strategies that stand behind them."""

from functools import cache

from cinco.core.checks import named
from cinco.game.rules import Rules
from cinco.strategy.minds import GREEDY, NOVICE, RANDOM, Mind, mind_of

_WRITTEN = {"random": RANDOM, "novice": NOVICE, "greedy": GREEDY}
PLAYERS = (*_WRITTEN,)
LEVELS = ("novice", "regular", "cuervo")


def player_name(name: object) -> str:
    return named("player", name, PLAYERS)


@cache
def mind_named(name: str, rules: Rules) -> Mind:
    return mind_of(_WRITTEN[name])
