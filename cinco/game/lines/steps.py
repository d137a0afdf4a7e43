"""The values that a line is made of: its start, and its steps. Cards are ranks, without suits."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from cinco.engine.config import GOAL
from cinco.engine.state import Rank
from cinco.game.actions import Kind
from cinco.game.cards import RANKS

ME = 0  # The seat that tells the line.
RIVAL = 1
BIG = RANKS + 1  # It stands for "6+", any rank above 5.
ANSWERS = (Kind.CALL, Kind.DONE)  # What may follow an action in its turn, under "at_once".

Ranks = tuple[Rank, ...]


@dataclass(frozen=True)
class FaceUp:
    """The step that opens a round: a new centre is laid, with a card of this rank face up."""

    rank: Rank


@dataclass(frozen=True)
class LineMove:
    """One move, with the cards that the line's teller saw in it.

    Attributes:
        seat: ME or RIVAL.
        kind: The kind of action.
        gave: The card discarded or swapped away, or None if there is none or it was not seen.
        got: The cards seen to be drawn, stolen or taken from face down, lowest first. A swap for
            the face-up card has none, since the line has already named that card.
        slot: A swap's LEFT, FACE_UP or RIGHT. Otherwise it is None.
    """

    seat: int
    kind: Kind
    gave: Rank | None = None
    got: Ranks = ()
    slot: int | None = None


Step = FaceUp | LineMove


@dataclass(frozen=True)
class Setup:
    """What a line says of a start that was arranged and not dealt. The fields are a Position's."""

    rival_cards: int
    known: Ranks = ()
    discards: Ranks = ()
    last_actions: tuple[Kind | None, Kind | None] = (None, None)
    empties: tuple[int, int] = (0, 0)
    to_move: int = ME


@dataclass(frozen=True)
class Start:
    """How things stood before a line's first step.

    Attributes:
        hand: My first cards, lowest first, or None in a public line.
        starter: The seat that moves first in each round.
        setup: The rest of an arranged position, or None if the cards were dealt.
    """

    hand: Ranks | None
    starter: int = ME
    setup: Setup | None = None


def is_big(rank: Rank) -> bool:
    """Return whether a rank is above 5, as BIG itself is."""
    return rank > GOAL


def may_be(named: Rank, rank: Rank) -> bool:
    """Return whether two ranks, of which either may be BIG, can be those of one card."""
    if BIG in (named, rank):
        return is_big(named) and is_big(rank)
    return named == rank


def blur_ranks(ranks: Iterable[Rank]) -> Ranks:
    """Return the ranks with BIG for each that is above 5."""
    return tuple(BIG if is_big(rank) else rank for rank in ranks)


def blur(step: Step) -> Step:
    """Return a step with BIG for each card above 5, so that steps that play alike are equal."""
    if isinstance(step, FaceUp):
        return FaceUp(*blur_ranks([step.rank]))
    gave = None if step.gave is None else blur_ranks([step.gave])[0]
    return replace(step, gave=gave, got=blur_ranks(step.got))
