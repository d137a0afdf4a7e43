"""A quick player, which takes whatever action adds most to the value of the board at once.

Values are in rough units of a contested region, and their constants are tuned, not derived. The
search plays its play-outs this way too.
"""

import numpy as np

from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import RandomBits, fraction, random_bits_at
from cinco.cousins.engine import board
from cinco.cousins.engine import state as st
from cinco.cousins.engine.dice import SIDES
from cinco.cousins.engine.options import Actions, list_options
from cinco.cousins.engine.state import FIELD, RESERVE, SUPPLY, Box, PackedAction, State
from cinco.cousins.strategy.plans import Plans
from cinco.cousins.strategy.tactics import battle_action, in_battle

EPSILON = 0.15  # the most that chance adds to a gain, so that near ties go either way
_POINT_PLAYED = 0.1  # the cost of each command point of a card that is played
_POINT_GIVEN_UP = 0.3  # and of one that is swapped or committed
_EVENT_GIVEN_UP = 0.3  # the further cost of swapping an event
_AVERAGE_POINTS = 2.0  # a last card is kept if it has more
_SECONDARY = 0.3  # a secondary event, to whoever is offered it
_SECOND_EFFECT = 0.4  # an event's second effect, whatever it is
_STARTING_TROOP = 0.5  # each troop more than the rival that a battle card starts with
_BATTLE = 0.5  # winning the battle
_SURVIVOR = 0.8  # each cube that survives it
_REMOVAL_DISCOUNT = 0.1  # a removed cube may go only as far as the reserve
_PLACEABLE_SHARE = 0.9  # of the reserve: the most that several tries are expected to place
_TOO_FEW_CARDS = 2  # in the last round, a hand this small can no longer use its reserve

_SPAN = 20  # no lead or count of troops reaches it
_LEADS = np.arange(-_SPAN, _SPAN)
_COUNTS = np.arange(_SPAN)
# By lead + _SPAN: control counts most, then a safe margin, and every cube a little.
_REGION_VALUES = 0.6 * np.tanh(_LEADS / 1.2) + 0.45 * _LEADS.clip(-4, 4) + 0.2 * _LEADS
# By cubes: the first three, which one card can use, count double.
_RESERVE_VALUES = 0.15 * np.minimum(_COUNTS, 3) + 0.15 * _COUNTS


def _field_values() -> np.ndarray:
    """Return the value of the battle and its survivors, by own troops and the rival's."""
    mine, theirs = np.meshgrid(_COUNTS, _COUNTS, indexing="ij")
    spread = np.sqrt((mine + theirs) / 2 + 1)
    win_chance = 1 / (1 + np.exp(-1.2 * (mine - theirs) / spread))
    survivors = np.maximum(mine - 0.6 * theirs, 0.35 * mine + 0.65)
    survivors = np.where(mine > 0, survivors, 0)
    prize = win_chance * (_BATTLE + _SURVIVOR * survivors)
    return np.asarray(prize - prize.T)


_FIELD_VALUES = _field_values()


@called
def greedy_action(
    state: State, box: Box, plans: Plans, bits: RandomBits, out: Actions
) -> PackedAction:
    """Return the action with the highest gain, after a little noise, or the plans' in battle.

    Both hands must be filled in. `out` is overwritten.
    """
    if in_battle(state):
        return battle_action(state, box, plans, bits)
    best = 0
    best_value = -np.inf
    for index in range(list_options(state, box, out)):
        noise = EPSILON * fraction(random_bits_at(bits, index))
        value = gain(state, box, out[index]) + noise
        if value > best_value:
            best = out[index]
            best_value = value
    return best


@called
def gain(state: State, box: Box, action: PackedAction) -> float:
    """Estimate what an action outside the battle gains for the mover, less its card's cost."""
    kind, card, _, _, _, _ = st.unpack_action(action)
    rival = 1 - state.mover
    if kind == st.KEEP:
        return float(box.points[board.last_card(state, state.mover)] - _AVERAGE_POINTS)
    if card == st.NONE:
        return _board_gain(state, box, action)

    points = board.points_of(state, box, card)
    # Playing the card would give the rival this, so parting with it in any other way saves it.
    gift = _SECONDARY if board.offers_secondary(state, box, card, rival) else 0.0
    if kind == st.SWAP:
        event_cost = _EVENT_GIVEN_UP if card >= st.BATTLES else 0.0
        return gift - _POINT_GIVEN_UP * points - event_cost
    if kind == st.COMMIT:
        troop_lead = 0
        if card < st.BATTLES:
            troop_lead = box.troops[card, state.mover] - box.troops[card, rival]
        return gift + _STARTING_TROOP * troop_lead - _POINT_GIVEN_UP * points
    return _board_gain(state, box, action) - gift - _POINT_PLAYED * points


@inlined
def _board_gain(state: State, box: Box, action: PackedAction) -> float:
    """Estimate what the cubes that an action moves gain for the mover."""
    kind, card, source, target, count, from_south = st.unpack_action(action)
    side = state.mover
    if kind == st.EVENT:
        whose = box.effects[card, st.MAIN, 0, st.WHOSE]
        later_effects = _SECOND_EFFECT if box.effects[card, st.MAIN, 1, st.MOST] else 0.0
        return _shift_gain(state, whose, source, target, count) + later_effects
    if kind == st.EFFECT:
        whose = box.effects[state.card, state.part, state.step, st.WHOSE]
        return _shift_gain(state, whose, source, target, count)
    if kind == st.RECRUIT:
        return _value_added(state, side, RESERVE, count)
    if kind == st.DEPLOY:
        return _shift_gain(state, st.OWN, RESERVE, FIELD, count)
    if kind == st.MOVE:
        source = st.NORTH if target == st.CENTRAL else st.CENTRAL
        leaving = _value_added(state, side, source, from_south - count)
        leaving_south = _value_added(state, side, st.SOUTH, -from_south)
        return leaving + leaving_south + _value_added(state, side, target, count)
    if kind == st.WITHDRAW:
        return _value_added(state, side, target, state.cubes[side, FIELD])
    if kind == st.PLACE or kind == st.REMOVE:
        tries = state.tries if card == st.NONE else board.points_of(state, box, card)
        return _die_gain(state, box, kind, tries, target)
    return 0.0


@inlined
def _die_gain(state: State, box: Box, kind: int, tries: int, region: int) -> float:
    """Estimate the mover's expected gain from `tries` rolls to PLACE or REMOVE in a region."""
    side = state.mover
    if kind == st.REMOVE:
        faces = min(board.removing_face(state, box, side, region), SIDES)
        miss_chance = 1 - faces / SIDES
        hit_value = _shift_gain(state, st.RIVAL, region, SUPPLY, 1) - _REMOVAL_DISCOUNT
        return (1 - miss_chance**tries) * hit_value
    # Tries after a hit go to other regions, and are valued like the first.
    hits = tries * board.placing_faces(state, box, side, region) / SIDES
    if tries > 1:
        hits = min(hits, _PLACEABLE_SHARE * state.cubes[side, RESERVE])
    return hits * _shift_gain(state, st.OWN, RESERVE, region, 1)


@called
def _shift_gain(state: State, whose: int, source: int, target: int, count: int) -> float:
    """Return the mover's gain if `count` OWN, RIVAL or FRENCH cubes go from source to target."""
    side = board.owner_of_cubes(state, whose)
    change = _value_added(state, side, source, -count) + _value_added(state, side, target, count)
    return -change if whose == st.RIVAL else change


@called
def _value_added(state: State, side: int, zone: int, count: int) -> float:
    """Return what `count` more cubes in a zone are worth to their side. It may be negative."""
    if zone < st.REGIONS:
        index = board.lead(state, side, zone) + _SPAN
        return float(_REGION_VALUES[index + count] - _REGION_VALUES[index])
    if zone == FIELD:
        mine = board.troops(state, side)
        theirs = board.troops(state, 1 - side)
        return float(_FIELD_VALUES[mine + count, theirs] - _FIELD_VALUES[mine, theirs])
    too_late = state.round_number == st.ROUNDS and state.held[side] <= _TOO_FEW_CARDS
    if zone == SUPPLY or too_late:
        return 0.0
    cubes = state.cubes[side, zone]
    return float(_RESERVE_VALUES[cubes + count] - _RESERVE_VALUES[cubes])
