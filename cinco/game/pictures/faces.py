"""A card put together from the drawn parts, on a sheet of 200 by 310."""

from typing import NamedTuple

from cinco.game.pictures.layouts import HANDS, pips

_FIGURES = {10: "sota", 11: "caballo", 12: "rey"}


class _Livery(NamedTuple):
    """A suit's look: the colours of its numerals and of its figures' clothes, and its frame."""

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
    """Return the drawing of every card's face, by names such as "5-oros"."""
    return {f"{rank}-{suit}": face(rank, suit) for rank in range(1, 13) for suit in _LIVERIES}


def face(rank: int, suit: str) -> str:
    """Return the SVG markup of a card's face, which refers to the drawn parts by their ids."""
    livery = _LIVERIES[suit]
    frame = _frame(livery.breaks)
    picture = _picture(rank, suit, livery)
    corners = _corners(rank, livery)
    return _sheet(frame + picture + corners)


def back() -> str:
    """Return the SVG markup of a card's back, which refers to the drawn part by its id."""
    return _sheet(_use("back"))


def _sheet(drawing: str) -> str:
    """Return a drawing on a blank card, with the default pen for its lines."""
    return (
        '<g fill="none" stroke="#2b1a12" stroke-width="2" stroke-linecap="round" '
        'stroke-linejoin="round"><rect x="1" y="1" width="198" height="308" rx="14" '
        f'fill="#fbf3dd" stroke="#9c8760"/>{drawing}</g>'
    )


def _frame(breaks: int) -> str:
    """Return the frame, with that many gaps in its top edge and in its bottom one."""
    width = 182
    gap = 14
    dash = (width - breaks * gap) / (breaks + 1)
    edge = f"m{gap} 0".join([f"h{dash:.1f}"] * (breaks + 1))
    return f'<path d="M9 9V301M191 9V301M9 9{edge}M9 301{edge}" stroke-width="1.6"/>'


def _picture(rank: int, suit: str, livery: _Livery) -> str:
    """Return the middle of a card: its pips, with an ace's wreath or the figure that holds one."""
    symbols = "".join(
        _use(suit, f"translate({x:g} {y:g})rotate({turn:g})scale({scale:g})")
        for x, y, scale, turn in pips(rank, suit)
    )
    if rank == 1:
        return _use("wreath", "translate(100 252)scale(1.15)") + symbols
    if rank not in _FIGURES:
        return symbols
    x, y = HANDS[rank]
    figure = f'<g fill="{livery.coat}" color="{livery.cloth}">{_use(_FIGURES[rank])}</g>'
    return figure + symbols + _use("hand", f"translate({x} {y})")


def _corners(rank: int, livery: _Livery) -> str:
    """Return a large number where a fan leaves it showing, and a small one across from it."""
    large = _use(str(rank), "translate(19 20)scale(.96)")
    # Upright, because upside down a 6 reads as a 9.
    small_x = 168 if rank < 10 else 161  # Two digits need more room.
    small = _use(str(rank), f"translate({small_x} 270)scale(.48)")
    return f'<g stroke="{livery.numeral}" stroke-width="8.5">{large}{small}</g>'


def _use(part: str, transform: str = "") -> str:
    """Return a reference to a drawn part, placed by an SVG transform."""
    placed = f' transform="{transform}"' if transform else ""
    return f'<use href="#part-{part}"{placed}/>'
