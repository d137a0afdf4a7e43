"""Cinco for research tools. All three interfaces share one observation and one set of actions."""

from typing import Any

from cinco.envs.batch import Batch, Step
from cinco.envs.encoding import (
    ACTIONS,
    FIELDS,
    FULL_FIELDS,
    FULL_OBSERVATION_SIZE,
    OBSERVATION_SIZE,
    action,
    action_mask,
    action_number,
    observation,
)
from cinco.game.rules import Rules, traditional_rules

__all__ = [
    "ACTIONS",
    "FIELDS",
    "FULL_FIELDS",
    "FULL_OBSERVATION_SIZE",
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


def pettingzoo_env(
    rules: Rules | None = None, render_mode: str | None = None, observation: str = "recent"
) -> Any:
    """A PettingZoo AEC environment; an episode is a deal. Needs the `pettingzoo` extra."""
    from cinco.envs.zoo import wrapped_env

    return wrapped_env(traditional_rules(rules, "An environment"), render_mode, observation)


def openspiel_game(rules: Rules | None = None) -> Any:
    """An OpenSpiel game, registered as `python_cinco`. Needs the `openspiel` extra."""
    from cinco.envs.spiel import loaded

    return loaded(traditional_rules(rules, "An environment"))


def openspiel_resampler(seed: int | None = None) -> Any:
    """For `ISMCTSBot.set_resampler`."""
    from cinco.envs.spiel import Resampler

    return Resampler(seed)
