import copy
import pickle
import random
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import evaluate_bots, generate_playthrough
from open_spiel.python.bots import uniform_random

from benchmarks.ismcts import Meeting
from cinco import IllegalAction, envs
from cinco.engine.single import unpack_state
from cinco.game.cards import DECK, cards_in
from tests.engine.playing import BOTH_RULES, ranks
from tests.processes import ROOT, python


def scripted(*script):
    """Seat 0 starts. A rank is the next card that chance gives, and a text is an action."""
    state = envs.openspiel_game().new_initial_state()
    state.apply_action(0)
    for entry in script:
        if isinstance(entry, str):
            state.apply_action(envs.ACTIONS.index(entry))
        else:
            state.apply_action(next(n for n, _ in state.chance_outcomes() if DECK[n].rank == entry))
    return state


def decisions(rules, rng):
    state = envs.openspiel_game(rules).new_initial_state()
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state
        state.apply_action(rng.choice(state.legal_actions()))


def told(state, player):
    strings = state.information_state_string(player), state.observation_string(player)
    return strings, state.observation_tensor(player), state.legal_actions(player)


def pile(state):
    assert sum(chance for _, chance in state.chance_outcomes()) == pytest.approx(1)
    return Counter(DECK[n].rank for n, _ in state.chance_outcomes())


@pytest.mark.parametrize("rules", BOTH_RULES, ids=str)
def test_openspiels_own_test(rules):
    pyspiel.random_sim_test(envs.openspiel_game(rules), 4, serialize=True, verbose=False)


def test_chance_picks_from_the_right_cards():
    deck = Counter(ranks(DECK))
    assert pile(scripted(1, 2, 2, 7, 7, 8)) == deck - Counter([7, 7, 8])  # a hand of 5 goes back
    opening = (6, 6, 9, 7, 7, 8, 10)
    unseen = deck - Counter(opening)
    assert pile(scripted(*opening, "steal")) == Counter([7, 7, 8])
    assert pile(scripted(*opening, "draw")) == unseen
    laid = (*opening, "replace 9 slot 0", 1)
    assert pile(scripted(*laid, "draw")) == unseen - Counter([1])
    taken = scripted(*laid, "replace 8 slot 0")  # it is the 9, so only the new centre is asked for
    assert pile(taken) == unseen - Counter([1]) + Counter([8, 10])
    emptied = (*opening, "steal", 7, "discard 7", 10, "pass", "pass", 10, "steal", "refill")
    assert pile(scripted(*emptied, 12)) == unseen - Counter([12])


def test_a_call_pays_and_an_illegal_action_is_refused():
    state = scripted(6, 6, 9, 2, 3, 8, 10, "pass", "discard 8", 10, "draw", 1)
    with pytest.raises(IllegalAction):
        state.apply_action(envs.ACTIONS.index("discard 2"))
    state.apply_action(envs.ACTIONS.index("call"))
    assert state.returns() == [-2, 2]


def test_hidden_cards_change_neither_observations_nor_resampled_states():
    a, b = (
        scripted(6, 6, 9, *hand, 10, "pass", "draw", drawn, 11, "draw", 4, put, taken, 11)
        for hand, drawn, put, taken in [
            ((1, 2, 3), 5, "replace 1 slot 0", 2),
            ((7, 8, 12), 12, "replace 8 slot 0", 7),
        ]
    )
    assert told(a, 0) == told(b, 0)
    assert told(a, 1) != told(b, 1)
    for seed in range(20):
        x, y = (envs.openspiel_resampler(seed)(state, 0) for state in (a, b))
        assert vars(x) == vars(y)
        assert x.history() == y.history()


@pytest.mark.parametrize("rules", BOTH_RULES, ids=str)
def test_a_resampled_state_looks_the_same_and_is_whole(rules):
    rng, resample = random.Random(1), envs.openspiel_resampler(1)
    for _ in range(8):
        for state in decisions(rules, rng):
            player = state.current_player()
            world = resample(state, player)
            assert told(world, player) == told(state, player)
            s = unpack_state(world._state)
            places = (s.mine, s.theirs, s.left, s.face_up, s.right, s.stock)
            cards = [card for place in places for card in cards_in(place)]
            assert sorted([*cards, *state.view(player).discards]) == list(DECK)
            assert s.stock.bit_count() == unpack_state(state._state).stock.bit_count()


def test_the_resampler_keeps_a_card_seen_to_move_and_spreads_the_rest():
    state, resample = (
        scripted(6, 6, 9, 1, 2, 3, 10, "pass", "steal", 9, 10),
        envs.openspiel_resampler(2),
    )
    hands = [ranks(resample(state, 0).view(1).hand) for _ in range(600)]
    assert all(9 in hand for hand in hands)
    counts = Counter(rank for hand in hands for rank in hand)
    for rank in (1, 2, 3, 12):  # three of the 44 cards left, whether really held or not
        assert counts[rank] / 600 == pytest.approx(3 * 4 / 44, abs=0.07)


def test_openspiels_search_plays_a_deal_repeatably():
    meeting = Meeting("greedy", simulations=6, seed=1)
    assert meeting(0, 2).sum() == 2
    assert list(meeting(0, 2)) == list(meeting(0, 1) + meeting(1, 2))


def test_a_game_a_state_and_a_resampler_unpickle_in_a_new_process(tmp_path):
    state, resampler = scripted(6, 6, 9, 1, 2, 3, 10), envs.openspiel_resampler(1)
    things = envs.openspiel_game(BOTH_RULES[1]), state, resampler
    for number, thing in enumerate(things):
        (tmp_path / str(number)).write_bytes(pickle.dumps(thing))
    script = (
        "import pickle; state, game, resampler = (pickle.load(open(n, 'rb')) for n in '102');"
        "print(game, game.new_initial_state().legal_actions(), resampler(state, 0), sep='|')"
    )
    told = python("-c", script, cwd=tmp_path, PYTHONPATH=ROOT).stdout.strip()
    assert told == f"python_cinco(call=at_once)|[0, 1]|{resampler(state, 0)}"


def test_openspiels_ordinary_tools_take_the_game():
    game, rng = envs.openspiel_game(), np.random.RandomState(1)
    lines = generate_playthrough.playthrough("python_cinco", None, seed=1)
    assert "IsTerminal() = True" in lines and "InformationStateString(0)" in lines
    bots = [uniform_random.UniformRandomBot(seat, rng) for seat in (0, 1)]
    assert sum(evaluate_bots.evaluate_bots(copy.deepcopy(game).new_initial_state(), bots, rng)) == 0
    environment = rl_environment.Environment(game)
    step = environment.reset()
    while not step.last():
        legal = step.observations["legal_actions"][step.observations["current_player"]]
        step = environment.step([rng.choice(legal)])
    assert step.rewards[0] == -step.rewards[1]


def test_an_observation_string_names_the_cards_that_the_player_has_followed():
    state = envs.openspiel_game().new_initial_state()
    for action in ["steal", "draw"] + ["pass", "pass", "draw", "draw"] * 2 + ["pass"]:
        while state.is_chance_node():
            state.apply_action(state.legal_actions()[-1])
        state.apply_action(envs.ACTIONS.index(action))
    stolen = state.view(0).history[0].got
    assert "steal" not in state.observation_string(0)
    assert f"rival_known [{stolen.rank}]" in state.observation_string(0)
