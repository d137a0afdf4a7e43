"""The memory, the choices and the inputs: what strategies are told."""

from itertools import islice

import numpy as np
import pytest

import cinco
from cinco.engine.single import unpack_state
from cinco.engine.state import Act
from cinco.game.actions import action_of
from cinco.game.cards import cards_in
from cinco.strategy.features.choices import (
    PLAIN_CHOICES,
    act_of,
    cards_to_give_up,
    choice_of,
    decision_in,
)
from cinco.strategy.features.encoding import GROUPS, UNREAD, encode, encode_hidden, most_inputs
from cinco.strategy.features.memory import Entry, log_entry_at, recall, swap_seats
from cinco.strategy.features.situations import FULL, situation_key, unpack
from tests.strategy.playthrough import BOTH_RULES, decisions

PAIRS = [("random", "random"), ("cuervo", "cuervo"), ("hoarder", "staller")]


def test_the_log_has_each_move_as_its_reader_saw_it():
    deal = cinco.Deal.arrange(hands=([2, 9, 12], [4, 8]), centre=(3, 11, 1))
    deal.play(cinco.Action("replace", deal.view(0).hand[1], 0))
    deal.play(cinco.Action("discard", deal.view(1).hand[0]))
    m = recall(deal.view(0))
    assert log_entry_at(m.my_log, 0, False) == Entry(step=2, gave=7, got=3, face_up=6, cards=3)
    assert log_entry_at(m.my_log, 0, True) == Entry(step=2, gave=0, got=0, face_up=6, cards=3)
    assert log_entry_at(m.their_log, 0, True) == Entry(step=0, gave=4, got=0, face_up=6, cards=2)
    assert log_entry_at(m.my_log, 1, False) == Entry(-1, 0, 0, 0, 0)


def test_a_discreet_player_gives_up_the_card_that_the_rival_knows_of():
    deal = cinco.Deal.arrange(hands=([1, 12], [4, 8]), centre=(3, 7, 1))
    deal.play(cinco.Action("replace", deal.view(0).hand[0], 1))
    deal.play(cinco.Action("pass"))
    seven, king = (1 << card.index for card in deal.view(0).hand)
    assert cards_to_give_up(king, decision_in(deal.view(0))) == seven


@pytest.mark.parametrize("rules", BOTH_RULES)
def test_cards_remembered_as_held_are_held(rules):
    remembered = 0
    for deal, view in decisions(("random", "random"), 100, rules):
        m = recall(view)
        assert set(cards_in(m.their_shown)) <= set(deal.hands[1 - view.seat])
        assert set(cards_in(m.my_shown)) <= set(view.hand)
        remembered += m.their_shown != 0
    assert remembered > 1000


def test_a_card_taken_from_where_i_laid_it_is_known_to_me():
    deal = cinco.Deal.arrange(hands=([2, 9], [7, 8]), centre=(10, 11, 12))
    two = deal.view(0).hand[0]
    deal.play(cinco.Action("replace", two, 2))
    deal.play(cinco.Action("replace", deal.view(1).hand[0], 2))
    assert cards_in(recall(deal.view(0)).their_shown) == (two,)


@pytest.mark.parametrize("rules", BOTH_RULES)
def test_choices_cover_the_legal_actions_exactly(rules):
    for _, view in decisions(("random", "random"), 10, rules):
        d = decision_in(view)
        choices = {n for n in range(PLAIN_CHOICES) if d.legal >> n & 1}
        assert {choice_of(Act(*a.act), d) for a in view.legal_actions} == choices
        for choice in choices:
            act = act_of(choice, d)
            assert action_of(*act) in view.legal_actions and choice_of(act, d) == choice


@pytest.mark.parametrize("names", PAIRS)
def test_each_group_stays_within_its_own_inputs(names):
    groups = [name for name in GROUPS if "extras" not in name]
    for deal, view in islice(decisions(names, 6, BOTH_RULES[1]), 400):
        d = decision_in(view)
        for group in groups:
            starts = np.array([0 if name == group else UNREAD for name in GROUPS])
            inputs = np.zeros(most_inputs([group]), int)
            count = encode(inputs, starts, d, None)
            count = encode_hidden(
                inputs, count, starts, unpack_state(deal.packed_state), None, swap_seats(d.memory)
            )
            on = inputs[:count].tolist()
            assert on == sorted(set(on)) and all(0 <= n < GROUPS[group] for n in on)


def test_a_situations_key_holds_its_fields():
    view = cinco.Position.parse("hand 1 4 / up 7 / rival 2 / known 5 / last draw steal").view()
    fields = unpack(situation_key(view.sight, recall(view), FULL))
    assert (fields["face_up"], fields["my_last"], fields["their_last"]) == (5, 0, 1)
    assert (fields["rival_cards"], fields["known"]) == (2, 2)
