"""These frames tell what to do where, by putting questions to the action-value table.

A situation is narrowed with keywords, each of which takes one value or a list of them:

- `cards`: the size of the hand.
- `face_up`: the face-up card, from "1" to "5", or "6+" for any card too big to be part of a 5.
- `my_last`, `rival_last`: "none", "draw", "steal", "replace", "discard" or "pass".
- `rival_cards`: from "0" to "3", or "4+".
- `seat`: "starter" or "second".
- `known`: what is known of the rival's hand: "nothing", "small_cards", "a_5_among_them",
  "too_much_for_5" or "exactly_5".

Situations that a question does not tell apart are merged, each weighing as often as it was met.
"""

from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd

from cinco.core.checks import choose_by_name, whole_number
from cinco.engine.state import FACE_UP, Rank
from cinco.game.actions import Action, Kind
from cinco.game.position import Position
from cinco.game.rules import Rules
from cinco.stats.estimates import estimates_frame, normal
from cinco.stats.situations import (
    ASPECTS,
    BIG,
    BUCKETS,
    MOVES,
    MoveValues,
    Situations,
    situations_where,
)
from cinco.strategy.hints.ranking import hint

__all__ = ["example", "hinted_moves", "matrix", "moves", "steal_gain", "two_or_five"]

ACTIONS = ("draw", "steal", "replace_face_up", "replace_face_down", "discard", "pass", "call")
_ROLLOUTS = 300  # as many as a page can wait for
_STEAL = MOVES.index(("steal", ""))
_CALL = MOVES.index(("call", ""))
_SUMS_OF_FIVE = ("1·4", "2·3", "1·1·3", "1·2·2")
_SPARE_FIVES = ("1·4·5", "2·3·5")  # a 5 beside a sum of 5
_TIE_BREAK = 0.01  # the share of his play that a point of value counts for
_BIG_RANKS = (9, 12, 7, 10)  # stand in for "6+", in turn


def hands_of(cards: int) -> list[str]:
    """List the names of all hands of 1, 2 or 3 cards, such as "1·4·6+"."""
    size = whole_number("The number of cards", cards, 1, 3)
    return ["·".join(hand) for hand in combinations_with_replacement(BUCKETS, size)]


def matrix(cards: int, across: str, call: str = "own_turn", **situation: Any) -> pd.DataFrame:
    """Tell how often El Cuervo plays each kind of action, by hand and by one other aspect.

    Args:
        cards: The size of the hands, from 1 to 3.
        across: The other aspect: "face_up", "my_last", "rival_last", "rival_cards" or "seat".
        call: The call rule, "own_turn" or "at_once".
        **situation: Keywords that narrow the situation, as the module's docstring lists them.

    Returns:
        A row for each `hand` and each value of `across`, with the share of each kind of action
        and the `samples`. The shares are NaN in a cell that was never met.

    Raises:
        ValueError: If the size, an aspect, its value or the call rule is unknown.

    Example:
        >>> from cinco.stats import decisions
        >>> from cinco.stats.estimates import where
        >>> cell = where(decisions.matrix(1, "seat"), hand="5", seat="starter")
        >>> cell[["call", "steal", "draw"]].idxmax(axis=1).item()
        'call'
    """
    across = choose_by_name("aspect", across, ASPECTS)
    situations = situations_where(call, cards=cards, **situation).merge_by("hand", across)
    # Taking back a card that one laid face down is a face-down replacement like any other.
    kinds = np.array([move.replace("laid", "face_down") for move, _ in MOVES])
    shares = {action: situations.mix[:, kinds == action].sum(1) for action in ACTIONS}
    cells_met = situations.keys.astype(str).assign(**shares, samples=situations.visits)
    cells = pd.MultiIndex.from_product([hands_of(cards), ASPECTS[across]], names=["hand", across])
    frame = cells_met.set_index(["hand", across]).reindex(cells)
    return frame.fillna({"samples": 0}).astype({"samples": int}).reset_index()


def moves(hand: str, call: str = "own_turn", **situation: Any) -> pd.DataFrame:
    """Estimate the net points of each move with a hand, best first.

    Args:
        hand: The hand's name, with its cards in rising order, such as "1·4·6+".
        call: The call rule, "own_turn" or "at_once".
        **situation: Keywords that narrow the situation, as the module's docstring lists them.

    Returns:
        A row for each `move` and the `card` that it gives up, with how often El Cuervo plays it
        (`mix`) and an estimate of its `value`. It is empty if the situation was never met.

    Raises:
        ValueError: If an aspect, its value or the call rule is unknown.

    Example:
        >>> from cinco.stats import decisions
        >>> best = decisions.moves("5").iloc[0]
        >>> best["move"], round(best["estimate"])
        ('call', 5)
    """
    # One hand leaves one situation or none, so each array below has at most one row.
    merged = situations_where(call, hand=hand, **situation).merge_by("hand")
    _, tried = merged.samples.nonzero()
    values = normal(
        merged.value[:, tried].ravel(),
        merged.error[:, tried].ravel(),
        merged.samples[:, tried].ravel(),
    )
    frame = pd.DataFrame([MOVES[move] for move in tried], columns=["move", "card"])
    frame = frame.assign(mix=merged.mix[:, tried].ravel(), measure="value", **values)
    return frame.sort_values("estimate", ascending=False, ignore_index=True)


def example(hand: str, call: str = "own_turn", **situation: str) -> Position:
    """Make up a position in a given situation, to analyse or to play out.

    Each player has had as many empty hands as is commonest in that situation.

    Args:
        hand: The hand's name, such as "1·4·6+".
        call: The call rule, "own_turn" or "at_once".
        **situation: One value for each of `face_up`, `my_last`, `rival_last`, `rival_cards`
            and `seat`.

    Raises:
        KeyError: If one of those five is missing.
        ValueError: If an aspect, its value or the call rule is unknown.

    Example:
        >>> from cinco.stats import decisions
        >>> position = decisions.example(
        ...     "5·6+", face_up="6+", my_last="discard", rival_last="discard",
        ...     rival_cards="2", seat="starter",
        ... )
        >>> print(position)
        hand 5 9 / up 12 / rival 2 / last discard discard
    """
    situations = situations_where(call, hand=hand, **situation)
    by_empties = situations.merge_by("empties", "rival_empties")
    empties = (0, 0)
    if len(by_empties.keys) > 0:
        commonest = by_empties.keys.iloc[by_empties.visits.argmax()]
        empties = (int(commonest["empties"]), int(commonest["rival_empties"]))
    return replace(position_of(hand, call, **situation), empties=empties)


def position_of(hand: str, call: str, **situation: str) -> Position:
    """Make up a position from a hand's name and one value of each aspect in `ASPECTS`."""
    *ranks, face_up = ranks_for([*hand.split("·"), situation["face_up"]])
    last_names = (situation["my_last"], situation["rival_last"])
    last_actions: Any = [None if name == "none" else name for name in last_names]
    return Position(
        tuple(ranks),
        face_up,
        int(situation["rival_cards"].rstrip("+")),
        last_actions=last_actions,
        starter=situation["seat"] == "starter",
        rules=Rules(call),
    )


def ranks_for(buckets: list[str]) -> list[Rank]:
    """Return a rank for each bucket, with a different big one for each of up to four "6+"."""
    big_ranks = iter(_BIG_RANKS)
    return [next(big_ranks) if bucket == BIG else int(bucket) for bucket in buckets]


def hinted_moves(position: Position | str, graded: bool = False) -> pd.DataFrame:
    """Estimate the net points of each move in one position, from 300 play-outs of a hint.

    Cards of one rank make one move, and so do the two face-down slots.

    Args:
        position: A position or its text.
        graded: Whether to write every card above 5 as "6+", which makes them one move too.

    Returns:
        A frame with the columns of `moves`, in the hint's order.

    Raises:
        ValueError: If the text is not a valid position.

    Example:
        >>> from cinco.stats import decisions
        >>> best = decisions.hinted_moves("hand 5 9 / up 7").iloc[0]
        >>> best["move"], best["card"]
        ('discard', '9')
    """
    if not isinstance(position, Position):
        position = Position.parse(position)
    hinted = hint(position.view(), _ROLLOUTS).actions
    values = normal(
        [each.value for each in hinted],
        [each.error for each in hinted],
        [each.samples for each in hinted],
    )
    names = [_move_and_card(each.action, graded) for each in hinted]
    frame = pd.DataFrame(names, columns=["move", "card"])
    frame = frame.assign(mix=[each.mix for each in hinted], measure="value", **values)
    return frame.drop_duplicates(["move", "card"], ignore_index=True)


def _move_and_card(action: Action, bucketed: bool) -> tuple[str, str]:
    """Name an action as `MOVES` does: its move, and the card given up or ""."""
    move = str(action.kind)
    if action.kind is Kind.REPLACE:
        move += "_face_up" if action.slot == FACE_UP else "_face_down"
    if not action.card:
        return move, ""
    card = str(action.card.rank)
    if bucketed and card not in BUCKETS:
        card = BIG
    return move, card


def steal_gain(call: str = "own_turn", **situation: Any) -> pd.DataFrame:
    """Estimate the net points that a steal gains over El Cuervo's favourite other move.

    Only situations in which he can steal and cannot call are counted.

    Args:
        call: The call rule, "own_turn" or "at_once".
        **situation: Keywords that narrow the situation, as the module's docstring lists them.

    Returns:
        The measure `gain` for each `rival_last` and `rival_cards`, NaN where never met.

    Raises:
        ValueError: If an aspect, its value or the call rule is unknown.

    Example:
        >>> from cinco.stats import decisions
        >>> decisions.steal_gain(cards=2)["rival_cards"].unique().tolist()
        ['1', '2', '3', '4+']
    """
    # There is nothing to steal from a rival with no cards.
    axes = {"rival_last": ASPECTS["rival_last"], "rival_cards": ASPECTS["rival_cards"][1:]}
    situations = situations_where(call, **situation).merge_by("hand", "face_up", "my_last", *axes)
    can_steal = situations.samples[:, _STEAL] > 0
    can_call = situations.samples[:, _CALL] > 0
    situations = situations.select(can_steal & ~can_call)

    never_chosen = -1  # below every share
    other_shares = np.where(situations.samples > 0, situations.mix, never_chosen)
    other_shares[:, _STEAL] = never_chosen
    steal = situations.values_of(_STEAL)
    favourite = situations.values_of(other_shares.argmax(1))
    gain = MoveValues(
        value=steal.value - favourite.value,
        error=np.hypot(steal.error, favourite.error),
        samples=steal.samples,
    )
    return _average_by(axes, situations, "gain", gain)


def two_or_five(call: str = "own_turn", **situation: Any) -> pd.DataFrame:
    """Compare El Cuervo's favourite moves towards 2 points and towards the lone 5.

    With a sum of 5, the plan "two" is the call and the plan "five" is any other move. With a 5
    beside a sum of 5, "two" lets the 5 go and "five" lets another card go.

    Args:
        call: The call rule, "own_turn" or "at_once".
        **situation: Keywords that narrow the situation, as the module's docstring lists them.

    Returns:
        The `value` in net points of each `plan`, for each such `hand`.

    Raises:
        ValueError: If an aspect, its value or the call rule is unknown.

    Example:
        >>> from cinco.stats import decisions
        >>> from cinco.stats.estimates import where
        >>> round(where(decisions.two_or_five(), hand="1·4", plan="two")["estimate"].item(), 2)
        2.0
    """
    hands = [*_SUMS_OF_FIVE, *_SPARE_FIVES]
    situations = situations_where(call, hand=hands, **situation)
    situations = situations.merge_by("hand", "face_up", "my_last")

    can_call = situations.keys["hand"].isin(_SUMS_OF_FIVE).to_numpy()[:, None]
    is_call = np.arange(len(MOVES)) == _CALL
    card_given = np.array([card for _, card in MOVES])
    gives_five = card_given == "5"
    gives_another = ~gives_five & (card_given != "")
    moves_by_plan = {
        "two": np.where(can_call, is_call, gives_five),
        "five": np.where(can_call, ~is_call, gives_another),
    }

    # The top of a situation's own values would be flattered by its luck. So a plan's move is the
    # one that El Cuervo likes best, or among equals the one that is best for that hand overall.
    by_hand = situations.merge_by("hand")
    hand_rows = pd.Index(by_hand.keys["hand"]).get_indexer(pd.Index(situations.keys["hand"]))
    preference = situations.mix + _TIE_BREAK * np.nan_to_num(by_hand.value[hand_rows])

    frames = []
    for plan, in_plan in moves_by_plan.items():
        candidates = in_plan & (situations.samples > 0)
        best = np.where(candidates, preference, -np.inf).argmax(1)
        frame = _average_by({"hand": hands}, situations, "value", situations.values_of(best))
        frame.insert(1, "plan", plan)
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def _average_by(
    axes: dict[str, Any], situations: Situations, measure: str, values: MoveValues
) -> pd.DataFrame:
    """Average one value for each situation over the cells of `axes`, weighted by visits."""
    cell_of_situation = tuple(
        pd.Index(labels).get_indexer(pd.Index(situations.keys[name]))
        for name, labels in axes.items()
    )
    shape = [len(labels) for labels in axes.values()]

    def sum_by_cell(figures: Any) -> Any:
        """Add up one figure for each situation into the cells."""
        sums = np.zeros(shape)
        np.add.at(sums, cell_of_situation, figures)
        return sums

    visits = situations.visits
    weight = sum_by_cell(visits)
    weight[weight == 0] = np.nan
    average = sum_by_cell(visits * values.value) / weight
    error = np.sqrt(sum_by_cell((visits * values.error) ** 2)) / weight
    samples = sum_by_cell(values.samples).astype(int)
    return estimates_frame(axes, {measure: normal(average, error, samples)})
