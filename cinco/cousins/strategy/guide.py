"""The guide: each option's chance of winning, the odds of its dice, and how to bluff."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cinco.core.bits import signed
from cinco.core.checks import seed_number, whole_number
from cinco.core.statistics import Z95, share_estimate
from cinco.core.streams import stream_key
from cinco.cousins.engine import board, dice
from cinco.cousins.engine.tape import PLAYER_LANE
from cinco.cousins.game.actions import Action, Kind
from cinco.cousins.game.cards import RESULTS, ZONES
from cinco.cousins.game.view import Phase, View
from cinco.cousins.strategy import kernels
from cinco.cousins.strategy.battle_guide import battle_chances, battle_mix
from cinco.cousins.strategy.exchange import Floats
from cinco.cousins.strategy.players import workspace_for

PLAY_OUTS = 600  # for each action
MOST_PLAY_OUTS = 20_000
AS_GOOD = 0.005  # of the chance of winning: a battle's option that gives up more leaves the mix
_LEVEL = 0.0005  # options closer than this are level, as the plans are stored to few digits


class Option(NamedTuple):
    """What the guide says of one legal action.

    Attributes:
        action: The action.
        chance: The chance of winning the game after it, if both sides go on as "greedy" would.
            In battle it is the chance if you go on with the best response to the rival's plans.
        error: The standard error of `chance`, from sampling alone.
        samples: How many samples `chance` is the mean of.
        hit: For a place or a remove, the exact chance of a hit with all its tries in that region.
            It is None for any other action.
        mix: In battle, how often to play the action, from 0 to 1. Elsewhere it is None.

    Example:
        >>> from cinco import cousins
        >>> option = cousins.hint(cousins.Game(seed=7).view("york"), play_outs=50).options[0]
        >>> option.action.kind, option.samples, option.mix
        (<Kind.SWAP: 'swap'>, 50, None)
    """

    action: Action
    chance: float
    error: float
    samples: int
    hit: Fraction | None
    mix: float | None


@dataclass(frozen=True)
class Hint:
    """The guide's advice on one decision.

    Attributes:
        options: One for every legal action. The first is the one recommended, which the table
            stars: the likeliest to win or, in battle, the one to play most often among those
            within half a percentage point of that. The rest follow, the likeliest to win first.
        bluff: When claiming, how often to lie with these dice. When answering a claim, how often
            it is a lie, unless the rival's plans never make it. Otherwise it is None.

    Example:
        >>> from cinco import cousins
        >>> advice = cousins.hint(cousins.Game(seed=7).view("york"), play_outs=50)
        >>> len(advice.options), advice.bluff
        (6, None)
    """

    options: tuple[Option, ...]
    bluff: float | None


def hint(view: View, play_outs: int = PLAY_OUTS, seed: int = 0) -> Hint:
    """Estimate the chance of winning after each legal action, from what the view shows alone.

    Args:
        view: The view of the house that is to move.
        play_outs: How many guesses at the hidden cards and dice each action meets, 2 to 20,000.
        seed: Fixes those guesses.

    Raises:
        ValueError: If the view's house has nothing to decide, or a number is out of range.

    Example:
        >>> from cinco import cousins
        >>> best = cousins.hint(cousins.Game(seed=7).view("york")).options[0]
        >>> print(best.action, round(best.chance, 2))
        swap [the-kingmaker] 0.54
    """
    workspace = workspace_for(view)
    play_outs = whole_number("The number of play-outs", play_outs, 2, MOST_PLAY_OUTS)
    seed = seed_number(seed)
    if view.attacker is None:
        actions = np.array(view.packed_actions, np.int64)
        key = stream_key(signed(seed), 0, PLAYER_LANE)
        samples = np.empty((len(actions), play_outs))
        kernels.play_outs(workspace, view.rules.boxes, actions, key, samples)
    else:
        samples = battle_chances(view, play_outs, np.random.default_rng(seed))

    means = samples.mean(axis=1)
    errors = _sampling_errors(view, samples)
    chances = dict(zip(view.legal_actions, means.tolist(), strict=True))
    mix, bluff = _sound_mix(view, chances)
    options = [
        Option(action, chances[action], error, play_outs, hit_chance(view, action), mix.get(action))
        for action, error in zip(view.legal_actions, errors.tolist(), strict=True)
    ]
    return Hint(_rank(options), bluff)


def _rank(options: list[Option]) -> tuple[Option, ...]:
    """Put first the option to play most often, and the others by their chance of winning.

    Without a mix, the first is simply the likeliest to win.
    """
    by_chance = sorted(options, key=lambda option: option.chance, reverse=True)
    recommended = max(by_chance, key=lambda option: option.mix or 0)  # the earliest, in a tie
    by_chance.remove(recommended)
    return (recommended, *by_chance)


def _sampling_errors(view: View, samples: Floats) -> Floats:
    """Return the standard error of each action's mean, from samples by action and world.

    Play-outs that were all won or all lost have no spread, yet prove no certainty. They get the
    error whose 95% interval reaches as far as Wilson's does.
    """
    worlds = samples.shape[1]
    errors: Floats = samples.std(axis=1, ddof=1) / np.sqrt(worlds)
    # A battle's dice are counted out exactly, and a withdrawal ends the round without any.
    if view.attacker is None and view.phase is not Phase.WITHDRAW:
        unanimous = (samples == 0).all(axis=1) | (samples == 1).all(axis=1)
        errors[unanimous] = share_estimate(0, worlds).upper / Z95
    return errors


def _sound_mix(
    view: View, chances: dict[Action, float]
) -> tuple[dict[Action, float], float | None]:
    """Return how often to play each action, and the hint's `bluff`. Outside battle there is no mix.

    It is the plans' mix, with the share of what is bad for the game given to the best option.
    """
    mix, bluff = battle_mix(view)
    if not mix:
        return mix, bluff
    highest = max(chances.values())
    level = [action for action, chance in chances.items() if chance >= highest - _LEVEL]
    best = max(level, key=lambda action: (mix[action], chances[action]))
    for action, chance in chances.items():
        if chance < highest - AS_GOOD:
            mix[best] += mix[action]
            mix[action] = 0.0
    if view.phase is Phase.CLAIM:
        truth = RESULTS[dice.RESULT_OF[view.state.attack_roll]]
        lies = sum(share for action, share in mix.items() if action.result != truth)
        bluff = min(lies, 1.0)
    return mix, bluff


def hit_chance(view: View, action: Action) -> Fraction | None:
    """Return the chance that a place or a remove hits, if all its tries go to its region.

    Any other action gives None.
    """
    if action.kind not in (Kind.PLACE, Kind.REMOVE) or action.target is None:
        return None
    count_faces = board.placing_faces if action.kind is Kind.PLACE else board.removing_face
    faces = count_faces(view.state, view.rules.box, view.house.side, ZONES.index(action.target))
    tries = view.tries if action.card is None else view.points(action.card)
    miss_chance = Fraction(max(dice.SIDES - faces, 0), dice.SIDES)
    return 1 - miss_chance**tries
