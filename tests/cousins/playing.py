"""Ways to reach a position in a test."""

import random
from dataclasses import replace

import numpy as np

from cinco.cousins import Game, Rules, load_deck
from cinco.cousins.engine import state as st
from cinco.cousins.engine.options import list_options
from cinco.cousins.game.cards import HOUSES, PLACES, ZONES, ChangeCard, Effect
from cinco.cousins.game.deckfile import FORBIDDABLE


def mover(game):
    return game.view(game.to_move)


def options(game):
    return set(map(str, mover(game).legal_actions))


def positions(seed, rules=None):
    """A random game, before each of its moves."""
    game, chance = Game(seed, rules=rules), random.Random(seed)
    while not game.outcome:
        yield game
        game.play(chance.choice(mover(game).legal_actions))


def finished(seed, rules=None):
    return [*positions(seed, rules)][-1]


def play(game, action, *chance):
    """Make a move, and say what the dice come up with."""
    game._play(action, chance)
    return game.view("york")


def arranged(rules, hands, cubes=None, french=(0, 0), field=None, phase=st.ACTING, **fields):
    """York leads and moves. `cubes` maps zones to (York's, Lancaster's); supplies take the rest."""
    game = Game(0, rules=rules)
    s, ids = game._states[0], rules.card_ids
    s.phase, s.mover, s.leader, s.french = phase, 0, 0, french
    s.field = st.NONE if field is None else ids.index(field)
    s.hands = [sum(1 << ids.index(card) for card in hand) for hand in hands]
    s.held = [len(hand) for hand in hands]
    for zone, pair in (cubes or {}).items():
        s.cubes[:, ZONES.index(zone)] = pair
    if "supply" not in (cubes or {}):
        s.cubes[:, st.SUPPLY] += 12 - s.cubes.sum(axis=1)
    for name, value in fields.items():
        s[name] = value
    out = np.empty(st.MOST_OPTIONS, np.int64)
    game._options = tuple(out[: list_options(s, rules.box, out)].tolist())
    return game


def wild_rules(seed):
    """A deck drawn from the whole vocabulary, as an owner of the box might type."""
    r, deck = random.Random(seed), load_deck()

    def some(things, fewest=1):
        return tuple(r.sample(things, r.randint(fewest, 3)))

    def effect():
        if r.random() < 0.2:
            return Effect("french", ("supply",), ("field",), r.randint(1, 4))
        return Effect(r.choice(("own", "rival")), some(PLACES), some(PLACES), r.randint(1, 4))

    def event(card):
        main, secondary = (tuple(effect() for _ in range(r.randint(1, 3))) for _ in range(2))
        roses = tuple(some(range(1, 6), 0) for _ in HOUSES)
        return replace(card, points=r.randint(1, 3), main=main, secondary=secondary, roses=roses)

    def change(card):
        numbers = (r.randint(-2, 2), *(r.randint(-3, 3) for _ in range(3)))
        rule = r.choice(("marked", "always", "never"))
        return ChangeCard(card.id, card.names, *numbers, some(FORBIDDABLE, 0), rule)

    battles = tuple(replace(b, troops=(r.randint(0, 6), r.randint(0, 6))) for b in deck.battles)
    events, changes = tuple(map(event, deck.events)), tuple(map(change, deck.changes))
    deck = replace(deck, battles=battles, events=events, changes=changes)
    return Rules(r.random() < 0.7, r.choice(("strict", "lenient")), deck)
