"""The guide in battle: each option's chance of winning the game, survivors and all.

The plans care only who wins the battle, but the game may turn on how many survive it. So each way
for the battle to end is valued first. The options then follow exactly, by a best response to the
plans, which are what the computer plays.
"""

from itertools import product

import numpy as np

from cinco.cousins.engine import board, dice, sight
from cinco.cousins.engine import state as st
from cinco.cousins.engine.options import list_options
from cinco.cousins.game.actions import Action, Kind
from cinco.cousins.game.cards import RESULTS
from cinco.cousins.game.view import Phase, View
from cinco.cousins.strategy import exchange, kernels
from cinco.cousins.strategy.exchange import Floats, Stand
from cinco.cousins.strategy.exploiting import BestResponse, attack_repairs, defence_repairs
from cinco.cousins.strategy.plans import SCALE, load_plans
from cinco.cousins.strategy.players import workspace_for
from cinco.cousins.strategy.search import SIGHT

_TOLERANCE = 1e-3  # the last pass's change; what is left is a fiftieth of that


def battle_chances(view: View, worlds: int, generator: np.random.Generator) -> Floats:
    """By legal action and world. A world is a last card that the rival may hold."""
    stands, side = possible_stands(view), view.house.side
    best = BestResponse(
        load_plans(), _guesses(view), *(_endings(view, each) for each in (side, 1 - side))
    )
    mine = [stand if side == view._s.attacker else exchange.turned(stand) for stand in stands]
    troops = (range(1, most + 1) for most in mine[0][:2])
    ahead = product(*troops, {0, mine[0][2]}, {0, *(stand[3] for stand in mine)})
    best.solve(sorted(ahead, key=sum), _TOLERANCE)  # type: ignore[arg-type]
    chances, odds = map(
        np.array, zip(*(_options(view, best, stand) for stand in stands), strict=True)
    )
    return np.asarray(
        chances[generator.choice(len(stands), worlds, p=odds / odds.sum())].T.clip(0, 1)
    )


def _options(view: View, best: BestResponse, stand: Stand) -> tuple[list[float], float]:
    """The chance after each legal action at this stand, and how well it fits any claim."""
    claim, actions = int(view._s.claim), view.legal_actions
    if view.phase is Phase.CHALLENGE:
        prey = best.attacking(stand)
        # A claim that the plans never make is believed.
        odds = exchange.CHANCE * (prey.bets[:, claim] + (claim == exchange.RESULT) / SCALE)
        accepted, challenged = (
            1 - odds @ each[:, claim] / odds.sum() for each in best.answers(stand, prey)
        )
        return [accepted if a.kind is Kind.ACCEPT else challenged for a in actions], odds.sum()
    throw = _throw(view)
    if view.phase is Phase.CLAIM:
        by_result = best.claims(stand, best.defending(stand))[throw]
        declined = 0.0
    elif view.phase is Phase.CAUGHT:
        left, by_result, _ = exchange.caught(best.hunter.settled, stand)
        declined = left[throw, claim]
    else:
        kept, spent = exchange.clashes(best.hunter.values, stand)
        by_result, declined = (
            1 - spent[view._s.attack],
            1 - kept[view._s.attack, exchange.RESULT[throw]],
        )
    return [by_result[RESULTS.index(a.result)] if a.result else declined for a in actions], 1.0


def _endings(view: View, victor: int) -> Floats:
    """By the victor's survivors: the viewer's chance, once they have gone where they serve best."""
    workspace, box, chances = workspace_for(view), view.rules._box, np.zeros(st.MOST_TROOPS + 1)
    s, own = workspace.states[SIGHT], int(view._s.cubes[victor, st.FIELD])
    for side in range(2):
        s.cubes[side, st.SUPPLY] += s.cubes[side, st.FIELD]
        s.cubes[side, st.FIELD] = s.french[side] = 0
    s.hands[:] = s.held[:] = 0  # the judge does not look at them
    s.victor, s.mover, s.attacker, s.phase = victor, victor, st.NONE, st.WITHDRAWING
    acts = workspace.actions[: list_options(s, box[0], workspace.actions)]
    withdrawals = np.empty((len(acts), 1))
    for cubes in range(own + 1):
        kernels.play_outs(workspace, box, acts, 0, withdrawals)
        chances[cubes:] = withdrawals.max()  # any more are French, and go home
        s.cubes[victor, st.SUPPLY] -= 1
        s.cubes[victor, st.FIELD] += 1
    return chances if victor == view.house.side else 1 - chances


def _guesses(view: View) -> list[int]:
    """The points of each card that the rival may take the viewer's last one for."""
    s, side = view._s, view.house.side
    cards = s.known[side] or s.hands[side] | sight.unseen(s, side)
    return _points(view, cards)


def _points(view: View, cards: int) -> list[int]:
    box = view.rules._box[0]
    return [int(board.points_of(view._s, box, n)) for n in range(st.CARDS) if cards >> n & 1]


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
        rivals = _points(view, s.hands[1 - side] or sight.unseen(s, side))
    mine, troops = board.spare_points(s, box, side), view.troops
    if side == s.attacker:
        return [(troops[side], troops[1 - side], mine, theirs) for theirs in rivals]
    return [(troops[1 - side], troops[side], theirs, mine) for theirs in rivals]


def _throw(view: View) -> int:
    return dice.THROWS.index(tuple(sorted(view.dice)))


def _mean(arrays: list[Floats]) -> Floats:
    return np.asarray(np.mean(arrays, axis=0))
