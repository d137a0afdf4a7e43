"""The trail, the choices and the features: what strategies are told."""

from itertools import pairwise

import pytest

import cinco
from cinco.engine.single import unpacked as unpacked_state
from cinco.engine.state import Act
from cinco.game.actions import action_of
from cinco.game.cards import cards_in, mask_of
from cinco.strategy import features
from cinco.strategy.choices import CHOICES, act_of, choice_of, legal_choices
from cinco.strategy.recalling import recalled
from cinco.strategy.situations import FULL, situation_key, unpacked
from cinco.strategy.trail import BLANK, followed, handed_over
from tests.strategy.playthrough import BOTH_RULES, decisions

PAIRS = [("random", "random"), ("cuervo", "cuervo"), ("hoarder", "staller")]


def true_trail(deal):
    """As kernels keep it, with every card known."""
    trail, again = BLANK, cinco.Deal.replay(deal.opening, rules=deal.rules)
    for move in deal.moves:
        before, turn, face_up = again.hands[move.seat], again.view(0).turn, again.centre[1]
        again._repeat(move)
        mine, theirs = again.hands[move.seat], again.hands[1 - move.seat]
        got, act = mask_of(mine) & ~mask_of(before), Act(*move.action._act)
        trail = followed(trail, act, got, mask_of([face_up]), turn, len(mine), len(theirs))
        trail = trail if again.to_move == move.seat else handed_over(trail)
    return trail


@pytest.mark.parametrize("rules", BOTH_RULES)
def test_a_view_gives_the_trail_that_kernels_keep(rules):
    for deal, view in decisions(("random", "greedy"), 25, rules):
        assert recalled(view)[1][:-1] == true_trail(deal)[:-1]  # all but the card laid face down


@pytest.mark.parametrize("rules", BOTH_RULES)
def test_cards_remembered_as_held_are_held(rules):
    remembered = 0
    for deal, view in decisions(("random", "random"), 100, rules):
        trail = recalled(view)[1]
        assert set(cards_in(trail.their_shown)) <= set(deal.hands[1 - view.seat])
        assert set(cards_in(trail.my_shown)) <= set(view.hand)
        remembered += trail.their_shown != 0
    assert remembered > 1000


def test_a_card_taken_from_where_i_laid_it_is_known_to_me():
    deal = cinco.Deal.arrange(hands=([2, 9], [7, 8]), centre=(10, 11, 12))
    two = deal.view(0).hand[0]
    deal.play(cinco.Action("replace", two, 2))
    deal.play(cinco.Action("replace", deal.view(1).hand[0], 2))
    assert cards_in(recalled(deal.view(0))[1].their_shown) == (two,)


@pytest.mark.parametrize("rules", BOTH_RULES)
def test_choices_cover_the_legal_actions_exactly(rules):
    for _, view in decisions(("random", "random"), 10, rules):
        seen, trail = recalled(view)
        legal = legal_choices(seen.legal, seen.hand, trail.laid_slot)
        choices = {n for n in range(CHOICES) if legal >> n & 1}
        assert {choice_of(Act(*a._act), trail.laid_slot) for a in view.legal_actions} == choices
        for choice in choices:
            act = act_of(choice, seen.hand, trail.laid_slot)
            assert action_of(*act) in view.legal_actions
            assert choice_of(act, trail.laid_slot) == choice


@pytest.mark.parametrize("names", PAIRS)
def test_each_feature_stays_within_its_own_rows(names):
    bounds = list(pairwise(features._STARTS))
    for deal, view in decisions(names, 12, BOTH_RULES[1]):
        seen, trail = recalled(view)
        rows = features.own_features(seen, trail) + features.older_features(seen, trail)
        rows += features.hidden_features(unpacked_state(deal._state), True)
        assert all(low <= row < high for row, (low, high) in zip(rows, bounds, strict=True))


def test_a_situations_key_holds_its_fields():
    view = cinco.Position.parse("hand 1 4 / up 7 / rival 2 / known 5 / last draw steal").view()
    fields = unpacked(situation_key(*recalled(view), FULL))
    assert (fields["face_up"], fields["my_last"], fields["their_last"]) == (5, 0, 1)
    assert (fields["rival_cards"], fields["known"]) == (2, 2)
