"""The engine's rules, applied to a line in which many cards are unknown.

Whose turn it is, what may be played and when the deal ends depend only on how many cards lie where,
and on whether a hand sums to 5. So the engine plays the line's moves with *stand-ins*, any cards at
all, and is told of a 5 when there is one. The real cards are followed in `whereabouts`.
"""

from cinco.core.bits import lowest_bit, popcount
from cinco.core.errors import InputError
from cinco.engine.chance import ChanceOutcome
from cinco.engine.config import GOAL
from cinco.engine.rules import legal_kinds, step
from cinco.engine.state import LONE_FIVES, OFFERED, Act, State, rank_of
from cinco.game.actions import KINDS, Kind
from cinco.game.arranging import CENTRE_SIZE, Layout, check_leaves_deck, state_of
from cinco.game.cards import deck_with
from cinco.game.lines.steps import ME, LineMove, Setup, Start
from cinco.game.rules import CallRule, Rules

_ANY_CARDS = ChanceOutcome(bits=0, given=0)
_NOT_FIVE = 0


def first_state(start: Start, rules: Rules) -> State:
    """Return the engine's state at the start of a line, with stand-ins for all the cards."""
    setup = start.setup or Setup(rules.hand_size, to_move=start.starter)
    my_cards = rules.hand_size if start.hand is None else len(start.hand)
    sizes = (my_cards, setup.rival_cards, CENTRE_SIZE, len(setup.discards))
    check_leaves_deck(sum(sizes), rules)
    deck = iter(deck_with(rules.deck))
    mine, rivals, centre, pile = (tuple(next(deck) for _ in range(size)) for size in sizes)
    layout = Layout((mine, rivals), centre, pile)
    return state_of(layout, start.starter, setup.to_move, setup.last_actions, setup.empties, rules)


def kinds_allowed(state: State) -> list[Kind]:
    """Return the kinds of action that the mover may make, supposing that the hand sums to 5."""
    allowed = legal_kinds(state._replace(my_sum=GOAL))
    return [kind for number, kind in enumerate(KINDS) if allowed & (1 << number)]


def check_kind(state: State, move: LineMove) -> None:
    """Raise InputError if the mover may not make that kind of action, whatever the cards are."""
    if move.kind in kinds_allowed(state):
        return
    if not state.mine:
        raise InputError("An empty hand must refill.")
    if move.kind is Kind.REFILL:
        raise InputError("Only an empty hand refills.")
    if move.kind is Kind.DONE:
        raise InputError("Done only answers the offer to call, under the at_once rule.")
    if move.kind is Kind.STEAL and not state.theirs:
        raise InputError("There is no card to steal.")
    if move.seat == ME:
        raise InputError("You cannot make the same kind of move twice running.")
    raise InputError("He cannot make the same kind of move twice running.")


def play(state: State, move: LineMove, rules: Rules) -> tuple[State, State | None, int]:
    """Play an allowed move with stand-ins.

    Returns:
        The next state if no call is offered; the next state if the move left 5 in hand and a call
        is offered, or None if that cannot be; and the number of cards that the move brought.
    """
    gives_card = move.kind in (Kind.REPLACE, Kind.DISCARD)
    card = lowest_bit(state.mine) if gives_card else 0
    act = Act(KINDS.index(move.kind), card, move.slot or 0)
    if move.kind is Kind.CALL:
        state = _with_hand_to_call(state)
    after, got = step(state._replace(my_sum=_NOT_FIVE), act, _ANY_CARDS, False)
    if rules.call is not CallRule.AT_ONCE:
        return after, None, popcount(got)

    sum_that_makes_five = GOAL - rank_of(got) + rank_of(card)
    with_five, _ = step(state._replace(my_sum=sum_that_makes_five), act, _ANY_CARDS, True)
    offer = with_five if with_five.phase == OFFERED else None
    return after, offer, popcount(got)


def _with_hand_to_call(state: State) -> State:
    """Return the state with stand-ins that score as the real call does: a 5 if it is alone."""
    if popcount(state.mine) == 1:
        return state._replace(mine=lowest_bit(LONE_FIVES))
    return state._replace(mine=state.mine & ~LONE_FIVES)
