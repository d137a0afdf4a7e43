"""Deck files and records."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from cinco.core.errors import InputError
from cinco.cousins import Rules, dumps, load_deck, loads
from cinco.cousins.game.deckfile import parse_deck, read_deck
from tests.cousins.playing import finished, mover, positions
from tests.fuzzing import mutated, spliced

SAMPLES = Path(__file__).parent.parent / "samples"
TEXT = (SAMPLES / "cousins-deck-1.toml").read_text(encoding="utf-8")
RECORD = (SAMPLES / "cousins-record-1.json").read_text(encoding="utf-8")
QUICK = settings(max_examples=80)
VALUES = some.recursive(
    some.none() | some.booleans() | some.integers() | some.text(max_size=8),
    lambda inner: some.lists(inner, max_size=3) | some.dictionaries(some.text(max_size=4), inner),
    max_leaves=5,
)


def test_the_shipped_deck_has_two_or_three_battles_in_each_region():
    deck = load_deck()
    assert (len(deck.battles), len(deck.events), len(deck.changes)) == (7, 10, 6)
    regions = [battle.region for battle in deck.battles]
    assert sorted(map(regions.count, set(regions))) == [2, 2, 3]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace(" = ", " =\xa0").encode(),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace('region = "south"', 'Region = " South "').encode(),
        TEXT.replace("any_region", "Any Region").replace("points = 2", 'points = "2"').encode(),
        TEXT.replace("1461-03-29", '"1461-03-29"').replace("ñ", "n\u0303").encode(),
    ],
    ids=range(8),
)
def test_a_deck_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "deck.toml").write_bytes(saved)
    assert load_deck(tmp_path / "deck.toml") == parse_deck(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"south"', '"wales"', "[[battle]] 1 (St Albans): field 'region': Unknown region 'wales'"),
        ("points = 3", "points = 4", "[[battle]] 5 (Towton): field 'points'"),
        ("points = 3", "pionts = 3", "[[battle]] 5 (Towton): Unknown field 'pionts'"),
        ("date = 1460-12-30", "", "[[battle]] 3 (Wakefield): field 'date': It is missing"),
        ("1461-03-29", "1461", "Towton and Mortimer's Cross: field 'date'"),
        (
            'to = "north"',
            'to = "york"',
            "[[event]] 1 (Border Wardens): field 'main': entry 1: field 'to'",
        ),
        ("any = 1", "any = 6", "[[event]] 1 (Border Wardens): field 'rounds': field 'any'"),
        ('2, from = "supply", to = "field"', '2, from = "supply", to = "north"', "French cubes"),
        ('"Barnet"', '"towton"', "field 'name': Two cards"),
        ('forbid = "move"', 'forbid = "recruit"', "[[change]] 1 (Bitter Winter): field 'forbid'"),
        ("format = 1", "format = 2", "format 2"),
        ("[[battle]]", "[[battle]", "not valid TOML"),
    ],
)
def test_a_mistake_names_the_card_and_the_field(old, new, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        parse_deck(TEXT.replace(old, new, 1))


@pytest.mark.parametrize("saved", [TEXT.encode("cp1252"), TEXT.encode() + b"# \xf1"], ids=range(2))
def test_a_byte_that_is_not_utf_8_is_refused_with_its_line(saved):
    line = next(
        n for n, row in enumerate(saved.split(b"\n"), 1) if "\ufffd" in row.decode(errors="replace")
    )
    with pytest.raises(ValueError, match=f"Line {line} is not UTF-8"):
        read_deck(saved)


def test_a_card_with_any_name_can_be_played():
    deck = parse_deck(TEXT.replace('"Barnet"', '"Bärnet™ [ß]"'))
    assert deck.battles[5].id == "barnettm-ß"
    assert loads(dumps(finished(1, Rules(deck=deck)))).outcome


def test_limits_and_counts(tmp_path):
    (tmp_path / "big.toml").write_text(TEXT + "#" * 64_000, encoding="utf-8")
    with pytest.raises(ValueError, match=r"big\.toml: .* 64,000 bytes"):
        load_deck(tmp_path / "big.toml")
    with pytest.raises(ValueError, match=r"needs 7 \[\[battle\]\] cards; this one has 0"):
        parse_deck("")
    with pytest.raises(ValueError, match="Times of Change needs"):
        Rules(True, deck=parse_deck(TEXT.partition("[[change]]")[0]))


@QUICK
@given(some.data())
def test_a_mangled_deck_is_refused_or_packs(data):
    spot = data.draw(some.sampled_from(list(re.finditer(r'= ("[^"]*"|[-\d]+|\{.*\})', TEXT))))
    odd = ["[]", "{}", "1.5", "true", "-1", '""', "[[1]]", "12:00:00", '"1461-13-01"', "nan"]
    value = data.draw(some.sampled_from(odd) | VALUES.map(json.dumps))
    with suppress(ValueError):
        deck = parse_deck(f"{TEXT[: spot.start()]}= {value}{TEXT[spot.end() :]}")
        assert Rules(True, deck=deck).boxes["points"].max() <= 3


@settings(max_examples=200)
@given(spliced(TEXT.encode()) | some.binary() | some.binary().map(b"\xff\xfe".__add__))
def test_any_bytes_are_refused_or_are_a_deck(data):
    try:
        deck = read_deck(data)
    except ValueError as error:
        assert type(error) is InputError and str(error).endswith(".")
    else:
        assert parse_deck(deck.text) == deck and Rules(deck=deck).boxes["points"].max() <= 3


def test_a_record_replays_whatever_the_seed():
    game = finished(2, Rules(True, "lenient"))
    again = loads(dumps(game), seed=99)
    assert [again.view(h) for h in ("york", "lancaster")] == [
        game.view(h) for h in ("york", "lancaster")
    ]


def test_an_unfinished_record_resumes_where_it_was():
    for game in positions(3):
        if len(game.moves) % 25 == 1:
            assert mover(loads(dumps(game))) == mover(game)


def test_the_sample_record_still_opens():
    game = loads(RECORD)
    assert game.outcome == ("york", "more_battles") and game.rules.deck == parse_deck(TEXT)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "format 3"),
        ({"game": "cinco"}, "not a record"),
        ({"opening": [0] * 13}, "first deal"),
        ({"moves": [["keep", []]]}, "Move 1"),
        ({"moves": [[json.loads(RECORD)["moves"][0][0], [3]]]}, "cannot have followed"),
    ],
)
def test_a_false_record_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        loads(json.dumps(json.loads(RECORD) | change))


@QUICK
@given(some.sampled_from(sorted(json.loads(RECORD))), VALUES)
def test_a_mangled_record_is_refused_or_is_a_game(key, value):
    with suppress(ValueError):
        assert loads(json.dumps(json.loads(RECORD) | {key: value})).view("york").round >= 1


@settings(max_examples=60)
@given(mutated(json.loads(RECORD)["moves"]))
def test_mangled_moves_are_refused_or_replayed_as_written(moves):
    try:
        game = loads(json.dumps(json.loads(RECORD) | {"moves": moves}))
    except ValueError:
        return
    assert json.loads(dumps(game))["moves"] == moves
