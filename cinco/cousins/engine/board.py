"""Small questions about a position, and the ways that cubes and cards move."""

from cinco.core.bits import bit_length, popcount
from cinco.core.jit.compiling import called, inlined
from cinco.cousins.engine import state as st
from cinco.cousins.engine.state import FIELD, SUPPLY, Box, State
from cinco.cousins.engine.tape import CUBES, FRENCH_CUBE, Tape, note


@called
def lead(s: State, side: int, zone: int) -> int:
    return int(s.cubes[side, zone] - s.cubes[1 - side, zone])


@called
def troops(s: State, side: int) -> int:
    return int(s.cubes[side, FIELD] + s.french[side])


@called
def regions_held(s: State, side: int) -> int:
    held = 0
    for region in range(st.REGIONS):
        held += lead(s, side, region) > 0
    return held


@inlined
def battles_fought(s: State) -> int:
    return popcount(s.won[0] | s.won[1])


@called
def points_of(s: State, box: Box, card: int) -> int:
    """A card's command points this round."""
    return int(min(max(box.points[card] + box.extra_points[s.change], 1), st.MOST_POINTS))


@inlined
def allowed(s: State, box: Box, kind: int) -> bool:
    return not box.forbidden[s.change] >> kind & 1


@inlined
def last_card(s: State, side: int) -> int:
    return bit_length(s.hands[side]) - 1


@called
def spare_points(s: State, box: Box, side: int) -> int:
    """How many dice a side could shift."""
    if s.held[side] and allowed(s, box, st.REPAIR):
        return points_of(s, box, last_card(s, side))
    return 0


@called
def placing_faces(s: State, box: Box, side: int, region: int) -> int:
    """How many faces of the die add a cube."""
    faces = 6 - s.cubes[side, region] - box.place_margin + box.place_bonus[s.change]
    return int(min(max(faces, 0), 6))


@called
def removing_face(s: State, box: Box, side: int, region: int) -> int:
    """The face that sends a rival's cube to the reserve; any lower sends it to the supply."""
    rivals = s.cubes[1 - side, region]
    return int(max(rivals + box.remove_bonus[s.change], 0)) if rivals else 0


@called
def offers_secondary(s: State, box: Box, card: int, taker: int) -> bool:
    rule = box.secondaries[s.change]
    marked = box.marks[card, taker] >> s.round_number & 1
    return card >= st.BATTLES and bool(rule == st.ALWAYS or (rule == st.AS_MARKED and marked))


@called
def shift(s: State, tape: Tape, side: int, source: int, target: int, count: int) -> None:
    """Move as many of `count` cubes as there are."""
    count = min(count, s.cubes[side, source])
    if count > 0:
        s.cubes[side, source] -= count
        s.cubes[side, target] += count
        note(tape, CUBES, side, source, target, count)


@called
def lose(s: State, tape: Tape, side: int, target: int, count: int) -> None:
    """Take troops off the field. The French go first, and always to the supply."""
    french = min(count, s.french[side])
    if french:
        s.french[side] -= french
        note(tape, FRENCH_CUBE, side, FIELD, SUPPLY, french)
    shift(s, tape, side, FIELD, target, count - french)


@called
def release(s: State, side: int, card: int) -> None:
    """A card leaves a hand, face up."""
    s.hands[side] &= ~(1 << card)
    s.known[side] &= ~(1 << card)
    s.held[side] -= 1
    s.spent |= 1 << card
