"""The teacher's JupyterHub, on loopback: two pupils sign in, answer in a browser, and are marked.

Only the accounts differ from a school's: a test cannot add users to the machine, so they share a
password and have folders for homes. `pytest tests/test_hub.py -s` prints a pupil's memory.
"""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect

import cinco
from cinco.core.jit.compiling import compiled_folder, source_digest
from cinco.ui.notebook import results
from tests.browsing import free_port, wait_until
from tests.processes import ROOT, python
from tests.tavern import NO_ANIMATIONS, Guest, action, own

LESSON = "1-aprende-cinco"
PASSWORD = "only for this test"
CHROMEBOOK = {"viewport": {"width": 1366, "height": 650}}
TEST_ACCOUNTS = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = {password!r}
c.Authenticator.allowed_users = {{"ana", "beto"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args += ["--allow-root"]
c.Spawner.env_keep.extend(["PATH", "PYTHONPATH"])
"""


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The running hub's address and process."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    folder = tmp_path / "hub"
    python("-m", "cinco", "notebooks", folder, "--hub")
    # The suite's compiled kernels stand in for the minutes in which the teacher compiles them.
    cinco.hint(cinco.Deal(seed=1).view(cinco.Deal(seed=1).starter), rollouts=100)
    caches = compiled_folder(source_digest("cinco.engine.rules")).parent
    shutil.copytree(caches, folder / "kernels" / caches.name)
    ports = [free_port() for _ in range(3)]
    homes = f"{tmp_path}/{{username}}"
    with (folder / "jupyterhub_config.py").open("a") as config:
        config.write(TEST_ACCOUNTS.format(ports=ports, password=PASSWORD, homes=homes))
    with (folder / "nbgrader_config.py").open("a") as config:  # else it goes by the account
        config.write('c.CourseDirectory.student_id = os.environ.get("JUPYTERHUB_USER", "*")')
    url = f"http://127.0.0.1:{ports[0]}"

    def is_up():
        assert process.poll() is None, (folder / "log").read_text()
        with suppress(OSError), urlopen(f"{url}/hub/login"):
            return True

    with (folder / "log").open("wb") as log:
        process = psutil.Popen(["jupyterhub"], cwd=folder, stdout=log, stderr=log)
    try:
        wait_until(is_up, "the hub")
        # The teacher's terminal has what the hub gives every account.
        monkeypatch.setenv("CINCO_HUB", str(folder))
        monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(folder))
        yield url, process
    finally:
        children = process.children(recursive=True) if process.poll() is None else []
        for started in [process, *children]:
            with suppress(psutil.NoSuchProcess):
                started.kill()
        process.wait()


class Pupil(Guest):
    """A pupil at JupyterLab, whose gestures go to the board of the last cell that was run."""

    def __call__(self, selector):
        return self.cell.locator(selector)

    def sign_in(self, name):
        self.page.fill("#username_input", name)
        self.page.fill("#password_input", PASSWORD)
        self.page.click("#login_submit")

    def open_assignments(self):
        self.page.get_by_role("menuitem", name="Nbgrader").click()
        self.page.locator(".lm-Menu").get_by_text("Assignment List").click()

    def fetch_and_open(self):
        self.open_assignments()
        self.page.get_by_role("button", name="Fetch", exact=True).click()
        self.page.locator("#fetched_assignments_list").get_by_text(LESSON).first.click()
        self.page.locator("#fetched_assignments_list").get_by_text(LESSON).last.click()
        expect(self.page.get_by_text("| Idle")).to_be_visible()

    def run(self, code):
        """Run the first cell that has this code, and return it."""
        cell = self.page.locator(".jp-CodeCell", has_text=code).first
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        self.cell = cell
        return cell

    def answer(self, exercise, typed, verdict):
        cell = self.run(f'check("{exercise}"')
        cell.get_by_label("Tu respuesta").fill(typed)
        cell.get_by_role("button", name="Comprobar").click()
        expect(cell.locator(".cinco-paper").first).to_contain_text(verdict)

    def hand_in(self):
        self.page.keyboard.press("Control+s")
        expect(self.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        self.open_assignments()
        self.page.get_by_role("button", name="Submit").click()
        expect(self.page.locator("#submitted_assignments_list")).to_contain_text(LESSON)


def memory_of(name, hub_process):
    """Describe the memory of a pupil's server and kernel."""
    for server in hub_process.children():
        if server.environ().get("JUPYTERHUB_USER") == name:
            for part, process in (("server", server), ("kernel", server.children()[0])):
                memory = process.memory_full_info()
                yield f"{part}: {memory.rss / 1e6:.0f} MB, {memory.uss / 1e6:.0f} MB its own"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="JupyterHub does not run on Windows")
def test_two_pupils_go_from_sign_in_to_marks(hub, visit, tmp_path):
    def teacher(step):
        command = "nbgrader", step, LESSON
        subprocess.run(command, cwd=tmp_path / "teacher/es", check=True, capture_output=True)

    python("-m", "cinco", "notebooks", tmp_path / "teacher", "--teacher")
    teacher("generate_assignment")
    teacher("release_assignment")
    url, process = hub
    ana, beto = (Pupil(visit(url, CHROMEBOOK, script=NO_ANIMATIONS)) for _ in range(2))

    ana.sign_in("ana")
    ana.fetch_and_open()
    expect(ana.run('board("novice")')).to_contain_text("Ejecutá primero las celdas de arriba")
    ana.run('start("es"')
    game = ana.run('board("novice")')
    expect(game.locator(".guide")).to_contain_text("Puntos esperados")
    pane = ana.page.locator(".jp-WindowedPanel-outer:visible").bounding_box()
    assert game.locator(".room").bounding_box()["height"] <= pane["height"]
    expect(game.locator(".cinco-felt")).to_have_count(0)
    game.locator(".room").screenshot(path=tmp_path / "game.png")
    print(*memory_of("ana", process), sep="\n")
    ana.answer("sum", "22", "Cerca")
    ana.page.screenshot(path=tmp_path / "box.png")
    ana.answer("sum", "veintitrés", "¡Bien!")
    small = ana.run('small_board("mano 1 4 9')
    ana.play(own(9), ".pile")
    ana.page.screenshot(path=tmp_path / "small.png")
    ana.tap(small.get_by_role("button", name="Listo"))
    ana.play(action("call"))
    expect(ana(".ending h2")).to_have_text("¡Ganaste la partida!")
    ana.answer("safe", "No.", "¡Bien!")
    expect(ana.page.get_by_text("Jupyter news")).to_have_count(0)
    ana.hand_in()
    ana.page.close()

    beto.sign_in("beto")
    beto.fetch_and_open()
    beto.run('start("es"')
    beto.answer("starter", "el 1", "¡Bien!")
    beto.answer("sum", "0,67", "No es")
    beto.hand_in()

    teacher("collect")
    teacher("autograde")
    assert results(tmp_path / "teacher/es")["total"].to_dict() == {"ana": 2, "beto": 1}
    handed_in = tmp_path / f"teacher/es/submitted/ana/{LESSON}/{LESSON}.ipynb"
    assert handed_in.stat().st_size < 300_000
    shared = {path.name for path in (tmp_path / "hub/kernels").rglob("*.nbc")}
    assert shared and shared <= {path.name for path in (tmp_path / "beto").rglob("*.nbc")}
    assert ana.visit.outside == []
