"""What each reason's sentence claims, checked against the deal in plain Python.

`FACTS` checks whatever fills a blank, by the blank's name, and `CLAIMS` what the words say besides.
Both are about the move that the sentence is told of. Neither shares any code with the reasons.
"""

from collections import Counter
from itertools import combinations

from cinco import Card, Suit
from cinco.engine.modes.catalogue import EXTRA_NAMED

LONE, HIS_LONE = 6, 0  # in `chances`
NOISE = 0.1  # of a chance that was counted in a few hundred worlds


def can_make_five(ranks):
    return any(sum(some) == 5 for n in range(1, 6) for some in combinations(ranks, n))


class Case:
    """One move of a hint, and the move that it is compared with."""

    def __init__(self, deal, hint, move, other):
        view = hint.view
        action = move.action
        rival = 1 - view.seat
        self.deal, self.hint, self.view, self.move, self.other = deal, hint, view, move, other
        self.kind = action.kind
        self.gave = action.card.rank if action.card else 0
        took = action.take or (None if action.slot is None else view.centre[action.slot])
        self.took = took.rank if took else 0
        extra = action.extra or view.choosing
        self.effect = EXTRA_NAMED[extra].effect if extra else None
        self.foiled = self.kind == "steal" and view.guards[rival] > 0
        self.blind = self.kind in ("draw", "steal", "replace") and not took and not self.foiled
        self.blind |= self.kind == "choose" and self.effect == "trade"
        self.hand = [card.rank for card in view.hand]
        self.kept = [c.rank for c in (*view.hand, took) if c and c != action.card]
        self.cards = len(self.kept) + self.blind
        self.five = sum(self.kept) == 5 and not self.blind
        self.face_down = self.kind == "replace" and action.slot != 1
        self.idle = self.kind == "pass" or min(self.took, 6) == min(self.gave, 6) > 0
        self.his = [card.rank for card in deal.hands[rival]]
        self.last, self.his_last = view.last_actions[view.seat], view.last_actions[rival]
        self.he_stole = self.his_last == "steal"
        self.empties, self.his_empties = view.empties[view.seat], view.empties[rival]
        self.starts = view.seat == view.starter
        self.at_once = view.rules.call == "at_once"
        self.steals = 0 if view.guards[view.seat] else move.reply.get("steal", 0)
        self.he_calls = move.reply.get("call", 0)

    @property
    def rival(self):
        """The case of the move that this one is compared with."""
        return Case(self.deal, self.hint, self.other, self.move)

    @property
    def laid(self):
        """Whether it takes from where he has just put a card face down."""
        his_moves = [event for event in self.view.history[-4:] if event.seat != self.view.seat]
        slots = [event.slot for event in his_moves]
        return self.face_down and not self.starts and self.move.action.slot in slots

    def counts(self, count, unseen, wanted):
        """Whether so many unseen cards are `wanted`. Any of his that were shown may be left out."""
        view = self.view
        seen = {*view.hand, *view.discards, *view.centre, *view.offer}
        rest = {Card(rank, suit) for rank in range(1, 13) for suit in Suit} - seen
        moved = {
            card
            for e in view.history
            for card in (e.gave, e.got, e.face_up, *e.saw, *sum(e.swapped or (), ()))
        }
        shown = [wanted(card.rank) for card in set(self.deal.hands[1 - view.seat]) & moved]
        known = len(rest) - unseen
        left_out = sum(wanted(card.rank) for card in rest) - count
        return 0 <= left_out <= shown.count(True) and 0 <= known - left_out <= shown.count(False)

    def fits(self, rank):
        return can_make_five([*self.kept, rank])

    def holds(self, makings, ranks=None):
        return sum(makings) == 5 and Counter(makings) <= Counter(ranks or self.kept)

    def his_chance(self, wanted):
        return sum(chance for ranks, chance in self.hint.rival_hands if wanted(ranks))

    def stolen(self, wanted):
        """The chance that a steal takes a wanted rank."""
        hands = self.hint.rival_hands
        return sum(chance * sum(map(wanted, ranks)) / len(ranks) for ranks, chance in hands)


def same(told, chance):
    return abs(told - chance) < 1e-6


def _outs(c, key, f):
    if key == "shed.big":
        sums = [sum(c.kept) - rank for rank in c.kept]
    elif key == "shed.to_one":
        sums = [0]
    else:
        sums = [sum(c.kept)]
    found = (c.counts(f["outs"], f["unseen"], lambda rank, s=s: s + rank == 5) for s in sums)
    return f["outs"] > 0 and any(found)


def _makings(c, key, f):
    if key == "not.leaves.makings":
        return c.rival.holds(f["makings"])
    if key == "not.makings":
        return c.holds(f["makings"], c.hand)
    return c.holds(f["makings"])


def _calls(c, key, f):
    if key.startswith("not."):
        return same(f["calls"], c.he_calls) and f["calls"] <= c.hint.rival_five + 0.02 + c.blind
    plain = c.view.rules.mode == "traditional" and c.view.deck_size > 1
    return not plain or abs(f["calls"] - (1 - c.steals - c.he_calls)) < NOISE


def _holds(c, key, f):
    if key.endswith("five_card"):
        return same(f["holds"], c.his_chance(lambda ranks: 5 in ranks))
    return same(f["holds"], c.hint.rival_five)


def _takes(c, key, f):
    if "steal" in key:
        return same(f["takes"], c.stolen(lambda rank: (rank > 5) == key.endswith("big")))
    move = c.other if key == "deny" else c.move
    return c.starts and f["takes"] <= move.reply["replace"] + 1e-6


def _five(c, key, f):
    if key == "steal.five":
        return abs(f["five"] - c.stolen(lambda rank: sum(c.hand) + rank == 5)) < NOISE
    return sum(c.kept) < 5


def _outcome(c, key, move):
    if key.endswith("lone") or key == "five.held":
        return move.chances[HIS_LONE if key.endswith("his_lone") else LONE]
    return move.win_deal


def _count(c, key, f):
    if key.endswith("nearness"):
        return f["count"] == c.view.deck_size
    if key == "not.steal_shrinks":
        return f["count"] == len(c.his) - 1
    return 0 < f["count"] == c.cards - len(f["makings"])


def _big(c, key, f):
    if key == "not.draw_big":
        return c.counts(f["big"], f["unseen"], lambda rank: rank > 5)
    return f["big"] > 5 and f["big"] in c.kept


def _cards(c, key, f):
    if key == "five.forcing.lone":
        return f["cards"] == len(c.his) + 1
    return f["cards"] == (len(c.his) if "five_card" in key else c.cards)


def _rank(c, key, f):
    return f["rank"] in c.hand if key.endswith("seen") else sum(c.kept) + f["rank"] == 5


FACTS = {
    "gave": lambda c, key, f: f["gave"] == c.gave,
    "took": lambda c, key, f: f["took"] == (c.rival.took if "leaves" in key else c.took),
    "face_up": lambda c, key, f: f["face_up"] == c.view.face_up.rank,
    "junk": lambda c, key, f: c.kept == [f["junk"]] and f["junk"] > 5,
    "last": lambda c, key, f: c.kept == [f["last"]] and f["last"] <= 5,
    "total": lambda c, key, f: f["total"] == sum(c.kept) and not c.blind,
    "cards": _cards,
    "unseen": lambda c, key, f: {"outs", "builders", "misses", "big"} & set(f),
    "builders": lambda c, key, f: c.counts(f["builders"], f["unseen"], c.fits),
    "misses": lambda c, key, f: c.counts(f["misses"], f["unseen"], lambda r: not c.fits(r)),
    "builds": lambda c, key, f: same(f["builds"], c.stolen(c.fits)),
    "steals": lambda c, key, f: same(f["steals"], (c.rival if key == "wait" else c).steals),
    "makes": lambda c, key, f: 0.05 <= f["makes"] <= 1,
    "wins": lambda c, key, f: same(f["wins"], c.move.win_deal),
    "lone": lambda c, key, f: same(f["lone"], _outcome(c, key, c.move)),
    "other": lambda c, key, f: same(f["other"], _outcome(c, key, c.other)),
    "outs": _outs,
    "makings": _makings,
    "calls": _calls,
    "holds": _holds,
    "takes": _takes,
    "five": _five,
    "count": _count,
    "big": _big,
    "rank": _rank,
}


def _no_makings(c):
    return not can_make_five(c.kept)


def _could_call(c):
    return sum(c.hand) == 5 and c.other.action.kind == "call"


def _safe(claim):
    return lambda c: claim(c) and c.he_stole and "steal" not in c.move.reply


def _lone(claim):
    return lambda c: claim(c) and c.kept == [5]


def _steal(c):
    return c.kind == "steal" and not c.foiled


def _over(c):
    return c.blind and sum(c.kept) >= 5


def _luck(c):
    return c.blind and c.rival.five


def _no_outs(c):
    return not c.five and (not c.blind or sum(c.kept) >= 5)


def _passes_up(c):
    return 0 < c.rival.took <= 5 and c.took != c.rival.took


MERITS = {
    "call.lone": lambda c: c.kind == "call" and c.hand == [5],
    "call.sum": lambda c: c.kind == "call" and sum(c.hand) == 5 and len(c.hand) > 1,
    "refill": lambda c: not c.hand,
    "hopeless": lambda c: c.last == "steal" and c.hint.rival_five > 0.85,
    "forfeit": lambda c: not c.cards and c.empties == 2,
    "forfeit.invited": lambda c: c.cards == 1 and c.empties == 2,
    "draw.last": lambda c: (c.kind, c.view.deck_size) == ("draw", 1) and c.move.win_deal > 0.5,
    "draw.last.cut": lambda c: (c.kind, c.view.deck_size) == ("draw", 1),
    "five.held": lambda c: c.five and c.kept == c.hand != [5],
    "five.kept": lambda c: c.five and c.kept == c.hand,
    "five.at_once": lambda c: c.five and c.at_once,
    "five.at_once.lone": _lone(lambda c: c.five and c.at_once),
    "five.refill": lambda c: c.five and not c.his,
    "five.refill.lone": _lone(lambda c: c.five and not c.his),
    "five.safe": _safe(lambda c: c.five),
    "five.safe.lone": _lone(_safe(lambda c: c.five)),
    "five.safe.extras": lambda c: c.five and c.he_stole and c.view.rival_extras,
    "five.guarded": lambda c: c.five and c.view.guards[c.view.seat],
    "five.forcing": lambda c: c.five and c.steals > 0.5,
    "five.forcing.lone": _lone(lambda c: c.five and c.steals > 0.5 and c.empties < 2),
    "five.unsuspected": lambda c: c.five and c.steals < 0.1,
    "five.unsuspected.lone": _lone(lambda c: c.five and c.steals < 0.1),
    "five.hope": lambda c: c.five and c.steals + c.he_calls > 0.5,
    "five.exposed": lambda c: c.five and not c.he_stole and c.steals < 0.75,
    "five.exposed.lone": _lone(lambda c: c.five and not c.he_stole and c.steals < 0.95),
    "steal.forfeit": lambda c: _steal(c) and (len(c.his), c.his_empties) == (1, 2),
    "steal.guard": lambda c: c.foiled,
    "steal.sure": lambda c: _steal(c) and c.hint.rival_five >= 0.995,
    "steal.five_card": lambda c: _steal(c),
    "steal.five_card.seen": lambda c: _steal(c) and 5 in c.his,
    "steal.five_card.only": lambda c: _steal(c) and c.his == [5],
    "steal.last": lambda c: _steal(c) and len(c.his) == 1,
    **dict.fromkeys(("steal.break", "steal.early", "steal.five"), _steal),
    **dict.fromkeys(("steal.builds", "steal.small"), _steal),
    "outs": lambda c: c.blind,
    "outs.lone": lambda c: c.blind and not c.kept,
    "outs.safe": _safe(lambda c: c.blind),
    "outs.lone.safe": _safe(lambda c: c.blind and not c.kept),
    "replace.laid": lambda c: c.laid,
    "replace.laid.big": lambda c: c.laid and c.gave > 5,
    "bait": lambda c: not c.he_stole,
    "bait.junk": lambda c: c.empties < 2,
    "wait": lambda c: c.rival.five and c.kind != "discard",
    "ready": lambda c: c.kind != "discard",
    "take.five": lambda c: c.took == 5 and 5 not in c.hand,
    "take.makings": lambda c: not can_make_five(c.hand),
    "take.small": lambda c: c.took < 5 and c.took != c.gave and _no_makings(c),
    "take.spare": lambda c: c.took <= 5 < c.gave,
    "fish": lambda c: c.face_down and not can_make_five(c.hand),
    "fish.big": lambda c: c.face_down and c.gave > 5 and _no_makings(c),
    "fish.draw": lambda c: c.kind == "draw" and _no_makings(c),
    "swap.spare": lambda c: c.face_down,
    "discard.empty": lambda c: not c.cards and c.empties < 2,
    "shed.spare": lambda c: c.kind == "discard",
    "shed.to_one": lambda c: c.cards == 1,
    "shed.big": lambda c: c.kind == "discard" and c.gave > 5,
    "shed.big.far": lambda c: c.kind == "discard" and c.gave > 5,
    "shed.misfit": lambda c: c.kind == "discard" and not can_make_five(c.hand),
    "shield": lambda c: c.cards == len(c.hand) + 1,
    "shield.last": lambda c: (len(c.hand), c.cards) == (1, 2),
    "shield.forfeit": lambda c: (len(c.hand), c.cards, c.empties) == (1, 2, 2),
    "keep_steal": lambda c: c.rival.kind == "steal" != c.kind and c.hint.rival_five < 0.3,
    "deny": lambda c: c.move.action.slot == 1 and c.took != c.gave,
    "quiet": lambda c: c.steals < min(c.rival.steals, 0.3),
    "hide": lambda c: c.face_down,
    "hide.seen": lambda c: c.face_down and c.view.history,
    "stay": lambda c: c.idle,
    "stay.makings": lambda c: c.idle,
    **{f"stay.{k}": lambda c, k=k: c.idle and c.last == k for k in ("discard", "replace", "steal")},
    "nearness": lambda c: c.move.win_deal > c.other.win_deal,
    "ending.lone": lambda c: c.move.chances[LONE] > c.other.chances[LONE],
    "ending.his_lone": lambda c: c.move.chances[HIS_LONE] < c.other.chances[HIS_LONE],
    "ending": lambda c: c.move.win_deal > c.other.win_deal + 0.01,
    "ending.even": lambda c: c.move.win_deal < c.other.win_deal + 0.03,
    **{
        f"use.{effect}": lambda c, effect=effect: c.effect == effect
        for effect in {extra.effect for extra in EXTRA_NAMED.values()} - {"nothing"}
    },
    **{
        f"use.{effect}.threat": lambda c, effect=effect: c.effect == effect
        for effect in ("peek_hand", "swap_hands", "trade")
    },
    **{
        f"use.repeat.{kind}": lambda c, kind=kind: (c.effect, c.last) == ("repeat", kind)
        for kind in ("discard", "replace", "steal")
    },
    "choose.keep": lambda c: c.kept == c.hand,
    "choose.five": lambda c: c.five,
    "choose.makings": lambda c: c.took,
    "choose.same": lambda c: c.idle and c.effect == "search_deck",
    "choose.same.open": lambda c: c.idle and c.effect != "search_deck",
    "choose.shed": lambda c: c.gave > 5,
    "choose.spare": lambda c: c.gave,
    "choose.give": _no_makings,
}

FAULTS = {
    "not.settles": lambda c: c.kind == "call" and len(c.hand) > 1,
    "not.forfeit": lambda c: not c.cards and c.empties == 2,
    "not.call.breaks": lambda c: _could_call(c) and c.gave and not c.five,
    "not.call.breaks.lone": lambda c: _could_call(c) and c.gave == 5 and not c.five,
    "not.call.adds": lambda c: _could_call(c) and _over(c),
    "not.call.adds.lone": _lone(lambda c: _could_call(c) and _over(c)),
    **{
        f"not.call.{way}": lambda c: _could_call(c) and c.five
        for way in ("he_calls", "he_steals", "waits")
    },
    "not.call.he_steals.lone": _lone(lambda c: _could_call(c) and c.five and c.empties < 2),
    "not.call.he_steals.forfeit": _lone(lambda c: _could_call(c) and c.five and c.empties == 2),
    "not.spares_him": lambda c: (len(c.his), c.his_empties) == (1, 2) and c.kind != "steal",
    "not.he_calls": lambda c: c.he_calls > c.rival.he_calls,
    "not.he_calls.sure": lambda c: c.hint.rival_five >= 0.995 and c.kind != "steal",
    "not.he_calls.first": lambda c: c.five,
    "not.he_calls.stolen": _steal,
    "not.steal_spent": lambda c: c.kind == "steal",
    "not.he_makes": lambda c: c.kind != "call",
    "not.his_five_card": lambda c: c.kind != "steal",
    "not.his_five_card.seen": lambda c: c.kind != "steal" and 5 in c.his,
    "not.small_five": lambda c: c.five and c.cards > 1,
    "not.no_outs": _no_outs,
    "not.no_outs.safe": _safe(_no_outs),
    "not.total": lambda c: not c.five,
    "not.total.safe": _safe(lambda c: not c.five),
    "not.over": _over,
    "not.over.safe": _safe(_over),
    "not.luck": _luck,
    "not.luck.safe": _safe(_luck),
    "not.bare.forfeit": lambda c: c.cards == 1 and c.empties == 2,
    "not.exposed.lone": _lone(lambda c: c.five and c.empties < 2),
    "not.bare": lambda c: c.cards == 1 and c.empties < 2,
    "not.bare.useful": lambda c: c.cards == 1,
    "not.exposed": lambda c: c.five and not c.at_once,
    "not.thin": lambda c: c.steals >= 0.1,
    "not.discard_spent": lambda c: c.kind == "discard" and can_make_five(c.kept),
    "not.not_ready": lambda c: not c.five,
    "not.no_bait": lambda c: c.steals < 0.3,
    "not.empty": lambda c: not c.cards and c.empties < 2,
    "not.five_card": lambda c: c.gave == 5 and 5 not in c.kept,
    "not.makings": _no_makings,
    "not.small": lambda c: c.gave <= 5,
    "not.fewer_builders": _no_makings,
    "not.feeds": lambda c: c.move.action.slot == 1 and c.took != c.gave,
    "not.same": lambda c: c.took == c.gave,
    "not.same.big": lambda c: min(c.took, c.gave) > 5,
    "not.big": lambda c: c.took > 5,
    "not.misfit": _no_makings,
    **dict.fromkeys(("not.leaves", "not.leaves.to_him", "not.leaves.makings"), _passes_up),
    "not.laid": lambda c: c.laid,
    "not.unlaid": lambda c: c.face_down and c.rival.laid,
    "not.long_odds": lambda c: c.blind and _no_makings(c),
    "not.guard": lambda c: c.foiled,
    "not.steal_big": _steal,
    "not.steal_refills": lambda c: _steal(c) and len(c.his) == 1 and c.his_empties < 2,
    "not.steal_shrinks": _steal,
    "not.needless": lambda c: _steal(c) and c.hint.rival_five < 0.1,
    "not.draw_big": lambda c: c.kind == "draw",
    "not.crowded": lambda c: c.cards > len(c.hand),
    "not.no_shed": lambda c: c.cards == len(c.hand),
    "not.keeps_big": lambda c: not c.five,
    "not.many": lambda c: c.cards > c.rival.cards,
    "not.nothing_new": lambda c: not c.blind and not c.took and _no_makings(c),
    "not.idle": lambda c: c.kind == "pass",
    "not.bars.replace": lambda c: c.kind == "replace",
    "not.bars.discard": lambda c: c.kind == "discard",
    "not.shows": lambda c: c.move.action.slot == 1,
    "not.still_seen": lambda c: not c.face_down and c.view.history,
    "not.use.gives_away": lambda c: c.effect == "swap_hands",
    "not.use.quick": lambda c: EXTRA_NAMED[c.move.action.extra].quick,
    "not.use": lambda c: not EXTRA_NAMED[c.move.action.extra].quick,
    **{
        f"not.unused.{effect}": lambda c, effect=effect: c.rival.effect == effect
        for effect in ("peek_centre", "peek_hand", "new_centre", "repeat")
    },
    "not.draw_last": lambda c: (c.kind, c.view.deck_size) == ("draw", 1),
    "not.nearness": lambda c: c.move.win_deal < c.other.win_deal,
    "not.ending.his_lone": lambda c: c.move.chances[HIS_LONE] > c.other.chances[HIS_LONE],
    "not.ending.lone": lambda c: c.move.chances[LONE] < c.other.chances[LONE],
    "not.ending": lambda c: c.move.win_deal < c.other.win_deal - 0.01,
    "not.ending.even": lambda c: c.move.win_deal > c.other.win_deal - 0.03,
}
CLAIMS = MERITS | FAULTS


def is_true(reason, case):
    """Return whether a reason's words and all of its facts are true of a case."""
    facts = (FACTS[name](case, reason.key, reason.facts) for name in reason.facts)
    return bool(CLAIMS[reason.key](case)) and all(facts)
