"""A first call with the workshop open, on a copy of the package with small kernels of its own."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress

import nbformat
import psutil
import pytest
from nbclient import NotebookClient

from cinco.core.jit import notices
from tests.processes import ROOT, python, wait_until

pytestmark = pytest.mark.slow

KERNELS = """
from cinco.core.jit.compiling import brief_kernel, kernel, light_kernel_if
@brief_kernel
def light(numbers): return numbers[0], (numbers[1] > 0,)
@kernel
def heavy(n): return n + 1
@light_kernel_if(lambda n: n < 10)
def sized(n): return n + 2
"""
OPENING = """
import numpy as np
from cinco.core.jit.compiling import entry
from cinco.core.jit.workshop import WORKSHOP
from cinco.kernels import heavy, light, sized
WORKSHOP.open()
numbers = np.arange(2)
def loaded_and_compiled(kernel):
    return sum(kernel.stats.cache_hits.values()), sum(kernel.stats.cache_misses.values())
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for variable in ("NUMBA_DISABLE_JIT", "CINCO_COMPILE_FIRST", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    package = tmp_path / "cinco"
    shutil.copytree(ROOT / "cinco/core", package / "core")
    (package / "__init__.py").touch()
    (package / "kernels.py").write_text(KERNELS)
    return tmp_path


def run(folder, program, **variables):
    done = python("-c", OPENING + program, cwd=folder, **variables)
    assert done.stderr == ""
    return done.stdout


def test_light_kernels_run_as_plain_python_until_a_worker_has_compiled_them(folder):
    program = """
bound = entry(light, numbers)
print(light(numbers), bound(numbers), sized(1), light.signatures, sized.signatures)
print(sized(10), heavy(1))
WORKSHOP.wait_until_idle()
print(bound(numbers), *map(loaded_and_compiled, (light, sized, heavy)), *WORKSHOP.progress)
"""
    assert run(folder, program).splitlines() == [
        "(0, (True,)) (0, (True,)) 3 [] []",
        "12 2",
        "(0, (True,)) (1, 0) (1, 0) (1, 0) 3 3",
    ]
    warm = "light(numbers); print(loaded_and_compiled(light), *WORKSHOP.progress)"
    assert run(folder, warm) == "(1, 0) 0 0\n"


def test_a_kernel_is_compiled_here_if_the_workers_fail(folder):
    program = """
import sys
sys.executable = "nothing-of-this-name"
print(heavy(1), loaded_and_compiled(heavy), WORKSHOP.is_open)
"""
    assert run(folder, program) == "2 (0, 1) False\n"


def test_a_variable_keeps_the_workshop_closed(folder):
    program = "light(numbers); print(loaded_and_compiled(light), *WORKSHOP.progress)"
    assert run(folder, program, CINCO_COMPILE_FIRST=1) == "(0, 1) 0 0\n"


def test_a_busy_worker_ends_when_its_parent_is_killed(folder):
    program = """
import functools, time
WORKSHOP.order("start", int).wait()
WORKSHOP.order("for ever", functools.partial(time.sleep, 3600))
print(flush=True)
time.sleep(3600)
"""
    command = [sys.executable, "-c", OPENING + program]
    with psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        workers = parent.children()
        parent.kill()
    assert workers
    wait_until(lambda: not any(map(is_running, workers)), 60)


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_is_told_what_is_compiled_and_left_clean(folder):
    ours, theirs = os.openpty()
    command = [sys.executable, "-c", "from cinco.kernels import heavy; print(heavy(1))"]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=theirs, check=True)
    first, *_, last = filter(None, os.read(ours, 1 << 16).decode().split("\r"))
    os.close(ours)
    os.close(theirs)
    assert done.stdout.split() == [b"2"]
    assert first.startswith("Compiling the rules, only this once: 0 s")
    assert last.isspace()


def test_a_notebook_opens_the_workshop_and_shows_a_wait_until_it_is_over(folder):
    source = "from cinco.kernels import heavy, sized; sized(1), sized.signatures, heavy(1)"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    shown = []

    class Watcher(NotebookClient):
        def process_message(self, message, *rest):
            shown.append(message["content"].get("data", {}).get("text/plain"))
            return super().process_message(message, *rest)

    Watcher(notebook, resources={"metadata": {"path": folder}}).execute()
    first, *_, last, result = [text for text in shown if text is not None]
    assert first == "Compiling the rules, only this once: 0 of 2 parts ready"
    assert (last, result) == ("", "(3, [], 2)")


def test_the_wait_is_described_only_while_it_lasts():
    with notices.announce_compiling("cinco.strategy.search.rollouts"):
        assert notices.describe_wait().startswith("Compiling the play-outs")
    assert notices.describe_wait() == ""
