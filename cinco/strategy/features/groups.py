"""The groups of features that a network may read. `encoding` names them and turns them into inputs.

Stored networks depend on the order and the size of every feature, so never change a released group.

The first groups cross many features, so that a network of one hidden layer can play well on them.
The later ones cross nothing: they leave that to a deep network, and take far fewer inputs. The
last ones tell what no player sees, and no policy may read them.
"""

from cinco.core.bits import lowest_bit, popcount
from cinco.core.jit.compiling import inlined
from cinco.engine.config import GOAL
from cinco.engine.house import strikes
from cinco.engine.modes.sight import ModeObservation
from cinco.engine.modes.state import NO_EXTRA, Extras, number_of
from cinco.engine.state import FACE_UP, OFFERED, STEAL, CardMask, Rank, State, rank_of, sum_of
from cinco.strategy.features.choices import Decision
from cinco.strategy.features.hands import (
    A_LONE_FIVE,
    A_SUM,
    BIG,
    BUCKETS,
    CARDS_OF_BUCKET,
    FIVE_BY_DISCARD,
    FIVE_BY_SWAP,
    NO_FIVE,
    ONE_RANK,
    SMALL_CARDS,
    SMALL_SUM,
    SUITS,
    TOP_RANK,
    UP_TO_FIVE,
    UP_TO_THREE,
    bucket_of,
    shape_of,
)
from cinco.strategy.features.memory import DEEDS, NO_SLOT, STEPS, Entry, Log, log_entry_at, note_at
from cinco.strategy.features.one_hot import (
    Feature,
    Features,
    band,
    clip,
    cross,
    flag,
    make_bands,
    nonzero,
)

_LOW_DECK = 14  # with fewer cards in the deck, the crossed features tell the hand's real sum

# For the crossed groups.
_SIZE_BANDS = make_bands(1, 2, 3, 4, 5, 6, 8, 11, 16)
_LOW_DECK_BANDS = make_bands(2, 3, 4, 5, 7, 10, _LOW_DECK)
_FINE_SUM_BANDS = make_bands(*range(1, 13), 14, 17, 22, 30, 42, 60)
_EARLY_TURN_BANDS = make_bands(1, 2, 3, 4, 6, 9)
# For the others.
_SUM_BANDS = make_bands(4, 5, 6, 8, 12, 20, 35)
_DECK_BANDS = make_bands(2, 3, 5, 8, 14, 22, 30)
_TURN_BANDS = make_bands(2, 4, 6, 10, 16, 30, 60)

# The sizes of some features.
_SHORT_HANDS = int(UP_TO_THREE.max()) + 1
_LONG_HANDS = int(UP_TO_FIVE.max()) + 1
_LAST_ACTIONS = 6  # five kinds of action, or none
_EXTRAS = NO_EXTRA + 1  # each extra, or none
_FIVES = 3  # NO_FIVE, A_SUM or A_LONE_FIVE
_REACHES = _FIVES * _FIVES + 1  # see `_reach`
_MOST_CARDS_IN_A_FIVE = 4  # 1 + 1 + 1 + 2


@inlined
def own_features(decision: Decision) -> Features:
    """Return the group "own": the hand, the centre, the cards seen to move, and the last moves."""
    seen = decision.sight
    memory = decision.memory
    shape = shape_of(seen.hand)
    size = popcount(seen.hand)

    hand = _short_hand(seen.hand)
    big_cards = clip(popcount(seen.hand & ~SMALL_CARDS), 4)
    rival_size = band(seen.rival_cards, _SIZE_BANDS)
    my_last = clip(seen.my_last, _LAST_ACTIONS)
    their_last = clip(seen.their_last, _LAST_ACTIONS)
    my_strikes = clip(strikes(seen.house, seen.my_empties), 3)
    their_strikes = clip(strikes(seen.house, seen.their_empties), 3)
    their_unknown = clip(seen.rival_cards - popcount(memory.their_shown), 4)
    my_unknown = clip(size - popcount(memory.my_shown), 4)

    holding = 0  # 1 with a 5 in hand, and 2 if the player is also being offered the call
    if seen.total == GOAL:
        holding += 1
    if seen.phase == OFFERED:
        holding += 1

    # Real sums matter only when the deck is low; until then the same inputs tell the turn.
    stage, stages = cross(band(seen.total, _FINE_SUM_BANDS), rival_size)
    if seen.deck_size >= _LOW_DECK:
        stage = band(seen.turn, _EARLY_TURN_BANDS)[0]

    return (
        clip(UP_TO_FIVE[shape], _LONG_HANDS),
        cross(band(size, _SIZE_BANDS), big_cards, clip(SMALL_SUM[shape], 9)),
        cross(hand, (bucket_of(decision.card), BUCKETS)),
        cross(hand, clip(seen.rival_cards >> 1, 3), flag(seen.their_last == STEAL)),
        cross(_fives(shape, decision.card), my_last, their_last, flag(seen.turn & 1)),
        cross(rival_size, their_strikes, their_last, flag(seen.my_last == STEAL)),
        cross(my_strikes, clip(size, 4), their_last, clip(holding, 3)),
        cross(_short_hand(memory.their_shown), their_unknown),
        cross(_short_hand(memory.their_doubtful & ~seen.hand), their_unknown),
        cross(_short_hand(memory.my_shown), my_unknown),
        cross(_short_hand(memory.my_doubtful), my_unknown),
        _note(memory.their_recent, 0),
        _note(memory.their_recent, 1),
        _note(memory.their_recent, 2),
        _note(memory.their_recent, 3),
        _note(memory.my_recent, 0),
        _note(memory.my_recent, 1),
        _note(memory.my_recent, 2),
        _short_hand(seen.discards & SMALL_CARDS),
        cross(band(seen.deck_size, _LOW_DECK_BANDS), (stage, stages)),
    )


@inlined
def older_features(decision: Decision) -> Features:
    """Return the group "older": moves further back, and the rival's last moves as a pattern."""
    theirs = decision.memory.their_recent
    last_two = cross(_deed(theirs, 0), _deed(theirs, 1))
    return (
        _note(theirs, 4),
        _note(theirs, 5),
        _note(decision.memory.my_recent, 3),
        cross(last_two, _deed(theirs, 2)),
        cross(last_two, clip(decision.sight.rival_cards, 4)),
    )


@inlined
def extras_features(decision: Decision, observation: ModeObservation) -> Features:
    """Return the group "extras": the cards of Estándar and the characters of Desafíos."""
    seen = decision.sight
    mine = observation.mine
    theirs = observation.theirs

    first_held, second_held = _two_extras(mine.held)
    hand = _short_hand(seen.hand)
    reach = _reach(seen.hand, decision.card)
    pending = (observation.doing.extra, _EXTRAS)
    safe = flag(seen.their_last == STEAL)  # nobody steals twice running
    moment = cross(reach, clip(seen.my_last, _LAST_ACTIONS), safe)

    looked = observation.doing.looked  # and 2 if the look found a card better than the face-up one
    if decision.slot != FACE_UP:
        looked += 1

    # A character's unplayed action takes an input that no pair of played extras has.
    rivals_extras = cross(*_two_extras(theirs.played))
    if theirs.held:
        rivals_extras = cross((NO_EXTRA, _EXTRAS), (number_of(theirs.held), _EXTRAS))
    rivals_latest = (number_of(theirs.lately), _EXTRAS)

    # The rival's reach if the whole hand is known. Two more values say that none or part of it is.
    shown = decision.memory.their_shown
    if popcount(shown) == seen.rival_cards:
        rivals_reach = _reach(shown, decision.card)[0]
    elif shown == 0:
        rivals_reach = _REACHES
    else:
        rivals_reach = _REACHES + 1

    return (
        cross(first_held, moment),
        cross(second_held, moment),
        cross(first_held, hand),
        cross(second_held, hand),
        cross(pending, hand),
        cross(*_two_extras(mine.played)),
        rivals_extras,
        cross(rivals_latest, clip(seen.their_last, _LAST_ACTIONS), clip(seen.rival_cards, 4)),
        cross(clip(mine.guard, 3), clip(theirs.guard, 3), reach, safe),
        cross(pending, clip(observation.doing.choices, 3), clip(looked, 3), reach),
        cross((rivals_reach, _REACHES + 2), safe, flag(seen.my_last == STEAL), flag(seen.turn & 1)),
    )


@inlined
def hand_features(hand: CardMask, total: int, face_up: CardMask) -> Features:
    """Return the group "hand": its counts, its sums, and the 5 that one move could make of it."""
    small_sum = 0
    for bucket in range(BIG):  # quicker than `sum_of`, whose loop has no fixed length
        count = popcount((hand >> (SUITS * bucket)) & ONE_RANK)
        small_sum += (bucket + 1) * count
    return (
        _count(hand, 0, 4),
        _count(hand, 1, 4),
        _count(hand, 2, 4),
        _count(hand, 3, 4),
        _count(hand, 4, 4),
        _count(hand, BIG, 6),
        clip(popcount(hand), 8),
        clip(small_sum, 10),
        band(total, _SUM_BANDS),
        _five_after(hand, total, 0),
        _five_after(hand, total, rank_of(face_up)),
    )


@inlined
def table_features(decision: Decision) -> Features:
    """Return the group "table": the centre, the discards, the deck, and how the players stand."""
    seen = decision.sight
    return (
        (bucket_of(decision.card), BUCKETS),
        clip(seen.my_last, _LAST_ACTIONS),
        clip(seen.their_last, _LAST_ACTIONS),
        clip(seen.rival_cards, 10),
        nonzero(strikes(seen.house, seen.my_empties), 2),
        nonzero(strikes(seen.house, seen.their_empties), 2),
        nonzero(seen.turn & 1, 1),
        nonzero(int(decision.memory.laid_slot != NO_SLOT), 1),
        _count(seen.discards, 0, 4),
        _count(seen.discards, 1, 4),
        _count(seen.discards, 2, 4),
        _count(seen.discards, 3, 4),
        _count(seen.discards, 4, 4),
        clip(popcount(seen.discards & ~SMALL_CARDS) >> 1, 8),
        band(seen.deck_size, _DECK_BANDS),
        band(seen.turn, _TURN_BANDS),
    )


@inlined
def known_features(shown: CardMask, doubtful: CardMask, cards: int) -> Features:
    """Return half of the group "known": what both players know of one hand of `cards` cards."""
    return (
        _count(shown, 0, 2),
        _count(doubtful, 0, 1),
        _count(shown, 1, 2),
        _count(doubtful, 1, 1),
        _count(shown, 2, 2),
        _count(doubtful, 2, 1),
        _count(shown, 3, 2),
        _count(doubtful, 3, 1),
        _count(shown, 4, 2),
        _count(doubtful, 4, 1),
        _count(shown, BIG, 2),
        _count(doubtful, BIG, 1),
        clip(cards - popcount(shown), 4),
    )


@inlined
def move_features(entry: Entry) -> Features:
    """Return one move's part of the group "log". None is on for a move before the deal's start."""
    return (
        (entry.step, STEPS),
        nonzero(entry.gave, 8),
        nonzero(entry.got, BUCKETS),
        nonzero(entry.face_up, BUCKETS),
        nonzero(entry.cards, 4),
    )


@inlined
def rivals_secrets_features(state: State, rivals_log: Log) -> Features:
    """Return the group "rivals_secrets": the card laid face down, and the rival's last cards.

    Those are the cards that the rival's last three moves gave up and took, seen or not.
    """
    last = log_entry_at(rivals_log, 0, False)
    second = log_entry_at(rivals_log, 1, False)
    third = log_entry_at(rivals_log, 2, False)
    return (
        nonzero(rank_of(state.left | state.right), BUCKETS),
        nonzero(last.gave, BUCKETS),
        nonzero(last.got, BUCKETS),
        nonzero(second.gave, BUCKETS),
        nonzero(second.got, BUCKETS),
        nonzero(third.gave, BUCKETS),
        nonzero(third.got, BUCKETS),
    )


@inlined
def rivals_hand_features(state: State) -> Features:
    """Return the group "rivals_hand": that hand, the card laid face down, and who is nearer 5."""
    shape = shape_of(state.theirs)
    their_last = clip(state.their_last, _LAST_ACTIONS)
    i_stole = flag(state.my_last == STEAL)

    holding = NO_FIVE
    if state.their_sum == GOAL:
        holding = A_LONE_FIVE if popcount(state.theirs) == 1 else A_SUM
    threat = cross(clip(holding, _FIVES), _fives(shape, state.face_up))

    laid = state.left | state.right
    laid_value = bucket_of(laid) + 1 if laid else 0

    my_distance = abs(state.my_sum - GOAL)
    their_distance = abs(state.their_sum - GOAL)
    if my_distance < their_distance:
        nearer = 0
    elif my_distance == their_distance:
        nearer = 1
    else:
        nearer = 2

    return (
        clip(UP_TO_FIVE[shape], _LONG_HANDS),
        cross(_short_hand(state.theirs), their_last, i_stole),
        cross(threat, their_last, i_stole, flag(state.turn & 1)),
        (laid_value, BUCKETS + 1),
        cross(band(state.deck_size, _LOW_DECK_BANDS), clip(nearer, 3)),
    )


@inlined
def rivals_extras_features(state: State, extras: Extras) -> Features:
    """Return the group "rivals_extras": each extra that the rival holds, with how near a 5 is."""
    first_held, second_held = _two_extras(extras.theirs.held)
    threat = cross(_reach(state.theirs, state.face_up), flag(state.their_last == STEAL))
    return cross(first_held, threat), cross(second_held, threat)


@inlined
def _count(cards: CardMask, bucket: int, size: int) -> Feature:
    """Tell how many of the cards are in a bucket, up to `size`. No input is on for none."""
    return nonzero(popcount(cards & int(CARDS_OF_BUCKET[bucket])), size)


@inlined
def _five_after(hand: CardMask, total: int, taken: Rank) -> Feature:
    """Tell what giving up a card for one of rank `taken`, or 0 for none, makes: a sum or lone 5."""
    excess = total + taken - GOAL
    # The shift is kept in range instead of guarded, which would take a branch.
    bucket_shift = SUITS * min(max(excess - 1, 0), TOP_RANK)
    possible = (excess >= 1) & (((hand >> bucket_shift) & ONE_RANK) != 0)
    cards_after = popcount(hand) - (0 if taken > 0 else 1)
    five = A_LONE_FIVE if cards_after == 1 else A_SUM
    return nonzero(five if possible else NO_FIVE, 2)


@inlined
def _note(recent: int, age: int) -> Feature:
    """Tell the whole note of a move: its deed, and the face-up card at the time."""
    return note_at(recent, age), DEEDS * BUCKETS


@inlined
def _deed(recent: int, age: int) -> Feature:
    """Tell only the deed of a move's note."""
    return note_at(recent, age) // BUCKETS, DEEDS


@inlined
def _short_hand(cards: CardMask) -> Feature:
    """Tell the shape of some cards: exactly for up to three, and roughly for more."""
    return clip(UP_TO_THREE[shape_of(cards)], _SHORT_HANDS)


@inlined
def _fives(shape: int, face_up: CardMask) -> Feature:
    """Tell what 5 a discard could make, and what 5 a swap for the face-up card could."""
    by_discard = clip(FIVE_BY_DISCARD[shape], _FIVES)
    by_swap = clip(FIVE_BY_SWAP[shape, bucket_of(face_up)], _FIVES)
    return cross(by_discard, by_swap)


@inlined
def _reach(hand: CardMask, face_up: CardMask) -> Feature:
    """Tell how near a hand is to 5: as `_fives` does, with one more value for a hand that is 5."""
    is_five = popcount(hand) <= _MOST_CARDS_IN_A_FIVE and sum_of(hand) == GOAL
    value = _REACHES - 1 if is_five else _fives(shape_of(hand), face_up)[0]
    return value, _REACHES


@inlined
def _two_extras(extras: int) -> tuple[Feature, Feature]:
    """Tell each extra of a mask of two at most, the lower first. A missing one is NO_EXTRA."""
    first = lowest_bit(extras)
    second = extras ^ first
    return (number_of(first), _EXTRAS), (number_of(second), _EXTRAS)
