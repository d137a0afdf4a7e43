"""Pictures of the cards, as SVG. The drawings are the .svg files beside this module."""

import re
from functools import cache
from importlib.resources import files
from typing import Protocol
from xml.etree import ElementTree

from cinco.game.pictures.faces import all_faces, back, face

__all__ = ["back_svg", "card_svg", "deck_sprite"]

_SVG = "http://www.w3.org/2000/svg"
_VIEW_BOX = 'viewBox="0 0 200 310"'
_USE = re.compile(r'<use href="#([\w-]+)"([^>]*?) ?/>')


class _Card(Protocol):
    @property
    def rank(self) -> int: ...

    @property
    def suit(self) -> str: ...


def card_svg(card: _Card) -> str:
    """A card as a standalone picture. It has no ids, so any number can share a page."""
    return _standalone(str(card), face(card.rank, card.suit))


def back_svg() -> str:
    """The back of a card as a standalone picture."""
    return _standalone("Face-down card", back())


@cache
def deck_sprite() -> str:
    """An unseen SVG with a symbol for each card (`card-5-oros`) and for the back (`card-back`)."""
    drawings = all_faces() | {"back": back()}
    parts = "".join(f'<g id="{name}">{part}</g>' for name, part in _parts().items())
    symbols = "".join(
        f'<symbol id="card-{name}" {_VIEW_BOX}>{drawing}</symbol>'
        for name, drawing in drawings.items()
    )
    return (
        f'<svg xmlns="{_SVG}" width="0" height="0" style="position:absolute" aria-hidden="true">'
        f"<defs>{parts}</defs>{symbols}</svg>"
    )


def _standalone(label: str, drawing: str) -> str:
    return (
        f'<svg xmlns="{_SVG}" {_VIEW_BOX} width="80" height="124" role="img" aria-label="{label}">'
        f"{_inlined(drawing)}</svg>"
    )


def _inlined(drawing: str) -> str:
    """The drawing with each reference to a part replaced by the part."""
    return _USE.sub(lambda use: f"<g{use[2]}>{_inlined(_parts()[use[1]])}</g>", drawing)


@cache
def _parts() -> dict[str, str]:
    """The markup of every top-level element of the drawings, by its id."""
    parts = {}
    for name in ("suits", "numerals", "figures", "back"):
        text = files(__name__).joinpath(f"{name}.svg").read_text(encoding="utf-8")
        # Without the namespace, so that tags are written back with no prefix.
        for element in ElementTree.fromstring(text.replace(f' xmlns="{_SVG}"', "")):
            part_id = element.attrib.pop("id")
            markup = ElementTree.tostring(element, encoding="unicode")
            parts[part_id] = re.sub(r">\s+", ">", markup)
    return parts
