"""Frames for the dashboard and the notebook: the solved battle, and what wins games.

Simulated figures have `estimate`, its standard `error`, a 95% interval from `lower` to `upper`,
and `samples`. They come from the shipped table, or from any `simulate(..., detailed=True)`.
A share has Wilson's interval, which keeps its width even if every game went the same way.
"""

from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cinco.core.checks import whole_number
from cinco.core.statistics import Estimate, normal_estimate, share_estimate
from cinco.core.tables import load_table, save_table
from cinco.core.texts import LANGUAGES, language_named
from cinco.cousins.engine.state import MOST_POINTS, MOST_TROOPS, ROUNDS
from cinco.cousins.game.cards import HOUSES, REGIONS, RESULTS
from cinco.cousins.game.rules import ENDINGS
from cinco.cousins.stats.simulation import Simulation
from cinco.cousins.strategy import exchange
from cinco.cousins.strategy.plans import SCALE, load_plans

__all__ = ["battle_odds", "bluffing", "card_worth", "endings", "lengths", "region_worth"]

TABLE = "cousins-study"


def battle_odds(points: int = 0, spare: int = 0, most_troops: int = 6) -> pd.DataFrame:
    """Return the first attacker's exact chance of winning a battle, by each side's troops.

    Args:
        points: The command points of the attacker's last card, from 0 to 3.
        spare: Those of the defender's.
        most_troops: The largest army to list, up to 14.

    Returns:
        A frame with the columns `attackers`, `defenders` and `chance`.

    Raises:
        ValueError: If a number is out of range.

    Example:
        >>> from cinco.cousins.stats import study
        >>> study.battle_odds(most_troops=2)["chance"].round(2).tolist()
        [0.6, 0.44, 0.67, 0.52]
    """
    most_troops, _, points, spare = _check_stand(most_troops, most_troops, points, spare)
    values = load_plans()["value"]
    troops = range(1, most_troops + 1)
    rows = [
        (attackers, defenders, values[attackers, defenders, points, spare])
        for attackers, defenders in product(troops, troops)
    ]
    return pd.DataFrame(rows, columns=["attackers", "defenders", "chance"])


def bluffing(attackers: int, defenders: int, points: int = 0, spare: int = 0) -> pd.DataFrame:
    """Return how often the solved battle lies with each result, and challenges each claim.

    Args:
        attackers: The attacker's troops, from 1 to 14.
        defenders: The defender's.
        points: The command points of the attacker's last card, from 0 to 3.
        spare: Those of the defender's.

    Returns:
        A frame with the columns `dice`, `habit` ("bluff" or "challenge") and `chance`.

    Raises:
        ValueError: If a number is out of range.

    Example:
        >>> from cinco.cousins.stats import study
        >>> habits = study.bluffing(3, 3).set_index(["dice", "habit"])["chance"]
        >>> float(habits["6·6·6", "bluff"])
        0.0
    """
    plan = load_plans()[_check_stand(attackers, defenders, points, spare)]
    lies_by_throw = 1 - plan["claims"][exchange.HONEST] / SCALE
    result_chances = np.bincount(exchange.RESULT, exchange.CHANCE)
    bluffs = np.bincount(exchange.RESULT, exchange.CHANCE * lies_by_throw) / result_chances
    challenges = plan["challenges"] / SCALE
    rows = []
    for result, bluff, challenge in zip(RESULTS, bluffs, challenges, strict=True):
        label = "·".join([str(result.face)] * result.matching)
        rows.append((label, "bluff", bluff))
        rows.append((label, "challenge", challenge))
    return pd.DataFrame(rows, columns=["dice", "habit", "chance"])


def _check_stand(attackers: int, defenders: int, points: int, spare: int) -> exchange.Stand:
    """Return the four numbers as a stand, or raise ValueError if one is out of range."""
    return (
        whole_number("The attacker's troops", attackers, 1, MOST_TROOPS),
        whole_number("The defender's troops", defenders, 1, MOST_TROOPS),
        whole_number("The attacker's spare points", points, 0, MOST_POINTS),
        whole_number("The defender's spare points", spare, 0, MOST_POINTS),
    )


def card_worth(simulation: Simulation | None = None, language: str = "en") -> pd.DataFrame:
    """Estimate what being dealt each card adds to the chance of winning, best first.

    Deals are random, so this is an experiment: the slope of the result on the net times dealt.

    Args:
        simulation: The result of `simulate(..., detailed=True)`. By default it is the stored study.
        language: "en" or "es", for the names in the `card` column.

    Raises:
        ValueError: If the simulation is not a detailed one.

    Example:
        >>> from cinco.cousins.stats import study
        >>> study.card_worth()["card"][0]
        'Sails from Harfleur'
    """
    counts = _counts_of(simulation)
    squares = np.where(counts["dealt_squares"] > 0, counts["dealt_squares"], np.nan)
    names = pd.DataFrame({"card": counts[f"names_{language_named(language)}"]})
    # A win counts +1 and a loss -1, so halving gives a chance. A win's deviation is 0.5 at most.
    slopes = counts["dealt_wins"] / squares / 2
    errors = 0.5 / np.sqrt(squares)
    frame = _frame(names, "worth", normal_estimate(slopes, errors, counts["results"].sum()))
    return frame.sort_values("estimate", ascending=False, ignore_index=True)


def region_worth(simulation: Simulation | None = None) -> pd.DataFrame:
    """Estimate how often the house that controls a region after a round goes on to win.

    Args:
        simulation: The result of `simulate(..., detailed=True)`. By default it is the stored study.

    Returns:
        A frame of estimates with a row for each `round` but the last, and each `region`.

    Raises:
        ValueError: If the simulation is not a detailed one.

    Example:
        >>> from cinco.cousins.stats import study
        >>> bool((study.region_worth()["estimate"] > 0.5).all())
        True
    """
    control = _counts_of(simulation)["control"].reshape(-1, 2)
    cells = pd.DataFrame(product(range(1, ROUNDS), map(str, REGIONS)), columns=["round", "region"])
    losses, wins = control.T
    return _frame(cells, "win", share_estimate(wins, wins + losses))


def endings(simulation: Simulation | None = None) -> pd.DataFrame:
    """Estimate the share of games that each house wins in each way.

    Args:
        simulation: The result of `simulate(..., detailed=True)`. By default it is the stored study.

    Returns:
        A frame of estimates with a row for each `house` and `ending`.

    Raises:
        ValueError: If the simulation is not a detailed one.

    Example:
        >>> from cinco.cousins.stats import study
        >>> study.endings()["ending"].unique().tolist()
        ['all_regions', 'more_regions', 'more_battles']
    """
    results = _counts_of(simulation)["results"]
    cells = pd.DataFrame(product(map(str, HOUSES), map(str, ENDINGS)), columns=["house", "ending"])
    return _frame(cells, "games", share_estimate(results.sum(axis=2).ravel(), results.sum()))


def lengths(simulation: Simulation | None = None) -> pd.DataFrame:
    """Estimate the share of games that end in each round.

    Args:
        simulation: The result of `simulate(..., detailed=True)`. By default it is the stored study.

    Returns:
        A frame of estimates with a row for each `round`.

    Raises:
        ValueError: If the simulation is not a detailed one.

    Example:
        >>> from cinco.cousins.stats import study
        >>> study.lengths()["estimate"].round(2).tolist()
        [0.05, 0.13, 0.09, 0.05, 0.68]
    """
    results = _counts_of(simulation)["results"]
    rounds = pd.DataFrame({"round": range(1, ROUNDS + 1)})
    return _frame(rounds, "games", share_estimate(results.sum(axis=(0, 1)), results.sum()))


def save_study(simulation: Simulation, folder: Path | None) -> Path:
    """Save a detailed simulation's counts in `folder` or as the user's own; return the path."""
    duel = simulation.duel
    options = f"--games {simulation.games} --players {' '.join(duel.players)} --seed {duel.seed}"
    return save_table(
        TABLE,
        _counts_of(simulation),
        folder,
        seed=duel.seed,
        rules=duel.rules.placing,
        command=f"cinco cousins study {options}",
        samples=simulation.games,
        identity=duel.identity,
    )


def _counts_of(simulation: Simulation | None) -> Any:
    """Return the counts and card names of a simulation, or of the stored study for None."""
    if simulation is None:
        return load_table(TABLE)
    if not isinstance(simulation, Simulation) or not simulation.detailed:
        raise ValueError("Expected the result of cinco.cousins.simulate(..., detailed=True).")
    cards = simulation.duel.rules.deck.cards
    names = {f"names_{code}": [card.name(code) for card in cards] for code in LANGUAGES}
    return simulation.totals._asdict() | names


def _frame(cells: pd.DataFrame, measure: str, estimate: Estimate) -> pd.DataFrame:
    """Return the cells with the name of what is measured and the columns of its estimate."""
    return cells.assign(measure=measure, **estimate._asdict())
