"""What a seat knows of a deal, laid out for the particle filter: a start, and the moves since."""

from typing import NamedTuple

import numpy as np

from cinco.engine.history import Rows, rewind
from cinco.engine.modes.sight import ModeObservation
from cinco.engine.modes.state import NO_EXTRA, Pools, RawEvent
from cinco.engine.sight import Sight
from cinco.engine.state import NOTHING, CardMask
from cinco.game.cards import mask_of
from cinco.game.extras import pools_of
from cinco.game.rules import CallRule, Rules
from cinco.game.view import View
from cinco.strategy.features.memory import Memory, recall

PileTop = tuple[CardMask, CardMask]  # the last card discarded and the one before it, or 0

_MOVES_FILTERED = 40
_GUARDED_MOVES = 8  # a guard that was set longer ago has lapsed
_TURN_COLUMN = RawEvent._fields.index("turn")
_EXTRA_COLUMN = RawEvent._fields.index("extra")


class KnownExtras(NamedTuple):
    """What the viewer knows of both players' extras, as masks of the catalogue."""

    own: int
    rivals_pools: Pools  # he holds one extra from each pool that is not empty
    rivals_hidden: int  # how many of his the viewer has not seen


class Evidence(NamedTuple):
    """All that the viewer knows. The first four fields are as they stood before `history`."""

    outset: Sight
    memory: Memory
    extras: KnownExtras | None  # None in the traditional game
    dealt: bool  # the outset is a fresh deal, so the rival's hand did not sum to 5
    history: Rows  # a RawEvent for each move, without the cards that the viewer did not see
    parity: int  # 0 if the viewer moves on even turns, 1 if on odd ones
    face_up: CardMask  # the card that lies face up now
    at_once: int  # 1 under that call rule
    has_past: bool = False  # the outset is a position, to which moves that are not told have led
    pile_top: PileTop = (0, 0)  # at such an outset


def evidence_in(view: View) -> Evidence:
    """Return what the view's seat knows, with a long history cut to its last 40 moves or so."""
    parity = view.seat ^ view.starter
    first = _first_move_to_filter(view.raw_events)
    history = view.raw_events[first:]
    if first:
        outset = rewind(history, view.sight, parity)
        observation = view.mode_observation
    else:
        outset, observation = view.first_sight

    extras = None
    if view.rules.has_extras:
        extras = _known_extras(observation, view.rules, rival=1 - view.seat)
    return Evidence(
        outset=outset,
        memory=recall(view, first),
        extras=extras,
        dealt=bool(view.cuts) and first == 0,
        history=history,
        parity=parity,
        face_up=view.sight.face_up,
        at_once=int(view.rules.call is CallRule.AT_ONCE),
        has_past=first == 0 and _has_untold_past(view, outset),
        pile_top=_pile_top_at(outset, view),
    )


def _has_untold_past(view: View, outset: Sight) -> bool:
    """Return whether the deal began on the viewer's turn, at a position with signs of play.

    The signs that count are those of the rival's having moved. Without them he holds what he was
    dealt, which is any hand.
    """
    is_own_turn = outset.turn % 2 == view.seat ^ view.starter
    if view.cuts or view.rules.has_extras or not is_own_turn:
        return False
    _, known = view.first_shown
    has_first_hand = outset.rival_cards == view.rules.hand_size and not known
    return outset.their_last != NOTHING or outset.their_empties > 0 or not has_first_hand


def _pile_top_at(outset: Sight, view: View) -> PileTop:
    """Return the top of the pile with which an arranged deal began."""
    if view.cuts or view.rules.has_extras:
        return (0, 0)
    pile = view.discards[: outset.discards.bit_count()]
    return mask_of(pile[-1:]), mask_of(pile[-2:-1])


def _known_extras(observation: ModeObservation, rules: Rules, rival: int) -> KnownExtras:
    """Return the viewer's own extras, and the pools that the rival's must have come from."""
    if not observation.their_hidden:
        return KnownExtras(observation.mine.held, (observation.theirs.held, 0), 0)
    # He was dealt one from each pool, so a pool that he has played from is used up.
    played = observation.theirs.played
    quick, power = (0 if pool & played else pool for pool in pools_of(rules, rival))
    return KnownExtras(observation.mine.held, (quick, power), observation.their_hidden)


def _first_move_to_filter(history: Rows) -> int:
    """Return the index of the move from which to filter, which bounds what a hint costs.

    A long history is filtered from the start of a late round. Of what came before, only the cards
    that are surely held still count. A move with an extra cannot be rewound, so a history that
    has one near its end is filtered whole.
    """
    if len(history) <= _MOVES_FILTERED:
        return 0
    turn = history[-_MOVES_FILTERED, _TURN_COLUMN]
    start_of_round = turn - turn % 2
    first = int(np.searchsorted(history[:, _TURN_COLUMN], start_of_round))
    recent_extras = history[max(first - _GUARDED_MOVES, 0) :, _EXTRA_COLUMN]
    return first if (recent_extras == NO_EXTRA).all() else 0
