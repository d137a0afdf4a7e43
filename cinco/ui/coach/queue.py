"""Reviewing finished games while nobody is looking at them, so that progress is always up to date.

The queue is in the store (see `store.reviews`). A thread of the server looks at it every few
seconds, and when there is work it runs this module as a process of its own, which ends once the
queue is empty. A thread would take Python's lock from the players; a process of low priority takes
only what they leave.
"""

import logging
import os
import subprocess
import sys
import threading
import time
from functools import cache, partial

from cinco.store import StoreError, open_store
from cinco.store.reviews import FAILED, Unreviewed, next_unreviewed
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.server import background

HEAD_START = 10  # seconds, in which a player who opens the review has it made by the page
_LOOK_SECONDS = 3
_SECONDS_AFTER_A_FAILURE = 60

_log = logging.getLogger("cinco")


@cache
def start_reviewing() -> None:
    """Keep reviewing finished games for as long as this process lives. A second call is ignored."""
    threading.Thread(target=_keep_reviewing, name="cinco-reviews", daemon=True).start()


def review_queue(least_age: float = HEAD_START) -> None:
    """Review, in this thread, every game in the queue that ended at least so many seconds ago."""
    from cinco.coach.progress import Progress
    from cinco.ui.coach.reviewer import Reviewer

    while waiting := _next(least_age):
        saved, seat, owner = waiting
        try:
            Reviewer(saved, seat, partial(Progress, owner)).finish()
        except Exception as error:
            if isinstance(error, StoreError) and error.key in ("busy", "full", "unwritable"):
                raise  # no fault of this game's
            # It must not hold up the others. Whoever opens its review is told what is wrong.
            _log.warning("Match %s could not be reviewed: %s", saved.id, error)
            saved.set(FAILED, True)


def _next(least_age: float) -> Unreviewed | None:
    return next_unreviewed(open_store().database, LobbyPage.game_type(), least_age)


def _keep_reviewing() -> None:
    while True:
        time.sleep(_LOOK_SECONDS)
        try:
            if not background.LOAD.heavy and _next(HEAD_START):
                _run_reviewer()
        except (OSError, subprocess.CalledProcessError):
            time.sleep(_SECONDS_AFTER_A_FAILURE)


def _run_reviewer() -> None:
    """Run the reviewing process until it is done, or until the server has a crowd to answer."""
    command = [sys.executable, "-P", "-m", __name__]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}  # so that it is this Cinco
    # Leaving the block closes the pipe, which ends the process. So does the server's death.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, env=variables, start_new_session=True
    ) as process:
        while process.poll() is None and not background.LOAD.heavy:
            time.sleep(1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)


def _end_with_the_pipe() -> None:
    """End this process as soon as its standard input closes. Each judged deal is already saved."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    background.give_way()
    threading.Thread(target=_end_with_the_pipe, daemon=True).start()
    try:
        review_queue()
    except StoreError:
        sys.exit(1)  # the server tells its own users of a store that is full or busy
