"""Whatever is passed to a public function, it works or raises the documented error."""

import inspect
from decimal import Decimal

import numpy as np
import pytest

import cinco
from cinco import Action, Card, Deal, Match, Position, Rules, cousins, envs
from cinco.stats import approximations, deals, decisions, openings, strength

EDGES = (
    *(None, True, -1, 0, 1.5, 10**30, float("nan"), float("inf"), np.int64(2), Decimal(1), 1j),
    *("", " ", "no", "\x00", "²", b"\xff", [], [[]], [None], (1, 2, 3), {}, {1: 2}, object()),
    np.zeros((2, 2)),
)
HANDS = {"hands": ([1, 4], [7]), "centre": (10, 11, 12)}


def view():
    return Deal.arrange(**HANDS).view(0)


def war():
    game = cousins.Game(1)
    return game.view(game.to_move)


def stepping():
    batch = envs.Batch(2, 1)
    batch.reset()
    return batch.step


# Each gives a function, and the arguments that it cannot do without.
CALLS = {
    "Action": lambda: (Action, {"kind": "draw"}),
    "Card": lambda: (Card, {"rank": 1, "suit": "oros"}),
    "Rules": lambda: (Rules, {}),
    "Deal": lambda: (Deal, {}),
    "Deal.arrange": lambda: (Deal.arrange, HANDS),
    "Deal.replay": lambda: (Deal.replay, {"opening": Deal(1).opening}),
    "Deal.view": lambda: (Deal(1).view, {}),
    "Deal.play": lambda: (Deal(1).play, {}),
    "Match": lambda: (Match, {}),
    "Match.view": lambda: (Match(seed=1).view, {}),
    "Match.play": lambda: (Match(seed=1).play, {}),
    "Match.act": lambda: (Match(seed=1).act, {}),
    "Match.resign": lambda: (Match(seed=1).resign, {}),
    "Match.disqualify": lambda: (Match(seed=1).disqualify, {}),
    "Match.from_json": lambda: (Match.from_json, {}),
    "Position": lambda: (Position, {"hand": (1, 4), "face_up": 7}),
    "Position.parse": lambda: (Position.parse, {}),
    "Position.of": lambda: (Position.of, {"view": view()}),
    "Position.deal": lambda: (Position((1, 4), 7).deal, {}),
    "board": lambda: (cinco.board, {"rival": "greedy"}),
    "hint": lambda: (cinco.hint, {"view": view()}),
    "player": lambda: (cinco.player, {"name": "random"}),
    "Player.choose": lambda: (cinco.player("random").choose, {"view": view()}),
    "simulate": lambda: (cinco.simulate, {"deals": 2, "players": ("random", "random")}),
    "Simulation.minus": lambda: (cinco.simulate(2, ("random", "random")).minus, {}),
    "cousins.Action": lambda: (cousins.Action, {"kind": "accept"}),
    "cousins.Rules": lambda: (cousins.Rules, {}),
    "cousins.Game": lambda: (cousins.Game, {}),
    "cousins.Game.view": lambda: (cousins.Game(1).view, {}),
    "cousins.Game.play": lambda: (cousins.Game(1).play, {}),
    "cousins.dumps": lambda: (cousins.dumps, {}),
    "cousins.loads": lambda: (cousins.loads, {"text": cousins.dumps(cousins.Game(1))}),
    "cousins.load_deck": lambda: (cousins.load_deck, {}),
    "cousins.hint": lambda: (cousins.hint, {"view": war(), "play_outs": 2}),
    "cousins.player": lambda: (cousins.player, {"name": "random"}),
    "cousins.Player.choose": lambda: (cousins.player("random").choose, {}),
    "cousins.simulate": lambda: (cousins.simulate, {"games": 2, "players": ("random", "random")}),
    "envs.Batch": lambda: (envs.Batch, {"size": 2}),
    "envs.Batch.step": lambda: (stepping(), {}),
    "envs.action": lambda: (envs.action, {"view": view(), "number": 0}),
    "envs.action_mask": lambda: (envs.action_mask, {}),
    "envs.action_number": lambda: (envs.action_number, {}),
    "envs.observation": lambda: (envs.observation, {"view": view()}),
    "envs.openspiel_game": lambda: (envs.openspiel_game, {}),
    "envs.openspiel_resampler": lambda: (envs.openspiel_resampler, {}),
    "envs.pettingzoo_env": lambda: (envs.pettingzoo_env, {}),
    "approximations.by_final": lambda: (approximations.by_final, {}),
    "deals.results": lambda: (deals.results, {}),
    "decisions.moves": lambda: (decisions.moves, {"hand": "5·6+"}),
    "openings.by_hand": lambda: (openings.by_hand, {}),
    "strength.equity": lambda: (strength.equity, {}),
}


@pytest.mark.parametrize("name", CALLS)
def test_an_edge_value_works_or_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function, given = CALLS[name]()
    faults = []
    for parameter in inspect.signature(function).parameters.values():
        # A scheduler's address would be dialled.
        if parameter.kind is parameter.VAR_KEYWORD or parameter.name == "scheduler":
            continue
        for value in EDGES:
            try:
                function(**{**given, parameter.name: value})
            except (ValueError, OSError):
                pass
            except Exception as error:
                faults.append(f"{parameter.name}={value!r}: {error!r}")
    assert not faults, "\n".join(faults)


def test_numpy_numbers_are_numbers_and_a_word_is_no_flag():
    assert Match(np.int64(15), seed=np.uint32(1)).header() == Match(15, seed=1).header()
    with pytest.raises(ValueError, match="starter"):
        Position((1, 4), 7, starter="no")
