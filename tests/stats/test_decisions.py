"""The questions put to the action-value table, against plain pandas on its lines."""

import numpy as np
import pandas as pd
import pytest

from cinco.stats import decisions, strength
from cinco.stats.estimates import where
from cinco.stats.situations import ASPECTS
from cinco.strategy.search.action_table import action_value_columns

CELL = {"face_up": "6+", "my_last": "discard", "rival_last": "discard", "seat": "starter"}


@pytest.fixture(scope="module")
def lines():
    return pd.DataFrame(action_value_columns())


@pytest.fixture(scope="module")
def cell(lines):
    same = {name: CELL[name] for name in ("face_up", "my_last", "rival_last")}
    return where(lines, hand="5 6+", rival_cards=2, starter=True, **same)


def mean(lines, column="value"):
    return np.average(lines[column], weights=lines["samples"])


def test_a_cells_moves_are_its_lines_merged(cell):
    moves = decisions.moves("5·6+", rival_cards=2, **CELL)
    assert moves["estimate"].is_monotonic_decreasing
    assert len(moves) == len(cell.groupby(["choice", "gives"])) > 5
    for move in moves.itertuples():
        own = where(cell, choice=move.move, gives=move.card)
        assert (move.estimate, move.samples) == pytest.approx((mean(own), own["samples"].sum()))
        assert 0 < move.error <= own["error"].max()


def test_the_matrix_shares_out_each_cell_that_was_met(cell):
    others = {name: value for name, value in CELL.items() if name != "face_up"}
    matrix = decisions.matrix(2, "face_up", rival_cards="2", **others)
    assert len(matrix) == 21 * 6
    shares = matrix[list(decisions.ACTIONS)].sum(axis=1)
    assert shares.tolist() == pytest.approx((matrix["samples"] > 0).astype(int).tolist(), abs=0.03)
    steal = where(matrix, hand="5·6+", face_up="6+")["steal"].item()
    assert steal == pytest.approx(mean(where(cell, choice="steal"), "mix"))


def test_a_steals_gain_is_against_the_favourite_other_move(cell):
    gains = decisions.steal_gain(hand="5·6+", rival_cards=2, **CELL).dropna()
    moves = [lines for move, lines in cell.groupby(["choice", "gives"]) if move[0] != "steal"]
    favourite = max(moves, key=lambda lines: lines["mix"] @ lines["samples"])
    assert gains[["rival_last", "rival_cards"]].to_numpy().tolist() == [["discard", "2"]]
    wanted = mean(where(cell, choice="steal")) - mean(favourite)
    assert gains["estimate"].item() == pytest.approx(wanted)


def test_a_call_is_worth_exactly_two():
    calls = where(decisions.two_or_five(), plan="two", hand=["1·4", "2·3"])
    assert calls["estimate"].tolist() == pytest.approx([2, 2])


def test_a_situation_never_met_gives_no_figures():
    never = {"my_last": "none", "rival_last": "pass", "rival_cards": "0"}
    assert decisions.moves("5·5·5", **never).empty
    assert decisions.steal_gain(**never)["estimate"].isna().all()
    assert decisions.two_or_five(**never)["estimate"].isna().all()
    assert not decisions.matrix(3, "seat", **never)["samples"].any()


@pytest.mark.parametrize("hand", ["1", "5·5·5", "6+·6+·6+"])
def test_each_cell_has_a_position_to_play(hand):
    for face_up in ASPECTS["face_up"]:
        position = decisions.example(hand, **{**CELL, "face_up": face_up, "rival_cards": "4+"})
        assert [min(rank, 6) for rank in position.hand] == [int(g[0]) for g in hand.split("·")]
        assert (min(position.face_up, 6), position.rival_cards) == (int(face_up[0]), 4)


def test_a_misspelt_situation_is_refused():
    with pytest.raises(ValueError, match="Unknown aspect 'colour'"):
        decisions.steal_gain(colour="red")
    with pytest.raises(ValueError, match="Unknown my_last 'stael'"):
        decisions.steal_gain(my_last="stael")


def test_the_arena_and_the_equities_are_zero_sum():
    nets = strength.arena().pivot(index="player", columns="rival", values="estimate").to_numpy()
    np.testing.assert_allclose(nets, -nets.T)
    chances = strength.equity().pivot(index="score", columns="rival_score", values="estimate")
    np.testing.assert_allclose(chances.to_numpy() + chances.to_numpy().T, 1)
    assert chances.loc[14, 0] > 0.5
