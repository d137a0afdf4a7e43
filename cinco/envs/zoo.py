"""The PettingZoo environment: a `Deal`, shown to each agent through its `View`."""

from typing import Any, ClassVar

import numpy as np

from cinco.core.checks import named, seed_number, seed_or_secret
from cinco.core.extras import needing
from cinco.engine.config import TURN_CAP
from cinco.envs.encoding import ACTIONS, action, action_mask, observation, size_of
from cinco.game.deal import Deal
from cinco.game.rules import Rules
from cinco.game.view import View

with needing("pettingzoo"):
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

AGENTS = ("player_0", "player_1")  # by seat


def wrapped_env(rules: Rules, render_mode: str | None, observed: str) -> Any:
    return OrderEnforcingWrapper(CincoEnv(rules, render_mode, observed))


class CincoEnv(AECEnv):  # type: ignore[misc]
    metadata: ClassVar = {"name": "cinco_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, rules: Rules, render_mode: str | None, observed: str) -> None:
        super().__init__()
        self.render_mode = (
            None if render_mode is None else named("render mode", render_mode, ["ansi"])
        )
        self.possible_agents = list(AGENTS)
        self._observation_spaces = {agent: _observation_space(observed) for agent in AGENTS}
        self._action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in AGENTS}
        self._observed = observed
        self._rules, self._seed, self._number = rules, seed_or_secret(), -1

    def observation_space(self, agent: str) -> Any:
        return self._observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """`Deal(seed, 0)`; without a seed, the next deal of the last one."""
        if seed is not None:
            self._seed, self._number = seed_number(seed), -1
        self._number += 1
        self._deal = Deal(self._seed, self._number, self._rules)
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[self._deal.starter]
        self.rewards = dict.fromkeys(AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, str]] = {agent: {} for agent in AGENTS}

    def view(self, agent: str) -> View:
        return self._deal.view(AGENTS.index(named("agent", agent, AGENTS)))

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.view(agent)
        return {"observation": observation(view, self._observed), "action_mask": action_mask(view)}

    def step(self, number: int) -> None:
        if self._deal.outcome:
            self._was_dead_step(number)
            return
        self._deal.play(action(self.view(self.agent_selection), number))
        if self._deal.to_move is not None:
            self.agent_selection = AGENTS[self._deal.to_move]
        else:
            self._finish()

    def _finish(self) -> None:
        assert self._deal.outcome
        first, second = self._deal.outcome.points
        self.rewards = dict(zip(AGENTS, (first - second, second - first), strict=True))
        self.terminations = dict.fromkeys(AGENTS, True)
        self.infos = {agent: {"ending": str(self._deal.outcome.ending)} for agent in AGENTS}
        self._accumulate_rewards()

    def render(self) -> str | None:
        return repr(self.view(self.agent_selection)) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""


def _observation_space(observed: str) -> Any:
    return spaces.Dict(
        observation=spaces.Box(0, TURN_CAP, (size_of(observed),), np.float32),
        action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
    )
