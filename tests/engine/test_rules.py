"""One test for each rule of a deal, by its number in docs/rules.md."""

from itertools import product

import pytest

from cinco import Action, Card, Deal, IllegalAction, Suit
from cinco.game.cards import DECK
from tests.engine.playing import AT_ONCE, arranged, kinds, play, ranks, result

PLAIN_KINDS = {"draw", "steal", "replace", "discard", "pass"}


@pytest.fixture(scope="module")
def fresh():
    return [Deal(1, number) for number in range(2000)]


def test_c1_forty_eight_cards_whose_suits_never_matter():
    assert sorted(DECK) == sorted(Card(rank, suit) for rank in range(1, 13) for suit in Suit)
    assert len(set(DECK)) == 48
    for a, b in product(Suit, Suit):
        assert result(play(arranged([Card(2, a), Card(3, b)], [7]), "call")) == ((2, 0), "sum_five")


def test_c2_the_lower_cut_starts_and_equal_numbers_cut_again(fresh):
    for deal in fresh:
        *ties, last = map(ranks, deal.view(0).cuts)
        assert all(a == b for a, b in ties)
        assert last[deal.starter] < last[1 - deal.starter]
    assert any(len(deal.view(0).cuts) > 1 for deal in fresh)


def test_c3_three_cards_each_and_a_five_goes_back(fresh):
    for deal in fresh:
        assert all(len(hand) == 3 and sum(ranks(hand)) != 5 for hand in deal.hands)
        assert all(sum(ranks(hand)) == 5 for _, hand in deal.opening.returned)
    assert {seat for deal in fresh for seat in deal.view(0).redeals} == {0, 1}


def test_c4_three_in_the_centre_with_the_middle_one_face_up(fresh):
    for deal in fresh[:100]:
        assert len({*deal.centre, *deal.hands[0], *deal.hands[1]}) == 9
        assert (deal.view(0).face_up, deal.view(0).deck_size) == (deal.centre[1], 39)


@pytest.mark.parametrize("starter", [0, 1])
def test_c5_one_action_a_turn_and_the_starter_first(starter):
    deal = play(arranged([7], [8], starter=starter, to_move=starter), *["draw"] * 2, *["pass"] * 2)
    assert [event.seat for event in deal.view(0).history] == [starter, 1 - starter] * 2
    assert (deal.to_move, deal.view(0).turn) == (starter, 4)


@pytest.mark.parametrize("move", ["draw", "steal", "replace 7 0", "discard 7", "pass"])
def test_c6_no_kind_twice_running(move):
    deal = play(arranged([7, 7, 7], [8, 8, 8]), move)
    assert kinds(deal) == PLAIN_KINDS  # the rival is free
    assert kinds(play(deal, "pass")) == PLAIN_KINDS - {move.split()[0]}
    with pytest.raises(IllegalAction, match="may not repeat"):
        play(deal, move)


def test_c7_the_centre_goes_back_after_each_round():
    laid = set()
    for seed in range(40):
        deal = play(arranged([7], [8], deck=[12], seed=seed), "replace 7 0")
        assert ranks(deal.centre) == [7, 10, 11]
        laid.add(frozenset(ranks(play(deal, "pass").centre)))
        assert deal.view(0).deck_size == 1
    assert laid == {frozenset({7, 10, 11, 12} - {rank}) for rank in (7, 10, 11, 12)}


def test_c8_draw_takes_a_card_of_the_deck():
    deal = play(arranged([7], [8], deck=[2, 2]), "draw")
    assert (ranks(deal.hands[0]), deal.view(0).deck_size) == ([2, 7], 1)


def test_c9_steal_takes_one_of_the_rivals_cards_if_there_is_one():
    deal = play(arranged([7], [8, 8]), "steal")
    assert list(map(ranks, deal.hands)) == [[7, 8], [8]]
    assert "steal" not in kinds(arranged([7], []))


@pytest.mark.parametrize("slot", range(3))
def test_c10_replace_swaps_and_the_card_lies_as_the_other_lay(slot):
    deal = play(arranged([7], [8]), f"replace 7 {slot}")
    assert (ranks(deal.hands[0]), deal.centre[slot].rank) == ([9 + slot], 7)
    assert deal.view(1).face_up.rank == (7 if slot == 1 else 10)


def test_c11_even_the_last_card_may_go_to_the_open_pile():
    deal = play(arranged([7], [8]), "discard 7")
    assert (deal.hands[0], ranks(deal.view(1).discards)) == ((), [7])


def test_c12_pass_moves_no_card():
    before, after = arranged([7], [8]), play(arranged([7], [8]), "pass")
    assert (after.hands, after.centre, after.to_move) == (before.hands, before.centre, 1)


def test_c13_a_five_is_called_on_the_next_turn_if_at_all():
    deal = arranged([2, 3, 7], [8, 8])
    assert "call" not in kinds(deal)
    assert play(deal, "discard 7").to_move == 1
    assert kinds(play(deal, "pass")) == PLAIN_KINDS - {"discard"} | {"call"}
    assert play(deal, "pass").outcome is None


def test_c13_at_once_offers_the_call_within_the_turn():
    deal = play(arranged([2, 3, 7], [8, 8], rules=AT_ONCE), "discard 7")
    assert (deal.to_move, deal.view(0).turn, kinds(deal)) == (0, 0, {"call", "done"})
    assert play(deal, "done").view(0).last_actions == ("discard", None)
    assert result(play(deal, "pass", "pass", "call")) == ((2, 0), "sum_five")


def test_c13_at_once_comes_after_a_forfeit_and_before_the_centre_and_the_decks_end():
    stolen = arranged([2], [3], empties=(0, 2), rules=AT_ONCE)
    assert result(play(stolen, "steal")) == ((1, 0), "forfeit")
    second = play(arranged([5, 7], [8], starter=1, rules=AT_ONCE), "discard 7")
    assert ranks(second.centre) == [9, 10, 11]
    assert play(second, "done").moves[-1].centre
    for answer, expected in ("call", ((2, 0), "sum_five")), ("done", ((1, 0), "approximation")):
        last = arranged([2], [8], deck=[3], rules=AT_ONCE)
        assert result(play(last, "draw", answer)) == expected


def test_c13_at_once_offers_nothing_after_a_refill():
    deal = play(arranged([], [8], deck=[1, 4, 4], rules=AT_ONCE, seed=_seed_for_a_five()), "refill")
    assert (ranks(deal.hands[0]), deal.to_move) == ([1, 4], 1)


def _seed_for_a_five():
    refills = (play(arranged([], [8], deck=[1, 4, 4], seed=seed), "refill") for seed in range(99))
    return [ranks(deal.hands[0]) for deal in refills].index([1, 4])


def test_c14_an_empty_hand_refills_and_then_may_do_anything():
    deal = play(arranged([7], [8]), "discard 7", "pass")
    assert deal.view(0).legal_actions == (Action("refill"),)
    assert (len(play(deal, "refill").hands[0]), deal.to_move) == (2, 1)
    assert kinds(play(deal, "draw")) >= PLAIN_KINDS


@pytest.mark.parametrize(("move", "points"), [("discard 7", (0, 1)), ("steal", (1, 0))])
def test_c15_the_third_empty_hand_loses(move, points):
    assert result(play(arranged([7], [8], empties=(2, 2)), move)) == (points, "forfeit")
    second = play(arranged([7], [8], empties=(1, 1)), move)
    assert (second.outcome, second.view(0).empties) == (None, (1 + points[1], 1 + points[0]))


@pytest.mark.parametrize("hand", [[5], [1, 4], [2, 3], [1, 2, 2], [1, 1, 3], [1, 1, 1, 2]])
def test_c16_a_lone_five_scores_5_and_any_other_call_2(hand):
    expected = ((0, 5), "lone_five") if hand == [5] else ((0, 2), "sum_five")
    assert result(play(arranged([8], hand, to_move=1), "call")) == expected


def test_c17_the_turn_that_takes_the_last_card_ends_the_deal():
    deal = play(arranged([7], [8], deck=[12]), "pass", "draw")
    assert (result(deal), ranks(deal.centre)) == (((1, 0), "approximation"), [9, 10, 11])
    deal = play(arranged([], [8], deck=[12]), "refill")
    assert (result(deal), ranks(deal.hands[0])) == (((0, 1), "approximation"), [12])


@pytest.mark.parametrize(
    ("mine", "theirs", "points"),
    [
        ([5], [7], (1, 0)),  # 6 is nearer than 7
        ([5], [4], (0, 1)),  # at equal distance, the lower
        ([3], [6], (1, 0)),
        ([5], [2, 4], (1, 1)),
        ([4], [6], (1, 0)),  # an uncalled 5
        ([8], [], (1, 0)),  # an empty hand is 5 away
        ([9], [], (0, 1)),
    ],
)
def test_c18_the_sum_nearer_to_five_scores(mine, theirs, points):
    deal = play(arranged(mine, theirs, deck=[1]), "draw")
    assert result(deal) == (points, "tie" if points == (1, 1) else "approximation")


def test_c19_the_thousandth_turn_ends_the_deal():
    deal = arranged([12, 12, 12, 12, 11, 11], [1], centre=(2, 3, 4), deck=[6])
    for turn in range(1000):
        rank = deal.hands[deal.to_move][0].rank
        play(deal, "pass" if turn // 2 % 2 else f"replace {rank} 0")
    assert (result(deal), deal.view(0).turn) == (((0, 1), "capped"), 1000)


@pytest.mark.parametrize(
    ("move", "gave", "got", "public"),
    [
        ("draw", None, 2, False),
        ("steal", None, 8, True),
        ("replace 7 0", 7, 9, False),
        ("replace 7 1", 7, 10, True),
        ("replace 7 2", 7, 11, False),
        ("discard 7", 7, None, True),
    ],
)
def test_c22_a_seat_knows_the_cards_it_saw_move(move, gave, got, public):
    deal = play(arranged([7, 7], [8, 8], deck=[2, 2]), move)
    (own,), (rivals,) = deal.view(0).history, deal.view(1).history
    assert (own.gave and own.gave.rank, own.got and own.got.rank) == (gave, got)
    assert (rivals.kind, rivals.slot) == (own.kind, own.slot)
    assert (rivals.gave, rivals.got) == ((own.gave, own.got) if public else (None, None))
