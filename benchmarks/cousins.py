"""The Cousins' War: random play against a peer, and how long the rival and the guide think."""

import time
from collections.abc import Callable
from itertools import count

from benchmarks.measuring import Burst, Check, Finding, Speed, Target
from benchmarks.peers import OPENSPIEL

RANDOM = "Cousins' War, random players"
_GAMES = 2000


def _random() -> Burst:
    from cinco.cousins import Rules
    from cinco.cousins.strategy.duel import Duel

    duel, firsts = Duel(("random", "random"), Rules(), 1, 1), count(0, _GAMES)

    def burst() -> float:
        first = next(firsts)
        return float(duel.rows(first, first + _GAMES)["decisions"].sum())

    return burst


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def _thinking() -> list[Finding]:
    from cinco import cousins

    rival, moves, hints = cousins.player("cuervo", seed=1), [], []
    for number in range(3):
        game = cousins.Game(1, number)
        while game.to_move:
            view = game.view(game.to_move)
            action, _ = rival.choose(view), cousins.hint(view, 2)  # the first also compiles
            moves.append(_seconds(rival.choose, view))
            hints.append(_seconds(cousins.hint, view))
            game.play(action)
    return [
        Finding(f"Cousins' War, slowest of {len(times)} {name}", f"{most:.2f} s", "1 s", most < 1)
        for name, times in (("moves", moves), ("hints", hints))
        for most in [max(times)]
    ]


SPEEDS = [Speed(RANDOM, _random)]
TARGETS = [Target(RANDOM, OPENSPIEL, 2)]
CHECKS = [Check("Cousins' War thinking time", _thinking)]
