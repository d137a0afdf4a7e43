import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import pandas as pd
import pytest

import cinco
from cinco.cli import main
from cinco.core.run.checkpoints import read_checkpoint
from tests.processes import PATIENCE, ROOT, python, wait_until

RANDOM = ("random", "random")
COMMAND = ("-m", "cinco", "simulate", "--players", *RANDOM)


@pytest.fixture
def command(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["cinco", "simulate", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return call


@contextmanager
def endless_run(saved, *arguments):
    arguments = [sys.executable, *COMMAND, "--deals", "1e12", "--checkpoint", saved, *arguments]
    with subprocess.Popen(arguments, cwd=ROOT, stdout=-1, stderr=-1, encoding="utf-8") as process:
        try:
            wait_until(lambda: process.poll() or getattr(read_checkpoint(saved), "done", 0))
            yield process
        finally:
            process.kill()


def test_json_is_one_object_and_pandas_stays_unloaded():
    done = python("-X", "importtime", *COMMAND, "--deals", "2k", "--json")
    printed = json.loads(done.stdout)
    again = cinco.simulate(2000, RANDOM, seed=printed["seed"])
    assert printed == again.to_dict() | {"seconds": printed["seconds"]}
    assert (len(printed["endings"]), sum(printed["endings"].values())) == (6, 2000)
    assert sum(printed["points"]) == sum(printed["starter_points"])
    assert "2,000 of 2,000" in done.stderr
    assert " pandas" not in done.stderr


def test_the_report_gives_the_seed_and_the_result(command):
    code, report, _ = command("--deals", 500, "--seed", 4, "--call", "At Once")
    result = cinco.simulate(500, seed=4, rules=cinco.Rules("at_once"))
    assert code == 0
    assert "A: cuervo, B: cuervo, call at_once, seed 4" in report
    assert f"{result.net:+.4f} ± {result.net_error:.4f}" in report


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--deals", "many"), "number of deals"),
        (("--deals", 5, "--players", "random", "raven"), "Unknown player 'raven'"),
        (("--deals", 5, "--call", "never"), "own_turn, at_once"),
        (("--deals", 5, "--seed", 2**64), "seed"),
        (("--deals", 5, "--workers", 0), "workers"),
        (("--deals", 5, "--checkpoint", ROOT), "must be a file"),
        (("--deals", 5, "--players", *RANDOM, "--out", __file__), "must be a folder"),
    ],
)
def test_a_mistake_gets_one_line_and_exit_code_2(command, arguments, message):
    code, printed, complaint = command(*arguments)
    assert (code, printed, len(complaint.strip().splitlines())) == (2, "", 1)
    assert message in complaint


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_reports_what_was_finished(tmp_path):
    with endless_run(tmp_path / "run.json", "--json") as process:
        process.send_signal(signal.SIGINT)
        printed, complaint = process.communicate(timeout=PATIENCE)
    result = json.loads(printed)
    assert (process.returncode, result["complete"]) == (130, False)
    assert result["deals"] == sum(result["endings"].values())
    assert result["deals"] == read_checkpoint(tmp_path / "run.json").done
    assert "Stopped after" in complaint


def test_a_killed_run_resumes_to_the_same_totals_and_rows(tmp_path):
    saved, rows = tmp_path / "run.json", tmp_path / "rows"
    with endless_run(saved, "--out", rows, "--workers", "1") as process:
        process.kill()
    deals = read_checkpoint(saved).done + 50_000
    resumed = cinco.simulate(deals, RANDOM, checkpoint=saved, out=rows)
    straight = cinco.simulate(deals, RANDOM, seed=resumed.seed)
    assert resumed.to_dict() == straight.to_dict() | {"seconds": resumed.seconds}
    table = pd.read_parquet(rows, columns=["deal", "turns"])
    assert table["deal"].tolist() == list(range(deals))
    assert table["turns"].sum() == straight.turns


def test_a_second_run_on_one_output_is_refused(command, tmp_path):
    out = tmp_path / "out"
    with endless_run(tmp_path / "saved", "--out", out, "--workers", "1"):
        status, _, said = command("--players", *RANDOM, "--deals", 10, "--out", out)
    assert status == 2 and "in use by another run" in said


def test_a_checkpoint_inside_the_output_is_refused(command, tmp_path):
    status, _, said = command("--deals", 10, "--out", tmp_path, "--checkpoint", tmp_path / "saved")
    assert status == 2 and "checkpoint" in said and not list(tmp_path.iterdir())
