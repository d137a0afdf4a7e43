"""On a real cluster of processes."""

import socket
from contextlib import contextmanager, suppress

import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster

import cinco
from cinco.core.run import cluster, pools
from cinco.stats import rows
from tests.processes import PATIENCE, wait_until

PLAYERS = ("greedy", "random")
LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}


@pytest.fixture(scope="module")
def client():
    cinco.simulate(1, PLAYERS)  # so that the workers find compiled code
    with LocalCluster(n_workers=2, **LOCAL) as local, Client(local, set_as_default=False) as client:
        yield client


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", PATIENCE)


def totals(result):
    return result.to_dict() | {"seconds": None}


@contextmanager
def on_one_worker(client, change):
    """`change(patch)` gets a MonkeyPatch in that worker."""
    address, worker = next(iter(client.scheduler_info()["workers"].items()))

    def apply(dask_worker):
        dask_worker.patch = pytest.MonkeyPatch()
        change(dask_worker.patch)

    client.run(apply, workers=[address])
    yield f"Worker {worker['name']!r} at {address} is refused: "
    client.run(lambda dask_worker: dask_worker.patch.undo(), workers=[address])


def test_a_cluster_gives_the_local_result(client, tmp_path):
    there = cinco.simulate(50_000, PLAYERS, seed=1, scheduler=client, out=tmp_path / "there")
    here = cinco.simulate(50_000, PLAYERS, seed=1, out=tmp_path / "here")
    by_address = cinco.simulate(50_000, PLAYERS, seed=1, scheduler=client.scheduler.address)
    assert totals(there) == totals(here) == totals(by_address)
    assert pd.read_parquet(tmp_path / "there").equals(pd.read_parquet(tmp_path / "here"))
    wait_until(
        lambda: not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
    )


def test_a_cluster_plays_by_house_rules_from_a_position_and_gives_its_moves(client, tmp_path):
    asked = {"seed": 1, "start": "hand 5 10 / up 7 / deck 40 / sum five 3", "moves": True}
    cinco.simulate(5000, PLAYERS, scheduler=client, out=tmp_path / "there", **asked)
    cinco.simulate(5000, PLAYERS, out=tmp_path / "here", **asked)
    there, here = (rows.moves(tmp_path / place) for place in ("there", "here"))
    assert there.equals(here) and not there["face_up"].isin([8, 9]).any()


PUPIL = """
from dataclasses import dataclass
import helpers

@dataclass
class Pupil:
    end: int = -1

    def choose(self, view):
        return helpers.pick(view, self.end)

def late(view):
    assert view.turn < 30, "too long"
    return view.legal_actions[0]
"""


@pytest.mark.slow
def test_a_cluster_holds_an_arena_of_files_that_its_workers_lack(client, tmp_path):
    (tmp_path / "helpers.py").write_text("def pick(view, end): return view.legal_actions[end]")
    (tmp_path / "pupil.py").write_text(PUPIL)
    players = ["greedy", f"{tmp_path}/pupil.py:Pupil", f"{tmp_path}/pupil.py:late", "random"]
    there = cinco.arena(players, deals=100, games=4, seed=1, scheduler=client)
    here = cinco.arena(players, deals=100, games=4, seed=1)
    assert list(there.attrs["faults"]) == [players[2]]
    assert "too long" in there.attrs["faults"][players[2]]
    pd.testing.assert_frame_equal(there.drop(columns="fault"), here.drop(columns="fault"))


def test_waits_that_keep_running_out_lose_nothing(client, monkeypatch):
    monkeypatch.setattr(pools, "_WAIT_SECONDS", 1e-4)
    there = cinco.simulate(20_000, PLAYERS, seed=1, scheduler=client)
    assert totals(there) == totals(cinco.simulate(20_000, PLAYERS, seed=1))


def test_a_worker_of_another_version_is_refused_by_name(client):
    with (
        on_one_worker(client, lambda patch: patch.setattr("cinco.__version__", "0.0.1")) as refusal,
        pytest.raises(ValueError, match=refusal + "it has version 0.0.1"),
    ):
        cinco.simulate(10, PLAYERS, scheduler=client)


def test_a_worker_without_cinco_is_refused_by_name(client):
    def hide(patch):
        import sys

        patch.setitem(sys.modules, "cinco.core.run.cluster", None)

    with (
        on_one_worker(client, hide) as refusal,
        pytest.raises(ValueError, match=refusal + "it cannot load"),
    ):
        cinco.simulate(10, PLAYERS, scheduler=client)


@pytest.mark.parametrize("joins_late", [False, True])
def test_a_worker_with_another_strategy_is_refused_by_name(client, joins_late, monkeypatch):
    def retrain(patch):
        from cinco.strategy.arena import duel

        real = duel.policy_named
        patch.setattr(duel, "policy_named", lambda name, rules: real("novice", rules))

    if joins_late:
        monkeypatch.setattr(cluster, "_check_workers", lambda *_: None)
    with (
        on_one_worker(client, retrain) as refusal,
        pytest.raises(ValueError, match=refusal + "it has another strategy"),
    ):
        cinco.simulate(10**9, PLAYERS, scheduler=client)


def test_a_worker_killed_mid_run_changes_nothing(client, tmp_path):
    def die_once_in_a_chunk():
        real = cluster.timed

        def timed(job, first, stop):
            if first > 10_000:
                with suppress(FileExistsError):
                    (tmp_path / "killed").touch(exist_ok=False)
                    psutil.Process().kill()
            return real(job, first, stop)

        cluster.timed = timed

    client.run(die_once_in_a_chunk)
    result = cinco.simulate(200_000, PLAYERS, seed=2, scheduler=client)
    assert (tmp_path / "killed").exists()
    assert totals(result) == totals(cinco.simulate(200_000, PLAYERS, seed=2))


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(OSError, match=f"No Dask scheduler answers at '{address}'"):
            cinco.simulate(10, PLAYERS, scheduler=address)


def test_a_scheduler_without_workers_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_WAIT_SECONDS", 0.2)
    with LocalCluster(n_workers=0, **LOCAL) as empty, pytest.raises(OSError, match="no worker"):
        cinco.simulate(10, PLAYERS, scheduler=empty.scheduler_address)


@pytest.mark.slow
def test_a_scheduler_that_goes_away_leaves_a_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 15)  # Dask waits as long for it to come back
    saved = tmp_path / "run.json"
    with LocalCluster(n_workers=1, **LOCAL) as local, pytest.raises(OSError, match="was lost"):
        cinco.simulate(
            10**12,
            PLAYERS,
            scheduler=local.scheduler_address,
            checkpoint=saved,
            progress=lambda so_far: so_far.deals and local.close(),
        )
    assert cinco.core.run.checkpoints.read_checkpoint(saved).done > 0


def test_an_adaptive_cluster_with_no_worker_starts_one():
    with LocalCluster(n_workers=0, processes=False, protocol="tcp://", **LOCAL) as local:
        local.adapt(minimum=0, maximum=1, interval="50ms")
        with Client(local, set_as_default=False) as client:
            there = cinco.simulate(1000, PLAYERS, seed=1, scheduler=client)
    assert totals(there) == totals(cinco.simulate(1000, PLAYERS, seed=1))
