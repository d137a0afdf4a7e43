"""The decisions that values are measured at: El Cuervo's own, and those of people facing him."""

import numpy as np

from cinco.core.bits import bit_length
from cinco.core.jit import called, inlined
from cinco.core.streams import any_bit, below, word_at
from cinco.engine.sight import sight_of
from cinco.engine.state import State
from cinco.strategy.choices import act_of, legal_choices
from cinco.strategy.minds import GREEDY, NETWORK, NOVICE, RANDOM, Mind, act_of_mind
from cinco.strategy.playing import (
    ANYWHERE,
    LATE,
    OPENING,
    Streams,
    begun,
    luck_of,
    played,
    players_word,
)
from cinco.strategy.trail import Trail

# In most deals both seats are El Cuervo and both count. In the rest only a guest's seat counts.
_NO_GUEST, _WANDERER = -1, -2  # a wanderer plays any choice one time in four
_KINDS = np.array(
    [(_NO_GUEST, OPENING)] * 58
    + [(_WANDERER, OPENING)] * 12
    + [(RANDOM, OPENING), (NOVICE, OPENING), (GREEDY, OPENING)] * 4
    + [(NETWORK, ANYWHERE)] * 15
    + [(NETWORK, LATE)] * 3
)
Visit = tuple[int, int, Streams]  # the guest, the guest's place in a round, the deal's streams


@called
def visit_begun(seed: int, number: int) -> tuple[State, Visit]:
    kind = below(word_at(seed, number), len(_KINDS))
    guest, start = int(_KINDS[kind, 0]), int(_KINDS[kind, 1])
    s, place, streams = begun(seed, number, start)
    return s, (guest, place if start == OPENING else s.turn & 1, streams)


@inlined
def counts(s: State, visit: Visit) -> bool:
    """Whether the mover faces El Cuervo, and chance alone has dealt what the mover cannot see."""
    return visit[0] == _NO_GUEST or s.turn & 1 == visit[1]


@inlined
def spare_word(s: State, visit: Visit) -> int:
    """For play-outs from this decision."""
    return word_at(players_word(s, visit[2]), 1000)


@called
def went_on(s: State, t: Trail, mind: Mind, visit: Visit, at_once: bool) -> tuple[State, Trail]:
    guest, place, streams = visit
    seen, word = sight_of(s), players_word(s, streams)
    mover = guest if s.turn & 1 == place else _NO_GUEST
    if mover == _WANDERER and word & 3 == 0:
        choice = bit_length(any_bit(word, legal_choices(seen.legal, seen.hand, t.laid_slot))) - 1
        act = act_of(choice, seen.hand, t.laid_slot)
    else:
        act = act_of_mind(
            mind if mover < 0 else Mind(mover, mind.weights, mind.keys), seen, t, word
        )
    return played(s, t, act, luck_of(s, streams), at_once)
