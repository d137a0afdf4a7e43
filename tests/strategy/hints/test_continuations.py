"""How the next few moves go: as lines, as the rows that pages draw, and against real deals."""

import pickle
from collections import Counter
from itertools import islice

import numpy as np
import pytest

import cinco
from cinco import Line
from cinco.coach.mistakes import distinct
from cinco.game.lines.steps import blur
from cinco.ui.board.hints import serialise_continuations
from tests.strategy.playthrough import BOTH_RULES, decisions


def valued(text, name):
    hint = cinco.hint(Line.parse(text).view())
    return next(move for move in hint.actions if str(move.action).startswith(name))


@pytest.mark.parametrize("rules", [*BOTH_RULES, cinco.Rules(deck=40, no_repeat=False)])
def test_continuations_carry_the_deal_on_from_the_move(rules):
    for _, view in islice(decisions(("novice", "cuervo"), 9, rules), 0, 45, 9):
        so_far = Line.of(view)
        for move in distinct(cinco.hint(view))[::6]:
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
    steps = Line.of(deal.view(view.seat)).steps[len(Line.of(view).steps) :]
    return tuple(map(blur, steps))


@pytest.mark.slow
@pytest.mark.parametrize("rules", BOTH_RULES)
def test_continuations_happen_as_often_as_they_say(rules):
    """In each band of chances, and with the rival's real hand, which the hint has not seen."""
    cuervo = cinco.player("cuervo", 7)
    edges = [0.03, 0.1, 0.3]
    expected, happened, variance = Counter(), Counter(), Counter()
    met = islice(decisions(("cuervo", "cuervo"), 999, rules), 0, 2400, 3)
    for index, (deal, view) in enumerate(met):
        moves = distinct(cinco.hint(view))
        move = moves[index % min(len(moves), 3)]
        real = what_followed(deal, view, move.action, cuervo)
        for sequel, chance in list(move.explanation.sequels(move.action).items())[:12]:
            band = int(np.searchsorted(edges, chance))
            expected[band] += chance
            variance[band] += chance * (1 - chance)
            happened[band] += tuple(map(blur, sequel)) == real
    for band in range(len(edges) + 1):
        print(band, round(expected[band], 1), happened[band])
        margin = 3 * variance[band] ** 0.5 + 0.1 * expected[band]
        assert expected[band] > 30 and abs(happened[band] - expected[band]) < margin
