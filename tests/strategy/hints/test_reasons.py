"""Reasons, replies, his hands and tricks."""

import pickle
from collections import Counter
from itertools import islice

import pytest

import cinco
from cinco.coach.mistakes import Evaluation, distinct
from cinco.core.texts import LANGUAGES, catalogue
from cinco.strategy.hints import ranking
from cinco.strategy.hints.reasons import Motive
from tests.strategy.hints.claims import CLAIMS, Case, is_true
from tests.strategy.playthrough import decisions

# What stands around a reason.
FRAMES = ("nth.", "points", "share", "other_rules", "move.", "verdict.", "score.", "report.", "mix")
SOURCES = [
    (("cuervo", "cuervo"), cinco.Rules(), 1),
    (("novice", "cuervo"), cinco.Rules(), 1),
    (("random", "hoarder"), cinco.Rules(), 3),
    (("cuervo", "greedy"), cinco.Rules("at_once"), 1),
    (("cuervo", "random"), cinco.Rules(mode="standard"), 2),
    (("cuervo", "cuervo"), cinco.Rules(mode="challenge", characters=("magpie", "fox")), 2),
]


def hinted(text, **options):
    return cinco.hint(cinco.Position.parse(text).view(), **options)


def valued(hint, name):
    return next(move for move in hint.actions if str(move.action).startswith(name))


@pytest.mark.parametrize("count", [40, pytest.param(400, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("names", "rules", "every"), SOURCES)
def test_every_claim_of_every_reason_is_true(names, rules, every, count):
    told = set()
    count //= 3 if rules.mode != "traditional" else 1
    for deal, view in islice(decisions(names, 10**6, rules), 0, count * every, every):
        hint = cinco.hint(view)
        explanation, first = hint.explanation, hint.actions[0]
        foil = next((m for m in hint.actions if not explanation.is_level(m.action)), None)
        for move in distinct(hint):
            if explanation.is_level(move.action):
                reason = explanation.merit(move.action)
                case = Case(deal, hint, move, foil or hint.actions[-1])
            else:
                reason = explanation.fault(move.action)
                case = Case(deal, hint, move, first)
            assert reason.key.startswith("not.") != explanation.is_level(move.action)
            assert is_true(reason, case), (reason, view, move.action, case.other.action)
            assert all("{" not in hint.why(language, move.action) for language in LANGUAGES)
            told.add(reason.key)
    assert len(told) > 10


def test_every_sentence_has_its_claim():
    keys = {key for key in catalogue("hints", "en") if not key.startswith((*FRAMES, "rule"))}
    variants = {key + ending for key in CLAIMS for ending in (".one", ".five", ".five.one")}
    assert keys - variants - set(CLAIMS) == set() and set(CLAIMS) <= keys
    assert all(f"theme.{motive}" in catalogue("coach", "es") for motive in Motive)


def test_no_motive_covers_35_percent_of_first_moves():
    views = [view for _, view in decisions(("cuervo", "cuervo"), 40)]
    motives = Counter(cinco.hint(view).actions[0].motive for view in views)
    assert len(motives) >= 10 and max(motives.values()) < 0.35 * len(views)


@pytest.mark.parametrize(
    ("text", "move", "motive", "sentence"),
    [
        ("hand 2 7 9 / up 3", "replace", "build", "The 3 gives you 2 + 3, which makes 5"),
        ("hand 5 9 / up 7 / last pass steal", "discard 9", "safe_five", "He has just stolen"),
        ("hand 8 9 / up 7 / rival 2 / known 2 3", "steal", "break", "He holds 5"),
        ("hand 9 8 / up 7 / rival 1 / empties 0 2", "steal", "race", "Taking his last card"),
    ],
)
def test_the_reason_is_the_cause(text, move, motive, sentence):
    hint = hinted(text)
    assert str(hint.actions[0].action).startswith(move) and hint.actions[0].motive == motive
    assert hint.why().startswith(sentence)


def test_outs_leave_out_the_cards_that_were_seen():
    hint = hinted("hand 2 9 / up 7 / rival 3 / known 12 / discards 3 / last discard steal")
    reason = hint.explanation.merit(valued(hint, "replace 9").action)
    assert (reason.key, reason.facts["outs"], reason.facts["unseen"]) == ("outs.safe", 3, 43)


def test_giving_up_the_five_is_never_called_waiting():
    deal = cinco.Deal.arrange(hands=([5, 10], [7, 8, 9]), centre=(11, 11, 12), starter=0)
    hint = cinco.hint(deal.view(0))
    assert "Soltás tu 5, la única carta" in hint.why("es", valued(hint, "discard 5").action)


def test_a_centre_about_to_be_reshuffled_denies_him_nothing():
    for place, denies in (("", True), (" / second", False)):
        hint = hinted(f"hand 4 9 12 / up 2{place}")
        assert any("he takes it" in hint.why(action=m.action) for m in hint.actions) == denies


def test_any_legal_move_can_be_asked_about_and_no_other():
    hint = hinted("hand 9 / up 7 / empties 2 0")
    assert hint.why("en", valued(hint, "discard").action).endswith("and you lose the deal.")
    assert hint.why("es", action=hint.actions[0].action) == hint.why("es")
    for wrong in (cinco.Action("call"), "draw", [], 3):
        with pytest.raises(ValueError, match="not legal"):
            hint.why(action=wrong)


@pytest.mark.parametrize(("names", "rules", "every"), SOURCES)
def test_replies_and_hands_are_chances_of_what_can_happen(names, rules, every):
    for deal, view in islice(decisions(names, 50, rules), 0, 40 * every, every):
        hint = cinco.hint(view)
        chances = [chance for _, chance in hint.rival_hands]
        assert sum(chances) == pytest.approx(1) and chances == sorted(chances, reverse=True)
        assert {len(ranks) for ranks, _ in hint.rival_hands} == {view.rival_cards}
        fives = sum(chance for ranks, chance in hint.rival_hands if sum(ranks) == 5)
        assert fives == pytest.approx(hint.rival_five)
        for move in distinct(hint):
            after = pickle.loads(pickle.dumps(deal))
            after.play(move.action)
            assert sum(move.reply.values()) == pytest.approx(0 if after.outcome else 1)
            if rules.mode == "traditional" and after.to_move == 1 - view.seat:
                assert view.last_actions[1 - view.seat] not in move.reply


def test_a_known_five_is_called_and_an_empty_hand_refilled():
    assert valued(hinted("hand 8 9 / up 7 / rival 1 / known 5"), "pass").reply["call"] > 0.99
    assert valued(hinted("hand 8 9 / up 7 / rival 1"), "steal").reply == {"refill": 1}
    assert hinted("hand 8 9 / up 7 / rival 2 / known 3 11").rival_hands == (((3, 6), 1.0),)


def test_a_hint_is_still_a_plain_value():
    hint = hinted("hand 2 9 / up 4")
    assert len(hint.actions[0]) == 11 and hint.actions[0].reply
    copy = pickle.loads(pickle.dumps(hint))
    assert copy == hint and copy.why() == hint.why()


def test_a_mix_is_told_in_words():
    mixed = 0
    for _, view in decisions(("cuervo", "cuervo"), 5):
        hint = cinco.hint(view)
        remark = hint.remarks().get("mix")
        mixed += bool(remark)
        assert not remark or (max(m.mix for m in hint.actions) <= 0.8 and "0%)" in remark)
    assert mixed > 5


def test_a_trick_is_labelled_never_starred_and_never_a_mistake(monkeypatch):
    """The move with most points is taken for a trick, since real ones come and go with training."""

    def the_richest(estimates, *_):
        return estimates.values == estimates.values.max()

    monkeypatch.setattr(ranking, "tricks_among", the_richest)
    evaluation = Evaluation(cinco.Position.parse("hand 2 7 9 / up 3").view())
    hint = evaluation.quick
    star = hint.actions[0]
    trick = next(move for move in hint.actions if move.exploits)
    assert not star.exploits and trick.value > star.value
    assert "is a trick" in hint.why(action=trick.action)
    assert "trampita" in hint.remarks("es")["trick"] and trick.action not in hint.explanation.mix
    assert evaluation.verdict(trick.action).cost == 0


def test_without_a_score_only_a_trick_or_a_tie_with_a_sure_win_passes_the_instant_star():
    for _, view in decisions(("novice", "cuervo"), 15):
        star, *others = cinco.hint(view).actions
        allowed = 0.05 if star.error == 0 else 0
        assert all(move.value <= star.value + allowed or move.exploits for move in others)


def test_a_five_that_he_was_seen_to_take_is_no_matter_of_chance():
    hint = hinted("hand 8 9 / up 7 / rival 2 / known 5 11")
    merit = hint.explanation.merit(cinco.Action("steal"))
    assert "holds" not in merit.facts
    assert all("of his cards is a 5 in" not in hint.why(action=m.action) for m in hint.actions)


@pytest.mark.parametrize(
    ("text", "move", "words"),
    [
        ("hand 5 9 / up 7 / rival 3 / empties 2 0", "discard 9", "your third empty hand"),
        ("hand 3 9 / up 3 / rival 3", "replace 3", "one 3 for another changes nothing"),
        ("hand 1 4 / up 7", "draw", "past 5, and you can no longer call"),
        ("hand 8 9 / up 7 / rival 2 / known 2 3", "pass", "his 5 whole, and he calls it"),
        ("hand 5 9 / up 7 / last pass steal", "draw", "the one turn on which he cannot steal"),
    ],
)
def test_a_why_not_says_what_goes_wrong_after_that_move(text, move, words):
    hint = hinted(text)
    moves = [m.action for m in hint.actions if str(m.action).startswith(move)]
    action = next(each for each in moves if each.slot in (None, 1))
    best = next(m.action for m in hint.actions if m.action != action)
    assert words in hint.explanation.contrast("en", action, best, action)


def test_a_sure_gain_is_no_trick():
    for text in (
        "hand 5 9 / up 7 / last pass steal",
        "hand 5 / up 7",
        "hand 1 4 9 / up 2 / rival 0",
    ):
        assert not hinted(text).actions[0].exploits
