"""The full observation."""

from collections import Counter

import numpy as np
import pytest

from cinco import Action, Deal, Position, envs
from tests.engine.playing import BOTH_RULES


def ranks_in(observed, name):
    return Counter({n + 1: int(c) for n, c in enumerate(observed[envs.FULL_FIELDS[name]]) if c})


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
        full = envs.observation(views[-1], observation="full")
        assert ranks_in(full, "rival_known") == {rank: 1}
        assert full[:439].tolist() == envs.observation(views[-1]).tolist()
    assert np.array_equal(*map(envs.observation, views))


def test_a_position_begins_with_its_known_cards():
    full = envs.observation(Position.parse("hand 1 / up 2 / known 5 5").view(), "full")
    assert ranks_in(full, "rival_known") == {5: 2}


@pytest.mark.parametrize("rules", BOTH_RULES, ids=str)
def test_a_batch_follows_what_each_view_does_and_all_of_it_is_true(rules):
    batch, rng = envs.Batch(40, 1, rules, observation="full"), np.random.default_rng(1)
    deals, step, met = [Deal(1, n, rules) for n in range(40)], batch.reset(), Counter()
    for _ in range(60):
        numbers = np.where(step.action_mask, rng.random(step.action_mask.shape), -1).argmax(axis=1)
        for deal, seen, number in zip(deals, step.observation, numbers, strict=True):
            if deal.outcome:
                continue
            view = deal.view(deal.to_move)
            assert seen.tolist() == envs.observation(view, "full").tolist()
            known = ranks_in(seen, "rival_known")
            assert known <= Counter(card.rank for card in deal.hands[1 - view.seat])
            rivals = envs.observation(deal.view(1 - view.seat), "full")
            assert ranks_in(rivals, "own_known") == known
            if Action("done") not in view.legal_actions:
                assert known == Counter(Position.of(view).known)
            met.update(name for name, part in envs.FULL_FIELDS.items() if seen[part].any())
            deal.play(envs.action(view, number))
        step = batch.step(numbers)
    assert {"rival_known", "rival_possible", "own_known", "own_possible", "laid_slot"} <= met.keys()
