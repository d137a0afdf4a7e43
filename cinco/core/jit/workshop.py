"""Other processes that compile kernels into the cache on disk, while this one goes on working.

The workshop is closed unless a program opens it, as `cinco play` and a notebook do: one that ends
in a moment would take its workers with it, and never have anything compiled. Workers start as
orders come, one for each core at most, and end when they have had nothing to do for a while.

Nothing depends on a worker's success. Whoever finds an order finished and the cache still empty
compiles the kernel itself, and so sees any error.
"""

import os
import sys
import threading
from collections.abc import Callable, Hashable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from cinco.core.workers import Workers

COMPILE_FIRST = "CINCO_COMPILE_FIRST"  # the variable that keeps the workshop closed
_MOST_WORKERS = 8  # each takes 200 MB, and more would only wait for the largest kernel
_NICENESS = 5


def usable_cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Progress(NamedTuple):
    """How many of the kernels ordered so far are finished."""

    done: int
    total: int


class Workshop:
    """The orders to compile, and the processes that carry them out."""

    def __init__(self) -> None:
        self.is_open = False
        self._orders: dict[Hashable, threading.Event] = {}
        self._workers = Workers(min(usable_cores(), _MOST_WORKERS), _NICENESS)

    def open(self) -> None:
        """Take orders from now on, unless CINCO_COMPILE_FIRST is set."""
        self.is_open = not os.environ.get(COMPILE_FIRST)

    def close(self) -> None:
        """Close the workshop to new orders. Those already given are still carried out."""
        self.is_open = False

    def order(self, name: Hashable, task: Callable[[], object]) -> threading.Event:
        """Have a worker run a task that can be pickled, once for each `name`.

        Return an event that is set when the task has ended, well or not.
        """
        fresh = threading.Event()
        finished = self._orders.setdefault(name, fresh)
        if finished is fresh:
            self._submit(task, finished)
        return finished

    def find_order(self, name: Hashable) -> threading.Event | None:
        """Return the event of an earlier order, or None if there was none of that name."""
        return self._orders.get(name)

    @property
    def progress(self) -> Progress:
        """Return how far along the orders are."""
        orders = list(self._orders.values())
        return Progress(sum(finished.is_set() for finished in orders), len(orders))

    @property
    def busy(self) -> bool:
        """Return whether any kernel is still to be compiled, and may run as plain Python."""
        done, total = self.progress
        return done < total

    def wait_until_idle(self) -> None:
        """Wait until every order is finished, those that come meanwhile too."""
        while self.busy:
            for finished in list(self._orders.values()):
                finished.wait()

    def byte_compile(self, *modules: str) -> None:
        """Have a worker import modules, if the libraries were installed without their bytecode.

        That compiles just the files that are used, while this process imports others.
        """
        numba = find_spec("numba")
        is_missing = numba and numba.cached and not Path(numba.cached).exists()
        if self.is_open and is_missing and not sys.dont_write_bytecode:
            self._submit(partial(_import_all, modules), threading.Event())

    def _submit(self, task: Callable[[], object], finished: threading.Event) -> None:
        self._workers.submit(task).add_done_callback(lambda _: finished.set())


WORKSHOP = Workshop()
if hasattr(os, "register_at_fork"):  # a forked child has none of the threads that feed workers
    os.register_at_fork(after_in_child=partial(Workshop.__init__, WORKSHOP))


def _import_all(modules: tuple[str, ...]) -> None:
    for module in modules:
        import_module(module)
