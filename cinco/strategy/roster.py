"""The players by name, and the strategies that stand behind them."""

from cinco.core.checks import named
from cinco.game.rules import Rules
from cinco.strategy.minds import GREEDY, NOVICE, RANDOM, Mind, mind_of
from cinco.strategy.stored import network_in, table_of
from cinco.strategy.values import table_player_in

_WRITTEN = {"random": mind_of(RANDOM), "novice": mind_of(NOVICE), "greedy": mind_of(GREEDY)}
PLAYERS = (*_WRITTEN, "regular", "cuervo")  # weakest first
LEVELS = ("novice", "regular", "cuervo")


def player_name(name: object) -> str:
    return named("player", name, PLAYERS)


def mind_named(name: str, rules: Rules) -> Mind:
    if name in _WRITTEN:
        return _WRITTEN[name]
    if name == "regular":
        return table_player_in(table_of("values", rules))
    return network_in(table_of(name, rules))
