import json
import re
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from cinco.cli import app, main
from cinco.core.tables import load_table
from cinco.cousins import Rules, load_deck, simulate
from cinco.cousins.game.cards import REGIONS, Effect
from cinco.cousins.stats import study


def run(*arguments):
    result = CliRunner().invoke(app, ["cousins", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_simulate_prints_one_object_or_a_report():
    arguments = ("simulate", "--games", "1k", "--players", "Greedy", "random", "--seed", 4)
    figures = json.loads(run(*arguments, "--json"))
    assert figures["games"] == sum(figures["wins"]) == sum(figures["endings"].values()) == 1000
    assert figures["wins"][0] > 900 and figures["decisions"] > 10_000 and figures["seconds"] > 0
    assert f"{figures['decisions']:,} decisions" in run(*arguments)


def test_the_budget_is_a_count_as_people_type_it():
    assert json.loads(run("simulate", "--games", 1, "--budget", "0.1k", "--json"))["budget"] == 100


def test_the_printed_deck_can_be_changed_and_played(tmp_path):
    deck = tmp_path / "mine.toml"
    deck.write_text(re.sub(r"(troops = .*lancaster = )\d", r"\g<1>0", run("cards")), "utf-8")
    assert "sound" in run("cards", "--deck", deck)
    arguments = ("--games", 1000, "--players", "greedy", "greedy", "--seed", 1, "--json")
    assert json.loads(run("simulate", *arguments, "--deck", deck, "--variant"))["wins"][0] > 600


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cousins simulate --games 0", "number of games"),
        ("cousins simulate --games 1 --players cuervo henry", "Unknown player 'henry'"),
        ("cousins simulate --games 1 --deck missing.toml", "missing.toml"),
        (
            "cousins simulate --games 1 --deck bad.toml",
            "bad.toml: [[battle]] 1 (Towton): field 'points'",
        ),
        ("play --no-browser --deck bad.toml", "bad.toml: [[battle]] 1 (Towton)"),
    ],
)
def test_a_mistake_is_one_message(arguments, message, tmp_path, monkeypatch, capsys):
    (tmp_path / "bad.toml").write_text('[[battle]]\nname = "Towton"', encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["cinco", *arguments.split()])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert message in capsys.readouterr().err


def test_a_rebuilt_study_takes_the_shipped_ones_place():
    run("study", "--games", 4, "--workers", 1)
    assert study.endings()["samples"].tolist() == [4] * 6
    assert study.lengths()["estimate"].sum() == pytest.approx(1)


def test_the_shipped_study_is_of_the_shipped_deck_and_finds_it_balanced():
    table = load_table(study.TABLE)
    one = simulate(1, ("greedy", "greedy"), seed=table.provenance["seed"], workers=1)
    assert table.provenance["identity"] == one.duel.identity, "Run `cinco cousins study` again."
    assert table.provenance["samples"] >= 4000
    assert 0.47 <= study.endings().query("house == 'york'")["estimate"].sum() <= 0.53


def test_the_study_finds_a_card_that_was_made_too_good():
    deck = load_deck()
    gift = replace(deck.events[0], points=3, main=(Effect("rival", REGIONS, ("supply",), 4),) * 3)
    rules = Rules(deck=replace(deck, events=(gift, *deck.events[1:])))
    games = simulate(3000, ("greedy", "greedy"), rules=rules, seed=1, detailed=True)
    assert study.card_worth(games)["card"][0] == gift.name()


def test_holding_any_region_goes_with_winning():
    assert (study.region_worth()["lower"] > 0.5).all()


def test_the_battles_frames():
    odds = study.battle_odds(1, 2).set_index(["attackers", "defenders"])["chance"].unstack()
    assert (odds.diff().iloc[1:] > 0).all(axis=None)
    habits = study.bluffing(3, 3).set_index(["habit", "dice"])["chance"]
    assert habits["bluff", "3"] > habits["bluff", "6·6·6"] == 0
    with pytest.raises(ValueError, match="troops"):
        study.bluffing(0, 3)


def test_winning_every_game_leaves_an_interval():
    arguments = ("simulate", "--games", 500, "--players", "greedy", "random", "--seed", 1)
    figures = json.loads(run(*arguments, "--json"))
    assert figures["wins"] == [500, 0]
    assert figures["york_share_interval"] == pytest.approx([0.99238, 1], abs=1e-5)
    assert "100.0%  (99.2% to 100.0%)" in run(*arguments)

    games = simulate(500, ("greedy", "random"), seed=1, detailed=True, workers=1)
    never = study.endings(games).query("house == 'lancaster'")
    assert never["lower"].tolist() == [0] * 3
    assert never["upper"].tolist() == pytest.approx([0.00762] * 3, abs=1e-5)
    for frame in (study.lengths(games), study.region_worth(games).dropna()):
        assert ((frame["lower"] >= 0) & (frame["upper"] <= 1)).all()
        assert (frame["lower"] < frame["upper"]).all()
