"""The first four phases of a round: the deal, the swap, the field, and playing cards."""

from cinco.core.jit.compiling import called, inlined
from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.board import shift
from cinco.cousins.engine.options import can_resolve, open_regions
from cinco.cousins.engine.state import FIELD, LANCASTER, NONE, RESERVE, SUPPLY, YORK, Box, State
from cinco.cousins.engine.tape import Tape, note


@called
def new_round(s: State, box: Box, tape: Tape) -> None:
    s.round_number += 1
    note(tape, tp.ROUND, 0, s.round_number, 0, 0)
    if box.variant:
        s.change = tp.pick(tape, s.changes_left)
        s.changes_left &= ~(1 << s.change)
        note(tape, tp.CHANGE, 0, s.change, 0, 0)
    deck = st.ALL_CARDS & ~(s.won[0] | s.won[1] | s.hands[0] | s.hands[1])
    for side in range(2):
        for _ in range(st.HAND - s.held[side]):
            card = tp.pick(tape, deck)
            deck &= ~(1 << card)
            s.hands[side] |= 1 << card
            note(tape, tp.DEALT, side, card, 0, 0)
        s.held[side], s.battleless[side] = st.HAND, 0
    s.spent, s.leader, s.victor, s.mover = 0, NONE, NONE, YORK
    s.phase = st.SWAPPING if board.allowed(s, box, st.SWAP) else st.COMMITTING


@called
def seal(s: State, box: Box, tape: Tape, card: int) -> None:
    """Simultaneous choices are made in turn, York's staying hidden until Lancaster's is in."""
    if s.mover == YORK:
        s.sealed, s.mover = card, LANCASTER
        return
    cards, s.sealed = (s.sealed, card), NONE
    if s.phase == st.SWAPPING:
        _swap(s, tape, cards)
    else:
        _choose_field(s, box, tape, cards)


@inlined
def _swap(s: State, tape: Tape, cards: tuple[int, int]) -> None:
    for side in range(2):
        given, taken = 1 << cards[side], 1 << cards[1 - side]
        s.hands[side] = s.hands[side] & ~given | taken
        s.known[side] = s.known[side] & ~given | taken
        note(tape, tp.PASSED, side, cards[side], 0, 0)
    s.phase, s.mover = st.COMMITTING, YORK


@inlined
def _choose_field(s: State, box: Box, tape: Tape, cards: tuple[int, int]) -> None:
    for side in range(2):
        board.release(s, side, cards[side])
        s.battleless[side] = cards[side] >= st.BATTLES
        note(tape, tp.COMMITTED, side, cards[side], 0, 0)
    s.leader = s.mover = YORK if cards[YORK] < cards[LANCASTER] else LANCASTER
    s.field, s.phase = cards[s.leader], st.ACTING
    note(tape, tp.CHOSEN, s.leader, s.field, 0, 0)
    for side in range(2):
        shift(s, tape, side, SUPPLY, FIELD, box.troops[s.field, side] + box.extra_troops[s.change])


@called
def play_card(s: State, box: Box, tape: Tape, act: int) -> None:
    kind, card, _, target, count, from_south = st.unpacked(act)
    side = s.mover
    board.release(s, side, card)
    s.actor, s.card, s.part, s.step, s.phase = side, card, st.MAIN, 0, st.PLAYED
    s.tries, s.placed = board.points_of(s, box, card), 0
    if kind == st.EVENT:
        resolve(s, box, tape, act)
    elif kind == st.RECRUIT:
        shift(s, tape, side, SUPPLY, RESERVE, count)
    elif kind == st.DEPLOY:
        shift(s, tape, side, RESERVE, FIELD, count)
    elif kind == st.MOVE:
        source = st.NORTH if target == st.CENTRAL else st.CENTRAL
        shift(s, tape, side, source, target, count - from_south)
        shift(s, tape, side, st.SOUTH, target, from_south)
    elif kind == st.PLACE:
        try_placing(s, box, tape, target)
    else:
        _remove(s, box, tape, target)


@called
def try_placing(s: State, box: Box, tape: Tape, region: int) -> None:
    face = tp.die(tape)
    hit = face > 6 - board.placing_faces(s, box, s.mover, region)
    note(tape, tp.DIE, s.mover, face, region, 1 if hit else 0)
    if hit:
        shift(s, tape, s.mover, RESERVE, region, 1)
        s.placed |= 1 << region
    s.tries -= 1
    s.phase = st.NEXT_TRY


@inlined
def _remove(s: State, box: Box, tape: Tape, region: int) -> None:
    needed = board.removing_face(s, box, s.mover, region)
    for _ in range(s.tries):
        face = tp.die(tape)
        note(tape, tp.DIE, s.mover, face, region, 1 if face <= needed else 0)
        if face <= needed:
            shift(s, tape, 1 - s.mover, region, RESERVE if face == needed else SUPPLY, 1)
            return


@called
def resolve(s: State, box: Box, tape: Tape, act: int) -> None:
    """Carry out the pending effect as `act` says."""
    _, _, source, target, count, _ = st.unpacked(act)
    whose = box.effects[s.card, s.part, s.step, st.WHOSE]
    if whose == st.FRENCH:
        s.french[s.mover] += count
        note(tape, tp.FRENCH_CUBE, s.mover, SUPPLY, FIELD, count)
    elif whose == st.RIVAL and source == FIELD:
        board.lose(s, tape, 1 - s.mover, target, count)
    else:
        shift(s, tape, s.mover ^ whose, source, target, count)
    s.phase = st.NEXT_EFFECT


@called
def carry_on(s: State, box: Box) -> None:
    """One of the phases between a card's first action and the next card."""
    if s.phase == st.NEXT_TRY:
        s.phase = st.PLACING if s.tries and open_regions(s, box, s.placed) else st.PLAYED
    elif s.phase == st.NEXT_EFFECT:
        s.step += 1
        if s.step == st.STEPS:
            s.phase = st.PLAYED if s.part == st.MAIN else st.NEXT_TURN
        elif can_resolve(s, box):
            s.phase = st.RESOLVING
    elif s.phase == st.PLAYED:
        s.mover, s.part, s.step = 1 - s.actor, st.SECONDARY, 0
        offered = board.offers_secondary(s, box, s.card, s.mover) and can_resolve(s, box)
        s.phase = st.OFFERED if offered else st.NEXT_TURN
    else:
        s.card = NONE
        s.phase = st.ACTING if s.held[s.mover] > 1 else st.NEW_EXCHANGE
