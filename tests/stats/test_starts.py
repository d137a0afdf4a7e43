"""From a line or a position, the rival holds what he really would."""

import numpy as np
import pytest

import cinco
from cinco import Line, Position
from cinco.core.bits import lowest_bit, lowest_index
from cinco.engine.state import DISCARD, REPLACE, Act
from cinco.stats import rows
from cinco.strategy.search.rival_range import rival_hands

LINE = (
    "deal 2 5 10 / up 2: he swaps 11, I discard 10 / up 10: he discards 8, I swap 5 for 5 left"
    " / up 11: he swaps left, I draw 7 / up 6: he discards 11"
)
POSITION = "hand 3 9 / up 7 / rival 1 / discards 12 8 10 / last draw discard / second"
HIS_TURN = "deal 2 5 10 / up 2: he swaps 11, I discard 10 / up 10"


def hasty(view):
    return view.legal_actions[-1]


def lowest(seen, bits):
    kind = lowest_index(seen.legal)
    return Act(kind, lowest_bit(seen.hand) if kind in (REPLACE, DISCARD) else 0, 0)


@pytest.mark.parametrize(
    ("mine", "deals"),
    [("cuervo", 5000), (hasty, 150), pytest.param(lowest, 5000, marks=pytest.mark.slow)],
)
@pytest.mark.parametrize("start", [Line.parse(LINE), Position.parse(POSITION)], ids=type)
def test_his_hand_is_drawn_from_his_range(mine, deals, start, tmp_path):
    cinco.simulate(deals, (mine, "greedy"), start=start, seed=1, out=tmp_path, moves=True)
    first = rows.moves(tmp_path).query("move == 0")
    view = start.view()
    assert (
        set(first.seat) == {0} and set(first.turn) == {0} and set(first.rival_last) == {"discard"}
    )
    assert set(first.hand) == {" ".join(str(card.rank) for card in view.hand)}
    five = dict(rival_hands(view))[(5,)]
    assert five > 0.25  # at random it would be under 0.1
    margin = 0.03 + 4 * np.sqrt(five * (1 - five) / deals)
    assert (first.rival_hand == "5").mean() == pytest.approx(five, abs=margin)


@pytest.mark.parametrize("mine", ["cuervo", hasty])
def test_a_line_may_stop_on_his_turn(mine, tmp_path):
    found = cinco.simulate(30, (mine, "cuervo"), start=HIS_TURN, seed=1, out=tmp_path, moves=True)
    first = rows.moves(tmp_path).query("move == 0")
    assert set(zip(first.seat, first.rival_hand, first.face_up, strict=True)) == {(1, "2 5", 10)}
    assert all("2" in hand.split() for hand in first.hand) and "replace" not in set(first.kind)
    assert set(rows.deals(tmp_path).hand_a) == {"2 5"} and Line.parse(found.start).awaits == "rival"


@pytest.mark.parametrize("mine", ["greedy", hasty])
def test_a_line_brings_its_rules_and_score_and_may_stop_at_an_offered_call(mine):
    line = "deal 1 4 9 / at_once / sum five 3 / score 12 14 / up 7: I discard 9"
    caller = mine if mine == "greedy" else lambda view: cinco.Action("call")
    found = cinco.simulate(20, (caller, "random"), start=line, seed=1)
    assert (found.points, found.games_won, found.turns) == ((60, 0), (20, 0), 20)


def test_the_result_is_the_hints_and_the_same_on_any_workers():
    one, three = (cinco.simulate(10_001, start=LINE, seed=1, workers=n) for n in (1, 3))
    assert (one.points, one.turns) == (three.points, three.turns)
    best = cinco.hint(Line.parse(LINE).view()).actions[0]
    assert one.net == pytest.approx(best.value, abs=0.3)
