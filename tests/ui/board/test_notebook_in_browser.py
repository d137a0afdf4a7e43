import json

import pytest
from playwright.sync_api import expect

from tests.browsing import Served
from tests.tavern import NO_ANIMATIONS, Guest, action, own

CELL = """import cinco
deal = cinco.Deal.arrange(hands=([1, 4, 9], [7]), centre=(8, 2, 12))
cinco.board(lambda view: cinco.Action("pass"), deal=deal, language="es")"""


@pytest.mark.slow
def test_a_deal_is_played_in_a_jupyterlab_cell(visit, tmp_path, monkeypatch, pytestconfig):
    cell = {"cell_type": "code", "source": CELL, "metadata": {}, "outputs": []}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [cell | {"execution_count": None}]
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "board.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    for folder in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(folder, str(tmp_path / folder))
    command = ("jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1")
    options = (f"--notebook-dir={tmp_path}", "--IdentityProvider.token=t", "--LabApp.news_url=None")
    with Served(tmp_path, (*command, *options)) as lab:
        url = f"{lab.url}/lab/tree/board.ipynb?token=t"
        guest = Guest(visit(url, script=NO_ANIMATIONS, locale="en-GB"))
        expect(guest.page.get_by_text("| Idle")).to_be_visible()
        guest.tap(".jp-Cell .cm-content")
        guest.page.keyboard.press("Control+Enter")
        expect(guest(".guide")).to_contain_text("Puntos esperados")
        expect(guest(".clock")).to_be_hidden()
        guest.play(own(9), ".pile")
        guest.press("0")
        guest.play(action("call"))
        expect(guest(".ending h2")).to_have_text("¡Ganaste la partida!")
        assert guest.visit.outside == []
