"""The modes' engine against its twin, move by move."""

import random
from collections import Counter

import pytest

from cinco import Deal
from cinco.engine.modes.catalogue import EXTRA_NAMES
from tests.engine.playing import any_action
from tests.engine.test_twin import PLAIN, EnginesChance, plain
from tests.modes.playing import MODES
from tests.modes.twin import ModeTwin

STYLES = [{"use": 0.3}, {"use": 3, "steal": 3}, {"draw": 30, "use": 0.4}, {"discard": 6, "call": 9}]


def plain_action(action):
    where = action.extra or PLAIN[action.take] or action.slot
    return action.kind, PLAIN[action.card], where


def cards_seen(event):
    swapped = sum(event.swapped or (), ())
    return set(plain((event.gave, event.got, event.got_too, *event.saw, *swapped))) - {None}


def assert_same_position(deal, twin):
    assert (deal.to_move, plain(deal.centre)) == (twin.to_move, twin.centre)
    for seat in (0, 1):
        view, on_turn = deal.view(seat), seat == twin.to_move
        assert set(plain(view.hand)) == set(twin.hands[seat])
        assert (view.rival_cards, view.deck_size) == (len(twin.hands[1 - seat]), len(twin.deck))
        assert (*view.last_actions, *view.empties) == (*twin.last, *twin.empties)
        assert (list(view.extras), list(view.guards)) == (twin.extras[seat], twin.guards)
        assert (view.turn, view.choosing) == (twin.turns, twin.choosing)
        assert set(plain(view.offer)) == set(twin.offer if on_turn else [])
        face_down = twin.centre[::2] if on_turn and twin.looked else [None, None]
        assert plain(view.centre[::2]) == face_down
        assert list(map(plain_action, view.legal_actions)) == (twin.legal() if on_turn else [])


@pytest.mark.parametrize("deals", [120, pytest.param(1200, marks=pytest.mark.slow)])
def test_the_twin_agrees_with_every_move(deals):
    rng, used = random.Random(deals), Counter()
    for number in range(deals):
        deal = Deal(deals, number, MODES[number // len(STYLES) % 2])
        hands = [plain(hand) for hand in deal.hands]
        twin = ModeTwin(hands, plain(deal.centre), deal.starter, deal.opening.extras)
        while not deal.outcome:
            action = any_action(deal, rng, STYLES[number % len(STYLES)])
            deal.play(action)
            twin.play(plain_action(action), EnginesChance(deal.last_move))
            assert_same_position(deal, twin)
            used[action.extra] += 1
        assert (deal.outcome.points, deal.outcome.ending) == twin.outcome
        for seat in (0, 1):
            assert list(map(cards_seen, deal.view(seat).history)) == twin.seen[seat]
            assert plain(deal.view(seat).discards) == twin.discards
    assert set(used) - {None} == set(EXTRA_NAMES) - {"guest"}
