import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cinco import Action, Deal, Rules
from cinco.game.position import Position

TEXT = (
    "hand 1 10 12 / up 11 / rival 3 / known 5 5 / discards 2 9 / last none steal / empties 0 1"
    " / second / at_once / score 13 40 / to 45"
)


def test_the_text_gives_the_view_that_it_describes():
    position = Position.parse(TEXT)
    view = position.view()
    assert [card.rank for card in view.hand] == [1, 10, 12]
    assert [card.rank for card in view.discards] == [2, 9]
    assert (view.face_up.rank, view.rival_cards, view.deck_size) == (11, 3, 37)
    assert (view.last_actions, view.empties) == ((None, "steal"), (0, 1))
    assert (view.seat, view.to_move, view.starter, view.rules) == (0, 0, 1, Rules("at_once"))
    assert (position.score, position.target) == ((13, 40), 45)
    assert str(position) == TEXT
    assert Position.of(view, (13, 40), 45) == position


@pytest.mark.parametrize(
    "typed",
    [
        TEXT.upper(),
        f"\ufeff  {TEXT.replace(' / ', chr(13) + chr(10))}\r\n",
        TEXT.replace(" ", "\u00a0"),
        TEXT.replace(" / ", "/").replace(" ", "-"),
        "Mano: Rey, Sota y As de oros; boca arriba: CABALLO; rival: 3 cartas; conocidas 5+5; "
        "descartes 9 2; Últimas: nada, robar; vacías 0-1; segundo; al instante; puntos 13–40 "
        "hasta 45",
        "AT ONCE second hand1,10,12 face-up11 rival3 known5,5 discards2,9 last refill steal "
        "empties0,1 score13:40 to45",
    ],
)
def test_a_position_reads_the_same_however_it_is_typed(typed):
    assert Position.parse(typed) == Position.parse(TEXT)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("hand 5 5 5 / up 5 / known 5", "5 cards of rank 5"),
        ("hand 1 / up 2 / rival 1 / known 3 4", "rival holds 1"),
        ("hand 1 / up 2 / rival 44", "leaves no deck"),
        ("hand 1 / up 2 / empties 3 0", "has not ended the deal"),
        ("hand 13 / up 2", "'13' is not a card"),
        ("hand -1 / up 2", "'-1' is not a card"),
        ("hand 1 ? / up 2", r"'\?' is not a card"),
        ("hand 1 / up 2 3", "takes one value"),
        ("hand 1 / up 2 / last steal", "takes two values"),
        ("hand 1 / up 2 / last call pass", "not a last action"),
        ("hand 1 / up 2 / hand 3", "twice"),
        ("hand 1 / up 2 / first / second", "contradicts"),
        ("hand 1 / up 2 / score 15 3", "already over"),
        ("hand 1 / up 2 / to 20", "15 points"),
        ("mano 2 cartas: 1 4 9 / centro 7", "2 cards are announced, but 3"),
        ("hand 3 cards / up 7", "3 cards are announced, but 0"),
        *(
            (f"hand {cards} / up 7", "not clear which numbers")
            for cards in (
                *("1 4 (5)", "1+4=5", "(2): 1 4", "2: 1 4", "1.5", "2 of 3", "2*3", "1½"),
                *("1 4 9 / 3", "1 4 9, 3 cards", "1 4 [2]"),
            )
        ),
        ("hand 1", "face-up card"),
        ("", "does not name the hand"),
        ("1 4", "no part of a position"),
        ("hand 1 " * 200, "at most 1,000"),
        (None, "is a text"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        Position.parse(text)


@pytest.mark.parametrize(
    "hand",
    [
        "3 cartas: 1 4 9",
        "(3 cards) 1, 4 and 9",
        "[1, 4, 9]",
        "1/4/9",
        "1♠ 4♥ 9♦",
        "as de oros, 4 y 9.",
    ],
)
def test_only_cards_become_cards(hand):
    assert Position.parse(f"mano {hand} / centro 7").hand == (1, 4, 9)


def test_the_seed_deals_only_what_the_mover_has_not_seen():
    position = Position.parse("hand 5 / up 5 / rival 2 / known 5")
    deals = [position.deal(seed) for seed in range(300)]
    assert len({deal.view(0) for deal in deals}) == 1
    hidden = Counter(card.rank for deal in deals for card in deal.hands[1])
    assert hidden.keys() == set(range(1, 13)) and 300 < hidden[5] < 325


def test_positions_met_in_play_round_trip_and_know_only_what_is_true():
    known = 0
    for number in range(4):
        deal, choices = Deal(1, number), random.Random(number)
        while not deal.outcome:
            view = deal.view(deal.to_move)
            position = Position.of(view)
            assert Position.parse(str(position)) == position == Position.of(position.view())
            assert len(position.view().legal_actions) == len(view.legal_actions)
            assert position.view().deck_size == view.deck_size
            assert Counter(position.known) <= Counter(c.rank for c in deal.hands[1 - view.seat])
            known += len(position.known)
            deal.play(choices.choice(view.legal_actions))
    assert known


def test_a_card_put_face_down_and_taken_by_the_rival_is_known():
    deal = Deal.arrange(([7, 9], [8]), (1, 2, 3))
    deal.play(Action("replace", deal.hands[0][0], 2))
    deal.play(Action("replace", deal.hands[1][0], 2))
    assert Position.of(deal.view(0)).known == (7,)


WORDS = st.sampled_from([*TEXT.split(), "0", "44", "-", "?", "Sota", "²", "٣", "9" * 30])


@settings(max_examples=300)
@given(
    st.text(max_size=40) | st.lists(WORDS, max_size=8).map(lambda w: "hand 2 up 3 " + " ".join(w))
)
def test_any_text_is_refused_or_round_trips(text):
    try:
        position = Position.parse(text)
    except ValueError as error:
        assert str(error).endswith((".", "steal"))
    else:
        assert Position.parse(str(position)) == position
