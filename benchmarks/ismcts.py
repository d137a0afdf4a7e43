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
    """A job for the run loop, in which our player `name` meets the search from each seat in turn.

    Its totals are how often our player got each of the seven RESULTS.
    """

    name: str
    simulations: int
    seed: int

    @property
    def identity(self) -> str:
        """The text by which a checkpoint knows this job, our player's strategy included."""
        return f"{self!r}, {Duel((self.name, self.name), Rules(), 0).identity}"

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        """Play the deals numbered from `first` up to `stop`, and count each result."""
        results = [self._result(number) for number in range(first, stop)]
        return np.array([results.count(result) for result in RESULTS], np.int64)

    def _result(self, number: int) -> float:
        """Play one deal, and return our player's net points."""
        seeds = np.random.SeedSequence([self.seed, number]).generate_state(4).tolist()
        chance_seed, player_seed, search_seed, world_seed = seeds
        game = envs.openspiel_game()
        state = game.new_initial_state()
        chance = np.random.default_rng(chance_seed)
        seat = number % 2
        ours = player(self.name, player_seed)
        theirs = self._bot(game, search_seed, world_seed)
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(chance.choice(state.legal_actions()))  # all are as likely
            elif state.current_player() == seat:
                action = ours.choose(state.view(seat))
                state.apply_action(envs.action_number(action))
            else:
                state.apply_action(theirs.step(state))
        return float(state.returns()[seat])

    def _bot(self, game: Any, search_seed: int, world_seed: int) -> Any:
        """Return OpenSpiel's search, which guesses the hidden cards with Cinco's resampler."""
        from open_spiel.python.algorithms import ismcts, mcts

        rng = np.random.RandomState(search_seed)
        evaluator = mcts.RandomRolloutEvaluator(random_state=rng)
        bot = ismcts.ISMCTSBot(game, evaluator, EXPLORATION, self.simulations, random_state=rng)
        bot.set_resampler(envs.openspiel_resampler(world_seed))
        return bot


def main() -> None:
    """Play the deals that the command line asks for, and print our player's results."""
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
    net = mean(counts, RESULTS)
    deals_won = counts[np.array(RESULTS) > 0].sum()
    wins = share(deals_won, played.done)
    print(f"{asked.player} against IS-MCTS ({asked.simulations} simulations), {played.done} deals")
    print(f"Points a deal, net: {_with_interval(net, '+.2f')}")
    print(f"Deals won: {_with_interval(wins, '.1%')}")


def _with_interval(figure: Columns, form: str) -> str:
    """Write an estimate and its 95% interval, each number in the format `form`."""
    estimate, lower, upper = (float(figure[name]) for name in ("estimate", "lower", "upper"))
    return f"{estimate:{form}} (95% interval: {lower:{form}} to {upper:{form}})"


if __name__ == "__main__":
    main()
