from dataclasses import replace

import pytest

import cinco
from cinco import Action, Deal, Position
from cinco.coach import mistakes
from cinco.coach.mistakes import Evaluation, severity_of
from cinco.strategy.hints.ranking import LEAST_COST, REFINED, TIE
from cinco.strategy.hints.verdicts import Comparison

CALL, DRAW = Action("call"), Action("draw")
LONE_FIVE = "hand 5 / up 9"


def opinion_given(monkeypatch, quick, refined, gap=None, by_score=False):
    """On a view where calling is best, and the two hints say this of drawing."""
    real = cinco.hint(Position.parse(LONE_FIVE).view())
    call, draw = (mistakes.value_in(real, action) for action in (CALL, DRAW))

    def saying(figures, rollouts):
        told = replace(real, actions=(call, draw._replace(**figures)), rollouts=rollouts)
        return lambda *_, **__: told

    monkeypatch.setattr(mistakes, "hint", saying(quick, 0))
    monkeypatch.setattr(mistakes, "raced_hint", saying(refined, REFINED))
    comparison = Comparison(refined["loss"] if gap is None else gap, by_score, "")
    monkeypatch.setattr(real.explanation, "compare", lambda _: comparison)
    return Evaluation(real.view)


SHUNNED = {"about_as_good": False, "mix": 0}
COSTLY = {"loss": 0.5, "loss_error": 0.01}


@pytest.mark.parametrize(
    ("quick", "refined", "cost"),
    [
        (SHUNNED, COSTLY, 0.5),
        (SHUNNED, {"loss": 0.1, "loss_error": 0.01}, 0.1),
        (SHUNNED, {"loss": 0.099, "loss_error": 0.01}, 0),  # too small
        (SHUNNED, {"loss": 0.5, "loss_error": 0.25}, 0),  # within sampling error
        (SHUNNED, {"loss": 0, "loss_error": 0}, 0),  # the refined hint's choice
        ({"about_as_good": True, "mix": 0}, COSTLY, 0),  # the instant hint showed ★ or ≈
        ({"about_as_good": False, "mix": 0.7}, COSTLY, 0.5),  # that El Cuervo plays it is no excuse
    ],
)
def test_what_makes_a_mistake(monkeypatch, quick, refined, cost):
    assert opinion_given(monkeypatch, quick, refined).verdict(DRAW).cost == cost


@pytest.mark.parametrize(("gap", "by_score", "cost"), [(0.37, False, 0.37), (-0.2, True, 0.5)])
def test_the_cost_is_the_shown_gap_unless_the_score_decides(monkeypatch, gap, by_score, cost):
    assert opinion_given(monkeypatch, SHUNNED, COSTLY, gap, by_score).verdict(DRAW).cost == cost


def test_not_calling_a_lone_five_costs_what_the_play_outs_say():
    view = Position.parse(LONE_FIVE).view()
    evaluation = Evaluation(view)
    assert evaluation.verdict(CALL).cost == 0 and not evaluation.knows(DRAW)
    drawing = mistakes.value_in(evaluation.refined(), DRAW)
    assert evaluation.verdict(DRAW).cost == pytest.approx(5 - round(drawing.value, 2))
    assert severity_of(evaluation.verdict(DRAW).cost) == "blunder"


def test_hidden_cards_do_not_change_a_verdict():
    deals = (Deal.arrange(([1, 4], rival), (6, 9, 7)) for rival in ([2, 3], [11, 12]))
    first, second = (Evaluation(deal.view(0), (3, 9)).verdict(DRAW) for deal in deals)
    assert first == second and first.cost > 0


def test_a_move_shown_as_good_is_never_a_mistake_and_is_known_to_be_close():
    match, cuervo, marked = cinco.Match(15, seed=4), cinco.player("cuervo", seed=2), 0
    while match.to_move is not None:
        view = match.view(match.to_move)
        evaluation = Evaluation(view, match.score)
        for valued in (*evaluation.quick.actions[1:], *evaluation.refined().actions[1:]):
            if valued.about_as_good:
                assert evaluation.verdict(valued.action).cost == 0
                level = LEAST_COST / 2 if valued.mix >= 0.05 else TIE
                assert valued.loss + valued.loss_error < LEAST_COST or valued.loss < level
                marked += 1
        match.play(cuervo.choose(view, match.score))
    assert marked > 3


def test_an_illegal_move_has_no_verdict():
    with pytest.raises(ValueError, match="not legal now: refill"):
        Evaluation(Position.parse(LONE_FIVE).view()).verdict(Action("refill"))
