"""What the rival may hold: a particle filter over a view's history.

A particle is a whole position. Each is played through the history by the engine, and weighted by
how likely El Cuervo was to do what the rival did. A particle that the history rules out is mended
and all but dropped, so that there is an answer however strangely the rival plays.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, popcount
from cinco.core.jit import called, inlined, kernel
from cinco.core.streams import any_bit, fraction, word_at
from cinco.engine import sight
from cinco.engine.chance import NEW_FACE_UP, TAKEN, TAKEN_TOO, Luck
from cinco.engine.opening import position, some_cards
from cinco.engine.rules import step
from cinco.engine.sight import card_field, field, sight_of
from cinco.engine.state import (
    ALL_CARDS,
    DISCARD,
    DONE,
    FACE_UP,
    GOAL,
    NOTHING,
    REFILL,
    REPLACE,
    STEAL,
    Act,
    State,
    sum_of,
    turned,
)
from cinco.game.cards import mask_of
from cinco.game.rules import CallRule
from cinco.game.view import View
from cinco.strategy.choices import CHOICES, act_of, choice_of
from cinco.strategy.hands import CARDS_OF_GRADE, GRADES, grade_of
from cinco.strategy.minds import Floats, Mind, weigh_odds
from cinco.strategy.particles import (
    MENDED,
    SEEN,
    WHIM,
    Particles,
    exchanged,
    holding,
    resample,
    state_in,
    store,
)
from cinco.strategy.recalling import (
    Past,
    act_in,
    after_event,
    cards_gained,
    first_recall,
    from_seat,
    past_of,
)
from cinco.strategy.trail import Trail


class Outset(NamedTuple):
    """What the viewer knew before the first event, and the face-up card now."""

    hand: int
    rival_cards: int
    discards: int
    lasts: tuple[int, int]
    empties: tuple[int, int]
    dealt: bool  # so the rival's hand did not sum to 5
    face_up_now: int


def possible_worlds(view: View, mind: Mind, count: int, key: int) -> Particles:
    """`count` equally likely positions behind a view on turn."""
    worlds = np.zeros((2, count, SEEN + 1), np.int64)
    at_once = view.rules.call is CallRule.AT_ONCE
    room = worlds[0], worlds[1], np.ones(count), np.zeros(CHOICES, np.float32)
    _filter(
        *room, past_of(view), _outset(view), len(view.hand), view.rival_cards, mind, key, at_once
    )
    return np.asarray(worlds[0])


def _outset(view: View) -> Outset:
    seen = view._sight
    hand, sizes = seen.hand, [len(view.hand), seen.rival_cards]
    lasts, empties = [seen.my_last, seen.their_last], [seen.my_empties, seen.their_empties]
    for event in reversed(view._events):
        mover, kind = int(field(event, sight.SEAT) != view.seat), field(event, sight.KIND)
        if not mover or kind == STEAL:
            for which in (sight.GAVE, sight.GOT, sight.GOT_TOO):
                hand ^= card_field(event, which)
        for who, gained in zip((mover, 1 - mover), cards_gained(kind), strict=True):
            empties[who] -= gained < 0 and sizes[who] == 0
            sizes[who] -= gained
        lasts[mover] = NOTHING  # what an arranged position began with is no longer in the view
    discards, dealt = mask_of(view._known[1].discards), bool(view.cuts)
    pairs = (lasts[0], lasts[1]), (empties[0], empties[1])
    return Outset(hand, sizes[1], discards, *pairs, dealt, seen.face_up)


@kernel
def _filter(
    worlds: Particles,
    spare: Particles,
    weights: NDArray[np.float64],
    odds: Floats,
    past: Past,
    outset: Outset,
    mine: int,
    theirs: int,
    mind: Mind,
    key: int,
    at_once: bool,
) -> None:
    events, recall = past.events, first_recall(past, mine, theirs)
    for n in range(len(worlds)):
        store(worlds, n, _first_world(past, outset, word_at(word_at(key, -1), n)), past.shown)
    for index in range(len(events)):
        event, key_of_event = events[index], word_at(key, index)
        recall = from_seat(recall, field(event, sight.SEAT))
        if field(event, sight.KIND) != DONE:
            declined = index + 1 < len(events) and field(events[index + 1], sight.KIND) == DONE
            face_up = _face_up_at(past, index + 1 + declined, outset)
            for n in range(len(worlds)):
                s, seen, word = state_in(worlds, n), worlds[n, SEEN], word_at(key_of_event, n)
                own = recall.seat == past.seat
                if own:
                    s, act, weight = _before_mine(s, seen, event, recall.trail, word)
                else:
                    s, act, weight = _before_theirs(s, seen, event, recall.trail, word, mind, odds)
                offer_open = at_once and own and index + 1 == len(events)
                s, seen, fits = _stepped(s, seen, act, event, own, face_up, word, offer_open)
                if at_once and not own and act.kind != REFILL:
                    fits &= declined == (s.their_sum == GOAL)
                store(worlds, n, s, seen)
                weights[n] *= weight if fits else weight * MENDED
            resample(worlds, spare, weights, word_at(key_of_event, -1), 0.5)
        recall = after_event(recall, event, past.starter)
    resample(worlds, spare, weights, word_at(key, -2), 2.0)


@inlined
def _face_up_at(past: Past, index: int, outset: Outset) -> int:
    if index < len(past.events):
        return card_field(past.events[index], sight.WAS_FACE_UP)
    return outset.face_up_now


@called
def _first_world(past: Past, o: Outset, word: int) -> State:
    face_up = _face_up_at(past, 0, o)
    unseen = ALL_CARDS ^ (o.hand | o.discards | face_up | past.shown)
    while True:
        theirs = past.shown | some_cards(word, unseen, o.rival_cards - popcount(past.shown))
        if not (o.dealt and sum_of(theirs) == GOAL):
            break
        word = word_at(word, -1)
    mover = field(past.events[0], sight.SEAT) if len(past.events) else past.seat
    s = position(o.hand, theirs, face_up, o.discards, o.lasts, o.empties, mover ^ past.starter)
    return s if mover == past.seat else turned(s)


@called
def _before_mine(s: State, seen: int, event: int, t: Trail, word: int) -> tuple[State, Act, float]:
    """Put the card that the viewer got where it came from."""
    act, got, weight = act_in(event), card_field(event, sight.GOT), 1.0
    if act.kind == STEAL:
        s, weight = holding(s, s.theirs, got, seen, t.their_shown, word)
    elif act.kind == REPLACE and act.slot == t.laid_slot:
        s, weight = holding(s, s.left | s.right, got, seen, 0, word)
    return s, act, weight


@called
def _before_theirs(
    s: State, seen: int, event: int, t: Trail, word: int, mind: Mind, odds: Floats
) -> tuple[State, Act, float]:
    """The rival's act, with a guess for a card put face down, and how likely it was."""
    act, weight = act_in(event), 1.0
    if act.kind == DISCARD or (act.kind == REPLACE and act.slot == FACE_UP):
        s, weight = holding(s, s.mine, act.card, seen, t.my_shown, word)
        weight /= popcount(s.mine & CARDS_OF_GRADE[grade_of(act.card)])
    legal, choice = weigh_odds(mind, sight_of(s), t, odds), choice_of(act, t.laid_slot)
    whim = WHIM / popcount(legal)
    if act.kind != REPLACE or act.slot == FACE_UP:
        return s, act, weight * (odds[choice] + whim)
    total, card = 0.0, 0
    for other in range(choice, choice + GRADES):
        if legal >> other & 1:
            total += odds[other] + whim
            if fraction(word_at(word, -2 - other)) * total <= odds[other] + whim:
                card = act_of(other, s.mine, t.laid_slot).card
    return s, Act(REPLACE, card, act.slot), total


@called
def _stepped(
    s: State, seen: int, act: Act, event: int, own: bool, face_up: int, word: int, offer_open: bool
) -> tuple[State, int, bool]:
    """Make the move with the cards that the viewer saw; says whether they were there to come."""
    first, second = card_field(event, sight.GOT), card_field(event, sight.GOT_TOO)
    given = bit_length(first) << 6 * TAKEN | bit_length(second) << 6 * TAKEN_TOO
    given |= bit_length(face_up) << 6 * NEW_FACE_UP
    laid = s.left | s.right
    s, got = step(s, act, Luck(word, given), offer_open)
    fits, wanted = True, first | second
    while wanted & ~got:
        missing, stray = any_bit(0, wanted & ~got), any_bit(0, got & ~wanted)
        s, got, fits = exchanged(s, missing, stray), got ^ missing ^ stray, False
    if s.face_up != face_up:
        s, fits = exchanged(s, face_up, s.face_up), False
    if not own:
        seen |= first | got & laid
    return s, seen & ~s.stock & ~(got * own), fits
