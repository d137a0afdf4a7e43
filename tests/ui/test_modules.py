"""The browser's modules: each page carries all that it imports, and nothing of another page."""

import re
from base64 import b64decode
from itertools import accumulate
from pkgutil import resolve_name

import pytest

from cinco.ui.resources import ASSETS, import_map
from cinco.ui.server.page_setup import MOUNT

IMPORTED = re.compile(r'^import [^;]* from "(.+)";$', re.M)
PAGES = (
    *("board.lobby:LobbyPage", "cousins.page:CousinsPage", "coach.playout:PlayoutPage"),
    *("coach.review:ReviewPage", "coach.puzzles:PuzzlePage", "coach.analysis:AnalysisPage"),
    "classroom.page:ClassPage",
)


@pytest.mark.parametrize("name", PAGES)
def test_every_import_is_in_the_pages_map(name):
    page = resolve_name(f"cinco.ui.{name}")
    imports = import_map(MOUNT, page.script)
    sources = (b64decode(url.partition(",")[2]).decode() for url in imports.values())
    wanted = {specifier for source in sources for specifier in IMPORTED.findall(source)}
    assert {"cinco/common/storage", "cinco/common/dom"} <= wanted <= imports.keys()


def test_what_two_pages_share_is_in_common():
    for path in ASSETS.rglob("*.js"):
        folders = {name.split("/")[1] for name in IMPORTED.findall(path.read_text("utf-8"))}
        assert folders <= {"common", path.relative_to(ASSETS).parts[0]}, path


def test_every_stylesheet_closes_what_it_opens():
    """A browser says nothing of a stray brace, and applies what follows to every screen."""
    for sheet in ASSETS.rglob("*.css"):
        depths = list(accumulate({"{": 1, "}": -1}.get(c, 0) for c in sheet.read_text("utf-8")))
        assert (min(depths), depths[-1]) == (0, 0), sheet
