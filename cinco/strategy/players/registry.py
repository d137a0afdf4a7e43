"""The players by name, and the policies that stand behind them."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from cinco.core.checks import choose_by_name
from cinco.core.tables import TableFile
from cinco.engine.modes.catalogue import EXTRA_NAMED, LADDER, Manner
from cinco.game.actions import KINDS, Kind
from cinco.game.rules import Rules
from cinco.strategy.features.choices import ALL_CHOICES, KIND_OF_CHOICE
from cinco.strategy.players.advice import measured_rules, thumb_table
from cinco.strategy.players.files import Weights, policy_weights, strategy_file, table_of
from cinco.strategy.players.network import UNIT, network_of
from cinco.strategy.players.policy import (
    GREEDY,
    NETWORK,
    NOVICE,
    RANDOM,
    THUMB,
    Policy,
    identity_of,
    policy_of,
)
from cinco.strategy.players.regular import table_player
from cinco.strategy.players.thumb import pack

_BASELINES = {"random": policy_of(RANDOM), "novice": policy_of(NOVICE), "greedy": policy_of(GREEDY)}
PLAYERS = (*_BASELINES, "regular", "cuervo")  # weakest first
LEVELS = ("novice", "regular", "cuervo")  # the rivals that the app offers
_ANIMALS = tuple(name for name in LADDER if name not in PLAYERS)

# With extras, each of these is El Cuervo's network in a manner. So are the weaker levels, whose
# traditional policies know nothing of extras.
_MANNERS = {
    "novice": Manner(care=0.25, leanings={"steal": -2.0}),
    "regular": Manner(care=0.4),
    **{name: EXTRA_NAMED[name].manner for name in LADDER},
}


def player_name(name: object) -> str:
    """Return a player's name in its own spelling. It raises ValueError if no player has it."""
    return choose_by_name("player", name, (*PLAYERS, "thumb", *_ANIMALS))


def policy_named(name: str, rules: Rules) -> Policy:
    """Return the policy of a player under some rules. The name is one that `player_name` gave.

    It raises ValueError for a character of Desafíos in the traditional game.
    """
    if name == "cuervo" or (rules.has_extras and name in _MANNERS):
        return network_policy(table_of("cuervo", rules), rules, name)
    if name == "thumb":
        measured = measured_rules(thumb_table(rules.call))
        return policy_of(THUMB, keys=pack(each.rule for each in measured))
    if name in _ANIMALS:
        raise ValueError(f"The {name} plays only in the standard and challenge modes.")
    if name in _BASELINES:
        return _BASELINES[name]
    return table_player(table_of("values", rules))


def cuervo_identity(rules: Rules) -> str:
    """Return the digest of El Cuervo in both seats, which marks the tables made from his play."""
    policy = policy_named("cuervo", rules)
    return identity_of(policy, policy)


def player_or_file(name: str) -> str:
    """Return a command's argument as a checked player's name, or unchanged if it ends in .npz."""
    return name if _is_file(name) else player_name(name)


def policy_for(name: str, rules: Rules) -> Policy:
    """Return the policy of a named player, or of the strategy file if the name ends in .npz."""
    if _is_file(name):
        return network_policy(strategy_file(Path(name)), rules)
    return policy_named(name, rules)


def _is_file(name: str) -> bool:
    return name.casefold().endswith(".npz")


@lru_cache(maxsize=32)
def network_policy(table: TableFile, rules: Rules, name: str = "cuervo") -> Policy:
    """Return a strategy file's policy. In a mode with extras, it has the named player's manner."""
    weights = policy_weights(table, rules)
    manner = _MANNERS[name] if rules.has_extras else None
    if manner is None:
        return policy_of(NETWORK, weights.network)
    return _policy_in_manner(weights, manner)


def _policy_in_manner(weights: Weights, manner: Manner) -> Policy:
    """Return the policy whose logits are the network's times the care, plus the leanings."""
    rows = weights.rows.copy()
    (outputs,) = weights.shape.rows_of("outputs")
    rows[outputs] = np.rint(rows[outputs] * manner.care)
    kinds = [KINDS[kind] for kind in KIND_OF_CHOICE]
    kinds += [Kind.USE] * (ALL_CHOICES - len(kinds))
    leanings = [round(UNIT * manner.leanings.get(kind, 0)) for kind in kinds]
    return policy_of(NETWORK, network_of(rows, weights.shape), leanings)
