"""A checkpoint notices any edit to a user's player, and nothing else."""

import pytest

import cinco
from cinco.stats.fingerprints import fingerprint_of
from cinco.strategy.arena.custom import load_player
from tests.processes import python

FILES = {
    "mine.py": """
import enum, functools, json, logging, random, threading
from dataclasses import dataclass
from pathlib import Path
import numba, numpy as np
import cinco
import helpers

LIMIT = 101
UNUSED = 1
TABLE = {"a": np.array([102]), "b": {"x", "y", "z103"}}
RNG, LOCK, LOG = random.Random(), threading.Lock(), logging.getLogger()
GREEDY = cinco.player("greedy")
SEEN = []

class Mood(enum.Enum):
    CALM = 104

class Base:
    @staticmethod
    def still(): return 105
    @property
    def held(self): return 106

@dataclass
class Brain(Base):
    weight: int

@functools.cache
def cached(depth=107): return inner() if depth == 0 else cached(0)

def inner(): return 108

@numba.njit
def compiled(): return 109

def make(bonus):
    return lambda: bonus

def read(): return json.loads(Path(__file__).with_name("weights.json").read_text())

BRAIN, CLOSURE, PARTIAL = Brain(110), make(111), functools.partial(max, 112)

def player(view, *, bold=113):
    # a comment
    SEEN.append(RNG.random())
    [LIMIT, TABLE, LOCK, LOG, Mood, BRAIN, cached, compiled, CLOSURE, PARTIAL, helpers.far, read]
    return GREEDY.choose(view)
""",
    "helpers.py": "NEAR = 114\ndef far(): return NEAR\ndef unused(): pass\n",
    "weights.json": "[115]",
}


def write(folder, old="", new=""):
    folder.mkdir(exist_ok=True)
    assert any(old in text for text in FILES.values())
    for name, text in FILES.items():
        (folder / name).write_text(text.replace(old, new))
    return str(folder / "mine.py")


def digest(file):
    return fingerprint_of(load_player(file))


@pytest.mark.parametrize(
    ("old", "new"), [*((str(number), "9") for number in range(101, 116)), ("greedy", "novice")]
)
def test_an_edit_to_anything_that_it_uses_is_seen(old, new, tmp_path):
    assert digest(write(tmp_path / "a")).whole != digest(write(tmp_path / "b", old, new)).whole


@pytest.mark.parametrize(
    ("old", "new"), [("# a comment", "\n\n"), ("UNUSED = 1", ""), ("def unused(): pass", "")]
)
def test_other_edits_are_not(old, new, tmp_path):
    assert digest(write(tmp_path / "a")) == digest(write(tmp_path / "b", old, new))


def test_a_checkpoint_resumes_the_same_player_and_refuses_an_edited_helper(tmp_path):
    asked = {"seed": 1, "checkpoint": tmp_path / "run.json"}
    file = write(tmp_path / "a")
    mine = load_player(file)
    for deals in (2, 4):  # it fills a list of its own as it plays
        cinco.simulate(deals, (mine, "random"), **asked)
    assert cinco.simulate(6, (load_player(file), "random"), **asked).deals == 6
    with pytest.raises(ValueError, match="another run"):
        cinco.simulate(8, (load_player(write(tmp_path / "b", "108", "9")), "random"), **asked)


@pytest.mark.slow
def test_the_digest_is_the_same_in_any_process(tmp_path):
    file = write(tmp_path)
    script = f"from tests.stats.test_fingerprints import digest; print(digest({file!r}))"
    for seed in ("1", "2"):
        assert python("-c", script, PYTHONHASHSEED=seed).stdout == f"{digest(file)}\n"
