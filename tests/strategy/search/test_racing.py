"""Play-outs that stop early, beside those that run to the end."""

import numpy as np
import pytest

import cinco
from cinco import Action, Position
from cinco.coach.mistakes import distinct, value_in, verdict_by
from cinco.strategy.hints.ranking import REFINED, raced_hint
from cinco.strategy.search import racing

DRAW = Action("draw")


@pytest.fixture
def play_outs(monkeypatch):
    """The number of play-outs in each batch of a race."""
    counts = []
    play_batch = racing.play_batch

    def count_and_play(belief, acts, policy, count, key):
        counts.append(len(acts) * count)
        return play_batch(belief, acts, policy, count, key)

    monkeypatch.setattr(racing, "play_batch", count_and_play)
    return counts


def beginners_moves(count, rules=None):
    """Views of a beginner's, each with a move of his that the instant hint does not recommend."""
    players = [cinco.player("novice", 1), cinco.player("cuervo", 1)]
    found = []
    for number in range(count):
        deal = cinco.Deal(7, number, rules)
        while (seat := deal.to_move) is not None:
            view = deal.view(seat)
            action = players[seat].choose(view)
            if seat == 0 and not value_in(cinco.hint(view), action).about_as_good:
                found.append((view, action))
            if len(found) == count:
                return found
            deal.play(action)
    return found


def test_a_blunder_is_known_after_the_first_stage():
    view = Position.parse("hand 5 / up 9").view()
    for about in (DRAW, None):
        raced = raced_hint(view, None, 15, about)
        assert value_in(raced, DRAW).samples == racing.STAGES[0]
        assert verdict_by(raced, DRAW).cost > 2


def test_a_move_that_the_instant_hint_stars_is_not_played_out(play_outs):
    view = Position.parse("hand 2 9 11 / up 7").view()
    raced = raced_hint(view, None, 15, about=cinco.hint(view).actions[0].action)
    assert (raced.rollouts, play_outs) == (0, [])


def test_play_outs_that_are_asked_for_by_number_are_all_made():
    refined = cinco.hint(Position.parse("hand 5 / up 9").view(), rollouts=603)
    assert {valued.samples for valued in refined.actions} == {603}


def test_a_dropped_move_keeps_its_wider_error():
    view = Position.parse("hand 2 3 11 / up 7").view()
    raced = raced_hint(view, None, 15)
    dropped = raced.actions[-1]
    in_full = value_in(cinco.hint(view, REFINED), dropped.action)
    assert dropped.samples < in_full.samples
    assert dropped.error > in_full.error and dropped.loss_error > in_full.loss_error


@pytest.mark.slow
@pytest.mark.parametrize("rules", [cinco.Rules(), cinco.Rules("at_once"), cinco.Rules(deck=40)])
def test_a_race_agrees_with_all_the_play_outs_within_its_errors(rules, play_outs):
    misses = []  # in standard errors
    for_verdicts = in_full = 0
    for view, action in beginners_moves(15, rules):
        full = cinco.hint(view, REFINED, seed=1)
        in_full += REFINED * len({valued.value for valued in distinct(full)})
        play_outs.clear()
        judged = value_in(raced_hint(view, None, 15, action), action)
        for_verdicts += sum(play_outs)
        for valued in (judged, *distinct(raced_hint(view, None, 15))):
            other = value_in(full, valued.action)
            if valued.loss_error and other.loss_error:
                error = np.hypot(valued.loss_error, other.loss_error)
                misses.append((valued.loss - other.loss) / error)
    assert np.sqrt(np.mean(np.square(misses))) < 1.3
    assert for_verdicts < in_full / 5
