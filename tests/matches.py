"""Matches played by seeded chance, for tests."""

import random

from cinco import Action, Match, Rules
from cinco.game.summary import Summary
from cinco.store import GameType

CINCO = GameType("cinco", Match.restore, Summary)
CALL_RULES = [Rules("own_turn"), Rules("at_once")]


def steps(match, seed=0):
    """Plays to the end, yielding each seat, action (None for a new deal) and the view before."""
    chance = random.Random(seed)
    while not match.over:
        seat, action, before = match.to_move, None, match.view(0)
        if seat is None:
            match.next_deal()
        else:
            legal = match.legal_actions
            kind = chance.choice(sorted({action.kind for action in legal}))
            if Action("call") in legal and chance.random() < 0.7:
                kind = "call"
            action = chance.choice([action for action in legal if action.kind == kind])
            match.act(action)
        yield seat, action, before


def played(match, most=None):
    for count, _ in enumerate(steps(match), start=1):
        if count == most:
            break
    return match


def stalling(match):
    """An action that brings the deal no nearer to its end."""
    view = match.view(match.to_move)
    if view.last_actions[view.seat] == "pass":
        return Action("replace", view.hand[0], 1)
    return Action("pass")
