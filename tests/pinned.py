"""Seeded results of `simulate`, `hint` and `review` in each mode.

`python -m tests.pinned` writes them down as they are now, which is right only after retraining
or a deliberate change of method.
"""

import json
from pathlib import Path

import cinco
from cinco.coach.review import moments

FILE = Path(__file__).with_suffix(".json")
RULES = {
    "own_turn": cinco.Rules("own_turn"),
    "at_once": cinco.Rules("at_once"),
    "standard": cinco.Rules(mode="standard"),
    "challenge": cinco.Rules(mode="challenge"),
}
PAIRS = [("cuervo", "cuervo"), ("regular", "novice"), ("greedy", "random"), ("random", "random")]


def simulations(rules):
    pairs = PAIRS + [("magpie", "fox")] * (rules.mode == "challenge")
    runs = [cinco.simulate(3000, pair, rules=rules, seed=1) for pair in pairs]
    return [[*run.points, run.turns] for run in runs]


def played(rules, names, seed, moves):
    """A match, cut short, between players who mind the score."""
    match = cinco.Match(rules=rules, seed=seed)
    players = [cinco.player(name, seat) for seat, name in enumerate(names)]
    for _ in range(moves):
        if match.over:
            return match
        if match.to_move is None:
            match.next_deal()
        match.play(players[match.to_move].choose(match.view(match.to_move), match.score))
    if not match.over:
        match.resign(0)
    return match


def decisions(match):
    return [moment for n in range(len(match.open_deals)) for moment in moments(match, n)]


def choices(rules):
    return [str(m.move.action) for m in decisions(played(rules, ("cuervo", "cuervo"), 2, 120))]


def hints(rules):
    found = []
    for names in ("cuervo", "cuervo"), ("random", "greedy"):
        for number, moment in enumerate(decisions(played(rules, names, 3, 45))[::3]):
            view, score = moment.deal.view(moment.move.seat), (9, 12) if number % 3 else None
            hint = cinco.hint(view, rollouts=200 * (number % 2), seed=number, score=score)
            best, worst = hint.actions[0], hint.actions[-1]
            figures = best.value, best.error, best.mix, worst.loss, worst.loss_error
            found.append([str(best.action), hint.why(), *rounded(hint.rival_five, *figures)])
    return found


def review(rules):
    verdicts = [m.verdict() for m in decisions(played(rules, ("novice", "cuervo"), 4, 16))]
    return [[v.seat, *rounded(v.cost, v.error, v.before, v.after)] for v in verdicts]


def rounded(*figures):
    return [round(figure, 6) for figure in figures]


RESULTS = {result.__name__: result for result in (simulations, choices, hints, review)}

if __name__ == "__main__":
    lines = (
        f'"{mode} {name}": [\n' + ",\n".join(map(json.dumps, result(rules))) + "\n]"
        for mode, rules in RULES.items()
        for name, result in RESULTS.items()
    )
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="ascii", newline="\n")
