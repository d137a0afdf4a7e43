import json
import re
from dataclasses import replace

import numpy as np
import pytest

import cinco
from cinco.core.tables import load_table, read_table, save_table
from cinco.strategy.features.choices import decision_in
from cinco.strategy.features.encoding import encode
from cinco.strategy.players.files import strategy_in
from cinco.strategy.search.estimates import instant_estimates
from cinco.training import accuracy
from tests.processes import ROOT
from tests.strategy.playthrough import printed

HIS_LAST_NOTE = 11  # among the features of the group "own"
# A hint should give up about 0.025 points. One position's loss has a deviation of about 0.1, so the
# mean of 150 has a standard error of 0.008, and this allows three of those.
MOST_LOSS = 0.05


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


def test_instant_hints_are_reported_on_three_kinds_of_position():
    report = printed("calibrate", "--positions", "1", "--decisions", "0", "--deals", "0")
    assert re.findall(r"on the positions of (\w+)", report) == ["cuervo", "hints", "novice"]
    assert len(re.findall(r"given up by the first move +[\d.]+ .*\(1 cases\)", report)) == 3


def mean_loss(positions):
    """The points that the hint's first move gives up, over `positions` of each kind."""
    found = [accuracy.measure_accuracy(cinco.Rules(), s, positions, 7) for s in accuracy.SOURCES]
    return np.mean([each.loss.mean for each in found])


def estimate_with_the_best_two_swapped(view, knowledge):
    estimates = instant_estimates(view, knowledge)
    best_two = np.argsort(-estimates.values)[:2]
    chances = estimates.chances.copy()
    chances[best_two] = chances[best_two[::-1]]
    return replace(estimates, chances=chances)


@pytest.mark.slow
def test_instant_hints_give_up_little_and_a_worse_hint_would_be_caught(monkeypatch):
    monkeypatch.setattr(accuracy, "_BELIEFS_A_POSITION", 1)  # only the moves are judged here
    assert mean_loss(50) < MOST_LOSS
    monkeypatch.setattr(accuracy, "instant_estimates", estimate_with_the_best_two_swapped)
    assert mean_loss(10) > MOST_LOSS


def test_a_better_first_move_is_found_for_a_player_that_has_holes(tmp_path):
    table = read_table(ROOT / "tests/samples/strategy-1.npz")
    # The input that says "he has not moved yet" is scrambled, and with it the first move alone.
    deal, inputs = cinco.Deal(0), np.zeros(64, np.int32)
    starts = strategy_in(table).policy.network.starts
    encode(inputs, starts, decision_in(deal.view(deal.starter)), None)
    weights = table["weights"].copy()
    weights[inputs[HIS_LAST_NOTE]] = np.random.default_rng(0).integers(0, 3000, weights.shape[1])
    path = save_table("holed", {**table.arrays, "weights": weights}, tmp_path, **table.provenance)
    found = json.loads(printed("exploit", str(path), "--openings", "30", "--json"))
    assert found["most"] >= found["net"] > 0.1
