import _thread
import threading
import time
import weakref
from typing import NamedTuple

import numpy as np
import pytest

from cinco.core.run import pools
from cinco.core.run.loop import run


class Sums(NamedTuple):
    deals: int
    parts: dict


def sums(first, stop):
    numbers = np.arange(first, stop)
    return Sums(stop - first, {"by_rest": np.bincount(numbers % 7, minlength=7)})


def slow_count(first, stop):
    time.sleep((stop - first) * 1e-4)
    return np.array([stop - first, sum(range(first, stop))])


@pytest.mark.parametrize("workers", [1, 2, 5])
def test_every_deal_is_counted_once(workers):
    result = run(sums, 100_003, first=11, workers=workers)
    assert result.complete
    assert result.whole().deals == 100_003
    assert list(result.totals.parts["by_rest"]) == list(sums(11, 100_014).parts["by_rest"])


def test_no_deals_give_zeros():
    assert run(sums, 0).whole().deals == 0


@pytest.mark.parametrize("how", ["cancel", "ctrl-c"])
def test_a_stopped_run_holds_exactly_its_first_deals(how):
    cancel, seen = threading.Event(), []

    def progress(so_far):
        seen.append(so_far)
        if len(seen) == 3:
            cancel.set() if how == "cancel" else _thread.interrupt_main()

    result = run(slow_count, 10**9, workers=2, progress=progress, cancel=cancel)
    assert 0 < result.done < 10**9
    assert (seen[0].done, seen[-1]) == (0, result)
    for so_far in seen:
        assert list(so_far.totals) == [so_far.done, sum(range(so_far.done))]
    assert not [thread for thread in threading.enumerate() if "cinco-run" in thread.name]
    with pytest.raises(KeyboardInterrupt):
        result.whole()


def test_chunks_settle_at_the_length_asked():
    class Played(NamedTuple):
        count: int

        def result(self, timeout):
            return None, self.count * 1e-6

    pool = pools.Pool(lambda first, stop: Played(stop - first), lambda: 2, lambda: 0.05)
    counts = [count for count, _ in pools.chunks(pool, 0, 10**7, lambda: False)]
    assert sum(counts) == 10**7
    assert max(counts) == pytest.approx(50_000, abs=1)
    assert len(counts) < 240


def test_memory_does_not_grow_with_the_chunks(monkeypatch):
    monkeypatch.setattr(pools, "_GROWTH", 1)
    results, alive = [], []

    def job(first, stop):
        results.append(weakref.ref(result := np.zeros(1, np.int64)))
        alive.append(sum(earlier() is not None for earlier in results))
        return result

    run(job, 500, workers=2)
    assert len(results) >= 500 and max(alive) < 25


@pytest.mark.parametrize("error", [ZeroDivisionError, TimeoutError])
def test_a_jobs_error_reaches_the_caller(error):
    def failing(first, stop):
        if stop > 3:
            raise error
        return 0

    with pytest.raises(error):
        run(failing, 100)


def test_totals_that_would_round_are_refused():
    with pytest.raises(TypeError, match="integers"):
        run(lambda first, stop: np.zeros(2), 5)


@pytest.mark.parametrize("bad", [{"deals": -1}, {"deals": 1.5}, {"deals": 1, "workers": 0}])
def test_bad_arguments_are_refused(bad):
    with pytest.raises(ValueError, match="whole number"):
        run(sums, **bad)
