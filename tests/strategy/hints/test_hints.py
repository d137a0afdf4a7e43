from itertools import islice

import numpy as np
import pytest

import cinco
from cinco.core.texts import LANGUAGES
from cinco.strategy.arena.duel import Duel
from cinco.strategy.arena.equity import match_equity
from cinco.strategy.players.registry import policy_named
from cinco.strategy.search.action_table import action_value_columns
from cinco.strategy.search.rollouts import play_outs
from tests.strategy.playthrough import BOTH_RULES, decisions

POINTS = np.array([-5, -2, -1, 0, 1, 2, 5])


def hinted(text, **options):
    return cinco.hint(cinco.Position.parse(text).view(), **options)


@pytest.mark.parametrize("rules", BOTH_RULES)
@pytest.mark.parametrize("rollouts", [0, 1, 40])
@pytest.mark.parametrize("names", [("random", "cuervo"), ("hoarder", "staller")])
def test_a_hint_values_every_legal_action_best_first(names, rollouts, rules):
    for _, view in islice(decisions(names, 4, rules), 0, 200, 1 + 7 * bool(rollouts)):
        hint = cinco.hint(view, rollouts)
        assert sorted(map(repr, view.legal_actions)) == sorted(repr(v.action) for v in hint.actions)
        star, *others = hint.actions
        values = [v.value for v in others if v.value != star.value]  # its like come next to it
        assert values == sorted(values, reverse=True) and star.about_as_good
        for v in others:
            assert v.loss == pytest.approx(star.value - v.value)
            assert v.exploits or -v.loss <= max(2 * v.loss_error, 0.05)
        for v in hint.actions:
            assert abs(sum(v.chances) - 1) < 1e-9 and abs(v.value - v.chances @ POINTS) < 1e-9
            assert abs(v.win_deal - sum(v.chances[4:])) < 1e-9
            assert v.error > 0 or max(v.chances) == 1
        assert all("{" not in hint.why(language) for language in LANGUAGES)


@pytest.mark.parametrize("rollouts", [0, 100])
@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("hand 5 / up 7", "call", 5),
        ("hand 1 4 / up 7", "call", 2),
        ("hand 9 8 / up 7 / rival 1 / empties 0 2", "steal", 1),
        ("hand 9 / up 7 / empties 2 0", "discard", -1),
    ],
)
def test_what_is_certain_is_exact(text, kind, value, rollouts):
    found = next(v for v in hinted(text, rollouts=rollouts).actions if v.action.kind == kind)
    assert (found.value, found.error) == (value, 0)


def test_a_five_is_made_when_he_cannot_steal():
    hint = hinted("hand 5 9 / up 7 / rival 3 / last pass steal")
    assert str(hint.actions[0].action).startswith("discard 9")
    assert hint.actions[0].value > 4.5 and not hint.actions[-1].about_as_good
    assert hint.why() == "He has just stolen, so he cannot take the lone 5 that this leaves you."


def test_a_five_that_is_known_is_broken():
    hint = hinted("hand 8 9 / up 7 / rival 2 / known 2 3", rollouts=200)
    assert (hint.actions[0].action.kind, hint.rival_five) == ("steal", 1)
    assert hint.why("es") == "Él tiene 5, y solo un robo impide que lo cante."


def test_a_rare_situation_says_so_and_still_has_values():
    hint = hinted("hand 1 1 1 1 2 2 2 3 3 4 4 5 5 9 / up 7 / rival 9 / empties 2 2")
    assert hint.coarse and all(v.value != 0 and v.error > 0 for v in hint.actions)
    deal = cinco.Deal(2)
    assert not cinco.hint(deal.view(deal.starter)).coarse


def test_instant_hints_lie_within_their_errors_of_play_outs():
    """Of play-outs alone: a refined hint has the instant one mixed in."""
    scores, policy = [], policy_named("cuervo", cinco.Rules())
    for _, view in islice(decisions(("cuervo", "cuervo"), 40), 0, None, 17):
        told = {v.value: v for v in cinco.hint(view).actions if v.error}.values()
        played = play_outs(view, [v.action.act for v in told], policy, 1500, 1)
        errors = np.hypot([v.error for v in told], played.errors(np.ones(len(told))))
        scores += list(([v.value for v in told] - played.chances @ POINTS) / errors)
    assert 0.6 < np.sqrt(np.mean(np.square(scores))) < 1.5


def test_the_star_moves_only_to_a_move_that_is_better_beyond_error():
    """With few play-outs, which would often put another move first by chance."""
    for _, view in islice(decisions(("cuervo", "novice"), 30), 0, None, 7):
        star, refined = cinco.hint(view).actions[0].action, cinco.hint(view, 100)
        later = next(v for v in refined.actions if v.action == star)
        assert later.loss == 0 or later.loss > 2 * later.loss_error


@pytest.mark.slow
def test_the_instant_chance_that_he_holds_five_is_the_refined_one():
    """Within 20 points in 99 positions of 100."""
    gaps = []
    for seed in range(11, 31):
        deal = cinco.Deal(seed)
        while deal.to_move is not None:
            view = deal.view(deal.to_move)
            hint = cinco.hint(view)
            gaps.append(abs(hint.rival_five - cinco.hint(view, 1).rival_five))
            deal.play(hint.actions[0].action)
    assert len(gaps) > 200 and 0 < np.quantile(gaps, 0.99) < 0.2


def test_no_trick_beats_his_own_first_move_with_3_5_8():
    actions = hinted("hand 3 5 8 / up 1", rollouts=4000).actions
    assert actions[0].value - max(actions, key=lambda v: v.mix).value < 0.4


def test_play_outs_agree_with_playing_the_position_in_python():
    position = cinco.Position.parse("hand 2 9 / up 4")  # he has not moved, so any hand is his
    cuervo, nets = cinco.player("cuervo", 1), []
    for seed in range(1500):
        deal = position.deal(seed)
        deal.play(cinco.Action("draw"))
        while deal.to_move is not None:
            deal.play(cuervo.choose(deal.view(deal.to_move)))
        nets.append(deal.outcome.points[0] - deal.outcome.points[1])
    drawing = next(v for v in cinco.hint(position.view(), 8000).actions if v.action.kind == "draw")
    assert drawing.value == pytest.approx(np.mean(nets), abs=4 * np.std(nets) / len(nets) ** 0.5)
    assert drawing.error < 0.05


def test_a_seed_fixes_a_refined_hint():
    text = "hand 2 9 / up 4"
    assert hinted(text, rollouts=50, seed=1) == hinted(text, rollouts=50, seed=1)
    assert hinted(text, rollouts=50, seed=1) != hinted(text, rollouts=50, seed=2)


def test_with_a_score_the_game_comes_first():
    text = "hand 2 3 / up 5 / rival 6 / last draw steal"
    hint = hinted(text, score=(13, 13))
    assert (hint.actions[0].action.kind, hint.actions[0].win_game) == ("call", 1)
    assert hint.actions[0].value == 2 and hinted(text).actions[0].win_game is None
    chances = [v.win_game for v in hint.actions]
    assert chances == sorted(chances, reverse=True)


def test_a_score_is_by_seat():
    deal = cinco.Deal.arrange(hands=([9, 8], [2, 3]), centre=(7, 7, 7), starter=1, to_move=1)
    assert cinco.hint(deal.view(1), score=(0, 13)).actions[0].win_game == 1
    assert cinco.hint(deal.view(1), score=(13, 0)).actions[0].win_game < 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rollouts": -1}, "rollouts"),
        ({"seed": "x"}, "seed"),
        ({"score": (1,)}, "two entries"),
        ({"score": (1, -2)}, "A score"),
        ({"score": (1, 2), "target": 20}, "15 for a game"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        hinted("hand 2 9 / up 4", **options)


@pytest.mark.parametrize("target", [15, 45])
def test_match_equity_is_fair_and_rises_with_the_lead(target):
    chances, errors = match_equity(target=target)
    assert chances.shape == errors.shape == (target, target)
    assert chances + chances.T == pytest.approx(np.ones_like(chances))
    assert (np.diff(chances, axis=0) >= 0).all() and 0 < errors.max() < 0.005


def test_match_equity_is_that_of_games_played():
    rows = Duel(("cuervo", "cuervo"), cinco.Rules(), 9).rows(0, 240_000)
    mine = 9 + rows["points_a"].reshape(-1, 24).cumsum(axis=1)
    theirs = 4 + rows["points_b"].reshape(-1, 24).cumsum(axis=1)
    end = ((np.maximum(mine, theirs) >= 15) & (mine != theirs)).argmax(axis=1)
    won = (mine > theirs)[np.arange(len(end)), end].mean()
    assert won == pytest.approx(match_equity()[0][9, 4], abs=0.016)


@pytest.mark.parametrize("rules", BOTH_RULES)
def test_the_action_values_have_samples_and_errors(rules):
    columns = action_value_columns(rules)
    chances = sum(column for name, column in columns.items() if name.startswith("chance_"))
    assert np.allclose(chances, 1) and columns["samples"].min() > 1
    lone_five = (columns["hand"] == "5") & (columns["choice"] == "call")
    assert set(columns["value"][lone_five]) == {5} and not columns["error"][lone_five].any()
