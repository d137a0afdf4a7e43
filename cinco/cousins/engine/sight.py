"""What a side sees of a position, and positions that it could not tell from the true one."""

from cinco.core.bits import popcount
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import any_bit, random_bits_at
from cinco.cousins.engine import state as st
from cinco.cousins.engine.state import NONE, State


@inlined
def hide(s: State, side: int) -> None:
    """Wipe from a copy of a position all that `side` has not seen."""
    s.hands[1 - side] = s.known[1 - side]
    if side != st.YORK:
        s.sealed = NONE
    # Once a claim is answered the dice are either in the open or of no further use.
    if side != s.attacker and s.phase != st.CAUGHT:
        s.attack_roll = NONE


@inlined
def unseen(s: State, side: int) -> int:
    """The cards that could be the ones hidden in the rival's hand."""
    cards = st.ALL_CARDS & ~(s.hands[0] | s.hands[1] | s.won[0] | s.won[1] | s.spent)
    return int(cards & ~st.BATTLE_CARDS if s.battleless[1 - side] else cards)


@called
def imagine(s: State, side: int, key: int) -> None:
    """Fill the rival's hand in a position that `hide` has wiped."""
    for n in range(s.held[1 - side] - popcount(s.hands[1 - side])):
        s.hands[1 - side] |= any_bit(random_bits_at(key, -1 - n), unseen(s, side))
