"""A network that copies a user's player (behavioural cloning, Pomerleau 1988).

The trainer plays inside kernels, and the filter needs to know how often each move is made with each
hand. A user's player offers neither, so it is watched and copied, and the copy is what is studied.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cinco.core.bits import popcount
from cinco.core.jit.compiling import kernel
from cinco.core.run.loop import run
from cinco.core.streams import RandomBits, below, random_bits_at
from cinco.engine.state import Act
from cinco.game.actions import Action
from cinco.game.view import View
from cinco.strategy.features.choices import Decision, choice_of, decision_in
from cinco.strategy.features.encoding import Numbers, encode
from cinco.strategy.player import action_by
from cinco.strategy.players.files import Weights, choices_in
from cinco.strategy.players.network import input_starts
from cinco.strategy.players.policy import NETWORK, RANDOM, policy_of
from cinco.training import experience
from cinco.training.experience import END_OF_INPUTS, Batch, empty_batch
from cinco.training.losses import imitation_loss
from cinco.training.model import Params, dequantise, soften
from cinco.training.opponents import Series
from cinco.training.tasks import IMITATION, source_of
from cinco.training.trainer import Task

_DECISIONS_A_DEAL = 12  # that are kept, on average; a player who stalls has many more
_PASSES = 4  # over the decisions that were watched
_TEMPERATURE = 8  # the copy begins as a very unsure El Cuervo
_STRAYING_ONE_IN = 8  # moves of the watcher's are random, so that he sees more situations
_STRAYING = -104  # where that is read from a decision's random bits


@dataclass(frozen=True)
class _ImitationTask(Task):
    """A task whose batches are drawn from decisions that were watched beforehand."""

    watched: Batch = field(kw_only=True)

    def batch(self, params: Params, done: int) -> tuple[Batch, int]:
        """Return a random batch of the watched decisions, and its size."""
        generator = np.random.default_rng(done)
        rows = generator.integers(len(self.watched.choice), size=self.hyper.batch)
        return Batch._make(array[rows] for array in self.watched), len(rows)


def imitation_task(series: Series, start: Weights, deals: int, **run_options: Any) -> Task:
    """Watch a series' opponent play the network `start`, and return the task that copies it.

    `run_options` go to `cinco.core.run.loop.run`.
    """
    choices = choices_in(series.rules)
    model = soften(dequantise(start), _TEMPERATURE)
    room = empty_batch(deals * _DECISIONS_A_DEAL, choices, (model.shape, model.shape))
    starts = input_starts(model.shape)
    watcher = policy_of(NETWORK, start.network)
    careless = policy_of(RANDOM)
    count = 0

    def watch(view: View, bits: RandomBits) -> Action:
        """Return the opponent's action, and record it if it had a choice and there is room."""
        nonlocal count
        action = series.opponent.choose(view, bits)
        decision = decision_in(view)
        has_room = count < len(room.choice)
        if has_room and popcount(decision.legal) > 1 and action in view.legal_actions:
            _record(room, count, starts, decision, Act(*action.act))
            count += 1
        return action

    def provoke(view: View, bits: RandomBits) -> Action:
        """Return the watcher's action, or now and then a careless one."""
        strays = below(random_bits_at(bits, _STRAYING), _STRAYING_ONE_IN) == 0
        return action_by(careless if strays else watcher, view, bits)

    watching = replace(series, opponent=series.opponent._replace(choose=watch))

    def play(first: int, stop: int) -> int:
        """Play some deals from alternate seats, and return the watcher's net points."""
        return sum(watching.play(number, number % 2, provoke) for number in range(first, stop))

    run(play, deals, workers=1, **run_options).whole()
    watched = Batch._make(array[:count] for array in room)
    source = source_of(series.rules, series.seed, experience.SELF_PLAY, watcher)
    length = _PASSES * count
    return _ImitationTask(
        imitation_loss, IMITATION, source, choices, length, model, None, True, watched=watched
    )


@kernel
def _record(batch: Batch, row: int, starts: Numbers, decision: Decision, act: Act) -> None:
    """Fill in a row's inputs and choice, and mark its legal choices in `mix`."""
    inputs = batch.inputs[row]
    count = encode(inputs, starts, decision, decision.observation)
    if count < len(inputs):
        inputs[count] = END_OF_INPUTS
    batch.choice[row] = choice_of(act, decision)
    for choice in range(batch.mix.shape[1]):
        batch.mix[row, choice] = (decision.legal >> choice) & 1
    batch.mix[row, batch.choice[row]] = 1  # an action may stand for a choice that no policy has
