"""A position without its history draws the rival's hand as real deals do."""

from collections import defaultdict
from itertools import islice

import numpy as np
import pytest

import cinco
from cinco.engine.sight import sight_of
from cinco.strategy.search.beliefs import world_at
from cinco.strategy.search.estimates import instant_estimates
from cinco.strategy.search.knowledge import belief_in, knowledge_of
from cinco.strategy.search.rival_range import deal_from, rival_hands
from tests.strategy.playthrough import BOTH_RULES, decisions, printed, total

DOWN_TO_ONE = "hand 2 5 7 / up 6 / rival 1 / discards 8 10 11 / last draw discard / second"


def chance_of_five(text):
    hands = rival_hands(cinco.Position.parse(text).view())
    return sum(chance for ranks, chance in hands if sum(ranks) == 5)


def test_a_rival_who_discards_down_to_one_card_is_stolen_from():
    view = cinco.Position.parse(DOWN_TO_ONE).view()
    for hint in (cinco.hint(view), cinco.hint(view, rollouts=300)):
        assert hint.actions[0].action.kind == "steal"
        assert hint.rival_five > 0.3  # a random card is a 5 in 3 cases of 41


def test_the_error_includes_not_knowing_the_history():
    view = cinco.Position.parse(DOWN_TO_ONE).view()
    estimates = instant_estimates(view, knowledge_of(view.rules))
    kinds = [actions[0].kind for actions in estimates.moves]
    # Passing is worth about -5 after some histories and 0 after others. A steal hardly differs.
    assert estimates.total_errors[kinds.index("pass")] > 0.8
    assert estimates.history_spread[kinds.index("steal")] < 0.4


def test_the_top_of_the_pile_is_kept_and_read():
    text = "hand 8 9 10 / up 7 / rival 2 / discards {} / last draw discard"
    assert str(cinco.Position.parse(text.format("12 11 3"))) == text.format("11 12 3")
    after_a_small_card = chance_of_five(text.format("12 3"))
    after_a_big_card = chance_of_five(text.format("3 12"))
    assert abs(after_a_small_card - after_a_big_card) > 0.05


@pytest.mark.parametrize(
    "text",
    [
        "hand 5 5 5 5 / up 1 / rival 1 / last pass pass",
        "hand 1 / up 2 / rival 20 / known 12 12 5 / last steal draw / empties 2 2",
        "hand 9 / up 2 / rival 0 / last steal replace / empties 0 1",
        "hand 1 1 1 1 2 2 2 2 3 3 3 3 4 4 4 4 5 5 5 / up 5 / rival 2 / last draw discard",
        "hand 6 7 / up 2 / rival 2 / known 4 1 / last discard steal",
    ],
)
def test_a_position_that_good_play_never_reaches_gets_worlds_that_fit_it(text):
    view = cinco.Position.parse(text).view()
    belief = belief_in(view, knowledge_of(view.rules), 1).thin_to(40)
    _, known = view.first_shown
    for index in range(40):
        state = world_at(belief, index).state
        assert sight_of(state)._replace(turn=state.turn % 2) == view.sight
        assert state.theirs & known == known
    assert np.isfinite(cinco.hint(view).actions[0].value)


def test_a_deal_from_a_position_draws_on_the_same_range():
    position = cinco.Position.parse(DOWN_TO_ONE)
    deals = [deal_from(position, seed) for seed in range(300)]
    assert all(deal.view(0) == position.view() for deal in deals)
    held = np.mean([total(deal.hands[1]) == 5 for deal in deals])
    assert held == pytest.approx(chance_of_five(DOWN_TO_ONE), abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [BOTH_RULES[0], cinco.Rules(deck=40)], ids=str)
def test_he_holds_five_as_often_as_in_real_deals_of_each_common_situation(rules):
    real = defaultdict(list)
    said = defaultdict(list)
    for number, (deal, view) in enumerate(islice(decisions(("cuervo",) * 2, 4000, rules), 50_000)):
        situation = view.rival_cards, view.last_actions[1 - view.seat]
        real[situation].append(total(deal.hands[1 - view.seat]) == 5)
        if number % 25 == 0:
            typed = cinco.Position.of(view).view()
            said[situation].append(belief_in(typed, knowledge_of(rules), 1).rival_five)
    common = [situation for situation in said if len(said[situation]) >= 100]
    assert len(common) >= 5
    for situation in common:
        assert np.mean(said[situation]) == pytest.approx(np.mean(real[situation]), abs=0.03)


@pytest.mark.slow
def test_readings_and_typed_positions_are_measured():
    options = ("--decisions", "0", "--deals", "0", "--readings", "40", "--typed", "10")
    report = printed("calibrate", *options)
    assert "rare forecasts sought out" in report and "discard" in report


@pytest.mark.parametrize(
    "rest", ["rival 3 / last pass steal", "rival 1 / last none steal", "rival 9 / last draw steal"]
)
def test_no_borrowed_history_hides_that_he_cannot_steal(rest):
    best = cinco.hint(cinco.Position.parse(f"hand 5 9 / up 7 / {rest}").view()).actions[0]
    assert (best.action.kind, best.action.card.rank) == ("discard", 9) and best.value > 3
