"""OpenSpiel's information-set Monte Carlo tree search against El Cuervo.

The search and its random play-outs are OpenSpiel's own. Run: python -m benchmarks.ismcts
"""

import argparse
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco import envs
from cinco.cli.progress import progress_bar
from cinco.core.run.loop import run
from cinco.engine.config import RESULTS
from cinco.game.rules import Rules
from cinco.stats.estimates import Columns, mean, share
from cinco.strategy.arena.duel import Duel
from cinco.strategy.player import PLAYERS, player

EXPLORATION = 4.0  # UCT's constant, for results that run from -5 to 5


@dataclass(frozen=True)
class Meeting:
    """A job whose totals are how often our player got each of the seven RESULTS."""

    name: str
    simulations: int
    seed: int

    @property
    def identity(self) -> str:
        return f"{self!r}, {Duel((self.name, self.name), Rules(), 0).identity}"

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        results = [self._result(number) for number in range(first, stop)]
        return np.array([results.count(result) for result in RESULTS], np.int64)

    def _result(self, number: int) -> float:
        seeds = np.random.SeedSequence([self.seed, number]).generate_state(4).tolist()
        game, seat = envs.openspiel_game(), number % 2
        state, chance = game.new_initial_state(), np.random.default_rng(seeds[0])
        ours, theirs = player(self.name, seeds[1]), self._bot(game, *seeds[2:])
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(chance.choice(state.legal_actions()))  # all are as likely
            elif state.current_player() == seat:
                state.apply_action(envs.action_number(ours.choose(state.view(seat))))
            else:
                state.apply_action(theirs.step(state))
        return float(state.returns()[seat])

    def _bot(self, game: Any, search_seed: int, world_seed: int) -> Any:
        from open_spiel.python.algorithms import ismcts, mcts

        rng = np.random.RandomState(search_seed)
        evaluator = mcts.RandomRolloutEvaluator(random_state=rng)
        bot = ismcts.ISMCTSBot(game, evaluator, EXPLORATION, self.simulations, random_state=rng)
        bot.set_resampler(envs.openspiel_resampler(world_seed))
        return bot


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ismcts", description=__doc__)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--simulations", type=int, default=100, help="for each of its decisions")
    parser.add_argument("--player", default="cuervo", choices=PLAYERS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scheduler", help="a Dask cluster; the search itself uses one core")
    parser.add_argument("--checkpoint")
    asked = parser.parse_args()
    if min(asked.deals, asked.simulations) < 2 or asked.seed < 0:
        parser.error("deals and simulations start at 2, and the seed at 0")
    with progress_bar("IS-MCTS") as show:
        played = run(
            Meeting(asked.player, asked.simulations, asked.seed),
            asked.deals,
            workers=None if asked.scheduler else 1,
            progress=show,
            scheduler=asked.scheduler,
            checkpoint=asked.checkpoint,
        )
    counts = played.totals
    net, wins = mean(counts, RESULTS), share(counts[np.array(RESULTS) > 0].sum(), played.done)
    print(f"{asked.player} against IS-MCTS ({asked.simulations} simulations), {played.done} deals")
    print(f"Points a deal, net: {_with_interval(net, '+.2f')}")
    print(f"Deals won: {_with_interval(wins, '.1%')}")


def _with_interval(figure: Columns, form: str) -> str:
    estimate, lower, upper = (float(figure[name]) for name in ("estimate", "lower", "upper"))
    return f"{estimate:{form}} (95% interval: {lower:{form}} to {upper:{form}})"


if __name__ == "__main__":
    main()
