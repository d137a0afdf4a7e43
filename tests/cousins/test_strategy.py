"""The solved battle, the players, the guide and simulations."""

import copy
import json

import numpy as np
import pytest

from cinco.core.bits import signed
from cinco.core.statistics import Z95
from cinco.core.streams import random_bits_at, stream_key
from cinco.cousins import Game, Rules, hint, player, simulate
from cinco.cousins.engine.tape import PLAYER_LANE
from cinco.cousins.game.actions import decode_action
from cinco.cousins.strategy import exchange, kernels
from cinco.cousins.strategy.battle_guide import battle_chances, battle_mix
from cinco.cousins.strategy.duel import Duel
from cinco.cousins.strategy.exploiting import exploitability
from cinco.cousins.strategy.judging import load_weights
from cinco.cousins.strategy.plans import SCALE, load_plans
from cinco.cousins.strategy.players import PLAYERS, workspace_for
from cinco.cousins.strategy.solving import solve_battle
from cinco.cousins.strategy.tactics import battle_action
from cinco.cousins.strategy.training import fit_judge
from tests.cousins.playing import finished, mover, positions, wild_rules
from tests.cousins.test_rules import fight
from tests.processes import python


def test_the_shipped_plans_are_what_the_solver_gives():
    fresh = solve_battle(2)["value"][:3, :3]
    assert fresh == pytest.approx(load_plans()["value"][:3, :3], abs=1e-4)


@pytest.mark.parametrize("troops", [5, pytest.param(14, marks=pytest.mark.slow)])
def test_no_best_response_gains_a_tenth_of_a_point(troops):
    gains = exploitability(load_plans(), troops)
    assert gains.min() > -1e-4 and gains.max() < 1e-3


@pytest.mark.parametrize("habit", ["claims", "challenges"])
def test_never_lying_or_never_doubting_is_exploitable(habit):
    plans = load_plans().copy()
    plans[habit] = exchange.HONEST * SCALE if habit == "claims" else 0
    assert exploitability(plans, 2).max() > 0.01


def test_battles_in_the_engine_end_and_are_won_as_often_as_solved():
    start, plans, wins, battles = fight((3, 2)), load_plans(), 0, 1500
    for number in range(battles):
        game = copy.copy(start)
        game._states, game._tapes = start._states.copy(), start._tapes.copy()
        game._tapes[0].key = random_bits_at(1, number)
        game._states[0].attack_roll = number % 216
        for turn in range(500):
            s = game._states[0]
            if s.attacker < 0:
                break
            act = battle_action(s, game.rules.box, plans, random_bits_at(number + 2, turn))
            assert act in game._options
            game._advance(int(act), ())
        assert s.attacker < 0
        wins += s.victor == 0
    assert wins / battles == pytest.approx(plans["value"][3, 2, 1, 3], abs=4 * 0.5 / battles**0.5)


@pytest.mark.parametrize("names", [("cuervo", "random"), ("greedy", "cuervo")])
def test_the_simulator_plays_as_players_who_get_only_views(names):
    rules = Rules(variant=True)
    for number, row in enumerate(Duel(names, rules, 9, 32).rows(0, 3)):
        game = Game(9, number, rules)
        while not game.outcome:
            view, side = mover(game), game.to_move.side
            key = random_bits_at(stream_key(signed(9), number, PLAYER_LANE + side), len(game.moves))
            act = kernels.choose_action(
                workspace_for(view), rules.boxes, PLAYERS.index(names[side]), 32, key
            )
            game.play(decode_action(act, rules.card_ids))
        assert (game.outcome.winner.side, len(game.moves)) == (row.winner, row.decisions)


def test_players_choose_legally_with_any_deck():
    players = [player(name, seed=1, budget=32) for name in PLAYERS]
    for seed in range(8):
        for game in positions(seed, wild_rules(seed)):
            view = mover(game)
            assert all(each.choose(view) in view.legal_actions for each in players)


@pytest.mark.parametrize(
    ("rival", "games", "share"),
    [("random", 40, 0.9), pytest.param("greedy", 100, 0.65, marks=pytest.mark.slow)],
)
def test_the_rival_wins_with_either_house(rival, games, share):
    as_york = simulate(games, ("cuervo", rival), seed=1, workers=1).wins[0]
    as_lancaster = simulate(games, (rival, "cuervo"), seed=2, workers=1).wins[1]
    assert (as_york + as_lancaster) / (2 * games) >= share


def test_every_game_ends_and_threads_change_nothing():
    one, three = (simulate("20k", ("random", "random"), seed=3, workers=n) for n in (1, 3))
    assert sum(one.wins) == 20_000 and min(one.endings.values()) > 0
    assert one.to_dict() | {"seconds": 0} == three.to_dict() | {"seconds": 0}


def test_uncompiled_kernels_play_the_same_games():
    """Python also checks every index, which compiled code does not."""
    arguments = "cousins simulate --games 2 --players cuervo greedy --budget 2 --variant --seed 5"
    plain = python("-m", "cinco", *arguments.split(), "--json", NUMBA_DISABLE_JIT=1).stdout
    compiled = simulate(2, ("cuervo", "greedy"), rules=Rules(True), seed=5, budget=2).to_dict()
    assert json.loads(plain) | {"seconds": 0} == compiled | {"seconds": 0}


def test_the_judge_is_calibrated_on_games_it_has_not_seen():
    rows = Duel(("greedy", "greedy"), Rules(), 77, 1).rows(0, 8000, detailed=True)
    rows = rows[rows["rounds"] > 3]
    for weights in (load_weights(Rules()), fit_judge(Rules(), 8000)):
        chance = 1 / (1 + np.exp(-rows["standings"][:, 2] @ weights[2]))
        for band in (chance < 0.4, chance > 0.6):
            assert (rows["winner"][band] == 0).mean() == pytest.approx(
                chance[band].mean(), abs=0.05
            )


def test_the_guide_covers_every_option_of_every_phase():
    for game in positions(11):
        view = mover(game)
        options = hint(view, play_outs=8).options
        assert sorted(str(o.action) for o in options) == sorted(map(str, view.legal_actions))
        assert all(0 <= o.chance <= 1 and o.samples == 8 for o in options)
        assert all((o.hit is None) == (o.action.kind not in ("place", "remove")) for o in options)
        if view.attacker:
            assert sum(o.mix for o in options) == pytest.approx(1)


def test_the_guide_sees_a_win_in_one_move():
    game = fight((2, 0), cubes={"north": (2, 1), "central": (2, 1)})
    best = hint(mover(game)).options[0]
    assert (str(best.action), best.chance, best.error) == ("withdraw to south", 1, 0)


def test_play_outs_that_all_agree_still_have_an_error():
    views = [mover(game) for seed in range(4) for game in positions(seed)]
    options = [o for view in views if view.phase == "act" for o in hint(view, 8).options]
    unanimous = [option for option in options if option.chance in (0, 1)]
    assert unanimous
    # Wilson's interval for 8 of 8 reaches down by 0.3244.
    assert all(Z95 * option.error == pytest.approx(0.3244, abs=1e-4) for option in unanimous)


def test_the_rival_bluffs_and_doubts_as_often_as_the_guide_says():
    game, rival = fight((3, 3), (1, 2, 4), last=("st-albans", "bosworth")), player("cuervo", 5)
    for action in (None, "claim double 6"):
        if action:
            game.play(action)
        mix, bluff = battle_mix(mover(game))
        chosen = [rival.choose(mover(game)) for _ in range(1000)]
        assert 0 < bluff <= 1
        assert all(abs(chosen.count(a) / 1000 - often) < 0.065 for a, often in mix.items())


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: player("merlin"), "random, greedy, cuervo"),
        (lambda: player("cuervo", budget=0), "budget"),
        (lambda: player("greedy").choose(Game(1)), "Expected a view"),
        (lambda: player("greedy").choose(Game(1).view("lancaster")), "not Lancaster's turn"),
        (lambda: hint(finished(1).view("york")), "over"),
        (lambda: simulate(0), "number of games"),
        (lambda: simulate(1, "cuervo"), "two players"),
    ],
)
def test_bad_arguments_name_their_cause(ask, message):
    with pytest.raises(ValueError, match=message):
        ask()


def battle_views(seed, rounds):
    """York follows the guide's star in the battles of these rounds, and both withdraw by it."""
    game, greedy, told = Game(seed), player("greedy", seed), []
    while game.outcome is None:
        view = mover(game)
        if view.house == "york" and view.attacker and view.round in rounds:
            told.append(hint(view, 200))
            game.play(told[-1].options[0].action)
        elif view.phase == "withdraw":
            game.play(hint(view, 2).options[0].action)
        else:
            game.play(greedy.choose(view))
    return game, told


def guided_hints(seed):
    """Each view and hint of a whole game in which both houses follow the star."""
    game = Game(seed, rules=Rules(variant=seed % 2 == 1))
    while game.outcome is None:
        view = mover(game)
        advice = hint(view, 24, seed)
        yield view, advice
        game.play(advice.options[0].action)


@pytest.mark.parametrize("games", [1, pytest.param(12, marks=pytest.mark.slow)])
def test_the_star_is_the_likeliest_of_a_mix_of_moves_that_are_as_good(games):
    mixes = 0
    for seed in range(games):
        for view, advice in guided_hints(seed):
            star, *others = advice.options
            highest = max(option.chance for option in advice.options)
            assert [o.chance for o in others] == sorted((o.chance for o in others), reverse=True)
            if view.attacker is None:
                assert star.chance == highest and star.mix is None
                continue
            mixed = [option for option in advice.options if option.mix]
            assert star.mix == max(option.mix for option in mixed)
            assert sum(option.mix for option in mixed) == pytest.approx(1)
            assert all(option.chance >= highest - 0.005 for option in mixed)
            mixes += len(mixed) > 1

            estimates = battle_chances(view, 24, np.random.default_rng(seed)).mean(axis=1)
            shown = {option.action: option.chance for option in advice.options}
            assert [shown[action] for action in view.legal_actions] == estimates.tolist()
    assert mixes > games


@pytest.mark.slow
def test_in_the_last_battle_the_stars_chance_is_how_often_following_it_wins():
    games = [battle_views(seed, (5,)) for seed in range(500)]
    pairs = [
        (told[0].options[0].chance, game.outcome.winner == "york") for game, told in games if told
    ]
    said, won = np.array([pair for pair in pairs if 0 < pair[0] < 1]).T
    assert len(said) > 100
    for band in (said < 0.5, said >= 0.5):
        error = np.sqrt((said * (1 - said))[band].sum()) / band.sum()
        assert won[band].mean() == pytest.approx(said[band].mean(), abs=3 * error)
