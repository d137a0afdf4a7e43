"""The rules of the extras, M1 to M8 in docs/modes.md. Every other action goes to `step`."""

from cinco.core.bits import lowest_bit, popcount
from cinco.core.jit.compiling import called, inlined
from cinco.engine.chance import NEW_FACE_UP, TAKEN, TAKEN_THIRD, TAKEN_TOO, ChanceOutcome, pick
from cinco.engine.config import GOAL
from cinco.engine.modes.catalogue import WHOLE_HAND
from cinco.engine.modes.state import (
    CHOOSE,
    COUNT,
    COUNTS_AS,
    DISCARD_SOME,
    EFFECT,
    GUARD,
    IDLE,
    NEW_CENTRE,
    NO_EFFECT,
    NO_EXTRA,
    PEEK_CENTRE,
    PEEK_HAND,
    QUICK,
    REPEAT,
    SEARCH_DECK,
    SEARCH_PILE,
    SWAP_HANDS,
    TRADE,
    USE,
    Doing,
    Extras,
    RawEvent,
    Side,
    number_of,
    with_cards,
    with_last,
)
from cinco.engine.rules import legal_kinds, step, turn_ended, with_face_down_chosen
from cinco.engine.state import ACTING, NOTHING, STEAL, Act, State, discards_of, with_centre

_UP_TO_FIVE = (1 << 4 * GOAL) - 1
Shown = tuple[int, int, int, int]  # a Happening's gave, got, saw and saw_too


@inlined
def usable(s: State, x: Extras) -> int:
    """The extras that the mover may play now."""
    found, held = 0, x.mine.held if s.mine and x.doing.extra == NO_EXTRA else 0
    while held:
        if _fits(s, number_of(lowest_bit(held))):
            found |= lowest_bit(held)
        held &= held - 1
    return found


@inlined
def _fits(s: State, extra: int) -> bool:
    """No extra may empty a hand or the deck, so none ends a deal by itself."""
    effect, count = int(EFFECT[extra]), int(COUNT[extra])
    if s.my_last == COUNTS_AS[extra] != NOTHING or effect == NO_EFFECT:
        return False
    if effect in (PEEK_HAND, SWAP_HANDS, TRADE):
        return s.theirs != 0 and (effect != SWAP_HANDS or popcount(s.mine) <= count)
    if effect in (SEARCH_DECK, SEARCH_PILE):
        return s.deck_size > count
    if effect == DISCARD_SOME:
        return popcount(s.mine) > count
    return effect != REPEAT or s.my_last != NOTHING


@inlined
def legal_kinds_with(s: State, x: Extras) -> int:
    if x.doing.extra != NO_EXTRA:
        return 1 << CHOOSE
    return legal_kinds(s) | (usable(s, x) != 0) << USE


@called
def step_with(
    s: State, x: Extras, act: Act, outcome: ChanceOutcome
) -> tuple[State, Extras, RawEvent]:
    """The position after a legal action, and the move as its player saw it."""
    mine, doing, guard, extra, idle = x.mine, x.doing, x.theirs.guard, x.doing.extra, False
    if act.kind == USE:
        extra = act.slot
        after, doing, shown = _used(s, doing, extra, outcome)
        own_guard = int(COUNT[extra]) if EFFECT[extra] == GUARD else mine.guard
        bit = 1 << extra
        mine = Side(mine.held ^ bit, mine.played | bit, mine.lately | bit, own_guard)
    elif act.kind == CHOOSE:
        after, doing, shown = _chosen(s, doing, act, outcome)
        idle = act.card == 0
    elif act.kind == STEAL and guard:
        after, shown = turn_ended(with_last(s, STEAL), ACTING, outcome), (0, 0, 0, 0)
        guard, idle = 0, True
    else:
        after, got = step(s, act, outcome, False)
        shown = (act.card, got, 0, 0)
    if extra != NO_EXTRA and doing.extra == NO_EXTRA and not QUICK >> extra & 1:
        after = turn_ended(with_last(after, int(COUNTS_AS[extra])), ACTING, outcome)

    theirs, hands = x.theirs, (after.mine, after.theirs)
    if after.turn == s.turn:
        x = Extras(mine, theirs, doing, x.moves + 1)
    else:
        x = Extras(Side(theirs.held, theirs.played, 0, max(guard - 1, 0)), mine, IDLE, x.moves + 1)
        hands = (after.theirs, after.mine)
    slot = act.slot if extra == NO_EXTRA else 0
    return after, x, RawEvent(
        s.turn, act.kind, slot, extra, shown[0], shown[1], shown[2], shown[3],
        s.face_up, int(idle), popcount(hands[0]), popcount(hands[1]),
    )  # fmt: skip


@called
def _used(s: State, doing: Doing, extra: int, outcome: ChanceOutcome) -> tuple[State, Doing, Shown]:
    effect, count, looked = int(EFFECT[extra]), int(COUNT[extra]), doing.looked
    if effect == PEEK_CENTRE:
        s = with_face_down_chosen(s, outcome)
        return s, Doing(NO_EXTRA, 0, 0, 1), (0, 0, s.left, s.right)
    if effect == PEEK_HAND:
        saw = s.theirs if count == WHOLE_HAND else _some(outcome, s.theirs, count)
        return s, doing, (0, 0, saw, 0)
    if effect == NEW_CENTRE:
        stock = s.stock | s.left | s.face_up | s.right
        face_up = pick(outcome, NEW_FACE_UP, stock & _UP_TO_FIVE or stock)
        return with_centre(s, 0, face_up, 0, stock ^ face_up), IDLE, (0, 0, face_up, 0)
    if effect == REPEAT:
        return with_last(s, NOTHING), doing, (0, 0, 0, 0)
    if effect == SWAP_HANDS:
        return with_cards(s, s.theirs, s.mine, s.stock), doing, (s.mine, s.theirs, 0, 0)
    if effect == SEARCH_DECK:
        saw = _some(outcome, s.stock, count)
        return s, Doing(extra, 1, saw, looked), (0, 0, saw, 0)
    if effect == SEARCH_PILE:
        saw = _some(outcome, s.stock, count)
        s = with_cards(s, s.mine, s.theirs, s.stock ^ saw)
        return s, Doing(extra, 1, discards_of(s), looked), (0, 0, saw, 0)
    if effect in (DISCARD_SOME, TRADE):
        doing = Doing(extra, count if effect == DISCARD_SOME else 1, 0, looked)
    return s, doing, (0, 0, 0, 0)


@called
def _chosen(s: State, doing: Doing, act: Act, outcome: ChanceOutcome) -> tuple[State, Doing, Shown]:
    """A card that leaves the hand for neither the rival nor the deck is a discard."""
    effect, got, theirs, stock = int(EFFECT[doing.extra]), act.slot, s.theirs, s.stock
    if effect == TRADE:
        got = pick(outcome, TAKEN, theirs)
        theirs ^= got ^ act.card
    elif effect == SEARCH_DECK:
        stock ^= got ^ act.card
    s = with_cards(s, s.mine ^ act.card ^ got, theirs, stock)
    extra = doing.extra if doing.choices > 1 else NO_EXTRA
    return s, Doing(extra, doing.choices - 1, 0, doing.looked), (act.card, got, 0, 0)


@inlined
def _some(outcome: ChanceOutcome, pile: int, count: int) -> int:
    cards = pick(outcome, TAKEN, pile) if count > 0 else 0
    cards |= pick(outcome, TAKEN_TOO, pile ^ cards) if count > 1 else 0
    return cards | (pick(outcome, TAKEN_THIRD, pile ^ cards) if count > 2 else 0)
