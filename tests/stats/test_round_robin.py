"""An arena of any players."""

import json
import threading

import numpy as np
import pandas as pd
import pytest

import cinco
from cinco import Action, Rules
from cinco.cli import main
from cinco.core.bits import lowest_bit, lowest_index
from cinco.engine.state import CALL, DISCARD, REPLACE, Act
from cinco.stats import round_robin
from cinco.stats.estimates import where
from cinco.strategy.arena.edges import edge

NAMED = ["greedy", "novice", "random"]
HASTY = "def player(view):\n    return view.legal_actions[-1]\n"


def hasty(view):
    return view.legal_actions[-1]


def lowest(seen, bits):
    kind = lowest_index(seen.legal)
    return Act(kind, lowest_bit(seen.hand) if kind in (REPLACE, DISCARD) else 0, 0)


def cheat(seen, bits):
    return Act(CALL, 0, 0)


def row(frame, player, rival, measure="net"):
    return where(frame, player=player, rival=rival, measure=measure).iloc[0]


def test_each_pair_meets_from_both_seats_and_the_rating_is_the_mean():
    frame = cinco.arena(NAMED, deals=2001, seed=1)
    assert len(frame) == 6 and set(frame["samples"]) == {2002}
    found = row(frame, "greedy", "novice")
    assert (found.estimate, found.error) == pytest.approx(edge(*NAMED[:2], Rules(), 2001, 1)[:2])
    assert row(frame, "novice", "greedy").upper == pytest.approx(-found.lower)
    means = frame.groupby("player")[["estimate", "rating"]].mean()
    assert list(means["rating"]) == pytest.approx(list(means["estimate"]))
    pd.testing.assert_frame_equal(frame, cinco.arena(NAMED, deals="2001", seed=1, workers=3))


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [{"deals": 400}, {"deals": 0, "games": 60}])
def test_the_errors_are_the_spread_over_seeds(sizes):
    players = {"a": "greedy", "b": "novice", "c": "novice"}  # whose luck is shared in full
    found = pd.DataFrame(
        cinco.arena(players, seed=n, workers=1, **sizes).iloc[0] for n in range(200)
    )
    assert found["error"].mean() == pytest.approx(found["estimate"].std(), rel=0.15)
    assert found["rating_error"].mean() == pytest.approx(found["rating"].std(), rel=0.15)


def test_the_luck_of_the_cards_cancels_between_equal_python_players():
    frame = cinco.arena({"one": hasty, "other": lambda view: hasty(view)}, 10, 4, seed=1)
    assert list(frame["estimate"]) == [0, 0.5] * 2 and set(frame["error"]) == {0}


def test_whole_games_keep_an_interval_when_all_are_won():
    frame = cinco.arena(["cuervo", "random"], deals=0, games=20, seed=1)
    won = row(frame, "cuervo", "random", "win_game")
    assert (won.estimate, won.upper, won.samples) == (1, 1, 20) and 0.6 < won.lower < 0.9


def test_games_are_played_in_chunks_that_repay_their_cost(monkeypatch):
    sizes = []
    finish = round_robin.finish_games

    def note(duel, first, games):
        sizes.append(len(games.scores))
        return finish(duel, first, games)

    monkeypatch.setattr(round_robin, "finish_games", note)
    cinco.arena(["greedy", "novice"], deals=0, games=400, seed=1, workers=1)
    assert set(sizes) == {0, 200}


def test_a_python_player_is_told_the_score_by_seat_and_does_as_well_as_its_named_self():
    greedy = cinco.player("greedy", 1)
    leads = []

    def mine(view, score):
        leads.append(score[view.seat] - score[1 - view.seat])
        return greedy.choose(view)

    frame = cinco.arena([mine, "random"], deals=0, games=20, seed=1)
    assert row(frame, "mine", "random", "win_game").estimate > 0.8 and np.mean(leads) > 2


def test_players_that_fail_are_named_and_the_others_go_on(tmp_path, caplog):
    calls = iter(range(600))

    def tires(view):
        next(calls)
        return hasty(view)

    (tmp_path / "typo.py").write_text("def player(view:\n")
    (tmp_path / "quits.py").write_text("import sys\nsys.exit()\n")
    (tmp_path / "empty.py").write_text("")
    failing = {
        "raises": (lambda view: 1 / 0, "ZeroDivisionError: division by zero (test_round_robin.py"),
        "tires": (tires, "StopIteration"),
        "passes": (lambda view: Action("pass"), "played illegally in deal 0 of seed 1"),
        "silent": (lambda view: None, "played illegally"),
        "exits": (lambda view: exit(), "SystemExit"),
        "typo": (f"{tmp_path}/typo.py", "does not import: SyntaxError"),
        "quits": (f"{tmp_path}/quits.py", "does not import: SystemExit"),
        "empty": (f"{tmp_path}/empty.py:mine", "no function or player named 'mine'"),
        "lost": (f"{tmp_path}/lost.py", "no file"),
    }
    sound = {"hasty": hasty, "greedy": "greedy", "novice": "novice"}
    players = {name: player for name, (player, _) in failing.items()} | sound
    frame = cinco.arena(players, deals=60, seed=1)
    assert set(frame.attrs["faults"]) == set(failing)
    for name, (_, cause) in failing.items():
        assert cause in row(frame, name, "greedy").fault and f"{name} is left out" in caplog.text
    figures = ["player", "rival", "rating", "rating_error", "estimate", "error", "samples"]
    left = frame.dropna(subset="estimate").reset_index(drop=True)
    pd.testing.assert_frame_equal(left[figures], cinco.arena(sound, deals=60, seed=1)[figures])


@pytest.mark.slow
@pytest.mark.parametrize("worth_compiling", [0, 10**6])
def test_named_compiled_and_python_players_mix(worth_compiling, monkeypatch):
    monkeypatch.setattr(round_robin, "_DEALS_WORTH_COMPILING", worth_compiling)
    players = ["greedy", lowest, hasty, lambda seen, bits: seen.no_such_field]
    frame = cinco.arena([*players, cheat], deals=100, seed=1)
    assert set(frame.attrs["faults"]) == {"<lambda>", "cheat"}
    assert row(frame, "greedy", "lowest").lower > 0 and row(frame, "hasty", "lowest").samples == 100


def test_a_cancelled_arena_returns_what_was_finished():
    cancel = threading.Event()
    stop = lambda so_far: so_far.done and cancel.set()  # noqa: E731
    frame = cinco.arena(NAMED, deals="1G", seed=1, progress=stop, cancel=cancel)
    assert not frame.attrs["complete"]
    pd.testing.assert_frame_equal(frame, cinco.arena(NAMED, int(frame["samples"][0]), seed=1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": "cuervo"}, "list or a dict"),
        ({"players": ["cuervo"]}, "from 2 to 100"),
        ({"players": ["cuervo", "Cuervo"]}, "named once"),
        ({"players": {"a": "cuervo", "b": "crow"}}, "Unknown player"),
        ({"players": {"a": "cuervo", "b": 3}}, "Unknown player"),
        ({"players": ["cuervo", "fox"]}, "only in the standard"),
        ({"deals": 0}, "some deals or some games"),
        ({"games": -1}, "number of games"),
        ({"seed": -1}, "seed"),
        ({"players": [hasty, "random"], "workers": 0}, "workers"),
        ({"rules": Rules(mode="challenge", characters=("fox", "fox"))}, "characters"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        cinco.arena(**{"players": NAMED, "deals": 2} | arguments)


def test_the_command_takes_a_class_of_files(tmp_path, monkeypatch, capsys):
    def command(*words):
        monkeypatch.setattr("sys.argv", ["cinco", *words])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    for pupil, end in (("ana", -1), ("josé", 0)):
        (tmp_path / pupil).mkdir()
        (tmp_path / pupil / "helpers.py").write_text(f"END = {end}")
        source = "import helpers\nprint('hola')\n" + HASTY.replace("-1", "helpers.END")
        (tmp_path / pupil / "mine.py").write_text(source, "utf-8-sig", newline="\r\n")
    (tmp_path / "bad.py").write_text("import no_such_module")
    words = "arena", "greedy", "ana/mine.py:player", "josé/mine.py", "bad.py", "--seed", "1"

    code, printed, _ = command(*words, "--deals", "10", "--games", "2", "--json")
    report = json.loads(printed)
    assert code == 0 and list(report["faults"]) == ["bad.py"]
    assert len(report["pairs"]) == len(report["games"]) == 3 and len(report["ratings"]) == 6
    assert report["pairs"][2]["net_error"] > 0  # each has its own helpers

    code, printed, _ = command(*words, "--deals", "10", "--plot", "arena.html")
    assert "1. greedy" in printed and "bad.py does not import: ModuleNotFoundError" in printed
    assert "ana/mine.py:player" in (tmp_path / "arena.html").read_text("utf-8")
    code, _, complaint = command("arena", "cuervo", "bad.py")
    assert code == 2 and "No pair is left" in complaint
