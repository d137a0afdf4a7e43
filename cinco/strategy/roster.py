"""The players by name, and the strategies that stand behind them."""

from cinco.core.checks import named
from cinco.engine.modes.catalogue import LADDER
from cinco.game.rules import Mode, Rules
from cinco.strategy.minds import GREEDY, NOVICE, RANDOM, Mind, mind_of
from cinco.strategy.modes.roster import mind_with_manner
from cinco.strategy.stored import network_in, table_of
from cinco.strategy.values import table_player_in

_WRITTEN = {"random": mind_of(RANDOM), "novice": mind_of(NOVICE), "greedy": mind_of(GREEDY)}
PLAYERS = (*_WRITTEN, "regular", "cuervo")  # weakest first
LEVELS = ("novice", "regular", "cuervo")
_ANIMALS = tuple(name for name in LADDER if name not in PLAYERS)  # each with its manner


def player_name(name: object) -> str:
    return named("player", name, PLAYERS + _ANIMALS)


def mind_named(name: str, rules: Rules) -> Mind:
    if rules.mode is not Mode.TRADITIONAL and name not in ("random", "greedy"):
        return mind_with_manner(table_of("cuervo", rules), name)
    if name in _ANIMALS:
        raise ValueError(f"The {name} plays only in the standard and challenge modes.")
    if name in _WRITTEN:
        return _WRITTEN[name]
    if name == "regular":
        return table_player_in(table_of("values", rules))
    return network_in(table_of(name, rules))
