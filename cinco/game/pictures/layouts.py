"""Where the pips of each card stand, as on a Spanish deck."""

from typing import NamedTuple

_MIDDLE_X = 100


class Place(NamedTuple):
    """Where a pip stands on a card of 200 by 310, its scale, and its rotation in degrees."""

    x: float
    y: float
    scale: float
    turn: float = 0


def _rows(scale: float, gap: float, rows: dict[int, int], turn: float = 0) -> list[Place]:
    """Return centred rows of pips. `rows` maps a height on the card to how many stand there."""
    places = []
    for y, count in rows.items():
        middle_column = (count - 1) / 2
        for column in range(count):
            x = _MIDDLE_X + gap * (column - middle_column)
            places.append(Place(x, y, scale, turn))
    return places


def _facing(scale: float, gap: float, upper: int, lower: int) -> list[Place]:
    """Return two rows of swords or clubs, with that many in each, the lower one pointing down."""
    return _rows(scale, gap, {122: upper}) + _rows(scale, gap, {216: lower}, turn=180)


# The places by rank: first for coins and cups, which are round, and then for swords and clubs.
_ROUND = {
    1: [Place(100, 148, 2.15)],
    2: _rows(1.45, 0, {102: 1, 212: 1}),
    3: [Place(142, 72, 1.1), Place(100, 155, 1.1), Place(58, 238, 1.1)],
    4: _rows(1.15, 82, {118: 2, 212: 2}),
    5: _rows(0.92, 100, {108: 2, 167: 1, 226: 2}),
    6: _rows(0.86, 74, {104: 2, 168: 2, 232: 2}),
    7: _rows(0.8, 92, {104: 2, 135: 1, 168: 2, 232: 2}),
    8: _rows(0.78, 54, {104: 3, 166: 2, 228: 3}),
    9: _rows(0.78, 54, {104: 3, 166: 3, 228: 3}),
}
_LONG = {
    1: [Place(100, 146, 2)],
    2: [Place(66, 176, 1.6), Place(136, 146, 1.6, 180)],
    3: [Place(50, 170, 1.3), Place(100, 160, 1.3, 180), Place(150, 170, 1.3)],
    4: _facing(0.76, 64, 2, 2),
    5: [*_facing(0.76, 88, 2, 2), Place(100, 169, 1)],
    6: _facing(0.76, 45, 3, 3),
    7: _facing(0.72, 38, 4, 3),
    8: _facing(0.72, 38, 4, 4),
    9: _facing(0.7, 32, 5, 4),
}

# Where the Sota, the Caballo and the Rey have their raised hand.
HANDS = {10: (155, 124), 11: (159, 102), 12: (156, 122)}


def pips(rank: int, suit: str) -> list[Place]:
    """Return the place of each of a card's pips. A figure has only one, above its raised hand."""
    is_round = suit in ("oros", "copas")
    if rank not in HANDS:
        return _ROUND[rank] if is_round else _LONG[rank]
    x, y = HANDS[rank]
    if is_round:
        return [Place(x + 2, y - 27, 0.78)]
    return [Place(x, y - 36, 0.85)]
