"""What a choice does towards a 5 at once. It is counted, so no network need learn it by example."""

from cinco.core.bits import popcount
from cinco.core.jit import inlined
from cinco.engine.sight import Sight
from cinco.engine.state import ALL_CARDS, DISCARD, FACE_UP, GOAL, PASS, REPLACE, STEAL, rank_of
from cinco.strategy.choices import act_of
from cinco.strategy.hands import CARDS_OF_GRADE
from cinco.strategy.trail import Trail

TACTICS = 8  # a sure 5 or a chance of one; a sum or a lone 5; open to a steal or safe


@inlined
def tactic_of(seen: Sight, t: Trail, choice: int) -> tuple[int, float]:
    """The choice's tactic, and the chance that it leaves 5 in hand."""
    act, sure, chance = act_of(choice, seen.hand, t.laid_slot), True, 0.0
    kept, missing = seen.hand ^ act.card, GOAL - seen.total + rank_of(act.card)
    cards = popcount(kept) + (act.kind <= REPLACE)
    if act.kind == DISCARD or act.kind == PASS:
        chance = 1.0 * (missing == 0)
    elif act.kind == REPLACE and act.slot == FACE_UP:
        chance = 1.0 * (missing == rank_of(seen.face_up))
    elif act.kind <= REPLACE and 0 < missing <= GOAL:
        unseen = ALL_CARDS & ~(seen.hand | seen.face_up | seen.discards | t.their_shown)
        wanted = int(CARDS_OF_GRADE[missing - 1])
        sure, chance = False, popcount(unseen & wanted) / popcount(unseen)
        if act.kind == STEAL:
            unknown = seen.rival_cards - popcount(t.their_shown)
            chance = (popcount(t.their_shown & wanted) + unknown * chance) / seen.rival_cards
    safe = seen.their_last == STEAL or seen.rival_cards == (act.kind == STEAL)
    return sure * 4 + (cards == 1) * 2 + safe, chance
