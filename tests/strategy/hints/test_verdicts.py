"""The figures that a sentence quotes, the word on the score, the mix, and `cinco hint`."""

import json
from itertools import islice

import pytest

import cinco
from cinco import Action
from cinco.coach.mistakes import Evaluation
from cinco.strategy.hints.figures import write_percent
from cinco.strategy.hints.mixes import advised_mix
from cinco.strategy.hints.verdicts import Standing, Worth, compare
from tests.strategy.playthrough import decisions, printed

DRAW, PASS, STEAL = Action("draw"), Action("pass"), Action("steal")
LINE = "deal 2 5 10 / up 2: he swaps 11"


@pytest.mark.parametrize(
    ("loss", "error", "as_good", "move", "gap", "verdict"),
    [
        (0.43, 0.02, False, (0.496, 0.5), 0.32, "worse"),  # the shown gap, and not the loss
        (0.52, 0.4, False, (0.304, 0.5), 0.52, "worse"),  # too wide to doubt
        (0.08, 0.06, False, (0.744, 0.5), 0.08, "worse.unsure"),
        (0.03, 0.06, False, (0.82, 0.5), 0, "close"),
        (0.0, 0.02, True, (0.82, 0.55), 0, "as_good"),
        (-0.02, 0.02, True, (0.84, 0.55), -0.02, "as_good.ahead"),
        (0.4, 0.02, False, (1.2, 0.5), -0.38, "game.worse"),
        (0.4, 0.02, False, (1.2, 0.5499), -0.38, "game.close"),
        (0.01, 0.02, True, (0.1, 0.549), 0.72, "game.as_good"),
    ],
)
def test_a_verdict_fits_the_figures_beside_it(loss, error, as_good, move, gap, verdict):
    found = compare(Standing(0, loss, error, as_good), Worth(*move), Worth(0.824, 0.55))
    assert found == (gap, verdict.startswith("game"), f"verdict.{verdict}")


def test_rounding_makes_nothing_certain():
    told = [write_percent(chance, "es", 1) for chance in (0, 0.0001, 0.4126, 0.9999, 1)]
    assert told == ["0,0%", "<0,1%", "41,3%", ">99,9%", "100,0%"]


def test_when_only_a_lone_five_wins_the_game_the_hint_says_so():
    said = 0
    for _, view in islice(decisions(("novice", "cuervo"), 99), 80):
        score = (12, 10) if view.seat else (10, 12)
        hint = cinco.hint(view, score=score)
        star = hint.actions[0]
        richest = max(hint.actions, key=lambda move: (not move.exploits, move.value))
        if richest.value > star.value + 0.1:
            assert "the game" in hint.why() and "el juego" in hint.why("es", richest.action)
        if "Only a lone 5 wins you the game now" in hint.why():
            said += 1
            assert star.chances[-1] > richest.chances[-1] and star.win_game > richest.win_game
    assert said > 0


def test_a_call_wins_a_tie_and_says_when_it_wins_the_game():
    view = cinco.Position.parse("hand 1 4 / up 7 / rival 6 / last draw steal").view()
    assert cinco.hint(view).actions[0].action.kind == "call"
    assert (
        cinco.hint(view, score=(13, 3)).why("es") == "Tu mano suma 5, y al cantar ganás el juego."
    )


@pytest.mark.parametrize(
    ("his_mix", "advised"),
    [
        ({DRAW: 0.33, PASS: 0.33, STEAL: 0.34}, {STEAL: 0.4, DRAW: 0.3, PASS: 0.3}),
        ({DRAW: 0.2, PASS: 0.3}, {PASS: 0.6, DRAW: 0.4}),  # the rest went to moves that lose
        ({DRAW: 0.3}, {}),
        ({DRAW: 0.9, PASS: 0.1}, {}),
        ({DRAW: 0.02, PASS: 0.49, STEAL: 0.49}, {}),  # it would leave the star out
    ],
)
def test_a_mix_has_the_star_and_whole_tenths(his_mix, advised):
    assert advised_mix(DRAW, his_mix) == advised


def test_the_command_reads_a_line_or_its_link_in_either_language():
    told = printed("hint", LINE, "--lang", "es", "--rollouts", "0")
    hint = cinco.hint(cinco.Line.parse(LINE).view())
    assert told.startswith(LINE) and hint.why("es") in told and "provisorias" in told
    assert "descartar el 10" in told and "discard" not in told
    link = "http://localhost/analysis?line=partida+2+5+10+%2F+centro+2%3A+%C3%A9l+cambia+11"
    assert printed("hint", link, "--lang", "ES", "--rollouts", "0") == told


def test_the_command_gives_the_boards_answer_with_its_continuations():
    text = "deal 1 4 9 / score 3 12 / up 7: he draws"
    told = json.loads(printed("hint", text, "--json"))
    board = Evaluation(cinco.Line.parse(text).view(), (3, 12)).refined()
    star = told["actions"][0]
    assert (told["line"], told["why"]) == (text, board.why())
    assert star["win_game"] == board.actions[0].win_game
    assert star["continuations"][0][0].startswith("deal 1 4 9 / up 7: he draws, I ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["deal 2 5 10 / up 2: I draw 7"], "stops on his turn"),
        (["deal 1 4 9 / up 7: he steals 9, I call"], "deal is over"),
        (["up 7: he discards 9"], "does not name your cards"),
        (["deal 2 5 10 / up 2: I discard 9", "--lang", "es"], "Ronda 1"),
        ([LINE, "--lang", "fr"], "Unknown language 'fr'"),
    ],
)
def test_the_command_names_what_is_wrong(arguments, message):
    with pytest.raises(ValueError, match=message):
        printed("hint", *arguments)
