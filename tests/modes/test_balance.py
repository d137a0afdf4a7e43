"""Training in the modes, and what the shipped networks make of the cards and the ladder."""

import hashlib
import json
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import binom

import cinco
from cinco.core.tables import TableError, load_table, save_table
from cinco.strategy.arena.duel import Duel
from cinco.strategy.arena.equity import games_won_by
from cinco.training.balance import NAMES, strategies_identity
from tests.modes.playing import STANDARD
from tests.strategy.playthrough import printed


def test_the_shipped_figures_are_of_the_shipped_players_and_meet_the_aims():
    table = load_table("balance")
    assert table.provenance["identity"] == strategies_identity()
    assert {name: table.provenance[name] for name in NAMES} == NAMES
    assert all(0.4 <= share <= 0.6 for share, _ in table["extra_games"])
    assert all(share >= 0.2 for share, _ in table["extra_used"])
    traditional, *others = table["mode_turns"][:, 0]
    assert all(1 / 1.5 < turns / traditional < 1.5 for turns in others)
    traditional, *others = table["mode_starter_net"][:, 0]
    assert max(others) <= traditional
    for (lower, error), (higher, its_error) in pairwise(table["ladder_games"]):
        assert higher - lower > 3 * np.hypot(error, its_error)


@pytest.mark.slow
def test_a_fresh_measurement_agrees_with_the_shipped_one(home):
    shipped, folder = load_table("balance"), str(home / "tables")
    found = json.loads(
        printed("balance", "--deals", "3k", "--seed", "8", "--json", "--out", folder)
    )
    for name, figures in shipped.arrays.items():
        fresh = np.array(found[name])
        assert (abs(fresh[:, 0] - figures[:, 0]) < 5 * fresh[:, 1]).all(), name
        assert (load_table("balance")[name] == fresh).all()
    assert "padlock" in printed("balance", "--deals", "20")


def test_games_are_worked_out_from_deals():
    # Two points a deal, so a game to 15 goes to whoever first wins 8: the best of 15.
    share, error = games_won_by(np.array([0, 4000, 0, 0, 0, 6000, 0]))
    assert share == pytest.approx(binom.sf(7, 15, 0.6)) and 0 < error < 0.02


def test_a_network_of_another_catalogue_is_refused():
    shipped = load_table("cuervo-standard")
    save_table("cuervo-standard", shipped.arrays, **{**shipped.provenance, "extras": ["spyglass"]})
    with pytest.raises(TableError, match="other cards"):
        cinco.player("cuervo").choose((deal := cinco.Deal(1, rules=STANDARD)).view(deal.to_move))


def test_the_traditional_mode_deals_and_plays_as_it_did_without_the_others():
    digest = hashlib.sha256()
    for call in ("own_turn", "at_once"):
        rows = Duel(("random", "greedy"), cinco.Rules(call), 1).rows(0, 20_000)
        pinned = [name for name in rows.dtype.names if name != "moves"]
        digest.update(repr(rows[pinned].tolist()).encode())
    assert digest.hexdigest()[:16] == "6254f7ee45c3eb99"
