"""Any start, and a row for each move."""

import shutil
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import pytest

import cinco
from cinco import Position, Rules
from cinco.stats import rows

SAMPLES = Path(__file__).parent.parent / "samples"
PLAYERS = ("greedy", "random")


def cards(written):
    return sorted(map(int, written.split()))


def hasty(view):
    return view.legal_actions[-1]


@pytest.mark.parametrize("players", [PLAYERS, (hasty, "greedy")], ids=["compiled", "python"])
@pytest.mark.parametrize("rules", [Rules(), Rules("at_once", deck=40)], ids=str)
def test_the_moves_lead_from_each_first_hand_to_its_last(players, rules, tmp_path):
    found = cinco.simulate(60, players, rules=rules, seed=2, out=tmp_path, moves=True)
    deals, moves = rows.deals(tmp_path), rows.moves(tmp_path)
    assert len(pd.read_parquet(next(tmp_path.glob("*.parquet")))) == len(deals) == found.deals
    for deal in deals.itertuples():
        hands = [cards(deal.hand_a), cards(deal.hand_b)]
        own = moves[moves["deal"] == deal.deal]
        for move in own.itertuples():
            mine, theirs = hands[move.seat], hands[1 - move.seat]
            assert (cards(move.hand), cards(move.rival_hand)) == (sorted(mine), sorted(theirs))
            for card in cards(move.gave):
                mine.remove(card)
            mine += cards(move.got)
            if move.kind == "steal":
                theirs.remove(int(move.got))
        assert (sum(hands[0]), sum(hands[1])) == (deal.sum_a, deal.sum_b)
        assert (own["seat"].iloc[0], own["turn"].max() + 1) == (deal.starter, deal.turns)


@pytest.mark.parametrize("players", [PLAYERS, (hasty, "greedy")], ids=["compiled", "python"])
def test_a_holds_the_position_and_moves_first(players, tmp_path):
    start = Position.parse("hand 5 9 / up 7 / rival 2 / known 4 / last pass draw / second")
    cinco.simulate(200, players, start=start, seed=1, out=tmp_path, moves=True)
    first = rows.moves(tmp_path).query("move == 0")
    assert set(zip(first.seat, first.hand, first.face_up, strict=True)) == {(0, "5 9", 7)}
    assert all(4 in cards(hand) and len(cards(hand)) == 2 for hand in first.rival_hand)
    assert first.rival_hand.nunique() > 8 and "pass" not in set(first.kind)


def test_a_start_may_be_a_text_and_brings_its_rules():
    assert cinco.simulate(50, PLAYERS, start="hand 5 / up 7 / lone five 9").points == (450, 0)
    with pytest.raises(ValueError, match="The position is under"):
        start = Position((5,), 7, rules=Rules(deck=40))
        cinco.simulate(50, PLAYERS, start=start, rules=Rules(lone_five=2))


def test_a_resumed_run_has_the_moves_of_an_unbroken_one(tmp_path):
    asked = {"seed": 3, "moves": True}
    cinco.simulate(9000, PLAYERS, out=tmp_path / "whole", **asked)
    for deals in (5000, 9000):
        cinco.simulate(deals, PLAYERS, out=tmp_path / "parts", checkpoint=tmp_path / "c", **asked)
    whole = rows.moves(tmp_path / "whole")
    pd.testing.assert_frame_equal(rows.moves(tmp_path / "parts"), whole)
    on_dask = rows.moves(tmp_path / "parts", dask=True)
    assert on_dask["sum"].sum().compute(scheduler="synchronous") == whole["sum"].sum()


def test_what_is_missing_is_named(tmp_path):
    with pytest.raises(ValueError, match="name one with out"):
        cinco.simulate(1, PLAYERS, moves=True)
    cinco.simulate(1, PLAYERS, out=tmp_path)
    with pytest.raises(ValueError, match="only with --moves"):
        rows.moves(tmp_path)


def test_other_readers_find_the_deals_alone(tmp_path):
    cinco.simulate(20, PLAYERS, seed=1, out=tmp_path, moves=True)
    on_dask = dd.read_parquet(tmp_path).compute(scheduler="synchronous")
    assert list(pd.read_parquet(tmp_path)["deal"]) == list(on_dask["deal"]) == list(range(20))
    moves = len(rows.moves(tmp_path))
    assert (
        len(pd.read_parquet(tmp_path / "_moves")) == len(rows.moves(tmp_path / "_moves")) == moves
    )
    assert len(dd.read_parquet(tmp_path / "_moves/*").compute(scheduler="synchronous")) == moves


@pytest.mark.parametrize("players", [PLAYERS, (hasty, "greedy")], ids=["compiled", "python"])
@pytest.mark.parametrize("start", ["opening", "hand 5 9 / up 7 / last pass draw / second"])
def test_a_move_has_the_rivals_previous_action_and_the_deals_result(players, start, tmp_path):
    asked = {"rules": Rules("at_once"), "seed": 1, "start": start}
    cinco.simulate(40, players, out=tmp_path, moves=True, **asked)
    deals = rows.deals(tmp_path).set_index("deal")
    for number, moves in rows.moves(tmp_path).groupby("deal"):
        deal = deals.loc[number]
        points = (deal.points_a, deal.points_b)
        last = [None, None] if start == "opening" else ["pass", "draw"]
        for move in moves.itertuples():
            assert (None if pd.isna(move.rival_last) else move.rival_last) == last[1 - move.seat]
            assert (move.ending, move.net) == (
                deal.ending,
                points[move.seat] - points[1 - move.seat],
            )
            if move.kind != "done":
                last[move.seat] = move.kind


@pytest.mark.parametrize(
    ("deals", "moves", "subfolder"),
    [("deals-1.parquet", "moves-1.parquet", "moves"), ("deals-2.parquet", "moves-2.pqt", "_moves")],
)
def test_the_stored_samples_open(deals, moves, subfolder, tmp_path):
    (tmp_path / subfolder).mkdir()
    shutil.copy(SAMPLES / deals, tmp_path)
    shutil.copy(SAMPLES / moves, tmp_path / subfolder)
    assert {len(cards(hand)) for hand in rows.deals(tmp_path)["hand_a"]} == {3}
    moves = rows.moves(tmp_path)
    assert moves["sum"].tolist() == [sum(cards(hand)) for hand in moves["hand"]] != []
