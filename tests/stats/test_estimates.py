import numpy as np
import pytest
from scipy import stats

from cinco.engine.config import RESULTS
from cinco.stats import estimates as e
from cinco.stats.games import game_measures
from cinco.strategy.arena.equity import length_chances, win_chances

COUNTS = np.array([30, 400, 10, 5, 15, 480, 60])


@pytest.mark.parametrize(("hits", "samples"), [(0, 50), (3, 1000), (40, 80), (7, 7)])
def test_a_share_has_wilsons_interval(hits, samples):
    found = e.share(hits, samples)
    wanted = stats.binomtest(hits, samples).proportion_ci(method="wilson")
    assert (found["lower"], found["upper"]) == pytest.approx(wanted)


def test_a_difference_of_chances_that_never_came_up_is_still_uncertain():
    found = e.difference(e.share(0, 10), e.share(0, 20))
    fewer, more = (stats.binomtest(0, n).proportion_ci(method="wilson") for n in (10, 20))
    assert (found["lower"], found["upper"]) == pytest.approx((-more.high, fewer.high))


def test_a_difference_of_means_has_the_normal_interval():
    found = e.difference(e.normal(5, 0.3, 10), e.normal(3, 0.4, 20))
    for name, wanted in e.normal(2, 0.5, 30).items():
        assert found[name] == pytest.approx(wanted), name


def test_a_mean_of_counts_is_that_of_the_listed_values():
    values = np.repeat(RESULTS, COUNTS)
    found = e.mean(COUNTS, RESULTS)
    assert (found["estimate"], found["error"]) == pytest.approx((values.mean(), stats.sem(values)))


@pytest.mark.filterwarnings("error")
def test_no_samples_give_no_figure_rather_than_zero():
    frame = e.estimates_frame({}, e.outcome_measures(np.zeros(e.OUTCOMES, int)))
    assert frame[["estimate", "error", "lower", "upper"]].isna().all(axis=None)
    assert not frame["samples"].any()


def test_outcomes_are_worth_what_the_rules_say():
    counts = np.zeros(e.OUTCOMES, int)
    counts[0, e.WON], counts[1, e.LOST], counts[3, e.TIED], counts[4, e.WON] = 1, 2, 3, 4
    found = e.estimates_frame({}, e.outcome_measures(counts)).set_index("measure")["estimate"]
    assert found[["net", "points", "win", "tie"]].tolist() == pytest.approx([0.5, 1.2, 0.5, 0.3])
    assert e.result_counts(counts).tolist() == [0, 2, 0, 3, 4, 0, 1]


def test_a_game_of_lone_fives_is_the_best_of_five():
    lengths = length_chances(np.array([0.5, 0, 0, 0, 0, 0, 0.5]), 15)
    assert lengths[:6].tolist() == pytest.approx([0, 0, 1 / 4, 3 / 8, 3 / 8, 0])


def test_games_worked_out_match_games_played_with_many_ties():
    chances = np.array([0.05, 0.2, 0.1, 0.25, 0.1, 0.2, 0.1])
    results = np.random.default_rng(1).choice(RESULTS, (40_000, 60), p=chances)
    mine, theirs = (np.where(results, (side * results).clip(0), 1).cumsum(1) for side in (1, -1))
    last = ((np.maximum(mine, theirs) >= 15) & (mine != theirs)).argmax(1)
    won = (mine > theirs)[np.arange(len(last)), last]
    found = game_measures(1000 * chances)
    assert found["win_game"]["estimate"] == pytest.approx(won.mean(), abs=4 * stats.sem(won))
    assert found["game_deals"]["estimate"] == pytest.approx(
        last.mean() + 1, abs=4 * stats.sem(last)
    )


def test_a_games_error_is_the_spread_over_fresh_samples():
    samples = np.random.default_rng(2).multinomial(1000, COUNTS / 1000, 300)
    spread = win_chances(samples.T / 1000, 15)[0, 0].std()
    assert game_measures(COUNTS)["win_game"]["error"] == pytest.approx(spread, rel=0.15)
