"""The extras as cards: a card's emblem or a character's portrait, in the frame of its kind."""

import re
from functools import cache

from cinco.engine.modes.catalogue import CHARACTERS, EXTRAS, GUEST, Extra
from cinco.ui.modules import ASSETS, asset


def portraits() -> dict[str, str]:
    """A character that is not drawn yet looks like the guest."""
    drawn = {path.stem for path in (ASSETS / "art").glob("*.svg")}
    return {name: asset(f"art/{name if name in drawn else GUEST}.svg") for name in CHARACTERS}


@cache
def extras_sprite() -> str:
    """An unseen SVG with a symbol for each (`card-extra-candle`), and `card-extra-back`."""
    faces = {extra.name: _face(extra) for extra in EXTRAS} | {"back": _use("frame-back")}
    symbols = "".join(
        f'<symbol id="card-extra-{name}" viewBox="0 0 200 310">{face}</symbol>'
        for name, face in faces.items()
    )
    return asset("art/extras.svg").replace("</defs>", f"</defs>{symbols}")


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
