"""A view's *moves*: its legal actions, with those that are worth the same grouped as one.

Suits never matter, cards above 5 are alike until the deck runs low, and so are two face-down cards
that nobody has seen. Valuing one action of each group saves time, and gives them the same figures.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import light_kernel
from cinco.engine.modes.state import CHOOSE
from cinco.engine.state import FACE_UP, REPLACE, Act, CardMask, rank_of
from cinco.game.actions import Action
from cinco.game.view import View
from cinco.strategy.features.choices import ALL_CHOICES, SUMS_MATTER, Decision, act_of, choice_of
from cinco.strategy.features.hands import bucket_of
from cinco.strategy.players.network import Floats
from cinco.strategy.players.policy import Policy, probabilities
from cinco.strategy.search.memo import LOW_DECK

Moves = list[list[Action]]
_ANY_FACE_DOWN = -1  # in place of a slot


def moves_in(view: View, decision: Decision, played_out: bool) -> Moves:
    """Return the legal actions in groups, each led by the action to recommend for it.

    Only play-outs can tell one big card from another, so only if the moves are to be `played_out`
    does a low deck give each rank a group of its own.
    """
    by_rank = played_out and view.deck_size <= LOW_DECK
    shown = decision.memory.my_shown if view.deck_size >= SUMS_MATTER else 0
    laid_slot = decision.memory.laid_slot
    return _group(view.legal_actions, laid_slot, _has_looked(view), by_rank, shown)


def acts_of(moves: Moves) -> list[Act]:
    """Return the action that stands for each move, in the form that kernels take."""
    return [Act(*actions[0].act) for actions in moves]


def mix_of(view: View, decision: Decision, moves: Moves, policy: Policy) -> NDArray[np.float64]:
    """Return how often a policy plays each move. One that no choice of his stands for gets 0."""
    by_choice = np.zeros(ALL_CHOICES, np.float32)
    _probabilities(policy, decision, by_choice)
    laid_slot = decision.memory.laid_slot
    looked = _has_looked(view)
    mix = np.zeros(len(moves))
    for index, act in enumerate(acts_of(moves)):
        choice = choice_of(act, decision)
        his_act = act_of(choice, decision)
        if _likeness(his_act, laid_slot, looked) == _likeness(act, laid_slot, looked):
            mix[index] = by_choice[choice]
    return mix


@light_kernel
def _probabilities(policy: Policy, decision: Decision, out: Floats) -> None:
    probabilities(policy, decision, out)


def _has_looked(view: View) -> bool:
    """Return whether an extra has shown the viewer the face-down cards."""
    return view.centre[0] is not None


@lru_cache(maxsize=1024)
def _group(
    actions: tuple[Action, ...], laid_slot: int, looked: bool, by_rank: bool, shown: CardMask
) -> Moves:
    """Group the actions. A card that the rival knows of is the first to go, then the highest."""

    def preference(action: Action) -> tuple[bool, int]:
        card = Act(*action.act).card
        return bool(card & shown), card

    groups: dict[tuple[tuple[int, int, int], int], list[Action]] = {}
    for action in sorted(actions, key=preference, reverse=True):
        act = Act(*action.act)
        rank = rank_of(act.card) if by_rank else 0
        groups.setdefault((_likeness(act, laid_slot, looked), rank), []).append(action)
    return [groups[key] for key in sorted(groups, key=lambda key: key[0])]


def _likeness(act: Act, laid_slot: int, looked: bool) -> tuple[int, int, int]:
    """Return what actions that are alike share: their kind, their target and their bucket."""
    target = act.slot
    if act.kind == CHOOSE:  # its slot is the card that it takes, if any
        target = bucket_of(act.slot) + 1 if act.slot else 0
    elif act.kind == REPLACE and act.slot not in (FACE_UP, laid_slot) and not looked:
        target = _ANY_FACE_DOWN
    return act.kind, target, bucket_of(act.card)
