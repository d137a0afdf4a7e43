"""Reading a traditional deal's history backwards, from what a seat sees now.

A packed event leaves out what can be worked out, such as its turn and the sizes of the hands.
`spell_out` restores those, to give the RawEvents that every mode has. `rewind` then finds the
position that the history began with.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit.compiling import brief_kernel, inlined
from cinco.core.jit.storage import store
from cinco.engine import sight
from cinco.engine.modes.state import NO_EXTRA, RawEvent, event_at
from cinco.engine.sight import Sight, card_field, field
from cinco.engine.state import ACTING, DISCARD, DRAW, NOTHING, REFILL, STEAL, sum_of

Rows = NDArray[np.int64]  # a RawEvent in each row

_REFILL_CARDS = 2


@brief_kernel
def spell_out(rows: Rows, events: NDArray[np.int64], now: Sight, seat: int, starter: int) -> None:
    """Write a RawEvent in `rows` for each packed event, working back from what `seat` sees now."""
    turn = now.turn
    my_cards = popcount(now.hand)
    their_cards = now.rival_cards
    for index in range(len(events) - 1, -1, -1):
        event = events[index]
        mover = field(event, sight.SEAT)
        kind = field(event, sight.KIND)
        # The answer to an offered call shares its turn with the action before it, so the turn
        # steps back only when it is not this mover's.
        seat_on_turn = (turn & 1) ^ starter
        if seat_on_turn != mover:
            turn -= 1

        cards = my_cards if mover == seat else their_cards
        rival_cards = their_cards if mover == seat else my_cards
        raw_event = RawEvent(
            turn=turn,
            kind=kind,
            slot=field(event, sight.SLOT),
            extra=NO_EXTRA,
            gave=card_field(event, sight.GAVE),
            got=card_field(event, sight.GOT) | card_field(event, sight.GOT_TOO),
            saw=0,
            saw_too=0,
            face_up=card_field(event, sight.WAS_FACE_UP),
            idle=0,
            cards=cards,
            rival_cards=rival_cards,
        )
        store(rows[index], raw_event)

        if mover == seat:
            my_cards, their_cards = _cards_before(kind, cards, rival_cards)
        else:
            their_cards, my_cards = _cards_before(kind, cards, rival_cards)


@brief_kernel
def rewind(rows: Rows, now: Sight, parity: int) -> Sight:
    """Undo the events in `rows`, and return what the seat saw before the first of them.

    `parity` is 0 if the seat moves on even turns, and otherwise 1. The deck's size and the legal
    kinds are not worked out, and come back as 0. The last actions that an arranged position began
    with are not in its history, so a player who has moved since is taken to have had none.
    """
    hand = now.hand
    face_up = now.face_up
    discards = now.discards
    rival_cards = now.rival_cards
    my_last = now.my_last
    their_last = now.their_last
    my_empties = now.my_empties
    their_empties = now.their_empties
    turn = now.turn
    for index in range(len(rows) - 1, -1, -1):
        event = event_at(rows, index)
        emptied_own_hand = event.kind == DISCARD and event.cards == 0
        emptied_other_hand = event.kind == STEAL and event.rival_cards == 0
        movers_cards, others_cards = _cards_before(event.kind, event.cards, event.rival_cards)
        if (event.turn & 1) == parity:
            hand ^= event.gave ^ event.got
            rival_cards = others_cards
            my_last = NOTHING
            if emptied_own_hand:
                my_empties -= 1
            if emptied_other_hand:
                their_empties -= 1
        else:
            if event.kind == STEAL:
                hand ^= event.got
            rival_cards = movers_cards
            their_last = NOTHING
            if emptied_own_hand:
                their_empties -= 1
            if emptied_other_hand:
                my_empties -= 1
        if event.kind == DISCARD:
            discards ^= event.gave
        face_up = event.face_up
        turn = event.turn
    return Sight(
        hand=hand,
        total=sum_of(hand),
        face_up=face_up,
        discards=discards,
        rival_cards=rival_cards,
        deck_size=0,
        my_last=my_last,
        their_last=their_last,
        my_empties=my_empties,
        their_empties=their_empties,
        turn=turn,
        phase=ACTING,
        legal=0,
        house=now.house,
    )


@inlined
def _cards_before(kind: int, cards: int, rival_cards: int) -> tuple[int, int]:
    """Return the sizes of the mover's hand and the rival's before a move, given those after it.

    A refill is taken to have brought two cards, as any does that leaves a card in the deck.
    """
    if kind == DRAW:
        return cards - 1, rival_cards
    if kind == STEAL:
        return cards - 1, rival_cards + 1
    if kind == DISCARD:
        return cards + 1, rival_cards
    if kind == REFILL:
        return cards - _REFILL_CARDS, rival_cards
    return cards, rival_cards
