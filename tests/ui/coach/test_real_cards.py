"""Deals played with real cards: taken in, kept, reviewed and copied out."""

import json
import re
from pathlib import Path

import pytest

import cinco
from cinco.coach.progress import Progress
from cinco.coach.review import moments
from cinco.core.texts import catalogue
from cinco.game.transcript import Transcript
from cinco.ui.board.lobby import LobbyPage
from cinco.ui.coach.questions import serialise_own_mistake
from cinco.ui.coach.review import ReviewPage
from cinco.ui.pronouns import reword_for_a_friend
from tests.cli.test_coach import run
from tests.coaching import answer, blundered, saved
from tests.tabs import Tab

FILE = Path(__file__).parents[2] / "samples" / "lines-1.txt"
TEXT = FILE.read_text(encoding="utf-8")
UNCALLED = {"deal": 0, "move": 6}  # where a lone 5 draws a card


def paste(tab, text):
    return tab.upload(text.encode())


@pytest.fixture
def lobby():
    tab = Tab(LobbyPage)
    assert paste(tab, TEXT)["value"] == "import.done"
    return tab


def test_pasted_lines_are_kept_once_exported_and_not_played_on(lobby):
    assert paste(lobby, TEXT.upper().replace("\n", "\r\n"))["value"] == "import.already"
    [listed] = lobby.send("history")["value"]["matches"]
    assert (listed["told"], listed["score"], listed["deals"]) == (True, [2, 5], 3)
    exported = lobby.send("export", match=listed["id"])["value"]
    assert exported["name"].endswith(".txt") and exported["text"] == str(Transcript.parse(TEXT))
    assert lobby.send("resume", match=listed["id"])["code"] == "lines.not_playable"


def test_only_my_moves_are_judged_and_they_count_towards_my_progress(lobby):
    tab = Tab(ReviewPage, lobby.token)
    review = answer(tab, "review")
    assert review["told"] and review["winner"] is None and review["ledger"]["gifts"] == 0
    motives = {(each["deal"], each["move"]): each["motive"] for each in review["mistakes"]}
    assert (motives[0, UNCALLED["move"]], motives[1, 7]) == ("call", "break")
    [tally] = Progress(tab.page.owner).tallies().values()
    assert (tally.decisions, len(tally.mistakes)) == (11, review["mistake_count"])

    replays = [answer(tab, "replay", match=review["match"], deal=deal) for deal in range(3)]
    assert [len(replay["frames"]) for replay in replays] == list(map(len, review["chances"]))
    *frames, last = replays[1]["frames"]
    assert not any(frame["cost"] for frame in frames if frame["move"]["seat"])
    assert frames[0]["position"]["rival"] == [None] * 3
    assert [card.split("-")[0] for card in last["position"]["rival"]] == ["5"]
    assert replays[2]["frames"][-1]["position"]["centre"] == [None] * 3

    study = answer(tab, "study", match=review["match"], **UNCALLED)
    assert study["actions"][0]["kind"] == "call"
    assert not re.search(r"\b(he|him|his|él)\b", json.dumps(study, ensure_ascii=False), re.I)
    puzzle = serialise_own_mistake(Transcript.parse(TEXT), 0, **UNCALLED)
    assert len(puzzle["history"]) == UNCALLED["move"] and puzzle["line"].endswith("up 2:")


def test_each_move_of_a_review_has_its_place_in_a_line_and_the_game_is_copied_out():
    match = blundered()
    owner, id = saved(match)
    tab = Tab(ReviewPage, owner.token)
    replay = answer(tab, "replay", match=id, deal=0)
    line = cinco.Line.parse(replay["line"])
    for frame in replay["frames"][:-1]:
        step = line.steps[frame["step"]]
        assert (step.seat, step.kind) == (frame["move"]["seat"], frame["move"]["kind"])
    assert answer(tab, "lines", match=id)["text"] == str(Transcript.of(match, 0))


@pytest.mark.parametrize(
    ("rules", "seat"),
    [
        (cinco.Rules(), 1),
        pytest.param(cinco.Rules("at_once"), 0, marks=pytest.mark.slow),
        pytest.param(cinco.Rules(deck=40), 0, marks=pytest.mark.slow),
    ],
)
def test_what_is_copied_out_gets_the_same_verdicts(rules, seat, tmp_path):
    match = cinco.Match(rules=rules, seed=5)
    novice = cinco.player("novice", 2)
    for _ in range(24):
        if match.to_move is None:
            match.next_deal()
        match.play(novice.choose(match.view(match.to_move)))
    match.resign(0)
    record = tmp_path / "match.json"
    record.write_text(match.to_json(), encoding="utf-8")
    lines = tmp_path / "deals.txt"
    lines.write_text(run("review", record, "--lines", "--seat", seat), encoding="utf-8")

    of_record = json.loads(run("review", record, "--json", "--seat", seat))
    of_lines = json.loads(run("review", lines, "--json"))
    assert of_record["mistakes"]
    for name in ("mistakes", "decisions", "losses", "margin"):
        assert of_lines[name] == of_record[name]


def test_the_command_line_reviews_a_file_and_keeps_it_once():
    told = run("review", FILE, "--moves", "--top", 2)
    assert "The lines stop at 2 to 5." in told and "Rival's mistakes" not in told
    assert "? ? ?" in told and ". Deal 1, move 7: I draw 12 (blunder" in told
    with pytest.raises(ValueError, match="no other --seat"):
        run("review", FILE, "--seat", 1)
    run("matches", "import", FILE)
    assert "already" in run("matches", "import", FILE)
    [kept] = json.loads(run("matches", "list", "--json"))
    assert (kept["mode"], kept["points"], kept["rival_points"]) == ("lines", 2, 5)
    assert run("matches", "export", kept["id"]) == str(Transcript.parse(TEXT))


def test_a_card_called_six_plus_is_played_as_a_big_one():
    game = Transcript.parse("deal 2 6+ 6+ / up 7: I discard 6+, he draws / up 3: I swap 11")
    actions = [moment.grounds()[1] for moment in moments(game, 0) if moment.seat == 0]
    assert [action.kind for action in actions] == ["discard", "replace"]
    assert all(action.card.rank > 5 for action in actions)


def test_no_reason_takes_a_friend_for_a_man():
    english = reword_for_a_friend({"en": dict(catalogue("hints", "en"))})["en"]
    spanish = reword_for_a_friend({"es": dict(catalogue("hints", "es"))})["es"]
    assert not [text for text in english.values() if re.search(r"\b(he|him|his)\b", text, re.I)]
    assert not [text for text in english.values() if re.search(r"they (is|has|\w+s)\b", text)]
    of_a_person = r"(?<!con )(?<!sin )\bél\b"
    assert not [text for text in spanish.values() if re.search(of_a_person, text, re.I)]
    assert spanish["shed.big"] == catalogue("hints", "es")["shed.big"]  # "sin él" is of a card
