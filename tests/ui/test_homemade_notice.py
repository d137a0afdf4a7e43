"""Every page says so when it plays by a table of the user's own."""

import shutil

from cinco.core.tables import tables_folder
from tests.processes import ROOT
from tests.tabs import Tab
from tests.ui.bare_page import Bare


def notices(tab):
    return [arrival["text"] for arrival in tab.received if arrival["type"] == "notice"]


def test_a_page_is_told_of_a_home_made_strategy_and_of_nothing_otherwise():
    assert notices(Tab(Bare)) == []
    tables_folder().mkdir(parents=True)
    shutil.copy(ROOT / "tests/samples/strategy-1.npz", tables_folder() / "cuervo-own_turn.npz")
    (notice,) = notices(Tab(Bare))
    assert "cinco tables --reset" in notice
