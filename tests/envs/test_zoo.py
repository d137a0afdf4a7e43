import pickle
import sys

import numpy as np
import pytest
from pettingzoo import test as zoo_tests
from pettingzoo import utils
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


def lenient():
    """For the checks and wrappers that ignore the mask, as PettingZoo wraps its own card games."""
    return wrappers.TerminateIllegalWrapper(cinco.envs.pettingzoo_env(), -1)


def flat():
    """For those that need the observation to be one array."""
    return wrappers.FlattenObservationV1(lenient())


def play_to_the_end(env, before_each=lambda step: None):
    """Return the agents in the order that they left."""
    left = []
    env.reset(seed=1)
    for step, agent in enumerate(env.agent_iter(10_000)):
        before_each(step)
        seen, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            left.append(agent)
            env.step(None)
        else:
            env.step(np.flatnonzero(seen["action_mask"])[-1])
    assert not env.agents
    return left


@pytest.mark.parametrize("flags", ["truncations", "terminations"])
@pytest.mark.parametrize("agents", [["player_0", "player_1"], ["player_0"], ["player_1"]])
def test_an_episode_that_is_cut_short_ends_for_both(flags, agents):
    env = cinco.envs.pettingzoo_env()

    def cut(step):
        if step == 2:
            getattr(env.unwrapped, flags).update(dict.fromkeys(agents, True))

    for _ in range(2):
        assert sorted(play_to_the_end(env, cut)) == ["player_0", "player_1"]
        assert len(env.view("player_0").history) <= 3


def test_episodes_follow_one_another_in_pettingzoos_wrapper():
    assert len(play_to_the_end(wrappers.MultiEpisodeEnv(cinco.envs.pettingzoo_env(), 3))) == 6


def test_the_state_has_both_hands_and_human_rendering_prints(capsys):
    env = cinco.envs.pettingzoo_env(render_mode="human")
    env.reset(seed=26)
    assert "View of seat 1" in capsys.readouterr().out
    hands = env.state().reshape(2, -1)[:, cinco.envs.FIELDS["hand"]]
    ranks = [[card.rank for card in hand] for hand in cinco.Deal(26).hands]
    assert [np.repeat(np.arange(1, 13), hand.astype(int)).tolist() for hand in hands] == ranks


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_rest_of_pettingzoos_checks_and_utilities():
    make = cinco.envs.pettingzoo_env
    zoo_tests.render_test(make)
    zoo_tests.test_save_obs(make())
    zoo_tests.performance_benchmark(make())
    zoo_tests.bombardment_test(flat(), 100)  # it cannot take any observation that is a dict
    zoo_tests.state_test(lenient(), turn_based_aec_to_parallel(make()))
    zoo_tests.parallel_api_test(turn_based_aec_to_parallel(make()), 300)
    zoo_tests.parallel_seed_test(lambda: turn_based_aec_to_parallel(lenient()), 50)
    api_test(utils.parallel_to_aec(turn_based_aec_to_parallel(make())), 100)
    assert utils.random_demo(make(), episodes=3) == utils.average_total_reward(make(), 3) == 0
    with pytest.raises(AssertionError, match="not generally safe"):
        utils.aec_to_parallel(make())  # the agents do not move at once


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "wrap",
    [
        lambda: wrappers.CaptureStdoutWrapper(cinco.envs.pettingzoo_env(render_mode="human")),
        lambda: wrappers.ClipRewardV1(cinco.envs.pettingzoo_env()),
        lambda: wrappers.NanRandomV1(cinco.envs.pettingzoo_env()),
        lambda: wrappers.NanNoopV1(cinco.envs.pettingzoo_env(), cinco.envs.ACTIONS.index("pass")),
        lambda: wrappers.PadActionSpaceV1(cinco.envs.pettingzoo_env()),
        lambda: wrappers.DelayObservationV1(lenient(), 1),
        lambda: wrappers.FrameSkipV1(lenient(), 2),
        lambda: wrappers.StickyActionV1(lenient(), 0.5),
        lambda: wrappers.AgentIndicatorV1(flat()),
        lambda: wrappers.DtypeObservationV1(flat(), np.float64),
        lambda: wrappers.FrameStackV3(flat()),
        lambda: wrappers.MaxObservationV1(flat(), 2),
        lambda: wrappers.PadObservationsV1(flat()),
        lambda: wrappers.RescaleObservationV1(flat()),
        lambda: wrappers.ReshapeObservationV1(flat(), (2, 278)),
    ],
)
def test_each_wrapper_that_needs_no_pictures_or_continuous_actions(wrap):
    api_test(wrap(), 100)
