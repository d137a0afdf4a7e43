"""The player whose weaknesses `cinco exploit` looks for, and deals against it, a move at a time.

These deals go through `Deal` and `View`, so that any player can take part, a user's own included.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from cinco.core.bits import signed
from cinco.core.checks import MAX_SEED
from cinco.core.streams import RandomBits, random_bits_at, stream_key
from cinco.engine.chance import PLAYER_LANE
from cinco.game.actions import Action
from cinco.game.deal import Deal
from cinco.game.rules import Rules, check_traditional_rules
from cinco.game.view import View
from cinco.strategy.arena.custom import (
    USERS_ERRORS,
    chooser_of,
    describe_error,
    is_player_file,
    load_player,
    takes_a_view,
)
from cinco.strategy.arena.edges import Edge, edge, edge_of_pairs
from cinco.strategy.player import action_by
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.registry import player_or_file, policy_for

Choose = Callable[[View, RandomBits], Action]


class Opponent(NamedTuple):
    """A player to be exploited.

    Attributes:
        name: As it was given: a player's name, a strategy file or FILE.py:NAME.
        choose: Asks it for its action.
        policy: The same player for kernels, or None if a user wrote it.
    """

    name: str
    choose: Choose
    policy: Policy | None


def find_opponent(text: str, rules: Rules) -> Opponent:
    """Return the player that a command's argument names, or raise ValueError if there is none."""
    if is_player_file(text):
        player = load_player(text)
        if not takes_a_view(player):
            check_traditional_rules(rules, "A compiled player")
        return Opponent(text, chooser_of(player), None)
    name = player_or_file(text)
    policy = policy_for(name, rules)
    return Opponent(name, partial(action_by, policy), policy)


def next_seed(seed: int) -> int:
    """Return a seed whose deals training has not seen, wrapping round after the largest."""
    return (seed + 1) & MAX_SEED


@dataclass(frozen=True)
class Series:
    """The numbered deals of one seed against an opponent."""

    opponent: Opponent
    rules: Rules
    seed: int

    def play(self, number: int, seat: int, choose: Choose) -> int:
        """Play a deal with `choose` moving for `seat`, and return that seat's net points.

        It raises ValueError, naming the deal, if the opponent fails or its action is illegal.
        """
        deal = Deal(self.seed, number, self.rules)
        moves = 0
        while deal.to_move is not None:
            view = deal.view(deal.to_move)
            stream = stream_key(signed(self.seed), number, PLAYER_LANE + view.seat)
            bits = random_bits_at(stream, moves)
            moves += 1
            if view.seat == seat:
                deal.play(choose(view, bits))
                continue
            try:
                deal.play(self.opponent.choose(view, bits))
            except USERS_ERRORS as error:
                where = f"{self.opponent.name}, in deal {number} of seed {self.seed}"
                raise ValueError(f"{where}: {describe_error(error)}") from error
        assert deal.outcome
        return deal.outcome.points[seat] - deal.outcome.points[1 - seat]

    def edge_of(self, policy: Policy, deals: int, **run_options: Any) -> Edge:
        """Return the points a deal that a policy takes, with each shuffle played both ways."""
        if self.opponent.policy:
            return edge(policy, self.opponent.policy, self.rules, deals, self.seed, **run_options)
        choose = partial(action_by, policy)

        def play_pairs(first: int, stop: int) -> tuple[int, int]:
            """Return the total of some pairs' net points, and that of their squares."""
            numbers = range(first, stop)
            nets = [self.play(n, 0, choose) + self.play(n, 1, choose) for n in numbers]
            return sum(nets), sum(net * net for net in nets)

        # A user's player may keep state, so it is never asked by two threads.
        return edge_of_pairs(play_pairs, deals, **run_options | {"workers": 1})
