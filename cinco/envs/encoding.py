"""A view as numbers, and actions by number. Suits never matter, so both leave them out."""

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import lowest_bit, popcount
from cinco.core.checks import named, whole_number
from cinco.core.jit.compiling import brief_kernel, inlined
from cinco.engine import sight
from cinco.engine.sight import Sight, card_field, field
from cinco.engine.state import DISCARD, DONE, DRAW, OFFERED, PASS, REPLACE, STEAL, Act, rank_of
from cinco.envs import tracking
from cinco.game.actions import KINDS, Action, IllegalAction, action_of
from cinco.game.rules import traditional_rules
from cinco.game.view import View, on_turn

Floats = NDArray[np.float32]
RANKS = 12
RECENT = 8  # moves in an observation

# Each action's kind, rank given up and slot.
_ACTS = np.array(
    [(kind, 0, 0) for kind in (DRAW, STEAL)]
    + [(REPLACE, rank, slot) for rank in range(1, RANKS + 1) for slot in range(3)]
    + [(DISCARD, rank, 0) for rank in range(1, RANKS + 1)]
    + [(kind, 0, 0) for kind in range(PASS, DONE + 1)]
)
ACTIONS = tuple(
    str(KINDS[kind]) + f" {rank}" * (rank > 0) + f" slot {slot}" * (kind == REPLACE)
    for kind, rank, slot in _ACTS.tolist()
)
_COUNT = len(ACTIONS)

# Within one move of "recent": made by this seat, kind, slot, rank given, ranks got, face-up rank.
_MINE, _KIND, _SLOT, _GAVE, _GOT, _SHOWING, _MOVE = accumulate((1, 8, 3, 12, 12, 12), initial=0)
_SCALARS = "sum rival_cards deck_size my_empties rival_empties turn starter to_move offered"
_SIZES = {
    **dict.fromkeys(("hand", "face_up", "discards"), RANKS),
    **dict.fromkeys(("my_last", "rival_last"), PASS + 1),
    **dict.fromkeys(_SCALARS.split(), 1),
    "recent": RECENT * _MOVE,
}
*_STARTS, OBSERVATION_SIZE = accumulate(_SIZES.values(), initial=0)
FIELDS = {name: slice(at, at + _SIZES[name]) for name, at in zip(_SIZES, _STARTS, strict=True)}
_HAND, _FACE_UP, _DISCARDS, _MY_LAST, _RIVAL_LAST, _SUM, *_, _RECENT = _STARTS

# The full observation goes on with the cards that the seat has followed, in `tracking`'s order.
_FULL_SIZES = _SIZES | {
    **dict.fromkeys(("rival_known", "rival_possible", "own_known", "own_possible", "laid"), RANKS),
    "laid_slot": 3,
}
*_FULL_STARTS, FULL_OBSERVATION_SIZE = accumulate(_FULL_SIZES.values(), initial=0)
FULL_FIELDS = {
    name: slice(at, at + size)
    for (name, size), at in zip(_FULL_SIZES.items(), _FULL_STARTS, strict=True)
}
_SIZE_OF = {"recent": OBSERVATION_SIZE, "full": FULL_OBSERVATION_SIZE}


def size_of(observation: object) -> int:
    return _SIZE_OF[named("observation", observation, _SIZE_OF)]


def observation(view: View, observation: str = "recent") -> Floats:
    """Numbers laid out as FIELDS says. A "full" one has FULL_FIELDS, which begin alike."""
    out, newest_first = np.empty(size_of(observation), np.float32), np.zeros(RECENT, np.int64)
    events = _checked(view).packed_events[: -RECENT - 1 : -1]
    newest_first[: len(events)] = events
    _observe(out, view.sight[:], newest_first, view.seat, view.starter, view.to_move == view.seat)
    if len(out) > OBSERVATION_SIZE:
        tracked = np.zeros(tracking.COLUMNS, np.int64)
        tracked[[tracking.OWN_KNOWN, tracking.RIVAL_KNOWN]] = view.first_shown
        history = np.array(view.packed_events, np.int64)
        _observe_tracked(out, tracked, history, view.sight[:], view.seat, view.starter)
    return out


def action_mask(view: View) -> NDArray[np.int8]:
    """1 for each legal action; none off turn."""
    mask = np.zeros(_COUNT, np.int8)
    if _checked(view).to_move == view.seat:
        fill_mask(mask, view.sight.legal, view.sight.hand)
    return mask


def action(view: View, number: int) -> Action:
    """The Action that a number stands for in this view."""
    seen = on_turn(_checked(view)).sight
    number = whole_number("An action's number", number, 0, _COUNT - 1)
    if not is_legal(number, seen.legal, seen.hand):
        raise IllegalAction(f"Action {number} ({ACTIONS[number]}) is not legal now.")
    return action_of(*act_for(number, seen.hand))


def action_number(chosen: Action) -> int:
    """The inverse of `action`."""
    if not isinstance(chosen, Action):
        raise ValueError(f"Expected a cinco.Action, not {type(chosen).__name__}.")
    kind, card, slot = chosen.act
    if kind > DONE:
        raise ValueError(f"Only the traditional mode's actions have numbers; {chosen!r} has none.")
    return _ACTS.tolist().index([kind, rank_of(card), slot])  # type: ignore[no-any-return]


def _checked(view: object) -> View:
    if not isinstance(view, View):
        raise ValueError(f"Expected a View, as from deal.view(seat), not {type(view).__name__}.")
    traditional_rules(view.rules, "The encoding")
    return view


@inlined
def act_for(number: int, hand: int) -> Act:
    cards = hand & 0xF << 4 * int(_ACTS[number, 1]) >> 4 if _ACTS[number, 1] else 0
    return Act(int(_ACTS[number, 0]), lowest_bit(cards), int(_ACTS[number, 2]))


@inlined
def is_legal(number: int, kinds: int, hand: int) -> bool:
    act = act_for(number, hand)
    return kinds >> act.kind & 1 == 1 and (act.card != 0 or int(_ACTS[number, 1]) == 0)


@inlined
def write_mask(mask: Any, kinds: int, hand: int) -> None:
    for number in range(_COUNT):
        mask[number] = is_legal(number, kinds, hand)


@inlined
def write_observation(
    out: Floats, seen: Sight, newest_first: Any, seat: int, starter: int, to_move: bool
) -> None:
    """An event of 0 stands for none: a real one always has a face-up card."""
    for n in range(OBSERVATION_SIZE):
        out[n] = 0
    for rank in range(RANKS):
        out[_HAND + rank] = popcount(seen.hand >> 4 * rank & 0xF)
        out[_DISCARDS + rank] = popcount(seen.discards >> 4 * rank & 0xF)
    _count_card(out, _FACE_UP, seen.face_up)
    for kind in range(PASS + 1):
        out[_MY_LAST + kind] = seen.my_last == kind
        out[_RIVAL_LAST + kind] = seen.their_last == kind
    scalars = (
        seen.total, seen.rival_cards, seen.deck_size, seen.my_empties, seen.their_empties,
        seen.turn, 0 + (seat == starter), 0 + to_move, 0 + (seen.phase == OFFERED),
    )  # fmt: skip
    for n in range(len(scalars)):
        out[_SUM + n] = scalars[n]
    for age in range(RECENT):
        if newest_first[age]:
            _write_move(out, _RECENT + age * _MOVE, int(newest_first[age]), seat)


@inlined
def write_tracked(out: Floats, tracked: Any, seen: Sight) -> None:
    """What the full observation adds."""
    # What the starter has laid stays on the table only until the round ends.
    lying = seen.turn & 1 == 1 or seen.phase == OFFERED
    for column in range(tracking.LAID_SLOT):
        cards = tracked[column] * (lying or column != tracking.LAID)
        if column == tracking.RIVAL_POSSIBLE:
            cards &= ~seen.face_up * (seen.rival_cards > popcount(tracked[tracking.RIVAL_KNOWN]))
        for rank in range(RANKS):
            out[OBSERVATION_SIZE + column * RANKS + rank] = popcount(cards >> 4 * rank & 0xF)
    for slot in range(3):
        out[FULL_OBSERVATION_SIZE - 3 + slot] = lying and tracked[tracking.LAID_SLOT] == 1 + slot


@inlined
def _write_move(out: Floats, at: int, event: int, seat: int) -> None:
    out[at + _MINE] = field(event, sight.SEAT) == seat
    out[at + _KIND + field(event, sight.KIND)] = 1
    out[at + _SLOT + field(event, sight.SLOT)] = field(event, sight.KIND) == REPLACE
    _count_card(out, at + _GAVE, card_field(event, sight.GAVE))
    _count_card(out, at + _GOT, card_field(event, sight.GOT))
    _count_card(out, at + _GOT, card_field(event, sight.GOT_TOO))
    _count_card(out, at + _SHOWING, card_field(event, sight.WAS_FACE_UP))


@inlined
def _count_card(out: Floats, at: int, card: int) -> None:
    if card:
        out[at + rank_of(card) - 1] += 1


@brief_kernel
def _observe(out: Floats, seen: Any, events: Any, seat: int, starter: int, to_move: bool) -> None:
    write_observation(out, Sight(*seen), events, seat, starter, to_move)


@brief_kernel
def _observe_tracked(
    out: Floats, tracked: Any, history: Any, seen: Any, seat: int, starter: int
) -> None:
    for index in range(len(history)):
        tracking.track(tracked, history[index], seat, starter)
    write_tracked(out, tracked, Sight(*seen))


@brief_kernel
def fill_mask(mask: Any, kinds: int, hand: int) -> None:
    write_mask(mask, kinds, hand)
