"""The View at a stage of a line, and the deal's outcome if it has ended there."""

from collections.abc import Sequence
from itertools import pairwise

from cinco.core.bits import lowest_bit
from cinco.engine.house import deck_of
from cinco.engine.rules import points
from cinco.engine.sight import as_rival_sees, event_of, sight_of
from cinco.engine.state import (
    APPROXIMATION,
    CAPPED,
    OVER,
    TIE,
    Act,
    CardMask,
    State,
    sum_of,
    swap_sides,
)
from cinco.game.actions import KINDS
from cinco.game.cards import Card, mask_of
from cinco.game.lines.stages import Stage
from cinco.game.lines.steps import ME, RIVAL, LineMove, Start
from cinco.game.lines.suits import CardsByToken
from cinco.game.lines.whereabouts import Token
from cinco.game.rules import ENDINGS, Outcome
from cinco.game.view import EVENT, Preamble, View

_LOW_CUT = Card(1, "oros")
_HIGH_CUT = Card(2, "oros")


def cut_won_by(starter: int) -> tuple[Card, Card]:
    """Return a cut that makes this seat the starter. A line does not say which cards were cut."""
    return (_LOW_CUT, _HIGH_CUT) if starter == ME else (_HIGH_CUT, _LOW_CUT)


def is_decided_by_sums(stage: Stage) -> bool:
    """Return whether the deal has ended with no call and no forfeit, so the nearer sum wins."""
    return stage.state.phase - OVER in (APPROXIMATION, TIE, CAPPED)


def outcome_at(stage: Stage, scorers: tuple[int, ...]) -> Outcome | None:
    """Return how the deal ended, or None if it goes on.

    `scorers` are the seats whose sums were nearest to 5, which matters only if nobody called.
    """
    if not stage.is_over:
        return None
    ending = stage.state.phase - OVER
    if not is_decided_by_sums(stage):
        movers_points, others_points = points(stage.state)
        if stage.mover == ME:
            return Outcome((movers_points, others_points), ENDINGS[ending])
        return Outcome((others_points, movers_points), ENDINGS[ending])
    if ending != CAPPED:
        ending = TIE if len(scorers) == 2 else APPROXIMATION
    award = stage.cards.rules.approximation
    mine, rivals = (award if seat in scorers else 0 for seat in (ME, RIVAL))
    return Outcome((mine, rivals), ENDINGS[ending])


def view_at(
    start: Start, stages: Sequence[Stage], cards: CardsByToken, outcome: Outcome | None
) -> View:
    """Return my view, from seat 0, at the last of the stages."""
    first = stages[0].cards
    preamble = Preamble(first.rules, start.starter, cuts=(cut_won_by(start.starter),))
    if start.setup:
        discards = tuple(cards[token.number] for token in first.pile)
        shown = tuple(cards[token.number] for token in first.hands[RIVAL].sure)
        outset = _from_my_side(stages[0])
        last_kinds = (outset.my_last, outset.their_last)
        preamble = Preamble(
            first.rules, start.starter, discards=discards, shown=shown, last_kinds=last_kinds
        )

    log = b""
    for before, stage in pairwise(stages):
        move = stage.step
        if not isinstance(move, LineMove):
            continue
        act = Act(KINDS.index(move.kind), _mask(cards, stage.cards.gave), move.slot or 0)
        got = _mask(cards, *stage.cards.got)
        event = event_of(move.seat, act, got, _mask(cards, before.cards.face_up))
        log += EVENT.pack(event if move.seat == ME else as_rival_sees(event))

    state = _state_seen(stages[-1], cards)
    if outcome:
        state = state._replace(phase=OVER + ENDINGS.index(outcome.ending))
    return View((ME, preamble, tuple(sight_of(state)), log, outcome))


def _from_my_side(stage: Stage) -> State:
    """Return a stage's state, which has stand-ins for its cards, from my side."""
    return stage.state if stage.mover == ME else swap_sides(stage.state)


def _state_seen(stage: Stage, cards: CardsByToken) -> State:
    """Return the state from my side, with the real cards wherever I can see them."""
    hand = _mask(cards, *stage.cards.hands[ME].sure)
    face_up = _mask(cards, stage.cards.face_up)
    pile = _mask(cards, *stage.cards.pile)
    stock = deck_of(stage.state.house) ^ (hand | face_up | pile)
    stand_ins = 0
    for _ in range(stage.cards.hands[RIVAL].size):
        stand_ins |= lowest_bit(stock ^ stand_ins)
    return _from_my_side(stage)._replace(
        mine=hand,
        my_sum=sum_of(hand),
        theirs=stand_ins,
        left=0,
        face_up=face_up,
        right=0,
        stock=stock ^ stand_ins,
    )


def _mask(cards: CardsByToken, *tokens: Token | None) -> CardMask:
    return mask_of(cards[token.number] for token in tokens if token)
