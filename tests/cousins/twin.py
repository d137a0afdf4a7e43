"""The rules again, slowly and plainly. It shares no code with the engine.

The game is a generator: it yields who decides and the text of each option, and is sent one back.
"""

from collections import Counter
from itertools import product

HOUSES = ("york", "lancaster")
REGIONS = ("north", "central", "south")
NEIGHBOURS = {"north": ["central"], "central": ["north", "south"], "south": ["central"]}
KINDS = {1: "single", 2: "double", 3: "triple"}


def result_of(dice):
    return max((count, face) for face, count in Counter(dice).items())


def spoken(result):
    return f"{KINDS[result[0]]} {result[1]}"


def within_reach(dice, points):
    return {
        result_of(shifted)
        for shifted in product(*({max(die - 1, 1), die, min(die + 1, 6)} for die in dice))
        if sum(a != b for a, b in zip(dice, shifted, strict=True)) <= points
    }


def other(house):
    return "lancaster" if house == "york" else "york"


ALL_RESULTS = {result_of(dice) for dice in product(range(1, 7), repeat=3)}


class Twin:
    def __init__(self, rules, chance):
        """`chance` is a list, topped up by the caller, of dice faces and indices of cards."""
        self.deck, self.variant, self.strict = rules.deck, rules.variant, rules.placing == "strict"
        self.chance = chance
        start = {"north": 1, "central": 1, "south": 1, "reserve": 2, "supply": 7, "field": 0}
        self.cubes = {house: dict(start) for house in HOUSES}
        self.french = dict.fromkeys(HOUSES, 0)
        self.hands = {house: [] for house in HOUSES}
        self.won = {house: [] for house in HOUSES}
        self.changes = list(self.deck.changes)
        self.change = self.outcome = None
        self.round = 0

    def play(self):
        while True:
            self.round += 1
            self.deal()
            if self.allowed("swap"):
                yield from self.swap()
            yield from self.choose_field()
            for house in (self.leader, other(self.leader)) * 4:
                yield from self.turn(house)
            yield from self.battle()
            self.outcome = self.victory()
            if self.outcome:
                return
            for house in (self.leader, other(self.leader)):
                if self.hands[house] and (yield house, ["keep", "discard"]) == "discard":
                    self.hands[house].clear()

    def ask(self, house, options):
        return options[(yield house, list(options))]

    def altered(self, name, otherwise=0):
        return getattr(self.change, name) if self.change else otherwise

    def allowed(self, what):
        return what not in self.altered("forbid", ())

    def points(self, card):
        return sorted([1, card.points + self.altered("points"), 3])[1]

    def die(self):
        return self.chance.pop(0)

    def shift(self, house, source, target, count):
        for _ in range(count):
            if self.cubes[house][source]:
                self.cubes[house][source] -= 1
                self.cubes[house][target] += 1

    def troops(self, house):
        return self.cubes[house]["field"] + self.french[house]

    def lose(self, house, count, target="supply"):
        for _ in range(count):
            if self.french[house]:
                self.french[house] -= 1
            else:
                self.shift(house, "field", target, 1)

    def controller(self, region):
        ahead = [h for h in HOUSES if self.cubes[h][region] > self.cubes[other(h)][region]]
        return ahead[0] if ahead else None

    def deal(self):
        if self.variant:
            self.change = self.deck.changes[self.chance.pop(0)]
            self.changes.remove(self.change)
        out = [card for h in HOUSES for card in self.hands[h] + self.won[h]]
        pile = [card for card in self.deck.cards if card not in out]
        for house in HOUSES:
            while len(self.hands[house]) < 6:
                card = self.deck.cards[self.chance.pop(0)]
                pile.remove(card)
                self.hands[house].append(card)

    def swap(self):
        passed = {}
        for house in HOUSES:
            options = {f"swap [{card.id}]": card for card in self.hands[house]}
            passed[house] = yield from self.ask(house, options)
        for house, card in passed.items():
            self.hands[house].remove(card)
            self.hands[other(house)].append(card)

    def choose_field(self):
        chosen = {}
        for house in HOUSES:
            cards = [c for c in self.hands[house] if c in self.deck.battles] or self.hands[house]
            chosen[house] = yield from self.ask(house, {f"commit [{c.id}]": c for c in cards})
        battles = [house for house in HOUSES if chosen[house] in self.deck.battles]
        self.leader = min(battles, key=lambda house: chosen[house].date)
        self.field = chosen[self.leader]
        for house, troops in zip(HOUSES, self.field.troops, strict=True):
            self.hands[house].remove(chosen[house])
            self.shift(house, "supply", "field", troops + self.altered("troops"))

    def turn(self, house):
        options = {
            f"{text} [{card.id}]": (card, *use)
            for card in self.hands[house]
            for text, use in self.uses(house, card).items()
        }
        card, kind, *details = yield from self.ask(house, options)
        self.hands[house].remove(card)
        if kind == "event":
            yield from self.event(house, card.main, details)
        elif kind == "place":
            yield from self.place(house, self.points(card), *details)
        elif kind == "remove":
            self.remove(house, self.points(card), *details)
        else:
            for source, target, count in details:
                self.shift(house, source, target, count)
        yield from self.secondary(other(house), card)

    def uses(self, house, card):
        mine, counts, uses = self.cubes[house], range(self.points(card) + 1), {}
        for n in counts:
            if n <= mine["supply"]:
                uses[f"recruit {n}"] = ("shift", ("supply", "reserve", n))
            if 0 < n <= mine["reserve"]:
                uses[f"deploy {n}"] = ("shift", ("reserve", "field", n))
        for region in REGIONS:
            for numbers in product(counts, repeat=len(NEIGHBOURS[region])):
                taken, total = dict(zip(NEIGHBOURS[region], numbers, strict=True)), sum(numbers)
                if 0 < total <= counts[-1] and all(n <= mine[r] for r, n in taken.items()):
                    south = f" ({taken['south']} from south)" if taken.get("south") else ""
                    shifts = [(source, region, n) for source, n in taken.items()]
                    uses[f"move {total} to {region}{south}"] = ("shift", *shifts)
            if mine["reserve"] and self.places(house, region, 6):
                uses[f"place in {region}"] = ("place", region)
            rivals = self.cubes[other(house)][region]
            if rivals and 1 - self.altered("remove") <= rivals:
                uses[f"remove in {region}"] = ("remove", region)
        uses = {text: use for text, use in uses.items() if self.allowed(text.split()[0])}
        if card in self.deck.events:
            uses |= {f"event {t}": ("event", *w) for t, w in self.ways(house, card.main[0]).items()}
        return uses

    def places(self, house, region, die):
        return die + self.altered("place") > self.cubes[house][region] + self.strict

    def place(self, house, tries, region):
        done = set()
        while region:
            if self.places(house, region, self.die()):
                self.shift(house, "reserve", region, 1)
                done.add(region)
            tries -= 1
            left = {f"place in {r}": r for r in set(REGIONS) - done if self.places(house, r, 6)}
            if not (tries and left and self.cubes[house]["reserve"]):
                return
            region = yield from self.ask(house, left | {"decline": None})

    def remove(self, house, tries, region):
        rivals = self.cubes[other(house)][region]
        for _ in range(tries):
            die = self.die() - self.altered("remove")
            if die <= rivals:
                self.shift(other(house), region, "supply" if die < rivals else "reserve", 1)
                return

    def ways(self, house, effect):
        def zones(places):
            return {self.field.region if place == "battle_region" else place for place in places}

        def available(zone):
            if effect.whose == "french":
                return 2 - sum(self.french.values())
            if effect.whose == "own":
                return self.cubes[house][zone]
            return self.troops(other(house)) if zone == "field" else self.cubes[other(house)][zone]

        return {
            f"{n} from {source} to {target}": (source, target, n)
            for source in zones(effect.sources)
            for target in zones(effect.targets) - {source}
            for n in range(1, min(effect.cubes, available(source)) + 1)
        }

    def event(self, house, effects, first):
        self.carry_out(house, effects[0], *first)
        for effect in effects[1:]:
            if ways := {f"effect {text}": way for text, way in self.ways(house, effect).items()}:
                self.carry_out(house, effect, *(yield from self.ask(house, ways)))

    def carry_out(self, house, effect, source, target, count):
        if effect.whose == "french":
            self.french[house] += count
        elif effect.whose == "rival" and source == "field":
            self.lose(other(house), count, target)
        else:
            self.shift(house if effect.whose == "own" else other(house), source, target, count)

    def secondary(self, house, card):
        if card in self.deck.battles:
            return
        marked = self.round in card.box + card.roses[HOUSES.index(house)]
        offered = {"marked": marked, "always": True, "never": False}
        ways = {f"effect {text}": way for text, way in self.ways(house, card.secondary[0]).items()}
        if ways and offered[self.altered("secondaries", "marked")]:
            way = yield from self.ask(house, ways | {"decline": None})
            if way:
                yield from self.event(house, card.secondary, way)

    def fighting(self):
        return self.troops("york") and self.troops("lancaster")

    def battle(self):
        attacker = self.controller(self.field.region) or self.leader
        while self.fighting():
            yield from self.exchange(attacker, other(attacker))
            attacker = other(attacker)
        winner = next((house for house in HOUSES if self.troops(house)), self.leader)
        if self.cubes[winner]["field"]:
            places = [self.field.region, *NEIGHBOURS[self.field.region], "reserve"]
            place = yield from self.ask(winner, {f"withdraw to {p}": p for p in places})
            self.shift(winner, "field", place, 12)
        self.french = dict.fromkeys(HOUSES, 0)
        self.won[winner].append(self.field)

    def exchange(self, attacker, defender):
        dice = [self.die() for _ in range(3)]
        attack = yield from self.ask(attacker, {f"claim {spoken(r)}": r for r in ALL_RESULTS})
        if (yield defender, ["accept", "challenge"]) == "challenge":
            if attack == result_of(dice):
                self.lose(defender, 1)
            elif not (yield from self.repair(attacker, dice, {attack})):
                self.lose(attacker, 1)
                attack = result_of(dice)
        if not self.fighting():
            return
        dice = [self.die() for _ in range(3)]
        defence = (yield from self.repair(defender, dice, ALL_RESULTS)) or result_of(dice)
        if attack != defence:
            self.lose(attacker if attack < defence else defender, 1 + abs(attack[0] - defence[0]))

    def repair(self, house, dice, wanted):
        if not self.hands[house] or not self.allowed("repair"):
            return None
        reach = within_reach(dice, self.points(self.hands[house][0])) - {result_of(dice)}
        options = {f"repair {spoken(result)}": result for result in reach & wanted}
        result = yield from self.ask(house, options | {"decline": None})
        if result:
            self.hands[house].clear()
        return result

    def victory(self):
        held = Counter(map(self.controller, REGIONS))
        leader = max(HOUSES, key=lambda house: (held[house], len(self.won[house])))
        if held[leader] == 3:
            return leader, "all_regions"
        if self.round == 5:
            return leader, "more_battles" if held["york"] == held["lancaster"] else "more_regions"
        return None
