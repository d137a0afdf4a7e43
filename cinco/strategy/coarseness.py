"""How far the tables' values lie from play-outs of the very view: the error of an instant hint."""

import random
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cinco.engine.state import ACTING
from cinco.game.deal import Deal
from cinco.game.position import Position
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.appraisal import POINTS
from cinco.strategy.estimates import UNLIKELY, Estimates, Knowledge, from_tables
from cinco.strategy.minds import GREEDY, NOVICE, RANDOM, Mind, mind_of
from cinco.strategy.players import action_by
from cinco.strategy.rollouts import play_outs
from cinco.strategy.values import ARRANGED, COARSENESS_SHAPE

_ROLLOUTS = 4000
_UNMEASURED = 0.2  # of the spread: one more sample, all that a very small build may have


def measured_coarseness(
    known: Knowledge, rules: Rules, views: int, seed: int
) -> NDArray[np.float64]:
    """From `views` of each kind: the excess error over the play-outs' own, as a share of spread."""
    excess, spread = np.full(COARSENESS_SHAPE, _UNMEASURED**2), np.ones(COARSENESS_SHAPE)
    for number, (view, e) in enumerate(_sample(known, rules, views, random.Random(seed))):
        played = play_outs(view, e.trail, e.acts, known.mind, _ROLLOUTS, number)
        off, best = played.chances @ POINTS - e.values, int(np.argmax(e.values))
        unlikely, others = (e.mix < UNLIKELY).astype(int), np.arange(len(off)) != best
        of_value = off**2 - played.errors(e.spread) ** 2, e.spread**2
        loss_excess = (off - off[best]) ** 2 - played.errors(e.spread, best) ** 2
        of_loss = others * loss_excess, others * np.maximum(e.spread, e.spread[best]) ** 2
        for measure, (squares, spreads) in enumerate((of_value, of_loss)):
            excess[measure, e.kind_of_view] += np.bincount(unlikely, squares, 2)
            spread[measure, e.kind_of_view] += np.bincount(unlikely, spreads, 2)
    return np.asarray(np.sqrt(np.maximum(excess, _UNMEASURED**2) / spread))


def _sample(
    known: Knowledge, rules: Rules, views: int, generator: random.Random
) -> Iterator[tuple[View, Estimates]]:
    wanted = [views] * COARSENESS_SHAPE[1]
    guests = [known.mind] * 6 + [mind_of(kind) for kind in (RANDOM, NOVICE, GREEDY)]
    for _ in range(200 * views):
        view = generator.choice(_decisions(generator.choice(guests), known.mind, rules, generator))
        if wanted[ARRANGED] and generator.random() < 0.3 and view._sight.phase == ACTING:
            view = Position.of(view).view()
        e = from_tables(view, known)
        if wanted[e.kind_of_view]:
            wanted[e.kind_of_view] -= 1
            yield view, e
        if not any(wanted):
            return


def _decisions(guest: Mind, rival: Mind, rules: Rules, generator: random.Random) -> list[View]:
    """The guest's, in one deal."""
    deal, views = Deal(generator.getrandbits(64), 0, rules), []
    while deal.to_move is not None:
        view = deal.view(deal.to_move)
        views += [view] * (view.seat == 0)
        deal.play(action_by(rival if view.seat else guest, view, generator.getrandbits(63)))
    return views or _decisions(guest, rival, rules, generator)
