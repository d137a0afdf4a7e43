"""The messages of the analysis board and of its play-out, without a browser."""

import random
import re
from urllib.parse import urlencode

import pytest

import cinco
from cinco import Deal, Line, Position, Rules
from cinco.coach.mistakes import Evaluation
from cinco.core.texts import catalogue
from cinco.game.lines.study import Study
from cinco.ui.board.hints import serialise_hint
from cinco.ui.coach.analysis import AnalysisPage
from cinco.ui.coach.playout import PlayoutPage
from cinco.ui.coach.playout_session import PlayoutSession
from cinco.ui.resources import ASSETS
from tests.coaching import answer
from tests.tabs import Tab

EXAMPLE = (
    "deal 2 5 10 / up 2: he swaps 11, I discard 10 / up 10: he discards 8, I swap 5 for 5 left"
    " / up 11: he swaps left, I draw 7 / up 6: he discards 11"
)


def at_step(step, line=EXAMPLE):
    return urlencode({"line": line, "step": step})


def test_a_position_is_respelled_valued_and_refused_in_the_readers_language():
    tab = Tab(AnalysisPage, language="es")
    shown = answer(tab, "study", text=" MANO 5, centro Rey, conocida Sota ")
    assert (shown["text"], shown["dealt"]) == ("hand 5 / up 12 / rival 3 / known 10", False)
    assert [bool(card) for card in shown["position"]["rival"]] == [True, False, False]
    assert answer(tab, "refine", text=shown["text"])["actions"][0]["kind"] == "call"
    assert "el mazo tiene cuatro" in tab.send("study", text="hand 5 5 5 5 up 5")["text"]
    refusal = tab.send("study", text=f"{EXAMPLE}, I draw 3")["text"]
    assert "Ronda 4" in refusal and "dos veces seguidas" in refusal


def test_a_position_has_the_values_that_it_has_anywhere_else():
    text = "hand 2 5 7 / up 6 / rival 1 / discards 8 10 11 / last draw discard / second"
    shown = answer(Tab(AnalysisPage), "study", text=text)["decision"]["hint"]
    expected = serialise_hint(Evaluation(Position.parse(text).view()).quick)
    values = [[action["value"] for action in hint["actions"]] for hint in (shown, expected)]
    assert values[0] == values[1]


def test_his_range_is_shown_at_every_step_and_changes_as_he_moves():
    tab = Tab(AnalysisPage)
    shown = [answer(tab, "study", text=at_step(step)) for step in range(12)]
    assert [each["awaits"] for each in shown[:5]] == ["face_up", "rival", "me", "face_up", "rival"]
    for each in shown:
        each["range"] = each["range"] or each["decision"]["hint"]["range"]
        sizes = {len(ranks) for ranks, _ in each["range"]["rival_hands"]}
        assert sizes == {len(each["position"]["rival"])}
    assert shown[1]["range"]["holds"][1] < 0.3 and shown[2]["range"]["holds"][1] == 1
    assert shown[11]["range"]["five"] > 0.9 and shown[11]["earlier"] == shown[10]["range"]
    assert shown[0]["position"]["centre"] == [None] * 3
    assert shown[3]["position"]["centre"] == shown[2]["position"]["centre"]


def test_the_editor_starts_from_the_cards_on_the_felt_whoever_is_on_turn():
    tab = Tab(AnalysisPage)
    for step in (2, 9, 10):
        shown = answer(tab, "study", text=at_step(step))
        fields = shown["fields"]
        assert fields["hand"] == [int(card.split("-")[0]) for card in shown["position"]["hand"]]
        assert fields["last_actions"] == shown["position"]["last"]


def test_after_my_move_the_values_are_those_of_that_decision_and_it_is_judged():
    tab = Tab(AnalysisPage)
    blunder = f"{EXAMPLE}, I discard 5"
    decision = answer(tab, "study", text=blunder)["decision"]
    assert (decision["text"], decision["step"]) == (EXAMPLE, 11)
    assert decision["played"]["card"].startswith("5-")
    assert answer(tab, "judge", text=blunder, go=[0, 12])["grade"] == "blunder"
    assert answer(tab, "judge", text=blunder, go=[0, 11])["code"] == "refused"


def test_a_deal_ends_with_its_points_and_the_next_score():
    tab = Tab(AnalysisPage)
    offered = "deal 1 4 9 / at_once / sum_five 3 / score 11 4 / up 7: I discard 9"
    ending = answer(tab, "study", text=offered, play="I call")["ending"]
    assert (ending["points"], ending["score"], ending["match_is_over"]) == ([3, 0], [14, 4], False)


def test_a_deal_that_runs_out_asks_who_was_nearer():
    deal = Deal(seed=1)
    while not deal.outcome:
        legal = {str(action.kind): action for action in deal.view(deal.to_move).legal_actions}
        deal.play(legal.get("draw") or legal["pass"])
    line = Line.of(deal.view(0), score=(14, 14))
    tab = Tab(AnalysisPage)
    undecided = answer(tab, "study", text=str(line.prefix(-1).then(line.steps[-1])))
    assert undecided["ending"]["score"] is None
    decided = answer(tab, "study", text=undecided["query"], play=undecided["ending"]["verdicts"][1])
    assert (decided["ending"]["points"], decided["ending"]["match_is_over"]) == ([0, 1], True)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(), Rules("at_once"), Rules(deck=40, no_repeat=False)])
@pytest.mark.parametrize("name", ["cuervo", "random"])
def test_any_deal_can_be_tapped_in_and_played_out_from_any_step(rules, name):
    tab = Tab(AnalysisPage)
    for seed in range(2):
        deal = Deal(seed, rules=rules)
        player = cinco.player(name, seed=seed)
        while not deal.outcome and deal.view(0).turn < 20:
            deal.play(player.choose(deal.view(deal.to_move)))
        line = Line.of(deal.view(0))
        steps = answer(tab, "study", text=str(line))["lines"][0]["steps"]
        shown = answer(tab, "study", text=str(line.prefix(0)))
        for step in steps:
            session = PlayoutSession(Study.read(shown["query"]).here)
            session.begin_deal()
            assert session.line().steps[: shown["step"]] == line.steps[: shown["step"]]
            assert step["text"] in [option["text"] for option in shown["next"]]
            shown = answer(tab, "study", text=shown["query"], play=step["text"])
        assert Line.parse(shown["text"]).steps == line.steps


def test_playing_a_position_out_keeps_what_was_known_and_saves_nothing():
    tab = Tab(PlayoutPage)
    tab.send("play_out", text="hand 5 / up 9 / rival 2 / known 2 3")
    assert tab.state["hint"]["rival_five"] == 1
    tab.send("play", kind="call")
    assert tab.state["table"]["outcome"]["points"] == [5, 0]
    assert tab.page.matches(True) == tab.page.matches(False) == []


def test_a_line_is_played_out_with_its_history_and_a_hand_from_his_range():
    line = Line.parse(EXAMPLE)
    sessions = [PlayoutSession(line) for _ in range(20)]
    assert all(Line.of(session.view) == line for session in sessions)
    assert sum(session.match.deal.hands[1][0].rank == 5 for session in sessions) >= 12


def test_a_play_out_outlasts_a_reload_and_goes_back_as_a_variation():
    tab = Tab(PlayoutPage)
    tab.send("play_out", text=at_step(5))
    tab.send("play", kind="pass")
    tab.send("play", kind="done")
    again = Tab(PlayoutPage, tab.token)
    again.send("play_out", text=at_step(5), resume=True)
    assert again.state["table"]["position"] == tab.state["table"]["position"]
    study = Study.read(again.send("study", text=at_step(5))["value"])
    assert (str(study.lines[0]), study.branch, study.step) == (EXAMPLE, 1, 5)
    assert "he discards 8, I pass / up" in str(study.line)


def test_a_finished_deal_is_not_played_out():
    refusal = Tab(PlayoutPage).send("play_out", text=f"{EXAMPLE}, I pass / up 1: he calls")
    assert refusal["text"] == "The deal is over."


def test_no_change_makes_the_board_fail():
    rng = random.Random(27)
    tab = Tab(AnalysisPage)
    values = [None, "", "x", "line=", "position=?", "I pass", "I win", "delete", EXAMPLE]
    values += [[0, 0], [0, -1], [1, 1], [0], 10**20, at_step(0), "hand 1 / up 2"]
    for _ in range(150):
        body = {
            "text": rng.choice(values),
            rng.choice(["go", "play", "typed", "edit"]): rng.choice(values),
        }
        assert tab.send("study", **body).get("code") != "fault", body


def test_every_text_that_the_boards_scripts_name_exists():
    scripts = (ASSETS / "coach/analysis").glob("*.js")
    source = "".join(path.read_text(encoding="utf-8") for path in scripts)
    keys = [key for domain in AnalysisPage.domains for key in catalogue(domain, "en")]
    assert len(keys) == len(set(keys))
    assert {*re.findall(r'\bt\("([^"]+)"', source)} <= set(keys)
