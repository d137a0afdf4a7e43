"""Games written down as lines."""

import json
import random
from pathlib import Path

import pytest

from cinco import Match, Rules
from cinco.core.errors import InputError, NewerFormat
from cinco.core.texts import render
from cinco.game import transcript
from cinco.game.transcript import Transcript
from tests.matches import played

SAMPLES = Path(__file__).parents[1] / "samples"
TEXT = (SAMPLES / "lines-1.txt").read_text(encoding="utf-8")
I_CALL = "deal 1 4 9 / up 7: I discard 9, he draws / up 2: I call"
SHORT = "deal 2 5 10 / up 2: he swaps 11"


def test_several_deals_are_a_game_with_its_running_score():
    game = Transcript.parse(TEXT)
    assert [line.score for line in game.lines] == [(0, 0), (2, 0), (2, 5)]
    assert (game.score, game.winner, game.is_one_deal) == ((2, 5), None, False)
    assert Transcript.parse(str(game)) == game


def test_a_deal_on_its_own_has_no_game_at_stake_unless_it_gives_a_score():
    alone = Transcript.parse(I_CALL)
    assert (alone.lines[0].score, alone.score, alone.winner) == (None, (2, 0), 0)
    assert Transcript.parse(f"score 3 4 / {I_CALL}").winner is None
    assert Transcript.parse(f"score 13 4 / {I_CALL}").winner == 0


def test_the_first_lines_rules_and_target_hold_for_the_rest():
    game = Transcript.parse(f"sum_five 3\nto 45\n{I_CALL}\n{SHORT}\n{SHORT} / score 20 4")
    assert [(line.rules, line.target) for line in game.lines] == [(Rules(sum_five=3), 45)] * 3
    assert [line.score for line in game.lines] == [(0, 0), (3, 0), (20, 4)]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-16"),
        TEXT.upper().encode(),
        TEXT.replace(" / ", "\n  ").encode(),
        TEXT.replace("deal", "\n# con la abuela\n1. deal").encode(),
        f"Sunday at the club\n\n{TEXT}\x1a".encode(),
    ],
)
def test_a_file_is_read_as_people_save_it(saved):
    assert transcript.from_json(saved) == Transcript.parse(TEXT)


@pytest.mark.parametrize(
    ("text", "english", "spanish"),
    [
        ("Dear Ana\n# nothing", "neither the record", "no es el registro"),
        (f"{SHORT}\n\n{SHORT}, I discard 3", "Line 3: Round 1", "Renglón 3: Ronda 1"),
        ("up 7: he discards 9", "names your cards", "tus cartas"),
        (f"{I_CALL} / score 14 0\n{SHORT}", "Line 2: The game was over at 16 to 0", "16 a 0"),
        (f"{I_CALL}\n{SHORT} / score 0 2", "make the score 2 to 0", "2 a 0"),
        (f"{I_CALL}\n{SHORT} / deck 40", "rules cannot change", "no pueden cambiar"),
        (f"{SHORT}\n" * 501, "at most 500 deals", "500 partidas"),
        (" " * 2_000_001, "larger than the limit", "límite"),
    ],
    ids=lambda value: value[:20],
)
def test_a_text_is_refused_with_its_line_and_cause(text, english, spanish):
    with pytest.raises(InputError, match=english) as refusal:
        Transcript.parse(text)
    assert spanish in render(refusal.value, "es")


@pytest.mark.parametrize("rules", [Rules(), Rules("at_once"), Rules(deck=40, hand_size=4)])
def test_a_match_is_copied_out_with_its_score_from_either_seat(rules):
    match = played(Match(rules=rules, seed=3))
    for seat in (0, 1):
        copied = Transcript.of(match, seat)
        assert Transcript.parse(str(copied)) == copied
        assert copied.score == (match.score[seat], match.score[1 - seat])
        assert copied.winner == (0 if match.winner == seat else 1)


def test_a_match_given_up_before_any_move_is_copied_out():
    match = Match(seed=1)
    match.resign(1)
    copied = Transcript.of(match, 0)
    assert Transcript.parse(str(copied)) == copied and not copied.lines[0].moves


def test_a_match_with_extras_is_not_copied_out():
    with pytest.raises(InputError, match="traditional"):
        Transcript.of(Match(rules=Rules(mode="standard"), seed=1), 0)


def test_the_stored_form_is_read_and_a_newer_one_is_refused():
    stored = json.loads((SAMPLES / "lines-1.json").read_text(encoding="utf-8"))
    game = transcript.restore(stored["header"], stored["journal"])
    assert game == Transcript.parse(f"{I_CALL}\n{SHORT}")
    assert {"header": game.header(), "journal": game.journal} == stored
    with pytest.raises(NewerFormat):
        transcript.restore({"lines": 2}, stored["journal"])


def test_a_seeded_fuzz_is_read_or_refused_cleanly():
    chance = random.Random(1)
    words = TEXT.replace("\n", " \n ").split(" ")
    strays = [*words, "score", "to 45", "#", "\n", "6+", "hand", "at_once", "\x00", "{x}"]
    read = 0
    for _ in range(200):
        typed = list(words)
        start = chance.randrange(len(typed))
        typed[start : start + chance.randrange(3)] = chance.sample(strays, chance.randrange(3))
        try:
            game = Transcript.parse(" ".join(typed))
        except InputError:
            continue
        read += 1
        assert Transcript.parse(str(game)) == game
    assert 20 < read < 180
