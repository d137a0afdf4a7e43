"""Secrecy, and the small promises of Game and View."""

import copy
import pickle
import random

import numpy as np
import pytest

from cinco.cousins import Game, IllegalAction, Rules
from cinco.cousins.engine import state as st
from cinco.cousins.engine.sight import imagine
from cinco.cousins.game.cards import HOUSES
from cinco.cousins.game.game import Move
from tests.cousins.playing import finished, mover, options, positions


def test_another_hand_for_the_rival_looks_the_same():
    a, b = (Game.replay([0, 1, 2, 7, 8, 9, *rest]) for rest in (range(10, 16), range(11, 17)))
    assert a.view("york") == b.view("york")
    assert a.view("lancaster") != b.view("lancaster")


def test_sealed_choices_look_the_same():
    compared = 0
    for game in positions(3):
        if game.to_move == "york" and mover(game).phase in ("swap", "commit"):
            forks = {action: copy.copy(game) for action in mover(game).legal_actions}
            for action, fork in forks.items():
                fork.play(action)
            assert len({fork.view("lancaster") for fork in forks.values()}) == 1
            compared += len(forks) > 1
    assert compared


def test_unchallenged_dice_are_never_seen():
    game = next(game for game in positions(4) if mover(game).phase == "claim")
    *earlier, last = game.moves
    attacker, seen = game.to_move, set()
    for roll in ((1, 2, 3), (6, 6, 6)):
        fork = Game.replay(
            game.opening, [*earlier, Move(last.action, last.chance[:-3] + roll)], seed=1
        )
        assert fork.view(attacker).dice == roll
        views = [fork.view(attacker.rival)]
        for action in ("claim double 2", "accept"):
            fork.play(action)
            views.append(fork.view(attacker.rival))
        seen.add(tuple(views))
    assert len(seen) == 1


def test_a_view_holds_only_rival_cards_that_it_passed():
    for game in positions(5, Rules(variant=True)):
        for house in HOUSES:
            view, rival = game.view(house), game.view(house.rival)
            passed = {e.card for e in view.history if e.what == "passed" and e.house is house}
            assert view.rules.ids_of(view.state.hands[house.rival.side]) == view.rival_known
            assert set(view.rival_known) <= passed & set(rival.hand)
            assert not [
                e for e in view.history if e.what == "dealt" and e.house != house and e.card
            ]
            assert bool(view.legal_actions) == (house is game.to_move)


def test_an_imagined_hand_is_whole_and_possible():
    for number, game in enumerate(positions(6)):
        view = mover(game)
        world = np.array([view.state], st.STATE)[0]
        imagine(world, view.house.side, number)
        hand = set(view.rules.ids_of(world.hands[view.house.rival.side]))
        assert len(hand) == view.rival_cards and hand >= set(view.rival_known)
        assert hand.isdisjoint(view.hand + view.spent + view.won[0] + view.won[1])


def test_a_view_is_a_value():
    view = finished(7).view(" York ")
    assert pickle.loads(pickle.dumps(view)) == view == finished(7).view("york")
    assert view.outcome and view.to_move is None and view.phase == "over"
    assert not np.frombuffer(view._sight, st.STATE).flags.writeable


def test_an_illegal_action_changes_nothing():
    game = Game(8)
    before = game.view("york")
    for action in ("challenge", None, 5, "swap [nothing]"):
        with pytest.raises(IllegalAction, match="swap phase"):
            game.play(action)
    assert game.view("york") == before
    game.play(f"  {random.Random(1).choice(sorted(options(game))).upper()} ")
    with pytest.raises(IllegalAction, match="over"):
        finished(8).play("keep")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Game(-1), "seed"),
        (lambda: Game(rules="strict"), "Rules"),
        (lambda: Game(1).view("tudor"), "york, lancaster"),
        (lambda: Rules(placing="easy"), "strict, lenient"),
        (lambda: Rules(variant="no"), "True or False"),
        (lambda: Rules(deck="deck.toml"), "load_deck"),
    ],
)
def test_bad_arguments_name_their_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()
