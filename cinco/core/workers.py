"""Other processes of low priority, which run functions for this one.

Python's own `ProcessPoolExecutor` would not do. Its workers import the user's main script again,
outlive a parent that is killed, and keep their memory while they have nothing to do.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

Result = TypeVar("Result")

_IDLE_SECONDS = 10


class Workers:
    """A queue of tasks, and at most `most` processes, which start and end as they are needed.

    Their priority is lower by `niceness`, where the system has such a thing.
    """

    def __init__(self, most: int, niceness: int) -> None:
        self._most = most
        self._niceness = niceness
        self._lock = threading.Lock()
        self._tasks: queue.SimpleQueue[tuple[bytes, Future[Any]]] = queue.SimpleQueue()
        self._unfinished = 0
        self._running = 0

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        """Queue a task, and return a future of its result. Both must be fit to be pickled.

        If the task fails, or its worker dies, the future has a ChildProcessError.
        """
        future: Future[Result] = Future()
        with self._lock:
            self._tasks.put((pickle.dumps(task), future))
            self._unfinished += 1
            if self._running < min(self._unfinished, self._most):
                self._running += 1
                threading.Thread(target=self._feed_a_worker, daemon=True).start()
        return future

    def _feed_a_worker(self) -> None:
        """Pass tasks one by one to a process, and end it once no more come."""
        worker = None
        while waiting := self._next_task():
            task, future = waiting
            try:
                worker = worker or _start_worker(self._niceness)
                fault, result = _run_in(worker, task)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                fault = f"A worker died: {error!r}"
                _stop(worker)
                worker = None
            with self._lock:
                self._unfinished -= 1
            if fault:
                future.set_exception(ChildProcessError(fault))
            else:
                future.set_result(result)
        _stop(worker)

    def _next_task(self) -> tuple[bytes, Future[Any]] | None:
        """Return the next task, or count one worker fewer and return None if none comes."""
        while True:
            with suppress(queue.Empty):
                return self._tasks.get(timeout=_IDLE_SECONDS)
            with self._lock:
                if self._tasks.empty():
                    self._running -= 1
                    return None


def _start_worker(niceness: int) -> "subprocess.Popen[bytes]":
    """Start a process that imports what this one would, and prints nothing."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(niceness)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _run_in(worker: "subprocess.Popen[bytes]", task: bytes) -> tuple[str, Any]:
    """Send a pickled task to a worker. Return what went wrong, or "", and the task's result."""
    assert worker.stdin and worker.stdout
    pickle.dump(task, worker.stdin)
    worker.stdin.flush()
    fault, result = pickle.load(worker.stdout)
    return fault, result


def _stop(worker: "subprocess.Popen[bytes] | None") -> None:
    if worker:
        worker.kill()
        with suppress(OSError):  # a task may be left in the pipe of one that died
            worker.communicate()


def _work(niceness: int) -> NoReturn:
    """Be a worker: run each task that comes on standard input, and answer on standard output."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # interrupting a notebook's cell must not end it
    if hasattr(os, "nice"):
        os.nice(niceness)
    answers = sys.stdout.buffer
    sys.stdout = sys.stderr  # so that what a task prints does not get among the answers
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    while True:
        try:
            task = pickle.loads(tasks.get())
            answer = pickle.dumps(("", task()))
        except Exception as error:
            answer = pickle.dumps((repr(error), None))
        answers.write(answer)
        answers.flush()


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
    _work(int(sys.argv[1]))
