"""What to do where: questions put to the action-value table.

Situations are chosen by `cards`, `known` and the ASPECTS; rows that a question does not tell
apart are merged, each weighing as often as it was met. "6+" is any card that cannot be part of a 5.
"""

from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd

from cinco.core.checks import named, whole_number
from cinco.engine.state import FACE_UP
from cinco.game.actions import Action, Kind
from cinco.game.position import Position
from cinco.game.rules import Rules
from cinco.stats.estimates import framed, normal
from cinco.stats.situations import ASPECTS, BUCKETS, MOVES, Rows, rows_where
from cinco.strategy.hints.ranking import hint

__all__ = ["example", "hinted_moves", "matrix", "moves", "steal_gain", "two_or_five"]

ACTIONS = ("draw", "steal", "replace_face_up", "replace_face_down", "discard", "pass", "call")
_ROLLOUTS = 300  # as many as a page can wait for
_STEAL, _CALL = (MOVES.index((move, "")) for move in ("steal", "call"))
_SUMS, _SPARE_FIVES = ("1·4", "2·3", "1·1·3", "1·2·2"), ("1·4·5", "2·3·5")


def hands_of(cards: int) -> list[str]:
    """The names of the hands of so many cards, such as "1·4·6+"."""
    size = whole_number("The number of cards", cards, 1, 3)
    return ["·".join(hand) for hand in combinations_with_replacement(BUCKETS, size)]


def matrix(cards: int, across: str, call: str = "own_turn", **situation: Any) -> pd.DataFrame:
    """How often El Cuervo plays each kind of action, for each hand and each value of `across`."""
    across = named("aspect", across, ASPECTS)
    rows = rows_where(call, cards=cards, **situation).merged("hand", across)
    kinds = np.array([move.replace("laid", "face_down") for move, _ in MOVES])
    shares = {action: rows.mix[:, kinds == action].sum(1) for action in ACTIONS}
    frame = rows.keys.astype(str).assign(**shares, samples=rows.visits).set_index(["hand", across])
    cells = pd.MultiIndex.from_product([hands_of(cards), ASPECTS[across]], names=["hand", across])
    return frame.reindex(cells).fillna({"samples": 0}).astype({"samples": int}).reset_index()


def moves(hand: str, call: str = "own_turn", **situation: Any) -> pd.DataFrame:
    """Each move's expected net points and how often El Cuervo plays it, best first."""
    rows = rows_where(call, hand=hand, **situation).merged("hand")
    _, tried = rows.samples.nonzero()
    figures = normal(*(a[:1, tried].ravel() for a in (rows.value, rows.error, rows.samples)))
    frame = pd.DataFrame([MOVES[move] for move in tried], columns=["move", "card"])
    frame = frame.assign(mix=rows.mix[:1, tried].ravel(), measure="value", **figures)
    return frame.sort_values("estimate", ascending=False, ignore_index=True)


def example(hand: str, call: str = "own_turn", **situation: str) -> Position:
    """A position of that situation, with the empty hands that are commonest in it."""
    rows = rows_where(call, hand=hand, **situation).merged("empties", "rival_empties")
    mine, theirs = rows.keys.iloc[rows.visits.argmax()].tolist() if len(rows.keys) else [0, 0]
    return replace(position_of(hand, call, **situation), empties=(int(mine), int(theirs)))


def position_of(hand: str, call: str, **situation: str) -> Position:
    *ranks, face_up = ranks_for([*hand.split("·"), situation["face_up"]])
    lasts: Any = [
        None if (k := situation[who]) == "none" else k for who in ("my_last", "rival_last")
    ]
    return Position(
        tuple(ranks),
        face_up,
        int(situation["rival_cards"].rstrip("+")),
        last_actions=lasts,
        starter=situation["seat"] == "starter",
        rules=Rules(call),
    )


def ranks_for(buckets: list[str]) -> list[int]:
    big = iter((9, 12, 7, 10))
    return [next(big) if bucket == BUCKETS[-1] else int(bucket) for bucket in buckets]


def hinted_moves(position: Position | str, graded: bool = False) -> pd.DataFrame:
    """A position's hint from a few play-outs, in a frame like that of `moves`.

    Cards of one rank are one move, and so are the two face-down slots. `graded` writes "6+".
    """
    position = position if isinstance(position, Position) else Position.parse(position)
    values = hint(position.view(), _ROLLOUTS).actions
    figures = normal(*zip(*((v.value, v.error, v.samples) for v in values), strict=True))
    frame = pd.DataFrame([_named(v.action, graded) for v in values], columns=["move", "card"])
    frame = frame.assign(mix=[v.mix for v in values], measure="value", **figures)
    return frame.drop_duplicates(["move", "card"], ignore_index=True)


def _named(action: Action, graded: bool) -> tuple[str, str]:
    side = "_face_up" if action.slot == FACE_UP else "_face_down"
    move = f"{action.kind}{side if action.kind is Kind.REPLACE else ''}"
    card = str(action.card.rank) if action.card else ""
    return move, BUCKETS[-1] if graded and card not in ("", *BUCKETS) else card


def steal_gain(call: str = "own_turn", **situation: Any) -> pd.DataFrame:
    """A steal's value less that of El Cuervo's favourite other move, where he cannot call."""
    cells = {"rival_last": ASPECTS["rival_last"], "rival_cards": ASPECTS["rival_cards"][1:]}
    rows = rows_where(call, **situation).merged("hand", "face_up", "my_last", *cells)
    rows = rows.only((rows.samples[:, _STEAL] > 0) & (rows.samples[:, _CALL] == 0))
    others = np.where(rows.samples > 0, rows.mix, -1)
    others[:, _STEAL] = -1
    steal, other = rows.figures(_STEAL), rows.figures(others.argmax(1))
    gain = steal[0] - other[0], np.hypot(steal[1], other[1]), steal[2]
    return _averaged(rows, cells, "gain", *gain)


def two_or_five(call: str = "own_turn", **situation: Any) -> pd.DataFrame:
    """The value of the best move towards 2 points and towards the lone 5, by hand.

    With a sum of 5, the first is the call and the second any other move. With a 5 beside a sum
    of 5, the first lets the 5 go and the second lets another card go.
    """
    hands = [*_SUMS, *_SPARE_FIVES]
    rows = rows_where(call, hand=hands, **situation).merged("hand", "face_up", "my_last")
    callable_ = rows.keys["hand"].isin(_SUMS).to_numpy()[:, None]
    given, calls = np.array([card for _, card in MOVES]), np.arange(len(MOVES)) == _CALL
    plans = {
        "two": np.where(callable_, calls, given == "5"),
        "five": np.where(callable_, ~calls, (given != "5") & (given != "")),
    }
    frames = []
    for plan, allowed in plans.items():
        best = np.where(allowed & (rows.samples > 0), rows.value, -np.inf).argmax(1)
        frame = _averaged(rows, {"hand": hands}, "value", *rows.figures(best))
        frames.append(frame.assign(plan=plan)[["hand", "plan", *frame.columns[1:]]])
    return pd.concat(frames, ignore_index=True)


def _averaged(
    rows: Rows, cells: dict[str, Any], measure: str, value: Any, error: Any, samples: Any
) -> pd.DataFrame:
    places = [
        pd.Index(labels).get_indexer(pd.Index(rows.keys[name])) for name, labels in cells.items()
    ]
    shape = [len(labels) for labels in cells.values()]

    def total(figures: Any) -> Any:
        sums = np.zeros(shape)
        np.add.at(sums, tuple(places), figures)
        return sums

    weight = total(rows.visits)
    weight[weight == 0] = np.nan
    mean, spread = total(rows.visits * value), np.sqrt(total((rows.visits * error) ** 2))
    return framed(
        cells, {measure: normal(mean / weight, spread / weight, total(samples).astype(int))}
    )
