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


WITHOUT_THE_TRAIN_EXTRA = """
import sys
sys.modules.update(jax=None, optax=None, scipy=None)
"""
NEEDS_THE_TRAIN_EXTRA = {
    "cinco.cousins.strategy.solving",
    *(
        f"cinco.training.{name}"
        for name in ("imitation", "losses", "model", "recipes", "tasks", "trainer")
    ),
}
USE_ALL_ELSE = """
import importlib, pkgutil, cinco
for module in pkgutil.walk_packages(cinco.__path__, "cinco."):
    if module.name != "cinco.__main__":
        try:
            importlib.import_module(module.name)
        except ImportError as error:
            if (error.__cause__ or error).name.partition(".")[0] in ("jax", "optax", "scipy"):
                print(module.name)

from cinco.stats import decisions
cinco.hint(cinco.Deal(1).view(cinco.Deal(1).starter))
cinco.simulate(10, ("cuervo", "regular"), seed=1)
decisions.steal_gain()
"""


@pytest.mark.slow
def test_only_training_needs_the_train_extra():
    failed = python("-c", WITHOUT_THE_TRAIN_EXTRA + USE_ALL_ELSE).stdout.split()
    assert {name for name in failed if not name.startswith("cinco.envs")} == NEEDS_THE_TRAIN_EXTRA


@pytest.mark.slow
@pytest.mark.parametrize("words", ["train", "exploit", "cousins solve"])
def test_a_command_names_the_train_extra_when_it_is_missing(words):
    program = WITHOUT_THE_TRAIN_EXTRA + "from cinco.cli import main; main()"
    ended = python("-c", program, *words.split(), check=False)
    assert ended.returncode == 2
    assert 'pip install ".[train]"' in ended.stderr
