"""The numbers behind a hint in a mode. There is no table: they all come from play-outs."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit import kernel
from cinco.core.streams import word_at
from cinco.engine.modes.state import CHOOSE
from cinco.engine.state import CALL, FACE_UP, REPLACE, Act
from cinco.game.actions import Action
from cinco.game.modes.view import ModeView
from cinco.strategy.consulting import Worths
from cinco.strategy.estimates import Estimates
from cinco.strategy.hands import grade_of
from cinco.strategy.minds import Mind
from cinco.strategy.modes.beliefs import extras_in, possible_worlds, rivals_trail_in
from cinco.strategy.modes.choices import ALL_CHOICES, act_for, choice_for, prospect_of
from cinco.strategy.modes.memory import trail_in
from cinco.strategy.modes.playing import Whole, played, played_out, weigh_odds
from cinco.strategy.particles import Particles, state_in
from cinco.strategy.playing import net_points, result_index, streams_from
from cinco.strategy.rollouts import LOW_DECK, in_batches, worlds_for
from cinco.strategy.roster import mind_named
from cinco.strategy.trail import Trail

QUICK_ROLLOUTS = 256
_QUICK_WORLDS = 250  # in a batch
_SPREAD = 2.0  # of a deal's result, in points, before any play-out says otherwise


def from_play_outs(
    view: ModeView, worths: Worths, rollouts: int, seed: int
) -> tuple[list[list[Action]], Estimates]:
    """Groups of actions that are worth the same, the highest card first, and a line for each."""
    mind, t, g = mind_named("cuervo", view.rules), trail_in(view), view._glimpse
    grouped: dict[tuple[int, ...], list[Action]] = {}
    for action in sorted(view.legal_actions, key=lambda action: -action._act[1]):
        grouped.setdefault(_likeness(view, Act(*action._act), t), []).append(action)
    groups = [grouped[likeness] for likeness in sorted(grouped)]
    acts = [Act(*group[0]._act) for group in groups]

    count = rollouts or QUICK_ROLLOUTS
    size = worlds_for(count, len(view._story.happenings))
    worlds_of = partial(possible_worlds, view, mind, size if rollouts else min(size, _QUICK_WORLDS))
    play = partial(_play_out, np.array(acts, np.int64), t, mind)
    outs = in_batches(worlds_of, play, len(acts), count, seed)

    p, odds = prospect_of(view._sight, g, t.laid_slot), np.zeros(ALL_CHOICES, np.float32)
    weigh_odds(mind, p, g, t, odds)
    choices = [choice_for(act, p, g, t.laid_slot) for act in acts]
    his = [_likeness(view, act_for(choice, p, g, t.laid_slot), t) for choice in choices]
    mix = odds[choices] * [
        likeness == own for likeness, own in zip(his, sorted(grouped), strict=True)
    ]
    spread = np.array([_SPREAD * (act.kind != CALL) for act in acts])
    loss_errors = outs.errors(spread, against=int(np.argmax(outs.chances @ worths)))
    return groups, Estimates(
        t, p.seen.hand, np.array(choices), mix.astype(float), outs.chances,
        np.full(len(acts), count), spread, outs.errors(spread), loss_errors,
        0, False, outs.rival_five,
    )  # fmt: skip


def _likeness(view: ModeView, act: Act, t: Trail) -> tuple[int, ...]:
    """Big cards are alike until the deck is low, and so are face-down cards that nobody knows."""
    low = view.deck_size <= LOW_DECK
    given, where = (act.card.bit_length() + 3 >> 2 if low else grade_of(act.card)), act.slot
    if act.kind == CHOOSE:
        where = (grade_of(act.slot) + 1) * (act.slot != 0)
    elif act.kind == REPLACE and act.slot not in (FACE_UP, t.laid_slot) and not view.centre[0]:
        where = -1
    return act.kind, where, given


@kernel
def _play_out(
    acts: NDArray[np.int64],
    t: Trail,
    mind: Mind,
    results: NDArray[np.int8],
    first: int,
    in_all: int,
    worlds: Particles,
    key: int,
) -> None:
    for n in range(len(results)):
        row, streams = (first + n) * len(worlds) // in_all, streams_from(word_at(key, first + n))
        w = Whole(state_in(worlds, row), extras_in(worlds, row), (t, rivals_trail_in(worlds, row)))
        for index in range(len(acts)):
            after = played(w, Act(acts[index, 0], acts[index, 1], acts[index, 2]), streams)
            last = played_out(after, mind, mind, streams).s
            results[n, index] = result_index(net_points(last, w.s.turn))
