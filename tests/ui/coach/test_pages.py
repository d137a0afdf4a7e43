"""The coach's messages, without a browser."""

import json
import re
from concurrent.futures import Future
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cinco.coach.puzzles import load_puzzles
from cinco.coach.review import move_counts
from cinco.core.texts import catalogue
from cinco.ui.board import matches
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.board.serialise import card_names
from cinco.ui.coach import jobs, reviewer
from cinco.ui.coach.analysis import AnalysisPage
from cinco.ui.coach.playout import PlayoutPage
from cinco.ui.coach.puzzles import PuzzlePage
from cinco.ui.coach.review import ReviewPage
from cinco.ui.resources import ASSETS
from cinco.ui.server import background
from tests.coaching import BLUNDER, answer, blundered, saved, with_extras_played, with_lone_five
from tests.tabs import Tab


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    """Background work is done on the spot. Gives the list of jobs."""
    jobs = []

    def submit(work):
        jobs.append(future := Future())
        try:
            future.set_result(work())
        except ValueError as error:
            future.set_exception(error)
        return future

    monkeypatch.setattr(background, "submit", submit)
    return jobs


@pytest.fixture
def seated(monkeypatch):
    def seat(mode):
        monkeypatch.setattr(matches, "new_match", lambda *_: with_lone_five(mode))
        tab = Tab(LobbyPage)
        assert "code" not in tab.send("start", mode=mode)
        return tab

    return seat


def reviewer_of(match):
    owner, id = saved(match)
    return Tab(ReviewPage, owner.token), id


def test_the_coach_objects_to_a_blunder_and_makes_no_move(seated):
    tab = seated("tutorial")
    step, objection = tab.at, answer(tab, "consult", kind="draw")
    assert (objection["grade"], objection["best"]["kind"], tab.at) == ("blunder", "call", step)
    assert answer(tab, "consult", kind="call") == {}
    assert "code" not in tab.send("play", kind="draw")


def test_the_coach_is_silent_in_the_traditional_game(seated):
    assert seated("traditional").send("consult", kind="draw")["code"] == "refused"


def test_the_coach_waits_for_its_play_outs_but_not_for_a_full_pool(seated, monkeypatch):
    monkeypatch.setattr(background, "submit", lambda work: None)
    tab = seated("tutorial")
    assert tab.send("consult", kind="draw")["value"] == {}
    monkeypatch.setattr(background, "submit", lambda work: Future())
    assert tab.send("consult", kind="draw")["value"] == {"pending": True}


def test_the_review_and_the_coach_give_one_cost(seated):
    warned = answer(seated("tutorial"), "consult", kind="draw")["cost"]
    tab, id = reviewer_of(blundered())
    review = answer(tab, "review")
    worst = review["mistakes"][0]
    assert (review["match"], worst["move"]) == (id, BLUNDER)

    frame = answer(tab, "replay", match=id, deal=0)["frames"][BLUNDER]
    assert all(frame["position"]["rival"] + frame["position"]["centre"])
    # The review has play-outs of its own, which stop sooner. Its study is the coach's very hint.
    assert frame["cost"] == worst["cost"] == pytest.approx(warned, abs=3 * frame["error"])
    study = answer(tab, "study", match=id, deal=0, move=BLUNDER)
    assert not any(study["position"]["rival"])
    assert next(a["cost"] for a in study["actions"] if a["kind"] == "draw") == warned


def test_a_match_with_extras_is_replayed_openly_and_studied_as_it_was_seen():
    match = with_extras_played()
    (tab, id), moves = reviewer_of(match), match.deal.moves
    assert answer(tab, "review")["rival"] == "fox"
    *frames, last = answer(tab, "replay", match=id, deal=0)["frames"]
    assert [frame["move"]["kind"] for frame in frames] == [move.action.kind for move in moves]
    assert last["position"]["discards"] == card_names(match.view(0).discards)
    assert all(all(f["position"]["rival"] + f["position"]["centre"]) for f in frames)
    study = answer(tab, "study", match=id, deal=0, move=1)
    assert study["legal"] == ["choose"]
    assert answer(tab, "replay", match=id, deal=0)["line"] is None
    assert study["position"]["offer"] == frames[0]["move"]["saw"]
    assert not any(study["position"]["rival"]) and any("take" in a for a in study["actions"])


@pytest.mark.parametrize("message", ["review", "replay", "study", "lines"])
def test_nobody_reviews_anothers_match_or_an_unfinished_one(seated, message):
    _, id = reviewer_of(blundered())
    playing = seated("traditional")
    tab = Tab(ReviewPage, playing.token)
    assert tab.send(message, match=id, deal=0, move=0)["code"] == "unknown_match"
    assert tab.send(message, match=playing.match, deal=0, move=0)["code"] == "review.unfinished"
    assert tab.send("review")["code"] == "review.none"


def test_a_review_goes_in_slices_and_is_worked_out_once(monkeypatch, at_once):
    monkeypatch.setattr(reviewer, "SLICE_SECONDS", 0)
    match = blundered()
    (tab, id), [total] = reviewer_of(match), move_counts(match)
    told = [tab.send("review")["value"] for _ in range(total)]
    assert [(value["done"], value["total"]) for value in told] == [(n, total) for n in range(total)]
    review = tab.send("review")["value"]
    assert Tab(ReviewPage, tab.token).send("review")["value"] == review and len(at_once) == total

    tab.page.find_match(id).set("review.0", {"judge": "another", "verdicts": [[0] * 6] * total})
    assert answer(Tab(ReviewPage, tab.token), "review") == review


def test_the_chart_reviews_the_matches_that_it_lacks():
    tab, first = reviewer_of(blundered())
    _, second = saved(_resigned(), tab.token)
    rates = answer(tab, "trend")["rates"]
    assert [rate["match"] for rate in rates] == [first, second]
    assert rates[0]["rate"] == answer(tab, "review", match=first)["rate"] > 0


def _resigned():
    match = with_lone_five()
    match.resign(0)
    return match


@pytest.mark.parametrize("name", ["review-1.json", "review-2.json"])
def test_each_format_of_a_kept_rate_is_read(name):
    tab, id = reviewer_of(_resigned())
    sample = Path(__file__).parents[2] / "samples" / name
    tab.page.find_match(id).set("review", json.loads(sample.read_text(encoding="utf-8")))
    assert tab.send("trend")["value"]["rates"][0]["rate"] == 12.5


def standing_of(tab):
    while (standing := tab.send("standing")["value"])["left"]:
        pass
    return standing


def test_a_mistake_is_sorted_by_motive_comes_back_and_travels_with_its_match():
    lobby, id = saved(blundered())
    puzzles = Tab(PuzzlePage, lobby.token)
    [worst, *_] = standing_of(puzzles)["own"]
    assert (worst["match"], worst["move"], worst["theme"], worst["wait"]) == (
        id,
        BLUNDER,
        "call",
        0,
    )
    assert answer(Tab(ReviewPage, lobby.token), "trend")["motives"][0]["motive"] == "call"
    assert answer(puzzles, "study", **worst)["actions"][0]["kind"] == "call"
    puzzles.send("attempt", key=worst["text"], result="first_try")
    puzzles.send("attempt", key=load_puzzles()[0].key, result="first_try")
    assert "code" in puzzles.send("attempt", key="hand 1", result="failed")
    here = standing_of(puzzles)
    assert here["rating"] > 1000 and here["own"][-1]["wait"] == pytest.approx(86_400, abs=600)

    progress = lobby.send("progress")["value"]["text"].encode()
    elsewhere, _ = saved(blundered())
    assert elsewhere.upload(progress)["value"] == "progress.imported"
    there = standing_of(Tab(PuzzlePage, elsewhere.token))
    assert (there["rating"], there["results"]) == (here["rating"], here["results"])
    assert [there["own"][-1][name] for name in ("text", "when")] == [worst["text"], worst["when"]]
    assert there["own"][-1]["wait"] > 0


def test_study_leaves_half_of_the_pool_to_the_tables(monkeypatch):
    monkeypatch.setattr(background, "submit", lambda work: Future())
    taken = list(filter(None, (jobs.submit(dict) for _ in range(background.MAX_JOBS))))
    for future in taken:
        future.set_result({})
    assert len(taken) == background.MAX_JOBS // 2


def test_no_message_makes_a_page_fail():
    review, id = reviewer_of(_resigned())
    tabs = {
        review: ["review", "replay", "study", "trend", "lines"],
        Tab(AnalysisPage): ["study", "refine", "judge"],
        Tab(PuzzlePage): ["puzzle", "mistake", "standing", "attempt", "earlier"],
        Tab(PlayoutPage): ["play_out", "consult"],
    }
    messages = st.sampled_from([(tab, name) for tab, names in tabs.items() for name in names])
    values = st.sampled_from([None, True, -1, 0, 1, 1.5, 10**20, "", "{x}", [], [1], {"a": 1}, id])

    @settings(max_examples=120, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
    @given(messages, st.just(id) | values, values, values)
    def send(message, match, first, second):
        body = {"match": match, "deal": first, "move": second, "text": first, "number": first}
        body |= {"key": first, "keys": second, "result": "failed"}
        for _ in range(2):
            assert message[0].send(message[1], **body).get("code") != "fault"

    send()


def test_every_text_that_a_script_names_exists():
    scripts = set((ASSETS / "coach").glob("*.js")) - set((ASSETS / "coach").glob("puzzle*.js"))
    source = "".join(path.read_text(encoding="utf-8") for path in scripts)
    keys = [key for domain in ReviewPage.domains for key in catalogue(domain, "en")]
    assert len(keys) == len(set(keys))
    assert {*re.findall(r'\bt\("([^"]+)"', source)} <= set(keys)
