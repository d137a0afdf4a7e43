import json

import pytest

from cinco import Action, Deal, IllegalAction, Match, Rules
from tests.matches import CALL_RULES, played, steps

DONE = Action("done")


def restored(match):
    return Match.restore(*json.loads(json.dumps([match.header(), list(match.journal)])))


def standing(match):
    views = match.view(0), match.view(1)
    return views, match.phase, match.to_move, match.score, match.deal.centre, match.choice_seed


@pytest.mark.parametrize("target", [15, 45])
def test_c20_the_match_ends_when_a_seat_reaches_the_target(target):
    match = played(Match(target, seed=3))
    *earlier, _ = match.outcomes
    assert all(sum(o.points[seat] for o in earlier) < target for seat in (0, 1))
    assert match.score[match.winner] >= target > match.score[1 - match.winner]
    assert (match.phase, match.finish, match.to_move) == ("over", "points", None)
    with pytest.raises(IllegalAction, match="match is over"):
        match.next_deal()


@pytest.mark.parametrize(
    ("score", "winner"), [((15, 15), None), ((16, 15), 0), ((16, 17), 1), ((14, 3), None)]
)
def test_c20_level_totals_play_on(score, winner, monkeypatch):
    monkeypatch.setattr(Match, "score", score)
    assert Match(seed=1).winner == winner


@pytest.mark.parametrize("rules", CALL_RULES)
def test_the_new_centre_and_the_rivals_move_wait_for_listo(rules):
    match, changed, offers = Match(45, rules, seed=5), 0, 0
    for seat, action, before in steps(match):
        if match.phase == "acted":
            left = action.card if action.slot == 1 else before.face_up
            assert match.to_move == seat
            assert match.view(0).face_up == match.view(1).face_up == left
            assert match.view(seat).hand == match.deal.hands[seat]
            with pytest.raises(IllegalAction):
                match.act(Action("pass"))
            changed += match.deal.centre[1] != left
            offers += Action("call") in match.legal_actions
        elif action == DONE and match.phase == "acting":
            assert match.to_move == 1 - seat
            assert match.view(seat) == match.deal.view(seat)
    assert changed > 50
    assert bool(offers) == (rules.call == "at_once")


def test_listo_needs_an_action_and_the_next_deal_an_ending():
    match = Match(seed=1)
    for refused in (match.done, match.next_deal, lambda: match.act(DONE)):
        with pytest.raises(IllegalAction):
            refused()
    assert len(match.journal) == 1


def test_play_is_a_whole_turn_of_the_seeds_deal():
    match, deal = Match(seed=7), Deal(seed=7)
    for action in map(Action, ["draw", "draw", "steal", "pass"]):
        match.play(action)
        deal.play(action)
    assert (match.view(0), match.to_move) == (deal.view(0), deal.to_move)


def test_cards_open_only_when_the_deal_is_over():
    match = Match(seed=2)
    for _ in steps(match):
        ended = match.phase in ("deal_over", "over")
        assert match.open_hands == (match.deal.hands if ended else None)
        assert (match.deal in match.open_deals) == ended


@pytest.mark.parametrize(("lose", "finish"), [("disqualify", "time"), ("resign", "resignation")])
def test_c21_a_series_is_lost_whole(lose, finish):
    match = Match(45, seed=1)
    match.act(Action("draw"))
    getattr(match, lose)(0)
    for ended in (match, restored(match)):
        assert (ended.winner, ended.finish, ended.legal_actions) == (1, finish, ())
        with pytest.raises(IllegalAction, match="match is over"):
            ended.done()


@pytest.mark.parametrize("rules", CALL_RULES)
def test_a_restored_match_rerolls_nothing(rules):
    match = Match(rules=rules, seed=11)
    copy = restored(match)
    for count, (_, action, _) in enumerate(steps(match)):
        copy.act(action) if action else copy.next_deal()
        if count % 97 == 0:
            copy = restored(copy)
        assert standing(copy) == standing(match)
    assert copy.journal == match.journal


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"target": 20}, "15 or to 45"),
        ({"rules": "at_once"}, "cinco.Rules"),
        ({"seed": -1}, "seed"),
        ({"details": {"rival": ["x"]}}, "'rival'"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Match(**{"rules": Rules(), **arguments})


def test_a_lesson_starts_from_a_position_and_has_no_record():
    match = Match.from_deal(Deal.arrange(hands=([5], [7, 12]), centre=(9, 6, 2)))
    match.act(Action("call"))
    assert match.score == (5, 0)
    with pytest.raises(ValueError, match="no record"):
        match.to_json()
