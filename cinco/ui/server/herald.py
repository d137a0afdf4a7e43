"""Telling somebody, on whatever page, of a match that another person has begun or called off.

The other end is assets/common/connection/summons.js.
"""

from cinco.core.documents import Json
from cinco.core.texts import text
from cinco.store import Owner, open_store
from cinco.ui.page import Page

_PAGES = {"cinco": "./", "cousins": "cousins"}  # of each game, from any other page


class Herald:
    """Keeps one tab told of its owner's latest summons."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._told: Json | None = None

    def tell(self) -> None:
        """Push the summons if it has changed. One to the tab's own match has been answered."""
        page = self._page
        owner = page.owner
        if page.saved:
            open_store().summonses.dismiss(owner, page.saved.id)
        news = describe_summons(owner, page.language)
        if news != self._told:
            page.push("summons", news)
            self._told = news


def describe_summons(owner: Owner, language: str) -> Json | None:
    """Return the owner's latest summons as a tab shows it, or None if there is none."""
    summons = open_store().summonses.latest_for(owner)
    if summons is None:
        return None
    name = "El Cuervo" if summons.friend is None else summons.friend
    name = name or text("shell", language, "summons.somebody")
    is_waiting = summons.reason != "called_off"
    return {
        "match": summons.match,
        "text": text("shell", language, f"summons.{summons.reason}", name=name),
        "href": f"{_PAGES[summons.game]}?match={summons.match}" if is_waiting else None,
        "go": text("shell", language, "summons.go"),
        "dismiss": text("shell", language, "shell.dismiss"),
    }
