"""The cards that a seat has followed from hand to hand, for the last fields of an observation.

A seat's knowledge is a row of card masks, which `track` updates after each move:

- A card is *known* while both seats are sure who holds it, as after a steal or a face-up replace.
- A face-down replace makes its player's known cards only *possible*, since any of them may have
  been the one put down.
- A card that is seen anywhere else stops being known or possible.
- A card that the starter puts face down is *laid* until the round ends. If the other seat takes
  from that slot, both know who holds it.

This is kept apart from El Cuervo's own memory, which may change with his training, since the
observation's layout may not.
"""

from typing import Any

from cinco.core.jit.compiling import inlined
from cinco.engine import sight
from cinco.engine.sight import PackedEvent, card_field, field
from cinco.engine.state import DISCARD, DONE, FACE_UP, REPLACE, STEAL

# A row's columns. LAID is the card that this seat, as the starter, put face down in this round.
# LAID_SLOT is no mask: it is 1 + the slot in which either seat did so as the starter, or 0.
RIVAL_KNOWN, RIVAL_POSSIBLE, OWN_KNOWN, OWN_POSSIBLE, LAID, LAID_SLOT, COLUMNS = range(7)


@inlined
def track(row: Any, event: PackedEvent, seat: int, starter: int) -> None:
    """Update a seat's row of followed cards, in place, with one move as that seat saw it."""
    kind = field(event, sight.KIND)
    slot = field(event, sight.SLOT)
    mover = field(event, sight.SEAT)
    if kind == DONE:
        return
    if mover == starter:  # A new round has a new centre.
        row[LAID] = 0
        row[LAID_SLOT] = 0

    gave = card_field(event, sight.GAVE)
    got = card_field(event, sight.GOT)
    got_too = card_field(event, sight.GOT_TOO)
    replaces_face_up = kind == REPLACE and slot == FACE_UP
    replaces_face_down = kind == REPLACE and slot != FACE_UP
    took_laid = replaces_face_down and row[LAID_SLOT] == 1 + slot
    if took_laid:
        got |= row[LAID]
    got_openly = got if kind == STEAL or replaces_face_up or took_laid else 0

    # A card that is seen somewhere is nowhere else.
    seen = got | got_too | card_field(event, sight.WAS_FACE_UP)
    if kind == DISCARD or replaces_face_up:
        seen |= gave
    row[RIVAL_KNOWN] &= ~seen
    row[RIVAL_POSSIBLE] &= ~seen
    seen_by_rival = seen
    if mover == seat and not got_openly:
        seen_by_rival &= ~(got | got_too)
    row[OWN_KNOWN] &= ~seen_by_rival
    row[OWN_POSSIBLE] &= ~seen_by_rival

    movers_known = OWN_KNOWN if mover == seat else RIVAL_KNOWN
    movers_possible = OWN_POSSIBLE if mover == seat else RIVAL_POSSIBLE
    if replaces_face_down:
        row[movers_possible] |= row[movers_known]
        row[movers_known] = 0
    row[movers_known] |= got_openly
    if replaces_face_down and mover == starter:
        row[LAID] = gave
        row[LAID_SLOT] = 1 + slot
