"""The cache of compiled code, on a copy of the package with a small kernel of its own."""

import os
import re
import shutil

import pytest

from cinco.core.jit import compiling
from tests.processes import ROOT, python

SOURCES = {
    "__init__": "",
    "constant": "STEP = 1\n",
    "callee": "from cinco.constant import STEP\nfrom cinco.core.jit.compiling import inlined\n"
    "@inlined\ndef after(n): return n + STEP\n",
    "caller": "from cinco import (\n    callee,\n)\nfrom cinco.core.jit.compiling import kernel\n"
    "@kernel\ndef run(n): return callee.after(n)\n",
}
ASK = "from cinco.caller import run; print(run(1), sum(run.stats.cache_hits.values()))"


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)  # the copy must compile
    package = tmp_path / "cinco"
    shutil.copytree(ROOT / "cinco/core", package / "core", ignore=lambda *_: ["__pycache__"])
    for name, source in SOURCES.items():
        (package / f"{name}.py").write_text(source)
    return package


def answer_and_hits(install, **variables):
    asked = python("-B", "-c", ASK, cwd=install.parent, NUMBA_CACHE_DIR=None, **variables)
    return tuple(map(int, asked.stdout.split()))


def test_code_is_cached_outside_the_install_and_never_stale(install, home):
    files = set(install.rglob("*"))
    assert answer_and_hits(install) == (2, 0)
    assert answer_and_hits(install) == (2, 1)
    constant = install / "constant.py"
    before = constant.stat()
    constant.write_text("STEP = 7\n")  # two imports away, and of the same size and date
    os.utime(constant, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert answer_and_hits(install) == (8, 0)
    assert set(install.rglob("*")) == files
    assert list(home.rglob("*.nbc"))


PEEKS = """
import numpy as np
from cinco.core.jit.compiling import called, entry, inlined, kernel
from cinco.core.jit.vectors import WIDTH, dot, row

@inlined
def near(rows, n): return rows[n, 0]
@called
def far(rows, n): return near(rows, n)
@kernel
def item(rows, n): return far(rows, n)
@kernel
def vector(rows, n): return dot(row(rows, n), row(rows, 0))

rows = np.ones((2, WIDTH), np.int16)[:1]  # what lies just past its end is harmless to read
for peek in item, entry(item, rows, 0), vector:
    try:
        print(peek(rows, 0), peek(rows, 1))
    except IndexError:
        print("refused")
"""


def test_bounds_are_checked_on_request_whatever_is_in_the_cache(install):
    (install / "peeks.py").write_text(PEEKS)

    def peeked(checking):
        asked = {"NUMBA_CACHE_DIR": None, "NUMBA_BOUNDSCHECK": checking}
        return python("-B", "-c", "import cinco.peeks", cwd=install.parent, **asked).stdout.split()

    assert peeked(None) == ["1", "1", "1", "1", "64", "64"]
    assert peeked(1) == ["refused"] * 3


def test_it_runs_with_nowhere_to_write(install, tmp_path):
    # A file in a folder's place stops even root, whom permissions do not.
    for blocked in (install / "__pycache__", tmp_path / "file"):
        blocked.touch()
    nowhere = dict.fromkeys(["CINCO_HOME", "HOME", "XDG_CACHE_HOME"], tmp_path / "file")
    assert answer_and_hits(install, **nowhere) == (2, 0)


def test_a_damaged_cache_is_compiled_again(install, home):
    answer_and_hits(install)
    for pattern in ("*.nbc", "*.nbi"):
        for file in home.rglob(pattern):
            file.write_bytes(file.read_bytes()[:40])
        assert answer_and_hits(install) == (2, 0)
    assert answer_and_hits(install) == (2, 1)


def test_one_bad_block_in_the_machine_code_is_noticed(install, home):
    answer_and_hits(install)
    [file] = home.rglob("*.nbc")
    content = bytearray(file.read_bytes())
    # Just past the object file's header, where the zeros leave the pickle around it readable.
    start = re.search(b"\x7fELF|\xcf\xfa\xed\xfe", content).start() + 64
    content[start : start + 512] = bytes(512)
    file.write_bytes(content)
    assert answer_and_hits(install) == (2, 0)
    assert answer_and_hits(install) == (2, 1)


@pytest.mark.slow
def test_code_for_other_types_is_never_run(install, home):
    ask = "from cinco.caller import run; print(run(1), run(0.5))"
    python("-B", "-c", ask, cwd=install.parent, NUMBA_CACHE_DIR=None)
    for_integers, for_floats = sorted(home.rglob("*.nbc"))
    shutil.copy(for_floats, for_integers)
    assert answer_and_hits(install) == (2, 0)


def test_code_unused_for_a_month_is_removed(tmp_path):
    for name in ("old", "recent"):
        (tmp_path / name).mkdir()
    os.utime(tmp_path / "old", (0, 0))
    compiling._remove_unused(tmp_path)
    assert [folder.name for folder in tmp_path.iterdir()] == ["recent"]
