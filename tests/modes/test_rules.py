"""The rules of the modes, what each seat may know, and their records."""

import copy
import json
import pickle
import random
from collections import Counter

import pytest

import cinco
from cinco import Action, Deal, IllegalAction, Match, Rules
from cinco.engine.modes.catalogue import LADDER, POWER_CARDS, QUICK_CARDS, Extra
from cinco.game.cards import DECK
from tests.engine.playing import any_action, kinds, play, played, ranks, result
from tests.modes.playing import CHALLENGE, MODES, STANDARD, holding, use
from tests.processes import ROOT


def test_each_seat_is_dealt_a_quick_card_and_a_power_card_evenly():
    dealt = Counter(Deal(1, number, STANDARD).opening.extras[number % 2] for number in range(3200))
    assert set(dealt) == {(quick, power) for quick in QUICK_CARDS for power in POWER_CARDS}
    assert all(abs(count - 200) < 55 for count in dealt.values())  # four standard errors


def test_extras_leave_the_48_cards_as_they_were_dealt():
    for rules in MODES:
        assert Deal(3, 1, rules).hands == Deal(3, 1).hands
        assert Deal(3, 1, rules).centre == Deal(3, 1).centre


def test_cards_are_hidden_and_characters_are_not():
    assert Deal(1, rules=STANDARD).view(0).rival_extras == (None, None)
    view = Deal(1, rules=Rules(mode="challenge", characters=("Guest", " fox"))).view(0)
    assert (view.extras, view.rival_extras) == (("guest",), ("fox",))
    assert {Deal(1, n, CHALLENGE).view(0).extras[0] for n in range(99)} == set(LADDER)


def test_a_quick_card_comes_before_the_action_and_is_played_once():
    deal = use(holding([1, 9], [2, 7], ["candle", "lantern"], centre=(4, 10, 11)), "candle")
    assert (deal.to_move, ranks(deal.view(0).centre)) == (0, [4, 10, 11])
    with pytest.raises(IllegalAction, match="has played it"):
        use(deal, "candle")
    assert result(play(deal, "replace 9 0", "pass", "call")) == ((2, 0), "sum_five")


def test_the_encore_lifts_the_ban_on_repeating():
    deal = holding([1, 9], [2, 3], ["encore"], last_actions=("steal", None))
    assert "steal" not in kinds(deal)
    assert "steal" in kinds(use(deal, "encore"))


def test_a_guard_foils_one_steal_which_still_counts_as_the_last_action():
    deal = play(use(holding([1, 4, 9], [7, 8], ["padlock"]), "padlock"), "steal")
    assert deal.view(1).history[-1].idle and ranks(deal.hands[0]) == [1, 4, 9]
    assert (deal.view(1).guards, deal.view(1).last_actions[1]) == ((0, 0), "steal")


@pytest.mark.parametrize(
    ("deal", "action", "cause"),
    [
        (lambda: Deal(1), Action("use", extra="swap"), "no extras"),
        (lambda: holding([1], [2], ["swap"]), Action("choose"), "No extra awaits"),
        (lambda: holding([1], [], ["swap"]), Action("use", extra="swap"), "rival has no card"),
        (lambda: holding([1, 2], [3], ["shears"]), Action("use", extra="shears"), "leave a card"),
        (lambda: holding([], [3], ["broom"]), Action("use", extra="broom"), "must refill"),
        (lambda: use(holding([1], [3], ["lantern"]), "lantern"), Action("pass"), "awaits a choice"),
        (lambda: use(holding([1], [3], ["fox"]), "fox"), Action("choose"), "needs a card"),
    ],
)
def test_an_illegal_action_names_its_cause_and_changes_nothing(deal, action, cause):
    deal = deal()
    before = deal.view(0), deal.view(1)
    with pytest.raises(IllegalAction, match=cause):
        deal.play(action)
    assert (deal.view(0), deal.view(1)) == before


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Rules(mode="poker"), "Unknown mode"),
        (lambda: Rules("at_once", "standard"), "own_turn"),
        (lambda: Rules(mode="standard", characters=("fox", "owl")), "Only the challenge"),
        (lambda: Rules(mode="challenge", characters="fox"), "two characters"),
        (lambda: Rules(mode="challenge", characters=("fox", "swap")), "Unknown character"),
        (lambda: Action("use"), "Unknown extra"),
        (lambda: Action("choose", take=DECK[0]), "Card to give up"),
        (lambda: holding([1], [2], ["swap", "shears"]), "one of"),
        (lambda: Deal.arrange(([1], [2]), (3, 4, 5), extras=(["swap"], [])), "no extras"),
        (lambda: cinco.Position.of(holding([1], [2], ["swap"]).view(0)), "traditional mode only"),
        (
            lambda: cinco.player("fox").choose(Deal.arrange(([1], [2]), (3, 4, 5)).view(0)),
            "only in",
        ),
        (lambda: cinco.simulate(9, rules=STANDARD, start="late"), "traditional mode only"),
        (lambda: cinco.envs.Batch(2, rules=STANDARD), "traditional mode only"),
        (lambda: cinco.envs.observation(Deal(1, rules=STANDARD).view(0)), "traditional mode only"),
        (lambda: cinco.envs.action_number(Action("use", extra="swap")), "has none"),
        (lambda: Extra("telescope", "peek_hand", count=9), "3 at most"),
    ],
)
def test_bad_arguments_are_refused_by_name(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


@pytest.mark.parametrize("name", ["candle", "mirror", "lantern", "mouse", "owl"])
def test_a_peek_changes_only_the_peekers_view(name):
    """In two deals that differ in what he peeks at, his views part and the other's do not."""
    if name in ("mirror", "owl"):  # the other player knows their own hand, so hide it from him
        deals = [holding([1, 9], hand, [name]) for hand in ([2, 7], [3, 8])]
        assert deals[0].view(0) == deals[1].view(0)
        histories = [use(deal, name).view(1).history for deal in deals]
        assert histories[0] == histories[1] and not histories[0][0].saw
    else:
        deals = [holding([1, 9], [2, 7], [name], centre=(n, 10, 11), seed=n) for n in (3, 4)]
        assert deals[0].view(0) == deals[1].view(0)
        assert use(deals[0], name).view(1) == use(deals[1], name).view(1)
    assert deals[0].view(0) != deals[1].view(0)


def test_the_rivals_hidden_cards_leave_no_trace_in_a_view():
    pairs = (["candle", "swap"], ["encore", "padlock"])
    deals = [play(holding([1, 9], [2, 7], ["broom"], pair), "pass", "pass") for pair in pairs]
    assert deals[0].view(0) == deals[1].view(0)
    assert pickle.loads(pickle.dumps(deals[0].view(0))) == deals[1].view(0)


def test_a_copy_of_a_deal_goes_its_own_way():
    deal = Deal(4, rules=STANDARD)
    before = deal.view(0)
    played(copy.copy(deal), random.Random(1))
    assert deal.view(0) == before


def whole_match(rules, seed):
    match, rng = Match(rules=rules, seed=seed), random.Random(seed)
    while not match.over:
        if match.to_move is None:
            match.next_deal()
        else:
            match.play(any_action(match.deal, rng, {"call": 99, "discard": 4, "use": 2}))
    return match


@pytest.mark.parametrize("rules", [*MODES, Rules(mode="challenge", characters=("magpie", "fox"))])
def test_records_and_saves_give_the_same_match_card_for_card(rules):
    match = whole_match(rules, 5)
    saved = json.loads(json.dumps([match.header(), match.journal]))
    for again in (Match.from_json(match.to_json()), Match.restore(*saved)):
        assert again.rules == rules and again.to_json() == match.to_json()
        assert [deal.view(1) for deal in again.open_deals] == [d.view(1) for d in match.open_deals]


@pytest.mark.parametrize("extras", [[["swap"], ["swap"]], [["fox", "swap"], []], [[1, {}], []], 7])
def test_a_record_with_impossible_extras_is_refused(extras):
    record = json.loads(whole_match(STANDARD, 5).to_json())
    record["deals"][0]["opening"]["extras"] = extras
    with pytest.raises(ValueError, match=r"Deal 1.*(extra|is dealt)"):
        Match.from_json(json.dumps(record))


@pytest.mark.parametrize(
    ("sample", "extras"),
    [
        ("match-standard-1.json", "candle mirror broom encore swap shears lantern padlock"),
        ("match-challenge-1.json", "mouse magpie armadillo owl fox cuervo"),
    ],
)
def test_a_stored_record_opens_whole_so_no_extra_has_changed(sample, extras):
    record = (ROOT / "tests/samples" / sample).read_text("utf-8")
    match = Match.from_json(record)
    used = {move.action.extra for deal in match.open_deals for move in deal.moves}
    assert match.over and match.to_json() == record and used == {None, *extras.split()}
