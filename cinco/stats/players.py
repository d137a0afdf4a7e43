"""The players of a run are checked and paired here, and their games are played to the end.

A player is a built-in one's name, a strategy file's `Policy`, or a user's own: see
`cinco.strategy.arena.custom`. All but plain Python play inside one kernel, in a `Duel`. That kind
needs a `PythonDuel`.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cinco.core.bits import WORD, signed
from cinco.core.checks import brief
from cinco.core.streams import stream_key
from cinco.game.rules import Rules
from cinco.stats.fingerprints import fingerprint_of
from cinco.stats.python_duel import PythonDuel
from cinco.strategy.arena.custom import contender_for, takes_a_view
from cinco.strategy.arena.duel import Duel, Rows, Start
from cinco.strategy.arena.stakes import Games
from cinco.strategy.player import Player
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.registry import player_name

AnyDuel = Duel | PythonDuel

GAMES_A_CHUNK = 256  # at least, in a kernel, which is entered once for each deal of the longest
_IDENTITY_DIGITS = 16
_LATER_DEALS = -2  # in place of a deal's number, for the seeds of a game's deals
# Where an approximation scores nothing, a game between two players who never call has no end.
_MOST_DEALS_A_GAME = 500

# The digest of players that changed their own data in a run, such as a cache, and what it was.
_digests_before_play: dict[str, str] = {}


def check_player(player: Any, rules: Rules) -> Any:
    """Return a player as a duel takes it, loading any file that it names, or raise ValueError."""
    if isinstance(player, str):
        return contender_for(player, rules)
    if type(player) is Player:  # a subclass may choose otherwise
        return player.name
    if is_users(player) or isinstance(player, Policy):
        return player
    return player_name(player)


def is_users(contender: Any) -> bool:
    """Tell whether a checked player is a user's code, compiled or not."""
    return callable(contender) or hasattr(contender, "choose")


def duel_of(players: Sequence[Any], rules: Rules, seed: int, start: Start) -> AnyDuel:
    """Pair two players in a compiled `Duel`, or in a `PythonDuel` if either is plain Python.

    Raises:
        ValueError: If there are not two valid players.
    """
    is_list = isinstance(players, Sequence) and not isinstance(players, str | bytes)
    if not is_list or len(players) != 2:
        raise ValueError(f"Give two players, as in ('cuervo', 'greedy'), not {brief(players)}.")
    first, second = (check_player(each, rules) for each in players)
    if not takes_a_view(first) and not takes_a_view(second):
        return Duel((first, second), rules, seed, start)
    # A Duel checks and normalises the other arguments.
    stand_in_a, stand_in_b = ("random" if takes_a_view(each) else each for each in (first, second))
    checked = Duel((stand_in_a, stand_in_b), rules, seed, start)
    return PythonDuel((first, second), checked.rules, checked.seed, checked.start)


def add_points(games: Games, rows: Rows) -> Games:
    """Return the games as they stand after one more deal each."""
    points = np.column_stack([rows["points_a"], rows["points_b"]])
    return Games(games.scores + points, games.target)


def finish_games(duel: AnyDuel, first: int, games: Games) -> NDArray[np.int64]:
    """Play the games numbered from `first` to their ends, and return 1, or -1 where A lost.

    Each deal has its own cut. A game that 500 deals have not ended goes to whoever leads, and
    gives 0 if it is level.
    """
    stop = first + len(games.scores)
    for count in range(_MOST_DEALS_A_GAME):
        seed = stream_key(signed(duel.seed), _LATER_DEALS, count) & WORD
        rows = replace(duel, seed=seed, start="opening").rows(first, stop, games)
        if not rows["moves"].any():
            break
        games = add_points(games, rows)
    points_a, points_b = games.scores.T
    return np.asarray(np.sign(points_a - points_b))


def identity_of(players: Sequence[Any], rules: Rules) -> str:
    """Return a hash that changes when a strategy is retrained or a user's code is edited."""
    digest = hashlib.sha256()
    for contender in players:
        # A Python player may well ask El Cuervo, or his hints.
        strategy = "cuervo" if takes_a_view(contender) else contender
        digest.update(Duel((strategy, "random"), rules, 0).identity.encode())
        if is_users(contender):
            digest.update(fingerprint_of(contender).code.encode())
    return digest.hexdigest()[:_IDENTITY_DIGITS]


@contextmanager
def digest_of_data(players: Sequence[Any]) -> Iterator[str]:
    """Yield a hash of all that the users' players hold and read, or "" if there are none.

    What they change in themselves during the block is no edit. So a later block in this process
    gets the same hash, as one in a new process does.
    """

    def digest_now() -> str:
        """Join the digests of the users' players."""
        return " ".join(fingerprint_of(each).whole for each in players if is_users(each))

    found = digest_now()
    first_digest = _digests_before_play.get(found, found)
    try:
        yield first_digest
    finally:
        _digests_before_play[digest_now()] = first_digest
