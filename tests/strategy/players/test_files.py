"""Strategy files of each layout, and the bounds that keep kernels inside their arrays."""

import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import cinco
from cinco.core.tables import TableError, read_table, save_table, tables_folder
from cinco.strategy.arena.duel import Duel
from cinco.strategy.arena.equity import match_equity
from cinco.strategy.features import encoding
from cinco.strategy.players.files import STRATEGY_LAYOUT, save_strategy, strategy_in, table_of
from tests.modes.playing import MODES
from tests.processes import ROOT
from tests.strategy.playthrough import BOTH_RULES

RULES = cinco.Rules()
MADE = {"seed": 1, "command": "", "samples": 1}


def played():
    run = cinco.simulate(3000, ("cuervo", "cuervo"), seed=1)
    return [*run.points, run.turns]


def install(sample):
    tables_folder().mkdir(parents=True)
    return shutil.copy(ROOT / "tests/samples" / sample, tables_folder() / "cuervo-own_turn.npz")


def test_a_strategy_of_layout_1_is_upgraded_on_reading_and_plays_the_same_once_saved_anew():
    results = [3318, 3346, 43643]
    strategy = strategy_in(read_table(install("strategy-1.npz")))
    view = cinco.Position.parse("hand 2 9 / up 4").view()
    hint = cinco.hint(view)
    assert played() == results
    save_strategy(RULES, strategy, {}, None, **MADE)
    assert table_of("cuervo", RULES).provenance["layout"] == 2
    assert played() == results and cinco.hint(view) == hint


def test_a_strategy_of_layout_2_plays_as_it_did():
    install("strategy-2.npz")
    assert played() == [3048, 3130, 45538]


@pytest.mark.parametrize(
    "change",
    [
        {"widths": (128,)},
        {"widths": (64, 64)},
        {"widths": (0,)},
        {"unit": 0},
        {"parts": (("own", 6668), ("unused", 7508), ("outputs", 29))},
        {"parts": (("own", 6667), ("unused", 7508), ("outputs", 30))},
        {"parts": (("weather", 14175), ("outputs", 30))},
        {"parts": (("own", 6668), ("rivals_hand", 2092), ("unused", 5415), ("outputs", 30))},
    ],
)
def test_a_strategy_whose_shape_is_wrong_or_cheats_never_reaches_a_kernel(change):
    strategy = strategy_in(read_table(ROOT / "tests/samples/strategy-1.npz"))
    policy = strategy.policy._replace(shape=replace(strategy.policy.shape, **change))
    save_strategy(RULES, strategy._replace(policy=policy), {}, None, **MADE)
    with pytest.raises(TableError, match="not laid out"):
        Duel(("cuervo", "random"), RULES, 1).rows(0, 1)


@pytest.mark.parametrize("layout", [1, 2, 3, None])
def test_weights_of_another_size_or_layout_are_refused(layout):
    arrays = {"weights": np.zeros((10, 64), np.int16)}
    save_table("cuervo-own_turn", arrays, rules="own_turn", layout=layout, **MADE)
    with pytest.raises(TableError, match="not laid out"):
        Duel(("cuervo", "random"), RULES, 1).rows(0, 1)


def test_an_action_table_with_the_layout_of_a_strategy_is_refused():
    arrays = table_of("values", RULES).arrays
    save_table("values-own_turn", arrays, rules="own_turn", layout=STRATEGY_LAYOUT, **MADE)
    with pytest.raises(TableError, match="not laid out"):
        Duel(("regular", "random"), RULES, 1).rows(0, 1)
    with pytest.raises(TableError, match="not laid out"):
        match_equity(RULES)


@pytest.mark.parametrize("rules", [*BOTH_RULES, *MODES], ids=str)
def test_no_view_can_overflow_el_cuervos_first_layer_or_his_logits(rules):
    rows, shape = strategy_in(table_of("cuervo", rules)).policy
    parts = {name: rows[span].reshape(-1, width).astype(int) for name, span, width in shape.spans()}
    features = [
        parts[name][low:high]
        for name in shape.groups
        for low, high in pairwise(np.cumsum([0, *encoding.FEATURE_SIZES[name]]))
    ]
    assert sum(abs(feature).max(axis=0) for feature in features).max() < 2**15
    greatest = sum(feature.max(axis=0) for feature in features).clip(min=0)
    if len(shape.widths) > 1:
        greatest = np.full(shape.widths[-1], 2**15)
    assert (abs(parts["outputs"]) * greatest).reshape(-1, 64).sum(axis=1).max() < 2**31
