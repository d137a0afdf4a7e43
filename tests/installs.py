"""Each way to install Cinco, from a clean clone into a clean home: `make test-installs`.

These download their packages and compile the engine afresh, so no other target collects them.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import urllib.request
from contextlib import contextmanager, suppress
from importlib.metadata import metadata

import psutil
import pytest
from playwright.sync_api import expect

from cinco.ui.dashboard.page import TOPICS
from cinco.ui.server.routes import ROUTES
from tests.browsing import free_port
from tests.processes import ROOT, wait_until
from tests.tavern import action

pytestmark = pytest.mark.timeout(3600)
OURS = ("CINCO_", "NUMBA_", "PYTHONPATH", "VIRTUAL_ENV", "XDG_CACHE", "XDG_DATA", "MAKE")


class Machine:
    def __init__(self, folder):
        self.folder, self.clone, self.home = folder, folder / "clone", folder / "home"
        self.home.mkdir()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
        self.env["HOME"] = str(self.home)
        self.run("git", "clone", ROOT, self.clone)

    def run(self, *command, cwd=None):
        done = subprocess.run(
            command, cwd=cwd or self.folder, env=self.env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    def environment(self, python, *requirements):
        """The scripts' folder of a new one."""
        self.run(python, "-m", "venv", "env")
        scripts = self.folder / "env" / "bin"
        self.run(scripts / "python", "-m", "pip", "install", "-q", *requirements)
        return scripts

    @contextmanager
    def serving(self, command, path="/", cwd=None):
        """`command(port)` must come to answer at `path`."""
        port, log = free_port(), self.folder / "server.log"
        url = f"http://127.0.0.1:{port}"
        with log.open("wb") as file:
            options = {"cwd": cwd or self.folder, "env": self.env, "stdout": file, "stderr": file}
            server = psutil.Popen(command(str(port)), **options)
        try:
            wait_until(lambda: server.poll() is not None or _answers(url + path), 1800)
            assert server.poll() is None, log.read_text("utf-8")
            yield url
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in (*server.children(recursive=True), server):
                    process.kill()
        assert "Traceback" not in log.read_text("utf-8")


def _answers(url):
    with suppress(OSError), urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url):
        return True


@pytest.fixture
def machine(tmp_path):
    yield Machine(tmp_path)
    shutil.rmtree(tmp_path, ignore_errors=True)  # about a gigabyte


def play_a_turn(enter, url):
    guest = enter(url).start("tutorial")
    expect(guest(".source")).to_contain_text("Simulado")
    if guest.follow_the_star() == "acted":
        guest.play(action("done"))
    expect(guest(".rival-plate")).to_be_visible()
    return guest


@pytest.fixture
def try_out(machine, enter):
    """The commands and every page, away from the clone."""

    def smoke(scripts):
        def cinco(line):
            return machine.run(scripts / "cinco", *line.split())

        print(machine.run(scripts / "python", "-V"), end="")
        print(machine.run(scripts / "python", "-m", "pip", "list", "--format=freeze"))
        assert all("Usage" in cinco(f"{name} --help") for name in ("", "cousins simulate"))
        assert json.loads(cinco("simulate --deals 1k --out rows --json"))["deals"] == 1000
        assert json.loads(cinco("odds --json"))["hands"] == 17_296
        assert "* call" in cinco("hint hand 5 up 7")
        assert "* " in cinco("hint deal 2 5 10 / up 2: he swaps 11")
        readme = (machine.clone / "README.md").read_text("utf-8")
        machine.run(scripts / "python", "-c", re.search(r"```python\n(.*?)```", readme, re.S)[1])
        assert json.loads(cinco("cousins simulate --games 2 --json"))["games"] == 2
        assert "Copied" in cinco("notebooks lessons")
        command = [scripts / "cinco", "play", "--no-browser", "--port"]
        with machine.serving(lambda port: [*command, port]) as url:
            guest = play_a_turn(enter, url)
            for path in sorted(ROUTES.keys() - {"/stats"}):
                guest.page.goto(f"{url}{path}?position=hand+1+9+up+7")
                expect(guest(".shell-page button:visible").first).to_be_visible()
            for view in TOPICS:
                guest.page.goto(f"{url}/stats?view={view}")
                expect(guest(".answer")).to_be_visible()
            guest.page.close()

    return smoke


def test_make_play_and_make_lab(machine, enter):
    def make(target, arguments):
        return lambda port: ["make", target, f"PYTHON={sys.executable}", f"ARGS={arguments} {port}"]

    with machine.serving(make("play", "--no-browser --port"), cwd=machine.clone) as url:
        play_a_turn(enter, url).page.close()
    lab = make("lab", "--no-browser --allow-root --ip 127.0.0.1 --IdentityProvider.token=t --port")
    with machine.serving(lab, "/api/contents/en?token=t", cwd=machine.clone) as url:
        assert _answers(f"{url}/api/contents/en/1-learn-cinco.ipynb?token=t")
    assert machine.run("git", "status", "--short", cwd=machine.clone) == ""


def test_the_wheel_with_the_lowest_versions_declared(machine, try_out):
    project = tomllib.loads((machine.clone / "pyproject.toml").read_text("utf-8"))["project"]
    lowest = [requirement.replace(">=", "==") for requirement in project["dependencies"]]
    machine.run(sys.executable, "-m", "build", "--no-isolation", "-o", "dist", machine.clone)
    try_out(machine.environment(sys.executable, *machine.folder.glob("dist/*.whl"), *lowest))


def test_a_git_url_on_the_newest_python_that_numba_supports(machine, try_out):
    minors = re.findall(r"Python :: 3\.(\d+)", "\n".join(metadata("numba").get_all("Classifier")))
    newest = f"python3.{max(map(int, minors))}"
    python = shutil.which(newest) or pytest.skip(f"no {newest} on PATH")
    try_out(machine.environment(python, f"git+{machine.clone.as_uri()}"))


def test_the_conda_environment(machine, try_out):
    found = filter(None, map(shutil.which, ("micromamba", "mamba", "conda")))
    conda = next(found, None) or pytest.skip("no conda on PATH")
    prefix = machine.folder / "env"
    machine.run(
        conda, "env", "create", "-y", "-p", prefix, "-f", "environment.yml", cwd=machine.clone
    )
    try_out(prefix / "bin")
