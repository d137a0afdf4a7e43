"""What a side sees of a position, and positions that it could not tell from the true one."""

from cinco.core.bits import popcount
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import StreamKey, any_bit, random_bits_at
from cinco.cousins.engine import state as st
from cinco.cousins.engine.state import NONE, CardMask, State


@inlined
def hide(state: State, side: int) -> None:
    """Wipe from a position, in place, all that `side` has not seen. Give it a copy."""
    rival = 1 - side
    state.hands[rival] = state.known[rival]
    if side != st.YORK:
        state.sealed = NONE
    # Once a claim is answered the dice are either in the open or of no further use.
    if side != state.attacker and state.phase != st.CAUGHT:
        state.attack_roll = NONE


@inlined
def unseen(state: State, side: int) -> CardMask:
    """Return the cards that could be hidden in the hand of `side`'s rival, after `hide`."""
    located = state.hands[0] | state.hands[1] | state.won[0] | state.won[1] | state.spent
    cards = st.ALL_CARDS & ~located
    if state.battleless[1 - side]:
        cards &= ~st.BATTLE_CARDS
    return int(cards)


@called
def imagine(state: State, side: int, key: StreamKey) -> None:
    """Fill the rival's hand with random unseen cards, in a position that `hide` has wiped."""
    rival = 1 - side
    missing = state.held[rival] - popcount(state.hands[rival])
    for draw in range(missing):
        bits = random_bits_at(key, -1 - draw)  # the caller uses the positions from 0 up
        state.hands[rival] |= any_bit(bits, unseen(state, side))
