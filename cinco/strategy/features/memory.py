"""What a careful player remembers of a deal: the cards seen to move, and the last few moves."""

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
    rank_of,
)
from cinco.game.view import View
from cinco.strategy.features.hands import BUCKETS, SMALL_CARDS, bucket_of

NO_SLOT = -1
Log = tuple[int, int]


class Memory(NamedTuple):
    """One player's. Cards are masks."""

    my_shown: int  # cards that the rival knows I hold
    my_doubtful: int  # shown once, but a card has since gone face down
    my_recent: int  # a note for each of my last moves
    their_shown: int
    their_doubtful: int
    their_recent: int
    laid_slot: int  # where the starter has put a card face down in this round
    laid: int  # that card, if known. No feature reads it; it is shown once it is taken
    my_log: Log  # more about each move than its note has
    their_log: Log  # may name cards that I did not see, which `logged` leaves out


BLANK = Memory(0, 0, 0, 0, 0, 0, NO_SLOT, 0, (0, 0), (0, 0))

# `recent` holds 8 notes of 7 bits, the newest in the low bits, and 0 before the deal's start.
# A note is deed * GRADES + the grade of the face-up card at the time. The deeds are:
#   1 draw, 2 pass, 3 refill, 4 done, 5 take an untouched card, 6 take the one just laid,
#   7 to 9 steal, 10 to 12 discard, 13 to 15 take the face-up card,
# where each three tell the card shown: a 1 to 4, a 5, a big one.
_NOTE_BITS, _NOTES_KEPT = 7, 8
_TOOK_FACE_DOWN, _TOOK_LAID = 5, 6
_DEEDS = np.zeros((DONE + 1, BUCKETS), np.int64)  # by kind of action and the grade shown
_DEEDS[[DRAW, PASS, REFILL, DONE]] = [[1], [2], [3], [4]]
_DEEDS[[STEAL, DISCARD, REPLACE]] = np.add([[7], [10], [13]], [0, 0, 0, 0, 1, 2])
DEEDS = 16

# A log has 4 entries of 15 bits in each word, the newest in the low bits of the first word. From
# its low bits up, an entry is the step (3 bits), the card given up (4), the card taken (3), the
# face-up card (3) and the size of the hand before, less 1 (2). A card is 0 for none, its rank up to
# 5, or 6 if it is big; one given up is 6 for a 6 or 7, 7 for an 8 to 10, and 8 for an 11 or 12.
_DISCARDED, SWAPPED_UP, _SWAPPED_DOWN, _SWAPPED_LAID, _DREW, _STOLE, _PASSED, _REFILLED = range(8)
_ENTRY_BITS, _IN_A_WORD = 15, 4
_STEPS = np.array([_DREW, _STOLE, SWAPPED_UP, _DISCARDED, _PASSED, 0, _REFILLED, 0])  # by kind
_GIVEN = np.array([0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 8, 8])  # by rank


class Entry(NamedTuple):
    """All 0, but a step of -1, for a move before the deal's start."""

    step: int
    gave: int
    got: int
    face_up: int
    cards: int  # 4 for that many or more


def first_memory(view: View) -> Memory:
    """Before any move. A Position may begin with some of the rival's cards known."""
    mine, theirs = view.first_shown
    return BLANK._replace(my_shown=mine, their_shown=theirs)


def recall(view: View, moves: int | None = None) -> Memory:
    """The memory of a view's seat, by replaying its history, or so many `moves` of it."""
    history = view.raw_events[:moves]
    return _replay(first_memory(view), history, view.seat ^ view.starter, view.mode_log and 1)


@brief_kernel
def _replay(m: Memory, history: Rows, parity: int, extras: int | None) -> Memory:
    for index in range(len(history)):
        h = event_at(history, index)
        own = h.turn & 1 == parity
        m = m if own else swap_seats(m)
        m = remember_plain(m, h) if extras is None else remember(m, h)
        m = m if own else swap_seats(m)
    return m


@inlined
def knowing(shown: int) -> Memory:
    """Before any move, with these of the rival's cards known."""
    return Memory(0, 0, 0, shown, 0, 0, NO_SLOT, 0, (0, 0), (0, 0))


@inlined
def note(recent: int, age: int) -> int:
    return recent >> _NOTE_BITS * age & (1 << _NOTE_BITS) - 1


@inlined
def logged(log: Log, age: int, as_rival_sees: bool) -> Entry:
    bits = log[0] if age < _IN_A_WORD else log[1]
    entry = bits >> _ENTRY_BITS * (age % _IN_A_WORD) & (1 << _ENTRY_BITS) - 1
    step, gave, got = entry & 7, entry >> 3 & 15, entry >> 7 & 7
    if as_rival_sees:
        gave = select((step == _SWAPPED_DOWN) | (step == _SWAPPED_LAID), 0, gave)
        got = select((step == _SWAPPED_DOWN) | (step == _DREW), 0, got)
    cards = select((entry != 0) & (step != _REFILLED), 1 + (entry >> 13), 0)
    return Entry(select(entry, step, -1), gave, got, entry >> 10 & 7, cards)


@inlined
def swap_seats(m: Memory) -> Memory:
    """With "my" and "their" exchanged."""
    return Memory(
        m.their_shown, m.their_doubtful, m.their_recent, m.my_shown, m.my_doubtful, m.my_recent,
        m.laid_slot, m.laid, m.their_log, m.my_log,
    )  # fmt: skip


@inlined
def remember_plain(m: Memory, h: RawEvent) -> Memory:
    """After my move with no extra. It comes to the same from either seat's sight of the move."""
    return _remember_as(m, h, Act(h.kind, h.gave, h.slot))


@called
def remember(m: Memory, h: RawEvent) -> Memory:
    """After my move. An extra is remembered as the plain action that it is most like."""
    effect, act = int(EFFECT[h.extra]), Act(h.kind, h.gave, h.slot)
    if effect == PEEK_HAND:
        shown = m.their_shown | h.saw
        doubtful = m.their_doubtful & ~shown if h.rival_cards > popcount(shown) else 0
        return _with_cards(m, (m.my_shown, m.my_doubtful), (shown, doubtful))
    if effect == NEW_CENTRE:
        return _unlaid(m)
    if h.extra == NO_EXTRA:
        return _remember_as(m, h, act)
    if effect == SWAP_HANDS:
        m = _remember_as(m, h, Act(DONE, 0, 0))
        return _unlaid(_with_cards(m, (h.got, 0), (h.gave, 0)))
    if effect == GUARD or h.idle:
        return _remember_as(m, h, Act(DONE, 0, 0))
    if h.kind != CHOOSE:
        return m
    if effect == TRADE:
        m = _remember_as(m, h, Act(STEAL, h.gave, 0))
        theirs = m.their_shown | h.gave, m.their_doubtful
        return _unlaid(_with_cards(m, (m.my_shown, m.my_doubtful), theirs))
    if effect == DISCARD_SOME:
        return _remember_as(m, h, Act(DISCARD, h.gave, 0))
    slot = LEFT if effect == SEARCH_DECK else FACE_UP
    return _unlaid(_remember_as(_unlaid(m), h, Act(REPLACE, h.gave, slot)))


@inlined
def _remember_as(m: Memory, h: RawEvent, act: Act) -> Memory:
    in_the_open = is_open(act.kind, act.slot)
    face_down = (act.kind == REPLACE) & (act.slot != FACE_UP)
    took_laid = face_down & (act.slot == m.laid_slot)
    gave = select(in_the_open, act.card, 0)
    taken = select(in_the_open, h.got, select(took_laid, select(h.got, h.got, m.laid), 0))
    gone = gave | taken | h.face_up

    # Big cards are the first to go, so they are forgotten at the second doubt.
    doubtful = select(face_down, m.my_shown | m.my_doubtful & SMALL_CARDS, m.my_doubtful)
    shown = select(face_down, 0, m.my_shown & ~gave) | taken
    their_shown = m.their_shown & ~taken

    deed = _DEEDS[act.kind, bucket_of(select(act.kind == STEAL, taken, gave))]
    deed = select(face_down, select(took_laid, _TOOK_LAID, _TOOK_FACE_DOWN), deed)
    older = m.my_recent & (1 << _NOTE_BITS * (_NOTES_KEPT - 1)) - 1

    by_starter = h.turn & 1 == 0
    lays, still_lies = face_down & by_starter, (act.kind == DONE) & by_starter
    return Memory(
        shown,
        select(h.cards > popcount(shown) + face_down, doubtful & ~gone, 0),
        older << _NOTE_BITS | deed * BUCKETS + bucket_of(h.face_up),
        their_shown,
        select(h.rival_cards > popcount(their_shown), m.their_doubtful & ~gone, 0),
        m.their_recent,
        select(lays, act.slot, select(still_lies, m.laid_slot, NO_SLOT)),
        select(lays, act.card, select(act.kind == DONE, m.laid, 0)),
        m.my_log if act.kind == DONE else _log(m.my_log, h, act, taken | h.got, took_laid),
        m.their_log,
    )


@inlined
def _log(log: Log, h: RawEvent, act: Act, got: int, took_laid: bool) -> Log:
    face_down = (act.kind == REPLACE) & (act.slot != FACE_UP)
    step = int(_STEPS[act.kind]) + face_down + took_laid
    before = h.cards + (act.kind == DISCARD) - (act.kind <= STEAL)
    got = select(step == _REFILLED, 0, got)
    entry = step | int(_GIVEN[rank_of(act.card)]) << 3 | min(rank_of(got), BUCKETS) << 7
    entry |= min(rank_of(h.face_up), BUCKETS) << 10 | min(max(before - 1, 0), 3) << 13
    kept = _ENTRY_BITS * (_IN_A_WORD - 1)
    newer, older = log[0] & (1 << kept) - 1, log[1] & (1 << kept) - 1
    return newer << _ENTRY_BITS | entry, older << _ENTRY_BITS | log[0] >> kept


@inlined
def _with_cards(m: Memory, mine: tuple[int, int], theirs: tuple[int, int]) -> Memory:
    """Each pair is the shown cards and the doubtful."""
    return Memory(
        mine[0], mine[1], m.my_recent, theirs[0], theirs[1], m.their_recent,
        m.laid_slot, m.laid, m.my_log, m.their_log,
    )  # fmt: skip


@inlined
def _unlaid(m: Memory) -> Memory:
    return Memory(m[0], m[1], m[2], m[3], m[4], m[5], NO_SLOT, 0, m.my_log, m.their_log)
