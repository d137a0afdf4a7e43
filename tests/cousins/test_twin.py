"""The engine against its twin, move by move, and what must hold in every position."""

import random
from contextlib import suppress

import pytest

from cinco.cousins import Game, Rules
from cinco.cousins.game.actions import Kind
from cinco.cousins.game.cards import HOUSES
from cinco.cousins.game.view import Phase
from tests.cousins.playing import mover, options, wild_rules
from tests.cousins.twin import Twin


def compare(seed, rules):
    """Returns the phases and the kinds of action that the game went through."""
    game, choices, seen = Game(seed, rules=rules), random.Random(seed), set()
    twin = Twin(rules, list(game.opening))
    flow = twin.play()
    asked = next(flow)
    while not game.outcome:
        assert (game.to_move, options(game)) == (asked[0], set(asked[1]))
        view = mover(game)
        assert len(view.legal_actions) == len(asked[1])
        action = choices.choice(view.legal_actions)
        seen |= {("phase", view.phase), ("kind", action.kind)}
        game.play(action)
        twin.chance += game.moves[-1].chance
        with suppress(StopIteration):
            asked = flow.send(str(action))
        assert not twin.chance
        check_alike(game, twin)
        check_conserved(game)
    assert game.outcome == twin.outcome
    return seen


def check_alike(game, twin):
    for side, house in enumerate(HOUSES):
        view = game.view(house)
        assert {zone: pair[side] for zone, pair in view.cubes.items()} == twin.cubes[house]
        assert view.french[side] == twin.french[house]
        assert set(view.hand) == {card.id for card in twin.hands[house]}
        assert set(view.won[side]) == {card.id for card in twin.won[house]}
        assert view.rival_cards == len(twin.hands[house.rival])
        assert (view.round, view.change) == (twin.round, twin.change)


def check_conserved(game):
    york, lancaster = map(game.view, HOUSES)
    for counts in zip(*york.cubes.values(), strict=True):
        assert sum(counts) == 12 and min(counts) >= 0
    assert sum(york.french) <= 2 and min(york.french) >= 0
    held = york.hand + lancaster.hand
    gone = {*york.spent, *york.won[0], *york.won[1]}
    assert len({*held, *gone}) == len(held) + len(gone)
    assert len(held) + len(york.spent) == 12


def test_the_shipped_deck_plays_alike_through_every_phase_and_action():
    rules = [Rules(), Rules(variant=True), Rules(placing="lenient")]
    seen = set().union(*(compare(seed, rules[seed % 3]) for seed in range(24)))
    assert {name for what, name in seen if what == "phase"} == set(Phase) - {Phase.OVER}
    assert {name for what, name in seen if what == "kind"} == set(Kind)


def test_any_deck_plays_alike():
    for seed in range(30):
        compare(seed, wild_rules(seed))


@pytest.mark.slow
def test_many_more_decks_play_alike():
    for seed in range(100, 400):
        compare(seed, wild_rules(seed))
