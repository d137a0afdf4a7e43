from dataclasses import replace

import pytest

import cinco
from cinco import Action, Deal, Position
from cinco.coach import mistakes
from cinco.coach.mistakes import Opinion, grade_of
from cinco.strategy.hints import REFINED

CALL, DRAW = Action("call"), Action("draw")
LONE_FIVE = "hand 5 / up 9"


def opinion_given(monkeypatch, quick, refined):
    """On a view where calling is best, and the two hints say this of drawing."""
    real = cinco.hint(Position.parse(LONE_FIVE).view())
    call, draw = (mistakes.value_in(real, action) for action in (CALL, DRAW))

    def hint(view, rollouts=0, **_):
        return replace(real, actions=(call, draw._replace(**(refined if rollouts else quick))))

    monkeypatch.setattr(mistakes, "hint", hint)
    return Opinion(real.view)


SHUNNED, COSTLY = {"loss": 1, "mix": 0}, {"loss": 0.5, "about_as_good": False}


@pytest.mark.parametrize(
    ("quick", "refined", "cost"),
    [
        (SHUNNED, COSTLY, 0.5),
        (SHUNNED, {"loss": 0.1, "about_as_good": False}, 0.1),
        (SHUNNED, {"loss": 0.099, "about_as_good": False}, 0),  # too small
        (SHUNNED, {"loss": 0.5, "about_as_good": True}, 0),  # within sampling error
        (SHUNNED, {"loss": 0, "about_as_good": True}, 0),  # the refined hint's choice
        ({"loss": 0, "mix": 0}, COSTLY, 0),  # the table's choice
        ({"loss": 1, "mix": 0.05}, COSTLY, 0),  # the guide says to mix it in
    ],
)
def test_what_makes_a_mistake(monkeypatch, quick, refined, cost):
    assert opinion_given(monkeypatch, quick, refined).verdict(DRAW).cost == cost


def test_not_calling_a_lone_five_costs_what_the_play_outs_say():
    view = Position.parse(LONE_FIVE).view()
    opinion = Opinion(view)
    assert opinion.verdict(CALL).cost == 0 and not opinion.knows(DRAW)
    drawing = mistakes.value_in(cinco.hint(view, REFINED), DRAW)
    assert opinion.verdict(DRAW).cost == pytest.approx(5 - drawing.value)
    assert grade_of(opinion.verdict(DRAW).cost) == "blunder"


def test_hidden_cards_do_not_change_a_verdict():
    deals = (Deal.arrange(([1, 4], rival), (6, 9, 7)) for rival in ([2, 3], [11, 12]))
    first, second = (Opinion(deal.view(0), (3, 9)).verdict(DRAW) for deal in deals)
    assert first == second and first.cost > 0


def test_an_illegal_move_has_no_verdict():
    with pytest.raises(ValueError, match="not legal now to refill"):
        Opinion(Position.parse(LONE_FIVE).view()).verdict(Action("refill"))
