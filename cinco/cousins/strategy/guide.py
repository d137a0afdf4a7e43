"""The guide: each option's chance of winning, the odds of its dice, and how to bluff."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cinco.core.bits import signed
from cinco.core.checks import seed_number, whole_number
from cinco.core.streams import stream_key
from cinco.cousins.engine import board, dice
from cinco.cousins.engine.tape import PLAYER_LANE
from cinco.cousins.game.actions import Action, Kind
from cinco.cousins.game.cards import RESULTS, ZONES
from cinco.cousins.game.view import Phase, View
from cinco.cousins.strategy import kernels
from cinco.cousins.strategy.battle_guide import battle_chances, battle_mix
from cinco.cousins.strategy.players import workspace_for

PLAY_OUTS, MOST_PLAY_OUTS = 600, 20_000  # an action
AS_GOOD = 0.02  # of the chance of winning: a battle's option that gives up more leaves the mix


class Option(NamedTuple):
    action: Action
    chance: (
        float  # of winning the game, if both play as "greedy"; in battle, if you follow the guide
    )
    error: float  # its standard error
    samples: int
    hit: Fraction | None  # a die action's exact chance, with all its tries in that region
    mix: float | None  # in battle, how often to play it


@dataclass(frozen=True)
class Hint:
    """`options` has every legal action, the likeliest to win first."""

    options: tuple[Option, ...]
    bluff: float | None  # how often to lie with these dice, or how often this claim is a lie


def hint(view: View, play_outs: int = PLAY_OUTS, seed: int = 0) -> Hint:
    workspace = workspace_for(view)
    play_outs = whole_number("The number of play-outs", play_outs, 2, MOST_PLAY_OUTS)
    seed = seed_number(seed)
    if view.attacker is None:
        key, chances = (
            stream_key(signed(seed), 0, PLAYER_LANE),
            np.empty((len(view._acts), play_outs)),
        )
        kernels.play_outs(workspace, view.rules._box, np.array(view._acts, np.int64), key, chances)
    else:
        chances = battle_chances(view, play_outs, np.random.default_rng(seed))
    # Rounded, so that options which the plans make equal stay so, and go by how often to play them.
    means = dict(zip(view.legal_actions, chances.mean(axis=1).round(3).tolist(), strict=True))
    errors = chances.std(axis=1, ddof=1) / np.sqrt(play_outs)
    mix, bluff = _sound_mix(view, means)
    options = [
        Option(action, chance, error, play_outs, hit_chance(view, action), mix.get(action))
        for (action, chance), error in zip(means.items(), errors.tolist(), strict=True)
    ]
    return Hint(tuple(sorted(options, key=lambda o: (-o.chance, -(o.mix or 0)))), bluff)


def _sound_mix(
    view: View, chances: dict[Action, float]
) -> tuple[dict[Action, float], float | None]:
    """The plans' mix, with the share of what is bad for the game given to the best option."""
    mix, bluff = battle_mix(view)
    if not mix:
        return mix, bluff
    best = max(chances, key=lambda action: (chances[action], mix[action]))
    for action, chance in chances.items():
        if chance < chances[best] - AS_GOOD:
            mix[best], mix[action] = mix[best] + mix[action], 0.0
    if view.phase is Phase.CLAIM:
        truth = RESULTS[dice.RESULT_OF[view._s.attack_roll]]
        bluff = min(sum(share for action, share in mix.items() if action.result != truth), 1.0)
    return mix, bluff


def hit_chance(view: View, action: Action) -> Fraction | None:
    """The chance that a place or a remove succeeds in its region; None for any other action."""
    if action.kind not in (Kind.PLACE, Kind.REMOVE) or action.target is None:
        return None
    count = board.placing_faces if action.kind is Kind.PLACE else board.removing_face
    faces = count(view._s, view.rules._box[0], view.house.side, ZONES.index(action.target))
    tries = view.tries if action.card is None else view.points(action.card)
    return chance_within(min(faces, 6), tries)


def chance_within(faces: int, tries: int) -> Fraction:
    return 1 - Fraction(6 - faces, 6) ** tries
