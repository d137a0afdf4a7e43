"""How long a beginner's game takes to review, in processor time.

To measure another release beside this one, copy `benchmarks` into its checkout, and run
`python -m benchmarks.reviews` there.
"""

import statistics
import time

import cinco
from benchmarks.measuring import Check, Finding
from cinco.coach.review import moments

GAMES = 6
PLAYERS = ("novice", "cuervo")


def play_game(seed: int, names: tuple[str, str] = PLAYERS) -> cinco.Match:
    """Return a game to 15 between two of the built-in players."""
    match = cinco.Match(seed=seed)
    players = [cinco.player(name, seed) for name in names]
    while not match.over:
        seat = match.to_move
        if seat is None:
            match.next_deal()
        else:
            match.play(players[seat].choose(match.view(seat), match.score))
    return match


def _costs_in(match: cinco.Match) -> list[float]:
    """Judge every move of both seats, and return what each cost."""
    deals = range(len(match.open_deals))
    return [moment.verdict().cost for deal in deals for moment in moments(match, deal)]


def _reviews() -> list[Finding]:
    _costs_in(play_game(seed=0))  # compiles
    seconds = []
    costs = []
    for seed in range(1, GAMES + 1):
        match = play_game(seed)
        started = time.process_time()
        costs += _costs_in(match)
        seconds.append(time.process_time() - started)
    mistakes = sum(1 for cost in costs if cost)
    measured = (
        f"{statistics.mean(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f}; "
        f"{GAMES} games, {len(costs)} moves, {mistakes} mistakes costing {sum(costs):.1f} points)"
    )
    return [Finding("Reviewing a beginner's game", measured)]


CHECKS = [Check("reviews", _reviews)]

if __name__ == "__main__":
    for finding in _reviews():
        print(f"{finding.what}: {finding.measured}")
