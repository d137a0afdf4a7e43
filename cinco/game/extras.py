"""The extras of a deal: which ones each mode hands out, and what chance does for them."""

from typing import Any

from cinco.core.checks import brief, choose_by_name
from cinco.core.errors import InputError
from cinco.core.streams import StreamKey
from cinco.engine.modes.catalogue import (
    CHARACTERS,
    EXTRA_NAMES,
    LADDER,
    POWER_CARDS,
    QUICK_CARDS,
    WHOLE_HAND,
    bits_of,
    names_in,
)
from cinco.engine.modes.state import (
    COUNT,
    EFFECT,
    PEEK_HAND,
    SEARCH_DECK,
    SEARCH_PILE,
    TRADE,
    Pools,
    RawEvent,
    deal_extras,
)
from cinco.engine.state import DRAW, REFILL, STEAL
from cinco.game.arranging import pair
from cinco.game.cards import cards_in
from cinco.game.moves import Cards
from cinco.game.rules import Mode, Rules


def pools_of(rules: Rules, seat: int) -> Pools:
    """Return the two sets of extras, as masks, from each of which a seat is dealt one.

    The standard mode has the quick cards and the power cards. The challenge mode has the seat's
    possible characters, and an empty second set. The rules must be of one of those modes.
    """
    if rules.mode is Mode.STANDARD:
        return bits_of(*QUICK_CARDS), bits_of(*POWER_CARDS)
    if rules.characters is None:
        return bits_of(*LADDER), 0
    return bits_of(rules.characters[seat]), 0


def both_pools(rules: Rules) -> tuple[Pools, Pools] | None:
    """Return the pools of seats 0 and 1, or None, by which kernels tell the traditional mode."""
    if not rules.has_extras:
        return None
    return pools_of(rules, 0), pools_of(rules, 1)


def starting_extras(rules: Rules, key: StreamKey, names: Any, as_dealt: bool) -> list[int] | None:
    """Return a mask of each seat's extras at the start of a deal, or None if the mode has none.

    They are those in `names`, which has a list for each seat, or else the deal's key deals them.
    With `as_dealt`, the names must be a full set that the mode could have dealt.
    """
    pools = both_pools(rules)
    if pools is None:
        if names is not None and any(pair("extras", names)):
            raise InputError("The traditional mode has no extras.")
        return None
    if names is None:
        return [deal_extras(key, seat, pools[seat]) for seat in (0, 1)]
    names_by_seat = pair("extras", names)
    return [_read_extras(rules, seat, names_by_seat[seat], as_dealt) for seat in (0, 1)]


def _read_extras(rules: Rules, seat: int, names: Any, as_dealt: bool) -> int:
    """Return the mask of a seat's named extras, of which at most one may be from each pool.

    Unless they must be `as_dealt`, some may be missing, and a character need not be on the ladder.
    """
    if not isinstance(names, list | tuple) or len(names) > 2:
        raise ValueError(f"A seat's extras are a list of up to two names, not {brief(names)}.")
    known_names = [choose_by_name("extra", name, EXTRA_NAMES) for name in names]
    held = bits_of(*known_names)
    pools = [pool for pool in pools_of(rules, seat) if pool]
    if not as_dealt and rules.mode is Mode.CHALLENGE and rules.characters is None:
        pools = [bits_of(*CHARACTERS)]

    held_per_pool = [(held & pool).bit_count() for pool in pools]
    foreign_or_repeated = sum(held_per_pool) != len(names)
    too_many = max(held_per_pool) > 1
    too_few = as_dealt and min(held_per_pool) < 1
    if foreign_or_repeated or too_many or too_few:
        lists = " + ".join(f"({', '.join(names_in(pool))})" for pool in pools)
        raise InputError(
            "Seat {seat} is dealt one of each of {lists}; not {value}.",
            seat=seat,
            lists=lists,
            value=brief(names),
        )
    return held


def brought_by_chance(event: RawEvent) -> Cards:
    """Return the cards that chance picked in a move, which a record must list to replay it."""
    effect = EFFECT[event.extra]
    if event.kind in (DRAW, STEAL, REFILL) or effect == TRADE:
        return cards_in(event.got)
    looks_at_cards = effect in (PEEK_HAND, SEARCH_DECK, SEARCH_PILE)
    if looks_at_cards and COUNT[event.extra] != WHOLE_HAND:
        return cards_in(event.saw)
    return ()
