"""Which extras a seat may be dealt under some rules."""

from typing import Any

from cinco.core.checks import brief, named
from cinco.engine.modes.catalogue import (
    CHARACTERS,
    EXTRA_NAMES,
    LADDER,
    POWER_CARDS,
    QUICK_CARDS,
    bits_of,
    names_in,
)
from cinco.engine.modes.state import Pools
from cinco.game.rules import Mode, Rules


def pools_of(rules: Rules, seat: int) -> Pools:
    if rules.mode is Mode.STANDARD:
        return bits_of(*QUICK_CARDS), bits_of(*POWER_CARDS)
    return bits_of(*(LADDER if rules.characters is None else [rules.characters[seat]])), 0


def checked_extras(rules: Rules, seat: int, names: Any, whole: bool) -> int:
    """A seat's extras by name. Unless they must be `whole`, as dealt, some may be missing."""
    if isinstance(names, str) or not isinstance(names, list | tuple) or len(names) > 2:
        raise ValueError(f"A seat's extras are a list of up to two names, not {brief(names)}.")
    held = bits_of(*(named("extra", name, EXTRA_NAMES) for name in names))
    pools = pools_of(rules, seat)
    if not whole and rules.mode is Mode.CHALLENGE and rules.characters is None:
        pools = bits_of(*CHARACTERS), 0
    counts = [(held & pool).bit_count() for pool in pools if pool]
    if sum(counts) != len(names) or max(counts) > 1 or (whole and min(counts) < 1):
        lists = " and ".join(f"one of {', '.join(names_in(pool))}" for pool in pools if pool)
        raise ValueError(f"Seat {seat} is dealt {lists}; not {brief(names)}.")
    return held
