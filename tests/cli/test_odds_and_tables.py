import json
import shlex
import sys

import pytest

from cinco.cli import main
from cinco.core.tables import SHIPPED_FOLDER, load_table, read_table
from cinco.stats import openings
from cinco.stats.estimates import where
from tests.processes import python


@pytest.fixture
def cinco(monkeypatch, capsys):
    def run(line, code=0):
        monkeypatch.setattr(sys, "argv", ["cinco", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == code, printed.err
        return printed.err if code else printed.out

    return run


def test_odds_prints_the_exact_counts_and_the_starters_edge(cinco):
    printed = cinco("odds")
    edge = where(openings.by_seat(), seat="starter", measure="net").iloc[0]
    for figure in ("17,296", "4,052", "3/47", f"{edge.estimate:+.3f} ± {edge.error:.3f}"):
        assert figure in printed


def test_odds_as_json_holds_every_hand(cinco):
    odds = json.loads(cinco("odds --json --call At-Once"))
    assert sum(odds["sums"].values()) == sum(odds["fewest_actions"].values()) == odds["hands"]
    assert odds["chances"]["redeal"]["fraction"] == "3/1081"
    assert len(odds["by_hand"]) == 2 * 362 and odds["table"]["rules"] == "at_once"
    assert sum(hand["samples"] for hand in odds["by_hand"]) == 2 * odds["table"]["samples"]
    first = where(
        openings.by_hand("at_once"), low=1, middle=1, high=1, seat="second", measure="win"
    )
    assert odds["by_hand"][0]["win_error"] == pytest.approx(first["error"].item())


def test_a_hand_is_read_however_it_is_typed(cinco):
    assert cinco("odds --hand 'REY, as y 4 de oros'") == cinco("odds --hand 1-4-12")


def test_a_rebuilt_table_is_used_and_its_command_makes_it_again(cinco, tmp_path):
    cinco("tables --only Opening --call own_turn --deals 1k --seed 9")
    table = load_table("opening-own_turn")
    assert json.loads(cinco("odds --json"))["table"]["samples"] == 1000
    assert "no deals" in cinco("odds --hand '12 12 12'") + cinco("odds --hand '7 7 7'")
    assert load_table("opening-at_once").path.parent == SHIPPED_FOLDER
    again = table.provenance["command"].removeprefix("cinco ")
    cinco(f"{again} --out '{tmp_path}' --checkpoint '{tmp_path / 'kept'}'")
    assert (tmp_path / table.path.name).read_bytes() == table.path.read_bytes()
    assert any((tmp_path / "kept").iterdir())


@pytest.mark.slow
def test_tables_rebuilds_every_family(cinco, tmp_path):
    paths = cinco(f"tables --call at_once --deals 3000 --out '{tmp_path}'").splitlines()
    assert sorted(paths) == sorted(map(str, tmp_path.iterdir())) and len(paths) == 5
    assert len({read_table(path).provenance["identity"] for path in tmp_path.iterdir()}) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("odds --hand '1 2 7 8'", "has 3 cards"),
        ("odds --hand '1 2 2'", "dealt again"),
        ("odds --hand '1 2 13'", "not a card"),
        ("odds --call soon", "Unknown call rule"),
        ("tables --only openings", "Unknown table"),
        ("tables --deals 0", "number of deals"),
        ("tables --seed -1", "seed"),
        (f"tables --out '{__file__}'", "Cannot write"),
        (f"notebooks '{__file__}'", "is a file"),
    ],
)
def test_a_mistake_gets_one_message(cinco, line, cause):
    assert cause in cinco(line, code=2)


def test_notebooks_are_copied_and_never_overwritten(cinco, tmp_path):
    assert cinco(f"notebooks '{tmp_path}'").count("Copied") == 14
    edited, lost, *_ = sorted(tmp_path.glob("*/*.ipynb"))
    edited.write_text("mine")
    lost.unlink()
    assert cinco(f"notebooks '{tmp_path}'").count("Copied") == 1
    assert edited.read_text() == "mine" and json.loads(lost.read_bytes())["cells"]


def test_a_console_without_unicode_gets_its_report():
    assert " ? one standard error" in python("-m", "cinco", "odds", PYTHONIOENCODING="ascii").stdout
