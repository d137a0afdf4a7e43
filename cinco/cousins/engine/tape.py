"""The tape: the one source of chance, and the notes that a step leaves of what happened in it.

A replay gives the tape what it must come up with. Nothing on the tape is part of a position.
"""

from typing import Any

from cinco.core.bits import bit_length
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import StreamKey, any_bit, random_bits_at
from cinco.cousins.engine.dice import SIDES
from cinco.cousins.engine.state import has_bit, record_type

Tape = Any  # one record of the type TAPE
MOST_DRAWS = 16  # in one step: an open roll, a card of change and two whole hands
_MOST_NOTES = 48  # in one step
TAPE = record_type(
    key=(),  # the random stream
    position=(),  # the next place to read in it
    givens=(),  # how many of this step's draws a replay dictates
    given=(MOST_DRAWS,),
    draws=(),  # how many draws this step has made
    drawn=(MOST_DRAWS,),
    noted=(),  # how many notes this step has left
    notes=(_MOST_NOTES,),
)

# A game's streams, for `stream_key`. Lancaster's player has the lane after York's.
CHANCE_LANE, PLAYER_LANE = range(2)

# What a note tells. Only its own side sees the first two.
DEALT, SECRET_ROLL, ROUND, CHANGE, PASSED, COMMITTED, CHOSEN, DIE, CUBES, FRENCH_CUBE = range(10)
EXPOSED, OPEN_ROLL, SHIFTED, SPENT, COMPARED, WON = range(10, 16)

_DIE_FACES = 0b1111110  # bits 1 to 6


@inlined
def rewind(tape: Tape, key: StreamKey) -> None:
    """Empty the tape, and set it to the start of the random stream that `key` names."""
    tape.key = key
    tape.position = 0
    tape.givens = 0
    tape.draws = 0
    tape.noted = 0


@called
def pick(tape: Tape, pile: int) -> int:
    """Draw the index of one set bit of `pile`, each as likely, and record it on the tape.

    A draw that a replay dictates is taken instead, provided that it is in the pile.
    """
    bits = random_bits_at(tape.key, tape.position)
    chosen = bit_length(any_bit(bits, pile)) - 1
    if tape.draws < tape.givens and has_bit(pile, tape.given[tape.draws]):
        chosen = int(tape.given[tape.draws])
    tape.drawn[tape.draws] = chosen
    tape.draws += 1
    tape.position += 1
    return chosen


@inlined
def roll_die(tape: Tape) -> int:
    """Roll one die and return its face, from 1 to 6."""
    return pick(tape, _DIE_FACES)


@inlined
def roll_dice(tape: Tape) -> int:
    """Roll three dice and return the roll's number, which is its index in `dice.FACES`."""
    first = roll_die(tape) - 1
    second = roll_die(tape) - 1
    third = roll_die(tape) - 1
    return (first * SIDES + second) * SIDES + third


@called
def note(tape: Tape, what: int, side: int, first: int, second: int, third: int) -> None:
    """Add a note of something that happened to the tape, with one byte for each number.

    What the last three numbers mean depends on `what`; `game.events.decode_note` reads them.
    """
    tape.notes[tape.noted] = what | (side << 8) | (first << 16) | (second << 24) | (third << 32)
    tape.noted += 1


@inlined
def read_note(packed: int) -> tuple[int, int, int]:
    """Return what a note tells, its side, and its first number."""
    what = packed & 0xFF
    side = (packed >> 8) & 0xFF
    first = (packed >> 16) & 0xFF
    return what, side, first
