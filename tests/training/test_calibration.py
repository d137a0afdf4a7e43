import numpy as np

from cinco.core.tables import load_table
from tests.strategy.playthrough import printed


def test_calibration_is_measured_and_saved(home):
    folder = str(home / "tables")
    report = printed("calibrate", "--decisions", "1500", "--deals", "40", "--out", folder)
    table = load_table("calibration-own_turn")
    cases, forecast, happened = table["cases"], table["forecast"], table["happened"]
    assert "Following the hints" in report and cases.sum(axis=1).tolist() == [1500, 1500]
    # Forecasts that are bold, and borne out in each tenth.
    assert cases[0, :3].sum() > 60 and cases[0, 7:].sum() > 60 and cases[1, 3:].sum() > 30
    chance = np.sqrt(forecast * (1 - forecast) * cases)
    assert (abs(forecast - happened) * cases <= 4 * chance + 1).all()
