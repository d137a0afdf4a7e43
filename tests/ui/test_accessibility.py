"""Every page under axe-core, and a deal played from what a screen reader is told."""

import re

import pytest
from playwright.sync_api import expect

from cinco.ui.dashboard.page import TOPICS
from cinco.ui.server.routes import ROUTES
from tests.browsing import wait_until

POSITION = "?position=hand+1+4+9+/+up+7"
# What shows once each is drawn.
PAGES = {
    "/": ".mode",
    "/review": "h1",
    "/puzzles": ".own",
    f"/analysis{POSITION}": "[data-hint=best]",
    f"/playout{POSITION}": ".table[data-phase=turn]",
    "/class": "input",
    "/cousins": ".banner",
    "/thumb": "tbody tr",
    **{f"/stats?view={view}": ".answer" for view in TOPICS},
}


def test_no_page_is_left_out():
    assert {page.partition("?")[0] for page in PAGES} == {*ROUTES, "/thumb"}


@pytest.mark.slow
@pytest.mark.parametrize("path", PAGES)
def test_axe_finds_nothing_serious(server, visit, path):
    seen = visit(server.url + path)
    expect(seen.page.locator(PAGES[path]).first).to_be_visible()
    assert seen.serious_violations() == []


@pytest.mark.slow
def test_a_whole_deal_from_the_accessibility_tree(server, enter):
    """Only roles and names are read, and only Enter is pressed."""
    page = enter(server.url, locale="en-GB").page
    main = page.get_by_role("main")

    def press(name, within=main):
        within.get_by_role("button", name=re.compile(name)).first.press("Enter")

    def offered():
        """Once it is the reader's turn, or the deal has ended."""
        waited = re.compile("^(Draw|Pass|Refill|Done|Next deal)")
        main.get_by_role("button", name=waited, disabled=False).first.wait_for()
        return re.findall(r'button "([^"]+)"(?! \[disabled)', main.aria_snapshot())

    def ranks():
        hand = main.get_by_role("group", name="Your hand").aria_snapshot()
        return sorted(map(int, re.findall(r'button "(\d+) of', hand)))

    def heard():
        return page.get_by_role("log").aria_snapshot()

    press("^Traditional")
    kinds = set()
    while not any(name.startswith("Next deal") for name in offered()):
        names, before = offered(), heard()
        kind = next(
            kind
            for kind in ("I have 5", "Done", "Discard a", "Replace", "Draw", "Refill", "Pass")
            if any(name.startswith(kind) for name in names)
        )
        press(f"^{kind}", main.get_by_role("group", name="Actions"))
        if kind in ("Discard a", "Replace"):
            press(f"^{ranks()[-1]} of", main.get_by_role("group", name="Your hand"))
        if kind == "Replace":
            press("face.up", main.get_by_role("group", name="Centre"))
        kinds.add(kind)
        wait_until(lambda before=before: heard() != before, "a word on the move")
    assert {"Discard a", "Done"} <= kinds and re.search(r"points?\b", heard())
