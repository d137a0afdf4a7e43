import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cinco import Action, Match
from cinco.game.records import MAX_RECORD_BYTES
from tests.fuzzing import json_values, mutated
from tests.matches import CALL_RULES, played, stalling

SAMPLE = (Path(__file__).parent.parent / "samples" / "match-1.json").read_text(encoding="utf-8")
quick = settings(max_examples=250)


def edited(**changes):
    return json.dumps({**json.loads(SAMPLE), **changes})


@pytest.mark.parametrize("rules", CALL_RULES)
def test_a_record_replays_every_card_and_action(rules):
    match = played(Match(rules=rules, seed=9, details={"rival": "<b>ñ</b>"}))
    read = Match.from_json(match.to_json())
    assert (read.score, read.winner, read.details) == (match.score, match.winner, match.details)
    assert [d.view(0) for d in read.open_deals] == [d.view(0) for d in match.open_deals]
    assert read.to_json() == match.to_json()


def test_the_sample_of_version_1_opens():
    match = Match.from_json(SAMPLE)
    assert match.over and list(match.score) == json.loads(SAMPLE)["score"]
    assert match.to_json() == SAMPLE


def test_an_unfinished_record_holds_neither_the_seed_nor_the_deal_in_play():
    seed = 123456789012345
    match = played(Match(seed=seed), most=400)
    assert match.phase in ("acting", "acted") and match.outcomes
    record = match.to_json()
    assert str(seed) not in record and len(json.loads(record)["deals"]) == len(match.outcomes)
    assert Match(seed=1).to_json() == Match(seed=2).to_json()

    copies = [Match.from_json(record) for _ in range(2)]
    for copy in copies:
        assert copy.score == match.score
        copy.next_deal()
    assert len({copy.deal.opening for copy in (match, *copies)}) == 3


def test_a_disqualification_is_recorded_with_its_broken_deal():
    match = played(Match(seed=1), most=5)
    match.disqualify(1)
    read = Match.from_json(match.to_json())
    assert (read.winner, read.finish, read.open_hands) == (0, "time", match.deal.hands)


def test_a_deal_of_a_thousand_turns_is_recorded():
    match = Match(seed=1)
    while match.to_move is not None:
        match.play(stalling(match))
    assert Match.from_json(match.to_json()).outcomes[0].ending == "capped"


@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.upper()
        .replace('"TUTORIAL"', '"tutorial"')
        .replace("MODE", "mode")
        .replace('"RIVAL": "CUERVO"', '"rival": "cuervo"'),
        SAMPLE.replace("12 de ", " Rey  ").replace('"target": 15', '"target": 15.0'),
    ],
    ids=["bom", "utf-16", "crlf", "capitals", "typed"],
)
def test_a_record_reads_however_it_was_saved(saved):
    assert Match.from_json(saved).to_json() == SAMPLE


def unfinished():
    record = json.loads(SAMPLE)
    first = record["deals"][0]
    return edited(deals=[{"opening": first["opening"], "moves": first["moves"][:1]}])


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("", "is empty"),
        (SAMPLE[:200], "not valid JSON.*line"),
        ("[]", "not a record"),
        ("[" * 100_000, "nested deeper"),
        (" " * (MAX_RECORD_BYTES + 1), "larger than the limit"),
        ('{"a": 1, "a": 2}', "field twice"),
        ('{"a": NaN}', "out of range"),
        ('"\\ud800"', "half of a Unicode"),
        (edited(version=3), "Upgrade Cinco"),
        (edited(seed=1), "Unknown field 'seed'"),
        (edited(score=[99, 0]), r"'score' says \[99, 0\]"),
        (edited(target=45), "'finish' says 'points'"),
        (edited(deals=json.loads(SAMPLE)["deals"] * 2), "match was over"),
        (SAMPLE.replace(" de oros", " de hearts"), "Deal 1.*Unknown suit 'hearts'"),
        (SAMPLE.replace('"call"}', '"refill"}', 1), "Deal 1: move .*Only an empty hand"),
        (unfinished(), "last deal is unfinished"),
        (None, "must be text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_record_is_refused_with_its_cause(record, cause):
    with pytest.raises(ValueError, match=cause):
        Match.from_json(record)


@quick
@given(
    st.one_of(mutated(json.loads(SAMPLE)).map(json.dumps), json_values.map(json.dumps), st.binary())
)
def test_any_record_is_refused_or_read_rightly(record):
    try:
        match = Match.from_json(record)
    except ValueError:
        return
    assert Match.from_json(match.to_json()).to_json() == match.to_json()
    assert Match.restore(match.header(), match.journal).score == match.score
    assert match.over or match.phase == "deal_over" or Action("draw") in match.legal_actions
