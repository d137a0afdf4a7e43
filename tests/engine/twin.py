"""The rules again: slow, obvious, and sharing no code with the engine.

A card is (rank, suit) and an action is (kind, card, slot). The twin has no chance of its own: it
is told what came up, and fails if that card was not where it should have come from.
"""

SUITS = ("oros", "copas", "espadas", "bastos")
DECK = [(rank, suit) for rank in range(1, 13) for suit in SUITS]
USUAL = {
    "lone_five": 5,
    "sum_five": 2,
    "approximation": 1,
    "deck": 48,
    "hand_size": 3,
    "no_repeat": True,
    "forfeit_empties": 3,
}


def total(cards):
    return sum(rank for rank, _ in cards)


class Twin:
    def __init__(self, hands, centre, starter, at_once, **house):
        self.house = USUAL | house
        self.deck = [card for card in DECK if self.house["deck"] == 48 or card[0] not in (8, 9)]
        assert all(len(hand) == self.house["hand_size"] and total(hand) != 5 for hand in hands)
        self.hands = [self.take(hand) for hand in hands]
        self.centre = self.take(centre)
        self.discards = []
        self.starter = self.to_move = starter
        self.at_once = at_once
        self.last = [None, None]
        self.empties = [0, 0]
        self.turns = 0
        self.offered = False
        self.outcome = None
        self.histories = [[], []]

    def take(self, cards):
        for card in cards:
            self.deck.remove(card)
        return list(cards)

    def legal(self):
        if self.outcome:
            return []
        hand = sorted(self.hands[self.to_move], key=DECK.index)
        if self.offered:
            return [("call", None, None), ("done", None, None)]
        if not hand:
            return [("refill", None, None)]
        actions = [("draw", None, None)]
        if self.hands[1 - self.to_move]:
            actions.append(("steal", None, None))
        actions += [("replace", card, slot) for card in hand for slot in range(3)]
        actions += [("discard", card, None) for card in hand]
        actions.append(("pass", None, None))
        if total(hand) == 5:
            actions.append(("call", None, None))
        barred = self.last[self.to_move] if self.house["no_repeat"] else None
        return [action for action in actions if action[0] != barred]

    def play(self, action, chance):
        """`chance.cards(pile, n)` gives what is taken blind, and `chance.centre(deck)` a centre."""
        assert action in self.legal()
        kind, card, slot = action
        seat, face_up = self.to_move, self.centre[1]
        got = self.move_cards(kind, card, slot, chance)
        self.record(seat, action, got, face_up)
        if not self.offered:
            self.last[seat] = None if kind == "refill" else kind
        self.offered = False
        hand = self.hands[seat]
        loser = {"discard": seat, "steal": 1 - seat}.get(kind)
        if loser is not None and not self.hands[loser]:
            self.empties[loser] += 1
            if self.empties[loser] == self.house["forfeit_empties"]:
                self.win(1 - loser, 1, "forfeit")
        if kind == "call" and len(hand) == 1:
            self.win(seat, self.house["lone_five"], "lone_five")
        elif kind == "call":
            self.win(seat, self.house["sum_five"], "sum_five")
        if self.at_once and not self.outcome and kind not in ("refill", "done"):
            self.offered = total(hand) == 5
        if not self.offered:
            self.end_turn(chance)

    def move_cards(self, kind, card, slot, chance):
        hand, rival = self.hands[self.to_move], self.hands[1 - self.to_move]
        got = []
        if kind == "draw":
            got = self.take(chance.cards(self.deck, 1))
        if kind == "refill":
            got = self.take(chance.cards(self.deck, min(2, len(self.deck))))
        if kind == "steal":
            got = chance.cards(rival, 1)
            rival.remove(got[0])
        if kind == "replace":
            got, self.centre[slot] = [self.centre[slot]], card
        if kind == "discard":
            self.discards.append(card)
        if card:
            hand.remove(card)
        hand += got
        return got

    def record(self, seat, action, got, face_up):
        kind, card, slot = action
        public = kind in ("steal", "discard") or slot == 1
        for viewer in (0, 1):
            cards = (card, sorted(got, key=DECK.index)) if viewer == seat or public else (None, [])
            self.histories[viewer].append((seat, kind, slot, *cards, face_up))

    def end_turn(self, chance):
        self.turns += 1
        if not self.outcome and not self.deck:
            self.approximate("approximation", "tie")
        if not self.outcome and self.turns == 1000:
            self.approximate("capped", "capped")
        if self.outcome:
            self.to_move = None
            return
        if self.to_move != self.starter:
            self.deck += self.centre
            self.centre = self.take(chance.centre(self.deck))
        self.to_move = 1 - self.to_move

    def approximate(self, ending, level_ending):
        sums = [total(hand) for hand in self.hands]
        points = self.house["approximation"]
        if sums[0] == sums[1]:
            self.outcome = ((points, points), level_ending)
        else:
            nearer = min((0, 1), key=lambda seat: (abs(sums[seat] - 5), sums[seat]))
            self.win(nearer, points, ending)

    def win(self, seat, points, ending):
        self.outcome = ((points, 0) if seat == 0 else (0, points), ending)
