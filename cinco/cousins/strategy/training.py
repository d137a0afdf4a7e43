"""Building the two tables that ship: the solved battle, and the judge of standings."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cinco.core.extras import requiring_extra
from cinco.core.tables import save_table
from cinco.cousins.engine.state import ROUNDS, YORK
from cinco.cousins.game.rules import Rules
from cinco.cousins.strategy import judging, plans
from cinco.cousins.strategy.duel import Duel

JUDGE_GAMES = 200_000
JUDGE_SEED = 1455
_RIDGE = 10.0  # a light penalty on the weights, for the features that a round seldom shows
_NEWTON_STEPS = 10


def build_battle(folder: Path | None, progress: Callable[[], object] = lambda: None) -> Path:
    """Solve the battle, save its table in `folder` or among the user's own, and return the path."""
    with requiring_extra("train"):  # for SciPy
        from cinco.cousins.strategy.solving import solve_battle

    arrays = plans.as_arrays(solve_battle(progress=progress))
    command = "cinco cousins solve"
    return save_table(plans.TABLE, arrays, folder, seed=None, rules="", command=command, samples=0)


def build_judge(folder: Path | None, rules: Rules, games: int = JUDGE_GAMES) -> Path:
    """Fit the judge, save its table in `folder` or among the user's own, and return the path."""
    return save_table(
        judging.judge_name(rules),
        {"weights": fit_judge(rules, games).round(6)},
        folder,
        seed=JUDGE_SEED,
        rules=rules.placing,
        command="cinco cousins train",
        samples=games,
    )


def fit_judge(rules: Rules, games: int) -> judging.Weights:
    """Return the judge's weights, fitted to games between greedy players, who need no judge."""
    duel = Duel(("greedy", "greedy"), rules, JUDGE_SEED, budget=1)
    rows = duel.rows(0, games, detailed=True, weights=np.zeros(judging.SHAPE))
    weights = []
    for round_number in range(1, ROUNDS):
        went_on = rows[rows["rounds"] > round_number]
        standings = went_on["standings"][:, round_number - 1]
        weights.append(_fit_logistic(standings, went_on["winner"] == YORK))
    return np.array(weights)


def _fit_logistic(standings: NDArray[np.int8], won: NDArray[np.bool_]) -> judging.Weights:
    """Return the weights of a ridge logistic regression of `won`, found by Newton's method."""
    features = standings.astype(float)
    weights = np.zeros(judging.FEATURES)
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-features @ weights))
        gradient = features.T @ (won - chance) - _RIDGE * weights
        curvature = (features.T * chance * (1 - chance)) @ features + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, gradient)
    return weights
