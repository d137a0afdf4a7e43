"""How long a hint takes, in processor time, over the decisions of El Cuervo against himself."""

import statistics
import time

import cinco
from benchmarks.measuring import Check, Finding
from cinco.game.view import View
from cinco.strategy.hints.ranking import REFINED


def _hints() -> list[Finding]:
    views = _views(deals=100)
    return [
        _timed("Instant hint", views, 0, target_ms=10),
        _timed("Hint refined as at the table", views[::25], REFINED, target_ms=1000),
    ]


def _views(deals: int) -> list[View]:
    cuervo, views = cinco.player("cuervo", seed=1), []
    for number in range(deals):
        deal = cinco.Deal(1, number)
        while deal.to_move is not None:
            views.append(deal.view(deal.to_move))
            deal.play(cuervo.choose(views[-1]))
    return views


def _timed(what: str, views: list[View], rollouts: int, target_ms: int) -> Finding:
    cinco.hint(views[0], rollouts)  # compiles
    times = []
    for view in views:
        started = time.process_time()
        cinco.hint(view, rollouts)
        times.append(1000 * (time.process_time() - started))
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    measured = f"{median:.3g} ms (median of {len(times)}; 95th percentile {slow:.3g})"
    return Finding(what, measured, f"{target_ms} ms", slow <= target_ms)


CHECKS = [Check("hints", _hints)]
