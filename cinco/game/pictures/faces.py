"""A card put together from the drawn parts, on a sheet of 200 by 310."""

from typing import NamedTuple

from cinco.game.pictures.layouts import HANDS, pips

_FIGURES = {10: "sota", 11: "caballo", 12: "rey"}


class _Livery(NamedTuple):
    numeral: str
    coat: str
    cloth: str
    breaks: int  # the "pinta": gaps in the frame that tell the suit from the card's edge


_LIVERIES = {
    "oros": _Livery("#7d4700", "#dd8420", "#2f6aa8", 0),
    "copas": _Livery("#a51d1d", "#c22f2a", "#3f8a4b", 1),
    "espadas": _Livery("#174a85", "#2f6aa8", "#c22f2a", 2),
    "bastos": _Livery("#1c5c2a", "#3f8a4b", "#8a3f7c", 3),
}


def all_faces() -> dict[str, str]:
    """By names such as "5-oros"."""
    return {f"{rank}-{suit}": face(rank, suit) for rank in range(1, 13) for suit in _LIVERIES}


def face(rank: int, suit: str) -> str:
    livery = _LIVERIES[suit]
    return _sheet(_frame(livery.breaks) + _picture(rank, suit, livery) + _corners(rank, livery))


def back() -> str:
    return _sheet(_use("back"))


def _sheet(drawing: str) -> str:
    return (
        '<g fill="none" stroke="#2b1a12" stroke-width="2" stroke-linecap="round" '
        'stroke-linejoin="round"><rect x="1" y="1" width="198" height="308" rx="14" '
        f'fill="#fbf3dd" stroke="#9c8760"/>{drawing}</g>'
    )


def _frame(breaks: int) -> str:
    gap = 14
    dash = (182 - breaks * gap) / (breaks + 1)
    edge = f"m{gap} 0".join([f"h{dash:.1f}"] * (breaks + 1))
    return f'<path d="M9 9V301M191 9V301M9 9{edge}M9 301{edge}" stroke-width="1.6"/>'


def _picture(rank: int, suit: str, livery: _Livery) -> str:
    suit = "".join(
        _use(suit, f"translate({x:g} {y:g})rotate({turn:g})scale({scale:g})")
        for x, y, scale, turn in pips(rank, suit)
    )
    if rank == 1:
        return _use("wreath", "translate(100 252)scale(1.15)") + suit
    if rank not in _FIGURES:
        return suit
    x, y = HANDS[rank]
    figure = f'<g fill="{livery.coat}" color="{livery.cloth}">{_use(_FIGURES[rank])}</g>'
    return figure + suit + _use("hand", f"translate({x} {y})")


def _corners(rank: int, livery: _Livery) -> str:
    """A large number where a fan leaves it showing, and a small one across from it."""
    large = _use(str(rank), "translate(19 20)scale(.96)")
    # Upright, because upside down a 6 reads as a 9.
    small = _use(str(rank), f"translate({168 if rank < 10 else 161} 270)scale(.48)")
    return f'<g stroke="{livery.numeral}" stroke-width="8.5">{large}{small}</g>'


def _use(part: str, transform: str = "") -> str:
    placed = f' transform="{transform}"' if transform else ""
    return f'<use href="#part-{part}"{placed}/>'
