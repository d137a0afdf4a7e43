"""The extras of a deal: which ones each mode hands out, and what chance does for them."""

from typing import Any

from cinco.core.checks import brief, named
from cinco.core.errors import InputError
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
    dealt_extras,
)
from cinco.engine.state import DRAW, REFILL, STEAL
from cinco.game.arranging import pair
from cinco.game.cards import cards_in
from cinco.game.moves import Cards
from cinco.game.rules import Mode, Rules


def pools_of(rules: Rules, seat: int) -> Pools:
    if rules.mode is Mode.STANDARD:
        return bits_of(*QUICK_CARDS), bits_of(*POWER_CARDS)
    return bits_of(*(LADDER if rules.characters is None else [rules.characters[seat]])), 0


def both_pools(rules: Rules) -> tuple[Pools, Pools] | None:
    """Those of seats 0 and 1. None in the traditional mode, which is how kernels tell it."""
    return (pools_of(rules, 0), pools_of(rules, 1)) if rules.has_extras else None


def held_extras(rules: Rules, key: int, names: Any, whole: bool) -> list[int] | None:
    """Each seat's at the start of a deal: those in `names`, or else dealt by the deal's key."""
    pools = both_pools(rules)
    if pools is None:
        if names is not None and any(pair("extras", names)):
            raise InputError("The traditional mode has no extras.")
        return None
    if names is None:
        return [dealt_extras(key, seat, pools[seat]) for seat in (0, 1)]
    return [_checked(rules, seat, own, whole) for seat, own in enumerate(pair("extras", names))]


def _checked(rules: Rules, seat: int, names: Any, whole: bool) -> int:
    """A seat's extras by name. Unless they must be `whole`, as dealt, some may be missing."""
    if isinstance(names, str) or not isinstance(names, list | tuple) or len(names) > 2:
        raise ValueError(f"A seat's extras are a list of up to two names, not {brief(names)}.")
    held = bits_of(*(named("extra", name, EXTRA_NAMES) for name in names))
    pools = pools_of(rules, seat)
    if not whole and rules.mode is Mode.CHALLENGE and rules.characters is None:
        pools = bits_of(*CHARACTERS), 0
    counts = [(held & pool).bit_count() for pool in pools if pool]
    if sum(counts) != len(names) or max(counts) > 1 or (whole and min(counts) < 1):
        lists = " + ".join(f"({', '.join(names_in(pool))})" for pool in pools if pool)
        raise InputError(
            "Seat {seat} is dealt one of each of {lists}; not {value}.",
            seat=seat,
            lists=lists,
            value=brief(names),
        )
    return held


def brought_by_chance(h: RawEvent) -> Cards:
    """The cards that a record must list for the move to be played again."""
    effect = EFFECT[h.extra]
    if h.kind in (DRAW, STEAL, REFILL) or effect == TRADE:
        return cards_in(h.got)
    picked = effect in (PEEK_HAND, SEARCH_DECK, SEARCH_PILE) and COUNT[h.extra] != WHOLE_HAND
    return cards_in(h.saw) if picked else ()
