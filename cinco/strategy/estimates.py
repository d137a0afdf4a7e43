"""The numbers behind a hint: from the value network and the action table, then from play-outs.

A mode without those tables has play-outs alone.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit import kernel
from cinco.engine.config import GOAL
from cinco.engine.modes.state import CHOOSE
from cinco.engine.state import CALL, FACE_UP, REPLACE, Act, rank_of, sum_of
from cinco.game.actions import Action
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.action_table import ARRANGED, COMMON, RARE, ActionTable, action_table
from cinco.strategy.choices import Decision, act_of, choice_of, decision_in
from cinco.strategy.files import table_of, value_network
from cinco.strategy.hands import grade_of
from cinco.strategy.network import Floats, Network
from cinco.strategy.play import OUTCOMES, POINTS
from cinco.strategy.policy import Policy, probabilities
from cinco.strategy.registry import network_policy
from cinco.strategy.rollouts import play_outs
from cinco.strategy.situations import FULL, situation_keys
from cinco.strategy.values import FOR_THE_DEAL, Worths, evaluate, new_evaluation

Numbers = NDArray[Any]
UNLIKELY = 0.01  # a choice played less often has been learned from fewer play-outs
LOW_DECK = 12  # from here on, play-outs tell one big card from another
QUICK_ROLLOUTS, _QUICK_WORLDS = 256, 250  # for an instant hint without tables
_ROW_BIAS = 0.03  # in points: how far the value network is expected to be off over a whole row
_LEAST_VARIANCE = 0.25  # the value network is never as sure as it may seem
_SPREAD = 2.0  # of a deal's result, in points, when no table says otherwise


class Knowledge(NamedTuple):
    """What was computed beforehand."""

    policy: Policy
    tables: tuple[Network, ActionTable] | None


def knowledge_of(rules: Rules) -> Knowledge:
    cuervo, tables = table_of("cuervo", rules), None
    if not rules._has_extras:
        tables = value_network(cuervo), action_table(table_of("values", rules))
    return Knowledge(network_policy(cuervo, rules), tables)


@dataclass(frozen=True)
class Estimates:
    """Each array has a line for each of the `moves`: a group of actions that are worth the same."""

    moves: list[list[Action]]
    mix: Numbers
    chances: Numbers
    samples: Numbers
    spread: Numbers  # of the result, in points; 0 if it is certain
    errors: Numbers
    loss_errors: Numbers  # of the difference from the best move
    rival_five: float = 0.0
    kind_of_view: int = COMMON
    coarse: bool = False

    @property
    def values(self) -> Numbers:
        return self.chances @ POINTS

    @property
    def acts(self) -> list[Act]:
        return [Act(*move[0]._act) for move in self.moves]


def estimate(
    view: View, known: Knowledge, worths: Worths = FOR_THE_DEAL, rollouts: int = 0, seed: int = 0
) -> Estimates:
    d, most_worlds = decision_in(view), None
    if not (rollouts or known.tables):
        rollouts, most_worlds = QUICK_ROLLOUTS, _QUICK_WORLDS
    by_rank = rollouts > 0 and view.deck_size <= LOW_DECK
    moves = _group(view.legal_actions, d.memory.laid_slot, bool(view.centre[0]), by_rank)
    if known.tables:
        e = _from_tables(view, d, moves, known.policy, *known.tables, worths)
    else:
        e = _from_nothing(view, d, moves, known.policy)
    if not rollouts:
        return e

    played = play_outs(view, e.acts, known.policy, rollouts, seed, most_worlds)
    sampling, share = played.errors(e.spread) ** 2, np.ones(len(moves))
    if known.tables:
        # Each source is weighted by its precision. Where the tables are plainly further off than
        # their error says, they are trusted that much less.
        doubt = np.maximum(e.errors**2, (played.chances @ POINTS - e.values) ** 2 - sampling)
        share = (doubt + 1e-12) / (doubt + sampling + 1e-12)
    chances = e.chances + share[:, None] * (played.chances - e.chances)
    best = int(np.argmax(chances @ (worths if len(worths) else POINTS)))
    return replace(
        e,
        chances=chances,
        samples=np.full(len(moves), rollouts),
        errors=np.sqrt(sampling * share),
        loss_errors=np.hypot(share * played.errors(e.spread, best), (1 - share) * e.loss_errors),
        rival_five=played.rival_five,
    )


@lru_cache(maxsize=1024)
def _group(
    actions: tuple[Action, ...], laid_slot: int, looked: bool, by_rank: bool
) -> list[list[Action]]:
    """The actions that are worth the same, the highest card first."""
    moves: dict[tuple[int, ...], list[Action]] = {}
    for action in sorted(actions, key=lambda action: -action._act[1]):
        act = Act(*action._act)
        key = *_likeness(act, laid_slot, looked), -rank_of(act.card) * by_rank
        moves.setdefault(key, []).append(action)
    return [moves[key] for key in sorted(moves)]


def _likeness(act: Act, laid_slot: int, looked: bool) -> tuple[int, int, int]:
    """The cards of a grade are alike, and so are face-down cards that nobody knows."""
    where = act.slot
    if act.kind == CHOOSE:
        where = grade_of(act.slot) + 1 if act.slot else 0
    elif act.kind == REPLACE and act.slot not in (FACE_UP, laid_slot) and not looked:
        where = -1
    return act.kind, where, grade_of(act.card)


def _from_tables(
    view: View,
    d: Decision,
    moves: list[list[Action]],
    policy: Policy,
    net: Network,
    table: ActionTable,
    worths: Worths,
) -> Estimates:
    """The value network's chances for this very view, corrected by its row of the table."""
    e, choices = new_evaluation(), np.array([choice_of(Act(*m[0]._act), d) for m in moves])
    certain, five = evaluate(net, policy, d, e, worths)
    for level, key in enumerate(situation_keys(d.sight, d.memory)):  # noqa: B007
        row = table.rows.get(key, -1)
        if not d.legal & ~int(table.legal[row]):
            break
    cells, mix = table.cells[row, choices], e.mix[choices].astype(float)
    chances, samples = e.chances[choices].astype(float), table.samples[cells]

    apart = POINTS - (chances @ POINTS)[:, None]
    variance = (chances * apart**2).sum(axis=1) + _LEAST_VARIANCE
    correction = table.residuals[cells] * samples / (samples + variance / _ROW_BIAS**2)
    chances *= np.maximum(1 + apart * (correction / variance)[:, None], 0.01)
    chances /= chances.sum(axis=1, keepdims=True)

    spread = np.sqrt(variance) * (certain >> choices & 1 == 0)
    kind = ARRANGED if not view.cuts else COMMON if level == FULL else RARE
    errors, loss_errors = table.model_error[:, kind, (mix < UNLIKELY).astype(int)]
    loss_errors = loss_errors * np.maximum(spread, spread[np.argmax(chances @ POINTS)])
    five = _known_five(d.memory.their_shown, view.rival_cards, five)
    return Estimates(
        moves,
        mix,
        chances,
        samples,
        spread,
        errors * spread,
        loss_errors,
        five,
        kind,
        level != FULL,
    )


def _from_nothing(view: View, d: Decision, moves: list[list[Action]], policy: Policy) -> Estimates:
    """Only the mix is known before the play-outs. A move that no choice stands for has none."""
    probable, mix, zeros = new_evaluation().mix, [], np.zeros(len(moves))
    _probabilities(policy, d, probable)
    known = d.memory.laid_slot, bool(view.centre[0])
    for act in (Act(*move[0]._act) for move in moves):
        choice = choice_of(act, d)
        mix.append(
            probable[choice] * (_likeness(act_of(choice, d), *known) == _likeness(act, *known))
        )
    spread = np.array([_SPREAD * (move[0]._act[0] != CALL) for move in moves])
    chances = np.zeros((len(moves), OUTCOMES))
    return Estimates(moves, np.array(mix, float), chances, zeros, spread, zeros, zeros)


@kernel
def _probabilities(policy: Policy, d: Decision, out: Floats) -> None:
    probabilities(policy, d, out)


def _known_five(shown: int, rival_cards: int, guess: float) -> float:
    """The cards seen may settle whether the rival holds 5."""
    unknown = rival_cards - shown.bit_count()
    if unknown == 0:
        return float(sum_of(shown) == GOAL)
    return 0.0 if sum_of(shown) + unknown > GOAL else guess
