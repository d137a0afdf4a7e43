"""How long a hint takes, in processor time, over the decisions of El Cuervo against himself."""

import statistics
import time
from collections.abc import Callable

import cinco
from benchmarks.measuring import Check, Finding
from cinco.game.view import View
from cinco.strategy.hints.answers import Hint
from cinco.strategy.hints.ranking import raced_hint


def _hints() -> list[Finding]:
    views = _views(deals=100)
    return [
        _time_hints("Instant hint", views, cinco.hint, target_ms=10),
        _time_hints("Hint refined as at the table", views[::25], _refine, target_ms=1000),
    ]


def _refine(view: View) -> Hint:
    return raced_hint(view, score=None, target=15)


def _views(deals: int) -> list[View]:
    """Return the mover's view at every decision of this many deals."""
    cuervo = cinco.player("cuervo", seed=1)
    views = []
    for number in range(deals):
        deal = cinco.Deal(1, number)
        while deal.to_move is not None:
            view = deal.view(deal.to_move)
            views.append(view)
            deal.play(cuervo.choose(view))
    return views


def _time_hints(
    what: str, views: list[View], hint: Callable[[View], Hint], target_ms: int
) -> Finding:
    """Time a hint for each view. The target is for the 95th percentile."""
    hint(views[0])  # compiles
    times = []
    for view in views:
        started = time.process_time()
        hint(view)
        times.append(1000 * (time.process_time() - started))
    median = statistics.median(times)
    slow = statistics.quantiles(times, n=20)[-1]
    measured = f"{median:.3g} ms (median of {len(times)}; 95th percentile {slow:.3g})"
    return Finding(what, measured, f"{target_ms} ms", slow <= target_ms)


CHECKS = [Check("hints", _hints)]
