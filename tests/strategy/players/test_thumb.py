"""The rules of thumb: as they are told, as they are played, and as they are derived."""

import re
import shutil
from itertools import combinations, islice

import numpy as np
import pytest

import cinco
from cinco.core.tables import TableError, save_table, tables_folder
from cinco.core.texts import LANGUAGES
from cinco.game.actions import action_of
from cinco.stats.advice import rules_of_thumb
from cinco.strategy.arena.edges import edge
from cinco.strategy.features.choices import act_of, decision_in
from cinco.strategy.players.advice import (
    CONDITIONS,
    LAST_WAYS,
    WAYS,
    Rule,
    measured_rules,
    thumb_table,
)
from cinco.strategy.players.thumb import pack, rule_at
from cinco.training.thumb import Positions, fit
from tests.processes import ROOT
from tests.strategy.playthrough import BOTH_RULES, decisions, printed


def makings(ranks):
    subsets = (s for n in range(1, 6) for s in combinations(sorted(ranks), n) if sum(s) == 5)
    return next(subsets, ())


def spare(ranks):
    rest = list(ranks)
    for rank in makings(ranks):
        rest.remove(rank)
    return max(rest, default=None)


def conditions_in(view, his):
    """As the words have them. Those about what was seen of his hand must at least be true of it."""
    hand, rival = [card.rank for card in view.hand], 1 - view.seat
    last, event = (
        view.last_actions[rival],
        next((e for e in view.history[::-1] if e.seat == rival), None),
    )
    spent = last == "steal" or not his
    exact = {
        "five_card": 5 in hand,
        "no_five_card": 5 not in hand,
        "makings": makings(hand),
        "no_makings": not makings(hand),
        "all_big": min(hand) > 5,
        "some_big": max(hand) > 5,
        "no_big": max(hand) <= 5,
        "below_five": sum(hand) < 5,
        "one_card": len(hand) == 1,
        "two_cards": len(hand) == 2,
        "few_cards": len(hand) <= 2,
        "three_cards": len(hand) >= 3,
        "four_cards": len(hand) >= 4,
        "one_spare": len(hand) > 1 and len(hand) == len(makings(hand)) + 1,
        "stole": view.last_actions[view.seat] == "steal",
        "may_empty": view.empties[view.seat] < 2,
        "steal_spent": spent,
        "steal_free": not spent,
        "he_discarded": last == "discard",
        "he_swapped": last == "replace",
        "he_shed": last in ("discard", "replace"),
        "he_drew": last == "draw",
        "he_passed": last == "pass",
        "he_took_small": last == "replace" and event.slot == 1 and event.got.rank <= 5,
        "he_stole": last == "steal",
        "he_took_face_up": last == "replace" and event.slot == 1,
        "he_swapped_down": last == "replace" and event.slot != 1,
        "he_discarded_small": last == "discard" and event.gave.rank <= 5,
        "he_discarded_big": last == "discard" and event.gave.rank > 5,
        "his_one": len(his) == 1,
        "his_two": len(his) == 2,
        "his_few": len(his) <= 2,
        "his_many": len(his) >= 3,
        "his_last_empty": view.empties[rival] == 2,
        "first": view.seat == view.starter,
        "second": view.seat != view.starter,
    }
    only_if = {
        "cannot_hold": sum(his) != 5,
        "his_five_card": 5 in his,
        "his_small": min(his, default=6) <= 5,
        "his_fit": 5 - sum(hand) in his,
        "he_looks_close": 0 < len(his) <= 2,
        "may_hold": 0 < len(his) <= 5,
    }
    return exact, only_if


def test_each_condition_holds_when_its_words_say():
    met = set()
    for deal, view in islice(decisions(("random", "greedy"), 40), 1500):
        if view.hand:
            d, his = decision_in(view), [card.rank for card in deal.hands[1 - view.seat]]
            holding = {
                c for c in CONDITIONS if rule_at(pack([Rule((c,), LAST_WAYS[0])]), d)[0] == 0
            }
            exact, only_if = conditions_in(view, his)
            assert holding - set(only_if) == {name for name, true in exact.items() if true}
            assert all(only_if[name] for name in holding & set(only_if))
            met |= holding
    assert met == set(CONDITIONS)


def test_each_way_makes_the_move_that_its_words_say():
    met = set()
    for _, view in islice(decisions(("random", "greedy"), 60), 2000):
        hand, up, d = [card.rank for card in view.hand], view.face_up.rank, decision_in(view)
        for way in WAYS if hand else ():
            index, choice = rule_at(pack([Rule((), way)]), d)
            assert index == 0 or way not in LAST_WAYS
            if index:
                continue
            action = action_of(*map(int, act_of(choice, d)))
            gave, kind, face_up = action.card and action.card.rank, action.kind, action.slot == 1
            kept = [c.rank for c in view.hand if c != action.card] + [up] * face_up
            swaps, discards = (
                gave == spare(hand) and kind == k and not face_up for k in ("replace", "discard")
            )
            builds, low = (
                face_up and (up == 5 or (makings(kept) and not makings(hand))),
                face_up and up <= 5 < gave,
            )
            highest = gave == max(hand)
            swaps_highest = highest and kind == "replace" and not face_up
            assert action in view.legal_actions and {
                "take_pair": face_up and 5 - up in hand,
                "take_small_for_highest": face_up and up <= 5 and highest,
                "swap_highest": swaps_highest,
                "swap_big_down": swaps_highest and gave > 5,
                "discard_highest": kind == "discard" and highest,
                "discard_not_last": kind == "discard" and highest and kept,
                "swap_highest_or_pass": swaps_highest or kind == "pass",
                "swap_highest_or_draw": swaps_highest or kind == "draw",
                "pass_or_draw": kind in ("pass", "draw"),
                "make_five": sum(kept) == 5 and (face_up or kind == "discard"),
                "discard_to_five": sum(kept) == 5 and kind == "discard",
                "lone_five": kept == [5],
                "take_makings": builds,
                "take_five": face_up and up == 5,
                "take_small": low,
                "take_useful": builds or low,
                "take_laid": swaps and action.slot == view.history[-1].slot
                if view.history
                else False,
                "swap": swaps,
                "swap_big": low or (swaps and gave > 5),
                "discard": discards and kept,
                "discard_big": discards and kept and gave > 5,
                "discard_last": discards and not kept,
                "discard_or_swap": swaps or (discards and kept),
                "swap_or_discard": swaps or (discards and kept),
                "swap_or_pass": swaps or kind in ("pass", "draw"),
                "swap_or_draw": swaps or kind in ("pass", "draw"),
                "draw_or_pass": kind in ("pass", "draw"),
            }.get(way, kind == way), (way, view, action)
            met.add(way)
    assert met == set(WAYS)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_condition_and_way_has_words(language):
    assert all(Rule((c,), "pass").describe(language).endswith(".") for c in CONDITIONS)
    assert len({Rule((), way).describe(language) for way in WAYS}) == len(WAYS)


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_rule_leans_on_another_or_on_a_word_of_its_own(language):
    said = [Rule((name,), "pass").describe(language) for name in CONDITIONS]
    said += [Rule((), way).describe(language) for way in WAYS]
    leaning = re.compile(r";|spare|makings|low card|sobra|carta baja|^(Otherwise|Si no,)")
    assert [rule for rule in said if leaning.search(rule)] == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("rules", BOTH_RULES)
def test_each_shipped_rule_is_brief(rules, language):
    assert max(len(rule.split()) for rule in rules_of_thumb(rules.call, language)["rule"]) <= 17


def test_a_subject_is_not_said_twice():
    rule = Rule(("he_stole", "his_two"), "draw")
    assert rule.describe("en") == "If he has just stolen and has two cards, draw."
    assert rule.describe("es") == "Si él acaba de robar y tiene dos cartas, tomá carta."


def test_a_list_that_the_last_release_stored_is_told_and_plays_as_it_did():
    tables_folder().mkdir()
    shutil.copy(ROOT / "tests/samples/thumb-1.npz", tables_folder() / "thumb-own_turn.npz")
    assert rules_of_thumb()["rule"][6].startswith("If you have three cards or more, discard, or")
    assert edge("thumb", "cuervo", cinco.Rules(), 40_000, 1).mean == pytest.approx(-0.37, abs=0.04)


@pytest.mark.parametrize("rules", BOTH_RULES)
def test_thumb_loses_less_than_half_of_what_the_novice_does(rules):
    thumb, novice = (edge(name, "cuervo", rules, 60_000, 3) for name in ("thumb", "novice"))
    assert thumb.interval[0] > novice.mean / 2


@pytest.mark.parametrize("rules", BOTH_RULES)
def test_the_frame_says_how_often_each_rule_decides(rules):
    frame, counts = rules_of_thumb(rules.call, "es"), np.zeros(10)
    assert 5 <= len(frame) <= 10 and frame["rule"][0] == "Cantá siempre que puedas."
    assert (frame["lower"] > 0).all()
    listed = pack(each.rule for each in measured_rules(thumb_table(rules.call)))
    for _, view in decisions(("thumb", "cuervo"), 400, rules):
        if view.seat == 0 and len(view.legal_actions) > 1:
            counts[rule_at(listed, decision_in(view))[0]] += 1
    assert counts[: len(frame)] / counts.sum() == pytest.approx(frame["share"].tolist(), abs=0.03)


def test_thumb_plays_in_the_modes_and_needs_no_luck():
    rules = cinco.Rules(mode="standard")
    assert cinco.simulate(200, ("thumb", "random"), rules=rules, seed=1).deals == 200
    for _, view in decisions(("random", "thumb"), 3):
        assert cinco.player("thumb", 1).choose(view) == cinco.player("Thumb", 2).choose(view)


def test_a_hint_names_the_rule_only_where_it_gives_the_first_move():
    named = 0
    for _, view in decisions(("cuervo", "cuervo"), 8):
        hint, move = cinco.hint(view), cinco.player("thumb").choose(view)
        if rule := hint.remarks().get("rule"):
            named += 1
            assert move.kind == hint.actions[0].action.kind
            assert rule.partition(": ")[2] in set(rules_of_thumb()["rule"])
    assert named > 30


def test_the_search_finds_a_rule_that_was_planted():
    generator = np.random.default_rng(1)
    holds = generator.random((4000, len(CONDITIONS))) < 0.5
    points = np.full((4000, len(WAYS)), -1, np.float32)
    points[:, WAYS.index("call")], points[:, WAYS.index(LAST_WAYS[1])] = np.nan, 0
    both = holds[:, CONDITIONS.index("all_big")] & holds[:, CONDITIONS.index("his_two")]
    points[both, WAYS.index("steal")] = 1
    found = fit(Positions(holds, points), [Rule((), "call"), Rule((), LAST_WAYS[0])])
    assert found[1:] == [Rule(("all_big", "his_two"), "steal"), Rule((), LAST_WAYS[1])]


@pytest.mark.slow
def test_rules_that_a_user_derives_are_the_ones_used():
    printed("tables", "--only", "thumb", "--call", "own_turn", "--deals", "8000")
    assert rules_of_thumb()["samples"].sum() < 100_000
    assert edge("thumb", "cuervo", cinco.Rules(), 20_000, 1).mean > -0.7


def test_a_table_with_an_unknown_rule_is_refused():
    arrays = {name: [1] for name in ("share", "cost", "error", "samples")}
    save_table(
        "thumb-own_turn", arrays, seed=1, rules="", command="", samples=1, list=[[[], "fly"]]
    )
    with pytest.raises(TableError, match="not laid out"):
        rules_of_thumb()
