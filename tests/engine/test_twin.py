"""The engine against its twin, move by move."""

import random
from collections import Counter

import pytest

from cinco import Action, Card, Deal, Ending
from cinco.game.moves import Move
from tests.engine.playing import BOTH_RULES, HOUSES, any_action
from tests.engine.twin import DECK, USUAL, Twin

PLAIN = {Card(*card): card for card in DECK} | {None: None}
# Weights of kinds: even; quick to empty hands; quick to empty the deck; slow to call; short.
STYLES = [{}, {"discard": 6, "steal": 3}, {"draw": 30}, {"call": 0.1}, {"discard": 9, "call": 99}]
ENDLESS = {"replace": 1e9, "pass": 1e9, "done": 1e9}


def plain(cards):
    return [PLAIN[card] for card in cards]


def plain_action(action):
    return action.kind, PLAIN[action.card], action.slot


def plain_event(e):
    got = plain(filter(None, (e.got, e.got_too)))
    return e.seat, e.kind, e.slot, PLAIN[e.gave], got, PLAIN[e.face_up]


class EnginesChance:
    def __init__(self, move):
        self.move = move

    def cards(self, pile, count):
        assert len(self.move.drew) == count
        return plain(self.move.drew)

    def centre(self, deck):
        assert len(self.move.centre) == 3
        return plain(self.move.centre)


class OwnChance:
    def __init__(self, rng):
        self.rng, self.drew, self.laid = rng, [], []

    def cards(self, pile, count):
        self.drew = self.rng.sample(pile, count)
        return self.drew

    def centre(self, deck):
        self.laid = self.rng.sample(deck, 3)
        return self.laid


def twin_of(deal):
    hands = [plain(hand) for hand in deal.hands]
    house = {name: getattr(deal.rules, name) for name in USUAL}
    return Twin(hands, plain(deal.centre), deal.starter, deal.rules.call == "at_once", **house)


def assert_same_position(deal, twin):
    assert deal.to_move == twin.to_move
    assert plain(deal.centre) == twin.centre
    for seat in (0, 1):
        view = deal.view(seat)
        assert set(plain(view.hand)) == set(twin.hands[seat])
        assert (view.rival_cards, view.deck_size) == (len(twin.hands[1 - seat]), len(twin.deck))
        assert (view.turn, view.to_move) == (twin.turns, twin.to_move)
        assert (*view.last_actions, *view.empties) == (*twin.last, *twin.empties)
        assert PLAIN[view.face_up] == twin.centre[1]
        legal = twin.legal() if seat == twin.to_move else []
        assert list(map(plain_action, view.legal_actions)) == legal


def assert_same_story(deal, twin):
    assert (deal.outcome.points, deal.outcome.ending) == twin.outcome
    for seat in (0, 1):
        assert list(map(plain_event, deal.view(seat).history)) == twin.histories[seat]
        assert plain(deal.view(seat).discards) == twin.discards


def compare(deal, rng, style):
    twin = twin_of(deal)
    while not deal.outcome:
        action = any_action(deal, rng, style)
        deal.play(action)
        twin.play(plain_action(action), EnginesChance(deal.last_move))
        assert_same_position(deal, twin)
    assert_same_story(deal, twin)
    return deal.outcome.ending


@pytest.mark.parametrize("rules", BOTH_RULES, ids=str)
@pytest.mark.parametrize("deals", [400, pytest.param(3000, marks=pytest.mark.slow)])
def test_the_twin_agrees_with_every_move(rules, deals):
    rng = random.Random(deals)
    styles = [ENDLESS] * 2 + STYLES * (deals // len(STYLES))
    endings = Counter(compare(Deal(deals, n, rules), rng, style) for n, style in enumerate(styles))
    assert set(endings) >= set(Ending) - {Ending.TIE}  # too rare: C18's test has it


@pytest.mark.parametrize("rules", HOUSES, ids=str)
def test_the_twin_agrees_under_each_house_rule(rules):
    rng = random.Random(3)
    endings = {compare(Deal(3, n, rules), rng, style) for n, style in enumerate(STYLES * 24)}
    assert endings >= {Ending.LONE_FIVE, Ending.SUM_FIVE, Ending.APPROXIMATION, Ending.FORFEIT}


@pytest.mark.parametrize("rules", (*BOTH_RULES, HOUSES[-1]), ids=str)
def test_the_engine_replays_the_twins_own_shuffles(rules):
    rng = random.Random(2)
    for number in range(60):
        opening = Deal(2, number, rules).opening
        twin, moves = twin_of(Deal.replay(opening, rules=rules)), []
        while not twin.outcome:
            seat, chance = twin.to_move, OwnChance(rng)
            kind, card, slot = action = rng.choice(twin.legal())
            twin.play(action, chance)
            drew, laid = (tuple(Card(*c) for c in cards) for cards in (chance.drew, chance.laid))
            moves.append(Move(seat, Action(kind, card and Card(*card), slot), drew, laid))
        deal = Deal.replay(opening, moves, rules)
        assert_same_position(deal, twin)
        assert_same_story(deal, twin)
