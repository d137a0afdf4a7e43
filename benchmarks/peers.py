"""Other simulators, each at its best. Most play other games, so their figures show scale only."""

import itertools
import random
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.measuring import Burst, Speed
from cinco.game.deal import Deal
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.features.choices import decision_in
from cinco.strategy.features.encoding import encode, most_inputs
from cinco.strategy.player import player
from cinco.strategy.players.files import strategy_in, table_of

OPENSPIEL = "OpenSpiel crazy_eights, C++"
OPENSPIEL_PYTHON = "OpenSpiel crazy_eights, Python loop"
PGX = "Pgx kuhn_poker, JAX"
JAX_NETWORK = "El Cuervo's network alone, batched in JAX"
_ROLLOUTS = 200


def _crazy_eights() -> Any:
    import pyspiel

    return pyspiel.load_game("crazy_eights", {"players": 2})


def _deal(game: Any, rng: random.Random) -> Any:
    """Return a new game's state at its first decision."""
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    return state


def _decisions_to_the_end(state: Any, rng: random.Random) -> int:
    """Play a game out at random, and return how many decisions that took.

    Every chance outcome of crazy_eights is as likely, so one call serves both kinds of node.
    """
    decisions = 0
    while not state.is_terminal():
        if not state.is_chance_node():
            decisions += 1
        state.apply_action(rng.choice(state.legal_actions()))
    return decisions


def _openspiel() -> Burst:
    """Prepare bursts of random games that run wholly inside OpenSpiel's C++.

    A tree search of one simulation does nothing but play its evaluator's random games.
    """
    import pyspiel

    game = _crazy_eights()
    rng = random.Random(0)
    states = [_deal(game, rng) for _ in range(20)]
    # The search does not count its decisions, so a game's mean length is measured beforehand.
    length = statistics.mean(_decisions_to_the_end(state.clone(), rng) for state in states * 150)
    evaluator = pyspiel.RandomRolloutEvaluator(_ROLLOUTS, 0)
    bot = pyspiel.MCTSBot(
        game,
        evaluator,
        uct_c=2.0,
        max_simulations=1,
        max_memory_mb=100,
        solve=False,
        seed=0,
        verbose=False,
    )
    upcoming = itertools.cycle(states)

    def burst() -> float:
        bot.mcts_search(next(upcoming))
        return _ROLLOUTS * length

    return burst


def _openspiel_from_python() -> Burst:
    """Prepare bursts of random games in which Python makes each move."""
    game = _crazy_eights()
    rng = random.Random(0)
    return lambda: sum(_decisions_to_the_end(game.new_initial_state(), rng) for _ in range(20))


def _pgx(games: int = 4096, steps: int = 32) -> Burst:
    """Prepare bursts in which JAX advances `games` games together by `steps` random moves."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("kuhn_poker")
    step = jax.vmap(auto_reset(env.step, env.init))

    def advance(state: Any, key: Any) -> tuple[Any, None]:
        choice, chance = jax.random.split(key)
        actions = jax.random.categorical(choice, jax.numpy.log(state.legal_action_mask))
        return step(state, actions, jax.random.split(chance, games)), None

    play = jax.jit(lambda state, keys: jax.lax.scan(advance, state, keys)[0])
    first = jax.vmap(env.init)(jax.random.split(jax.random.PRNGKey(0), games))
    keys = jax.random.split(jax.random.PRNGKey(1), steps)

    def burst() -> float:
        jax.block_until_ready(play(first, keys))
        return games * steps

    return burst


def _network_in_jax(size: int = 4096) -> Burst:
    """Prepare bursts of El Cuervo's network in floating point, on a batch of real decisions.

    This is the peer most like him. It has no rules to apply, and its inputs come ready.
    """
    import jax

    from cinco.training.model import dequantise, forward

    weights = strategy_in(table_of("cuervo", Rules())).policy
    params = jax.device_put(dequantise(weights).params)
    inputs = np.full((size, most_inputs(weights.shape.groups) + 1), -1, np.int32)
    for row, view in zip(inputs, _views_of_self_play(), strict=False):
        count = encode(row, weights.network.starts, decision_in(view), None)
        row[count:] = -1
    batch = jax.device_put(inputs)
    run = jax.jit(forward)

    def burst() -> float:
        jax.block_until_ready(run(params, batch))
        return size

    return burst


def _views_of_self_play() -> Iterator[View]:
    cuervo = player("cuervo", 0)
    for number in itertools.count():
        deal = Deal(0, number)
        while deal.to_move is not None:
            view = deal.view(deal.to_move)
            yield view
            deal.play(cuervo.choose(view))


SPEEDS = [
    Speed(OPENSPIEL, _openspiel),
    Speed(OPENSPIEL_PYTHON, _openspiel_from_python),
    Speed(PGX, _pgx),
    Speed(JAX_NETWORK, _network_in_jax),
]
