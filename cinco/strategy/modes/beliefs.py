"""What the rival may hold in a mode: cards, extras, and what he remembers of his peeks.

It is the particle filter of `cinco.strategy.beliefs`, over the modes' moves. Before each, the
cards that the viewer saw are put where they must have been.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import bit_length, highest_bit, lowest_bit, popcount
from cinco.core.jit import called, inlined, kernel
from cinco.core.streams import any_bit, fraction, word_at
from cinco.engine import chance
from cinco.engine.chance import Luck
from cinco.engine.modes.rules import step_with
from cinco.engine.modes.sight import as_rival_sees_it, glimpse_of, is_secret
from cinco.engine.modes.state import (
    CHOOSE,
    EFFECT,
    NEW_CENTRE,
    NO_EXTRA,
    PEEK_CENTRE,
    PEEK_HAND,
    QUICK,
    SEARCH_DECK,
    SEARCH_PILE,
    SWAP_HANDS,
    TRADE,
    USE,
    Doing,
    Extras,
    Happening,
    Pools,
    Side,
    dealt_extras,
    first_extras,
)
from cinco.engine.opening import position, some_cards
from cinco.engine.sight import Sight, sight_of
from cinco.engine.state import (
    ALL_CARDS,
    FACE_UP,
    GOAL,
    LEFT,
    REPLACE,
    STEAL,
    Act,
    State,
    sum_of,
    turned,
)
from cinco.game.modes.dealing import pools_of
from cinco.game.modes.view import ModeView
from cinco.game.rules import Mode
from cinco.strategy.hands import CARDS_OF_GRADE, GRADES, grade_of
from cinco.strategy.minds import Floats, Mind
from cinco.strategy.modes.choices import ALL_CHOICES, choice_for, prospect_of
from cinco.strategy.modes.memory import after_mine, after_theirs
from cinco.strategy.modes.playing import weigh_odds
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
from cinco.strategy.trail import BLANK, Trail

_EXTRAS = SEEN + 1
_TRAIL = _EXTRAS + 13
_COLUMNS = _TRAIL + len(Trail._fields)
_FACE_UP = Happening._fields.index("face_up")


def possible_worlds(view: ModeView, mind: Mind, count: int, key: int) -> Particles:
    """`count` equally likely positions behind a view on turn."""
    story, worlds = view._story, np.zeros((2, count, _COLUMNS), np.int64)
    first_sight, first = story.outset
    pools = first.theirs.held, 0
    if view.rules.mode is Mode.STANDARD:
        pools = pools_of(view.rules, 1 - view.seat)
    parity, dealt = view.seat ^ view.starter, bool(view.cuts)
    _begin(worlds[0], first_sight, first.mine.held, pools, first.their_hidden, parity, dealt, key)
    now = Happening._make([0] * len(Happening._fields))._replace(face_up=view._sight.face_up)
    story_so_far = np.array([*story.happenings, now], np.int64)
    room = worlds[0], worlds[1], np.ones(count), np.zeros(ALL_CHOICES, np.float32)
    _filter(*room, story_so_far, parity, mind, key)
    return np.asarray(worlds[0])


@inlined
def extras_in(worlds: Particles, n: int) -> Extras:
    w = worlds[n, _EXTRAS:]
    mine, theirs = Side(w[0], w[1], w[2], w[3]), Side(w[4], w[5], w[6], w[7])
    return Extras(mine, theirs, Doing(w[8], w[9], w[10], w[11]), w[12])


@inlined
def rivals_trail_in(worlds: Particles, n: int) -> Trail:
    w = worlds[n, _TRAIL:]
    return Trail(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7])


@inlined
def _store_all(worlds: Particles, n: int, s: State, seen: int, x: Extras, rivals: Trail) -> None:
    store(worlds, n, s, seen)
    numbers = x.mine[:] + x.theirs[:] + x.doing[:] + (x.moves,) + rivals[:]
    for column in range(len(numbers)):
        worlds[n, _EXTRAS + column] = numbers[column]


@kernel
def _begin(
    worlds: Particles,
    o: Sight,
    held: int,
    pools: Pools,
    hidden: int,
    parity: int,
    dealt: bool,
    key: int,
) -> None:
    unseen = ALL_CARDS ^ (o.hand | o.discards | o.face_up)
    lasts, empties = (o.my_last, o.their_last), (o.my_empties, o.their_empties)
    for n in range(len(worlds)):
        word = word_at(word_at(key, -1), n)
        while dealt and sum_of(some_cards(word, unseen, o.rival_cards)) == GOAL:
            word = word_at(word, -1)
        theirs, rivals = some_cards(word, unseen, o.rival_cards), dealt_extras(word, 0, pools)
        if pools[1] and hidden < 2:  # an arranged position may have fewer
            rivals = any_bit(word_at(word, -2), rivals) * hidden
        s = position(o.hand, theirs, o.face_up, o.discards, lasts, empties, o.turn)
        if o.turn & 1 == parity:
            _store_all(worlds, n, s, 0, first_extras(held, rivals), BLANK)
        else:
            _store_all(worlds, n, turned(s), 0, first_extras(rivals, held), BLANK)


@kernel
def _filter(
    worlds: Particles,
    spare: Particles,
    weights: NDArray[np.float64],
    odds: Floats,
    story: NDArray[np.int64],
    parity: int,
    mind: Mind,
    key: int,
) -> None:
    """The story's last row only tells the face-up card now."""
    t = BLANK
    for index in range(len(story) - 1):
        r, key_of_move = story[index], word_at(key, index)
        h = Happening(r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8], r[9], r[10], r[11])
        own, face_up = h.turn & 1 == parity, story[index + 1, _FACE_UP]
        for n in range(len(worlds)):
            word = word_at(key_of_move, n)
            weights[n] *= _moved(worlds, n, h, own, t.their_shown, face_up, word, mind, odds)
        resample(worlds, spare, weights, word_at(key_of_move, -1), 0.5)
        t = after_mine(t, h) if own else after_theirs(t, h)
    resample(worlds, spare, weights, word_at(key, -2), 2.0)


@called
def _moved(
    worlds: Particles,
    n: int,
    h: Happening,
    own: bool,
    sure: int,
    face_up: int,
    word: int,
    mind: Mind,
    odds: Floats,
) -> float:
    """Make the move in one particle. Returns how likely it was there."""
    s, x, seen = state_in(worlds, n), extras_in(worlds, n), worlds[n, SEEN]
    rivals, effect = rivals_trail_in(worlds, n), int(EFFECT[h.extra])
    act = Act(h.kind, h.gave, h.slot)
    if h.extra != NO_EXTRA:
        taken = h.got if effect != TRADE else 0
        act = Act(USE, 0, h.extra) if h.kind == USE else Act(CHOOSE, h.gave, taken)
    from_rival = _from_rival(h, own)
    s, weight = _in_rivals_hand(s, own, from_rival, seen, sure, word)
    s, fit = _elsewhere(s, h, own, seen, word)
    if not own:
        x, act, likely = _as_he_chose(s, x, rivals, h, act, word, mind, odds)
        fit *= likely
    laid = s.left | s.right
    s, x, whole = step_with(s, x, act, Luck(word, _given(h, face_up)))
    if s.face_up != face_up:
        s, fit = exchanged(s, face_up, s.face_up), fit * MENDED
    rivals = after_theirs(rivals, as_rival_sees_it(whole)) if own else after_mine(rivals, whole)
    seen |= from_rival | h.gave | h.got | whole.got & laid | h.saw | h.saw_too
    _store_all(worlds, n, s, seen & (s.mine | s.theirs | s.left | s.right), x, rivals)
    return weight * fit


@inlined
def _from_rival(h: Happening, own: bool) -> int:
    """The cards that the move shows to have been in the rival's hand."""
    if not own:
        return h.gave
    effect = int(EFFECT[h.extra])
    if effect == PEEK_HAND:
        return h.saw
    return h.got if h.kind == STEAL or effect in (SWAP_HANDS, TRADE) else 0


@called
def _in_rivals_hand(
    s: State, own: bool, cards: int, seen: int, sure: int, word: int
) -> tuple[State, float]:
    weight, placed = 1.0, cards & (s.theirs if own else s.mine) & seen
    while cards & ~placed:
        card, hand = lowest_bit(cards & ~placed), s.theirs if own else s.mine
        s, likely = holding(s, hand & ~placed, card, seen | placed, sure, word_at(word, card))
        weight, placed = weight * likely, placed | card
    return s, weight


@called
def _elsewhere(s: State, h: Happening, own: bool, seen: int, word: int) -> tuple[State, float]:
    """Put what the viewer saw come from the deck or the centre there."""
    effect, weight = int(EFFECT[h.extra]), 1.0
    left, right, stock = 0, 0, 0
    if effect == PEEK_CENTRE:
        left, right = h.saw, h.saw_too
    elif effect in (SEARCH_DECK, SEARCH_PILE):
        stock = h.saw
    elif h.kind == REPLACE and h.slot != FACE_UP:
        left, right = (h.got, 0) if h.slot == LEFT else (0, h.got)
    elif h.extra == NO_EXTRA and h.kind not in (STEAL, REPLACE):
        stock = h.got
    for card, lying in ((left, s.left), (right, s.right)):
        if card and lying:
            s, likely = holding(s, lying, card, seen, 0, word)
            weight *= likely
        else:
            stock |= card
    while stock & ~s.stock:
        missing, stray = lowest_bit(stock & ~s.stock), any_bit(word, s.stock & ~stock)
        s, weight = exchanged(s, missing, stray), weight * MENDED
    return s, weight


@called
def _as_he_chose(
    s: State, x: Extras, t: Trail, h: Happening, act: Act, word: int, mind: Mind, odds: Floats
) -> tuple[Extras, Act, float]:
    """The rival's act, with a guess for its secret cards, and how likely it was."""
    weight = 1.0
    if h.kind == USE and not x.mine.held >> h.extra & 1:
        alike = QUICK if QUICK >> h.extra & 1 else ~QUICK
        others = x.mine.held & ~alike if popcount(x.mine.held) > 1 else 0
        side = Side(others | 1 << h.extra, x.mine.played, x.mine.lately, x.mine.guard)
        x, weight = Extras(side, x.theirs, x.doing, x.moves), MENDED
    g = glimpse_of(s, x)
    p = prospect_of(sight_of(s), g, t.laid_slot)
    weigh_odds(mind, p, g, t, odds)
    whim = WHIM / popcount(p.legal)
    if not (is_secret(h) and h.kind in (REPLACE, CHOOSE) and not h.idle):
        choice = choice_for(act, p, g, t.laid_slot)
        alike = popcount(s.mine & int(CARDS_OF_GRADE[grade_of(act.card)])) if act.card else 1
        return x, act, weight * (odds[choice] * (p.legal >> choice & 1) + whim) / alike
    total, where = 0.0, p.seen.face_up if h.kind == CHOOSE else h.slot
    for grade in range(GRADES):
        guess = Act(h.kind, highest_bit(s.mine & int(CARDS_OF_GRADE[grade])), where)
        if guess.card:
            likely = odds[choice_for(guess, p, g, t.laid_slot)] + whim
            total += likely
            if fraction(word_at(word, -2 - grade)) * total <= likely:
                act = guess
    return x, act, total


@inlined
def _given(h: Happening, face_up: int) -> int:
    """What chance must come up with, as far as the viewer saw."""
    effect, given = int(EFFECT[h.extra]), bit_length(face_up) << 6 * chance.NEW_FACE_UP
    if effect == PEEK_CENTRE:
        given |= bit_length(h.saw) << 6 * chance.NEW_LEFT
        return given | bit_length(h.saw_too) << 6 * chance.NEW_RIGHT
    cards = 0 if effect == NEW_CENTRE else h.got | h.saw
    for purpose in (chance.TAKEN, chance.TAKEN_TOO, chance.TAKEN_THIRD):
        given |= bit_length(lowest_bit(cards)) << 6 * purpose
        cards &= cards - 1
    return given
