"""What somebody who waits for the compiler is told, in a terminal or in a notebook."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

from cinco.core.jit.workshop import WORKSHOP

_TICK_SECONDS = 0.5
# What a kernel is for, by a part of its module's name. The first that fits is taken.
_PURPOSES = {
    "cousins": "The Cousins' War",
    "training": "the trainer",
    "envs": "the environments",
    "arena": "the simulator",
    "stats": "the simulator",
    "rollouts": "the play-outs",
    "ranges": "the ranges",
    "search": "the hints",
    "strategy": "the players",
}


class _Waits:
    """The main thread's waits for the compiler."""

    def __init__(self) -> None:
        self.purpose = ""  # of the one in hand, if any
        self.began = 0.0
        self.earlier_seconds = 0.0


_waits = _Waits()


def in_notebook() -> bool:
    """Return whether this process is a notebook's kernel."""
    application = sys.modules.get("ipykernel.kernelapp")
    return bool(application and application.IPKernelApp.initialized())


def describe_wait() -> str:
    """Return a line on what the main thread is having compiled, or an empty one if nothing."""
    if not _waits.purpose:
        return ""
    seconds = _waits.earlier_seconds + time.monotonic() - _waits.began
    done, total = WORKSHOP.progress
    how_far = f"{seconds:.0f} s, of the usual 20 to 40"
    if done < total:
        how_far = f"{done} of {total} parts ready"
    return f"Compiling {_waits.purpose}, only this once: {how_far}"


@contextmanager
def announce_compiling(module: str) -> Iterator[None]:
    """Keep `describe_wait` in sight while the block compiles a kernel of this module.

    Nothing is written to a file or a pipe, nor for a thread that works in the background.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    purposes = (purpose for part, purpose in _PURPOSES.items() if part in module.split("."))
    _waits.began = time.monotonic()
    _waits.purpose = next(purposes, "the rules")
    show = _open_line()
    over = threading.Event()

    def tick() -> None:
        while not over.wait(_TICK_SECONDS):
            show(describe_wait())

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        over.set()
        ticker.join()
        show("")
        _waits.purpose = ""
        _waits.earlier_seconds += time.monotonic() - _waits.began


def _open_line() -> Callable[[str], object]:
    """Show the wait wherever a person is watching, and return a function that replaces its text."""
    if in_notebook():
        display = import_module("IPython.display").display
        output = display({"text/plain": describe_wait()}, raw=True, display_id=True)
        return lambda text: output.update({"text/plain": text}, raw=True)
    # A progress bar takes standard error over, and shows `describe_wait` itself.
    if sys.stderr and sys.stderr.isatty() and sys.stderr is sys.__stderr__:
        _rewrite_terminal_line(describe_wait())
        return _rewrite_terminal_line
    return lambda text: None


def _rewrite_terminal_line(text: str) -> None:
    """Put the text in place of the terminal's last line, leaving the cursor at its start."""
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{text:{width}.{width}}", end="\r", file=sys.stderr, flush=True)
