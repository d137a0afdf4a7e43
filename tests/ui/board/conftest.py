from concurrent.futures import Future

import pytest

from cinco.ui.server import background


@pytest.fixture(autouse=True)
def jobs(monkeypatch):
    """Background work waits here until a test runs it."""
    waiting = []

    def submit(work):
        waiting.append((work, Future()))
        return waiting[-1][1]

    monkeypatch.setattr(background, "submit", submit)
    return waiting
