import pytest

import cinco
from tests.processes import python

HEAVY = {"numba", "pandas", "panel", "scipy.stats", "pyarrow", "distributed", "jax", "pydantic"}


def loaded(*arguments):
    report = python("-X", "importtime", *arguments).stderr
    return {line.split("|")[-1].strip() for line in report.splitlines()} & HEAVY


@pytest.mark.parametrize("arguments", [("-c", "import cinco"), ("-m", "cinco", "--help")])
def test_starting_loads_nothing_heavy(arguments):
    assert loaded(*arguments) == set()


def test_a_deal_loads_only_the_compiler():
    assert loaded("-c", "import cinco; cinco.Deal(1).view(0)") == {"numba"}


def test_every_public_name_resolves_and_no_other():
    assert all(getattr(cinco, name).__name__.endswith(name) for name in cinco.__all__)
    assert not hasattr(cinco, "nothing")
