"""What a position, the box of cards and an action look like inside kernels.

A card is its index: the battles in date order, then the events. A set of cards is a mask.
"""

from typing import Any

import numpy as np

from cinco.core.jit.compiling import inlined

RULES_VERSION = 1
YORK, LANCASTER = 0, 1
NORTH, CENTRAL, SOUTH, RESERVE, SUPPLY, FIELD = range(6)  # where a cube can be
REGIONS, ZONES = 3, 6
BATTLE_REGION = ZONES  # in an effect's set of zones: the region of this round's field
ROUNDS, HAND, FRENCH_CUBES, MOST_TROOPS, MOST_POINTS = 5, 6, 2, 14, 3
STARTING_CUBES = (1, 1, 1, 2, 7, 0)
BATTLES, CARDS, CHANGES = 7, 17, 6
BATTLE_CARDS, ALL_CARDS = (1 << BATTLES) - 1, (1 << CARDS) - 1
NONE = -1
NO_CHANGE = CHANGES  # the row of the box that alters nothing

# Phases in which somebody decides.
SWAPPING, COMMITTING, ACTING, PLACING, RESOLVING, OFFERED = range(6)
CLAIMING, DOUBTING, CAUGHT, DEFENDING, WITHDRAWING, KEEPING, OVER = range(6, 13)
# Phases that run by themselves, within a step.
NEW_ROUND, NEXT_TRY, NEXT_EFFECT, PLAYED, NEXT_TURN = range(13, 18)
NEW_EXCHANGE, DEFENCE, CLASH, ROUND_END, CLEAN_UP = range(18, 23)

ALL_REGIONS, MORE_REGIONS, MORE_BATTLES = range(3)  # endings

# Kinds of action.
SWAP, COMMIT, EVENT, RECRUIT, DEPLOY, MOVE, PLACE, REMOVE, EFFECT, DECLINE = range(10)
CLAIM, ACCEPT, CHALLENGE, REPAIR, WITHDRAW, KEEP, DISCARD = range(10, 17)

# An event has two parts of up to STEPS effects. Each shifts somebody's cubes between zones.
MAIN, SECONDARY = 0, 1
STEPS, MOST_SHIFTED = 3, 4
WHOSE, SOURCES, TARGETS, MOST = range(4)
OWN, RIVAL, FRENCH = range(3)
AS_MARKED, ALWAYS, NEVER = range(3)  # when secondary events are offered
MOST_OPTIONS = 768  # five cards, each with an effect between any two zones and every command

State = Any  # one record of the type STATE
Box = Any  # and one of BOX


def record_type(**shapes: tuple[int, ...]) -> np.dtype[Any]:
    """A record of integers, and of arrays of them."""
    return np.dtype((np.record, [(name, np.int64, shape) for name, shape in shapes.items()]))


STATE = record_type(
    phase=(),
    mover=(),
    round_number=(),
    change=(),
    changes_left=(),
    cubes=(2, ZONES),
    french=(2,),  # on the field, for each side
    hands=(2,),
    held=(2,),  # how many cards, which stays known when the hand is hidden
    known=(2,),  # the cards of each hand that the rival has seen go into it
    battleless=(2,),  # whether a side has shown that it holds no battle
    sealed=(),  # York's choice while Lancaster makes its own
    spent=(),  # cards that both saw leave play this round
    won=(2,),
    field=(),
    leader=(),
    actor=(),  # who played `card`
    card=(),
    part=(),
    step=(),
    tries=(),
    placed=(),  # the regions to which this card has added a cube
    attacker=(),
    claim=(),
    attack_roll=(),
    attack=(),  # the attacker's result, once settled
    defence_roll=(),
    victor=(),  # of the battle; at the end, of the game
    ending=(),
)

BOX = record_type(
    points=(CARDS,),
    region=(BATTLES,),
    troops=(BATTLES, 2),
    effects=(CARDS, 2, STEPS, 4),
    marks=(CARDS, 2),  # for each side, the rounds in which it may take the secondary event
    variant=(),
    place_margin=(),  # a die must beat the cubes already there by more than this
    extra_points=(CHANGES + 1,),
    place_bonus=(CHANGES + 1,),
    remove_bonus=(CHANGES + 1,),
    extra_troops=(CHANGES + 1,),
    forbidden=(CHANGES + 1,),  # a mask of kinds of action
    secondaries=(CHANGES + 1,),
)


@inlined
def action(kind: int, card: int, source: int, target: int, count: int, detail: int) -> int:
    """`detail` is a result of the dice or, in a move, how many of the cubes leave the South."""
    return kind | card + 1 << 5 | source << 10 | target << 13 | count << 16 | detail << 20


@inlined
def unpacked(act: int) -> tuple[int, int, int, int, int, int]:
    return act & 31, (act >> 5 & 31) - 1, act >> 10 & 7, act >> 13 & 7, act >> 16 & 15, act >> 20
