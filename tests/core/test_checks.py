from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cinco.core.checks import choose_by_name, count, whole_number
from tests.processes import python

fuzz = settings(max_examples=300)
MILLIONS = ["1000000", "1_000_000", "1,000,000", "1.000.000", "1 000 000", "1\u00a0000\u00a0000"]
MILLIONS += ["1e6", "1E+6", "1M", "1 m", "1000k", "0,001g", "\ufeff 1M\r\n", "１M", 1e6, 10**6]


@pytest.mark.parametrize("typed", MILLIONS)
def test_counts_as_people_type_them(typed):
    assert count("N", typed, 1, 10**9) == 10**6


@pytest.mark.parametrize(
    "typed", ["", "0", "-5", "1.5", "1,00,0", "1e99", "9" * 5000, "nan", "1.500k", 2.5, True, None]
)
def test_other_counts_are_refused_briefly(typed):
    with pytest.raises(ValueError, match=r"^N ") as refusal:
        count("N", typed, 1, 10**9)
    assert len(str(refusal.value)) < 200


@fuzz
@given(st.text() | st.text("0123456789.,_ 'ekmg+-", max_size=12) | st.floats() | st.integers())
def test_any_count_is_in_range_or_refused(typed):
    with suppress(ValueError):
        number = count("N", typed, 1, 10**9)
        assert type(number) is int
        assert 1 <= number <= 10**9


@fuzz
@given(st.integers(1, 10**15), st.sampled_from(",._ '"))
def test_grouped_digits_read_back(number, mark):
    assert count("N", f"{number:,}".replace(",", mark), 1, 10**15) == number


def test_numpy_integers_are_whole_numbers():
    assert type(whole_number("N", np.int8(3), 0, 5)) is int


@pytest.mark.parametrize("typed", ["at_once", "At Once", " AT-ONCE\r\n", "\ufeffát  once"])
def test_names_as_people_type_them(typed):
    assert choose_by_name("rule", typed, ["own_turn", "at_once"]) == "at_once"


@pytest.mark.parametrize("typed", ["", "once", None, 3, "x" * 10**6])
def test_an_unknown_name_lists_the_choices(typed):
    with pytest.raises(ValueError, match=r"^Unknown rule .{1,60}\. Choose from: a, b\.$"):
        choose_by_name("rule", typed, "ab")


def test_outside_the_tests_nobody_can_foresee_a_seed():
    script = (
        "from cinco.core.checks import *\n"
        "print(*(max(new(None) for _ in range(200)) for new in (seed_or_fresh, seed_or_secret)))"
    )
    first, second = (list(map(int, python("-c", script).stdout.split())) for _ in range(2))
    assert [seed.bit_length() for seed in first] == [53, 64]
    assert set(first).isdisjoint(second)
