import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cinco.core import tables
from cinco.core.tables import TableError, load_table, read_table, save_table

SAMPLE = Path(__file__).parent.parent / "samples" / "table-1.npz"
MADE = {"seed": 7, "rules": "own_turn", "command": "cinco tables", "samples": 3}
ARRAYS = {"counts": np.arange(6, dtype=np.int32).reshape(2, 3), "names": np.array(["a", "ñ"])}


def with_member(folder, name, content):
    path = folder / "changed.npz"
    with zipfile.ZipFile(SAMPLE) as old, zipfile.ZipFile(path, "w") as new:
        for member in old.namelist():
            new.writestr(member, content if member == name else old.read(member))
    return path


def test_a_table_of_format_1_opens():
    table = read_table(SAMPLE)
    assert table["counts"].tolist() == [[0, 1, 2], [3, 4, 5]]
    assert table["names"].tolist() == ["a", "ñ"]
    assert table.provenance == MADE


def test_any_plain_array_round_trips_and_numpy_opens_the_file():
    arrays = {
        "records": np.array([(1, 0.5)], [("n", "i1"), ("x", "f2")]),
        "scalar": np.float32(2),
        "none": np.zeros((0, 4)),
        "turned": np.arange(6).reshape(2, 3).T,
    }
    path = save_table("t", arrays, **MADE, identity="abc")
    table = load_table("t")
    with np.load(path) as plain:
        for name, array in arrays.items():
            np.testing.assert_array_equal(table[name], array, strict=True)
            np.testing.assert_array_equal(plain[name], array)
    assert table.provenance["identity"] == "abc"
    assert not table["turned"].flags.writeable


def test_equal_content_gives_equal_bytes(tmp_path):
    first = save_table("a", ARRAYS, tmp_path, **MADE)
    second = save_table("b", dict(reversed(ARRAYS.items())), tmp_path, **MADE)
    assert first.read_bytes() == second.read_bytes()
    with zipfile.ZipFile(first) as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}


def test_a_rebuilt_table_comes_before_the_shipped_one(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "SHIPPED_FOLDER", tmp_path)
    with pytest.raises(TableError, match=r"missing.*install Cinco again"):
        load_table("t")
    save_table("t", {"x": 1}, tmp_path, **MADE)
    assert load_table("t") is load_table("t")
    for value in (2, 3):
        rebuilt = save_table("t", {"x": value}, **MADE)
        assert load_table("t")["x"] == value
    rebuilt.unlink()
    assert load_table("t")["x"] == 1


def test_a_failed_write_leaves_the_old_table(monkeypatch):
    path = save_table("t", {"x": 1}, **MADE)

    def disk_full(_):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        save_table("t", {"x": 2}, **MADE)
    assert load_table("t")["x"] == 1
    assert list(path.parent.iterdir()) == [path]


def test_a_newer_format_and_a_missing_array_say_what_to_do(tmp_path):
    with pytest.raises(TableError, match=r"format 2.*Upgrade Cinco"):
        read_table(with_member(tmp_path, "about.json", json.dumps({"format": 2})))
    with pytest.raises(TableError, match=r"has no 'other'.*Build it again"):
        read_table(SAMPLE)["other"]


def test_pickled_objects_are_neither_written_nor_read(tmp_path):
    objects = np.array([{}], object)
    with pytest.raises(ValueError, match="allow_pickle"):
        save_table("t", {"x": objects}, **MADE)
    pickled = io.BytesIO()
    np.save(pickled, objects)
    with pytest.raises(TableError, match="damaged"):
        read_table(with_member(tmp_path, "counts.npy", pickled.getvalue()))


@settings(max_examples=150)
@given(st.data())
def test_a_damaged_file_is_refused_or_read_right(tmp_path_factory, data):
    content = bytearray(SAMPLE.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    if data.draw(st.booleans()):
        del content[place:]
    else:
        content[place] = data.draw(st.integers(0, 255))
    path = tmp_path_factory.mktemp("damaged") / "t.npz"
    path.write_bytes(content)
    try:
        counts = read_table(path)["counts"]
    except TableError as error:
        assert "delete it to use the shipped table" in str(error)
    else:
        assert counts.tolist() == ARRAYS["counts"].tolist()
