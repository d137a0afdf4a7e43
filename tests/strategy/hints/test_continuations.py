"""How the next few moves go: as lines, as the rows that pages draw, and against real deals."""

import pickle
from collections import Counter
from itertools import islice

import numpy as np
import pytest

import cinco
from cinco import Line
from cinco.coach.mistakes import distinct
from cinco.game.lines.steps import LineMove, blur
from cinco.ui.board.hints import serialise_continuations
from tests.strategy.playthrough import BOTH_RULES, decisions


def valued(text, name):
    hint = cinco.hint(Line.parse(text).view())
    return next(move for move in hint.actions if str(move.action).startswith(name))


@pytest.mark.parametrize("rules", [*BOTH_RULES, cinco.Rules(deck=40, no_repeat=False)])
def test_continuations_carry_the_deal_on_from_the_move(rules):
    for _, view in islice(decisions(("novice", "cuervo"), 9, rules), 0, 45, 15):
        so_far = Line.of(view)
        for move in distinct(cinco.hint(view))[::8]:
            lines, chances = zip(*move.continuations, strict=True)
            assert list(chances) == sorted(chances, reverse=True) and 0 < sum(chances) < 1 + 1e-9
            assert len(set(lines)) == len(lines)
            for line in lines[::4]:
                assert line.prefix(len(so_far.steps)) == so_far and Line.parse(str(line)) == line
                assert line.moves[len(so_far.moves)].kind == move.action.kind
                assert line.outcome or line.view().turn == view.turn + 4


def test_a_position_has_continuations_and_a_mode_has_none():
    hint = cinco.hint(cinco.Position.parse("hand 9 8 / up 7 / rival 1 / known 5").view())
    passing = next(move for move in hint.actions if move.action.kind == "pass")
    line, chance = passing.continuations[0]
    assert str(line).endswith("up 7: I pass, he calls") and chance > 0.99

    deal = cinco.Deal(1, rules=cinco.Rules(mode="standard"))
    best = cinco.hint(deal.view(deal.to_move)).actions[0]
    assert best.continuations == () and serialise_continuations(best) == []


def test_a_lone_five_is_shown_stolen_as_often_as_he_steals():
    line = "deal 5 9 10 / up 7: I discard 10, he draws / up 8: I pass, he passes / up 7"
    move = valued(line, "discard 9")
    rows = serialise_continuations(move)
    steal, refill = next(row for row in rows if row[0]["kind"] == "steal")[:2]
    assert (steal["seat"], steal["rank"]) == (1, 5)
    assert steal["chance"] == pytest.approx(move.reply["steal"], abs=0.011)
    assert (refill["seat"], refill["kind"], refill["chance"]) == (0, "refill", 1)


def what_followed(deal, view, action, players):
    """Return the steps that a copy of the deal adds to the view's line, with big cards as 6+."""
    deal = pickle.loads(pickle.dumps(deal))
    deal.play(action)
    while deal.to_move is not None and deal.view(view.seat).turn < view.turn + 4:
        deal.play(players.choose(deal.view(deal.to_move)))
    return tuple(map(blur, Line.of(deal.view(view.seat)).steps[len(Line.of(view).steps) :]))


def is_drawn_as(step, drawn):
    card = step.got[0] if (step.seat, step.kind) == (1, "steal") else step.gave
    return (step.seat, step.kind, card, step.slot == 1) == tuple(drawn)


def forecasts(rules, count):
    """Yield chances that hints gave, and whether they came true with the rival's real hand."""
    cuervo = cinco.player("cuervo", 7)
    met = islice(decisions(("cuervo", "cuervo"), count, rules), 0, 3 * count, 3)
    for index, (deal, view) in enumerate(met):
        moves = distinct(cinco.hint(view))
        move = moves[index % min(len(moves), 3)]
        real = what_followed(deal, view, move.action, cuervo)
        steps_so_far = len(Line.of(view).steps)
        for line, chance in move.continuations:
            yield "line", chance, tuple(map(blur, line.steps[steps_so_far:])) == real

        later = [step for step in real[1:] if isinstance(step, LineMove)]
        for branch in move.explanation.branches(move.action):
            for (drawn, chance), step in zip(branch, [*later, None], strict=False):
                came_true = step is not None and is_drawn_as(step, drawn)
                yield "row", chance, came_true
                if not came_true:
                    break


@pytest.mark.slow
@pytest.mark.parametrize("rules", BOTH_RULES)
def test_continuations_happen_as_often_as_they_say(rules):
    """Both whole lines and the moves of the rows that pages draw, in each band of chances."""
    expected, happened, variance = Counter(), Counter(), Counter()
    for sort, chance, came_true in forecasts(rules, 120):
        band = (sort, int(np.searchsorted([0.05, 0.3, 0.7], chance)))
        expected[band] += chance
        variance[band] += chance * (1 - chance)
        happened[band] += came_true
    assert expected["line", 0] > 5 and expected["row", 2] > 30
    for band in expected:
        assert abs(happened[band] - expected[band]) < 3.5 * variance[band] ** 0.5 + 1, band
