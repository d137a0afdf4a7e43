"""Frames for the dashboard and the notebook: the solved battle, and what wins games.

Simulated figures have `estimate`, its standard `error`, a 95% interval from `lower` to `upper`,
and `samples`. They come from the shipped table, or from any `simulate(..., detailed=True)`.
"""

from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cinco.core.checks import whole_number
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
_Z95 = 1.959963984540054


def battle_odds(points: int = 0, spare: int = 0, most_troops: int = 6) -> pd.DataFrame:
    """The first attacker's chance. `points` are those of their last card; `spare`, the rival's."""
    *_, points, spare = stand = _stand(most_troops, most_troops, points, spare)
    values, troops = load_plans()["value"], range(1, stand[0] + 1)
    rows = [(a, d, values[a, d, points, spare]) for a, d in product(troops, troops)]
    return pd.DataFrame(rows, columns=["attackers", "defenders", "chance"])


def bluffing(attackers: int, defenders: int, points: int = 0, spare: int = 0) -> pd.DataFrame:
    """For each result: how often whoever rolls it lies, and how often its claim is challenged."""
    plan = load_plans()[_stand(attackers, defenders, points, spare)]
    lies = 1 - plan["claims"][exchange.HONEST] / SCALE
    rolled = np.bincount(exchange.RESULT, exchange.CHANCE)
    habits = {
        "bluff": np.bincount(exchange.RESULT, exchange.CHANCE * lies) / rolled,
        "challenge": plan["challenges"] / SCALE,
    }
    labels = ["·".join([str(result.face)] * result.matching) for result in RESULTS]
    rows = [(label, name, habits[name][n]) for n, label in enumerate(labels) for name in habits]
    return pd.DataFrame(rows, columns=["dice", "habit", "chance"])


def _stand(attackers: int, defenders: int, points: int, spare: int) -> exchange.Stand:
    return (
        whole_number("The attacker's troops", attackers, 1, MOST_TROOPS),
        whole_number("The defender's troops", defenders, 1, MOST_TROOPS),
        whole_number("The attacker's spare points", points, 0, MOST_POINTS),
        whole_number("The defender's spare points", spare, 0, MOST_POINTS),
    )


def card_worth(simulation: Simulation | None = None, language: str = "en") -> pd.DataFrame:
    """What being dealt each card adds to the chance of winning, best first.

    Deals are random, so this is an experiment: the slope of the result on the net times dealt.
    """
    counts = _counts(simulation)
    squares = np.where(counts["dealt_squares"] > 0, counts["dealt_squares"], np.nan)
    names = pd.DataFrame({"card": counts[f"names_{language_named(language)}"]})
    slopes, errors = counts["dealt_wins"] / squares / 2, 0.5 / np.sqrt(squares)
    frame = _estimates(names, "worth", slopes, errors, counts["results"].sum())
    return frame.sort_values("estimate", ascending=False, ignore_index=True)


def region_worth(simulation: Simulation | None = None) -> pd.DataFrame:
    """How often the house that controls a region after a round goes on to win."""
    control = _counts(simulation)["control"].reshape(-1, 2)
    cells = pd.DataFrame(product(range(1, ROUNDS), map(str, REGIONS)), columns=["round", "region"])
    return _shares(cells, "win", control[:, 1], control.sum(axis=1))


def endings(simulation: Simulation | None = None) -> pd.DataFrame:
    """The share of games that each house wins in each way."""
    results = _counts(simulation)["results"]
    cells = pd.DataFrame(product(map(str, HOUSES), map(str, ENDINGS)), columns=["house", "ending"])
    return _shares(cells, "games", results.sum(axis=2).ravel(), results.sum())


def lengths(simulation: Simulation | None = None) -> pd.DataFrame:
    """The share of games that end in each round."""
    results = _counts(simulation)["results"]
    rounds = pd.DataFrame({"round": range(1, ROUNDS + 1)})
    return _shares(rounds, "games", results.sum(axis=(0, 1)), results.sum())


def save_study(simulation: Simulation, folder: Path | None) -> Path:
    duel = simulation.duel
    options = f"--games {simulation.games} --players {' '.join(duel.players)} --seed {duel.seed}"
    return save_table(
        TABLE,
        _counts(simulation),
        folder,
        seed=duel.seed,
        rules=duel.rules.placing,
        command=f"cinco cousins study {options}",
        samples=simulation.games,
        identity=duel.identity,
    )


def _counts(simulation: Simulation | None) -> Any:
    if simulation is None:
        return load_table(TABLE)
    if not isinstance(simulation, Simulation) or not simulation.detailed:
        raise ValueError("Expected the result of cinco.cousins.simulate(..., detailed=True).")
    cards = simulation.duel.rules.deck.cards
    names = {f"names_{code}": [card.name(code) for card in cards] for code in LANGUAGES}
    return simulation.totals._asdict() | names


def _shares(cells: pd.DataFrame, measure: str, hits: Any, samples: Any) -> pd.DataFrame:
    known = np.where(samples > 0, samples, np.nan)
    share = hits / known
    return _estimates(cells, measure, share, np.sqrt(share * (1 - share) / known), samples)


def _estimates(cells: pd.DataFrame, measure: str, value: Any, error: Any, n: Any) -> pd.DataFrame:
    ends = {"lower": value - _Z95 * error, "upper": value + _Z95 * error}
    return cells.assign(measure=measure, estimate=value, error=error, **ends, samples=n)
