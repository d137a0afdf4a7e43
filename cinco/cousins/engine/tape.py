"""The one source of chance, and the notes that a step leaves of what happened in it.

A replay gives the tape what it must come up with. Nothing on the tape is part of a position.
"""

from typing import Any

from cinco.core.bits import bit_length
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import any_bit, random_bits_at
from cinco.cousins.engine.state import record_type

Tape = Any
MOST_DRAWS = 16  # in one step: an open roll, a card of change and two whole hands
TAPE = record_type(
    key=(),
    position=(),
    givens=(),
    given=(MOST_DRAWS,),
    draws=(),
    drawn=(MOST_DRAWS,),
    noted=(),
    notes=(48,),
)

# A game's streams, for `stream_key`. Lancaster's player has the lane after York's.
CHANCE_LANE, PLAYER_LANE = 0, 1

# What a note tells. Only its own side sees the first two.
DEALT, SECRET_ROLL, ROUND, CHANGE, PASSED, COMMITTED, CHOSEN, DIE, CUBES, FRENCH_CUBE = range(10)
EXPOSED, OPEN_ROLL, SHIFTED, SPENT, COMPARED, WON = range(10, 16)


@inlined
def cue(tape: Tape, key: int) -> None:
    tape.key = key
    tape.position = tape.givens = tape.draws = tape.noted = 0


@called
def pick(tape: Tape, pile: int) -> int:
    """The index of one set bit of `pile`, each as likely."""
    chosen = bit_length(any_bit(random_bits_at(tape.key, tape.position), pile)) - 1
    if tape.draws < tape.givens and pile >> tape.given[tape.draws] & 1:
        chosen = int(tape.given[tape.draws])
    tape.drawn[tape.draws] = chosen
    tape.draws += 1
    tape.position += 1
    return chosen


@inlined
def die(tape: Tape) -> int:
    return pick(tape, 0b1111110)


@inlined
def roll(tape: Tape) -> int:
    return 36 * die(tape) + 6 * die(tape) + die(tape) - 43


@called
def note(tape: Tape, what: int, side: int, a: int, b: int, c: int) -> None:
    """One byte to each number."""
    tape.notes[tape.noted] = what | side << 8 | a << 16 | b << 24 | c << 32
    tape.noted += 1


@inlined
def read(noted: int) -> tuple[int, int, int]:
    """What a note tells, its side, and its first number."""
    return noted & 255, noted >> 8 & 255, noted >> 16 & 255
