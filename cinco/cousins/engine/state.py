"""The layout of a position, of the box of cards and of an action inside kernels.

A card is its index: the battles in date order, then the events. A side is YORK or LANCASTER, so
`1 - side` is its rival. The *mover* is the side that must decide.
"""

from typing import Any

import numpy as np

from cinco.core.jit.compiling import inlined

CardMask = int  # a set of cards, with bit n set for card n
PackedAction = int  # an action, as `pack_action` makes it
State = Any  # one record of the type STATE
Box = Any  # one record of the type BOX

RULES_VERSION = 1
NONE = -1  # in place of a side, a card, a roll or a result
YORK, LANCASTER = range(2)

# The zones in which a cube can be. The first three are the regions, from north to south.
NORTH, CENTRAL, SOUTH, RESERVE, SUPPLY, FIELD = range(6)
REGIONS = 3
ZONES = 6
BATTLE_REGION = ZONES  # in an effect's set of zones: the region of this round's field
STARTING_CUBES = (1, 1, 1, 2, 7, 0)  # each side's, by zone

ROUNDS = 5
HAND = 6  # cards in each hand after the deal
FRENCH_CUBES = 2  # mercenaries, which either side can bring to the field
MOST_TROOPS = 14  # a side's twelve cubes and the French
MOST_POINTS = 3  # command points of one card

BATTLES = 7  # battle cards
CARDS = 17  # battle and event cards
CHANGES = 6  # cards of the Times of Change variant
BATTLE_CARDS = (1 << BATTLES) - 1
ALL_CARDS = (1 << CARDS) - 1
ALL_CHANGES = (1 << CHANGES) - 1
NO_CHANGE = CHANGES  # the row of the box that alters nothing

# Phases in which somebody decides. Code compares phases, so their order matters.
SWAPPING, COMMITTING, ACTING, PLACING, RESOLVING, OFFERED = range(6)
CLAIMING, DOUBTING, CAUGHT, DEFENDING, WITHDRAWING, KEEPING, OVER = range(6, 13)
# Phases that run by themselves, within a step.
NEW_ROUND, NEXT_TRY, NEXT_EFFECT, PLAYED, NEXT_TURN = range(13, 18)
NEW_EXCHANGE, DEFENCE, CLASH, ROUND_END, CLEAN_UP = range(18, 23)

# The ways in which a game can end.
ALL_REGIONS, MORE_REGIONS, MORE_BATTLES = range(3)

# Kinds of action. A kind with no card and no arguments is its own packed action.
SWAP, COMMIT, EVENT, RECRUIT, DEPLOY, MOVE, PLACE, REMOVE, EFFECT, DECLINE = range(10)
CLAIM, ACCEPT, CHALLENGE, REPAIR, WITHDRAW, KEEP, DISCARD = range(10, 17)
MOST_OPTIONS = 768  # five cards, each with an effect between any two zones and every command

# An event has two parts of up to STEPS effects. Each shifts somebody's cubes between zones.
MAIN, SECONDARY = range(2)
STEPS = 3
MOST_SHIFTED = 4  # cubes in one effect
WHOSE, SOURCES, TARGETS, MOST = range(4)  # the four numbers that describe an effect
OWN, RIVAL, FRENCH = range(3)  # whose cubes it shifts
AS_MARKED, ALWAYS, NEVER = range(3)  # when secondary events are offered


def record_type(**shapes: tuple[int, ...]) -> np.dtype[Any]:
    """Return a record type with a field of 64-bit integers for each name, in the shape given."""
    return np.dtype((np.record, [(name, np.int64, shape) for name, shape in shapes.items()]))


STATE = record_type(
    phase=(),
    mover=(),
    round_number=(),  # from 1
    change=(),  # this round's card of Times of Change, or NO_CHANGE
    changes_left=(),  # a mask of those not yet drawn
    cubes=(2, ZONES),  # by side and zone
    french=(2,),  # French cubes on the field, for each side
    hands=(2,),
    held=(2,),  # how many cards, which stays known when the hand is hidden
    known=(2,),  # the cards of each hand that the rival has seen go into it
    battleless=(2,),  # whether a side has shown that it holds no battle
    sealed=(),  # York's choice while Lancaster makes its own
    spent=(),  # cards that both saw leave play this round
    won=(2,),  # the battle cards that each side has won
    field=(),  # the battle card that is fought over this round
    leader=(),  # the side that committed it, which plays first
    actor=(),  # who played `card`
    card=(),  # the card that is being carried out
    part=(),  # MAIN or SECONDARY, of that card's event
    step=(),  # which effect of that part is pending
    tries=(),  # rolls of the die that the card has left
    placed=(),  # the regions to which this card has added a cube
    attacker=(),
    claim=(),  # the result that the attacker says they rolled
    attack_roll=(),
    attack=(),  # the attacker's result, once settled
    defence_roll=(),
    victor=(),  # of the battle; at the end, of the game
    ending=(),
)

# All that is printed on the cards, and the options of the game.
BOX = record_type(
    points=(CARDS,),  # command points
    region=(BATTLES,),
    troops=(BATTLES, 2),  # the cubes that each side starts a battle with
    effects=(CARDS, 2, STEPS, 4),  # by card, part and step
    marks=(CARDS, 2),  # for each side, the rounds in which it may take the secondary event
    variant=(),  # whether Times of Change is played
    place_margin=(),  # a die must beat the cubes already there by more than this
    # The rest is by card of Times of Change.
    extra_points=(CHANGES + 1,),
    place_bonus=(CHANGES + 1,),
    remove_bonus=(CHANGES + 1,),
    extra_troops=(CHANGES + 1,),
    forbidden=(CHANGES + 1,),  # a mask of kinds of action
    secondaries=(CHANGES + 1,),
)

# Where each field of a packed action starts. The kind takes the lowest bits.
_CARD_SHIFT = 5
_SOURCE_SHIFT = 10
_TARGET_SHIFT = 13
_COUNT_SHIFT = 16
_DETAIL_SHIFT = 20


@inlined
def pack_action(
    kind: int, card: int, source: int, target: int, count: int, detail: int
) -> PackedAction:
    """Pack an action into one integer. An unused `card` is NONE, and any other unused field is 0.

    `count` cubes go from the zone `source` to the zone `target`. `detail` is a result of the dice
    or, in a move, how many of the cubes leave the South.
    """
    return (
        kind
        | ((card + 1) << _CARD_SHIFT)
        | (source << _SOURCE_SHIFT)
        | (target << _TARGET_SHIFT)
        | (count << _COUNT_SHIFT)
        | (detail << _DETAIL_SHIFT)
    )


@inlined
def unpack_action(action: PackedAction) -> tuple[int, int, int, int, int, int]:
    """Return the kind, card, source, target, count and detail that `pack_action` was given."""
    kind = action & 0b11111
    card = ((action >> _CARD_SHIFT) & 0b11111) - 1
    source = (action >> _SOURCE_SHIFT) & 0b111
    target = (action >> _TARGET_SHIFT) & 0b111
    count = (action >> _COUNT_SHIFT) & 0b1111
    detail = action >> _DETAIL_SHIFT
    return kind, card, source, target, count, detail


@inlined
def has_bit(mask: int, index: int) -> bool:
    """Return whether bit number `index` of the mask is set."""
    return ((mask >> index) & 1) != 0
