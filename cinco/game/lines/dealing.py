"""A real Deal whose history is a line, made by replaying it with every card named."""

import random
from collections.abc import Sequence

from cinco.core.errors import InputError
from cinco.engine.state import LEFT, RIGHT
from cinco.game.actions import Action, Kind
from cinco.game.cards import Card, deck_with
from cinco.game.deal import Deal
from cinco.game.lines.hidden import HiddenCards
from cinco.game.lines.stages import Stage, follow
from cinco.game.lines.steps import ME, RIVAL, FaceUp, LineMove, Ranks, Start
from cinco.game.lines.suits import CardsByToken, name_cards
from cinco.game.lines.viewing import cut_won_by
from cinco.game.lines.whereabouts import Tokens
from cinco.game.lines.writing import write_ranks
from cinco.game.moves import Cards, Move, Opening


def deal_along(start: Start, stages: Sequence[Stage], rival_hand: Ranks, seed: int) -> Deal:
    """Return a deal that has gone through these stages, and in which seat 1 now holds that hand.

    It raises InputError if he cannot hold it. The seed fixes the cards that the line leaves open,
    and the deal's chance from then on.
    """
    rng = random.Random(seed)
    rules = stages[0].cards.rules
    cards = name_cards(stages)
    found = HiddenCards(stages, cards, start.setup is None, rng).fill_in(rival_hand)
    if found is None:
        raise InputError("He cannot hold {cards} after this line.", cards=write_ranks(rival_hand))
    rivals_first_hand, steps = found
    my_first_hand = _cards_of(stages[0].cards.hands[ME].sure, cards)
    start = Start(tuple(card.rank for card in my_first_hand), start.starter, start.setup)

    full_stages = follow(start, steps, rules, rivals_first_hand)
    if full_stages[-1].needs_face_up:
        full_stages.append(_lay_any_centre(full_stages[-1], rng))
    return _replay(start, full_stages, seed, rng)


def _lay_any_centre(stage: Stage, rng: random.Random) -> Stage:
    """Return the stage after a centre is laid at random. Both hands must be known."""
    ranks = [card.rank for card in deck_with(stage.cards.rules.deck)]
    for token in stage.cards.hands[ME].sure + stage.cards.hands[RIVAL].sure + stage.cards.pile:
        ranks.remove(token.rank)
    return stage.after(FaceUp(rng.choice(ranks)))


def _replay(start: Start, stages: Sequence[Stage], seed: int, rng: random.Random) -> Deal:
    """Return the deal that has gone through stages in which both hands are known."""
    cards = name_cards(stages)
    rounds: list[list[Stage]] = []
    for stage in stages[1:]:
        if isinstance(stage.step, FaceUp):
            rounds.append([])
        rounds[-1].append(stage)
    centres = [_centre_of(stages_of_round, cards, rng) for stages_of_round in rounds]

    moves = []
    for (_, *played), next_centre in zip(rounds, [*centres[1:], ()], strict=True):
        for stage in played:
            centre = next_centre if stage is played[-1] else ()
            moves.append(_move_at(stage, cards, centre))

    first = stages[0].cards
    hands = (_cards_of(first.hands[ME].sure, cards), _cards_of(first.hands[RIVAL].sure, cards))
    setup = start.setup
    if setup is None:
        opening = Opening((cut_won_by(start.starter),), (), hands, centres[0])
        return Deal.replay(opening, moves, first.rules, seed)

    deal = Deal.arrange(
        hands=hands,
        centre=centres[0],
        discards=_cards_of(first.pile, cards),
        starter=start.starter,
        to_move=setup.to_move,
        last_actions=setup.last_actions,
        empties=setup.empties,
        seed=seed,
        rules=first.rules,
    )
    deal.show_to_seat_0(_first_of_each(setup.known, hands[RIVAL]))
    for move in moves:
        deal.replay_move(move)
    return deal


def _centre_of(stages: Sequence[Stage], cards: CardsByToken, rng: random.Random) -> Cards:
    """Return the centre of the round with these stages. A card that nobody took is any free one."""
    last = stages[-1].cards
    out_of_deck = _cards_of(last.placed, cards)
    free = [card for card in deck_with(last.rules.deck) if card not in out_of_deck]
    face_down = {}
    for stage in stages:
        move = stage.step
        if isinstance(move, LineMove) and move.kind is Kind.REPLACE and stage.cards.fresh:
            face_down[move.slot] = cards[stage.cards.fresh[0].number]
    rng.shuffle(free)
    left = face_down.get(LEFT) or free.pop()
    right = face_down.get(RIGHT) or free.pop()
    face_up = stages[0].cards.face_up
    assert face_up
    return left, cards[face_up.number], right


def _move_at(stage: Stage, cards: CardsByToken, centre: Cards) -> Move:
    """Return the Move that led to a stage, with the centre that it laid."""
    move = stage.step
    assert isinstance(move, LineMove)
    gave = cards[stage.cards.gave.number] if stage.cards.gave else None
    drew = () if move.kind is Kind.REPLACE else _cards_of(stage.cards.got, cards)
    return Move(move.seat, Action(move.kind, gave, move.slot), drew, centre)


def _first_of_each(ranks: Ranks, hand: Cards) -> Cards:
    """Return a card of the hand for each of the ranks."""
    rest = list(hand)
    chosen: list[Card] = []
    for rank in ranks:
        chosen.append(next(card for card in rest if card.rank == rank))
        rest.remove(chosen[-1])
    return tuple(chosen)


def _cards_of(tokens: Tokens, cards: CardsByToken) -> Cards:
    return tuple(cards[token.number] for token in tokens)
