"""The guide: each option's chance of winning, the odds of its dice, and how to bluff."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cinco.core.bits import signed
from cinco.core.checks import seed_number, whole_number
from cinco.core.streams import stream_key
from cinco.cousins.engine import board, dice, sight
from cinco.cousins.engine import state as st
from cinco.cousins.engine.tape import PLAYER_LANE
from cinco.cousins.game.actions import Action, Kind
from cinco.cousins.game.cards import RESULTS, ZONES
from cinco.cousins.game.view import Phase, View
from cinco.cousins.strategy import exchange, kernels
from cinco.cousins.strategy.exchange import Floats, Stand
from cinco.cousins.strategy.exploiting import attack_repairs, defence_repairs
from cinco.cousins.strategy.plans import SCALE, load_plans
from cinco.cousins.strategy.players import desk_for

PLAY_OUTS, MOST_PLAY_OUTS = 600, 20_000  # an action


class Option(NamedTuple):
    action: Action
    chance: float  # of winning the game, if both then play as "greedy" does
    error: float  # its standard error
    samples: int
    hit: Fraction | None  # a die action's exact chance, with all its tries in that region
    mix: float | None  # in battle, how often the equilibrium plays it


@dataclass(frozen=True)
class Hint:
    """`options` has every legal action, best first; in battle, the most often played first."""

    options: tuple[Option, ...]
    bluff: float | None  # how often to lie with these dice, or how often this claim is a lie


def hint(view: View, play_outs: int = PLAY_OUTS, seed: int = 0) -> Hint:
    desk = desk_for(view)
    play_outs = whole_number("The number of play-outs", play_outs, 2, MOST_PLAY_OUTS)
    key = stream_key(signed(seed_number(seed)), 0, PLAYER_LANE)
    chances = np.empty((len(view._acts), play_outs))
    kernels.play_outs(desk, view.rules._box, np.array(view._acts, np.int64), key, chances)
    errors = chances.std(axis=1, ddof=1) / np.sqrt(play_outs)
    mix, bluff = battle_mix(view)
    options = [
        Option(action, chance, error, play_outs, hit_chance(view, action), mix.get(action))
        for action, chance, error in zip(
            view.legal_actions, chances.mean(axis=1).tolist(), errors.tolist(), strict=True
        )
    ]
    return Hint(tuple(sorted(options, key=lambda o: (-(o.mix or 0), -o.chance))), bluff)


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


def battle_mix(view: View) -> tuple[dict[Action, float], float | None]:
    """How often the plans play each action, over the cards that the rival may hold."""
    if view.attacker is None:
        return {}, None
    plans, stands = load_plans(), possible_stands(view)
    if view.phase is Phase.CLAIM:
        shares = _mean([plans["claims"][stand][_throw(view)] for stand in stands]) / SCALE
        lies = 1 - shares[exchange.RESULT[_throw(view)]]
        return dict(zip(view.legal_actions, shares.tolist(), strict=True)), float(lies)
    if view.phase is Phase.CHALLENGE:
        claim = int(view._s.claim)
        often = float(_mean([plans["challenges"][stand][claim] for stand in stands]) / SCALE)
        made = exchange.CHANCE * _mean([plans["claims"][stand][:, claim] for stand in stands])
        lie = float(made @ (claim != exchange.RESULT) / made.sum()) if made.any() else None
        return {Action(Kind.ACCEPT): 1 - often, Action(Kind.CHALLENGE): often}, lie
    return _repair_mix(view, stands), None


def _repair_mix(view: View, stands: list[Stand]) -> dict[Action, float]:
    plans, s, throw = load_plans(), view._s, _throw(view)
    if view.phase is Phase.CAUGHT:
        repair, shares = s.claim, [attack_repairs(plans, at)[throw, s.claim] for at in stands]
    else:
        repair = exchange.BEST[stands[0][3], throw]
        shares = [defence_repairs(plans, stand)[s.attack, throw] for stand in stands]
    often = float(np.mean(shares))
    mix = {None: 1 - often, RESULTS[repair]: often}
    return {action: mix.get(action.result, 0.0) for action in view.legal_actions}


def possible_stands(view: View) -> list[Stand]:
    """The battle's stand for each card that could be the rival's last."""
    s, box, side = view._s, view.rules._box[0], view.house.side
    rivals = [0]
    if view.rival_cards and board.allowed(s, box, st.REPAIR):
        cards = s.hands[1 - side] or sight.unseen(s, side)
        rivals = [board.points_of(s, box, n) for n in range(st.CARDS) if cards >> n & 1]
    mine, troops = board.spare_points(s, box, side), view.troops
    if side == s.attacker:
        return [(troops[side], troops[1 - side], mine, theirs) for theirs in rivals]
    return [(troops[1 - side], troops[side], theirs, mine) for theirs in rivals]


def _throw(view: View) -> int:
    return dice.THROWS.index(tuple(sorted(view.dice)))


def _mean(arrays: list[Floats]) -> Floats:
    return np.asarray(np.mean(arrays, axis=0))
