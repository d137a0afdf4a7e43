import json
import re

import numpy as np
import pytest

import cinco
from cinco.core.tables import load_table, read_table, save_table
from cinco.strategy.features.choices import decision_in
from cinco.strategy.features.encoding import encode
from cinco.strategy.players.files import strategy_in
from tests.processes import ROOT
from tests.strategy.playthrough import printed

HIS_LAST_NOTE = 11  # among the features of the group "own"


@pytest.mark.slow
def test_calibration_is_measured_and_saved(home):
    folder = str(home / "tables")
    report = printed("calibrate", "--decisions", "1500", "--deals", "40", "--out", folder)
    table = load_table("calibration-own_turn")
    cases, forecast, happened = table["cases"], table["forecast"], table["happened"]
    assert "Following the hints" in report and cases[:2].sum(axis=1).tolist() == [1500, 1500]
    assert len(cases) == 4 and cases[2:].any(axis=1).all()  # his replies and his hands too
    # Forecasts that are bold, and borne out in each tenth.
    assert cases[0, :3].sum() > 60 and cases[0, 7:].sum() > 60 and cases[1, 3:].sum() > 30
    chance = np.sqrt(forecast * (1 - forecast) * cases)
    assert (abs(forecast - happened) * cases <= 4 * chance + 1).all()


def test_instant_hints_are_judged_on_three_kinds_of_position():
    report = printed("calibrate", "--positions", "2", "--decisions", "0", "--deals", "0")
    losses = re.findall(r"given up by the first move +([\d.]+)", report)
    assert len(losses) == 3 and all(float(loss) < 0.3 for loss in losses)


def test_a_better_first_move_is_found_for_a_player_that_has_holes(tmp_path):
    table = read_table(ROOT / "tests/samples/strategy-1.npz")
    # The input that says "he has not moved yet" is scrambled, and with it the first move alone.
    deal, inputs = cinco.Deal(0), np.zeros(64, np.int32)
    starts = strategy_in(table).policy.network.starts
    encode(inputs, starts, decision_in(deal.view(deal.starter)), None)
    weights = table["weights"].copy()
    weights[inputs[HIS_LAST_NOTE]] = np.random.default_rng(0).integers(0, 3000, weights.shape[1])
    path = save_table("holed", {**table.arrays, "weights": weights}, tmp_path, **table.provenance)
    found = json.loads(printed("exploit", str(path), "--openings", "12", "--json"))
    assert found["most"] >= found["net"] > 0.1
