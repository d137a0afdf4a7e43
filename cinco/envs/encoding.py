"""A view as numbers, and actions by number. Suits never matter, so both leave them out.

An observation has three stretches: the cards and counts that the seat sees now, its last eight
moves, and the cards that it has followed (see `tracking`). docs/research.md lists every field.
The public functions take a `View`. Under them are kernels, which `Batch` calls too.
"""

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_bit, popcount
from cinco.core.checks import whole_number
from cinco.core.jit.compiling import brief_kernel, inlined
from cinco.engine import sight
from cinco.engine.sight import PackedEvent, Sight, card_field, field
from cinco.engine.state import (
    DISCARD,
    DONE,
    DRAW,
    OFFERED,
    PASS,
    REPLACE,
    STEAL,
    Act,
    CardMask,
    Rank,
    rank_of,
)
from cinco.envs import tracking
from cinco.game.actions import KINDS, Action, IllegalAction, action_of
from cinco.game.cards import RANKS, SUITS
from cinco.game.rules import check_traditional_rules
from cinco.game.view import View, on_turn

Floats = NDArray[np.float32]
RECENT = 8  # The number of moves in an observation.
_SLOTS = 3
_BARRABLE_KINDS = PASS + 1  # From draw to pass, the kinds that may not be repeated.
_BITS_PER_RANK = len(SUITS)
_ACES = 0b1111  # The mask of the first rank's cards.


def _list_actions() -> list[tuple[int, Rank, int]]:
    """Return each action's kind, the rank that it gives up or 0, and its slot, by its number."""
    ranks = range(1, RANKS + 1)
    actions = [(DRAW, 0, 0), (STEAL, 0, 0)]
    actions += [(REPLACE, rank, slot) for rank in ranks for slot in range(_SLOTS)]
    actions += [(DISCARD, rank, 0) for rank in ranks]
    actions += [(kind, 0, 0) for kind in range(PASS, DONE + 1)]
    return actions


def _action_name(kind: int, rank: Rank, slot: int) -> str:
    if kind == REPLACE:
        return f"replace {rank} slot {slot}"
    if kind == DISCARD:
        return f"discard {rank}"
    return str(KINDS[kind])


def _lay_end_to_end(**sizes: int) -> dict[str, slice]:
    """Return the slice of each field, if fields of these sizes follow one another from 0."""
    ends = accumulate(sizes.values())
    return {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}


_ACTION_LIST = _list_actions()
_ACTION_ARRAY = np.array(_ACTION_LIST)  # For kernels, which cannot read a list.

ACTIONS = tuple(_action_name(*each) for each in _ACTION_LIST)
"""The name of each of the 54 actions, by its number, such as "draw" or "replace 7 slot 1"."""
ACTION_COUNT = len(ACTIONS)

# The fields of one move in "recent".
_MOVE_FIELDS = _lay_end_to_end(
    mine=1, kind=DONE + 1, slot=_SLOTS, gave=RANKS, got=RANKS, face_up=RANKS
)
_MOVE_SIZE = _MOVE_FIELDS["face_up"].stop

FIELDS = _lay_end_to_end(
    hand=RANKS,
    face_up=RANKS,
    discards=RANKS,
    my_last=_BARRABLE_KINDS,
    rival_last=_BARRABLE_KINDS,
    sum=1,
    rival_cards=1,
    deck_size=1,
    my_empties=1,
    rival_empties=1,
    turn=1,
    starter=1,
    to_move=1,
    offered=1,
    recent=RECENT * _MOVE_SIZE,
    rival_known=RANKS,
    rival_possible=RANKS,
    own_known=RANKS,
    own_possible=RANKS,
    laid=RANKS,
    laid_slot=_SLOTS,
)
"""The slice of an observation that each field takes, by the field's name."""

OBSERVATION_SIZE: int = FIELDS["laid_slot"].stop
"""The number of values in an observation, which is 502."""

# Where each field starts, since a kernel cannot read a dictionary.
_HAND = FIELDS["hand"].start
_FACE_UP = FIELDS["face_up"].start
_DISCARDS = FIELDS["discards"].start
_MY_LAST = FIELDS["my_last"].start
_RIVAL_LAST = FIELDS["rival_last"].start
_SUM = FIELDS["sum"].start
_RIVAL_CARDS = FIELDS["rival_cards"].start
_DECK_SIZE = FIELDS["deck_size"].start
_MY_EMPTIES = FIELDS["my_empties"].start
_RIVAL_EMPTIES = FIELDS["rival_empties"].start
_TURN = FIELDS["turn"].start
_STARTER = FIELDS["starter"].start
_TO_MOVE = FIELDS["to_move"].start
_OFFERED = FIELDS["offered"].start
_RECENT = FIELDS["recent"].start
_RIVAL_KNOWN = FIELDS["rival_known"].start
_RIVAL_POSSIBLE = FIELDS["rival_possible"].start
_OWN_KNOWN = FIELDS["own_known"].start
_OWN_POSSIBLE = FIELDS["own_possible"].start
_LAID = FIELDS["laid"].start
_LAID_SLOT = FIELDS["laid_slot"].start
_MOVE_MINE = _MOVE_FIELDS["mine"].start
_MOVE_KIND = _MOVE_FIELDS["kind"].start
_MOVE_SLOT = _MOVE_FIELDS["slot"].start
_MOVE_GAVE = _MOVE_FIELDS["gave"].start
_MOVE_GOT = _MOVE_FIELDS["got"].start
_MOVE_FACE_UP = _MOVE_FIELDS["face_up"].start


def observation(view: View) -> Floats:
    """Return a view as numbers: what the seat sees, its last 8 moves, and the cards it followed.

    Args:
        view: A view of the traditional mode, on turn or off it.

    Returns:
        A new array of `OBSERVATION_SIZE` unscaled `float32` values, laid out as `FIELDS` says.

    Raises:
        ValueError: If it is not such a view.

    Example:
        >>> from cinco import Position, envs
        >>> view = Position.parse("hand 1 1 4 / up 7 / known 5").view()
        >>> numbers = envs.observation(view)
        >>> numbers[envs.FIELDS["hand"]][:5].tolist()  # How many cards of ranks 1 to 5.
        [2.0, 0.0, 0.0, 1.0, 0.0]
        >>> numbers[envs.FIELDS["rival_known"]][:5].tolist()
        [0.0, 0.0, 0.0, 0.0, 1.0]
    """
    _check_view(view)
    history = np.array(view.packed_events, np.int64)
    latest = history[::-1][:RECENT]
    newest_first = np.zeros(RECENT, np.int64)
    newest_first[: len(latest)] = latest

    tracked = np.zeros(tracking.COLUMNS, np.int64)
    tracked[tracking.OWN_KNOWN], tracked[tracking.RIVAL_KNOWN] = view.first_shown
    _track_history(tracked, history, view.seat, view.starter)

    out = np.empty(OBSERVATION_SIZE, np.float32)
    to_move = view.to_move == view.seat
    _observe(out, tuple(view.sight), newest_first, tracked, view.seat, view.starter, to_move)
    return out


def action_mask(view: View) -> NDArray[np.int8]:
    """Return an array with a 1 at the number of each legal action. Off turn it is all zeros.

    Args:
        view: A view of the traditional mode.

    Raises:
        ValueError: If it is not such a view.

    Example:
        >>> from cinco import Position, envs
        >>> mask = envs.action_mask(Position.parse("hand 5 / up 7 / last replace none").view())
        >>> [envs.ACTIONS[number] for number in mask.nonzero()[0]]
        ['draw', 'steal', 'discard 5', 'pass', 'call']
    """
    _check_view(view)
    mask = np.zeros(ACTION_COUNT, np.int8)
    if view.to_move == view.seat:
        fill_mask(mask, view.sight.legal, view.sight.hand)
    return mask


def action(view: View, number: int) -> Action:
    """Return the Action that a number stands for in a view.

    A number names only a rank. Of several cards of that rank, the first by suit is given up.

    Args:
        view: A view of the traditional mode, whose seat is to move.
        number: The action's place in `ACTIONS`.

    Raises:
        IllegalAction: If that action is not legal in the view.
        ValueError: If it is not such a view, or no action has that number.

    Example:
        >>> from cinco import Position, envs
        >>> view = Position.parse("hand 1 9 / up 7").view()
        >>> print(envs.action(view, envs.ACTIONS.index("discard 9")))
        discard 9 de oros
    """
    _check_view(view)
    seen = on_turn(view).sight
    number = whole_number("An action's number", number, 0, ACTION_COUNT - 1)
    if not is_legal(number, seen.legal, seen.hand):
        raise IllegalAction(f"Action {number} ({ACTIONS[number]}) is not legal now.")
    return action_of(*act_for(number, seen.hand))


def action_number(chosen: Action) -> int:
    """Return an Action's place in `ACTIONS`, whatever its card's suit. It undoes `action`.

    Args:
        chosen: An action of the traditional mode.

    Raises:
        ValueError: If it is not such an action.

    Example:
        >>> from cinco import Action, Card, envs
        >>> envs.action_number(Action("discard", Card(9, "copas")))
        46
    """
    if not isinstance(chosen, Action):
        raise ValueError(f"Expected a cinco.Action, not {type(chosen).__name__}.")
    kind, card, slot = chosen.act
    if kind > DONE:
        raise ValueError(f"Only the traditional mode's actions have numbers; {chosen!r} has none.")
    return _ACTION_LIST.index((kind, rank_of(card), slot))


def _check_view(view: object) -> None:
    """Raise ValueError unless the argument is a View of the traditional mode."""
    if not isinstance(view, View):
        raise ValueError(f"Expected a View, as from deal.view(seat), not {type(view).__name__}.")
    check_traditional_rules(view.rules, "The encoding")


@inlined
def act_for(number: int, hand: CardMask) -> Act:
    """Return the engine's Act for an action's number, with the hand's first card of its rank.

    The card is 0 if the action gives up none, and also if the hand has none of that rank.
    """
    kind = int(_ACTION_ARRAY[number, 0])
    rank = int(_ACTION_ARRAY[number, 1])
    slot = int(_ACTION_ARRAY[number, 2])
    cards = _cards_of_rank(hand, rank) if rank else 0
    return Act(kind, lowest_bit(cards), slot)


@inlined
def is_legal(number: int, kinds: int, hand: CardMask) -> bool:
    """Return whether an action's kind is in the mask `kinds`, and any card it needs in hand."""
    act = act_for(number, hand)
    kind_is_legal = ((kinds >> act.kind) & 1) == 1
    needs_no_card = int(_ACTION_ARRAY[number, 1]) == 0
    return kind_is_legal and (act.card != 0 or needs_no_card)


@inlined
def write_mask(mask: Any, kinds: int, hand: CardMask) -> None:
    """Set each entry of `mask` to whether the action of that number is legal."""
    for number in range(ACTION_COUNT):
        mask[number] = is_legal(number, kinds, hand)


@brief_kernel
def fill_mask(mask: Any, kinds: int, hand: CardMask) -> None:
    """Set each entry of `mask` to whether that action is legal, when called from Python."""
    write_mask(mask, kinds, hand)


@inlined
def write_observation(
    out: Floats,
    seen: Sight,
    newest_first: Any,
    tracked: Any,
    seat: int,
    starter: int,
    to_move: bool,
) -> None:
    """Overwrite `out` with a seat's observation.

    `newest_first` begins with the seat's last `RECENT` packed events. A 0 there stands for none,
    since a real event always has a face-up card. `tracked` is the seat's row from `tracking`.
    """
    for index in range(OBSERVATION_SIZE):
        out[index] = 0

    for rank in range(RANKS):
        shift = _BITS_PER_RANK * rank
        out[_HAND + rank] = popcount((seen.hand >> shift) & _ACES)
        out[_DISCARDS + rank] = popcount((seen.discards >> shift) & _ACES)
    _count_card(out, _FACE_UP, seen.face_up)
    for kind in range(_BARRABLE_KINDS):
        out[_MY_LAST + kind] = seen.my_last == kind
        out[_RIVAL_LAST + kind] = seen.their_last == kind
    out[_SUM] = seen.total
    out[_RIVAL_CARDS] = seen.rival_cards
    out[_DECK_SIZE] = seen.deck_size
    out[_MY_EMPTIES] = seen.my_empties
    out[_RIVAL_EMPTIES] = seen.their_empties
    out[_TURN] = seen.turn
    out[_STARTER] = seat == starter
    out[_TO_MOVE] = to_move
    out[_OFFERED] = seen.phase == OFFERED

    for age in range(RECENT):
        if newest_first[age]:
            _write_move(out, _RECENT + age * _MOVE_SIZE, int(newest_first[age]), seat)

    _write_tracked(out, tracked, seen)


@inlined
def _write_move(out: Floats, start: int, event: PackedEvent, seat: int) -> None:
    """Write one move, as `seat` saw it, into zeros from `start` on."""
    kind = field(event, sight.KIND)
    out[start + _MOVE_MINE] = field(event, sight.SEAT) == seat
    out[start + _MOVE_KIND + kind] = 1
    out[start + _MOVE_SLOT + field(event, sight.SLOT)] = kind == REPLACE
    _count_card(out, start + _MOVE_GAVE, card_field(event, sight.GAVE))
    _count_card(out, start + _MOVE_GOT, card_field(event, sight.GOT))
    _count_card(out, start + _MOVE_GOT, card_field(event, sight.GOT_TOO))
    _count_card(out, start + _MOVE_FACE_UP, card_field(event, sight.WAS_FACE_UP))


@inlined
def _write_tracked(out: Floats, tracked: Any, seen: Sight) -> None:
    """Write the cards that the seat has followed into their fields, which hold zeros."""
    rival_known = int(tracked[tracking.RIVAL_KNOWN])
    _count_cards(out, _RIVAL_KNOWN, rival_known)
    if seen.rival_cards > popcount(rival_known):  # Otherwise that hand has no room for another.
        rival_possible = int(tracked[tracking.RIVAL_POSSIBLE]) & ~seen.face_up
        _count_cards(out, _RIVAL_POSSIBLE, rival_possible)
    _count_cards(out, _OWN_KNOWN, int(tracked[tracking.OWN_KNOWN]))
    _count_cards(out, _OWN_POSSIBLE, int(tracked[tracking.OWN_POSSIBLE]))

    # What the starter has laid stays in the centre only until the round ends.
    round_goes_on = seen.turn % 2 == 1 or seen.phase == OFFERED
    if round_goes_on and tracked[tracking.LAID_SLOT]:
        _count_card(out, _LAID, int(tracked[tracking.LAID]))
        out[_LAID_SLOT + tracked[tracking.LAID_SLOT] - 1] = 1


@inlined
def _cards_of_rank(cards: CardMask, rank: Rank) -> CardMask:
    return cards & (_ACES << (_BITS_PER_RANK * (rank - 1)))


@inlined
def _count_card(out: Floats, start: int, card: CardMask) -> None:
    """Add 1 for a card's rank, in the 12 counts from `start` on. A card of 0 adds nothing."""
    if card:
        out[start + rank_of(card) - 1] += 1


@inlined
def _count_cards(out: Floats, start: int, cards: CardMask) -> None:
    """Add 1 for each card's rank, in the 12 counts from `start` on."""
    while cards:
        card = lowest_bit(cards)
        _count_card(out, start, card)
        cards ^= card


@brief_kernel
def _track_history(tracked: Any, history: Any, seat: int, starter: int) -> None:
    """Update a seat's row of followed cards with each of its packed events, oldest first."""
    for index in range(len(history)):
        tracking.track(tracked, int(history[index]), seat, starter)


@brief_kernel
def _observe(
    out: Floats, seen: Any, newest_first: Any, tracked: Any, seat: int, starter: int, to_move: bool
) -> None:
    """Call `write_observation` from Python. `seen` is a plain tuple, which numba takes faster."""
    write_observation(out, Sight(*seen), newest_first, tracked, seat, starter, to_move)
