"""The extras again, on top of the slow twin. Nothing here comes from the engine or its catalogue.

An action is (kind, card, slot), where a use has its extra's name for a slot, and a choose the card
that it takes.
"""

from tests.engine.twin import DECK, Twin

QUICK = ("candle", "mirror", "broom", "encore", "armadillo", "owl", "cuervo")
COUNTS_AS = {"swap": "steal", "fox": "steal", "padlock": "discard"}
SEARCHED = {"lantern": 3, "magpie": 3, "mouse": 3}


class ModeTwin(Twin):
    def __init__(self, hands, centre, starter, extras):
        super().__init__(hands, centre, starter, at_once=False)
        self.extras = [list(names) for names in extras]
        self.guards = [0, 0]
        self.choosing, self.choices, self.offer, self.looked = None, 0, [], False
        self.seen = [[], []]  # for each seat, the cards that it saw in each move

    def legal(self):
        if self.outcome:
            return []
        hand = sorted(self.hands[self.to_move], key=DECK.index)
        if self.choosing and not self.offer:
            return [("choose", card, None) for card in hand]
        if self.choosing:
            offer = sorted(self.offer, key=DECK.index)
            return [("choose", None, None)] + [("choose", a, b) for a in hand for b in offer]
        uses = [("use", None, name) for name in self.extras[self.to_move] if self.may_use(name)]
        return super().legal() + uses

    def may_use(self, name):
        hand, last = self.hands[self.to_move], self.last[self.to_move]
        if not hand or name == "guest" or (last and COUNTS_AS.get(name) == last):
            return False
        if name == "swap" and len(hand) > 2:
            return False
        if name in ("mirror", "owl", "swap", "fox"):
            return bool(self.hands[1 - self.to_move])
        if name in ("encore", "cuervo"):
            return last is not None
        if name in SEARCHED:
            return len(self.deck) > SEARCHED[name]
        return name != "shears" or len(hand) > 2

    def play(self, action, chance):
        assert action in self.legal()
        kind, card, slot = action
        seat, turns, name = self.to_move, self.turns, self.choosing or slot
        if kind == "use":
            self.extras[seat].remove(name)
            self.use(name, chance)
        elif kind == "choose":
            self.choose(card, slot, chance)
        elif kind == "steal" and self.guards[1 - seat]:
            self.guards[1 - seat], self.last[seat] = 0, "steal"
            self.show([], to_both=True)
            self.end_turn(chance)
        else:
            super().play(action, chance)
            for viewer in (0, 1):
                _, _, _, gave, got, _ = self.histories[viewer][-1]
                self.seen[viewer].append({*got, gave} - {None})
        if kind in ("use", "choose") and not self.choosing and name not in QUICK:
            self.last[seat] = COUNTS_AS.get(name)
            self.end_turn(chance)
        if self.turns != turns:
            self.guards[1 - seat], self.looked = max(self.guards[1 - seat] - 1, 0), False

    def use(self, name, chance):
        seat, shown, to_both = self.to_move, [], True
        if name == "candle":
            shown, to_both, self.looked = self.centre[::2], False, True
        elif name in ("mirror", "owl"):
            shown, to_both = self.hands[1 - seat], False
        elif name in ("broom", "armadillo"):
            self.deck += self.centre
            self.centre = self.take(chance.centre(self.deck))
            assert self.centre[1][0] <= 5 or all(r > 5 for r, _ in self.deck + self.centre)
            shown = [self.centre[1]]
        elif name in ("encore", "cuervo"):
            self.last[seat] = None
        elif name == "swap":
            self.hands.reverse()
            shown = self.hands[0] + self.hands[1]
        elif name == "padlock":
            self.guards[seat] = 3
        else:
            self.choosing, self.choices = name, 2 if name == "shears" else 1
        if name in ("lantern", "mouse"):
            self.offer = shown = chance.cards(self.deck, SEARCHED[name])
            to_both = False
        if name == "magpie":
            shown = self.take(chance.cards(self.deck, SEARCHED[name]))
            self.discards += shown
            self.offer = list(self.discards)
        self.show(shown, to_both)

    def choose(self, card, taken, chance):
        hand, rival = self.hands[self.to_move], self.hands[1 - self.to_move]
        place = {"lantern": self.deck, "mouse": self.deck, "fox": rival}.get(
            self.choosing, self.discards
        )
        if self.choosing == "fox":
            (taken,) = chance.cards(rival, 1)
        if taken:
            place.remove(taken)
            hand.append(taken)
        if card:
            hand.remove(card)
            place.append(card)
        self.show({card, taken} - {None}, to_both=place is not self.deck)
        self.choices, self.offer = self.choices - 1, []
        if not self.choices:
            self.choosing = None

    def show(self, cards, to_both):
        for viewer in (0, 1):
            self.seen[viewer].append(set(cards) if to_both or viewer == self.to_move else set())
