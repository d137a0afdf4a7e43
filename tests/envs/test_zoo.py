import pickle
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import turn_based_aec_to_parallel, wrappers

import cinco
from cinco import IllegalAction
from tests.engine.playing import BOTH_RULES, arranged


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice against masks in observations
@pytest.mark.parametrize("rules", BOTH_RULES, ids=str)
def test_pettingzoos_own_tests(rules):
    api_test(cinco.envs.pettingzoo_env(rules), num_cycles=300)
    seed_test(lambda: cinco.envs.pettingzoo_env(rules))


def test_an_episode_is_the_seeds_deal_and_pays_its_points():
    env, greedy, paid = cinco.envs.pettingzoo_env(), cinco.player("greedy", 1), {}
    env.reset(seed=5)
    env.reset()
    deal = cinco.Deal(5, 1)
    with pytest.raises(IllegalAction, match="refill"):
        env.step(cinco.envs.ACTIONS.index("refill"))
    for agent in env.agent_iter():
        _, paid[agent], over, _, _ = env.last()
        number = None if over else cinco.envs.action_number(greedy.choose(env.view(agent)))
        if not over:
            deal.play(cinco.envs.action(deal.view(deal.to_move), number))
        env.step(number)
    a, b = deal.outcome.points
    assert paid == {"player_0": a - b, "player_1": b - a}


def test_hidden_cards_change_nothing_that_an_agent_is_given():
    def given(rival, left, top):
        env = cinco.envs.pettingzoo_env(render_mode="ansi")
        env.reset(seed=1)
        env.unwrapped._deal = arranged([6, 6], rival, (left, 10, 11), starter=1, to_move=1)
        env.unwrapped.agent_selection = "player_1"
        env.step(cinco.envs.ACTIONS.index(f"replace {top} slot 0"))
        observed, *rest = env.last()
        return [list(array) for array in observed.values()], rest, env.render()

    assert given([1, 2], 3, 1) == given([12, 5], 9, 12)
    assert given([1, 2], 3, 1) != given([1, 2, 4], 3, 1)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "cinco.envs.zoo", raising=False)
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ImportError, match="`pettingzoo` extra"):
        cinco.envs.pettingzoo_env()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoos_wrappers_and_pickling_take_the_environment():
    env = cinco.envs.pettingzoo_env()
    api_test(env, num_cycles=50)
    env = wrappers.AssertOutOfBoundsWrapper(wrappers.TerminateIllegalWrapper(env.unwrapped, -9))
    env.reset(seed=3)
    env.last()
    env.step(np.int64(0))
    twin = pickle.loads(pickle.dumps(env))
    assert (twin.last()[0]["observation"] == env.last()[0]["observation"]).all()
    mover = env.agent_selection
    env.step(cinco.envs.ACTIONS.index("refill"))
    assert env.rewards[mover] == -9

    parallel = turn_based_aec_to_parallel(cinco.envs.pettingzoo_env())
    seen, _ = parallel.reset(seed=3)
    while parallel.agents:
        mask = seen[parallel.aec_env.agent_selection]["action_mask"]
        seen, rewards, *_ = parallel.step(dict.fromkeys(parallel.agents, mask.argmax()))
    assert sum(rewards.values()) == 0
