"""A traditional deal's packed events, spelled out as the Happenings that every mode has."""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit.compiling import brief_kernel, inlined
from cinco.core.jit.storage import store
from cinco.engine import sight
from cinco.engine.modes.state import NO_EXTRA, RawEvent, event_at
from cinco.engine.sight import Sight, card_field, field
from cinco.engine.state import ACTING, DISCARD, DRAW, NOTHING, REFILL, STEAL, sum_of

Rows = NDArray[np.int64]  # a Happening in each


@brief_kernel
def spell_out(rows: Rows, events: NDArray[np.int64], now: Sight, seat: int, starter: int) -> None:
    """Fill in a row for each event, working back from what `seat` sees now."""
    turn, mine, theirs = now.turn, popcount(now.hand), now.rival_cards
    for index in range(len(events) - 1, -1, -1):
        event = events[index]
        mover, kind = field(event, sight.SEAT), field(event, sight.KIND)
        turn -= (turn ^ starter ^ mover) & 1
        cards, rival_cards = (mine, theirs) if mover == seat else (theirs, mine)
        got = card_field(event, sight.GOT) | card_field(event, sight.GOT_TOO)
        store(rows[index], RawEvent(
            turn, kind, field(event, sight.SLOT), NO_EXTRA, card_field(event, sight.GAVE), got,
            0, 0, card_field(event, sight.WAS_FACE_UP), 0, cards, rival_cards,
        ))  # fmt: skip
        cards, rival_cards = _cards_before(kind, cards, rival_cards)
        mine, theirs = (cards, rival_cards) if mover == seat else (rival_cards, cards)


@brief_kernel
def rewind(rows: Rows, now: Sight, parity: int) -> Sight:
    """What a seat saw before the first move, but for the deck's size and what was legal.

    The seat moves on turns of this `parity`. The last actions that an arranged position began
    with are no longer in its history, so they are taken to be none.
    """
    hand, discards, rival_cards = now.hand, now.discards, now.rival_cards
    my_last, their_last, face_up, turn = now.my_last, now.their_last, now.face_up, now.turn
    my_empties, their_empties = now.my_empties, now.their_empties
    for index in range(len(rows) - 1, -1, -1):
        h = event_at(rows, index)
        emptied_own = h.kind == DISCARD and h.cards == 0
        emptied_other = h.kind == STEAL and h.rival_cards == 0
        cards, others = _cards_before(h.kind, h.cards, h.rival_cards)
        if h.turn & 1 == parity:
            hand, rival_cards, my_last = hand ^ h.gave ^ h.got, others, NOTHING
            my_empties, their_empties = my_empties - emptied_own, their_empties - emptied_other
        else:
            hand, rival_cards, their_last = hand ^ h.got * (h.kind == STEAL), cards, NOTHING
            my_empties, their_empties = my_empties - emptied_other, their_empties - emptied_own
        discards ^= h.gave * (h.kind == DISCARD)
        face_up, turn = h.face_up, h.turn
    return Sight(
        hand, sum_of(hand), face_up, discards, rival_cards, 0,
        my_last, their_last, my_empties, their_empties, turn, ACTING, 0, now.house,
    )  # fmt: skip


@inlined
def _cards_before(kind: int, cards: int, rival_cards: int) -> tuple[int, int]:
    """The mover's and the other's, from those after a move that did not empty the deck."""
    gained = (kind == DRAW) + (kind == STEAL) + 2 * (kind == REFILL) - (kind == DISCARD)
    return cards - gained, rival_cards + (kind == STEAL)
