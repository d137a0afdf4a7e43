"""Pictures of the cards, as SVG.

The .svg files beside this module hold the drawn *parts*: suits, numerals, figures and the back.
Read `layouts` for where the pips stand, then `faces`, which puts a card together from references
to those parts. This module resolves the references, for one card or for a page's whole deck.
"""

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
    """What is needed of a `Card`, which cannot be imported here because it draws itself."""

    @property
    def rank(self) -> int:
        """Return the card's number, from 1 to 12."""

    @property
    def suit(self) -> str:
        """Return the Spanish name of the card's suit."""


def card_svg(card: _Card) -> str:
    """Return a card as a standalone SVG. It has no ids, so any number can share a page."""
    return _standalone(str(card), face(card.rank, card.suit))


def back_svg() -> str:
    """Return the back of a card as a standalone SVG."""
    return _standalone("Face-down card", back())


@cache
def deck_sprite() -> str:
    """Return an invisible SVG with a symbol for each card (`card-5-oros`) and for `card-back`."""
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
    """Return a drawing as a whole SVG that needs no other, with a label for screen readers."""
    return (
        f'<svg xmlns="{_SVG}" {_VIEW_BOX} width="80" height="124" role="img" aria-label="{label}">'
        f"{_inline_parts(drawing)}</svg>"
    )


def _inline_parts(drawing: str) -> str:
    """Return the drawing with each reference to a part replaced by the part, at any depth."""

    def part_for(reference: re.Match[str]) -> str:
        """Return the part that a reference names, in a group with the same attributes."""
        part_id, attributes = reference.groups()
        part = _inline_parts(_parts()[part_id])
        return f"<g{attributes}>{part}</g>"

    return _USE.sub(part_for, drawing)


@cache
def _parts() -> dict[str, str]:
    """Return the markup of every top-level element of the .svg files, by its id."""
    parts = {}
    for name in ("suits", "numerals", "figures", "back"):
        text = files(__name__).joinpath(f"{name}.svg").read_text(encoding="utf-8")
        # Without the namespace, so that tags are written back with no prefix.
        for element in ElementTree.fromstring(text.replace(f' xmlns="{_SVG}"', "")):
            part_id = element.attrib.pop("id")
            markup = ElementTree.tostring(element, encoding="unicode")
            parts[part_id] = re.sub(r">\s+", ">", markup)
    return parts
