"""What each reason's sentence claims, checked against the deal in plain Python.

A claim is given the facts in its sentence and a `Case`. It shares no code with `reasons.py`.
"""

from collections import Counter
from itertools import combinations

from cinco import Card, Suit
from cinco.engine.modes.catalogue import EXTRA_NAMED

LONE, HIS_LONE = 6, 0  # in `chances`


def can_make_five(ranks):
    return any(sum(some) == 5 for n in range(1, 6) for some in combinations(ranks, n))


class Case:
    """One move of a hint, and the move that it is compared with."""

    def __init__(self, deal, hint, move, other):
        self.deal, self.hint, self.view = deal, hint, hint.view
        self.move, self.other = move, other
        view, action = hint.view, move.action
        self.kind, self.gave = action.kind, action.card and action.card.rank
        took = action.take or (None if action.slot is None else view.centre[action.slot])
        self.took = took and took.rank
        self.hand = [card.rank for card in view.hand]
        self.kept = [c.rank for c in (*view.hand, took) if c and c != action.card]
        self.blind = self.kind in ("draw", "steal", "replace") and not took
        self.cards = len(self.kept) + self.blind
        self.five = sum(self.kept) == 5 and not self.blind
        self.face_down = self.kind == "replace" and action.slot != 1
        self.his = deal.hands[1 - view.seat]
        self.he_stole = view.last_actions[1 - view.seat] == "steal"
        self.empties, self.his_empties = view.empties[view.seat], view.empties[1 - view.seat]
        self.plain = view.rules.mode == "traditional"
        self.starts = view.seat == view.starter

    def counts(self, facts, name, wanted):
        """That so many unseen cards are `wanted`. Any of his that were shown may be left out."""
        view = self.view
        rest = {Card(r, s) for r in range(1, 13) for s in Suit} - {
            *view.hand,
            *view.discards,
            *view.centre,
        }
        known = len(rest) - facts["unseen"]
        moved = {
            card
            for e in view.history
            for card in (e.gave, e.got, e.face_up, *e.saw, *sum(e.swapped or (), ()))
        }
        shown = [wanted(card.rank) for card in set(self.his) & moved]
        left_out = sum(wanted(card.rank) for card in rest) - facts[name]
        return (
            facts[name] > 0
            and 0 <= left_out <= shown.count(True)
            and 0 <= known - left_out <= shown.count(False)
        )

    def outs(self, facts):
        return self.blind and self.counts(facts, "outs", lambda rank: sum(self.kept) + rank == 5)

    def builders(self, facts):
        fits = lambda rank: can_make_five([*self.kept, rank])  # noqa: E731
        return not can_make_five(self.kept) and self.counts(facts, "builders", fits)

    def holds(self, makings, ranks=None):
        return sum(makings) == 5 and Counter(makings) <= Counter(
            self.kept if ranks is None else ranks
        )

    def effect(self):
        return EXTRA_NAMED[self.move.action.extra or self.view.choosing].effect

    def says(self, percent):
        return abs(percent - 100 * self.hint.rival_five) <= 1


def near(percent, chance):
    return round(abs(percent - 100 * chance), 6) <= 5


def exactly(percent, chance):
    return percent == round(100 * chance)


def _steals(c, f, move=None):
    return near(f["steals"], (move or c.move).reply.get("steal", 0))


def _exposed(c, f):
    spoiled = c.move.reply.get("steal", 0) + c.move.reply.get("call", 0)
    return (
        c.five
        and not c.he_stole
        and (not c.plain or c.view.deck_size == 1 or abs(f["calls"] - 100 * (1 - spoiled)) <= 13)
    )


def _ending(c, f):
    return exactly(f["wins"], c.move.win_deal) and exactly(f["other"], c.other.win_deal)


def _lone(c, f, result):
    return exactly(f["lone"], c.move.chances[result]) and exactly(
        f["other"], c.other.chances[result]
    )


def _one_discard_away(c, f):
    return c.holds(f["makings"]) and c.cards == len(f["makings"]) + 1 and c.kind != "discard"


def _chance_of(c, wanted):
    return sum(chance for ranks, chance in c.hint.rival_hands if wanted(ranks))


def _stolen_five(c, f):
    each = (
        chance * ranks.count(5 - sum(c.hand)) / len(ranks) for ranks, chance in c.hint.rival_hands
    )
    return c.kind == "steal" and abs(f["five"] - 100 * sum(each)) <= 15


CLAIMS = {
    "call.lone": lambda c, f: c.kind == "call" and c.hand == [5],
    "call.sum": lambda c, f: c.kind == "call" and sum(c.hand) == 5 and len(c.hand) > 1,
    "refill": lambda c, f: not c.hand,
    "draw.last": lambda c, f: (
        (c.kind, c.view.deck_size) == ("draw", 1) and exactly(f["wins"], c.move.win_deal)
    ),
    "five.held": lambda c, f: sum(c.hand) == 5 and c.kept == c.hand,
    "five.at_once": lambda c, f: c.five and c.view.rules.call == "at_once",
    "five.at_once.lone": lambda c, f: c.five and c.kept == [5] and c.view.rules.call == "at_once",
    "five.refill": lambda c, f: c.five and not c.his,
    "five.refill.lone": lambda c, f: c.five and c.kept == [5] and not c.his,
    "five.safe": lambda c, f: c.five and c.he_stole and "steal" not in c.move.reply,
    "five.safe.lone": lambda c, f: (
        c.five and c.kept == [5] and c.he_stole and "steal" not in c.move.reply
    ),
    "five.safe.extras": lambda c, f: c.five and c.he_stole and c.view.rival_extras,
    "five.guarded": lambda c, f: c.five and c.view.guards[c.view.seat],
    "five.forcing": lambda c, f: c.five and _steals(c, f) and f["steals"] > 50,
    "five.exposed": _exposed,
    "five.exposed.lone": lambda c, f: c.kept == [5] and _exposed(c, f),
    "steal.forfeit": lambda c, f: (c.kind, len(c.his), c.his_empties) == ("steal", 1, 2),
    "steal.guard": lambda c, f: c.kind == "steal" and c.view.guards[1 - c.view.seat],
    "steal.sure": lambda c, f: c.kind == "steal" and c.hint.rival_five > 0.995,
    "steal.break": lambda c, f: c.kind == "steal" and c.says(f["percent"]),
    "steal.five": _stolen_five,
    "steal.early": lambda c, f: c.kind == "steal" and f["makes"] >= 10,
    "steal.five_card": lambda c, f: (
        c.kind == "steal" and near(f["holds"], _chance_of(c, lambda ranks: 5 in ranks))
    ),
    "steal.last": lambda c, f: (
        (c.kind, len(c.his), f["empties"]) == ("steal", 1, c.his_empties + 1)
    ),
    "steal.known": lambda c, f: (
        f["rank"] in [card.rank for card in c.his]
        and can_make_five([*c.hand, f["rank"]])
        and not can_make_five(c.hand)
    ),
    "outs": lambda c, f: c.outs(f) and sum(c.kept) + f["rank"] == 5,
    "outs.lone": lambda c, f: c.outs(f) and not c.kept,
    "outs.safe": lambda c, f: c.outs(f) and c.he_stole,
    "outs.lone.safe": lambda c, f: c.outs(f) and c.he_stole and not c.kept,
    "replace.laid": lambda c, f: (
        c.face_down
        and not c.starts
        and sum(c.kept) < 5
        and any(e.seat != c.view.seat and e.slot == c.move.action.slot for e in c.view.history[-4:])
    ),
    "bait": lambda c, f: _steals(c, f) and not c.he_stole,
    "bait.junk": lambda c, f: (
        c.kept == [f["junk"]] and f["junk"] > 5 and c.empties < 2 and _steals(c, f)
    ),
    "wait": lambda c, f: (
        _one_discard_away(c, f)
        and _steals(c, f, c.other)
        and Case(c.deal, c.hint, c.other, c.move).five
    ),
    "ready": _one_discard_away,
    "take.five": lambda c, f: c.took == 5,
    "take.makings": lambda c, f: (
        c.took == f["took"] in f["makings"] and c.holds(f["makings"]) and not can_make_five(c.hand)
    ),
    "take.small": lambda c, f: c.took == f["took"] < 5 < f["gave"] == c.gave and c.builders(f),
    "fish": lambda c, f: c.face_down and c.builders(f) and not can_make_five(c.hand),
    "fish.big": lambda c, f: c.face_down and c.gave == f["gave"] > 5 and c.builders(f),
    "fish.draw": lambda c, f: c.kind == "draw" and c.builders(f),
    "shed.spare": lambda c, f: (
        c.holds(f["makings"]) and 0 < f["count"] == c.cards - len(f["makings"])
    ),
    "shed.to_one": lambda c, f: c.cards == 1 and c.counts(f, "outs", lambda rank: rank == 5),
    "shed.big": lambda c, f: (
        c.gave == f["gave"] > 5
        and any(
            c.counts(f, "outs", lambda rank, out=out: sum(c.kept) - out + rank == 5)
            for out in c.kept
        )
    ),
    "shed.big.far": lambda c, f: c.kind == "discard" and c.gave == f["gave"] > 5,
    "discard.empty": lambda c, f: c.hand == [f["gave"]] and not c.cards and c.empties < 2,
    "shield": lambda c, f: c.holds(f["makings"]) and f["cards"] == c.cards == len(c.hand) + 1,
    "shield.last": lambda c, f: (c.kind, c.cards) == ("draw", 2),
    "keep_steal": lambda c, f: c.other.action.kind == "steal" != c.kind and c.hint.rival_five < 0.3,
    "deny": lambda c, f: (
        c.starts and c.took == f["face_up"] and f["takes"] <= 100 * c.other.reply["replace"] + 5
    ),
    "quiet": lambda c, f: (
        _steals(c, f, c.other) and c.move.reply.get("steal", 0) < c.other.reply["steal"]
    ),
    "hide": lambda c, f: c.face_down,
    "hide.seen": lambda c, f: c.face_down and f["rank"] in c.hand and c.view.history,
    "ending.lone": lambda c, f: _lone(c, f, LONE) and f["lone"] > f["other"],
    "ending.his_lone": lambda c, f: _lone(c, f, HIS_LONE) and f["lone"] < f["other"],
    "nearness": lambda c, f: (
        (f["count"], f["left"]) == (c.view.deck_size, sum(c.kept)) and not c.blind
    ),
    "pass.makings": lambda c, f: c.kind == "pass" and c.holds(f["makings"]),
    "ending": lambda c, f: _ending(c, f) and f["wins"] > f["other"],
    "ending.even": _ending,
    "not.forfeit": lambda c, f: not c.cards and c.empties == 2,
    "not.empty": lambda c, f: not c.cards and f["empties"] == c.empties + 1 < 3,
    "not.exposed": lambda c, f: c.five and _steals(c, f),
    "not.five_card": lambda c, f: c.gave == 5 and 5 not in c.kept,
    "not.makings": lambda c, f: c.holds(f["makings"], c.hand) and not can_make_five(c.kept),
    "not.small": lambda c, f: c.gave == f["gave"] <= 5 < f["big"] and f["big"] in c.kept,
    "not.big": lambda c, f: c.took == f["took"] > 5,
    "not.feeds": lambda c, f: (
        c.starts
        and (c.move.action.slot, c.gave) == (1, f["gave"])
        and f["takes"] <= 100 * c.move.reply["replace"] + 5
    ),
    "not.needless": lambda c, f: c.kind == "steal" and c.says(f["percent"]) and f["percent"] <= 10,
    "not.crowded": lambda c, f: c.cards == f["cards"] > 3,
    "not.bare": lambda c, f: c.cards == 1 and _steals(c, f),
    **{
        f"use.{effect}": lambda c, f, effect=effect: (
            c.effect() == effect
            and c.says(f["percent"])
            and (f["total"], f["face_up"]) == (sum(c.hand), c.view.face_up.rank)
        )
        for effect in {extra.effect for extra in EXTRA_NAMED.values()} - {"nothing"}
    },
    "choose.keep": lambda c, f: c.kept == c.hand,
    "choose.trade": lambda c, f: (
        c.effect() == "trade" and (f["gave"], f["rival_cards"]) == (c.gave, len(c.his))
    ),
    "choose.five": lambda c, f: c.five,
    "choose.makings": lambda c, f: c.holds(f["makings"]),
    "choose.shed": lambda c, f: c.gave == f["gave"] > 5,
    "choose.give": lambda c, f: c.gave == f["gave"],
}
