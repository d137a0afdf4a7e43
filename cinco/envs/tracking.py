"""The cards that a seat has followed from hand to hand, which the full observation adds.

A seat's knowledge is a row of masks. It is kept apart from El Cuervo's own memory, which may
change with his training, since the observation's layout may not.
"""

from typing import Any

from cinco.core.jit.compiling import inlined
from cinco.engine import sight
from cinco.engine.sight import card_field, field
from cinco.engine.state import DISCARD, DONE, FACE_UP, REPLACE, STEAL

# A card is *known* while both seats are sure who holds it. A face-down replace makes its holder's
# known cards *possible*: any may have been the one put down. LAID is the card that this seat put
# face down in this round, and LAID_SLOT is 1 + the slot that the starter did so in, or 0.
RIVAL_KNOWN, RIVAL_POSSIBLE, OWN_KNOWN, OWN_POSSIBLE, LAID, LAID_SLOT, COLUMNS = range(7)


@inlined
def track(row: Any, event: int, seat: int, starter: int) -> None:
    """Take in a move, as `seat` saw it."""
    kind, slot, mover = field(event, sight.KIND), field(event, sight.SLOT), field(event, sight.SEAT)
    if kind == DONE:
        return
    if mover == starter:  # a new round, and a new centre
        row[LAID], row[LAID_SLOT] = 0, 0
    gave, got = card_field(event, sight.GAVE), card_field(event, sight.GOT)
    known = OWN_KNOWN if mover == seat else RIVAL_KNOWN
    face_down = kind == REPLACE and slot != FACE_UP
    took_laid = face_down and row[LAID_SLOT] == 1 + slot
    got |= row[LAID] * took_laid

    # A card that is seen somewhere is nowhere else.
    seen = got | card_field(event, sight.GOT_TOO) | card_field(event, sight.WAS_FACE_UP)
    if kind == DISCARD or (kind == REPLACE and not face_down):
        seen |= gave
    public = got if kind == STEAL or took_laid or (kind == REPLACE and not face_down) else 0
    for column in (RIVAL_KNOWN, RIVAL_POSSIBLE):
        row[column] &= ~seen
    if mover == seat and not public:
        seen &= ~(got | card_field(event, sight.GOT_TOO))  # the rival did not see these
    for column in (OWN_KNOWN, OWN_POSSIBLE):
        row[column] &= ~seen

    if face_down:
        row[known + 1] |= row[known]
        row[known] = 0
    row[known] |= public
    if face_down and mover == starter:
        row[LAID], row[LAID_SLOT] = gave, 1 + slot
