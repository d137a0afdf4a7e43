"""Following a line step by step, to say how things stand after each or why it cannot have happened.

The checks never refuse a line that can have happened. They do not try every way in which hidden
cards can have moved, so a rare impossible line passes them.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, product

from cinco.core.errors import InputError, at
from cinco.engine.config import GOAL, TURN_CAP
from cinco.engine.state import ACTING, FACE_UP, LEFT, OFFERED, OVER, RIGHT, State
from cinco.game.actions import Kind
from cinco.game.arranging import check_known_cards
from cinco.game.cards import RANKS
from cinco.game.lines import turns
from cinco.game.lines.steps import (
    ANSWERS,
    BIG,
    ME,
    RIVAL,
    FaceUp,
    LineMove,
    Ranks,
    Start,
    Step,
    is_big,
    may_be,
)
from cinco.game.lines.whereabouts import Whereabouts
from cinco.game.lines.writing import step_phrase, write_ranks
from cinco.game.rules import Rules

MAX_MOVES = TURN_CAP
_ALL_RANKS = range(1, RANKS + 1)


@dataclass(frozen=True)
class Stage:
    """How things stand after a step of a line.

    Attributes:
        step: That step, in its usual spelling, or None before the first.
        starter: The seat that moves first in each round.
        open_hands: Whether the line names all of each seat's cards.
        state: The engine's state, with stand-ins for the cards.
        cards: Where the real cards are.
        needs_face_up: Whether a new centre must be laid before the next move.
        offer: Under "at_once", the state instead if the last action turns out to have left 5.
    """

    step: Step | None
    starter: int
    open_hands: tuple[bool, bool]
    state: State
    cards: Whereabouts
    needs_face_up: bool = True
    offer: State | None = None

    @property
    def is_over(self) -> bool:
        """Return whether the deal has ended."""
        return self.state.phase >= OVER

    @property
    def mover(self) -> int:
        """Return the seat from whose side the state is: the one to move, if the deal goes on."""
        return self.starter ^ (self.state.turn & 1)

    def with_offer_made(self) -> "Stage":
        """Return the stage in which the last action left 5 in hand, and a call is on offer."""
        if self.offer is None:
            return self
        return replace(self, state=self.offer, needs_face_up=False, offer=None)

    def after(self, step: Step, named_later: Ranks = ()) -> "Stage":
        """Return the stage after one more step, or raise InputError saying why it cannot follow.

        `named_later` has the ranks above 5 that will leave the same hand, to tell what "6+" means.
        """
        if isinstance(step, FaceUp):
            return self._after_face_up(step)
        same_mover = isinstance(self.step, LineMove) and self.step.seat == step.seat
        stage = self.with_offer_made() if same_mover and step.kind in ANSWERS else self
        _check_turn(stage, step, same_mover)
        turns.check_kind(stage.state, step)
        if step.kind in ANSWERS:
            check_five(stage, step.seat)
        state, offer, cards_brought = turns.play(stage.state, step, self.cards.rules)
        step = _check_cards_named(stage, step, cards_brought)
        cards = copy(self.cards)
        cards.make_move(step, cards_brought, named_later)

        ends_round = state.phase == ACTING and state.turn % 2 == 0
        stage = Stage(step, self.starter, self.open_hands, state, cards, ends_round, offer)
        return stage.with_offer_made() if cards.hands[step.seat].total == GOAL else stage

    def next_steps(self) -> Iterator[Step]:
        """Yield every step that can follow, without "6+" but for a card that is only known so."""
        for step in _candidates(self):
            try:
                self.after(step)
            except InputError:
                continue
            yield step

    def _after_face_up(self, step: FaceUp) -> "Stage":
        if self.is_over:
            raise InputError("The deal is over.")
        if not self.needs_face_up and self.mover == ME:
            raise InputError("Your move is missing from the round before.")
        if not self.needs_face_up:
            raise InputError("His move is missing from the round before.")
        cards = copy(self.cards)
        cards.lay_centre(step.rank)
        return Stage(step, self.starter, self.open_hands, self.state, cards, needs_face_up=False)


def follow(
    start: Start, steps: Sequence[Step], rules: Rules, rival_hand: Ranks | None = None
) -> list[Stage]:
    """Return the stage before the first step and after each, or raise InputError naming the round.

    A "done" that the steps leave out is put in. With `rival_hand`, his first cards, the steps must
    name all of his cards as they do mine.
    """
    _check_length(steps)
    stages = [_first_stage(start, rules, rival_hand)]
    round_number = 0
    for index, step in enumerate(steps):
        if isinstance(step, FaceUp):
            round_number += 1
        with at("Round {number} ({move})", number=max(round_number, 1), move=step_phrase(step)):
            stage = stages[-1]
            if stage.state.phase == OFFERED and not _answers(step, stage.mover):
                stages.append(stage.after(LineMove(stage.mover, Kind.DONE)))
            stages.append(stages[-1].after(step, _named_later(steps, index)))
    return stages


def check_five(stage: Stage, seat: int) -> None:
    """Raise InputError unless a seat's hand can sum to 5."""
    if stage.cards.may_hold_five(seat):
        return
    if seat == ME:
        raise InputError("Your hand does not sum to 5.")
    raise InputError("His hand cannot sum to 5.")


def _check_length(steps: Sequence[Step]) -> None:
    """Raise InputError if a line has more moves than a deal can. Calls and dones do not count."""
    moves = [step for step in steps if isinstance(step, LineMove) and step.kind not in ANSWERS]
    if len(moves) > MAX_MOVES:
        raise InputError(
            "A line has at most {most} moves, not {given}.", most=MAX_MOVES, given=len(moves)
        )


def _first_stage(start: Start, rules: Rules, rival_hand: Ranks | None) -> Stage:
    """Return how things stand before the first centre is laid."""
    hand = start.hand
    setup = start.setup
    size = rules.hand_size
    if setup:
        check_known_cards(len(setup.known), setup.rival_cards)
    elif hand is not None and (len(hand) != size or sum(hand) == GOAL):
        raise InputError("An opening hand has {size} cards, and they do not sum to 5.", size=size)
    state = turns.first_state(start, rules)

    known = setup.known if setup else ()
    hands = (hand or (), known if rival_hand is None else rival_hand)
    sizes = (size if hand is None else len(hand), setup.rival_cards if setup else size)
    cards = Whereabouts(rules)
    cards.set_up(hands, sizes, setup.discards if setup else ())
    return Stage(None, start.starter, (hand is not None, rival_hand is not None), state, cards)


def _answers(step: Step, seat: int) -> bool:
    """Return whether a step is that seat's answer to the offer of a call."""
    return isinstance(step, LineMove) and step.seat == seat and step.kind in ANSWERS


def _named_later(steps: Sequence[Step], index: int) -> Ranks:
    """Return the ranks above 5 that later leave the hand from which this step takes a "6+"."""
    seat, rank = _card_leaving(steps[index])
    if rank != BIG:
        return ()
    leaving = map(_card_leaving, steps[index + 1 :])
    ranks = [rank for other_seat, rank in leaving if other_seat == seat]
    return tuple(rank for rank in ranks if is_big(rank) and rank != BIG)


def _card_leaving(step: Step) -> tuple[int, int]:
    """Return the seat whose hand a step is seen to take a card from, and its rank or 0."""
    if isinstance(step, FaceUp):
        return ME, 0
    if step.kind is Kind.STEAL and step.got:
        return 1 - step.seat, step.got[0]
    return step.seat, step.gave or 0


def _check_turn(stage: Stage, move: LineMove, same_mover: bool) -> None:
    """Raise InputError unless it is that seat's turn to move."""
    if stage.is_over:
        raise InputError("The deal is over.")
    if same_mover and move.kind is Kind.CALL and move.seat != stage.mover:
        raise InputError("A call takes a turn of its own, unless the line says at_once.")
    if stage.needs_face_up:
        raise InputError('A new round begins here: name its face-up card first, as in "up 7:".')
    if move.seat == stage.mover:
        return
    if stage.mover == ME:
        raise InputError("It is your turn.")
    raise InputError("It is his turn.")


def _check_cards_named(stage: Stage, move: LineMove, cards_brought: int) -> LineMove:
    """Return a move in its usual spelling, or raise InputError unless it names the cards seen."""
    if move.slot == FACE_UP and len(move.got) == 1 and stage.cards.face_up:
        face_up = stage.cards.face_up.rank
        if not may_be(move.got[0], face_up):
            raise InputError(
                "The face-up card is {card}. For a face-down one, add left or right.",
                card=write_ranks([face_up]),
            )
        move = replace(move, got=())

    gives, gets = _cards_seen(stage, move, cards_brought)
    if gives == (move.gave is not None) and gets == len(move.got):
        return replace(move, got=tuple(sorted(move.got)))
    usual = replace(move, gave=7 if gives else None, got=(3, 8)[:gets])
    raise InputError(
        'Name the cards that you saw and no others, as in "{example}".', example=step_phrase(usual)
    )


def _cards_seen(stage: Stage, move: LineMove, cards_brought: int) -> tuple[bool, int]:
    """Return whether the teller sees a card given up in a move, and how many are seen taken."""
    if move.kind is Kind.STEAL:
        return False, 1
    if move.kind is Kind.DISCARD or move.slot == FACE_UP:
        return True, 0
    if stage.open_hands[move.seat]:
        return move.kind is Kind.REPLACE, cards_brought
    return False, 0


def _candidates(stage: Stage) -> Iterator[Step]:
    """Yield the steps that might follow, among which are all that can."""
    if stage.offer and isinstance(stage.step, LineMove):
        yield from (LineMove(stage.step.seat, kind) for kind in ANSWERS)
    if stage.is_over:
        return
    if stage.needs_face_up:
        yield from map(FaceUp, _ALL_RANKS)
        return

    seat = stage.mover
    for kind in turns.kinds_allowed(stage.state):
        slots = (LEFT, FACE_UP, RIGHT) if kind is Kind.REPLACE else (None,)
        for slot in slots:
            bare = LineMove(seat, kind, slot=slot)
            _, _, cards_brought = turns.play(stage.state, bare, stage.cards.rules)
            gives, gets = _cards_seen(stage, bare, cards_brought)
            given = _ranks_to_give(stage, seat) if gives else [None]
            taken = combinations_with_replacement(_ALL_RANKS, gets)
            for gave, got in product(given, taken):
                yield replace(bare, gave=gave, got=got)


def _ranks_to_give(stage: Stage, seat: int) -> list[int | None]:
    """Return the ranks that might leave a seat's hand."""
    if seat == RIVAL or not stage.open_hands[seat]:
        return list(_ALL_RANKS)
    return [*sorted({token.rank for token in stage.cards.hands[seat].sure})]
