"""From nothing to the files that play: what `cinco train` and `cinco exploit` do."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from cinco.core.checks import MAX_SEED
from cinco.core.folders import cache_folder
from cinco.core.running import run
from cinco.core.tables import save_table
from cinco.engine.modes.catalogue import EXTRA_NAMES
from cinco.game.rules import CallRule, Mode, Rules
from cinco.strategy.arena import Edge, edge
from cinco.strategy.modes.balance import among_the_field
from cinco.strategy.modes.training import ModeCourse
from cinco.strategy.roster import mind_named
from cinco.strategy.stored import (
    LAYOUT,
    packed_towers,
    table_name,
    unpacked_towers,
)
from cinco.strategy.tabulating import action_value_arrays, save_values
from cinco.strategy.training.courses import AppraiserCourse, NetworkCourse
from cinco.strategy.training.studying import Course, Progress, forget, study

Bars = Callable[[str], AbstractContextManager[Progress]]  # a progress bar for each stage

# For each deal of self-play. These deals cost far more, since every choice is played out.
_APPRAISER_SHARE, _VALUES_SHARE = 1 / 12, 1 / 40
_SHARES_OF_AT_MOST = 20_000_000  # deals: longer self-play needs no more of them
_DEFAULT_DEALS = {CallRule.OWN_TURN: 70_000_000, CallRule.AT_ONCE: 35_000_000}
_DEALS_IN_A_MODE = 8_000_000


def checkpoints_folder() -> Path:
    return cache_folder() / "training"


def default_deals(rules: Rules) -> int:
    return _DEFAULT_DEALS[rules.call] if rules.mode is Mode.TRADITIONAL else _DEALS_IN_A_MODE


def train_cuervo(
    rules: Rules, deals: int, seed: int, folder: Path | None, command: str, bars: Bars
) -> list[Path]:
    """His strategy, its appraiser and its action values, saved together so that they agree."""
    if rules.mode is not Mode.TRADITIONAL:
        return [_train_in_mode(rules, deals, seed, folder, command, bars)]
    strategy = NetworkCourse(rules, seed, deals)
    take(strategy, "Self-play", bars)
    mind, basis = strategy.mind, min(deals, _SHARES_OF_AT_MOST)
    appraiser = AppraiserCourse(rules, seed, max(1, round(basis * _APPRAISER_SHARE)), mind)
    take(appraiser, "Appraiser", bars)
    packed, tallied = packed_towers(appraiser.towers), max(100, round(basis * _VALUES_SHARE))
    with bars("Action values") as progress:
        towers = unpacked_towers(packed)
        values = action_value_arrays(
            rules, mind, towers, tallied, seed + 1 & MAX_SEED, progress=progress
        )
    made: dict[str, Any] = {"seed": seed, "command": command}
    arrays = {"weights": mind.weights, "appraiser": packed}
    name = table_name("cuervo", rules)
    paths = [
        save_table(name, arrays, folder, samples=deals, rules=rules.call, layout=LAYOUT, **made),
        save_values(values, rules, mind, folder, samples=tallied, **made),
    ]
    for course in (strategy, appraiser):
        forget(course, checkpoints_folder())
    return paths


def _train_in_mode(
    rules: Rules, deals: int, seed: int, folder: Path | None, command: str, bars: Bars
) -> Path:
    """His strategy there, and how often its deals have each result, for the match equities."""
    course = ModeCourse(rules, seed, deals, mind_named("cuervo", Rules()))
    take(course, "Self-play", bars)
    with bars("Results") as progress:
        meeting = among_the_field(rules, course.mind, seed + 1 & MAX_SEED)
        tally = run(meeting, max(100, round(deals * _VALUES_SHARE)), progress=progress).whole()
    arrays = {"weights": course.mind.weights, "deal_results": tally.results}
    made: dict[str, Any] = {"seed": seed, "command": command, "samples": deals, "layout": LAYOUT}
    name = table_name("cuervo", rules)
    path = save_table(name, arrays, folder, rules=rules.call, extras=EXTRA_NAMES, **made)
    forget(course, checkpoints_folder())
    return path


def exploited(name: str, rules: Rules, deals: int, test_deals: int, seed: int, bars: Bars) -> Edge:
    """What a best response to a frozen player wins. It begins as El Cuervo."""
    frozen = mind_named(name, rules)
    course = NetworkCourse(rules, seed, deals, frozen, like=mind_named("cuervo", rules))
    take(course, "Best response", bars)
    with bars("Fresh deals") as progress:
        found = edge(course.mind, frozen, rules, test_deals, seed + 1 & MAX_SEED, progress=progress)
    forget(course, checkpoints_folder())
    return found


def take(course: Course, label: str, bars: Bars) -> None:
    with bars(label) as progress:
        study(course, checkpoints_folder(), progress)
