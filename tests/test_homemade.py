"""A home-made strategy or table is always named, and one command goes back."""

import shutil

import pytest
from typer.testing import CliRunner

from cinco.cli import app
from cinco.core.homemade import homemade_files, homemade_notice
from cinco.core.tables import SHIPPED_FOLDER, load_table, tables_folder
from cinco.cousins import Rules as CousinsRules
from cinco.cousins.strategy.judging import load_weights
from cinco.cousins.strategy.training import build_judge
from cinco.stats import openings
from cinco.stats.provenance import _warn_once, another_cuervo_notice
from cinco.ui.board.thumb import thumb_html
from tests.processes import ROOT

OLD_STRATEGY = ROOT / "tests/samples/strategy-1.npz"


def install(name, source=OLD_STRATEGY):
    tables_folder().mkdir(exist_ok=True)
    return shutil.copy(source, tables_folder() / name)


def run(*words):
    return CliRunner().invoke(app, list(words), catch_exceptions=False)


@pytest.mark.parametrize(
    "name",
    [
        "cuervo-own_turn.npz",
        "cuervo-challenge.npz",
        "cuervo-at_once-lone_five1.npz",
        "values-own_turn.npz",
        "cousins-judge.npz",
        "cousins-judge-0123abcd.npz",
        "puzzles.json",
    ],
)
def test_a_command_names_any_file_in_use_until_it_is_reset(name, home):
    assert run("cousins", "cards").stderr == ""
    install(name)
    stem = name.partition(".")[0]
    assert stem in run("cousins", "cards").stderr
    assert stem in homemade_notice("es")

    run("tables", "--reset")
    assert run("cousins", "cards").stderr == ""
    assert (home / "unused-tables/1" / name).read_bytes() == OLD_STRATEGY.read_bytes()


def test_a_file_that_cinco_does_not_read_is_left_alone():
    path = install("notes.npz")
    assert homemade_files() == []
    run("tables", "--reset")
    assert path.exists()


def test_a_second_reset_keeps_what_the_first_moved(home):
    for _ in range(2):
        install("cuervo-own_turn.npz")
        run("tables", "--reset")
    assert len(list(home.glob("unused-tables/*/cuervo-own_turn.npz"))) == 2


def test_a_bare_tables_command_lists_and_builds_nothing():
    install("cuervo-own_turn.npz")
    install("deals-at_once.npz", __file__)
    lines = {line.split()[0]: line for line in run("tables").stdout.splitlines() if line}
    assert {path.stem for path in SHIPPED_FOLDER.glob("*.npz")} <= set(lines)
    assert "home-made" in lines["cuervo-own_turn"]
    assert "cannot be read" in lines["deals-at_once"]
    assert "another strategy" in lines["opening-own_turn"]
    assert "another strategy" not in lines["opening-at_once"]
    assert len(list(tables_folder().iterdir())) == 2


def test_figures_of_another_strategy_say_so_wherever_they_are_read(caplog):
    assert another_cuervo_notice(load_table("opening-own_turn"), "en") == ""
    install("cuervo-own_turn.npz")
    _warn_once.cache_clear()
    openings.by_seat()
    assert "cinco tables --only opening --call own_turn" in caplog.text
    assert "otra estrategia" in thumb_html("es")
    assert "cuervo-own_turn" in thumb_html("en", sheet=True)
    assert another_cuervo_notice(load_table("balance"), "en") == ""
    install("cuervo-standard.npz", SHIPPED_FOLDER / "cuervo-challenge.npz")
    assert "cinco balance" in another_cuervo_notice(load_table("balance"), "en")


def test_a_judge_fitted_to_other_rules_serves_those_alone():
    usual = CousinsRules()
    lenient = CousinsRules(placing="lenient")
    shipped = load_weights(usual)
    assert (load_weights(lenient) == shipped).all()
    build_judge(None, lenient, games=200)
    assert (load_weights(usual) == shipped).all()
    assert (load_weights(lenient) != shipped).any()
    assert len(homemade_files()) == 1
