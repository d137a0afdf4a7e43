import errno
import json
import shutil
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cinco
from cinco.core.run import checkpoints
from cinco.core.run.checkpoints import read_checkpoint
from cinco.stats import parquet
from tests.processes import ROOT

RANDOM = ("random", "random")
SAMPLE = ROOT / "tests/samples/checkpoint-1.json"


@pytest.fixture
def saved(tmp_path):
    cinco.simulate(100, RANDOM, seed=1, checkpoint=tmp_path / "run.json", out=tmp_path / "rows")
    return tmp_path / "run.json"


def test_a_run_goes_on_from_its_checkpoint_with_its_seed(saved):
    starts = []
    resumed = cinco.simulate(900, RANDOM, checkpoint=saved, progress=starts.append)
    assert (starts[0].deals, resumed.seed) == (100, 1)
    assert resumed.lengths.equals(cinco.simulate(900, RANDOM, seed=1).lengths)


def test_rows_written_after_the_checkpoint_are_not_doubled(saved, tmp_path):
    older = saved.read_bytes()
    cinco.simulate(300, RANDOM, checkpoint=saved, out=tmp_path / "rows")
    saved.write_bytes(older)
    cinco.simulate(200, RANDOM, checkpoint=saved, out=tmp_path / "rows")
    assert list(pd.read_parquet(tmp_path / "rows")["deal"]) == list(range(200))


def test_a_full_disk_leaves_a_run_that_resumes(saved, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(parquet.pq.ParquetWriter, "write_table", full)
        with pytest.raises(OSError, match=r"full|space"):
            cinco.simulate(200_000, RANDOM, checkpoint=saved, out=tmp_path / "rows")
    cinco.simulate(200, RANDOM, checkpoint=saved, out=tmp_path / "rows")
    assert list(pd.read_parquet(tmp_path / "rows")["deal"]) == list(range(200))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "another run"),
        ({"players": ("random", "greedy")}, "another run"),
        ({"rules": cinco.Rules("at_once")}, "another run"),
        ({"deals": 99}, "already holds 100"),
        ({"out": "elsewhere"}, "holds 0 rows"),
    ],
)
def test_another_run_is_refused_and_nothing_is_lost(saved, change, message, monkeypatch):
    monkeypatch.chdir(saved.parent)
    before = saved.read_bytes()
    with pytest.raises(ValueError, match=message):
        cinco.simulate(**{"deals": 200, "players": RANDOM, "checkpoint": saved} | change)
    assert saved.read_bytes() == before


def test_another_release_is_refused(saved, monkeypatch):
    monkeypatch.setattr(cinco, "__version__", "99")
    with pytest.raises(ValueError, match="another version"):
        cinco.simulate(200, RANDOM, checkpoint=saved)


def test_a_folder_in_use_is_left_alone(saved, tmp_path):
    with pytest.raises(ValueError, match="not empty"):
        cinco.simulate(5, RANDOM, seed=1, out=tmp_path / "rows")
    (tmp_path / "rows/mine.parquet").write_text("mine")
    with pytest.raises(ValueError, match="not of this run"):
        cinco.simulate(200, RANDOM, checkpoint=saved, out=tmp_path / "rows")
    assert len(list((tmp_path / "rows").iterdir())) == 2


def test_the_samples_of_format_1_open(tmp_path):
    assert read_checkpoint(SAMPLE).done == 10
    shutil.copy(SAMPLE.with_name("deals-1.parquet"), tmp_path)
    cinco.simulate(10, RANDOM, out=tmp_path / "new")
    old, new = (pd.read_parquet(tmp_path / name) for name in ("deals-1.parquet", "new"))
    assert old.dtypes.equals(new.dtypes)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_checkpoint_saved_again_by_an_editor_still_reads(tmp_path, encoding):
    text = json.dumps(json.loads(SAMPLE.read_text()), indent=2).replace("\n", "\r\n")
    (tmp_path / "run.json").write_bytes(text.encode(encoding))
    assert read_checkpoint(tmp_path / "run.json") == read_checkpoint(SAMPLE)


def test_a_newer_format_is_named(saved, monkeypatch):
    monkeypatch.setattr(checkpoints, "FORMAT", 0)
    with pytest.raises(ValueError, match="newer"):
        read_checkpoint(saved)


@settings(max_examples=200)
@given(place=st.integers(0, 500), noise=st.binary(min_size=1, max_size=4), cut=st.booleans())
def test_damage_is_refused_or_harmless(tmp_path_factory, place, noise, cut):
    path, whole = tmp_path_factory.getbasetemp() / "damaged.json", SAMPLE.read_bytes()
    path.write_bytes(whole[:place] + noise + (b"" if cut else whole[place + 1 :]))
    with suppress(ValueError):
        assert read_checkpoint(path) == read_checkpoint(SAMPLE)
