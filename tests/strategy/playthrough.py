"""Deals played through the public interface, for the strategy's tests."""

from typer.testing import CliRunner

import cinco
from cinco.cli import app

BOTH_RULES = [cinco.Rules("own_turn"), cinco.Rules("at_once")]


class Hoarder:
    """Takes cards and never lets one go."""

    def choose(self, view):
        legal = {action.kind: action for action in view.legal_actions}
        return next(legal[k] for k in ("draw", "steal", "pass", "refill", "done") if k in legal)


class Staller:
    """Never calls, and keeps the deal going."""

    def choose(self, view):
        legal = {action.kind: action for action in view.legal_actions}
        return next(legal[k] for k in ("pass", "replace", "refill", "done") if k in legal)


def seated(name, seed):
    written = {"hoarder": Hoarder, "staller": Staller}
    return written[name]() if name in written else cinco.player(name, seed)


def decisions(names, deals, rules=None, seed=1):
    """The deal and the mover's view, before each move."""
    players = [seated(name, seat) for seat, name in enumerate(names)]
    for number in range(deals):
        deal = cinco.Deal(seed, number, rules)
        while deal.to_move is not None:
            view = deal.view(deal.to_move)
            yield deal, view
            deal.play(players[view.seat].choose(view))


def printed(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def total(cards):
    return sum(card.rank for card in cards)
