"""Where the pips of each card stand, as on a Spanish deck."""

from typing import NamedTuple

from cinco.game.cards import Card, Suit


class Place(NamedTuple):
    x: float
    y: float
    scale: float
    turn: float = 0


def _rows(scale: float, gap: float, rows: dict[int, int], turn: float = 0) -> list[Place]:
    """Centred rows of pips; `rows` maps a height on the card to how many stand there."""
    return [
        Place(100 + gap * (column - (count - 1) / 2), y, scale, turn)
        for y, count in rows.items()
        for column in range(count)
    ]


def _facing(scale: float, gap: float, upper: int, lower: int) -> list[Place]:
    """Two rows of swords or clubs, the lower one pointing down."""
    return _rows(scale, gap, {112: upper}) + _rows(scale, gap, {212: lower}, turn=180)


_ROUND = {
    1: [Place(100, 148, 2.15)],
    2: _rows(1.45, 0, {102: 1, 212: 1}),
    3: [Place(138, 76, 1.15), Place(100, 155, 1.15), Place(62, 234, 1.15)],
    4: _rows(1.15, 82, {118: 2, 212: 2}),
    5: _rows(0.98, 92, {108: 2, 165: 1, 222: 2}),
    6: _rows(0.9, 74, {104: 2, 168: 2, 232: 2}),
    7: _rows(0.8, 92, {104: 2, 135: 1, 168: 2, 232: 2}),
    8: _rows(0.78, 54, {104: 3, 166: 2, 228: 3}),
    9: _rows(0.78, 54, {104: 3, 166: 3, 228: 3}),
}
_LONG = {
    1: [Place(100, 146, 2)],
    2: [Place(72, 168, 1.6), Place(128, 148, 1.6, 180)],
    3: [Place(100, 162, 1.6, -25), Place(100, 162, 1.6, 25), Place(100, 156, 1.75)],
    4: _facing(0.8, 64, 2, 2),
    5: [*_facing(0.76, 88, 2, 2), Place(100, 162, 1)],
    6: _facing(0.76, 45, 3, 3),
    7: [*_rows(0.74, 38, {118: 4}), *_rows(0.74, 38, {212: 3}, turn=180)],
    8: [*_rows(0.74, 38, {118: 4}), *_rows(0.74, 38, {212: 4}, turn=180)],
    9: [
        *_rows(0.72, 31, {118: 5}),
        *_rows(0.72, 31, {212: 4}, turn=180),
    ],
}

# Where the Sota, the Caballo and the Rey have their raised hand.
HANDS = {10: (155, 124), 11: (159, 102), 12: (156, 122)}


def pips(card: Card) -> list[Place]:
    """One place a pip; a figure has one, in its hand."""
    is_round = card.suit in (Suit.OROS, Suit.COPAS)
    if card.rank not in HANDS:
        return (_ROUND if is_round else _LONG)[card.rank]
    x, y = HANDS[card.rank]
    return [Place(x, y - 30, 0.88) if is_round else Place(x, y - 36, 0.85)]
