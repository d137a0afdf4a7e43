"""What holds of any deal, and what Deal refuses."""

import copy
import pickle
import random
from dataclasses import FrozenInstanceError, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cinco import Action, Card, Deal, IllegalAction, Kind, Rules
from cinco.engine.modes.catalogue import EXTRA_NAMES
from cinco.engine.single import unpack_state
from cinco.game.cards import DECK, cards_in
from tests.engine.playing import BOTH_RULES, any_action, arranged, play, played

EVERY_ACTION = [
    *(Action(kind) for kind in Kind if kind not in ("replace", "discard", "use")),
    *(Action("use", extra=name) for name in EXTRA_NAMES),
    *(Action("choose", card) for card in DECK),
    *(Action("discard", card) for card in DECK),
    *(Action("replace", card, slot) for card in DECK for slot in range(3)),
]
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
seeds, rules = st.integers(0, 2**64 - 1), st.sampled_from(BOTH_RULES)


@st.composite
def deals(draw):
    seed = draw(seeds)
    deal = Deal(seed, draw(seeds), draw(rules))
    return played(deal, random.Random(seed), draw(st.integers(0, 90)))


def everything(deal):
    return deal.view(0), deal.view(1), deal.hands, deal.centre, deal.moves, deal.outcome


@quick
@given(deals())
def test_48_cards_are_always_accounted_for(deal):
    deck, view = cards_in(unpack_state(deal.packed_state).stock), deal.view(0)
    assert sorted([*deal.hands[0], *deal.hands[1], *deal.centre, *view.discards, *deck]) == [*DECK]
    assert len(deck) == view.deck_size


@quick
@given(deals())
def test_an_illegal_action_changes_nothing(deal):
    untouched, legal = copy.copy(deal), deal.view(deal.to_move or 0).legal_actions
    for action in [*EVERY_ACTION, "draw", None]:
        if action not in legal:
            with pytest.raises(IllegalAction):
                deal.play(action)
    assert everything(played(deal, random.Random(0), 5)) == everything(
        played(untouched, random.Random(0), 5)
    )


def with_cards_swapped(deal, swap):
    def cards(some):
        return tuple(swap.get(card, card) for card in some)

    def action(a):
        return Action(a.kind, swap.get(a.card, a.card), a.slot)

    hands = tuple(map(cards, deal.opening.hands))
    opening = replace(deal.opening, hands=hands, centre=cards(deal.opening.centre))
    if any(sum(card.rank for card in hand) == 5 for hand in hands):
        return None
    moves = [
        replace(m, action=action(m.action), drew=cards(m.drew), centre=cards(m.centre))
        for m in deal.moves
    ]
    return Deal.replay(opening, moves, deal.rules, seed=1)


def test_cards_that_a_seat_has_not_seen_do_not_change_its_view():
    rng, compared = random.Random(3), 0
    for number in range(300):
        deal, seat = played(Deal(3, number), rng, rng.randrange(25), {"call": 0}), number % 2
        view = deal.view(seat)
        seen = {*deal.opening.hands[seat], view.face_up}
        seen.update(c for e in view.history for c in (e.gave, e.got, e.got_too, e.face_up))
        unseen = [card for card in DECK if card not in seen]
        swap = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))
        other = None if deal.outcome else with_cards_swapped(deal, swap)
        if other:
            assert (other.view(seat), hash(other.view(seat))) == (view, hash(view))
            compared += other.hands != deal.hands
    assert compared > 150


def test_a_bare_ranks_suit_betrays_no_hidden_card():
    for seat in (0, 1):
        hidden = [([7, 7], 7, 3), ([8, 9], 7, 1), ([10, 10], 10, 2), ([1, 1], 1, 1)]
        views = {
            Deal.arrange(([7], rival)[:: 1 - 2 * seat], (left, 10, right), [2]).view(seat)
            for rival, left, right in hidden
        }
        assert len(views) == 1


@quick
@given(deals())
def test_a_replay_is_the_same_deal(deal):
    assert everything(Deal.replay(deal.opening, deal.moves, deal.rules)) == everything(deal)


def test_a_replay_refuses_a_card_that_could_not_come_up():
    deal = play(Deal(1), "draw")
    forged = replace(deal.moves[0], drew=deal.centre[:1])
    with pytest.raises(ValueError, match=r"Move 1 .* cannot have taken"):
        Deal.replay(deal.opening, [forged])


def test_seed_and_number_fix_the_deal():
    def story(seed, number):
        return everything(played(Deal(seed, number), random.Random(0)))

    assert story(7, 1) == story(7, 1)
    assert len({story(7, 1), story(7, 2), story(8, 1), story(None, 1), story(None, 1)}) == 5


def test_a_view_is_a_frozen_value_that_outlives_its_moment():
    deal = Deal(4)
    view = deal.view(0)
    saved = pickle.dumps(view)
    deal.play(any_action(deal, random.Random(0)))
    assert pickle.loads(saved) == view != deal.view(0)
    assert b"Deal" not in saved
    with pytest.raises(FrozenInstanceError):
        view.seat = 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: arranged([7] * 5, [8]), "5 cards of rank 7"),
        (lambda: arranged([Card(7, "oros")], [Card(7, "oros")]), "named 2 times"),
        (lambda: arranged([7], [8], deck=[]), "deck is empty"),
        (lambda: arranged([7], [8], empties=(3, 0)), "empty hands"),
        (lambda: arranged([13], [8]), "from 1 to 12"),
        (lambda: arranged("7", [8]), "must be a list"),
        (lambda: arranged([7], [8], centre=(1, 2)), "3 cards"),
        (lambda: arranged([7], [8], to_move=2), "seat to move"),
        (lambda: arranged([7], [8], last_actions=("call", None)), "cannot be the last"),
        (lambda: Deal(-1), "seed"),
        (lambda: Deal(1, 1.5), "number"),
        (lambda: Deal(1, rules="at_once"), "cinco.Rules"),
        (lambda: Deal(1).view(True), "seat"),
        (lambda: Deal(1).view(None), "seat"),
        (lambda: played(Deal(1), random.Random(0)).view(None), "seat"),
        (lambda: Rules("never"), "own_turn, at_once"),
        (lambda: Card(5, "hearts"), "oros"),
        (lambda: Action("discard"), "needs the Card"),
        (lambda: Action("replace", DECK[0], 3), "slot"),
        (lambda: Action("draw", DECK[0]), "takes no card"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()
