"""What a careful player remembers of a deal: the cards seen to move, and the last few moves.

A card is *shown* while both players know whose hand it is in. When its holder lays some card face
down, it may be that one, so it becomes *doubtful*.

The last moves are kept twice, both packed into integers so that a `Memory` needs no allocation.
A *note* is a coarse account that both players share. An entry of the *log* is a finer one, which
also names the cards that only the mover saw. Stored networks read both, so neither may change.
"""

from typing import NamedTuple

import numpy as np

from cinco.core.bits import popcount, select
from cinco.core.jit.compiling import brief_kernel, called, inlined
from cinco.engine.history import Rows
from cinco.engine.modes.state import (
    CHOOSE,
    DISCARD_SOME,
    EFFECT,
    GUARD,
    NEW_CENTRE,
    NO_EXTRA,
    PEEK_HAND,
    SEARCH_DECK,
    SWAP_HANDS,
    TRADE,
    RawEvent,
    event_at,
)
from cinco.engine.sight import is_open
from cinco.engine.state import (
    DISCARD,
    DONE,
    DRAW,
    FACE_UP,
    LEFT,
    PASS,
    REFILL,
    REPLACE,
    STEAL,
    Act,
    CardMask,
    rank_of,
)
from cinco.game.view import View
from cinco.strategy.features.hands import BUCKETS, SMALL_CARDS, bucket_of

NO_SLOT = -1
Log = tuple[int, int]  # a player's newest four entries, and the four before those


class Memory(NamedTuple):
    """What one player remembers of the deal so far."""

    my_shown: CardMask  # cards that the rival knows I hold
    my_doubtful: CardMask  # shown once, but I have since laid a card face down
    my_recent: int  # a note for each of my last moves
    their_shown: CardMask
    their_doubtful: CardMask
    their_recent: int
    laid_slot: int  # where the starter has put a card face down in this round, or NO_SLOT
    laid: CardMask  # that card, if known. No feature reads it; it is shown once it is taken
    my_log: Log  # more about each move than its note has
    their_log: Log  # may name cards that I did not see, which `log_entry_at` leaves out


BLANK = Memory(0, 0, 0, 0, 0, 0, NO_SLOT, 0, (0, 0), (0, 0))

# `my_recent` holds 8 notes of 7 bits, the newest in the low bits, and 0 before the deal's start.
# A note is deed * BUCKETS + the bucket of the face-up card at the time. The deeds are:
#   1 draw, 2 pass, 3 refill, 4 done, 5 take an untouched card, 6 take the one just laid,
#   7 to 9 steal, 10 to 12 discard, 13 to 15 take the face-up card,
# where each three tell the card stolen or given up: a 1 to 4, a 5, a big one.
DEEDS = 16
_TOOK_FACE_DOWN = 5
_TOOK_LAID = 6
_DEED_OF = np.zeros((DONE + 1, BUCKETS), np.int64)  # by kind of action and that card's bucket
_DEED_OF[DRAW] = 1
_DEED_OF[PASS] = 2
_DEED_OF[REFILL] = 3
_DEED_OF[DONE] = 4
_DEED_OF[STEAL] = [7, 7, 7, 7, 8, 9]
_DEED_OF[DISCARD] = [10, 10, 10, 10, 11, 12]
_DEED_OF[REPLACE] = [13, 13, 13, 13, 14, 15]

_NOTE_BITS = 7
_NOTES_KEPT = 8
_NOTE_MASK = (1 << _NOTE_BITS) - 1
_ALL_BUT_OLDEST_NOTE = (1 << (_NOTE_BITS * (_NOTES_KEPT - 1))) - 1


class Entry(NamedTuple):
    """One move of a log. Before the deal's start the step is -1 and the rest is 0.

    A card is 0 for none, its rank up to 5, or 6 if it is big. The card given up is told more
    finely: 6 for a 6 or 7, 7 for an 8 to 10, and 8 for an 11 or 12.
    """

    step: int  # one of the STEPS below
    gave: int
    got: int
    face_up: int  # as it lay before the move
    cards: int  # in the hand before the move: 4 for that many or more, 0 for a refill


STEPS = 8
_DISCARDED, SWAPPED_UP, _SWAPPED_DOWN, _SWAPPED_LAID, _DREW, _STOLE, _PASSED, _REFILLED = range(8)
_STEP_OF_KIND = np.array([_DREW, _STOLE, SWAPPED_UP, _DISCARDED, _PASSED, 0, _REFILLED, 0])
_GAVE_OF_RANK = np.array([0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 8, 8])

# A packed entry has the fields of an Entry from its low bits up; `cards` is stored less 1.
_GAVE_SHIFT = 3
_GOT_SHIFT = 7
_FACE_UP_SHIFT = 10
_CARDS_SHIFT = 13
_ENTRY_BITS = 15
_ENTRY_MASK = (1 << _ENTRY_BITS) - 1
_MOST_LOGGED_CARDS = 4
# Each half of a Log holds four entries, the newest in the low bits.
_ENTRIES_IN_A_HALF = 4
_OLDEST_ENTRY_SHIFT = _ENTRY_BITS * (_ENTRIES_IN_A_HALF - 1)
_ALL_BUT_OLDEST_ENTRY = (1 << _OLDEST_ENTRY_SHIFT) - 1


def recall(view: View, moves: int | None = None) -> Memory:
    """Return the memory of a view's seat, by replaying its history, or only its first `moves`."""
    # A deal that began at a Position may have begun with some cards shown.
    my_shown, their_shown = view.first_shown
    first = BLANK._replace(my_shown=my_shown, their_shown=their_shown)
    parity = view.seat ^ view.starter
    extras = 1 if view.mode_log else None
    return _replay(first, view.raw_events[:moves], parity, extras)


@brief_kernel
def _replay(memory: Memory, history: Rows, parity: int, extras: int | None) -> Memory:
    """Return the memory after all the events, for the player whose turns have this parity.

    `extras` is None in the traditional game, so that numba compiles that case apart.
    """
    for index in range(len(history)):
        event = event_at(history, index)
        by_rival = (event.turn & 1) != parity
        if by_rival:
            memory = swap_seats(memory)
        memory = remember_plain(memory, event) if extras is None else remember(memory, event)
        if by_rival:
            memory = swap_seats(memory)
    return memory


@inlined
def note_at(recent: int, age: int) -> int:
    """Return the note of a player's move: age 0 is the last one, and 7 the oldest that is kept."""
    return (recent >> (_NOTE_BITS * age)) & _NOTE_MASK


@inlined
def log_entry_at(log: Log, age: int, as_rival_sees: bool) -> Entry:
    """Return the entry of a player's move: age 0 is the last one, and 7 the oldest that is kept.

    With `as_rival_sees`, the cards that only the mover saw are 0.
    """
    half = log[0] if age < _ENTRIES_IN_A_HALF else log[1]
    packed = (half >> (_ENTRY_BITS * (age % _ENTRIES_IN_A_HALF))) & _ENTRY_MASK
    step = packed & 0b111
    gave = (packed >> _GAVE_SHIFT) & 0b1111
    got = (packed >> _GOT_SHIFT) & 0b111
    face_up = (packed >> _FACE_UP_SHIFT) & 0b111
    if as_rival_sees:
        gave = select((step == _SWAPPED_DOWN) | (step == _SWAPPED_LAID), 0, gave)
        got = select((step == _SWAPPED_DOWN) | (step == _DREW), 0, got)
    had_cards = (packed != 0) & (step != _REFILLED)
    cards = select(had_cards, 1 + (packed >> _CARDS_SHIFT), 0)
    return Entry(select(packed, step, -1), gave, got, face_up, cards)


@inlined
def swap_seats(memory: Memory) -> Memory:
    """Return the same memory with "my" and "their" exchanged."""
    return Memory(
        my_shown=memory.their_shown,
        my_doubtful=memory.their_doubtful,
        my_recent=memory.their_recent,
        their_shown=memory.my_shown,
        their_doubtful=memory.my_doubtful,
        their_recent=memory.my_recent,
        laid_slot=memory.laid_slot,
        laid=memory.laid,
        my_log=memory.their_log,
        their_log=memory.my_log,
    )


@inlined
def remember_plain(memory: Memory, event: RawEvent) -> Memory:
    """Return the memory after a move with no extra, made by the player whom it calls "my".

    The shown cards and the notes come to the same from either seat's sight of the move.
    """
    return _remember_as(memory, event, Act(event.kind, event.gave, event.slot))


@called
def remember(memory: Memory, event: RawEvent) -> Memory:
    """Return the memory after a move in any mode, made by the player whom it calls "my".

    An extra is remembered as the plain action that it is most like.
    """
    if event.extra == NO_EXTRA:
        return remember_plain(memory, event)
    effect = int(EFFECT[event.extra])
    if effect == PEEK_HAND:
        shown = memory.their_shown | event.saw
        some_unknown = event.rival_cards > popcount(shown)
        doubtful = (memory.their_doubtful & ~shown) if some_unknown else 0
        return _with_cards(memory, (memory.my_shown, memory.my_doubtful), (shown, doubtful))
    if effect == NEW_CENTRE:
        return _forget_laid(memory)
    if effect == SWAP_HANDS:
        memory = _remember_as(memory, event, Act(DONE, 0, 0))
        return _forget_laid(_with_cards(memory, (event.got, 0), (event.gave, 0)))
    if effect == GUARD or event.idle:
        return _remember_as(memory, event, Act(DONE, 0, 0))
    if event.kind != CHOOSE:  # no card has changed hands yet
        return memory
    if effect == TRADE:
        memory = _remember_as(memory, event, Act(STEAL, event.gave, 0))
        mine = memory.my_shown, memory.my_doubtful
        theirs = memory.their_shown | event.gave, memory.their_doubtful
        return _forget_laid(_with_cards(memory, mine, theirs))
    if effect == DISCARD_SOME:
        return _remember_as(memory, event, Act(DISCARD, event.gave, 0))
    # A search of the deck is secret, like a swap face down. One of the discards is in the open.
    slot = LEFT if effect == SEARCH_DECK else FACE_UP
    memory = _remember_as(_forget_laid(memory), event, Act(REPLACE, event.gave, slot))
    return _forget_laid(memory)


@inlined
def _remember_as(memory: Memory, event: RawEvent, act: Act) -> Memory:
    """Return the memory after my `event`, taken to be the plain action `act`.

    This runs at every move of every simulated deal, so it selects instead of branching.
    """
    in_the_open = is_open(act.kind, act.slot)
    face_down = (act.kind == REPLACE) & (act.slot != FACE_UP)
    took_laid = face_down & (act.slot == memory.laid_slot)

    # The cards that both players know to have moved. The rival knows the card that they laid.
    gave = select(in_the_open, act.card, 0)
    laid = select(event.got, event.got, memory.laid)
    taken = select(in_the_open, event.got, select(took_laid, laid, 0))
    beyond_doubt = gave | taken | event.face_up

    my_shown = select(face_down, 0, memory.my_shown & ~gave) | taken
    their_shown = memory.their_shown & ~taken

    # Big cards are the first to go, so they are forgotten at the second doubt.
    newly_doubtful = memory.my_shown | (memory.my_doubtful & SMALL_CARDS)
    my_doubtful = select(face_down, newly_doubtful, memory.my_doubtful)
    # A hand can hide a doubtful card only if it has one that is neither shown nor just taken.
    accounted_for = popcount(my_shown) + (1 if face_down else 0)
    my_doubtful = select(event.cards > accounted_for, my_doubtful & ~beyond_doubt, 0)
    rival_has_unknown = event.rival_cards > popcount(their_shown)
    their_doubtful = select(rival_has_unknown, memory.their_doubtful & ~beyond_doubt, 0)

    telling_card = select(act.kind == STEAL, taken, gave)
    deed = int(_DEED_OF[act.kind, bucket_of(telling_card)])
    deed = select(face_down, select(took_laid, _TOOK_LAID, _TOOK_FACE_DOWN), deed)
    note = deed * BUCKETS + bucket_of(event.face_up)
    my_recent = ((memory.my_recent & _ALL_BUT_OLDEST_NOTE) << _NOTE_BITS) | note

    # The centre is dealt anew after each round, so only the starter's card stays to be taken.
    by_starter = (event.turn & 1) == 0
    lays = face_down & by_starter
    still_lies = (act.kind == DONE) & by_starter

    my_log = memory.my_log
    if act.kind != DONE:
        my_log = _add_entry(my_log, _pack_entry(event, act, taken | event.got, took_laid))
    return Memory(
        my_shown=my_shown,
        my_doubtful=my_doubtful,
        my_recent=my_recent,
        their_shown=their_shown,
        their_doubtful=their_doubtful,
        their_recent=memory.their_recent,
        laid_slot=select(lays, act.slot, select(still_lies, memory.laid_slot, NO_SLOT)),
        laid=select(lays, act.card, select(act.kind == DONE, memory.laid, 0)),
        my_log=my_log,
        their_log=memory.their_log,
    )


@inlined
def _pack_entry(event: RawEvent, act: Act, got: CardMask, took_laid: bool) -> int:
    """Return a move's Entry as the one number that `log_entry_at` unpacks."""
    face_down = (act.kind == REPLACE) & (act.slot != FACE_UP)
    step = select(face_down, _SWAPPED_DOWN, int(_STEP_OF_KIND[act.kind]))
    step = select(took_laid, _SWAPPED_LAID, step)
    cards_lost = 1 if act.kind == DISCARD else 0
    cards_gained = 1 if act.kind <= STEAL else 0  # a draw or a steal
    cards_before = min(max(event.cards + cards_lost - cards_gained, 1), _MOST_LOGGED_CARDS)
    got = select(step == _REFILLED, 0, got)
    return (
        step
        | (int(_GAVE_OF_RANK[rank_of(act.card)]) << _GAVE_SHIFT)
        | (min(rank_of(got), BUCKETS) << _GOT_SHIFT)
        | (min(rank_of(event.face_up), BUCKETS) << _FACE_UP_SHIFT)
        | ((cards_before - 1) << _CARDS_SHIFT)
    )


@inlined
def _add_entry(log: Log, packed: int) -> Log:
    """Return the log with a newest entry added, and its oldest dropped."""
    newer, older = log
    carried = newer >> _OLDEST_ENTRY_SHIFT
    newer = ((newer & _ALL_BUT_OLDEST_ENTRY) << _ENTRY_BITS) | packed
    older = ((older & _ALL_BUT_OLDEST_ENTRY) << _ENTRY_BITS) | carried
    return newer, older


@inlined
def _with_cards(
    memory: Memory, mine: tuple[CardMask, CardMask], theirs: tuple[CardMask, CardMask]
) -> Memory:
    """Return the memory with other cards known: each pair is the shown ones and the doubtful."""
    return Memory(
        my_shown=mine[0],
        my_doubtful=mine[1],
        my_recent=memory.my_recent,
        their_shown=theirs[0],
        their_doubtful=theirs[1],
        their_recent=memory.their_recent,
        laid_slot=memory.laid_slot,
        laid=memory.laid,
        my_log=memory.my_log,
        their_log=memory.their_log,
    )


@inlined
def _forget_laid(memory: Memory) -> Memory:
    """Return the memory with no card known to have been laid face down in this round."""
    return Memory(
        my_shown=memory.my_shown,
        my_doubtful=memory.my_doubtful,
        my_recent=memory.my_recent,
        their_shown=memory.their_shown,
        their_doubtful=memory.their_doubtful,
        their_recent=memory.their_recent,
        laid_slot=NO_SLOT,
        laid=0,
        my_log=memory.my_log,
        their_log=memory.their_log,
    )
