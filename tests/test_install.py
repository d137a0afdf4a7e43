"""Cinco installed outside the checkout. Its dependencies are borrowed from this environment."""

import json
import os
import re
import shutil
import socket
import subprocess
import sysconfig
import tomllib
import urllib.request
import venv
from contextlib import suppress
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.processes import PATIENCE, ROOT, python, wait_until


def test_the_conda_environment_has_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    listed = re.findall(r"^  - (\S+)", (ROOT / "environment.yml").read_text("utf-8"), re.M)
    assert set(project["dependencies"]) <= set(listed)


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("darwin", "arm64", True),
        ("win32", "AMD64", True),
        ("darwin", "x86_64", False),
        ("win32", "ARM64", False),
        ("linux", "ppc64le", False),
    ],
)
def test_jax_is_asked_for_only_where_it_has_a_wheel(system, machine, has_wheel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    markers = [
        wanted.marker
        for wanted in map(Requirement, project["optional-dependencies"]["train"])
        if wanted.marker
    ]
    platform = {"sys_platform": system, "platform_machine": machine}
    assert [marker.evaluate(platform) for marker in markers] == [has_wheel] * 2


def wheel(folder):
    python("-m", "build", "--no-isolation", "--outdir", folder / "dist")  # by way of an sdist
    return next((folder / "dist").glob("*.whl"))


def git_url(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git and a clone")
    return f"git+{ROOT.as_uri()}"


def installed(source, folder):
    """The `cinco` script of a new environment."""
    venv.create(folder)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    # A plain path in a .pth file lends the packages, but not an editable Cinco's own hook.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    own_python = shutil.which("python", path=paths["scripts"])
    options = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    python("-m", "pip", "--python", own_python, "install", *options, source, cwd=folder)
    shipped = {file.relative_to(ROOT) for file in ROOT.glob("cinco/data/*")}
    assert all(Path(paths["purelib"], file).exists() for file in shipped)
    return shutil.which("cinco", path=paths["scripts"])


def page(port):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/", timeout=PATIENCE) as answer:
        return answer.read()
    return b""


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_simulates_and_serves(source, tmp_path):
    script = installed(source(tmp_path), tmp_path / "env")
    away = {"cwd": tmp_path, "env": {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}}
    printed = subprocess.check_output([script, "simulate", "--deals", "100", "--json"], **away)
    assert json.loads(printed)["deals"] == 100
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    with subprocess.Popen([script, "play", "--port", str(port), "--no-browser"], **away) as server:
        try:
            wait_until(lambda: server.poll() is not None or page(port))
            assert b"Cinco" in page(port)
        finally:
            server.kill()
