"""Making a particle agree with the cards that a move brought to light.

A particle guesses every hidden card, suit and all, so it hardly ever holds the very card that the
rival then shows. Dropping all such particles would leave none. Instead, cards of one bucket that
the viewer has never seen are treated as one another: the card that was shown changes places with
one like it, and the particle is weighted by the chance that it was that card all along.

If the particle has no such card, the history rules it out. It is mended anyway and given a tiny
weight, so that the filter has an answer even when every particle is ruled out.
"""

from cinco.core.bits import lowest_bit, popcount
from cinco.core.jit.compiling import called, inlined
from cinco.core.streams import RandomBits, any_bit, random_bits_at
from cinco.engine.modes.state import (
    EFFECT,
    NO_EXTRA,
    PEEK_CENTRE,
    PEEK_HAND,
    SEARCH_DECK,
    SEARCH_PILE,
    SWAP_HANDS,
    TRADE,
    RawEvent,
)
from cinco.engine.state import FACE_UP, LEFT, REPLACE, STEAL, CardMask, State, rank_of, sum_of
from cinco.strategy.features.hands import CARDS_OF_BUCKET, bucket_of, cards_of_rank
from cinco.strategy.players.play import World

RULED_OUT = 1e-9  # the weight left to a particle that the history rules out


@inlined
def shown_in_rivals_hand(event: RawEvent, own_move: bool) -> CardMask:
    """Return the cards that a move shows the rival to have held just before it."""
    if not own_move:
        return event.gave
    effect = int(EFFECT[event.extra])
    if effect == PEEK_HAND:
        return event.saw
    if event.kind == STEAL or effect in (SWAP_HANDS, TRADE):
        return event.got
    return 0


@inlined
def place_in_rivals_hand(
    world: World, own_move: bool, cards: CardMask, seen: CardMask, bits: RandomBits
) -> tuple[State, float]:
    """Return the position with `cards` in the rival's hand, and the chance that they were there.

    `seen` holds the hidden cards that the viewer once saw, which cannot stand in for others.
    """
    state = world.state
    viewers_memory = world.memory if own_move else world.rivals_memory
    surely_held = viewers_memory.their_shown
    weight = 1.0
    placed = cards & _rivals_hand(state, own_move) & seen
    while cards & ~placed:
        card = lowest_bit(cards & ~placed)
        rest_of_hand = _rivals_hand(state, own_move) & ~placed
        card_bits = random_bits_at(bits, rank_of(card))
        state, chance = _place(state, rest_of_hand, card, seen | placed, surely_held, card_bits)
        weight *= chance
        placed |= card
    return state, weight


@inlined
def _rivals_hand(state: State, own_move: bool) -> CardMask:
    """Return the hand of the viewer's rival. In a State, `mine` is always the mover's."""
    return state.theirs if own_move else state.mine


@inlined
def place_in_centre_and_deck(
    state: State, own_move: bool, event: RawEvent, seen: CardMask, bits: RandomBits
) -> tuple[State, float]:
    """Put the cards that a move took or turned up where they came from, and weigh that.

    Returns the new position, and the chance that the cards were there.
    """
    from_left, from_right, from_stock = _sources_of_cards(event)
    weight = 1.0
    for card, lying in ((from_left, state.left), (from_right, state.right)):
        if card and lying:
            state, chance = _place(state, lying, card, seen, 0, bits)
            weight *= chance
        else:
            # An untouched face-down card is not chosen until it is taken: it is still in the stock.
            from_stock |= card
    placed = 0
    while from_stock & ~placed:
        card = lowest_bit(from_stock & ~placed)
        state, chance = _place_in_stock(state, own_move, card, state.stock & ~placed, seen, bits)
        weight *= chance
        placed |= card
    return state, weight


@inlined
def turn_up(
    state: State, own_move: bool, card: CardMask, seen: CardMask, bits: RandomBits
) -> tuple[State, float]:
    """Return a position whose centre was just laid with `card` face up, and the chance of that."""
    stock = state.stock | state.face_up
    state, chance = _place_in_stock(state, own_move, card, stock, seen, bits)
    return exchange_cards(state, card, state.face_up), chance


@called
def _place_in_stock(
    state: State, own_move: bool, card: CardMask, stock: CardMask, seen: CardMask, bits: RandomBits
) -> tuple[State, float]:
    """Return the position with `card` among those of `stock`, and the chance that it was there."""
    hidden = (_rivals_hand(state, own_move) | state.left | state.right) & ~seen
    alike = cards_of_rank(rank_of(card)) & (stock | hidden)
    if not card & alike or not alike & stock:
        return exchange_cards(state, card, any_bit(bits, stock)), RULED_OUT
    stand_in = card if card & stock else lowest_bit(alike & stock)
    return exchange_cards(state, card, stand_in), popcount(alike & stock) / popcount(alike)


@inlined
def _sources_of_cards(event: RawEvent) -> tuple[CardMask, CardMask, CardMask]:
    """Return the cards that a move shows to have been on the left, on the right and in the deck."""
    effect = int(EFFECT[event.extra])
    if effect == PEEK_CENTRE:
        return event.saw, event.saw_too, 0
    if effect in (SEARCH_DECK, SEARCH_PILE):
        return 0, 0, event.saw
    if event.kind == REPLACE and event.slot != FACE_UP:
        return (event.got, 0, 0) if event.slot == LEFT else (0, event.got, 0)
    if event.extra == NO_EXTRA and event.kind not in (STEAL, REPLACE):
        return 0, 0, event.got
    return 0, 0, 0


@called
def _place(
    state: State,
    pile: CardMask,
    card: CardMask,
    seen: CardMask,
    must_stay: CardMask,
    bits: RandomBits,
) -> tuple[State, float]:
    """Return the position with `card` in `pile`, and the chance that it was there.

    A pile is a hand or a face-down slot. The cards of `must_stay` are never moved out of it.
    """
    if card & pile & seen:
        return state, 1.0
    out_of_stock = state.mine | state.theirs | state.left | state.right
    never_seen = state.stock | (out_of_stock & (pile | card) & ~seen)
    alike = int(CARDS_OF_BUCKET[bucket_of(card)]) & never_seen
    choice_bits = random_bits_at(bits, -1)
    if card & alike and alike & pile:
        # No choice here depends on suits, so a line, which has none, is read as its deal was.
        same_rank = alike & pile & cards_of_rank(rank_of(card))
        stand_in = card if card & pile else any_bit(choice_bits, same_rank or alike & pile)
        return exchange_cards(state, card, stand_in), popcount(alike & pile) / popcount(alike)
    return exchange_cards(state, card, any_bit(choice_bits, pile & ~must_stay)), RULED_OUT


@called
def exchange_cards(state: State, one: CardMask, other: CardMask) -> State:
    """Return the position with two cards in each other's places, wherever those are."""
    mine = _exchange_in(state.mine, one, other)
    theirs = _exchange_in(state.theirs, one, other)
    return State(
        mine=mine,
        theirs=theirs,
        my_sum=sum_of(mine),
        their_sum=sum_of(theirs),
        my_last=state.my_last,
        their_last=state.their_last,
        my_empties=state.my_empties,
        their_empties=state.their_empties,
        left=_exchange_in(state.left, one, other),
        face_up=_exchange_in(state.face_up, one, other),
        right=_exchange_in(state.right, one, other),
        stock=_exchange_in(state.stock, one, other),
        deck_size=state.deck_size,
        turn=state.turn,
        phase=state.phase,
        house=state.house,
    )


@inlined
def _exchange_in(cards: CardMask, one: CardMask, other: CardMask) -> CardMask:
    """Return the cards with `one` for `other` or the reverse, if they hold just one of the two."""
    holds_one = (cards & one) != 0
    holds_other = (cards & other) != 0
    return cards ^ one ^ other if holds_one != holds_other else cards
