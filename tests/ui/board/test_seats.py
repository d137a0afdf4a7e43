"""The board from either seat, against a program or a person."""

import json
import random

import pytest

from cinco import Action, Match, Rules, hint
from cinco.strategy.hints.figures import round_points
from cinco.ui.board.hints import hint_for
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.serialise import card_names
from cinco.ui.board.session import Session, Unsaved
from cinco.ui.coach.review import ReviewPage
from tests.tabs import Tab
from tests.tavern import action, cards_in, known_to
from tests.ui.board.test_lobby import play_out, seated, table

RULES = [Rules(), Rules("at_once"), Rules(mode="standard"), Rules(mode="challenge")]


def in_seat(seat, kind=LobbyPage):
    page = kind()
    page.seat = seat
    return page


def two_people(rules, seed=3):
    kept = Unsaved(Match(rules=rules, seed=seed))
    return [Session(kept, seat, "traditional", None, guided=True) for seat in (0, 1)]


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_two_people_see_one_match_each_from_their_own_side(rules):
    sessions, chance = two_people(rules), random.Random(1)
    match = sessions[0].match
    while not match.over:
        first, second = states = [session.state() for session in sessions]
        assert first["score"] == second["score"][::-1] == list(match.score)
        assert first["cuts"] == [cut[::-1] for cut in second["cuts"]]
        assert first["starter"] == 1 - second["starter"] == match.deal.starter
        assert [m["seat"] for m in first["recent"]] == [1 - m["seat"] for m in second["recent"]]
        for name in ("last", "empties", "guards"):
            assert first["position"].get(name, []) == second["position"].get(name, [])[::-1]
        if match.to_move is None:
            assert first["position"]["rival"] == card_names(match.open_hands[1])
            assert second["outcome"]["sums"] == first["outcome"]["sums"][::-1]
            sessions[1].next_deal()
            continue
        for session, state in zip(sessions, states, strict=True):
            assert cards_in(json.dumps(state)) <= known_to(session.view)
            assert (state["phase"] == "waiting") == (session.seat != match.to_move)
        mover, other = sessions[match.to_move], sessions[1 - match.to_move]
        move = chance.choice(match.legal_actions)
        with pytest.raises(ValueError, match="not your turn"):
            other.play(move)
        with pytest.raises(ValueError, match="not your turn"):
            other.done()
        mover.done() if move == Action("done") else mover.play(move)
    assert [s.state()["winner"] for s in sessions] == [match.winner, 1 - match.winner]


def test_notes_and_hints_belong_to_a_seat():
    sessions = two_people(Rules())
    for session in sessions:
        session.write_notes(f"of seat {session.seat}")
    assert [session.state()["notes"] for session in sessions] == ["of seat 0", "of seat 1"]
    match = sessions[0].match
    for _ in range(2):
        mover, other = sessions[match.to_move], sessions[1 - match.to_move]
        told = hint_for(mover, lambda *_: False, lambda: None)
        assert hint_for(other, lambda *_: False, lambda: None) is None
        best = hint(mover.view, score=match.score).actions[0]
        assert told["actions"][0]["value"] == round_points(best.value)
        mover.play(Action("draw"))
        mover.done()


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("mode", ["traditional", "standard", "challenge"])
def test_a_game_against_the_computer_from_either_seat(mode, seat):
    tab = seated(mode, in_seat(seat), rival="mouse")
    assert table(tab)["rival"] == ("mouse" if mode == "challenge" else "cuervo")
    match = play_out(tab)
    mine, his = match.score[seat], match.score[1 - seat]
    assert (table(tab)["score"], table(tab)["winner"]) == ([mine, his], int(his > mine))
    assert sorted(table(tab)["position"]["hand"]) == sorted(card_names(match.open_hands[seat]))
    assert tab.send("history")["value"]["matches"][0]["score"] == [mine, his]


def test_the_clock_and_the_review_are_the_seats_own(jobs):
    page, now = in_seat(1), [0.0]
    page.timekeeper.now, page.timekeeper.lease = lambda: now[0], 1e9
    tab = seated(page=page)
    now[0] = 601
    tab.send("tick")
    assert (tab.page.saved.game.winner, table(tab)["winner"]) == (0, 1)
    reviewing = Tab(in_seat(1, ReviewPage), tab.token)
    while "pending" in (review := reviewing.send("review")["value"]):
        work, future = jobs.pop()
        future.set_result(work())
    assert (review["winner"], review["decisions"]) == (1, 0)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.slow
def test_a_deal_is_won_in_the_browser_from_either_seat(staged, seat):
    hands = [[1, 4, 9], [7, 10, 3]]
    scene = {"hands": hands[::-1] if seat else hands, "centre": [6, 11, 8]}
    guest = staged(**scene, starter=seat, to_move=seat, seat=seat)
    guest.rest()
    assert guest.ranks() == [1, 4, 9]
    guest.play(".own[data-card^='9-']", ".pile", action("done"))
    assert guest(".my-plate .last").inner_text().endswith("Descartar")
    assert guest.play(action("call")) == "over"
    assert "Ganaste" in guest(".ending h2").inner_text()
    assert guest(".ending figure").first.locator(".gain").inner_text() == "+2"
