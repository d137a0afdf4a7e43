"""The menu: its entries, each named by the key of its text, and its list of matches."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from cinco.core.documents import Json
from cinco.core.schemas import one_of
from cinco.engine.config import HOUSE_RULES
from cinco.engine.modes.catalogue import GUEST, LADDER, POWER_CARDS, QUICK_CARDS
from cinco.game.summary import HouseRules
from cinco.ui.page import Body

if TYPE_CHECKING:
    from cinco.game.rules import Rules

LESSON_NAMES = ("sum", "lone", "replace", "repeat", "steal", "safe", "empty", "nearest")
MAX_NOTES = 20_000  # characters
TRADITIONAL_MODES = ("traditional", "tutorial")
MODES = (*TRADITIONAL_MODES, "standard", "challenge")  # those that start a saved match
KEEPER = "cuervo"  # of the tavern, and the rival unless another is chosen
FRIEND = "friend"  # the rival in the details of a match between two people
LEARNED = "learned."  # before a lesson's name, the key of an owner who has finished it


def _mode(name: str, *cards: str | None, opens: str | None = None) -> Json:
    """Return a mode's entry, which starts a match unless it `opens` a sheet.

    `cards` name the pictures that illustrate it.
    """
    return {"name": name, "cards": cards, "opens": opens}


MENU: Json = {
    "modes": [
        _mode("traditional", None, "5-oros"),
        _mode("tutorial", "2-copas", "3-espadas", opens="tutorial"),
        _mode("standard", f"extra-{QUICK_CARDS[0]}", f"extra-{POWER_CARDS[-1]}"),
        _mode("challenge", f"extra-{LADDER[0]}", f"extra-{LADDER[-2]}", opens="ladder"),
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
    "house": {
        name: {"usual": usual, "choices": list(choices)}
        for name, (usual, choices) in HOUSE_RULES.items()
    },
}


class NewMatch(Body):
    """What was chosen on the menu and in Opciones."""

    mode: Annotated[str, one_of("mode", MODES)]
    target: Literal[15, 45] = 15
    call: str = "own_turn"
    house: HouseRules | None = None
    level: str = KEEPER
    hints: bool = False
    rival: str | None = None  # these two are for Desafíos
    character: str = GUEST


def rules_of(wanted: NewMatch) -> "Rules":
    """Return the rules that were chosen, or raise a ValueError if there are none such.

    The characters chosen for Desafíos are left out, so that each deal draws its own.
    """
    from cinco.game.rules import Rules

    if wanted.mode in TRADITIONAL_MODES:
        return Rules(wanted.call, **dict(wanted.house or {}))
    return Rules(mode=wanted.mode)


def mode_of(rules_mode: str, details: Json) -> str:
    """Return a match's mode as the menu names it: that of its rules, or else "tutorial".

    Only the Tutorial is taken from the details, since an imported record's may name any mode.
    """
    if rules_mode == "traditional" and details.get("mode") == "tutorial":
        return "tutorial"
    return str(rules_mode)


def rival_among(characters: Sequence[str] | None, seat: int) -> str:
    """Return the animal across from `seat`, or El Cuervo if the characters put none there."""
    if characters and characters[1 - seat] in LADDER:
        return characters[1 - seat]
    return KEEPER


def serialise_summary(summary: Json, seat: int) -> Json:
    """Return a saved match's line in the list of matches, with `seat` as side 0."""
    rules = summary["rules"]
    score = summary["score"]
    winner = summary["winner"]
    return {
        "mode": mode_of(rules.get("mode", "traditional"), summary["details"]),
        "rival": rival_among(rules.get("characters"), seat),
        "level": summary["details"].get("rival"),
        "call": rules["call"],
        "house": any(name in rules for name in HOUSE_RULES),
        "score": [score[seat], score[1 - seat]],
        "target": summary["target"],
        "deals": summary["deals"],
        "told": summary.get("told", False),
        "winner": None if winner is None else int(winner != seat),
    }
