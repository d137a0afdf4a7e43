"""Short ways to set up and play deals in tests."""

from cinco import Action, Deal, Rules
from cinco.game.cards import DECK

AT_ONCE = Rules("at_once")
BOTH_RULES = (Rules(), AT_ONCE)
ALL_CHANGED = {
    "lone_five": 15,
    "sum_five": 3,
    "approximation": 4,
    "deck": 40,
    "hand_size": 5,
    "no_repeat": False,
    "forfeit_empties": 2,
}
HOUSES = (
    *(Rules(**{name: value}) for name, value in ALL_CHANGED.items()),
    Rules(approximation=0, hand_size=2, forfeit_empties=1),
    Rules("at_once", **ALL_CHANGED),
)


def arranged(first, second, centre=(9, 10, 11), deck=None, **more):
    """With `deck`, a list of ranks, every other card is discarded."""
    if deck is not None:
        discards = [card.rank for card in DECK]
        for rank in (*first, *second, *centre, *deck):
            discards.remove(rank)
        more["discards"] = discards
    return Deal.arrange((first, second), centre, **more)


def play(deal, *moves):
    """Moves such as "pass", "discard 7" or "replace 7 1"."""
    for move in moves:
        kind, *numbers = move.split()
        rank, slot = [*map(int, numbers), None, None][:2]
        card = rank and next(card for card in deal.hands[deal.to_move] if card.rank == rank)
        deal.play(Action(kind, card, slot))
    return deal


def ranks(cards):
    return [card.rank for card in cards]


def kinds(deal):
    return {str(action.kind) for action in deal.view(deal.to_move).legal_actions}


def result(deal):
    return deal.outcome and (deal.outcome.points, deal.outcome.ending)


def any_action(deal, rng, weights=None):
    """A kind by `weights` (1 if not named), then any action of it."""
    actions = deal.view(deal.to_move).legal_actions
    options = list(dict.fromkeys(action.kind for action in actions))
    (kind,) = rng.choices(options, [(weights or {}).get(kind, 1) for kind in options])
    return rng.choice([action for action in actions if action.kind is kind])


def played(deal, rng, moves=10**6, weights=None):
    for _ in range(moves):
        if deal.outcome:
            break
        deal.play(any_action(deal, rng, weights))
    return deal
