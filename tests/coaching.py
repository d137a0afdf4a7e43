"""Matches with a mistake that any training must see, and ways to hand them to the coach."""

from functools import cache
from itertools import count

import cinco
from cinco import Action, Match
from cinco.ui.board.lobby import LobbyPage
from tests.tabs import Tab


@cache
def seed_with_lone_five():
    """Seat 0 starts with a 5 and two big cards."""

    def wanted(deal):
        ranks = [card.rank for card in deal.hands[0]]
        return deal.starter == 0 and ranks[0] == 5 < ranks[1]

    return next(seed for seed in count() if wanted(cinco.Deal(seed)))


def with_lone_five(mode="traditional"):
    """Seat 0 is to move with only a 5 in hand: calling scores 5, the most that there is."""
    match = Match(seed=seed_with_lone_five(), details={"mode": mode})
    for mine, theirs in ("discard", "draw"), ("pass", "pass"), ("discard", "draw"):
        match.play(Action(mine, match.view(0).hand[-1] if mine == "discard" else None))
        match.play(Action(theirs))
    return match


BLUNDER = 6  # the number of the move in `blundered`


def blundered():
    """Seat 0 draws a card instead of calling, and loses the deal or wins it; then resigns."""
    match, cuervo = with_lone_five(), cinco.player("cuervo", 1)
    match.play(Action("draw"))
    while match.to_move is not None:
        match.play(cuervo.choose(match.view(match.to_move), match.score))
    match.resign(0)
    return match


def saved(match, token=None):
    """A tab in the menu whose owner has this match, and the match's id."""
    tab = Tab(LobbyPage, token)
    assert "code" not in tab.upload(match.to_json().encode())
    return tab, max(tab.page.matches(match.over), key=lambda listed: listed.updated).id


def answer(tab, type, **body):
    """Asks until the work is done."""
    while (reply := tab.send(type, **body)).get("value", {}).get("pending"):
        pass
    return reply.get("value", reply)


def with_extras_played():
    """The magpie and the fox each play their action; seat 0 then draws, and resigns."""
    rules = cinco.Rules(mode="challenge", characters=("magpie", "fox"))
    match = Match(rules=rules, seed=next(s for s in count() if cinco.Deal(s).starter == 0))
    for seat, name in enumerate(rules.characters):
        match.play(Action("use", extra=name))
        match.play(match.legal_actions[-1])
        if match.to_move == seat:
            match.play(Action("pass"))
    match.play(Action("draw"))
    match.resign(0)
    return match
