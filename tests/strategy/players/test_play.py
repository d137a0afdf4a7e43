"""The play loop of kernels, against a `Deal` and its views."""

import numba
import numpy as np
import pytest

import cinco
from cinco.engine.single import unpack_state
from cinco.game.actions import action_of
from cinco.strategy.features.choices import decision_in
from cinco.strategy.features.encoding import GROUPS, encode, most_inputs
from cinco.strategy.player import action_by
from cinco.strategy.players.play import (
    OPENING,
    advance,
    begin,
    chance_outcome_at,
    dealer_of,
    decision_at,
    players_bits,
)
from cinco.strategy.players.policy import choose
from cinco.strategy.players.registry import policy_named
from tests.modes.playing import MODES
from tests.strategy.playthrough import BOTH_RULES

EVERY_GROUP = np.cumsum([0, *GROUPS.values()])


@numba.njit
def compiled_choice(policy, d, word):
    return choose(policy, d, word)


def inputs_of(d):
    inputs = np.zeros(most_inputs(GROUPS), int)
    return inputs[: encode(inputs, EVERY_GROUP, d, d.observation)].tolist()


@pytest.mark.parametrize("rules", [*BOTH_RULES, *MODES], ids=str)
@pytest.mark.parametrize("name", ["cuervo", "novice", "random"])
def test_a_kernels_player_is_told_nothing_that_a_view_lacks(rules, name):
    """He has the same inputs and does the same, whether handed a whole deal or a view of it."""
    policy, decisions = policy_named(name, rules), 0
    for number in range(10):
        deal, (w, starter, streams) = (
            cinco.Deal(7, number, rules),
            begin(dealer_of(rules, 7), number, OPENING),
        )
        assert starter == deal.starter
        while not deal.outcome and len(deal.moves) < 40:
            w = w._replace(
                state=unpack_state(deal.packed_state)
            )  # a Deal lays out the whole centre
            view, d, word = deal.view(deal.to_move), decision_at(w), players_bits(w, streams)
            assert d.sight == view.sight and inputs_of(d) == inputs_of(decision_in(view))
            act = compiled_choice(policy, d, word)
            assert action_of(*act) == action_by(policy, view, word)
            deal.play(action_of(*act))
            w = advance(w, act, chance_outcome_at(w, streams))
            decisions += 1
    assert decisions > 30
