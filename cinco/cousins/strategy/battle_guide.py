"""The guide in battle: each option's chance of winning the game, survivors and all.

The plans care only who wins the battle, but the game may turn on how many survive it. So each way
for the battle to end is valued first. The options then follow exactly, by a best response to the
plans, which are what the computer plays. The *viewer* is the side that asks for the hint.
"""

from itertools import product

import numpy as np

from cinco.cousins.engine import board, dice, sight
from cinco.cousins.engine import state as st
from cinco.cousins.engine.options import list_options
from cinco.cousins.engine.state import CardMask
from cinco.cousins.game.actions import Action, Kind
from cinco.cousins.game.cards import RESULTS
from cinco.cousins.game.view import Phase, View
from cinco.cousins.strategy import exchange, kernels
from cinco.cousins.strategy.exchange import DEFENDER_POINTS, Floats, Stand
from cinco.cousins.strategy.exploiting import BestResponse, attack_repairs, defence_repairs
from cinco.cousins.strategy.plans import SCALE, load_plans
from cinco.cousins.strategy.players import workspace_for
from cinco.cousins.strategy.search import SIGHT

_TOLERANCE = 1e-3  # the last pass's change; what is left is a fiftieth of that


def battle_chances(view: View, worlds: int, generator: np.random.Generator) -> Floats:
    """Return the viewer's chance of winning the game, by legal action and world.

    Each of the `worlds` is a last card that the rival may hold, drawn by how likely it is.
    """
    side = view.house.side
    stands = possible_stands(view)
    response = BestResponse(
        load_plans(),
        guesses=_rivals_guesses(view),
        won=_ending_chances(view, victor=side),
        lost=_ending_chances(view, victor=1 - side),
    )
    response.solve(_stands_ahead(view, stands), _TOLERANCE)

    chances = np.array([_action_chances(view, response, stand) for stand in stands])
    likelihoods = np.ones(len(stands))
    if view.phase is Phase.CHALLENGE:  # the claim says something about the rival's card
        likelihoods = np.array([_throw_weights(view, response, stand).sum() for stand in stands])
    drawn = generator.choice(len(stands), worlds, p=likelihoods / likelihoods.sum())
    return np.asarray(chances[drawn].T.clip(0, 1))


def _stands_ahead(view: View, stands: list[Stand]) -> list[Stand]:
    """List the stands that the battle can reach, with the viewer as attacker, smallest first."""
    if view.attacker is not view.house:
        stands = [exchange.twin_of(stand) for stand in stands]
    own_troops, rival_troops, own_points, _ = stands[0]
    rival_points = {stand[DEFENDER_POINTS] for stand in stands}
    ahead = product(
        range(1, own_troops + 1),
        range(1, rival_troops + 1),
        {0, own_points},
        {0, *rival_points},
    )
    return sorted(ahead, key=sum)


def _action_chances(view: View, response: BestResponse, stand: Stand) -> list[float]:
    """Return the viewer's chance after each legal action, if the battle is at this stand."""
    if view.phase is Phase.CHALLENGE:
        return _answer_chances(view, response, stand)
    throw = _throw(view)
    if view.phase is Phase.CLAIM:
        by_result = response.claim_values(stand, response.defending_habits(stand))[throw]
        if_declined = 0.0  # a claim cannot be declined
    elif view.phase is Phase.CAUGHT:
        unrepaired, by_result, _ = exchange.challenge_values(response.responder.settled, stand)
        if_declined = unrepaired[throw, view.state.claim]
    else:
        kept, spent = exchange.clash_values(response.responder.values, stand)
        by_result = 1 - spent[view.state.attack]
        if_declined = 1 - kept[view.state.attack, exchange.RESULT[throw]]
    return [
        by_result[RESULTS.index(action.result)] if action.result else if_declined
        for action in view.legal_actions
    ]


def _answer_chances(view: View, response: BestResponse, stand: Stand) -> list[float]:
    """Return the viewer's chance after each legal answer to the rival's claim, at this stand."""
    weights = _throw_weights(view, response, stand)
    accepted, challenged = response.answer_values(stand, response.attacking_habits(stand))
    chances = []
    for action in view.legal_actions:
        rivals_values = accepted if action.kind is Kind.ACCEPT else challenged
        chances.append(1 - weights @ rivals_values[:, view.state.claim] / weights.sum())
    return chances


def _throw_weights(view: View, response: BestResponse, stand: Stand) -> Floats:
    """Return, by throw, the chance that the rival rolls it and then makes the present claim."""
    claim = int(view.state.claim)
    claimed = response.attacking_habits(stand).bets[:, claim]
    # With this, a claim that the plans never make is believed.
    benefit_of_doubt = np.where(claim == exchange.RESULT, 1 / SCALE, 0.0)
    return np.asarray(exchange.CHANCE * (claimed + benefit_of_doubt))


def _ending_chances(view: View, victor: int) -> Floats:
    """Return the viewer's chance in the game if `victor` wins the battle, by their survivors.

    The survivors are taken to withdraw to wherever they serve the victor best.
    """
    workspace = workspace_for(view)
    state = workspace.states[SIGHT]
    for side in range(2):
        state.cubes[side, st.SUPPLY] += state.cubes[side, st.FIELD]
        state.cubes[side, st.FIELD] = 0
        state.french[side] = 0
    # The judge does not look at the hands.
    state.hands[:] = 0
    state.held[:] = 0
    state.victor = victor
    state.mover = victor
    state.attacker = st.NONE
    state.phase = st.WITHDRAWING
    count = list_options(state, view.rules.box, workspace.actions)
    withdrawals = workspace.actions[:count]

    chances = np.zeros(st.MOST_TROOPS + 1)
    after_withdrawal = np.empty((count, 1))
    for survivors in range(view.state.cubes[victor, st.FIELD] + 1):
        kernels.play_outs(workspace, view.rules.boxes, withdrawals, 0, after_withdrawal)
        chances[survivors:] = after_withdrawal.max()  # any more are French, and go home
        state.cubes[victor, st.SUPPLY] -= 1
        state.cubes[victor, st.FIELD] += 1
    return chances if victor == view.house.side else 1 - chances


def _rivals_guesses(view: View) -> list[int]:
    """Return the command points of each card that the rival may take the viewer's last one for."""
    state = view.state
    side = view.house.side
    if state.known[side]:
        return _points_of_each(view, state.known[side])
    return _points_of_each(view, state.hands[side] | sight.unseen(state, side))


def _points_of_each(view: View, cards: CardMask) -> list[int]:
    """Return the command points that each of these cards has this round."""
    return [view.points(card) for card in view.rules.ids_of(cards)]


def battle_mix(view: View) -> tuple[dict[Action, float], float | None]:
    """Return how often the plans play each legal action, and how often the claim is a lie.

    Both are averaged over the cards that the rival may hold. Outside battle the first is empty.
    The second is None unless the viewer is claiming, or answering a claim that the plans make.
    """
    if view.attacker is None:
        return {}, None
    stands = possible_stands(view)
    if view.phase is Phase.CLAIM:
        return _claim_mix(view, stands)
    if view.phase is Phase.CHALLENGE:
        return _answer_mix(view, stands)
    return _repair_mix(view, stands), None


def _claim_mix(view: View, stands: list[Stand]) -> tuple[dict[Action, float], float]:
    """Return how often the plans make each claim with the viewer's dice, and how often they lie."""
    claims = load_plans()["claims"]
    throw = _throw(view)
    shares = np.mean([claims[stand][throw] for stand in stands], axis=0) / SCALE
    lies = 1 - shares[exchange.RESULT[throw]]
    return dict(zip(view.legal_actions, shares.tolist(), strict=True)), float(lies)


def _answer_mix(view: View, stands: list[Stand]) -> tuple[dict[Action, float], float | None]:
    """Return how often the plans accept and challenge the claim, and how often it is a lie."""
    plans = load_plans()
    claim = int(view.state.claim)
    challenges = float(np.mean([plans["challenges"][stand][claim] for stand in stands]) / SCALE)
    mix = {Action(Kind.ACCEPT): 1 - challenges, Action(Kind.CHALLENGE): challenges}

    claimed = np.mean([plans["claims"][stand][:, claim] for stand in stands], axis=0)
    throw_weights = exchange.CHANCE * claimed
    if not throw_weights.any():
        return mix, None
    lying = throw_weights[claim != exchange.RESULT].sum()
    return mix, float(lying / throw_weights.sum())


def _repair_mix(view: View, stands: list[Stand]) -> dict[Action, float]:
    """Return how often the plans make each repair of the viewer's dice, or decline to."""
    plans = load_plans()
    state = view.state
    throw = _throw(view)
    if view.phase is Phase.CAUGHT:
        new_result = state.claim
        repairs = [attack_repairs(plans, stand)[throw, state.claim] for stand in stands]
    else:
        new_result = exchange.BEST[stands[0][DEFENDER_POINTS], throw]
        repairs = [defence_repairs(plans, stand)[state.attack, throw] for stand in stands]
    share = float(np.mean(repairs))
    by_result = {RESULTS[new_result]: share, None: 1 - share}  # declining has no result
    return {action: by_result.get(action.result, 0.0) for action in view.legal_actions}


def possible_stands(view: View) -> list[Stand]:
    """Return the battle's stand for each card that could be the rival's last, repeats and all."""
    state = view.state
    side = view.house.side
    rival = 1 - side
    rival_points = [0]
    if view.rival_cards and board.is_allowed(state, view.rules.box, st.REPAIR):
        rival_points = _points_of_each(view, state.hands[rival] or sight.unseen(state, side))
    own_points = board.spare_points(state, view.rules.box, side)
    troops = view.troops
    attacking = [(troops[side], troops[rival], own_points, points) for points in rival_points]
    if view.attacker is view.house:
        return attacking
    return [exchange.twin_of(stand) for stand in attacking]


def _throw(view: View) -> int:
    """Return the number of the throw that the viewer's dice show."""
    return dice.THROWS.index(tuple(sorted(view.dice)))
