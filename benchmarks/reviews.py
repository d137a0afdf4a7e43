"""How long a beginner's game takes to review, in processor time."""

import math
import statistics
import time

import cinco
from benchmarks.measuring import Check, Finding
from cinco.coach import mistakes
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


def _verdicts_changed() -> list[Finding]:
    """Judge two games both as a review does and by all 2,500 play-outs of every move."""
    judged = 0
    misses = []  # by how many standard errors the two losses differ, where the verdicts do
    for match in (play_game(seed=1), play_game(seed=2)):
        deals = range(len(match.open_deals))
        for moment in (each for deal in deals for each in moments(match, deal)):
            judged += 1
            raced, action = moment.grounds()
            if not raced.rollouts:
                continue
            assert moment.line
            full = cinco.hint(raced.view, raced.rollouts, seed=1, score=moment.line.score)
            costs = [mistakes.verdict_by(hint, action).cost for hint in (raced, full)]
            if any(costs) and not all(costs):
                early, late = (mistakes.value_in(hint, action) for hint in (raced, full))
                error = math.hypot(early.loss_error, late.loss_error)
                misses.append(abs(early.loss - late.loss) / error)
    measured = f"{len(misses)} of {judged}, at most {max(misses, default=0):.1f} errors apart"
    return [Finding("Verdicts changed by stopping early", measured)]


def time_reviews() -> tuple[list[float], list[float]]:
    """Review some games, and return the seconds that each game took and what each move cost."""
    _costs_in(play_game(seed=0))  # compiles
    seconds = []
    costs = []
    for seed in range(1, GAMES + 1):
        match = play_game(seed)
        started = time.process_time()
        costs += _costs_in(match)
        seconds.append(time.process_time() - started)
    return seconds, costs


def _reviews() -> list[Finding]:
    seconds, costs = time_reviews()
    faulted = sum(1 for cost in costs if cost)
    measured = (
        f"{statistics.mean(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f}; "
        f"{GAMES} games, {len(costs)} moves, {faulted} mistakes costing {sum(costs):.1f} points)"
    )
    return [Finding("Reviewing a beginner's game", measured)]


CHECKS = [Check("reviews", _reviews), Check("verdicts", _verdicts_changed)]
