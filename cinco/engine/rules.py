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
    barred,
    rule,
)
from cinco.engine.state import (
    ACTING,
    APPROXIMATION,
    CALL,
    CAPPED,
    DONE,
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
    State,
    rank_of,
    turned,
    with_centre,
    with_progress,
)

_PLAIN_KINDS = (1 << PASS + 1) - 1


@inlined
def legal_kinds(s: State) -> int:
    """A bit for each kind of action open to the mover, in a deal that is not over."""
    if s.phase == OFFERED:
        return 1 << CALL | 1 << DONE
    if s.mine == 0:
        return 1 << REFILL
    banned = barred(s.house, s.my_last) | (s.theirs == 0) << STEAL
    return _PLAIN_KINDS & ~banned | (s.my_sum == GOAL) << CALL


@inlined
def step(s: State, act: Act, outcome: ChanceOutcome, at_once: bool) -> tuple[State, int]:
    """The position after a legal action, and the cards that it brought to the hand."""
    got, phase = 0, ACTING
    if act.kind <= PASS:
        s, got = _exchanged(s, act, outcome)
        if max(s.my_empties, s.their_empties) == rule(s.house, FORFEIT_EMPTIES):
            phase = OVER + FORFEIT
        elif at_once and s.my_sum == GOAL:
            return with_progress(s, s.turn, OFFERED), got
    elif act.kind == REFILL:
        s, got = _refilled(s, outcome)
    elif act.kind == CALL:
        s = _with_hand(s, s.mine, s.my_sum, s.my_last if s.phase == OFFERED else CALL, 0)
        phase = OVER + (LONE_FIVE if s.mine & LONE_FIVES else SUM_FIVE)
    return turn_ended(s, phase, outcome), got


@inlined
def _exchanged(s: State, act: Act, outcome: ChanceOutcome) -> tuple[State, int]:
    """Draw, steal, replace, discard and pass: each gives one card or none and takes one or none.

    Written as one transfer, so that there is no branch on the kind for the processor to miss.
    """
    slot = select(act.kind == REPLACE, act.slot, -1)
    lying = select(slot == LEFT, s.left, 0) | select(slot == RIGHT, s.right, 0)
    lying = select(slot == FACE_UP, s.face_up, lying)
    pile = select(act.kind == STEAL, s.theirs, select(lying, lying, s.stock))
    got = select(act.kind <= REPLACE, pick(outcome, TAKEN, pile), 0)
    mine, theirs = s.mine ^ act.card ^ got, s.theirs & ~got
    return State(
        mine,
        theirs,
        s.my_sum + rank_of(got) - rank_of(act.card),
        s.their_sum - select(act.kind == STEAL, rank_of(got), 0),
        act.kind,
        s.their_last,
        s.my_empties + (mine == 0),
        s.their_empties + ((theirs == 0) & (act.kind == STEAL)),
        select(slot == LEFT, act.card, s.left),
        select(slot == FACE_UP, act.card, s.face_up),
        select(slot == RIGHT, act.card, s.right),
        s.stock & ~got,
        s.deck_size - (act.kind < STEAL),
        s.turn,
        s.phase,
        s.house,
    ), got


@inlined
def _refilled(s: State, outcome: ChanceOutcome) -> tuple[State, int]:
    first = pick(outcome, TAKEN, s.stock)
    second = pick(outcome, TAKEN_TOO, s.stock ^ first) if s.deck_size > 1 else 0
    got = first | second
    return _with_hand(s, got, rank_of(first) + rank_of(second), NOTHING, 1 + (second != 0)), got


@inlined
def _with_hand(s: State, hand: int, total: int, last: int, drawn: int) -> State:
    return State(
        hand, s.theirs, total, s.their_sum, last, s.their_last, s.my_empties, s.their_empties,
        s.left, s.face_up, s.right, s.stock & ~hand, s.deck_size - drawn,
        s.turn, s.phase, s.house,
    )  # fmt: skip


@inlined
def turn_ended(s: State, phase: int, outcome: ChanceOutcome) -> State:
    turn = s.turn + 1
    if phase == ACTING:
        if s.deck_size == 0:
            phase = OVER + (TIE if s.my_sum == s.their_sum else APPROXIMATION)
        elif turn == TURN_CAP:
            phase = OVER + CAPPED
        elif turn & 1 == 0:
            stock = s.stock | s.left | s.face_up | s.right
            face_up = pick(outcome, NEW_FACE_UP, stock)
            s = with_centre(s, 0, face_up, 0, stock ^ face_up)
    return turned(with_progress(s, turn, phase))


@inlined
def with_face_down_chosen(s: State, outcome: ChanceOutcome) -> State:
    """For a deal that is recorded, where every card dealt must be known."""
    left = s.left or pick(outcome, NEW_LEFT, s.stock)
    right = s.right or pick(outcome, NEW_RIGHT, s.stock & ~left)
    return with_centre(s, left, s.face_up, right, s.stock & ~(left | right))


@inlined
def points(s: State) -> tuple[int, int]:
    """Mine and theirs, in a deal that is over. The last to move was they."""
    ending = s.phase - OVER
    if ending == LONE_FIVE:
        return 0, rule(s.house, LONE_FIVE_POINTS)
    if ending == SUM_FIVE:
        return 0, rule(s.house, SUM_FIVE_POINTS)
    if ending == FORFEIT:
        return (0, FORFEIT_POINTS) if s.my_empties > s.their_empties else (FORFEIT_POINTS, 0)
    mine, theirs = approximation_scorers(s.my_sum, s.their_sum)
    each = rule(s.house, APPROXIMATION_POINTS)
    return each * mine, each * theirs


@inlined
def approximation_scorers(my_sum: int, their_sum: int) -> tuple[bool, bool]:
    """Whether I score, and whether they do."""
    # Twice the distance, and one more above the goal, so that the lower sum wins a level distance.
    mine = 2 * abs(my_sum - GOAL) + (my_sum > GOAL)
    theirs = 2 * abs(their_sum - GOAL) + (their_sum > GOAL)
    return mine <= theirs, theirs <= mine
