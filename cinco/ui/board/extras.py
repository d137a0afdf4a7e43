"""The cards and characters in words and pictures. What the catalogue says is taken from it."""

import re
from functools import cache

from cinco.core.documents import Json
from cinco.core.texts import LANGUAGES, catalogue, text
from cinco.engine.modes.catalogue import (
    CHARACTERS,
    EXTRAS,
    GUEST,
    LADDER,
    WHOLE_HAND,
    Extra,
    Manner,
)
from cinco.ui.resources import ASSETS, asset

DOMAIN = "modes"
_CARES = ((1.0, "full"), (0.7, "high"), (0.45, "middling"), (0.0, "low"))


def extras_constants() -> Json:
    """What a page needs to draw and explain them."""
    return {
        "extras": {extra.name: _serialise(extra) for extra in EXTRAS},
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


def _serialise(extra: Extra) -> Json:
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


def portraits() -> dict[str, str]:
    """A character that is not drawn yet looks like the guest."""
    drawn = {path.stem for path in (ASSETS / "common/art").glob("*.svg")}
    return {
        name: asset(f"common/art/{name if name in drawn else GUEST}.svg") for name in CHARACTERS
    }


@cache
def extras_sprite() -> str:
    """An unseen SVG with a symbol for each (`card-extra-candle`), and `card-extra-back`."""
    faces = {extra.name: _face(extra) for extra in EXTRAS} | {"back": _use("frame-back")}
    symbols = "".join(
        f'<symbol id="card-extra-{name}" viewBox="0 0 200 310">{face}</symbol>'
        for name, face in faces.items()
    )
    return asset("common/art/extras.svg").replace("</defs>", f"</defs>{symbols}")


def _face(extra: Extra) -> str:
    kind = "quick" if extra.quick else "power"
    picture = _still(portraits()[extra.name]) if extra.manner else _use(f"emblem-{extra.name}")
    return _use(f"frame-{kind}") + picture + _use(f"seal-{kind}")


def _still(portrait: str) -> str:
    """The head and shoulders, without what moods move."""
    moving = r'<path class="character-ruff"[^>]*>| class="[^"]*"'
    drawing = re.sub(moving, "", portrait.partition(">")[2])
    return f'<svg x="14" y="14" width="172" height="214" viewBox="22 -30 212 264">{drawing}'


def _use(part: str) -> str:
    return f'<use href="#{part}"/>'
