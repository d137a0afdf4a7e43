"""Other processes that compile kernels into the cache on disk, while this one goes on working.

The workshop is closed unless a program opens it, as `cinco play` and a notebook do: one that ends
in a moment would take its workers with it, and never have anything compiled. Workers start as
orders come, one for each core at most, and end when they have had nothing to do for a while.

Nothing depends on a worker's success. Whoever finds an order finished and the cache still empty
compiles the kernel itself, and so sees any error.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, NoReturn

COMPILE_FIRST = "CINCO_COMPILE_FIRST"  # the variable that keeps the workshop closed
_MOST_WORKERS = 8  # each takes 200 MB, and more would only wait for the largest kernel
_IDLE_SECONDS = 10
_NICENESS = 5
_FINISHED = b"."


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
    """A queue of tasks, and the processes that carry them out."""

    def __init__(self) -> None:
        self.is_open = False
        self._lock = threading.Lock()
        self._tasks: queue.SimpleQueue[tuple[bytes, threading.Event]] = queue.SimpleQueue()
        self._orders: dict[Hashable, threading.Event] = {}
        self._unfinished = 0
        self._workers = 0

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
        """Queue a task, and start one more worker if all are taken and a core is free."""
        with self._lock:
            self._tasks.put((pickle.dumps(task), finished))
            self._unfinished += 1
            if self._workers < min(self._unfinished, usable_cores(), _MOST_WORKERS):
                self._workers += 1
                threading.Thread(target=self._feed_a_worker, daemon=True).start()

    def _feed_a_worker(self) -> None:
        """Pass tasks one by one to a process, and end it once no more come."""
        worker = None
        while waiting := self._next_task():
            task, finished = waiting
            with suppress(OSError):
                worker = worker or _start_worker()
                _run_in(worker, task)
            with self._lock:
                self._unfinished -= 1
            finished.set()
        if worker:
            worker.kill()
            with suppress(OSError):  # a task may be left in the pipe of one that died
                worker.communicate()

    def _next_task(self) -> tuple[bytes, threading.Event] | None:
        """Return the next task, or count one worker fewer and return None if none comes."""
        while True:
            with suppress(queue.Empty):
                return self._tasks.get(timeout=_IDLE_SECONDS)
            with self._lock:
                if self._tasks.empty():
                    self._workers -= 1
                    return None


WORKSHOP = Workshop()
if hasattr(os, "register_at_fork"):  # a forked child has none of the threads that feed workers
    os.register_at_fork(after_in_child=partial(Workshop.__init__, WORKSHOP))


def _import_all(modules: tuple[str, ...]) -> None:
    for module in modules:
        import_module(module)


def _start_worker() -> "subprocess.Popen[bytes]":
    """Start a process that imports what this one would, and prints nothing."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _run_in(worker: "subprocess.Popen[bytes]", task: bytes) -> None:
    """Send a pickled task to a worker, and wait until it has ended, or the worker has."""
    assert worker.stdin and worker.stdout
    pickle.dump(task, worker.stdin)
    worker.stdin.flush()
    worker.stdout.read(len(_FINISHED))


def _work() -> NoReturn:
    """Be a worker: run each task that comes on standard input, and say when it has ended."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # interrupting a notebook's cell must not end it
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    while True:
        with suppress(Exception):
            pickle.loads(tasks.get())()
        os.write(sys.stdout.fileno(), _FINISHED)


def _listen(tasks: "queue.SimpleQueue[bytes]") -> NoReturn:
    """Queue the tasks that come, and end this process as soon as its parent has gone.

    However the parent ends, the system closes its end of the pipe.
    """
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _work()
