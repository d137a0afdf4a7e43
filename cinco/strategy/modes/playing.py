"""Deals of the modes inside a kernel, and how a mind picks an action in them."""

from typing import NamedTuple

from cinco.core.jit import called, inlined
from cinco.core.streams import any_bit, below, word_at
from cinco.core.vectors import Row, gated
from cinco.engine.chance import Luck
from cinco.engine.modes.rules import step_with
from cinco.engine.modes.sight import Glimpse, glimpse_of
from cinco.engine.modes.state import CHOOSE, USE, Extras, Pools, dealt_extras, first_extras
from cinco.engine.sight import Sight, sight_of
from cinco.engine.state import CALL, OVER, Act, State
from cinco.strategy.habits import greedy_act, random_act
from cinco.strategy.minds import (
    GREEDY,
    RANDOM,
    UNIT,
    Floats,
    Mind,
    first_of,
    liking,
    noise,
    softmax,
    summed,
)
from cinco.strategy.modes.choices import Prospect, act_for, prospect_of
from cinco.strategy.modes.features import players_features
from cinco.strategy.modes.memory import Trails, both_after
from cinco.strategy.playing import OPENING, Streams, begun
from cinco.strategy.trail import BLANK, Trail

_ONE_USE_IN = 4  # of `random`'s turns with an extra to play


class Whole(NamedTuple):
    """A deal in play."""

    s: State
    x: Extras
    trails: Trails


@called
def opened(
    seed: int, number: int, pools: tuple[Pools, Pools], swapped: int
) -> tuple[Whole, int, Streams]:
    """A first position, its starter and its streams. `swapped` swaps the cards, not the extras."""
    s, starter, streams = begun(seed, number, OPENING)
    starter ^= swapped
    first, second = dealt_extras(streams[0], 0, pools[0]), dealt_extras(streams[0], 1, pools[1])
    x = first_extras(second, first) if starter else first_extras(first, second)
    return Whole(s, x, (BLANK, BLANK)), starter, streams


@inlined
def movers_word(w: Whole, streams: Streams) -> int:
    return word_at(streams[2] if w.s.turn & 1 else streams[1], w.x.moves)


@called
def played(w: Whole, act: Act, streams: Streams) -> Whole:
    s, x, happening = step_with(w.s, w.x, act, Luck(word_at(streams[0], w.x.moves), 0))
    return Whole(s, x, both_after(w.trails, happening, s.turn))


@inlined
def movers_act(mind: Mind, w: Whole, word: int) -> Act:
    return chosen_act(mind, sight_of(w.s), glimpse_of(w.s, w.x), w.trails[0], word)


@called
def played_out(w: Whole, starters: Mind, others: Mind, streams: Streams) -> Whole:
    while w.s.phase < OVER:
        mind = others if w.s.turn & 1 else starters
        w = played(w, movers_act(mind, w, movers_word(w, streams)), streams)
    return w


@called
def chosen_act(mind: Mind, seen: Sight, g: Glimpse, t: Trail, word: int) -> Act:
    """`greedy` never plays an extra; it chooses at random only if handed a deal half way."""
    if mind.kind == GREEDY and g.legal != 1 << CHOOSE:
        return greedy_act(seen, word, True)
    if mind.kind in (RANDOM, GREEDY):
        return _random_act(seen, g, word)
    p = prospect_of(seen, g, t.laid_slot)
    thought, choices, best = _thought(mind, p, g, t), p.legal, -(1 << 40)
    while choices:
        choice = first_of(choices)
        best = max(best, (_leaning(mind, thought, choice) + noise(word, choice)) * 64 + choice)
        choices &= choices - 1
    return act_for(best & 63, p, g, t.laid_slot)


@called
def weigh_odds(mind: Mind, p: Prospect, g: Glimpse, t: Trail, odds: Floats) -> None:
    """Fill in how often a network plays each legal choice."""
    thought, choices = _thought(mind, p, g, t), p.legal
    while choices:
        odds[first_of(choices)] = _leaning(mind, thought, first_of(choices)) / UNIT
        choices &= choices - 1
    softmax(odds, odds, p.legal)


@inlined
def _thought(mind: Mind, p: Prospect, g: Glimpse, t: Trail) -> Row:
    total = summed(mind.weights, players_features(p, g, t))
    return gated(total, total)


@inlined
def _leaning(mind: Mind, thought: Row, choice: int) -> int:
    return liking(mind, thought, choice) + (int(mind.keys[choice]) if len(mind.keys) else 0)


@inlined
def _random_act(seen: Sight, g: Glimpse, word: int) -> Act:
    other = word_at(word, 1)
    if g.legal == 1 << CHOOSE:
        return Act(CHOOSE, any_bit(word, seen.hand), any_bit(other, g.doing.offer))
    if g.usable and not seen.legal >> CALL & 1 and below(other, _ONE_USE_IN) == 0:
        return Act(USE, 0, first_of(any_bit(word, g.usable)))
    return random_act(seen, word)
