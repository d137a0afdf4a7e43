"""Deals played on inside a kernel, with the trail kept up."""

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import popcount
from cinco.core.jit import called, inlined
from cinco.core.streams import any_bit, below, stream_key, word_at
from cinco.engine.chance import CHANCE_LANE, PLAYER_LANE, Luck, moment
from cinco.engine.opening import open_deal, position, some_cards
from cinco.engine.rules import points, step
from cinco.engine.sight import sight_of
from cinco.engine.state import ALL_CARDS, NOTHING, OVER, PASS, Act, State
from cinco.strategy.hands import SMALL_CARDS
from cinco.strategy.minds import Mind, act_of_mind
from cinco.strategy.trail import Trail, followed, handed_over

# Keys of the streams of chance, of the starter and of the other player.
Streams = tuple[int, int, int]

# How a deal begins. The last two are random positions, as `Deal.arrange` could set up.
OPENING, LATE, ANYWHERE = range(3)
LATE_DECK, LATE_HAND = 10, 6  # the most cards in the deck and in a hand of a late position
_SIZES = np.array([1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 8])
_LASTS = np.array([*range(PASS + 1), NOTHING, NOTHING])
_EMPTIES = np.array([0, 0, 0, 0, 0, 1, 1, 2])

RESULTS = (-5, -2, -1, 0, 1, 2, 5)  # what a deal can be worth: own points less the rival's
_RESULT_OF_POINTS = np.searchsorted(RESULTS, np.arange(-5, 6))


@called
def begun(seed: int, number: int, start: int) -> tuple[State, int, Streams]:
    """A deal's first position, its starter's seat and its streams."""
    key = stream_key(seed, number, CHANCE_LANE)
    s, starter = open_deal(key, None)
    if start == LATE:
        s = _late_position(word_at(key, -5))
    elif start == ANYWHERE:
        s = _any_position(word_at(key, -5))
    first, second = PLAYER_LANE + starter, PLAYER_LANE + 1 - starter
    return s, starter, (key, stream_key(seed, number, first), stream_key(seed, number, second))


@called
def _late_position(key: int) -> State:
    """Hands, deck size and last actions drawn evenly; all other cards are discards."""
    mine = some_cards(word_at(key, 0), ALL_CARDS, 1 + below(word_at(key, 1), LATE_HAND))
    theirs = some_cards(word_at(key, 2), ALL_CARDS ^ mine, 1 + below(word_at(key, 3), LATE_HAND))
    rest = ALL_CARDS ^ mine ^ theirs
    face_up = any_bit(word_at(key, 4), rest)
    stock = some_cards(word_at(key, 5), rest ^ face_up, 3 + below(word_at(key, 6), LATE_DECK))
    lasts = below(word_at(key, 7), PASS + 1), below(word_at(key, 8), PASS + 1)
    return position(mine, theirs, face_up, rest ^ face_up ^ stock, lasts, (0, 0), 0)


@called
def _any_position(key: int) -> State:
    """The mover's cards lean small, as in positions worth a question; the rival's are any."""
    size = _one_of(_SIZES, key, 0)
    small = some_cards(word_at(key, 1), SMALL_CARDS, below(word_at(key, 2), size + 1))
    mine = small | some_cards(word_at(key, 3), ALL_CARDS ^ small, size - popcount(small))
    discards = some_cards(word_at(key, 4), ALL_CARDS ^ mine, 2 * _one_of(_EMPTIES, key, 5))
    rest = ALL_CARDS ^ mine ^ discards
    theirs = some_cards(word_at(key, 6), rest, _one_of(_SIZES, key, 7))
    lasts = _one_of(_LASTS, key, 8), _one_of(_LASTS, key, 9)
    empties = _one_of(_EMPTIES, key, 10), _one_of(_EMPTIES, key, 11)
    face_up = any_bit(word_at(key, 12), rest ^ theirs)
    return position(mine, theirs, face_up, discards, lasts, empties, word_at(key, 13) & 1)


@inlined
def _one_of(numbers: NDArray[np.int64], key: int, n: int) -> int:
    return int(numbers[below(word_at(key, n), len(numbers))])


@inlined
def streams_from(word: int) -> Streams:
    """For a play-out."""
    return word_at(word, 1), word_at(word, 2), word_at(word, 3)


@inlined
def players_word(s: State, streams: Streams) -> int:
    return word_at(streams[2] if s.turn & 1 else streams[1], moment(s.turn, s.phase))


@inlined
def luck_of(s: State, streams: Streams) -> Luck:
    return Luck(word_at(streams[0], moment(s.turn, s.phase)), 0)


@inlined
def played(s: State, t: Trail, act: Act, luck: Luck, at_once: bool) -> tuple[State, Trail]:
    after, got = step(s, act, luck, at_once)
    mine, theirs = popcount(s.mine ^ act.card ^ got), popcount(s.theirs & ~got)
    t = followed(t, act, got, s.face_up, s.turn, mine, theirs)
    return after, t if after.turn == s.turn else handed_over(t)


@called
def played_out(
    s: State, t: Trail, starters: Mind, others: Mind, streams: Streams, at_once: bool
) -> State:
    while s.phase < OVER:
        mind = others if s.turn & 1 else starters
        act = act_of_mind(mind, sight_of(s), t, players_word(s, streams))
        s, t = played(s, t, act, luck_of(s, streams), at_once)
    return s


@inlined
def net_points(last: State, turn: int) -> int:
    """What a finished deal was worth to whoever moved on `turn`, less the rival's points."""
    mine, theirs = points(last)
    return theirs - mine if (last.turn ^ turn) & 1 else mine - theirs


@called
def result_of(s: State, t: Trail, act: Act, mind: Mind, streams: Streams, at_once: bool) -> int:
    """The mover's result, as an index of RESULTS, if `mind` plays on for both after `act`."""
    after, trail = played(s, t, act, luck_of(s, streams), at_once)
    return result_index(net_points(played_out(after, trail, mind, mind, streams, at_once), s.turn))


@inlined
def result_index(worth: int) -> int:
    return int(_RESULT_OF_POINTS[worth + 5])
