"""The rules of play, C5 to C19. This is their only copy: everything that plays, plays here."""

from cinco.core.bits import select
from cinco.core.jit.compiling import inlined
from cinco.engine.chance import (
    NEW_FACE_UP,
    NEW_LEFT,
    NEW_RIGHT,
    TAKEN,
    TAKEN_TOO,
    ChanceOutcome,
    pick,
)
from cinco.engine.config import FORFEIT_POINTS, GOAL, TURN_CAP
from cinco.engine.house import (
    APPROXIMATION_POINTS,
    FORFEIT_EMPTIES,
    LONE_FIVE_POINTS,
    SUM_FIVE_POINTS,
    barred_after,
    rule,
)
from cinco.engine.state import (
    ACTING,
    APPROXIMATION,
    CALL,
    CAPPED,
    DONE,
    DRAW,
    FACE_UP,
    FORFEIT,
    LEFT,
    LONE_FIVE,
    LONE_FIVES,
    NOTHING,
    OFFERED,
    OVER,
    PASS,
    REFILL,
    REPLACE,
    RIGHT,
    STEAL,
    SUM_FIVE,
    TIE,
    Act,
    CardMask,
    State,
    rank_of,
    swap_sides,
    with_centre,
    with_progress,
)

_PLAIN_KINDS = (1 << (PASS + 1)) - 1  # draw, steal, replace, discard and pass
_NO_SLOT = -1


@inlined
def legal_kinds(state: State) -> int:
    """Return a mask with the bit `1 << kind` set for each kind of action open to the mover.

    The deal must not be over.
    """
    if state.phase == OFFERED:
        return (1 << CALL) | (1 << DONE)
    if state.mine == 0:
        return 1 << REFILL
    repeated = barred_after(state.house, state.my_last)
    impossible = (1 << STEAL) if state.theirs == 0 else 0
    call = (1 << CALL) if state.my_sum == GOAL else 0
    return (_PLAIN_KINDS & ~(repeated | impossible)) | call


@inlined
def step(state: State, act: Act, outcome: ChanceOutcome, at_once: bool) -> tuple[State, CardMask]:
    """Play an action, and return the next position and the cards that it brought to the hand.

    The action must be legal: nothing checks it. The position comes back from the rival's side,
    since the turn has passed, even if the deal is over. The exception is under the house rule
    `at_once`, where a mover who has just made 5 stays on the move, in the phase OFFERED.
    """
    got = 0
    phase = ACTING
    if act.kind <= PASS:
        state, got = _exchange(state, act, outcome)
        if max(state.my_empties, state.their_empties) == rule(state.house, FORFEIT_EMPTIES):
            phase = OVER + FORFEIT
        elif at_once and state.my_sum == GOAL:
            return with_progress(state, state.turn, OFFERED), got
    elif act.kind == REFILL:
        state, got = _refill(state, outcome)
    elif act.kind == CALL:
        # An offered call is part of the turn of the action before it, which stays the last one.
        last = state.my_last if state.phase == OFFERED else CALL
        state = _with_hand(state, state.mine, state.my_sum, last, 0)
        ending = LONE_FIVE if state.mine & LONE_FIVES else SUM_FIVE
        phase = OVER + ending
    return end_turn(state, phase, outcome), got


@inlined
def _exchange(state: State, act: Act, outcome: ChanceOutcome) -> tuple[State, CardMask]:
    """Play a draw, steal, replace, discard or pass, and return the position and the card taken.

    Each of them gives one card or none and takes one or none. They are written as one transfer,
    so that there is no branch on the kind for the processor to miss. The turn does not end here.
    """
    is_steal = act.kind == STEAL
    slot = select(act.kind == REPLACE, act.slot, _NO_SLOT)

    # The card in that slot: 0 for no slot, and for a face-down card that is not chosen yet.
    face_down = select(slot == LEFT, state.left, 0) | select(slot == RIGHT, state.right, 0)
    in_slot = select(slot == FACE_UP, state.face_up, face_down)
    slot_or_stock = select(in_slot, in_slot, state.stock)
    pile = select(is_steal, state.theirs, slot_or_stock)
    takes_a_card = act.kind <= REPLACE
    got = select(takes_a_card, pick(outcome, TAKEN, pile), 0)

    mine = state.mine ^ act.card ^ got
    theirs = state.theirs & ~got
    robbed_empty = (theirs == 0) & is_steal
    after = State(
        mine=mine,
        theirs=theirs,
        my_sum=state.my_sum + rank_of(got) - rank_of(act.card),
        their_sum=state.their_sum - select(is_steal, rank_of(got), 0),
        my_last=act.kind,
        their_last=state.their_last,
        my_empties=state.my_empties + select(mine == 0, 1, 0),
        their_empties=state.their_empties + select(robbed_empty, 1, 0),
        left=select(slot == LEFT, act.card, state.left),
        face_up=select(slot == FACE_UP, act.card, state.face_up),
        right=select(slot == RIGHT, act.card, state.right),
        stock=state.stock & ~got,
        deck_size=state.deck_size - select(act.kind == DRAW, 1, 0),
        turn=state.turn,
        phase=state.phase,
        house=state.house,
    )
    return after, got


@inlined
def _refill(state: State, outcome: ChanceOutcome) -> tuple[State, CardMask]:
    """Give an empty hand two cards, or the deck's last one, and return the position and them."""
    first = pick(outcome, TAKEN, state.stock)
    second = pick(outcome, TAKEN_TOO, state.stock ^ first) if state.deck_size > 1 else 0
    got = first | second
    total = rank_of(first) + rank_of(second)
    drawn = 2 if second else 1
    return _with_hand(state, got, total, NOTHING, drawn), got


@inlined
def _with_hand(state: State, hand: CardMask, total: int, last: int, drawn: int) -> State:
    """Set the mover's hand, its sum and their last action, after `drawn` cards left the deck."""
    return State(
        mine=hand,
        theirs=state.theirs,
        my_sum=total,
        their_sum=state.their_sum,
        my_last=last,
        their_last=state.their_last,
        my_empties=state.my_empties,
        their_empties=state.their_empties,
        left=state.left,
        face_up=state.face_up,
        right=state.right,
        stock=state.stock & ~hand,
        deck_size=state.deck_size - drawn,
        turn=state.turn,
        phase=state.phase,
        house=state.house,
    )


@inlined
def end_turn(state: State, phase: int, outcome: ChanceOutcome) -> State:
    """End the mover's turn, and return the position from the rival's side.

    `phase` is ACTING, or OVER plus the ending if the action ended the deal. If it did not, the deal
    still ends when the deck is empty (C17) or the turn cap is reached (C19). Otherwise, once both
    players have moved, the centre goes back into the stock and a new one is laid (C7).
    """
    turn = state.turn + 1
    if phase == ACTING:
        if state.deck_size == 0:
            ending = TIE if state.my_sum == state.their_sum else APPROXIMATION
            phase = OVER + ending
        elif turn == TURN_CAP:
            phase = OVER + CAPPED
        elif (turn & 1) == 0:  # both have moved
            stock = state.stock | state.left | state.face_up | state.right
            face_up = pick(outcome, NEW_FACE_UP, stock)
            state = with_centre(state, 0, face_up, 0, stock ^ face_up)
    return swap_sides(with_progress(state, turn, phase))


@inlined
def with_face_down_chosen(state: State, outcome: ChanceOutcome) -> State:
    """Return the position with any face-down card that is not chosen yet picked from the stock.

    A deal that is recorded needs this, since every card dealt in it must be known.
    """
    left = state.left or pick(outcome, NEW_LEFT, state.stock)
    right = state.right or pick(outcome, NEW_RIGHT, state.stock & ~left)
    return with_centre(state, left, state.face_up, right, state.stock & ~(left | right))


@inlined
def points(state: State) -> tuple[int, int]:
    """Return the points that "I" and "they" score in a deal that is over.

    The turn passed as the deal ended, so "they" made the last move, and any call was theirs.
    """
    ending = state.phase - OVER
    if ending == LONE_FIVE:
        return 0, rule(state.house, LONE_FIVE_POINTS)
    if ending == SUM_FIVE:
        return 0, rule(state.house, SUM_FIVE_POINTS)
    if ending == FORFEIT:
        if state.my_empties > state.their_empties:
            return 0, FORFEIT_POINTS
        return FORFEIT_POINTS, 0
    i_score, they_score = approximation_scorers(state.my_sum, state.their_sum)
    award = rule(state.house, APPROXIMATION_POINTS)
    mine = award if i_score else 0
    theirs = award if they_score else 0
    return mine, theirs


@inlined
def approximation_scorers(my_sum: int, their_sum: int) -> tuple[bool, bool]:
    """Say whether I score, and whether the rival does, when a deal ends with no call (C18).

    The sum nearer to 5 scores, or the lower one at equal distance. Equal sums both score.
    """
    mine = _remoteness(my_sum)
    theirs = _remoteness(their_sum)
    return mine <= theirs, theirs <= mine


@inlined
def _remoteness(total: int) -> int:
    """Rank a sum by its distance from the goal, with one above it just behind one as far below."""
    tie_break = 1 if total > GOAL else 0
    return 2 * abs(total - GOAL) + tie_break
