import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

import cinco.ui
from cinco.core.texts import catalogue
from cinco.engine.modes.catalogue import CHARACTERS, EXTRA_NAMES, LADDER
from cinco.game.pictures import deck_sprite
from cinco.ui.board.extras import extras_sprite

ART = Path(cinco.ui.__file__).parent / "assets/common/art"
DRAWINGS = {path.name: path.read_text(encoding="utf-8") for path in sorted(ART.glob("*.svg"))}
MOODS = ("idle", "thinking", "pleased", "startled", "gloating", "glum")


def ids_in(drawing):
    return [e.get("id") for e in ElementTree.fromstring(drawing).iter() if e.get("id")]


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_drawing_refers_only_to_its_own_parts(name):
    references = re.findall(r'(?:href="|url\()([^")]+)', DRAWINGS[name])
    assert set(references) <= {f"#{part}" for part in ids_in(DRAWINGS[name])}


def test_all_drawings_can_share_a_page():
    uses = Counter(part for svg in [*DRAWINGS.values(), deck_sprite()] for part in ids_in(svg))
    assert [part for part, count in uses.items() if count > 1] == []


def test_every_extra_has_a_picture_and_a_name_of_its_own():
    sprite = extras_sprite()
    assert set(re.findall(r'href="#([\w-]+)"', sprite)) <= set(ids_in(sprite))
    assert {f"{name}.svg" for name in CHARACTERS} <= DRAWINGS.keys()
    keys = {f"name.{name}" for name in EXTRA_NAMES} | {f"special.{name}" for name in LADDER}
    assert keys <= catalogue("modes", "es").keys()


@pytest.mark.parametrize("name", LADDER)
@pytest.mark.slow
def test_an_animal_looks_different_in_each_mood(chromium, name):
    page = chromium.new_page(viewport={"width": 200, "height": 200}, reduced_motion="reduce")
    page.set_content(DRAWINGS[f"{name}.svg"])
    page.add_style_tag(path=ART / "moods.css")
    looks = set()
    for mood in MOODS:
        page.eval_on_selector(".character", "(svg, mood) => svg.dataset.mood = mood", mood)
        assert page.evaluate("document.getAnimations().length") == 0
        looks.add(page.screenshot())
    assert len(looks) == len(MOODS)
