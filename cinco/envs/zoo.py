"""The PettingZoo environment: a `Deal`, shown to each agent through its `View`."""

from typing import Any, ClassVar

import numpy as np

from cinco.core.checks import choose_by_name, seed_number, seed_or_secret
from cinco.core.extras import requiring_extra
from cinco.engine.config import TURN_CAP
from cinco.envs.encoding import ACTION_COUNT, OBSERVATION_SIZE, action, action_mask, observation
from cinco.game.deal import Deal
from cinco.game.rules import Rules
from cinco.game.view import View

with requiring_extra("pettingzoo"):
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

AGENTS = ("player_0", "player_1")  # By seat.
RENDER_MODES = ["ansi", "human"]


def make_env(rules: Rules, render_mode: str | None) -> Any:
    """Return a `CincoEnv` inside PettingZoo's wrapper that refuses calls made before a reset."""
    return OrderEnforcingWrapper(CincoEnv(rules, render_mode))


class CincoEnv(AECEnv):  # type: ignore[misc]
    """An environment in which two agents take turns, and an episode is one deal.

    The only reward comes at the end: an agent's points less its rival's.
    """

    metadata: ClassVar = {
        "name": "cinco_v0",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules, render_mode: str | None) -> None:
        super().__init__()
        if render_mode is not None:
            render_mode = choose_by_name("render mode", render_mode, RENDER_MODES)
        self.render_mode = render_mode
        self.possible_agents = list(AGENTS)
        self._observation_spaces = {agent: _observation_space() for agent in AGENTS}
        self._action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in AGENTS}
        self.state_space = spaces.Box(0, TURN_CAP, (len(AGENTS) * OBSERVATION_SIZE,), np.float32)
        self._rules = rules
        self._seed = seed_or_secret()
        self._next_deal_number = 0

    def observation_space(self, agent: str) -> Any:
        """Return the agent's space of dictionaries with an "observation" and an "action_mask"."""
        return self._observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """Return the agent's space of action numbers, legal or not."""
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Start `Deal(seed, 0)`, or without a seed the next deal of the last one."""
        if seed is not None:
            self._seed = seed_number(seed)
            self._next_deal_number = 0
        self._deal = Deal(self._seed, self._next_deal_number, self._rules)
        self._next_deal_number += 1
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[self._deal.starter]
        self._skip_agent_selection = None  # PettingZoo's, which an abandoned episode leaves set
        self.rewards = dict.fromkeys(AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, str]] = {agent: {} for agent in AGENTS}
        if self.render_mode == "human":
            self.render()

    def view(self, agent: str) -> View:
        """Return the agent's `View`, which `cinco.player` and `cinco.hint` take."""
        return self._deal.view(AGENTS.index(choose_by_name("agent", agent, AGENTS)))

    def observe(self, agent: str) -> dict[str, Any]:
        """Return the agent's "observation" and "action_mask" arrays, in a dictionary."""
        view = self.view(agent)
        return {"observation": observation(view), "action_mask": action_mask(view)}

    def state(self) -> Any:
        """Return both agents' observations end to end, for a critic that may see both hands."""
        return np.concatenate([observation(self.view(agent)) for agent in AGENTS])

    def step(self, number: int) -> None:
        """Play the selected agent's action, by its number, or raise IllegalAction.

        Once the deal is over, or a wrapper has cut it short, each agent steps once more with None,
        and leaves.
        """
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            for other in self.agents:
                if not self.terminations[other]:  # nobody can play on alone
                    self.truncations[other] = True
            self._was_dead_step(number)
            return
        self._deal.play(action(self.view(agent), number))
        if self._deal.to_move is not None:
            self.agent_selection = AGENTS[self._deal.to_move]
        else:
            self._finish()
        if self.render_mode == "human":
            self.render()

    def _finish(self) -> None:
        """End the episode, and give each agent its reward and the deal's ending."""
        assert self._deal.outcome
        first, second = self._deal.outcome.points
        self.rewards = dict(zip(AGENTS, (first - second, second - first), strict=True))
        self.terminations = dict.fromkeys(AGENTS, True)
        self.infos = {agent: {"ending": str(self._deal.outcome.ending)} for agent in AGENTS}
        self._accumulate_rewards()

    def render(self) -> str | None:
        """Show the selected agent's view as text: "ansi" returns it, "human" prints it."""
        text = repr(self.view(self.agent_selection))
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Do nothing, since there is nothing to release."""


def _observation_space() -> Any:
    """Return a new space. No number of an observation is above the limit on turns."""
    return spaces.Dict(
        observation=spaces.Box(0, TURN_CAP, (OBSERVATION_SIZE,), np.float32),
        action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8),
    )
