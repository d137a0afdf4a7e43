import pickle
from itertools import pairwise

import pytest

import cinco
from cinco.engine.state import CALL, DISCARD, DRAW, PASS, REFILL, Act
from cinco.strategy.arena.duel import Duel
from cinco.strategy.arena.edges import edge
from cinco.strategy.player import LEVELS, PLAYERS
from tests.strategy.playthrough import BOTH_RULES, decisions


@pytest.mark.parametrize("rules", BOTH_RULES)
@pytest.mark.parametrize("name", PLAYERS)
def test_a_player_acts_legally_against_anyone(name, rules):
    for rival in ("random", "hoarder", "staller"):
        assert sum(1 for _ in decisions((name, rival), 8, rules)) > 8  # `play` refuses the illegal


@pytest.mark.parametrize("name", PLAYERS)
def test_unseen_cards_change_neither_a_seeded_choice_nor_a_hint(name):
    deals = [
        cinco.Deal.arrange(hands=([1, 3, 9], rivals), centre=(left, 2, 12), seed=left)
        for rivals, left in [([5, 7], 1), ([2, 3], 5), ([11, 11], 8)]
    ]
    for seed in range(10):
        assert len({cinco.player(name, seed).choose(deal.view(0)) for deal in deals}) == 1
    assert len({cinco.hint(deal.view(0), 50, seed=1).actions for deal in deals}) == 1


def test_a_player_owns_its_generator():
    view = cinco.Deal(3).view(cinco.Deal(3).starter)
    players = [cinco.player("random", seed) for seed in (1, 1, 2)]
    runs = [[player.choose(view) for _ in range(30)] for player in players]
    assert runs[0] == runs[1] != runs[2]


def test_mistakes_are_named():
    deal = cinco.Deal(1)
    with pytest.raises(ValueError, match="Unknown player 'raven'"):
        cinco.player("raven")
    with pytest.raises(ValueError, match="is to move"):
        cinco.player("cuervo").choose(deal.view(1 - deal.starter))
    with pytest.raises(ValueError, match="Expected a View"):
        cinco.player("cuervo").choose(deal)
    with pytest.raises(ValueError, match="already over"):
        cinco.player("cuervo").choose(deal.view(deal.starter), score=(15, 3))


@pytest.mark.parametrize("rules", BOTH_RULES)
def test_each_level_is_weaker_than_the_next(rules):
    for weaker, stronger in pairwise(LEVELS):
        assert edge(stronger, weaker, rules, 200_000, 1).interval[0] > 0


def test_el_cuervo_takes_three_points_a_deal_from_random():
    assert edge("cuervo", "random", cinco.Rules(), 200_000, 1).interval[0] >= 3.0


def test_el_cuervo_takes_a_tenth_of_a_point_from_the_simple_table():
    assert edge("cuervo", "regular", cinco.Rules(), 400_000, 1).interval[0] >= 0.1


def test_python_and_the_kernel_play_the_same_cuervo():
    turns = sum(1 for _ in decisions(("cuervo", "cuervo"), 2000)) / 2000
    rows = Duel(("cuervo", "cuervo"), cinco.Rules(), 1).rows(0, 100_000)
    assert turns == pytest.approx(rows["turns"].mean(), abs=4 * rows["turns"].std() / 2000**0.5)


def test_a_sure_win_of_the_game_is_always_called():
    view = cinco.Deal.arrange(hands=([2, 3], [9] * 4), centre=(7, 5, 8)).view(0)
    cuervo = cinco.player("cuervo", 1)
    assert {cuervo.choose(view, score=(13, 2)).kind for _ in range(200)} == {"call"}


def test_swapped_seats_exchange_the_cards():
    duel = Duel(("greedy", "greedy"), cinco.Rules(), 5)
    plain, swapped = duel.rows(0, 500), Duel(duel.players, duel.rules, 5, swapped=True).rows(0, 500)
    assert (plain["hand_a"] == swapped["hand_b"]).all()
    assert (plain["points_a"] == swapped["points_b"]).all()
    assert (pickle.loads(pickle.dumps(duel)).rows(100, 500) == plain[100:]).all()


def test_late_positions_reach_approximations():
    rows = Duel(("cuervo", "cuervo"), cinco.Rules(), 1, "late").rows(0, 2000)
    assert set(rows["first_deck"]) == set(range(1, 11))
    assert (rows["deck"] == 0).mean() > 0.2


def drawer(sight, word):
    for kind in (CALL, REFILL, DRAW):
        if sight.legal >> kind & 1:
            return Act(kind, 0, 0)
    return Act(PASS, 0, 0)


def cheat(sight, word):
    return Act(DISCARD, sight.face_up, 0)


@pytest.mark.slow
def test_a_compiled_player_plays_and_cannot_cheat():
    rows = Duel((drawer, "greedy"), cinco.Rules(), 1).rows(0, 1000)
    assert rows["points_b"].sum() > 10 * rows["points_a"].sum()
    with pytest.raises(cinco.IllegalAction, match="deal 0"):
        Duel((cheat, "greedy"), cinco.Rules(), 1).rows(0, 10)
