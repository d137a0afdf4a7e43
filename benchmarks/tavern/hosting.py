"""A server of our own on loopback, with a home that is thrown away."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from cinco.core.folders import cache_folder
from cinco.core.jit.workshop import COMPILE_FIRST

HERE = Path(__file__).parents[2]
PLAY = ("cinco", "play", "--no-browser")
PATIENCE = 600  # seconds; only a hang should reach it


class Host:
    """A server's process, which can be killed and started again on the same port and home."""

    def __init__(
        self, home: Path, command: tuple[str, ...], cache: Path | None, checkout: Path = HERE
    ) -> None:
        self.home = home
        self._command = command
        self._checkout = checkout
        self._has_own_cache = cache is not None
        self._cache = str(cache or os.environ.get("NUMBA_CACHE_DIR") or cache_folder())
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.store = home / "matches.sqlite3"
        self.log = home / "server.log"

    def start(self) -> None:
        """Start the process, and wait until it listens. Raises RuntimeError if it never does."""
        variables = {"NUMBA_CACHE_DIR": self._cache, "CINCO_HOME": str(self.home)}
        if not self._has_own_cache:  # no other trial may time plain Python, or compilers
            variables[COMPILE_FIRST] = "1"
        with self.log.open("ab") as log:
            self.process = psutil.Popen(
                [sys.executable, "-m", *self._command, "--port", str(self.port)],
                env={**os.environ, **variables},
                cwd=self._checkout,
                stdout=subprocess.DEVNULL,
                stderr=log,
            )
        deadline = time.monotonic() + PATIENCE
        while not self._listening():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start: {self.complaints}")
            time.sleep(0.02)

    def kill(self) -> None:
        """Kill the process without warning, and wait until it is gone."""
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()

    @property
    def complaints(self) -> str:
        """All that the server has written to its standard error."""
        return self.log.read_text(encoding="utf-8")

    @property
    def megabytes(self) -> float:
        """The server's resident memory."""
        return round(self.process.memory_info().rss / 1e6, 1)

    @property
    def answering_seconds(self) -> float:
        """The processor time of the server's first thread, which alone answers every message."""
        first = next(iter(self.process.threads()))
        return first.user_time + first.system_time

    def _listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@contextmanager
def run_server(
    command: tuple[str, ...] = PLAY, cache: Path | None = None, checkout: Path = HERE
) -> Iterator[Host]:
    """Run `python -m COMMAND` as a server, with its compiled code in `cache` or the usual place.

    It runs in `checkout`, and so with the Cinco that is there.
    """
    with TemporaryDirectory(prefix="cinco-trial-") as home:
        host = Host(Path(home), command, cache, checkout)
        host.start()
        try:
            yield host
        finally:
            host.kill()
