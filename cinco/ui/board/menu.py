"""The menu: its entries, each named by the key of its text, and its list of matches."""

from cinco.core.documents import Json
from cinco.store import Listed

LESSON_NAMES = ("sum", "lone", "replace", "repeat", "steal", "safe", "empty", "nearest")
MAX_NOTES = 20_000  # characters
MODES = ("traditional", "tutorial")  # those that start a saved match


def _mode(name: str, *cards: str | None, opens: str | None = None, soon: bool = False) -> Json:
    """`cards` illustrate it. It starts a match, unless it `opens` a sheet or is still to come."""
    return {"name": name, "cards": cards, "opens": opens, "soon": soon}


MENU: Json = {
    "modes": [
        _mode("traditional", None, "5-oros"),
        _mode("tutorial", "2-copas", "3-espadas", opens="tutorial"),
        _mode("standard", "1-espadas", "1-bastos", soon=True),
        _mode("challenge", "11-copas", "12-oros", soon=True),
    ],
    "links": [
        {"name": "options", "icon": "options", "opens": "options"},
        {"name": "matches", "icon": "notepad", "opens": "matches"},
        {"name": "puzzles", "icon": "puzzle", "href": "puzzles"},
        {"name": "analysis", "icon": "lens", "href": "analysis"},
        {"name": "statistics", "icon": "stats", "href": "stats"},
        {"name": "cousins", "icon": "crown", "href": "cousins"},
    ],
    "lessons": LESSON_NAMES,
}


def mode_of(details: Json) -> str:
    """An imported record may name any mode, or none."""
    mode = details.get("mode")
    return mode if mode in MODES else MODES[0]


def listed_match(listed: Listed) -> Json:
    summary = listed.summary
    standing = {name: summary[name] for name in ("score", "target", "winner")}
    return {
        "id": listed.id,
        "when": listed.updated,
        "mode": mode_of(summary["details"]),
        **standing,
    }
