"""The cards and characters in words. All that the catalogue says is taken from it, not repeated."""

from cinco.core.documents import Json
from cinco.core.texts import LANGUAGES, catalogue, text
from cinco.engine.modes.catalogue import EXTRAS, GUEST, LADDER, WHOLE_HAND, Extra, Manner
from cinco.ui.board.extra_pictures import extras_sprite, portraits

DOMAIN = "modes"
_CARES = ((1.0, "full"), (0.7, "high"), (0.45, "middling"), (0.0, "low"))


def extras_constants() -> Json:
    """What a page needs to draw and explain them."""
    return {
        "extras": {extra.name: _shown(extra) for extra in EXTRAS},
        "guest": GUEST,
        "ladder": LADDER,
        "portraits": portraits(),
        "sprite": extras_sprite(),
    }


def words_for(extra: Extra, language: str) -> dict[str, str]:
    """A character has a `name`, and its action a `title`; for a card they are one."""
    texts = catalogue(DOMAIN, language)
    name = texts.get(f"name.{extra.name}", extra.name.title())
    words = {
        "name": name,
        "title": texts.get(f"special.{extra.name}", name),
        "timing": texts["timing.quick" if extra.quick else "timing.power"],
        "about": _about(extra, language),
    }
    if extra.manner:
        habit = texts.get(f"habit.{extra.name}", "")
        words["manner"] = f"{habit} {_manner(extra.manner, language)}".strip()
    return words


def _shown(extra: Extra) -> Json:
    rule = {name: getattr(extra, name) for name in ("effect", "quick", "count", "counts_as")}
    return rule | {language: words_for(extra, language) for language in LANGUAGES}


def _about(extra: Extra, language: str) -> str:
    key = f"effect.{extra.effect}"
    amount = {1: "one", WHOLE_HAND: "whole"}.get(extra.count)
    if f"{key}.{amount}" in catalogue(DOMAIN, language):
        key = f"{key}.{amount}"
    about = text(DOMAIN, language, key, count=extra.count)
    if extra.counts_as is None:
        return about
    action = text("board", language, f"short.{extra.counts_as}")
    return f"{about} {text(DOMAIN, language, 'counts_as', action=action)}"


def _manner(manner: Manner, language: str) -> str:
    care = next(name for least, name in _CARES if manner.care >= least)
    leanings = (
        text(
            DOMAIN,
            language,
            "manner.likes" if leaning > 0 else "manner.shuns",
            doing=text(DOMAIN, language, f"doing.{kind}"),
        )
        for kind, leaning in manner.leanings.items()
        if leaning
    )
    return " ".join((text(DOMAIN, language, f"manner.care.{care}"), *leanings))
