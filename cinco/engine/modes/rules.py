"""The rules of the extras, M1 to M8 in docs/modes.md. Every other action goes to `step`."""

from cinco.core.bits import lowest_bit, popcount
from cinco.core.jit.compiling import called, inlined
from cinco.engine.chance import NEW_FACE_UP, TAKEN, TAKEN_THIRD, TAKEN_TOO, ChanceOutcome, pick
from cinco.engine.config import GOAL
from cinco.engine.house import SUITS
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
    Extras,
    PendingEffect,
    RawEvent,
    Side,
    number_of,
    with_cards,
    with_last,
)
from cinco.engine.rules import end_turn, legal_kinds, step, with_face_down_chosen
from cinco.engine.state import (
    ACTING,
    NOTHING,
    STEAL,
    Act,
    CardMask,
    State,
    discards_of,
    with_centre,
)

_UP_TO_FIVE = (1 << (SUITS * GOAL)) - 1  # the cards of ranks 1 to 5

Shown = tuple[CardMask, CardMask, CardMask, CardMask]  # a RawEvent's gave, got, saw and saw_too
_NOTHING_SHOWN = (0, 0, 0, 0)


@inlined
def usable(state: State, extras: Extras) -> int:
    """Return a mask of the extras that the mover may play now.

    None may be played with an empty hand (M3), nor while another awaits a choice.
    """
    may_play = state.mine != 0 and extras.doing.extra == NO_EXTRA
    remaining = extras.mine.held if may_play else 0
    found = 0
    while remaining:
        bit = lowest_bit(remaining)
        if _is_playable(state, number_of(bit)):
            found |= bit
        remaining ^= bit
    return found


@inlined
def _is_playable(state: State, extra: int) -> bool:
    """Say whether the position allows the extra with this number (M5 and M6).

    No extra may empty a hand or the deck, so none ends a deal by itself.
    """
    effect = int(EFFECT[extra])
    count = int(COUNT[extra])
    counts_as = int(COUNTS_AS[extra])
    repeats_a_kind = counts_as != NOTHING and counts_as == state.my_last
    if repeats_a_kind or effect == NO_EFFECT:
        return False
    if effect in (PEEK_HAND, TRADE):
        return state.theirs != 0
    if effect == SWAP_HANDS:
        return state.theirs != 0 and popcount(state.mine) <= count
    if effect in (SEARCH_DECK, SEARCH_PILE):
        return state.deck_size > count
    if effect == DISCARD_SOME:
        return popcount(state.mine) > count
    if effect == REPEAT:
        return state.my_last != NOTHING
    return True


@inlined
def legal_kinds_with(state: State, extras: Extras) -> int:
    """Return a mask of the kinds of action open to the mover, USE and CHOOSE included."""
    if extras.doing.extra != NO_EXTRA:
        return 1 << CHOOSE
    use = (1 << USE) if usable(state, extras) else 0
    return legal_kinds(state) | use


@called
def step_with(
    state: State, extras: Extras, act: Act, outcome: ChanceOutcome
) -> tuple[State, Extras, RawEvent]:
    """Play a legal action in a mode: return the position, the extras, and the move as it was seen.

    The move is as its own player saw it. After a quick extra, or one that awaits a choice, the
    same player is still to move. Otherwise the position and the extras are from the rival's side.
    """
    mine = extras.mine
    theirs = extras.theirs
    doing = extras.doing
    their_guard = theirs.guard
    extra = doing.extra
    idle = 0
    if act.kind == USE:
        extra = act.slot
        after, doing, shown = _use(state, doing, extra, outcome)
        my_guard = int(COUNT[extra]) if EFFECT[extra] == GUARD else mine.guard
        bit = 1 << extra
        mine = Side(mine.held ^ bit, mine.played | bit, mine.lately | bit, my_guard)
    elif act.kind == CHOOSE:
        after, doing, shown = _choose(state, doing, act, outcome)
        if act.card == 0:
            idle = 1
    elif act.kind == STEAL and their_guard:  # M7: the guard foils the steal, and is spent
        after = end_turn(with_last(state, STEAL), ACTING, outcome)
        shown = _NOTHING_SHOWN
        their_guard = 0
        idle = 1
    else:
        after, got = step(state, act, outcome, False)
        shown = (act.card, got, 0, 0)

    extra_is_finished = extra != NO_EXTRA and doing.extra == NO_EXTRA
    is_quick = QUICK & (1 << extra)
    if extra_is_finished and not is_quick:  # M4: it was the turn's action
        after = end_turn(with_last(after, int(COUNTS_AS[extra])), ACTING, outcome)

    if after.turn == state.turn:
        next_extras = Extras(mine, theirs, doing, extras.moves + 1)
        movers_hand = after.mine
        rivals_hand = after.theirs
    else:
        next_mover = Side(theirs.held, theirs.played, 0, max(their_guard - 1, 0))
        next_extras = Extras(next_mover, mine, IDLE, extras.moves + 1)
        movers_hand = after.theirs
        rivals_hand = after.mine

    event = RawEvent(
        turn=state.turn,
        kind=act.kind,
        slot=act.slot if extra == NO_EXTRA else 0,
        extra=extra,
        gave=shown[0],
        got=shown[1],
        saw=shown[2],
        saw_too=shown[3],
        face_up=state.face_up,
        idle=idle,
        cards=popcount(movers_hand),
        rival_cards=popcount(rivals_hand),
    )
    return after, next_extras, event


@called
def _use(
    state: State, doing: PendingEffect, extra: int, outcome: ChanceOutcome
) -> tuple[State, PendingEffect, Shown]:
    """Start an extra's effect: return the position, what it leaves pending, and what it showed.

    The turn does not end here, and a guard is left for the caller to set.
    """
    effect = int(EFFECT[extra])
    count = int(COUNT[extra])
    looked = doing.looked
    if effect == PEEK_CENTRE:
        state = with_face_down_chosen(state, outcome)
        return state, PendingEffect(NO_EXTRA, 0, 0, 1), (0, 0, state.left, state.right)
    if effect == PEEK_HAND:
        saw = state.theirs if count == WHOLE_HAND else _pick_several(outcome, state.theirs, count)
        return state, doing, (0, 0, saw, 0)
    if effect == NEW_CENTRE:
        stock = state.stock | state.left | state.face_up | state.right
        low_cards = stock & _UP_TO_FIVE
        face_up = pick(outcome, NEW_FACE_UP, low_cards or stock)
        return with_centre(state, 0, face_up, 0, stock ^ face_up), IDLE, (0, 0, face_up, 0)
    if effect == REPEAT:
        return with_last(state, NOTHING), doing, _NOTHING_SHOWN
    if effect == SWAP_HANDS:
        swapped = with_cards(state, state.theirs, state.mine, state.stock)
        return swapped, doing, (state.mine, state.theirs, 0, 0)
    if effect == SEARCH_DECK:
        saw = _pick_several(outcome, state.stock, count)
        return state, PendingEffect(extra, 1, saw, looked), (0, 0, saw, 0)
    if effect == SEARCH_PILE:
        saw = _pick_several(outcome, state.stock, count)
        state = with_cards(state, state.mine, state.theirs, state.stock ^ saw)
        return state, PendingEffect(extra, 1, discards_of(state), looked), (0, 0, saw, 0)
    if effect == DISCARD_SOME:
        return state, PendingEffect(extra, count, 0, looked), _NOTHING_SHOWN
    if effect == TRADE:
        return state, PendingEffect(extra, 1, 0, looked), _NOTHING_SHOWN
    return state, doing, _NOTHING_SHOWN


@called
def _choose(
    state: State, doing: PendingEffect, act: Act, outcome: ChanceOutcome
) -> tuple[State, PendingEffect, Shown]:
    """Make a choice that an extra awaits: return the position, what is pending, and the cards.

    The mover gives up `act.card` and takes the card `act.slot`, or in a trade one of the rival's
    at random. A card that leaves the hand for neither the rival nor the deck is a discard.
    """
    effect = int(EFFECT[doing.extra])
    got = act.slot
    theirs = state.theirs
    stock = state.stock
    if effect == TRADE:
        got = pick(outcome, TAKEN, theirs)
        theirs ^= got ^ act.card
    elif effect == SEARCH_DECK:
        stock ^= got ^ act.card
    after = with_cards(state, state.mine ^ act.card ^ got, theirs, stock)
    pending = doing.extra if doing.choices > 1 else NO_EXTRA
    return after, PendingEffect(pending, doing.choices - 1, 0, doing.looked), (act.card, got, 0, 0)


@inlined
def _pick_several(outcome: ChanceOutcome, pile: CardMask, count: int) -> CardMask:
    """Pick `count` different cards of `pile`, three at most, or all of a pile that has fewer."""
    cards = 0
    if count > 0:
        cards |= pick(outcome, TAKEN, pile)
    if count > 1:
        cards |= pick(outcome, TAKEN_TOO, pile ^ cards)
    if count > 2:
        cards |= pick(outcome, TAKEN_THIRD, pile ^ cards)
    return cards
