"""Why one move is better than another: the difference between the two that is worth the most.

Each function here offers reasons that are true of the position. A reason's weight is a rough
count, in points, of how much of the gap between the moves it explains. The heaviest is told.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from cinco.engine.config import FORFEIT_POINTS, GOAL
from cinco.engine.modes.catalogue import EXTRA_NAMED
from cinco.engine.state import FACE_UP
from cinco.game.actions import Action, Kind
from cinco.game.cards import Card, cards_in, deck_with
from cinco.game.rules import CallRule
from cinco.game.view import View
from cinco.strategy.features.hands import makings_in
from cinco.strategy.features.memory import recall
from cinco.strategy.search.outlook import Outlook

_DECISIVE = 100.0  # the weight of a reason that needs no comparison
_WORTH_TELLING, _MOSTLY = 0.1, 0.6  # chances
_LIKELY_FIVE = 0.3  # with this chance that he holds 5, no reason speaks of saving the steal
_LOW_DECK = 3
_BREAKERS = ("repeat", "swap_hands", "trade")  # the effects that can break a safe 5


class Motive(StrEnum):
    """The theme of a reason."""

    CALL = "call"
    SAFE_FIVE = "safe_five"  # make 5 when he cannot break it, and not before
    OPEN_FIVE = "open_five"  # make 5 although he may
    LONE_FIVE = "lone_five"
    BREAK = "break"
    KEEP_STEAL = "keep_steal"
    BAIT = "bait"
    OUTS = "outs"
    BUILD = "build"  # get or keep the makings of a 5
    SHED = "shed"
    SHIELD = "shield"
    DENY = "deny"
    HIDE = "hide"
    RACE = "race"  # to empty hands
    NEARNESS = "nearness"
    EXTRA = "extra"
    ODDS = "odds"  # nothing stands out but how the deal ends


class Reason(NamedTuple):
    weight: float
    motive: Motive
    key: str  # in the `hints` catalogue
    facts: dict[str, int | tuple[int, ...]]  # a tuple is ranks that are added up


class Scene:
    """What the reasons for all of a view's moves have in common."""

    def __init__(self, view: View, rival_five: float, his_five_card: float) -> None:
        memory, rival = recall(view), 1 - view.seat
        self.view, self.rival_five, self.his_five_card = view, rival_five, his_five_card
        self.shown, self.my_shown = cards_in(memory.their_shown), cards_in(memory.my_shown)
        seen = {*view.hand, *view.discards, *view.centre, *self.shown}
        self.unseen = [card.rank for card in deck_with(view.rules.deck) if card not in seen]
        self.laid_slot = memory.laid_slot
        self.makings = makings_in(card.rank for card in view.hand)
        self.at_once = view.rules.call is CallRule.AT_ONCE
        self.rules, self.steal_spent = view.rules, view.barred_kinds[rival] is Kind.STEAL
        others = (view.rules.sum_five, view.rules.approximation, FORFEIT_POINTS)
        self.lone_bonus = view.rules.lone_five - max(others)  # only above 0 is it worth playing for
        self.last_empty = view.rules.forfeit_empties - 1  # with so many, the next loses
        self.may_break_anyway = any(
            extra is None or EXTRA_NAMED[extra].effect in _BREAKERS for extra in view.rival_extras
        )


@dataclass(frozen=True)
class Move:
    """An action, with what it does to the hand and what comes of it."""

    scene: Scene
    action: Action
    chances: tuple[float, ...]  # of each result
    look: Callable[[Action], Outlook]

    @property
    def kind(self) -> Kind:
        return self.action.kind

    @property
    def outlook(self) -> Outlook:
        return self.look(self.action)

    @property
    def gave(self) -> int:
        return self.action.card.rank if self.action.card else 0

    @cached_property
    def took(self) -> Card | None:
        """A card that the mover could see before taking it."""
        slot = self.action.slot
        return self.action.take if slot is None else self.scene.view.centre[slot]

    @property
    def blind(self) -> bool:
        """It takes a card unseen."""
        return self.kind in (Kind.DRAW, Kind.STEAL, Kind.REPLACE) and not self.took

    @cached_property
    def kept(self) -> list[int]:
        """The ranks that are sure to be in the hand afterwards."""
        cards = [*self.scene.view.hand, self.took]
        return [card.rank for card in cards if card and card != self.action.card]

    @property
    def cards(self) -> int:
        return len(self.kept) + self.blind

    @cached_property
    def makings(self) -> tuple[int, ...]:
        return makings_in(self.kept)

    @property
    def makes_five(self) -> bool:
        return sum(self.kept) == GOAL and not self.blind

    @property
    def from_the_unseen(self) -> bool:
        """Any unseen card may come, as far as the mover can count."""
        laid = self.action.slot == self.scene.laid_slot
        return self.blind and self.kind is not Kind.STEAL and not laid

    @cached_property
    def builders(self) -> int:
        """How many unseen cards would give it the makings of a 5."""
        ranks = [rank for rank in range(1, GOAL + 1) if makings_in([*self.kept, rank])]
        return sum(rank in ranks for rank in self.scene.unseen)

    @property
    def builds(self) -> float:
        """The chance of holding the makings afterwards."""
        return 1.0 if self.makings else self.blind * self.builders / len(self.scene.unseen)

    @property
    def calling(self) -> float:
        """The points that it expects from a call at the next chance."""
        rules = self.scene.rules
        return self.outlook.calls * (rules.lone_five if self.cards == 1 else rules.sum_five)

    def reply(self, kind: Kind) -> float:
        return self.outlook.reply.get(kind, 0.0)

    def chance(self, points: int) -> float:
        return self.chances[self.scene.rules.scoring.results.index(points)]

    @property
    def wins(self) -> float:
        return sum(self.chance(points) for points in self.scene.rules.scoring.results if points > 0)


def reason_for(move: Move, other: Move) -> Reason:
    """What speaks most for a move against another."""
    if reason := next(_decisive(move), None):
        return reason
    finders = (_steal, _next_turn, _hand, _defence, _ending)
    reasons = (reason for find in finders for reason in find(move, other))
    return max(reasons, key=lambda reason: reason.weight)


def reason_against(move: Move, better: Move) -> Reason:
    """A drawback of the move, whose key begins with "not."; or else the better move's merit."""
    merit = reason_for(better, move)
    if better.makes_five and better.kind is not Kind.CALL:  # a grave drawback teaches more
        merit = merit._replace(weight=1.0)
    return max([merit, *_drawbacks(move, better)], key=lambda reason: reason.weight)


def _reason(weight: float, motive: Motive, key: str, **facts: int | tuple[int, ...]) -> Reason:
    return Reason(weight, motive, key, facts)


def _about(chance: float) -> int:
    """In hundredths, to the nearest 5, and never quite sure."""
    return min(max(5 * round(20 * chance), 5), 95)


def _decisive(m: Move) -> Iterator[Reason]:
    """Only the first counts."""
    scene, view, rival = m.scene, m.scene.view, 1 - m.scene.view.seat
    if m.kind is Kind.CALL:
        yield _reason(_DECISIVE, Motive.CALL, "call.lone" if m.cards == 1 else "call.sum")
    if m.kind is Kind.REFILL:
        yield _reason(_DECISIVE, Motive.RACE, "refill")
    if m.kind in (Kind.USE, Kind.CHOOSE):
        yield _with_an_extra(m)
    if m.kind is Kind.STEAL and view.guards[rival]:
        yield _reason(_DECISIVE, Motive.EXTRA, "steal.guard")
    if m.kind is Kind.STEAL and (view.rival_cards, view.empties[rival]) == (1, scene.last_empty):
        yield _reason(_DECISIVE, Motive.RACE, "steal.forfeit")
    if m.kind is Kind.DRAW and view.deck_size == 1:
        yield _reason(_DECISIVE, Motive.NEARNESS, "draw.last", wins=round(100 * m.wins))
    if not m.makes_five:
        return
    if m.kind in (Kind.DONE, Kind.PASS):
        yield _reason(_DECISIVE, Motive.LONE_FIVE, "five.held")
    lone, safe = ".lone" * (m.cards == 1), Motive.SAFE_FIVE
    if scene.at_once:
        yield _reason(_DECISIVE, safe, f"five.at_once{lone}")
    if view.rival_cards == 0:
        yield _reason(_DECISIVE, safe, f"five.refill{lone}")
    if scene.steal_spent:
        yield _reason(
            _DECISIVE, safe, "five.safe" + (".extras" if scene.may_break_anyway else lone)
        )
    if view.guards[view.seat]:
        yield _reason(_DECISIVE, safe, "five.guarded")
    if m.reply(Kind.STEAL) >= _MOSTLY and scene.rules.no_repeat and not scene.may_break_anyway:
        yield _reason(_DECISIVE, Motive.BAIT, "five.forcing", steals=_about(m.reply(Kind.STEAL)))
    yield _reason(_DECISIVE, Motive.OPEN_FIVE, f"five.exposed{lone}", calls=_about(m.outlook.calls))


def _with_an_extra(m: Move) -> Reason:
    view = m.scene.view
    if m.action.extra:
        key = f"use.{EXTRA_NAMED[m.action.extra].effect}"
    elif not m.gave:
        key = "choose.keep"
    elif EXTRA_NAMED[view.choosing or ""].effect == "trade":
        key = "choose.trade"
    elif m.makes_five:
        key = "choose.five"
    elif m.makings and m.makings != m.scene.makings:
        key = "choose.makings"
    else:
        key = "choose.shed" if m.gave > GOAL else "choose.give"
    return _reason(
        _DECISIVE, Motive.EXTRA, key, percent=round(100 * m.scene.rival_five), gave=m.gave,
        face_up=view.face_up.rank, total=sum(card.rank for card in view.hand),
        rival_cards=view.rival_cards, makings=m.makings,
    )  # fmt: skip


def _steal(m: Move, other: Move) -> Iterator[Reason]:
    if m.kind is not Kind.STEAL:
        return
    scene, mine, its = m.scene, m.outlook, other.outlook
    if scene.rival_five >= _WORTH_TELLING:
        key = "steal.sure" if scene.rival_five > 0.995 else "steal.break"
        percent = min(round(100 * scene.rival_five), 99)
        swing = 2 * scene.rules.sum_five  # between his calling and yours
        yield _reason(swing * other.reply(Kind.CALL), Motive.BREAK, key, percent=percent)
    if mine.five >= _WORTH_TELLING:
        yield _reason(m.calling - other.calling, Motive.OUTS, "steal.five", five=_about(mine.five))
    if its.he_makes - mine.he_makes >= _WORTH_TELLING:
        weight = scene.rules.sum_five * (its.he_makes - mine.he_makes)
        yield _reason(weight, Motive.DENY, "steal.early", makes=_about(its.he_makes))
    if scene.his_five_card >= 2 * _WORTH_TELLING:
        weight = scene.his_five_card / scene.view.rival_cards
        yield _reason(weight, Motive.DENY, "steal.five_card", holds=_about(scene.his_five_card))
    if scene.view.rival_cards == 1:
        yield _reason(0.3, Motive.RACE, "steal.last", empties=1 + _empties(scene.view, rivals=True))
    helpful = [card.rank for card in scene.shown if makings_in([*m.kept, card.rank])]
    if helpful and not scene.makings:
        weight = 0.8 * len(helpful) / scene.view.rival_cards
        yield _reason(weight, Motive.BUILD, "steal.known", rank=helpful[-1])


def _next_turn(m: Move, other: Move) -> Iterator[Reason]:
    """Making 5 by luck now, or for certain next turn."""
    scene, mine, its = m.scene, m.outlook, other.outlook
    outs, gain = scene.unseen.count(GOAL - sum(m.kept)), m.calling - other.calling
    if m.from_the_unseen and outs:
        safe = scene.steal_spent and not (scene.may_break_anyway or scene.at_once)
        key = "outs" + ".lone" * (m.cards == 1) + ".safe" * safe
        yield _reason(
            gain, Motive.OUTS, key, outs=outs, unseen=len(scene.unseen), rank=GOAL - sum(m.kept)
        )
    if m.blind and m.action.slot == scene.laid_slot and mine.five >= _WORTH_TELLING / 2:
        yield _reason(gain, Motive.OUTS, "replace.laid", five=_about(mine.five))
    if (
        mine.safe_next >= max(_WORTH_TELLING, m.reply(Kind.STEAL) / 4)
        and not scene.may_break_anyway
    ):
        weight, steals = (
            scene.rules.sum_five * (mine.safe_next - its.safe_next),
            m.reply(Kind.STEAL),
        )
        after = _about(mine.safe_next / steals)
        yield _reason(weight, Motive.BAIT, "bait", steals=_about(steals), after=after)
    junk = m.kept[0] if m.cards == len(m.kept) == 1 and m.kept[0] > GOAL else 0
    may_refill = _empties(scene.view) < scene.last_empty and not scene.view.guards[scene.view.seat]
    if junk and may_refill and m.reply(Kind.STEAL) >= 3 * _WORTH_TELLING:
        yield _reason(0.2, Motive.BAIT, "bait.junk", junk=junk, steals=_about(m.reply(Kind.STEAL)))
    one_to_shed = m.makings and len(m.kept) + m.blind == len(m.makings) + 1
    if one_to_shed and m.kind is not Kind.DISCARD and not scene.at_once:
        if other.makes_five and other.reply(Kind.STEAL) >= _WORTH_TELLING:
            weight, steals = 1.5 * other.reply(Kind.STEAL), _about(other.reply(Kind.STEAL))
            yield _reason(weight, Motive.SAFE_FIVE, "wait", steals=steals, makings=m.makings)
        elif m.makings == scene.makings:
            yield _reason(0.12, Motive.SAFE_FIVE, "ready", makings=m.makings)


def _hand(m: Move, other: Move) -> Iterator[Reason]:
    """Getting the makings of a 5, and getting rid of the rest."""
    scene, built = m.scene, 0.9 * (m.builds - other.builds)
    if m.took and m.took.rank == GOAL and scene.makings != (GOAL,) and scene.lone_bonus > 0:
        yield _reason(1.0, Motive.LONE_FIVE, "take.five")
    elif m.took and m.makings and not scene.makings:
        yield _reason(
            max(built, 0.3), Motive.BUILD, "take.makings", took=m.took.rank, makings=m.makings
        )
    elif m.took and m.took.rank < GOAL < m.gave and not m.makings:
        facts = {"took": m.took.rank, "gave": m.gave, "unseen": len(scene.unseen)}
        yield _reason(0.15, Motive.BUILD, "take.small", builders=m.builders, **facts)
    if m.from_the_unseen and m.builders and not scene.makings:
        key = "fish.draw" if m.kind is Kind.DRAW else "fish.big" if m.gave > GOAL else "fish"
        facts = {"builders": m.builders, "unseen": len(scene.unseen), "gave": m.gave}
        yield _reason(max(built, 0.04), Motive.BUILD, key, **facts)
    spares = len(m.kept) - len(m.makings)
    if m.kind is Kind.DISCARD and m.makings:
        weight = 0.1 + 0.1 * (other.cards > m.cards)
        yield _reason(weight, Motive.SHED, "shed.spare", makings=m.makings, count=spares)
    elif m.kind is Kind.DISCARD and len(m.kept) == 1:
        facts = {"outs": scene.unseen.count(GOAL), "unseen": len(scene.unseen)}
        if facts["outs"]:
            yield _reason(0.1, Motive.SHED, "shed.to_one", **facts)
    elif m.kind is Kind.DISCARD and m.kept and m.gave > GOAL:
        weight = 0.05 + 0.05 * (other.cards - m.cards)
        outs = max(scene.unseen.count(GOAL - sum(m.kept) + rank) for rank in m.kept)
        key = "shed.big" if outs else "shed.big.far"
        yield _reason(weight, Motive.SHED, key, gave=m.gave, outs=outs, unseen=len(scene.unseen))
    if not m.cards and _empties(scene.view) < scene.last_empty and scene.view.deck_size > 2:
        yield _reason(0.3, Motive.RACE, "discard.empty", gave=m.gave)
    if m.kind is Kind.DRAW and scene.makings and other.cards < m.cards:
        weight = (
            2 * other.reply(Kind.STEAL) * len(m.makings) * (1 / max(other.cards, 1) - 1 / m.cards)
        )
        yield _reason(max(weight, 0.05), Motive.SHIELD, "shield", makings=m.makings, cards=m.cards)
    elif m.kind is Kind.DRAW and m.cards == 2:
        yield _reason(0.08, Motive.SHIELD, "shield.last")


def _defence(m: Move, other: Move) -> Iterator[Reason]:
    scene, view, mine, its = m.scene, m.scene.view, m.outlook, other.outlook
    may_repeat = any(EXTRA_NAMED[extra].effect == "repeat" for extra in view.extras)
    spends = other.kind is Kind.STEAL and m.kind is not Kind.STEAL and not may_repeat
    if spends and scene.rival_five < _LIKELY_FIVE and its.he_makes_safe >= _WORTH_TELLING / 2:
        weight = scene.rules.sum_five * its.he_makes_safe
        yield _reason(weight, Motive.KEEP_STEAL, "keep_steal", makes=_about(its.he_makes_safe))
    leaves_it = other.action.slot != FACE_UP
    if m.action.slot == FACE_UP and leaves_it and its.takes_face_up >= 2 * _WORTH_TELLING:
        weight = 0.5 * its.takes_face_up + scene.rules.sum_five * (its.he_makes - mine.he_makes)
        facts = {"face_up": view.face_up.rank, "takes": _about(its.takes_face_up)}
        yield _reason(weight, Motive.DENY, "deny", **facts)
    quieter = other.reply(Kind.STEAL) - m.reply(Kind.STEAL)
    if quieter >= 2 * _WORTH_TELLING and m.reply(Kind.STEAL) < 0.5:
        yield _reason(0.25 * quieter, Motive.HIDE, "quiet", steals=_about(other.reply(Kind.STEAL)))
    if m.kind is Kind.REPLACE and m.action.slot != FACE_UP:
        seen = [card.rank for card in scene.my_shown if card in view.hand]
        if seen and not (other.kind is Kind.REPLACE and other.action.slot != FACE_UP):
            yield _reason(0.1, Motive.HIDE, "hide.seen", rank=min(seen))
        elif other.kind is Kind.DISCARD or other.action.slot == FACE_UP:
            yield _reason(0.03, Motive.HIDE, "hide")


def _ending(m: Move, other: Move) -> Iterator[Reason]:
    """How the deal ends. The last of these is always offered."""
    view, points, bonus = m.scene.view, m.scene.rules.lone_five, m.scene.lone_bonus
    lone, its_lone = m.chance(points), other.chance(points)
    if bonus > 0 and lone - its_lone >= 0.03:
        facts = {"lone": round(100 * lone), "other": round(100 * its_lone)}
        yield _reason(0.5 * bonus * (lone - its_lone), Motive.LONE_FIVE, "ending.lone", **facts)
    lost, its_lost = m.chance(-points), other.chance(-points)
    if bonus > 0 and its_lost - lost >= 0.03:
        facts = {"lone": round(100 * lost), "other": round(100 * its_lost)}
        yield _reason(0.5 * bonus * (its_lost - lost), Motive.DENY, "ending.his_lone", **facts)
    facts = {"wins": round(100 * m.wins), "other": round(100 * other.wins)}
    if view.deck_size <= _LOW_DECK and not m.blind:
        weight = 0.1 + 2 * (m.wins - other.wins)
        yield _reason(weight, Motive.NEARNESS, "nearness", count=view.deck_size, left=sum(m.kept))
    if m.kind is Kind.PASS and m.makings:
        yield _reason(0.05, Motive.BUILD, "pass.makings", makings=m.makings)
    yield _reason(
        0.01, Motive.ODDS, "ending" if facts["wins"] > facts["other"] else "ending.even", **facts
    )


def _drawbacks(m: Move, better: Move) -> Iterator[Reason]:
    scene, view, mine, its = m.scene, m.scene.view, m.outlook, better.outlook
    if m.kind in (Kind.USE, Kind.CHOOSE, Kind.CALL):
        return
    if not m.cards:
        empties = 1 + _empties(view)
        key, weight = (
            ("not.forfeit", 2 * _DECISIVE) if empties > scene.last_empty else ("not.empty", 0.2)
        )
        yield _reason(weight, Motive.RACE, key, empties=empties)
    if (
        m.makes_five
        and not better.makes_five
        and m.reply(Kind.STEAL) >= _WORTH_TELLING
        and not (scene.at_once or view.guards[view.seat])
    ):
        weight, steals = 1.6 * m.reply(Kind.STEAL), _about(m.reply(Kind.STEAL))
        yield _reason(weight, Motive.SAFE_FIVE, "not.exposed", steals=steals)
    if scene.makings == (GOAL,) != m.makings and better.makings == (GOAL,) and scene.lone_bonus > 0:
        yield _reason(1.2, Motive.LONE_FIVE, "not.five_card")
    elif scene.makings and better.makings and not m.makings:
        yield _reason(0.8, Motive.BUILD, "not.makings", makings=scene.makings)
    elif 0 < m.gave <= GOAL < better.gave:
        yield _reason(0.3, Motive.SHED, "not.small", gave=m.gave, big=better.gave)
    if m.took and m.took.rank > GOAL and view.deck_size > _LOW_DECK and better.took != m.took:
        yield _reason(0.25, Motive.BUILD, "not.big", took=m.took.rank)
    if m.action.slot == FACE_UP and mine.takes_face_up >= 2 * _WORTH_TELLING:
        weight = 0.5 * mine.takes_face_up + scene.rules.sum_five * (mine.he_makes - its.he_makes)
        yield _reason(
            weight, Motive.DENY, "not.feeds", gave=m.gave, takes=_about(mine.takes_face_up)
        )
    spends_it = m.kind is Kind.STEAL and scene.rules.no_repeat
    if spends_it and scene.rival_five < _WORTH_TELLING and not scene.at_once:
        percent = round(100 * scene.rival_five)
        yield _reason(0.12, Motive.KEEP_STEAL, "not.needless", percent=percent)
    if m.cards > max(better.cards, 3) and m.blind:
        yield _reason(0.04 * m.cards, Motive.SHED, "not.crowded", cards=m.cards)
    if (
        m.cards == 1 < better.cards
        and m.reply(Kind.STEAL) >= 2 * _WORTH_TELLING
        and not view.guards[view.seat]
    ):
        weight, steals = 0.6 * m.reply(Kind.STEAL), _about(m.reply(Kind.STEAL))
        yield _reason(weight, Motive.SHIELD, "not.bare", steals=steals)


def _empties(view: View, rivals: bool = False) -> int:
    return view.empties[view.seat ^ rivals]
