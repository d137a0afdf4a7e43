"""What every test shares: its own home and seeds, one cache of compiled code, and a browser."""

import os
import signal
import sys
import sysconfig
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests import seeds

# Set before numba is imported, and inherited by the commands and servers that tests start.
os.environ.setdefault(
    "NUMBA_CACHE_DIR", str(Path(__file__).parent.parent / ".pytest_cache" / "numba")
)
# No test may depend on how soon another process compiles a kernel, unless it asks to.
os.environ.setdefault("CINCO_COMPILE_FIRST", "1")
# As in an activated environment: nbgrader and JupyterHub look for their helpers on the PATH.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])

# A shell's background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The same examples each time, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "cinco",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("cinco")

pytest_plugins = ["tests.browsing", "tests.tavern"]


@pytest.fixture(scope="session", autouse=True)
def _home_and_seeds_for_wider_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CINCO_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv(seeds.FILE, str(tmp_path_factory.mktemp("seeds") / "order"))
        seeds.begin("session")
        seeds.fix()
        yield


@pytest.fixture(autouse=True)
def _seeds(request):
    seeds.begin(request.node.nodeid)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty CINCO_HOME, so that no test touches the user's folders or another test's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CINCO_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _nobody_present():
    """Each test's store numbers its owners from 1, so an earlier test's tabs would count."""
    yield
    if presence := sys.modules.get("cinco.ui.server.presence"):
        presence.PRESENCE.__init__()


def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.browser)
