"""The cards that an observation follows."""

import hashlib
import random
from collections import Counter

import numpy as np
import pytest

from cinco import Action, Deal, Position, Rules, envs
from tests.engine.playing import BOTH_RULES


def ranks_in(observed, name):
    return Counter({n + 1: int(c) for n, c in enumerate(observed[envs.FIELDS[name]]) if c})


def test_a_stolen_card_is_remembered_after_it_has_left_the_recent_moves():
    views = []
    for rank in (5, 6):
        deal = Deal.arrange(([rank], [7, 8]), (10, 11, 12), seed=1)
        for kind in [
            "pass",
            "steal",
            "refill",
            "pass",
            "draw",
            "draw",
            "pass",
            "pass",
            "draw",
            "draw",
        ]:
            deal.play(Action(kind))
        views.append(deal.view(0))
        assert ranks_in(envs.observation(views[-1]), "rival_known") == {rank: 1}
    first, second = map(envs.observation, views)
    up_to_recent = slice(envs.FIELDS["recent"].stop)
    assert np.array_equal(first[up_to_recent], second[up_to_recent])


@pytest.mark.parametrize(
    ("call", "first_439", "all_502"),
    [
        ("own_turn", "51b0e76a7a575bd6", "f81e002fcfb63f85"),
        ("at_once", "49e95c51b0e1853b", "5ab59d1be9c46f5b"),
    ],
)
def test_the_numbers_keep_their_places_for_networks_already_trained(call, first_439, all_502):
    """The digests are of commit 15a39fe's observations of 439 numbers, and of its "full" ones."""
    observations = []
    for number in range(20):
        deal, rng = Deal(7, number, Rules(call)), random.Random(number)
        while deal.outcome is None:
            deal.play(rng.choice(deal.view(deal.to_move).legal_actions))
            observations += [envs.observation(deal.view(seat)) for seat in (0, 1)]
    numbers = np.array(observations, "<f4")
    assert hashlib.sha256(numbers[:, :439].tobytes()).hexdigest()[:16] == first_439
    assert hashlib.sha256(numbers.tobytes()).hexdigest()[:16] == all_502


def test_a_position_begins_with_its_known_cards():
    seen = envs.observation(Position.parse("hand 1 / up 2 / known 5 5").view())
    assert ranks_in(seen, "rival_known") == {5: 2}


@pytest.mark.parametrize("rules", BOTH_RULES, ids=str)
def test_a_batch_follows_what_each_view_does_and_all_of_it_is_true(rules):
    batch, rng = envs.Batch(40, 1, rules), np.random.default_rng(1)
    deals, step, met = [Deal(1, n, rules) for n in range(40)], batch.reset(), Counter()
    for _ in range(60):
        numbers = np.where(step.action_mask, rng.random(step.action_mask.shape), -1).argmax(axis=1)
        for deal, seen, number in zip(deals, step.observation, numbers, strict=True):
            if deal.outcome:
                continue
            view = deal.view(deal.to_move)
            assert seen.tolist() == envs.observation(view).tolist()
            known = ranks_in(seen, "rival_known")
            assert known <= Counter(card.rank for card in deal.hands[1 - view.seat])
            rivals = envs.observation(deal.view(1 - view.seat))
            assert ranks_in(rivals, "own_known") == known
            if Action("done") not in view.legal_actions:
                assert known == Counter(Position.of(view).known)
            met.update(name for name, part in envs.FIELDS.items() if seen[part].any())
            deal.play(envs.action(view, number))
        step = batch.step(numbers)
    assert {"rival_known", "rival_possible", "own_known", "own_possible", "laid_slot"} <= met.keys()
