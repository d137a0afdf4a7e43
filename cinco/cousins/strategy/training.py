"""Building the two tables that ship: the solved battle, and the judge of standings."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from cinco.core.tables import save_table
from cinco.cousins.game.rules import Rules
from cinco.cousins.strategy import judging, plans
from cinco.cousins.strategy.duel import Duel
from cinco.cousins.strategy.solving import solve_battle

JUDGE_GAMES, JUDGE_SEED = 200_000, 1455


def build_battle(folder: Path | None, progress: Callable[[], object] = lambda: None) -> Path:
    arrays, command = plans.as_arrays(solve_battle(progress=progress)), "cinco cousins solve"
    return save_table(plans.TABLE, arrays, folder, seed=None, rules="", command=command, samples=0)


def build_judge(folder: Path | None, rules: Rules, games: int = JUDGE_GAMES) -> Path:
    return save_table(
        judging.TABLE,
        {"weights": fit_judge(rules, games).round(6)},
        folder,
        seed=JUDGE_SEED,
        rules=rules.placing,
        command="cinco cousins train",
        samples=games,
    )


def fit_judge(rules: Rules, games: int) -> judging.Weights:
    """Fitted to games between greedy players, who need no judge themselves."""
    duel = Duel(("greedy", "greedy"), rules, JUDGE_SEED, 1)
    rows = duel.rows(0, games, detailed=True, weights=np.zeros(judging.SHAPE))
    lasted = [rows[rows["rounds"] > done + 1] for done in range(judging.SHAPE[0])]
    return np.array(
        [_logistic(r["standings"][:, n], r["winner"] == 0) for n, r in enumerate(lasted)]
    )


def _logistic(features: NDArray[np.int8], won: NDArray[np.bool_]) -> judging.Weights:
    """Newton's method, with a light ridge for the features that a round seldom shows."""
    x, weights, ridge = features.astype(float), np.zeros(judging.FEATURES), 10.0
    for _ in range(10):
        chance = expit(x @ weights)
        curvature = (x.T * chance * (1 - chance)) @ x + ridge * np.eye(len(weights))
        weights += np.linalg.solve(curvature, x.T @ (won - chance) - ridge * weights)
    return weights
