"""Cinco for research tools: a numpy batch, a PettingZoo environment and an OpenSpiel game.

All three share one observation and one numbering of the actions. Read `encoding` first, which
defines both, with `tracking`, which follows known cards for the observation. Then `batch`, `zoo`
and `spiel` are the three interfaces. Only `spiel` needs the last two modules: `asking` turns a
step's chance into chance nodes, and `guessing` makes up hidden cards for a search.
"""

from typing import Any

from cinco.envs.batch import Batch, Step
from cinco.envs.encoding import (
    ACTIONS,
    FIELDS,
    OBSERVATION_SIZE,
    action,
    action_mask,
    action_number,
    observation,
)
from cinco.game.rules import Rules, check_traditional_rules

__all__ = [
    "ACTIONS",
    "FIELDS",
    "OBSERVATION_SIZE",
    "Batch",
    "Step",
    "action",
    "action_mask",
    "action_number",
    "observation",
    "openspiel_game",
    "openspiel_resampler",
    "pettingzoo_env",
]


def pettingzoo_env(rules: Rules | None = None, render_mode: str | None = None) -> Any:
    """Return a PettingZoo AEC environment, in which an episode is one deal.

    Args:
        rules: Rules of the traditional mode. By default they are `Rules()`.
        render_mode: With "ansi", `render()` returns the mover's view as a line of text. With
            "human", it is printed after each step.

    Raises:
        ImportError: If the `pettingzoo` extra is not installed.
        ValueError: If the rules are of another mode, or the render mode is unknown.

    Example:
        >>> from cinco import envs
        >>> env = envs.pettingzoo_env()
        >>> env.reset(seed=26)
        >>> env.agent_selection, env.last()[0]["observation"].shape
        ('player_1', (502,))
    """
    from cinco.envs.zoo import make_env

    return make_env(check_traditional_rules(rules, "An environment"), render_mode)


def openspiel_game(rules: Rules | None = None) -> Any:
    """Return one deal of Cinco as an OpenSpiel game, which is registered as `python_cinco`.

    Args:
        rules: Rules of the traditional mode. By default they are `Rules()`.

    Raises:
        ImportError: If the `openspiel` extra is not installed.
        ValueError: If the rules are of another mode.

    Example:
        >>> from cinco import envs
        >>> state = envs.openspiel_game().new_initial_state()
        >>> state.chance_outcomes()  # Chance first picks the starter.
        [(0, 0.5), (1, 0.5)]
    """
    from cinco.envs.spiel import load_game

    return load_game(check_traditional_rules(rules, "An environment"))


def openspiel_resampler(seed: int | None = None) -> Any:
    """Return a function that makes up the hidden cards, for `ISMCTSBot.set_resampler`.

    Args:
        seed: It fixes the cards that are made up. By default it is a fresh one.

    Returns:
        A function of a state and its player to move. It returns a state that this player cannot
        tell from the one given.

    Raises:
        ImportError: If the `openspiel` extra is not installed.
        ValueError: If the seed is not a whole number from 0 to 2**64 - 1.

    Example:
        >>> from cinco import envs
        >>> state = envs.openspiel_game().new_initial_state()
        >>> while state.is_chance_node():
        ...     state.apply_action(state.legal_actions()[-1])
        >>> mover = state.current_player()
        >>> guess = envs.openspiel_resampler(seed=1)(state, mover)
        >>> guess.view(mover) == state.view(mover)
        True
    """
    from cinco.envs.spiel import Resampler

    return Resampler(seed)
