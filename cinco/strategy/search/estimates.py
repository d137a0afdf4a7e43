"""The numbers behind a hint: at once from what was computed beforehand, then from play-outs.

At once, the value network gives each choice's chances. Their mean is then moved to the critic's,
averaged over the hands that the rival may hold, and corrected by a row of the action table.
The other modes and house rules have none of those, and use play-outs alone.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.jit.compiling import kernel
from cinco.core.tables import TableFile
from cinco.engine.modes.state import CHOOSE
from cinco.engine.state import CALL, FACE_UP, REPLACE, Act, rank_of
from cinco.game.actions import Action
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.features.choices import SUMS_MATTER, Decision, act_of, choice_of, decision_in
from cinco.strategy.features.hands import bucket_of
from cinco.strategy.features.situations import FULL, situation_keys
from cinco.strategy.players.files import critic_network, table_of, value_network
from cinco.strategy.players.network import Floats, Network
from cinco.strategy.players.play import POINTS
from cinco.strategy.players.policy import Policy, probabilities
from cinco.strategy.players.registry import network_policy
from cinco.strategy.players.values import FOR_THE_DEAL, Utilities, evaluate, new_prediction
from cinco.strategy.search.action_table import ARRANGED, COMMON, RARE, ActionTable, action_table
from cinco.strategy.search.beliefs import Particles, possible_worlds
from cinco.strategy.search.critic import mean_points, points_if_read
from cinco.strategy.search.evidence import evidence_in
from cinco.strategy.search.memo import LOW_DECK
from cinco.strategy.search.rollouts import PlayOuts, play_outs, points_of

Numbers = NDArray[Any]
UNLIKELY = 0.01  # a choice played less often has been learned from fewer play-outs
QUICK_ROLLOUTS, _QUICK_WORLDS = 256, 250  # for an instant hint without tables
BEYOND_ERROR = 2  # standard errors
LEAST_COST = 0.1  # points: a move that gives up less is as good, to the guide and to the coach
MIXED_FROM = 0.05  # El Cuervo himself plays such a move now and then
_LEAST_LEAD = 0.05  # points over his own best move, for a trick to be worth naming
# Of a mean; the rest is the value network's. The critic has met few rare positions, and none
# without a history.
CRITICS_SHARE = {COMMON: 0.85, RARE: 0.45, ARRANGED: 0.0}
_STEPS, _FEWEST_WORLDS, _MOST_WORLDS = 30_000, 750, 4000  # an instant belief: worlds times moves
_NEARLY_ALL = POINTS.max() - 0.01  # no estimate claims to be certain
_HAIR = 1e-6
_ROW_BIAS = 0.03  # in points: how far the value network is expected to be off over a whole row
_LEAST_VARIANCE = 0.25  # the value network is never as sure as it may seem
_SPREAD = 0.4  # of a deal's result, as a share of the best, when no table says otherwise


@dataclass(frozen=True, eq=False)
class Knowledge:
    """What was computed beforehand."""

    policy: Policy
    tables: tuple[Network, ActionTable] | None
    critic: Network | None = None


def knowledge_of(rules: Rules) -> Knowledge:
    values = None if rules.has_extras or rules.house_changes else table_of("values", rules)
    return _knowledge_in(table_of("cuervo", rules), values, rules)


@lru_cache(maxsize=32)
def _knowledge_in(cuervo: TableFile, values: TableFile | None, rules: Rules) -> Knowledge:
    if values is None:
        return Knowledge(network_policy(cuervo, rules), None)
    tables = value_network(cuervo), action_table(values)
    return Knowledge(network_policy(cuervo, rules), tables, critic_network(cuervo))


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
    hands: Numbers = field(default_factory=lambda: np.zeros(0, np.int64))  # that the rival may hold
    tricks: Numbers | None = None  # only if they were to be passed over
    points: Numbers = field(default_factory=POINTS.copy)  # of each result in `chances`

    @property
    def values(self) -> Numbers:
        return self.chances @ self.points

    @property
    def sound(self) -> Numbers:
        return np.ones(len(self.moves), bool) if self.tricks is None else ~self.tricks

    def best(self, scale: Utilities) -> int:
        return int(np.argmax(np.where(self.sound, self.chances @ scale, -np.inf)))

    @property
    def acts(self) -> list[Act]:
        return [Act(*move[0].act) for move in self.moves]


def estimate(
    view: View,
    known: Knowledge,
    utilities: Utilities = FOR_THE_DEAL,
    rollouts: int = 0,
    seed: int = 0,
    sound: bool = False,
) -> Estimates:
    """With `sound`, no trick counts as the best move."""
    d, scale = decision_in(view), utilities if len(utilities) else points_of(view.rules)
    by_rank = (rollouts > 0 or not known.tables) and view.deck_size <= LOW_DECK
    shown = d.memory.my_shown if view.deck_size >= SUMS_MATTER else 0
    moves = _group(view.legal_actions, d.memory.laid_slot, bool(view.centre[0]), by_rank, shown)
    if known.tables:
        prior = instant = _from_tables(view, d, moves, known, *known.tables, utilities)
    else:
        prior = _from_nothing(view, d, moves, known.policy)
        count = min(rollouts or QUICK_ROLLOUTS, QUICK_ROLLOUTS)
        played = play_outs(view, prior.acts, known.policy, count, seed, _QUICK_WORLDS)
        instant = _refine(prior, played, scale, None)
    if sound:
        instant = _pass_over_tricks(instant, view, known, scale)
    if rollouts <= (0 if known.tables else QUICK_ROLLOUTS):
        return instant
    played = play_outs(view, prior.acts, known.policy, rollouts, seed)
    if sound:
        prior = replace(
            prior, tricks=tricks_among(_refine(prior, played, scale, None), view, known)
        )
    return _refine(prior, played, scale, instant.best(scale))


def tricks_among(e: Estimates, view: View, known: Knowledge) -> Numbers:
    """The moves that surely beat El Cuervo's own, but only while he misreads them."""
    return _suspects(e, view, known, BEYOND_ERROR)


def _suspects(e: Estimates, view: View, known: Knowledge, errors: int) -> Numbers:
    """Moves that lead those that he plays, and lose that lead against a rival who has caught on.

    It takes a critic to tell.
    """
    own = int(np.argmax(np.where(e.mix >= MIXED_FROM, e.values, -np.inf)))
    least = np.maximum(_LEAST_LEAD, errors * np.maximum(e.loss_errors, e.loss_errors[own]))
    suspects = (e.values - e.values[own] >= least) & (e.spread > 0)
    if not (known.critic and suspects.any()):
        return np.zeros(len(suspects), bool)
    particles = belief_in(view, known, 1)
    to_beat = points_if_read(known.critic, e.acts[own], particles)
    for move in np.flatnonzero(suspects):
        suspects[move] = points_if_read(known.critic, e.acts[move], particles) < to_beat
    return np.asarray(suspects)


def _pass_over_tricks(e: Estimates, view: View, known: Knowledge, scale: Utilities) -> Estimates:
    """A suspect whose lead is within its error is not called a trick. It is only drawn level."""
    suspects = _suspects(e, view, known, 0)
    if not suspects.any():
        return replace(e, tricks=suspects)
    best = replace(e, tricks=suspects).best(scale)
    e = replace(e, tricks=tricks_among(e, view, known))
    return replace(e, chances=_first_of_the_sound(best, e, e.chances, scale))


def _first_of_the_sound(best: int, e: Estimates, chances: Numbers, scale: Utilities) -> Numbers:
    chances, place = chances.copy(), int(e.sound[:best].sum())
    chances[e.sound] = _put_first(place, chances[e.sound], scale, e.spread[e.sound] == 0)
    return chances


def warm_up_tricks(view: View) -> None:
    """Few positions have a move to suspect, and the first that does should not wait to compile."""
    known = knowledge_of(view.rules)
    if known.critic:
        act = Act(*view.legal_actions[0].act)
        points_if_read(known.critic, act, belief_in(view, known, 1))


@lru_cache(maxsize=8)  # a hint's explanation asks again; a server's many hints do not keep theirs
def belief_in(view: View, known: Knowledge, times: int) -> Particles:
    """An instant hint's, or one with so many `times` its worlds."""
    evidence = evidence_in(view)
    worlds = min(max(_STEPS // (len(evidence.history) + 1), _FEWEST_WORLDS), _MOST_WORLDS)
    return possible_worlds(evidence, known.policy, times * worlds, 0)


def _refine(e: Estimates, played: PlayOuts, scale: Utilities, favourite: int | None) -> Estimates:
    """The `favourite` stays the best move, unless another is better beyond sampling error."""
    sampling, share = played.errors(e.spread) ** 2, np.ones(len(e.moves))
    if e.chances.any():
        # Each source is weighted by its precision. Where the tables are plainly further off than
        # their error says, they are trusted that much less.
        doubt = np.maximum(e.errors**2, (played.chances @ e.points - e.values) ** 2 - sampling)
        share = (doubt + 1e-12) / (doubt + sampling + 1e-12)
    chances = e.chances + share[:, None] * (played.chances - e.chances)

    def errors_against(move: int) -> Numbers:
        return np.hypot(share * played.errors(e.spread, move, scale), (1 - share) * e.loss_errors)

    worth = np.where(e.sound, chances @ scale, -np.inf)
    best = int(np.argmax(worth))
    if favourite is not None and e.sound[favourite]:
        surely_better = worth - worth[favourite] > BEYOND_ERROR * errors_against(favourite)
        best = int(np.argmax(np.where(surely_better, worth, -np.inf)))
        best = best if surely_better.any() else favourite
        chances = _first_of_the_sound(best, e, chances, scale)
    loss_errors = errors_against(best)
    if favourite is not None and favourite != best:
        # The tables' errors are of differences from the favourite.
        loss_errors[favourite] = errors_against(favourite)[best]
    return replace(
        e,
        chances=chances,
        samples=np.full(len(e.moves), played.results.shape[1]),
        errors=np.sqrt(sampling * share),
        loss_errors=loss_errors,
        rival_five=played.rival_five,
        hands=played.hands,
    )


def _put_first(best: int, chances: Numbers, scale: Utilities, certain: Numbers) -> Numbers:
    """Moves that came out ahead of it by chance are drawn level. A certain one cannot be."""
    worth, others = chances @ scale, np.arange(len(chances)) != best
    if not (worth[others] >= worth[best]).any():
        return chances
    level = worth[certain & others].max(initial=worth[best] - _HAIR)
    wanted = np.where(others, np.minimum(worth, level), level + _HAIR)
    moved = ~certain & (abs(wanted - worth) > _HAIR / 2)
    return np.where(moved[:, None], _tilt(chances, scale, wanted), chances)


def _tilt(chances: Numbers, scale: Utilities, means: Numbers) -> Numbers:
    """The nearest chances that have those means: exponential tilting, by Newton's method."""
    chances, means = chances + 1e-6, means.clip(scale.min() + 1e-7, scale.max() - 1e-7)
    for _ in range(60):
        chances /= chances.sum(axis=1, keepdims=True)
        apart = scale - (chances @ scale)[:, None]
        short = means - chances @ scale
        if abs(short).max() < _HAIR / 10:
            break
        steps = short / ((chances * apart**2).sum(axis=1) + 1e-12)
        chances *= np.exp(steps.clip(-0.4, 0.4)[:, None] * apart)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


@lru_cache(maxsize=1024)
def _group(
    actions: tuple[Action, ...], laid_slot: int, looked: bool, by_rank: bool, shown: int
) -> list[list[Action]]:
    """The actions that are worth the same: first any that give up a `shown` card, then by rank."""
    moves: dict[tuple[int, ...], list[Action]] = {}
    for action in sorted(actions, key=lambda a: (not a.act[1] & shown, -a.act[1])):
        act = Act(*action.act)
        key = *_likeness(act, laid_slot, looked), rank_of(act.card) * by_rank
        moves.setdefault(key, []).append(action)
    return [moves[key] for key in sorted(moves, key=lambda key: key[:-1])]


def _likeness(act: Act, laid_slot: int, looked: bool) -> tuple[int, int, int]:
    """The cards of a grade are alike, and so are face-down cards that nobody knows."""
    where = act.slot
    if act.kind == CHOOSE:
        where = bucket_of(act.slot) + 1 if act.slot else 0
    elif act.kind == REPLACE and act.slot not in (FACE_UP, laid_slot) and not looked:
        where = -1
    return act.kind, where, bucket_of(act.card)


def _from_tables(
    view: View,
    d: Decision,
    moves: list[list[Action]],
    known: Knowledge,
    net: Network,
    table: ActionTable,
    utilities: Utilities,
) -> Estimates:
    e, choices = new_prediction(), np.array([choice_of(Act(*m[0].act), d) for m in moves])
    certain = evaluate(net, known.policy, d, e, utilities)
    chances, mix = e.chances[choices].astype(float), e.mix[choices].astype(float)
    uncertain, means = certain >> choices & 1 == 0, chances @ POINTS

    particles = belief_in(view, known, 1)
    for level, key in enumerate(situation_keys(d.sight, d.memory)):  # noqa: B007
        row = table.rows.get(key, -1)
        if not d.legal & ~int(table.legal[row]):
            break
    kind = ARRANGED if not view.cuts else COMMON if level == FULL else RARE
    if known.critic and (share := CRITICS_SHARE[kind]):
        means += share * (mean_points(known.critic, d, particles)[choices] - means)

    cells = table.cells[row, choices]
    samples, variance = table.samples[cells], _variance(chances, POINTS)
    means += table.residuals[cells] * samples / (samples + variance / _ROW_BIAS**2)
    chances[uncertain] = _tilt(chances, POINTS, means.clip(-_NEARLY_ALL, _NEARLY_ALL))[uncertain]

    shares, loss_shares = table.model_error[:, kind, (mix < UNLIKELY).astype(int)]
    scale = utilities if len(utilities) else POINTS
    spread, stakes = (np.sqrt(_variance(chances, on)) * uncertain for on in (POINTS, scale))
    loss_errors = loss_shares * np.maximum(stakes, stakes[np.argmax(chances @ scale)])
    return Estimates(
        moves, mix, chances, samples, spread, shares * spread, loss_errors,
        particles.rival_five, kind, level != FULL, particles.hands,
    )  # fmt: skip


def _variance(chances: Numbers, scale: Utilities) -> Numbers:
    return np.asarray(chances @ scale**2 - (chances @ scale) ** 2 + _LEAST_VARIANCE)


def _from_nothing(view: View, d: Decision, moves: list[list[Action]], policy: Policy) -> Estimates:
    """Only the mix is known before the play-outs. A move that no choice stands for has none."""
    probable, mix, zeros = new_prediction().mix, [], np.zeros(len(moves))
    _probabilities(policy, d, probable)
    known = d.memory.laid_slot, bool(view.centre[0])
    for act in (Act(*move[0].act) for move in moves):
        choice = choice_of(act, d)
        mix.append(
            probable[choice] * (_likeness(act_of(choice, d), *known) == _likeness(act, *known))
        )
    points = points_of(view.rules)
    spread = _SPREAD * points.max() * np.array([move[0].act[0] != CALL for move in moves])
    chances = np.zeros((len(moves), len(points)))
    return Estimates(
        moves, np.array(mix, float), chances, zeros, spread, zeros, zeros, points=points
    )


@kernel
def _probabilities(policy: Policy, d: Decision, out: Floats) -> None:
    probabilities(policy, d, out)
