import numpy as np
import pytest

from cinco import Deal, IllegalAction, envs
from tests.engine.playing import BOTH_RULES, arranged, play


def any_legal(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(1)


@pytest.mark.parametrize("rules", BOTH_RULES, ids=str)
def test_a_batch_shows_exactly_what_each_seats_view_does(rules):
    batch, rng = envs.Batch(12, seed=3, rules=rules), np.random.default_rng(0)
    step, numbers = batch.reset(), list(range(12))
    deals = [Deal(3, number, rules) for number in numbers]
    for _ in range(200):
        actions = any_legal(step.action_mask, rng)
        before, step = step, batch.step(actions)
        for row, deal in enumerate(deals):
            view = deal.view(deal.to_move)
            assert before.seat[row] == view.seat
            assert (before.observation[row] == envs.observation(view)).all()
            assert (before.action_mask[row] == envs.action_mask(view)).all()
            deal.play(envs.action(view, actions[row]))
            a, b = deal.outcome.points if deal.outcome else (0, 0)
            assert (step.done[row], *step.rewards[row]) == (bool(deal.outcome), a - b, b - a)
            if deal.outcome:
                numbers[row] += 12
                deals[row] = Deal(3, numbers[row], rules)
    assert max(numbers) > 24


@pytest.mark.parametrize("bad", [-1, 54, 2**40, envs.ACTIONS.index("refill")])
def test_one_illegal_action_moves_no_row(bad):
    batch, untouched = envs.Batch(3, seed=1), envs.Batch(3, seed=1)
    batch.reset(), untouched.reset()
    with pytest.raises(IllegalAction, match="row 2"):
        batch.step([0, 0, bad])
    assert (batch.step([0] * 3).observation == untouched.step([0] * 3).observation).all()


def test_reset_deals_afresh_unless_it_is_seeded():
    batch = envs.Batch(5, seed=1)
    with pytest.raises(ValueError, match="reset"):
        batch.step([0] * 5)
    first, second, third = (batch.reset(seed).observation for seed in (None, None, 1))
    assert (first != second).any()
    assert (first == third).all()
    for bad in ([0] * 4, [0.0] * 5, [[0] * 5]):
        with pytest.raises(ValueError, match="5 whole numbers"):
            batch.step(bad)


def test_the_layout_of_an_observation():
    deal = play(arranged([2, 2, 7], [8, 8], empties=(1, 2)), "replace 7 1", "discard 8", "pass")
    seen = envs.observation(deal.view(0))
    parts = {name: seen[part] for name, part in envs.FIELDS.items()}
    moves = parts.pop("recent").reshape(8, 48)
    assert {name: {i: x for i, x in enumerate(part) if x} for name, part in parts.items()} == {
        "hand": {1: 2, 9: 1}, "face_up": {deal.centre[1].rank - 1: 1}, "discards": {7: 1},
        "my_last": {4: 1}, "rival_last": {3: 1}, "sum": {0: 14}, "rival_cards": {0: 1},
        "deck_size": {0: 40}, "my_empties": {0: 1}, "rival_empties": {0: 2}, "turn": {0: 3},
        "starter": {0: 1}, "to_move": {}, "offered": {}, "rival_known": {}, "rival_possible": {},
        "own_known": {9: 1}, "own_possible": {}, "laid": {}, "laid_slot": {},
    }  # fmt: skip
    assert list(moves[2].nonzero()[0]) == [0, 1 + 2, 9 + 1, 12 + 6, 24 + 9, 36 + 9]
    assert not moves[3:].any()


def test_the_mask_holds_the_legal_actions_by_rank():
    view = arranged([1, 2, 2], [8], last_actions=("draw", None)).view(0)
    numbers = envs.action_mask(view).nonzero()[0].tolist()
    assert numbers == sorted(set(map(envs.action_number, view.legal_actions)))
    assert [envs.action_number(envs.action(view, n)) for n in numbers] == numbers
    assert [envs.ACTIONS[n] for n in numbers[-4:]] == ["discard 1", "discard 2", "pass", "call"]
