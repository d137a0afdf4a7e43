"""Tricks: moves that beat El Cuervo's own only for as long as he misreads them.

Every estimate assumes that the rival plays as El Cuervo does, faults included. A guide that taught
such moves would teach a learner to beat him and nobody else, so they are marked, and never starred.
"""

import numpy as np
from numpy.typing import NDArray

from cinco.engine.state import Act
from cinco.game.view import View
from cinco.strategy.search.critic import points_if_read
from cinco.strategy.search.estimates import BEYOND_ERROR, MIXED_FROM, Estimates
from cinco.strategy.search.knowledge import Knowledge, belief_in, knowledge_of

_LEAST_LEAD = 0.05  # points over his own best move, for a trick to be worth naming


def tricks_among(estimates: Estimates, view: View, knowledge: Knowledge) -> NDArray[np.bool_]:
    """Return for each move whether it is a trick. Without a critic to tell, none is.

    A trick leads the best of the moves that El Cuervo plays beyond error, and falls behind that
    move once the rival answers both knowing the hand.
    """
    tricks = np.zeros(len(estimates.moves), bool)
    his_own = int(np.argmax(np.where(estimates.mix >= MIXED_FROM, estimates.values, -np.inf)))
    leads = estimates.values - estimates.values[his_own]
    sure_lead = np.maximum(_LEAST_LEAD, BEYOND_ERROR * estimates.gap_errors[his_own])
    suspects = np.flatnonzero((leads >= sure_lead) & (estimates.spread > 0))
    if knowledge.critic is None or len(suspects) == 0:
        return tricks

    belief = belief_in(view, knowledge, 1)
    acts = estimates.acts
    to_beat = points_if_read(knowledge.critic, acts[his_own], belief)
    for move in suspects:
        tricks[move] = points_if_read(knowledge.critic, acts[move], belief) < to_beat
    return tricks


def warm_up_tricks(view: View) -> None:
    """Compile the search for tricks now, so that the first position to need it does not wait."""
    knowledge = knowledge_of(view.rules)
    if knowledge.critic:
        act = Act(*view.legal_actions[0].act)
        points_if_read(knowledge.critic, act, belief_in(view, knowledge, 1))
