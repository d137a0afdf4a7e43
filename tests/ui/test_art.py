import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

import cinco.ui
from cinco.game.pictures import deck_sprite

ART = Path(cinco.ui.__file__).parent / "assets" / "art"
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


def test_el_cuervo_looks_different_in_each_mood(chromium):
    page = chromium.new_page(viewport={"width": 200, "height": 200}, reduced_motion="reduce")
    page.set_content(DRAWINGS["cuervo.svg"])
    page.add_style_tag(path=ART / "cuervo.css")
    looks = set()
    for mood in MOODS:
        page.eval_on_selector(".cuervo", "(svg, mood) => svg.dataset.mood = mood", mood)
        assert page.evaluate("document.getAnimations().length") == 0
        looks.add(page.screenshot())
    assert len(looks) == len(MOODS)
