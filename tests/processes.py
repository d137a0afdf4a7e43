"""Python in a process of its own, with this checkout's package."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
PATIENCE = 300  # seconds; only a hang should reach it


def python(*arguments, cwd=ROOT, check=True, **variables):
    """A variable that is None is unset."""
    env = {k: str(v) for k, v in (os.environ | variables).items() if v is not None}
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=env,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    assert not check or done.returncode == 0, done.stderr
    return done


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
