from itertools import islice
from math import comb

import numpy as np
import pytest

import cinco
from cinco.core.streams import below
from cinco.engine.sight import sight_of
from cinco.engine.state import State, sum_of
from cinco.strategy.features.memory import recall
from cinco.strategy.players.registry import policy_named
from cinco.strategy.search.beliefs import possible_worlds, world_at
from cinco.strategy.search.evidence import evidence_in
from cinco.strategy.search.rollouts import FEWEST_WORLDS
from cinco.strategy.search.sampling import even_bits
from tests.strategy.playthrough import BOTH_RULES, decisions, total


def worlds_of(view, count, key=1):
    particles = possible_worlds(evidence_in(view), policy_named("cuervo", view.rules), count, key)
    return [world_at(particles, n).state for n in range(count)]


@pytest.mark.parametrize("rules", BOTH_RULES)
@pytest.mark.parametrize(
    "names", [("random", "random"), ("cuervo", "cuervo"), ("hoarder", "random"), ("staller",) * 2]
)
def test_every_world_looks_exactly_like_the_view(names, rules):
    stride = 97 if "staller" in names else 3
    for key, (_, view) in enumerate(islice(decisions(names, 12, rules), 0, 3000, stride)):
        shown = recall(view).their_shown
        for s in worlds_of(view, 6, key):
            assert sight_of(s) == view.sight
            assert s.theirs & shown == shown and s.their_sum == sum_of(s.theirs)
            piles = [s.mine, s.theirs, s.left, s.face_up, s.right, s.stock, view.sight.discards]
            assert sum(pile.bit_count() for pile in piles) == 48


def test_before_he_has_moved_every_hand_is_as_likely():
    view = cinco.Deal.arrange(hands=([7, 8], [9, 10, 10]), centre=(11, 12, 6)).view(0)
    exact = 2 * comb(4, 2) * 4 / comb(45, 3)  # 1, 1 and 3, or 1, 2 and 2
    held = np.mean([s.their_sum == 5 for s in worlds_of(view, 40_000)])
    assert held == pytest.approx(exact, abs=4 * (exact / 40_000) ** 0.5)


def test_a_rival_who_declines_to_call_is_known_to_hold_five():
    deal = cinco.Deal.arrange(([7, 8], [2, 3, 9]), (11, 12, 6), (), 1, 1, rules=BOTH_RULES[1])
    deal.play(cinco.Action("discard", deal.view(1).hand[-1]))
    deal.play(cinco.Action("done"))
    assert cinco.hint(deal.view(0), rollouts=4000).rival_five > 0.999


@pytest.mark.parametrize("rules", BOTH_RULES)
def test_beliefs_match_the_hands_that_el_cuervo_really_holds(rules):
    believed, real = [], []
    for key, (deal, view) in enumerate(islice(decisions(("cuervo",) * 2, 1500, rules), 0, None, 7)):
        worlds = possible_worlds(
            evidence_in(view), policy_named("cuervo", rules), FEWEST_WORLDS, key
        )
        sums = worlds.rows[:, State._fields.index("their_sum")]
        held = total(deal.hands[1 - view.seat])
        believed.append([(sums == 5).mean(), (sums < 9).mean()])
        real.append([held == 5, held < 9])
    believed, real = np.array(believed), np.array(real)
    for group in (believed < 0.3, believed >= 0.3):
        error = np.sqrt((believed * (1 - believed) * group).sum(axis=0))
        assert (abs(((real - believed) * group).sum(axis=0)) <= 4 * error + 1).all()
    assert np.mean((real - believed)[:, 1] ** 2) < 0.8 * real[:, 1].var()


def test_a_line_is_read_as_its_deal_was_whatever_the_suits():
    gaps = []
    for _, view in islice(decisions(("cuervo",) * 2, 12, BOTH_RULES[0]), 80):
        if view.turn < 8:
            from_line = cinco.Line.of(view).view()
            gaps.append(abs(cinco.hint(view).rival_five - cinco.hint(from_line).rival_five))
    # A live deal can also tell a card that it has followed from another of its rank.
    assert np.mean(np.array(gaps) < 1e-9) > 0.85 and max(gaps) < 0.05


def test_the_big_card_that_el_cuervo_sheds_says_nothing_of_the_rest():
    view = cinco.Deal.arrange(hands=([5, 6, 12], [7, 8, 9]), centre=(11, 10, 11)).view(0)
    actions = [cinco.player("cuervo", seed).choose(view) for seed in range(400)]
    ranks = [action.card.rank for action in actions if action.card and action.card.rank > 5]
    assert len(ranks) > 200 and np.mean(np.array(ranks) == 6) == pytest.approx(0.5, abs=0.12)


def test_even_bits_give_every_stretch_of_particles_its_share_of_each_card():
    for first in (0, 137, 5000):
        draws = [below(even_bits(9, index, 0), 10) for index in range(first, first + 100)]
        assert abs(np.bincount(draws) - 10).max() <= 2  # plain random draws stray by 5 or so
