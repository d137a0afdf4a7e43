"""The inputs of the networks, which are all 0 or 1.

A *feature* is a value and the number of values that it has. It takes that many inputs, and turns
one of them on, or none if the value is -1. Features come in named groups, and a network's file
lists the groups that it reads. Stored networks depend on a released group, so never change one.
To add inputs:

1. Write a function like `_older`.
2. Name it in `_examples` and in the numbers below that, and add its two lines to `encode`. If no
   player may see it, they go in `encode_hidden`, and its name begins with "rivals_".
3. Name it in `cinco train --inputs`. The new weights begin at 0, so nothing is unlearned.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_bit, popcount
from cinco.core.jit.compiling import called, inlined
from cinco.engine.config import GOAL
from cinco.engine.house import USUAL_HOUSE, strikes
from cinco.engine.modes.sight import NO_OBSERVATION, ModeObservation
from cinco.engine.modes.state import NO_EXTRA, Extras, first_extras, number_of
from cinco.engine.opening import open_deal
from cinco.engine.sight import Sight, sight_of
from cinco.engine.state import FACE_UP, OFFERED, STEAL, State, rank_of, sum_of
from cinco.strategy.features.choices import Decision, decision_of
from cinco.strategy.features.hands import (
    BIG,
    BUCKETS,
    CARDS_OF_BUCKET,
    FIVE_BY_DISCARD,
    FIVE_BY_SWAP,
    SMALL_CARDS,
    SMALL_SUM,
    UP_TO_FIVE,
    UP_TO_THREE,
    bucket_of,
    shape_of,
)
from cinco.strategy.features.memory import BLANK, DEEDS, NO_SLOT, Entry, Log, Memory, logged, note

Feature = tuple[int, int]
Features = tuple[Feature, ...]
Numbers = NDArray[np.int32]


def _bands(*starts: int) -> np.ndarray:
    """For each number up to the last start, how many of `starts` it has reached."""
    return np.searchsorted(starts, np.arange(starts[-1] + 1), side="right").astype(np.int8)


_SIZE = _bands(1, 2, 3, 4, 5, 6, 8, 11, 16)
_DECK = _bands(2, 3, 4, 5, 7, 10, 14)
_TOTAL = _bands(*range(1, 13), 14, 17, 22, 30, 42, 60)
_TURN = _bands(1, 2, 3, 4, 6, 9)
_SUM, _WHOLE_DECK = _bands(4, 5, 6, 8, 12, 20, 35), _bands(2, 3, 5, 8, 14, 22, 30)
_LONG_TURN = _bands(2, 4, 6, 10, 16, 30, 60)
_LOGGED = 7  # moves of each player
_SHORT, _LONG = int(UP_TO_THREE.max()) + 1, int(UP_TO_FIVE.max()) + 1
_LASTS = 6  # five kinds of action, or none
_EXTRAS = NO_EXTRA + 1
_REACH = 10  # see `_reach`


@inlined
def _own(d: Decision) -> Features:
    """The hand, the table, the cards seen to move, and the last moves."""
    seen, m = d.sight, d.memory
    shape, size, short = shape_of(seen.hand), popcount(seen.hand), _short(seen.hand)
    big, rival = popcount(seen.hand & ~SMALL_CARDS), _band(seen.rival_cards, _SIZE)
    mine, theirs = _upto(seen.my_last, _LASTS), _upto(seen.their_last, _LASTS)
    holding = (seen.total == GOAL) + (seen.phase == OFFERED)
    unknown = _upto(seen.rival_cards - popcount(m.their_shown), 4)
    unshown = _upto(size - popcount(m.my_shown), 4)
    deck = _band(seen.deck_size, _DECK)
    # Real sums matter only when the deck is low; until then the same inputs tell the turn.
    late = _cross(_band(seen.total, _TOTAL), rival)
    stage = late if seen.deck_size < len(_DECK) - 1 else (_band(seen.turn, _TURN)[0], late[1])
    return (
        _upto(UP_TO_FIVE[shape], _LONG),
        _cross(_band(size, _SIZE), _upto(big, 4), _upto(SMALL_SUM[shape], 9)),
        _cross(short, (bucket_of(d.card), BUCKETS)),
        _cross(short, _upto(seen.rival_cards >> 1, 3), _flag(seen.their_last == STEAL)),
        _cross(_fives(shape, d.card), mine, theirs, _flag(seen.turn & 1)),
        _cross(
            rival,
            _upto(strikes(seen.house, seen.their_empties), 3),
            theirs,
            _flag(seen.my_last == STEAL),
        ),
        _cross(
            _upto(strikes(seen.house, seen.my_empties), 3),
            _upto(size, 4),
            theirs,
            _upto(holding, 3),
        ),
        _cross(_short(m.their_shown), unknown),
        _cross(_short(m.their_doubtful & ~seen.hand), unknown),
        _cross(_short(m.my_shown), unshown),
        _cross(_short(m.my_doubtful), unshown),
        _note(m.their_recent, 0),
        _note(m.their_recent, 1),
        _note(m.their_recent, 2),
        _note(m.their_recent, 3),
        _note(m.my_recent, 0),
        _note(m.my_recent, 1),
        _note(m.my_recent, 2),
        _short(seen.discards & SMALL_CARDS),
        _cross(deck, stage),
    )


@inlined
def _older(d: Decision) -> Features:
    """Further back, and the rival's last moves as a pattern."""
    theirs = d.memory.their_recent
    last_two = _cross(_deed(theirs, 0), _deed(theirs, 1))
    return (
        _note(theirs, 4),
        _note(theirs, 5),
        _note(d.memory.my_recent, 3),
        _cross(last_two, _deed(theirs, 2)),
        _cross(last_two, _upto(d.sight.rival_cards, 4)),
    )


@inlined
def _extras(d: Decision, g: ModeObservation) -> Features:
    """The cards of Estándar and the characters of Desafíos."""
    seen, shown = d.sight, d.memory.their_shown
    first, second = _two_of(g.mine.held)
    short, reach, doing = _short(seen.hand), _reach(seen.hand, d.card), (g.doing.extra, _EXTRAS)
    safe = _flag(seen.their_last == STEAL)
    moment = _cross(reach, _upto(seen.my_last, _LASTS), safe)
    looked = _upto(g.doing.looked + (d.slot != FACE_UP), 3)
    # A character's unplayed action takes an input that no pair of played extras has.
    rivals = _cross(*_two_of(g.theirs.played))
    if g.theirs.held:
        rivals = _cross((NO_EXTRA, _EXTRAS), (number_of(g.theirs.held), _EXTRAS))
    known = _REACH + (shown != 0)
    if popcount(shown) == seen.rival_cards:
        known = _reach(shown, d.card)[0]
    lately = number_of(g.theirs.lately), _EXTRAS
    return (
        _cross(first, moment),
        _cross(second, moment),
        _cross(first, short),
        _cross(second, short),
        _cross(doing, short),
        _cross(*_two_of(g.mine.played)),
        rivals,
        _cross(lately, _upto(seen.their_last, _LASTS), _upto(seen.rival_cards, 4)),
        _cross(_upto(g.mine.guard, 3), _upto(g.theirs.guard, 3), reach, safe),
        _cross(doing, _upto(g.doing.choices, 3), looked, reach),
        _cross((known, _REACH + 2), safe, _flag(seen.my_last == STEAL), _flag(seen.turn & 1)),
    )


# The next groups cross nothing. They leave that to a deep network, and take far fewer inputs.
@inlined
def _hand(hand: int, total: int, face_up: int) -> Features:
    small_sum = 0
    for bucket in range(BIG):  # quicker than `sum_of`, whose loop has no fixed length
        small_sum += (bucket + 1) * popcount(hand >> 4 * bucket & 0xF)
    return (
        _count(hand, 0, 4),
        _count(hand, 1, 4),
        _count(hand, 2, 4),
        _count(hand, 3, 4),
        _count(hand, 4, 4),
        _count(hand, BIG, 6),
        _upto(popcount(hand), 8),
        _upto(small_sum, 10),
        _band(total, _SUM),
        _five_after(hand, total, 0),
        _five_after(hand, total, rank_of(face_up)),
    )


@inlined
def _table(d: Decision) -> Features:
    seen, pile = d.sight, d.sight.discards
    return (
        (bucket_of(d.card), BUCKETS),
        _upto(seen.my_last, _LASTS),
        _upto(seen.their_last, _LASTS),
        _upto(seen.rival_cards, 10),
        _some(strikes(seen.house, seen.my_empties), 2),
        _some(strikes(seen.house, seen.their_empties), 2),
        _some(seen.turn & 1, 1),
        _some(d.memory.laid_slot != NO_SLOT, 1),
        _count(pile, 0, 4),
        _count(pile, 1, 4),
        _count(pile, 2, 4),
        _count(pile, 3, 4),
        _count(pile, 4, 4),
        _upto(popcount(pile & ~SMALL_CARDS) >> 1, 8),
        _band(seen.deck_size, _WHOLE_DECK),
        _band(seen.turn, _LONG_TURN),
    )


@inlined
def _known(shown: int, doubtful: int, cards: int) -> Features:
    """What both players know of one hand."""
    return (
        _count(shown, 0, 2), _count(doubtful, 0, 1),
        _count(shown, 1, 2), _count(doubtful, 1, 1),
        _count(shown, 2, 2), _count(doubtful, 2, 1),
        _count(shown, 3, 2), _count(doubtful, 3, 1),
        _count(shown, 4, 2), _count(doubtful, 4, 1),
        _count(shown, BIG, 2), _count(doubtful, BIG, 1),
        _upto(cards - popcount(shown), 4),
    )  # fmt: skip


@inlined
def _move(e: Entry) -> Features:
    """The "log" has these for each of the last moves, the rival's and the mover's by turns."""
    return (e.step, 8), _some(e.gave, 8), _some(e.got, 6), _some(e.face_up, 6), _some(e.cards, 4)


@inlined
def _rivals_secrets(s: State, log: Log) -> Features:
    """The card laid face down, and those that his last moves gave up and took."""
    last, second, third = logged(log, 0, False), logged(log, 1, False), logged(log, 2, False)
    return (
        _some(rank_of(s.left | s.right), BUCKETS),
        _some(last.gave, BUCKETS), _some(last.got, BUCKETS),
        _some(second.gave, BUCKETS), _some(second.got, BUCKETS),
        _some(third.gave, BUCKETS), _some(third.got, BUCKETS),
    )  # fmt: skip


@inlined
def _rivals_hand(s: State) -> Features:
    """What no player sees."""
    shape, laid = shape_of(s.theirs), s.left | s.right
    theirs, stole = _upto(s.their_last, _LASTS), _flag(s.my_last == STEAL)
    holding = _upto((s.their_sum == GOAL) * (1 + (popcount(s.theirs) == 1)), 3)
    nearer = abs(s.my_sum - GOAL) - abs(s.their_sum - GOAL)
    return (
        _upto(UP_TO_FIVE[shape], _LONG),
        _cross(_short(s.theirs), theirs, stole),
        _cross(holding, _fives(shape, s.face_up), theirs, stole, _flag(s.turn & 1)),
        (bucket_of(laid) + (laid != 0), BUCKETS + 1),
        _cross(_band(s.deck_size, _DECK), _upto((nearer >= 0) + (nearer > 0), 3)),
    )


@inlined
def _rivals_extras(s: State, x: Extras) -> Features:
    first, second = _two_of(x.theirs.held)
    threat = _cross(_reach(s.theirs, s.face_up), _flag(s.their_last == STEAL))
    return _cross(first, threat), _cross(second, threat)


@inlined
def _cross(*features: Feature) -> Feature:
    """A value for each combination of theirs."""
    value, size = 0, 1
    for n in range(len(features)):
        value, size = value * features[n][1] + features[n][0], size * features[n][1]
    return value, size


@inlined
def _upto(value: int, size: int) -> Feature:
    """The last value stands for that or more."""
    return min(int(value), size - 1), size + 0  # the sum makes it 64 bits wide, as all must be


@inlined
def _some(value: int, size: int) -> Feature:
    """With no input for 0, which is common, so that fewer are on."""
    return _upto(value - 1, size)


@inlined
def _count(cards: int, bucket: int, size: int) -> Feature:
    return _some(popcount(cards & int(CARDS_OF_BUCKET[bucket])), size)


@inlined
def _five_after(hand: int, total: int, taken: int) -> Feature:
    """What giving up a card for one of that rank, or for none, can make: a sum, or a lone 5."""
    spare = total + taken - GOAL
    possible = (spare >= 1) & (hand >> 4 * min(max(spare - 1, 0), 12) & 0xF != 0)
    return _some(possible * (1 + (popcount(hand) + (taken > 0) == 2)), 2)


@inlined
def _flag(on: int) -> Feature:
    return _upto(on, 2)


@inlined
def _band(value: int, bands: np.ndarray) -> Feature:
    last = len(bands) - 1
    return _upto(bands[min(value, last)], int(bands[last]) + 1)


@inlined
def _note(recent: int, age: int) -> Feature:
    return note(recent, age), DEEDS * BUCKETS


@inlined
def _deed(recent: int, age: int) -> Feature:
    return note(recent, age) // BUCKETS, DEEDS


@inlined
def _short(cards: int) -> Feature:
    """Exact for up to three cards."""
    return _upto(UP_TO_THREE[shape_of(cards)], _SHORT)


@inlined
def _fives(shape: int, face_up: int) -> Feature:
    """What five a discard would make, and what five a swap would: none, a sum, a lone 5."""
    return _cross(
        _upto(FIVE_BY_DISCARD[shape], 3), _upto(FIVE_BY_SWAP[shape, bucket_of(face_up)], 3)
    )


@inlined
def _reach(hand: int, face_up: int) -> Feature:
    """As `_fives`, with one more value for a hand that is one."""
    made = popcount(hand) <= 4 and sum_of(hand) == GOAL
    return _REACH - 1 if made else _fives(shape_of(hand), face_up)[0], _REACH


@inlined
def _two_of(extras: int) -> tuple[Feature, Feature]:
    return (number_of(lowest_bit(extras)), _EXTRAS), (number_of(extras & extras - 1), _EXTRAS)


def _examples() -> dict[str, Features]:
    """Every group, by the name that files know it by."""
    s, _ = open_deal(0, USUAL_HOUSE, None)
    d = decision_of(sight_of(s), None, BLANK)
    return {
        "own": _own(d),
        "older": _older(d),
        "extras": _extras(d, NO_OBSERVATION),
        "hand": _hand(0, 0, 0),
        "table": _table(d),
        "known": 2 * _known(0, 0, 0),
        "log": 2 * _LOGGED * _move(logged(BLANK.my_log, 0, False)),
        "rivals_counts": _hand(0, 0, 0),
        "rivals_secrets": _rivals_secrets(s, BLANK.my_log),
        "rivals_hand": _rivals_hand(s),
        "rivals_extras": _rivals_extras(s, first_extras(0, 0)),
    }


_EXAMPLES = _examples()
# The number of inputs in each.
GROUPS = {name: sum(size for _, size in group) for name, group in _EXAMPLES.items()}
HIDDEN_GROUPS = tuple(name for name in GROUPS if name.startswith("rivals_"))
(
    _OWN, _OLDER, _OWN_EXTRAS, _HAND, _TABLE, _KNOWN, _LOG,
    _RIVALS_COUNTS, _RIVALS_SECRETS, _RIVALS_HAND, _RIVALS_EXTRAS,
) = range(len(GROUPS))  # fmt: skip
_KNOWN_OF_ONE, _IN_A_MOVE = GROUPS["known"] // 2, GROUPS["log"] // (2 * _LOGGED)
UNREAD = -1  # in place of a group's start


def most_inputs(groups: Iterable[str]) -> int:
    """That can be on at once."""
    return sum(len(_EXAMPLES[name]) for name in groups)


@inlined
def encode(
    inputs: Numbers, starts: Numbers, d: Decision, observation: ModeObservation | None
) -> int:
    """List the inputs that are on, and count them. `starts` has each group's first input."""
    count = 0
    if starts[_OWN] != UNREAD:
        count = _append(inputs, count, starts[_OWN], _own(d))
    if starts[_OLDER] != UNREAD:
        count = _append(inputs, count, starts[_OLDER], _older(d))
    if observation is not None and starts[_OWN_EXTRAS] != UNREAD:
        count = _append(inputs, count, starts[_OWN_EXTRAS], _extras(d, observation))
    if starts[_HAND] != UNREAD:
        count = _append(inputs, count, starts[_HAND], _hand(d.sight.hand, d.sight.total, d.card))
    if starts[_TABLE] != UNREAD:
        count = _append(inputs, count, starts[_TABLE], _table(d))
    if starts[_KNOWN] != UNREAD:
        count = _append_known(inputs, count, starts[_KNOWN], d.sight, d.memory)
    if starts[_LOG] != UNREAD:
        count = _append_log(inputs, count, starts[_LOG], d.memory.my_log, d.memory.their_log)
    return count


@inlined
def encode_hidden(
    inputs: Numbers, count: int, starts: Numbers, s: State, x: Extras | None, rivals: Memory
) -> int:
    """Add what only a critic is told, never a player."""
    if starts[_RIVALS_COUNTS] != UNREAD:
        hand = _hand(s.theirs, s.their_sum, s.face_up)
        count = _append(inputs, count, starts[_RIVALS_COUNTS], hand)
    if starts[_RIVALS_SECRETS] != UNREAD:
        count = _append(inputs, count, starts[_RIVALS_SECRETS], _rivals_secrets(s, rivals.my_log))
    if starts[_RIVALS_HAND] != UNREAD:
        count = _append(inputs, count, starts[_RIVALS_HAND], _rivals_hand(s))
    if x is not None and starts[_RIVALS_EXTRAS] != UNREAD:
        count = _append(inputs, count, starts[_RIVALS_EXTRAS], _rivals_extras(s, x))
    return count


@called
def _append_known(inputs: Numbers, count: int, start: int, seen: Sight, m: Memory) -> int:
    count = _append(inputs, count, start, _known(m.my_shown, m.my_doubtful, popcount(seen.hand)))
    theirs = _known(m.their_shown, m.their_doubtful & ~seen.hand, seen.rival_cards)
    return _append(inputs, count, start + _KNOWN_OF_ONE, theirs)


@called
def _append_log(inputs: Numbers, count: int, start: int, mine: Log, theirs: Log) -> int:
    for age in range(_LOGGED):
        rivals, own = logged(theirs, age, True), logged(mine, age, False)
        if rivals.step < 0 and own.step < 0:
            break
        count = _append(inputs, count, start, _move(rivals))
        count = _append(inputs, count, start + _IN_A_MOVE, _move(own))
        start += 2 * _IN_A_MOVE
    return count


@inlined
def _append(inputs: Numbers, count: int, start: int, features: Features) -> int:
    """An input that is off is written too, and then written over: that is quicker than a branch."""
    for n in range(len(features)):
        value, size = features[n]
        inputs[count] = start + value
        start, count = start + size, count + (value >= 0)
    return count
