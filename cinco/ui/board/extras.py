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
# Each word for how carefully a character plays, after the least care that earns it.
_CARES = ((1.0, "full"), (0.7, "high"), (0.45, "middling"), (0.0, "low"))


def extras_constants() -> Json:
    """Return all that a page needs to draw and explain the modes' cards and characters."""
    return {
        "extras": {extra.name: _serialise(extra) for extra in EXTRAS},
        "guest": GUEST,
        "ladder": LADDER,
        "portraits": portraits(),
        "sprite": extras_sprite(),
    }


def words_for(extra: Extra, language: str) -> dict[str, str]:
    """Return an extra's `name`, `title`, `timing` and `about`, and a character's `manner` too.

    A character has the name, and its special action the title. For a card the two are the same.
    """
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
    """Return what an extra does, and its words in each language."""
    rule = {name: getattr(extra, name) for name in ("effect", "quick", "count", "counts_as")}
    return rule | {language: words_for(extra, language) for language in LANGUAGES}


def _about(extra: Extra, language: str) -> str:
    """Return the sentences that explain an extra's effect."""
    key = f"effect.{extra.effect}"
    # Some effects have a wording of their own for one card, or for the whole hand.
    amount = {1: "one", WHOLE_HAND: "whole"}.get(extra.count)
    if f"{key}.{amount}" in catalogue(DOMAIN, language):
        key = f"{key}.{amount}"
    about = text(DOMAIN, language, key, count=extra.count)
    if extra.counts_as is None:
        return about
    action = text("board", language, f"short.{extra.counts_as}")
    return f"{about} {text(DOMAIN, language, 'counts_as', action=action)}"


def _manner(manner: Manner, language: str) -> str:
    """Return sentences on how carefully a character plays, and what it likes and shuns."""
    care = next(name for least, name in _CARES if manner.care >= least)
    sentences = [text(DOMAIN, language, f"manner.care.{care}")]
    for kind, leaning in manner.leanings.items():
        if leaning:
            key = "manner.likes" if leaning > 0 else "manner.shuns"
            doing = text(DOMAIN, language, f"doing.{kind}")
            sentences.append(text(DOMAIN, language, key, doing=doing))
    return " ".join(sentences)


def portraits() -> dict[str, str]:
    """Return each character's SVG by name. One that is not drawn yet looks like the guest."""
    drawn = {path.stem for path in (ASSETS / "common/art").glob("*.svg")}
    pictures = {}
    for name in CHARACTERS:
        file = name if name in drawn else GUEST
        pictures[name] = asset(f"common/art/{file}.svg")
    return pictures


@cache
def extras_sprite() -> str:
    """Return a hidden SVG with a symbol for each extra's card, such as `card-extra-candle`.

    Their common back is `card-extra-back`.
    """
    faces = {extra.name: _face(extra) for extra in EXTRAS} | {"back": _use("frame-back")}
    symbols = "".join(
        f'<symbol id="card-extra-{name}" viewBox="0 0 200 310">{face}</symbol>'
        for name, face in faces.items()
    )
    return asset("common/art/extras.svg").replace("</defs>", f"</defs>{symbols}")


def _face(extra: Extra) -> str:
    """Return the SVG of a card's face: a frame, a portrait or an emblem, and a seal."""
    kind = "quick" if extra.quick else "power"
    if extra.manner:
        picture = _head_and_shoulders(portraits()[extra.name])
    else:
        picture = _use(f"emblem-{extra.name}")
    return _use(f"frame-{kind}") + picture + _use(f"seal-{kind}")


def _head_and_shoulders(portrait: str) -> str:
    """Return a portrait cropped to fit a card, without the parts that moods animate."""
    moving = r'<path class="character-ruff"[^>]*>| class="[^"]*"'
    _, _, after_opening_tag = portrait.partition(">")
    drawing = re.sub(moving, "", after_opening_tag)
    return f'<svg x="14" y="14" width="172" height="214" viewBox="22 -30 212 264">{drawing}'


def _use(part: str) -> str:
    return f'<use href="#{part}"/>'
