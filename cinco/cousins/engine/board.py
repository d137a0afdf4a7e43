"""Small questions about a position, and the ways that cubes and cards move."""

from cinco.core.bits import bit_length, popcount
from cinco.core.jit.compiling import called, inlined
from cinco.cousins.engine import state as st
from cinco.cousins.engine.dice import SIDES
from cinco.cousins.engine.state import FIELD, SUPPLY, Box, State, has_bit
from cinco.cousins.engine.tape import CUBES, FRENCH_CUBE, Tape, note


@called
def lead(state: State, side: int, zone: int) -> int:
    """Return how many more cubes `side` has in a zone than its rival, which may be negative."""
    return int(state.cubes[side, zone] - state.cubes[1 - side, zone])


@called
def troops(state: State, side: int) -> int:
    """Return how many cubes fight for `side` on the field, the French included."""
    return int(state.cubes[side, FIELD] + state.french[side])


@called
def regions_held(state: State, side: int) -> int:
    """Count the regions in which `side` has more cubes than its rival."""
    held = 0
    for region in range(st.REGIONS):
        if lead(state, side, region) > 0:
            held += 1
    return held


@inlined
def battles_fought(state: State) -> int:
    """Count the battles that have been won so far, which is the number of finished rounds."""
    return popcount(state.won[0] | state.won[1])


@called
def points_of(state: State, box: Box, card: int) -> int:
    """Return a card's command points, from 1 to 3, as this round's change alters them."""
    points = box.points[card] + box.extra_points[state.change]
    return int(min(max(points, 1), st.MOST_POINTS))


@inlined
def is_allowed(state: State, box: Box, kind: int) -> bool:
    """Return whether this round's card of Times of Change permits a kind of action."""
    return not has_bit(box.forbidden[state.change], kind)


@inlined
def last_card(state: State, side: int) -> int:
    """Return the one card that `side` has left. Of a larger hand it returns the highest."""
    return bit_length(state.hands[side]) - 1


@called
def spare_points(state: State, box: Box, side: int) -> int:
    """Return how many dice `side` could shift in battle with its last card, or 0 if it cannot."""
    if state.held[side] and is_allowed(state, box, st.REPAIR):
        return points_of(state, box, last_card(state, side))
    return 0


@called
def placing_faces(state: State, box: Box, side: int, region: int) -> int:
    """Count the faces of the die, from 0 to 6, that would place a cube of `side` in a region."""
    faces = SIDES - state.cubes[side, region] - box.place_margin + box.place_bonus[state.change]
    return int(min(max(faces, 0), SIDES))


@called
def removing_face(state: State, box: Box, side: int, region: int) -> int:
    """Return the highest face with which `side` removes a rival's cube from a region, or 0.

    That very face sends the cube to the reserve, and any lower sends it to the supply. The number
    can be above 6.
    """
    rival_cubes = state.cubes[1 - side, region]
    if not rival_cubes:
        return 0
    return int(max(rival_cubes + box.remove_bonus[state.change], 0))


@called
def offers_secondary(state: State, box: Box, card: int, taker: int) -> bool:
    """Return whether `taker` is offered a card's secondary event if its rival plays it now."""
    if card < st.BATTLES:
        return False
    rule = box.secondaries[state.change]
    marked = has_bit(box.marks[card, taker], state.round_number)
    return bool(rule == st.ALWAYS or (rule == st.AS_MARKED and marked))


@called
def shift(state: State, tape: Tape, side: int, source: int, target: int, count: int) -> None:
    """Move `count` cubes of `side` from one zone to another, or as many as there are."""
    count = min(count, state.cubes[side, source])
    if count > 0:
        state.cubes[side, source] -= count
        state.cubes[side, target] += count
        note(tape, CUBES, side, source, target, count)


@called
def lose_troops(state: State, tape: Tape, side: int, target: int, count: int) -> None:
    """Move up to `count` troops of `side` from the field to the zone `target`.

    The French go first, and always to the supply.
    """
    french = min(count, state.french[side])
    if french:
        state.french[side] -= french
        note(tape, FRENCH_CUBE, side, FIELD, SUPPLY, french)
    shift(state, tape, side, FIELD, target, count - french)


@called
def spend_card(state: State, side: int, card: int) -> None:
    """Take a card out of the hand of `side`, face up, so that both sides know it is gone."""
    card_bit = 1 << card
    state.hands[side] &= ~card_bit
    state.known[side] &= ~card_bit
    state.held[side] -= 1
    state.spent |= card_bit


@inlined
def owner_of_cubes(state: State, whose: int) -> int:
    """Return the side whose cubes an effect shifts: the mover's rival for RIVAL, else the mover."""
    return int(1 - state.mover if whose == st.RIVAL else state.mover)
