"""Functions run in another process, which may fail or die without harm to the next."""

import os
from functools import partial

import pytest

from cinco.core.workers import Workers


def test_a_task_is_run_elsewhere_and_a_failure_spoils_only_its_own():
    workers = Workers(1, niceness=1)
    first = workers.submit(os.getpid).result()
    assert first != os.getpid()
    assert workers.submit(partial(print, "noise")).result() is None
    with pytest.raises(ChildProcessError, match="ZeroDivisionError"):
        workers.submit(partial(divmod, 1, 0)).result()
    assert workers.submit(os.getpid).result() == first
    with pytest.raises(ChildProcessError, match="died"):
        workers.submit(partial(os._exit, 1)).result()
    assert workers.submit(os.getpid).result() not in (first, os.getpid())
