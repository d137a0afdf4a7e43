"""The seeds that Cinco would take in secret, fixed by the name of the test that is running.

The name travels in a file, so that a server shared by many tests follows it too. As a program,
`python -m tests.seeds MODULE ARGUMENTS...` runs a module with its seeds fixed in this way.
"""

import hashlib
import os
import runpy
import sys
import threading
from pathlib import Path

from cinco.core import checks

FILE = "CINCO_TEST_SEED_FILE"
SALT = "CINCO_TEST_SALT"  # any text: the same tests with other seeds, which must pass as well
_taken = threading.local()  # by thread, so that background work cannot shift a table's seeds


def begin(test, first=None):
    """Fresh seeds now count up from `first`, or else from a number made of the test's name."""
    if first is None:
        name = f"{test} {os.environ.get(SALT, '')}"
        first = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest())
    draft = Path(f"{os.environ[FILE]}.draft")
    draft.write_text(f"{first} {test}", encoding="utf-8")
    draft.replace(os.environ[FILE])


def fix():
    checks._unforeseeable = _next_seed


def _next_seed(bits):
    order = Path(os.environ[FILE]).read_text(encoding="utf-8")
    if getattr(_taken, "order", None) != order:
        _taken.order, _taken.count = order, -1
    _taken.count += 1
    return (int(order.partition(" ")[0]) + _taken.count) % 2**bits


if __name__ == "__main__":
    if FILE in os.environ:  # the benchmarks start servers this way too, outside any test
        fix()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
