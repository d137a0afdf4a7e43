"""The players, beliefs and hints of the modes."""

import random

import numpy as np
import pytest

import cinco
from cinco import Action, Deal
from cinco.engine.modes.sight import observe_mode
from cinco.engine.sight import sight_of
from cinco.game.cards import mask_of
from cinco.strategy.features.memory import recall
from cinco.strategy.players.registry import policy_named
from cinco.strategy.search.beliefs import possible_worlds, world_at
from cinco.strategy.search.evidence import evidence_in
from tests.engine.playing import any_action, play
from tests.modes.playing import MODES, STANDARD, holding, use


@pytest.mark.parametrize("rules", MODES, ids=str)
def test_every_possible_world_agrees_with_the_view_however_strangely_they_play(rules):
    rng, policy = random.Random(3), policy_named("cuervo", rules)
    for number in range(60):
        deal = Deal(3, number, rules)
        for _ in range(30):
            deal.play(any_action(deal, rng, {"call": 0.01, "discard": 0.5, "use": 1.5}))
            if deal.outcome:
                break
            view = deal.view(deal.to_move)
            shown = recall(view).their_shown
            assert not shown & ~mask_of(deal.hands[1 - view.seat])
            worlds = possible_worlds(evidence_in(view), policy, 3, number)
            for n in range(3):
                s, x, *_ = world_at(worlds, n)
                assert (sight_of(s), observe_mode(x, s)) == (view.sight, view.mode_observation)
                assert not shown & ~s.theirs


@pytest.mark.parametrize("rules", MODES, ids=str)
def test_the_chance_that_the_rival_holds_five_is_borne_out(rules):
    cuervo, policy, said, was = cinco.player("cuervo", 1), policy_named("cuervo", rules), [], []
    for number in range(40):
        deal = Deal(9, number, rules)
        while not deal.outcome:
            view = deal.view(deal.to_move)
            said.append(possible_worlds(evidence_in(view), policy, 1000, number).rival_five)
            was.append(sum(card.rank for card in deal.hands[1 - view.seat]) == 5)
            deal.play(cuervo.choose(view))
    said, was = np.array(said), np.array(was)
    assert abs(said.sum() - was.sum()) < 4 * np.sqrt(said @ (1 - said))
    assert said[was].mean() > 2 * said[~was].mean()


def test_a_hint_uses_what_the_peek_showed():
    deal = use(holding([1, 9], [2, 3], ["mirror"]), "mirror")
    told = cinco.hint(deal.view(0), rollouts=500)
    assert (told.rival_five, told.actions[0].action) == (1, Action("steal"))

    deal = holding([1, 9], [7, 8], ["candle"], centre=(12, 10, 4), last_actions=(None, "steal"))
    best = cinco.hint(use(deal, "candle").view(0), rollouts=500)
    assert (best.actions[0].action.card.rank, best.actions[0].action.slot) == (9, 2)
    # He cannot break that 5, so it is lost only if he already has one to call first.
    assert best.actions[0].win_deal == pytest.approx(1 - best.rival_five, abs=0.025)
    assert best.why() == "He has just stolen, so he cannot break the 5 that this makes."


@pytest.mark.parametrize("rules", MODES, ids=str)
def test_every_legal_action_has_a_value_and_the_best_a_reason(rules):
    rng = random.Random(4)
    for number in range(12):
        deal = Deal(4, number, rules)
        while not deal.outcome and len(deal.moves) < 8:
            view = deal.view(deal.to_move)
            told = cinco.hint(view, rollouts=8, score=(3, 13))
            assert {valued.action for valued in told.actions} == set(view.legal_actions)
            assert all(-5 <= v.value <= 5 and 0 <= v.win_game <= 1 for v in told.actions)
            assert all("{" not in told.why(language) for language in ("en", "es"))
            assert "<table>" in told._repr_html_() and "cinco-felt" in view._repr_html_()
            deal.play(any_action(deal, rng, {"use": 4}))


def test_he_takes_a_call_that_wins_the_game():
    deal = play(holding([1, 4], [7, 8], ["candle", "padlock"]), "pass", "pass")
    choices = {cinco.player("mouse", seed).choose(deal.view(0), (13, 0)) for seed in range(200)}
    assert choices == {Action("call")}


def test_the_extras_are_worth_having_and_a_seed_repeats_on_any_number_of_threads():
    runs = [
        cinco.simulate(20_000, ("cuervo", "greedy"), rules=STANDARD, seed=1, workers=n)
        for n in (1, 2)
    ]
    assert runs[0].points == runs[1].points and runs[0].to_dict()["mode"] == "standard"
    plain = cinco.simulate(20_000, ("cuervo", "greedy"), seed=1)
    assert runs[0].net - plain.net > 4 * np.hypot(runs[0].net_error, plain.net_error)
