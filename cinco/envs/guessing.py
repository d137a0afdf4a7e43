"""A whole state that fits a view, for searches that need the hidden cards too.

It goes through the history and follows, by rank, the cards that the seat saw move. Then it deals
the rest at random. It reads nothing into the rival's choices: a card put face down is any of
theirs, and an unknown card is any that is unaccounted for. So it is not the exact posterior.
"""

from random import Random

from cinco.engine.sight import unseen_cards
from cinco.engine.state import FACE_UP, LEFT, OFFERED, RIGHT, CardMask, Rank, State, sum_of
from cinco.game.actions import Kind
from cinco.game.cards import Card, cards_in
from cinco.game.view import Event, View, on_turn

_UNKNOWN = 0  # It stands in place of a rank.


def guess_state(view: View, rng: Random) -> State:
    """Return a random state of which the seat would see what it sees in this view.

    The view must be on turn, in a deal that began with a cut and not from an arranged position.
    """
    seen = on_turn(view).sight
    held, laid = _follow_history(view, rng)
    if seen.turn % 2 == 0 and seen.phase != OFFERED:  # A new round has a new centre.
        laid = {}
    unseen = unseen_cards(seen)
    # The face-down cards come first: the seat may have put one there itself.
    cards = _pick_cards([*laid.values(), *held], list(cards_in(unseen)), rng)
    face_down = dict(zip(laid, cards, strict=False))
    rivals_hand = sum(cards[len(laid) :])
    return State(
        mine=seen.hand,
        theirs=rivals_hand,
        my_sum=seen.total,
        their_sum=sum_of(rivals_hand),
        my_last=seen.my_last,
        their_last=seen.their_last,
        my_empties=seen.my_empties,
        their_empties=seen.their_empties,
        left=face_down.get(LEFT, 0),
        face_up=seen.face_up,
        right=face_down.get(RIGHT, 0),
        stock=unseen ^ sum(cards),
        deck_size=seen.deck_size,
        turn=seen.turn,
        phase=seen.phase,
        house=seen.house,
    )


def _follow_history(view: View, rng: Random) -> tuple[list[Rank], dict[int, Rank]]:
    """Guess the ranks in the rival's hand, and by slot those put face down in the last round."""
    held: list[Rank] = [_UNKNOWN] * view.rules.hand_size
    laid: dict[int, Rank] = {}
    for event in view.history:
        if event.seat == view.starter and event.kind is not Kind.DONE:
            laid = {}
        if event.seat != view.seat:
            _follow_rival(event, held, laid, rng)
        elif event.kind is Kind.STEAL:
            _remove_rank(held, _rank(event.got), rng)
        elif event.slot is not None and event.slot != FACE_UP:
            laid[event.slot] = _rank(event.gave)
    return held, laid


def _follow_rival(event: Event, held: list[Rank], laid: dict[int, Rank], rng: Random) -> None:
    """Update the guesses `held` and `laid`, in place, with one of the rival's moves."""
    if event.slot is not None and event.slot != FACE_UP:
        put_down = held.pop(rng.randrange(len(held)))
        held.append(laid.get(event.slot, _UNKNOWN))
        laid[event.slot] = put_down
        return
    if event.gave:
        _remove_rank(held, event.gave.rank, rng)
    if event.kind in (Kind.DRAW, Kind.STEAL, Kind.REPLACE):
        held.append(_rank(event.got))
    if event.kind is Kind.REFILL:
        held += [_UNKNOWN, _UNKNOWN]


def _remove_rank(held: list[Rank], rank: Rank, rng: Random) -> None:
    """Take a card of that rank out of the guessed hand, as the rival was seen to lose one."""
    if rank in held:
        held.remove(rank)
    elif _UNKNOWN in held:
        held.remove(_UNKNOWN)
    else:  # It can be none of the cards guessed, so an earlier guess was wrong.
        held.remove(rng.choice(held))


def _pick_cards(ranks: list[Rank], free: list[Card], rng: Random) -> list[CardMask]:
    """Take a card of each rank out of `free`, or any card where it is unknown or none is left."""
    rng.shuffle(free)
    matches = []
    for rank in ranks:
        match = next((card for card in free if card.rank == rank), None)
        if match:
            free.remove(match)
        matches.append(match)
    rng.shuffle(free)  # Taking the first of a rank has pushed that rank to the back.
    cards = [match or free.pop() for match in matches]
    return [1 << card.index for card in cards]


def _rank(card: Card | None) -> Rank:
    return card.rank if card else _UNKNOWN
