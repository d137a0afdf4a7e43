"""The Cousins' War: random play against a peer, and how long the rival and the guide think."""

import time
from collections.abc import Callable
from itertools import count

from benchmarks.measuring import Burst, Check, Finding, Speed, Target
from benchmarks.peers import OPENSPIEL

RANDOM = "Cousins' War, random players"
_GAMES_IN_A_BURST = 2000
_TIMED_GAMES = 3


def _random_games() -> Burst:
    from cinco.cousins import Rules
    from cinco.cousins.strategy.duel import Duel

    duel = Duel(("random", "random"), Rules(), 1, 1)
    first_games = count(0, _GAMES_IN_A_BURST)

    def burst() -> float:
        first = next(first_games)
        games = duel.rows(first, first + _GAMES_IN_A_BURST)
        return float(games["decisions"].sum())

    return burst


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    """Return the processor time that one call takes."""
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def _thinking() -> list[Finding]:
    """Time the rival's move and the guide's hint at every decision of a few games."""
    from cinco import cousins

    rival = cousins.player("cuervo", seed=1)
    move_seconds = []
    hint_seconds = []
    for number in range(_TIMED_GAMES):
        game = cousins.Game(1, number)
        while game.to_move:
            view = game.view(game.to_move)
            # Each is first called off the clock, in case it has something to compile.
            action = rival.choose(view)
            cousins.hint(view, 2)
            move_seconds.append(_seconds(rival.choose, view))
            hint_seconds.append(_seconds(cousins.hint, view))
            game.play(action)
    return [_slowest("moves", move_seconds), _slowest("hints", hint_seconds)]


def _slowest(what: str, seconds: list[float]) -> Finding:
    slowest = max(seconds)
    name = f"Cousins' War, slowest of {len(seconds)} {what}"
    return Finding(name, f"{slowest:.2f} s", "1 s", slowest < 1)


SPEEDS = [Speed(RANDOM, _random_games)]
TARGETS = [Target(RANDOM, OPENSPIEL, 2)]
CHECKS = [Check("Cousins' War thinking time", _thinking)]
