"""Why an action is good: the first fact, counted from the view, that speaks for it."""

from typing import NamedTuple

from cinco.core.texts import language_named, text
from cinco.engine.config import FORFEIT_EMPTIES, GOAL
from cinco.engine.modes.catalogue import EXTRA_NAMED
from cinco.engine.state import FACE_UP
from cinco.game.actions import Action, Kind
from cinco.game.cards import DECK, Card, cards_in
from cinco.game.rules import CallRule
from cinco.game.view import View
from cinco.strategy.memory import recall

_WORTH_FEARING = 0.15  # a chance that the rival holds 5
_LOW_DECK = 3
_BREAKERS = ("repeat", "swap_hands", "trade")  # the effects that can break a safe 5


class Reason(NamedTuple):
    key: str  # in the `hints` catalogue
    facts: dict[str, int]

    def told(self, language: str) -> str:
        return text("hints", language_named(language), self.key, **self.facts)


def reason_for(view: View, action: Action, rival_five: float) -> Reason:
    """The traditional reason, unless an extra changes it."""
    key, facts = _plain_reason(view, action, rival_five)
    peeked = view.centre[action.slot] if action.slot not in (None, FACE_UP) else None
    if took := action.take or peeked:
        facts |= {"took": took.rank, "left": facts["left"] + took.rank}
        key = "choose.five" if facts["left"] == GOAL else "choose.swap"
    elif action.extra:
        key = f"use.{EXTRA_NAMED[action.extra].effect}"
    elif view.choosing:
        key = _for_a_choice(view.choosing, action, facts["left"])
    elif action.kind is Kind.STEAL and view.guards[1 - view.seat]:
        key = "steal.guard"
    elif key.startswith("five.exposed") and view.guards[view.seat]:
        key = "five.guarded"
    elif key.startswith("five.safe") and any(map(_may_break_a_five, view.rival_extras)):
        key = "five.safe.extras"
    return Reason(key, facts)


def _for_a_choice(extra: str, action: Action, left: int) -> str:
    if action.card is None:
        return "choose.keep"
    if EXTRA_NAMED[extra].effect == "trade":
        return "choose.trade"
    return (
        "choose.five"
        if left == GOAL
        else f"discard.{'big' if action.card.rank > GOAL else 'small'}"
    )


def _may_break_a_five(extra: str | None) -> bool:
    return extra is None or EXTRA_NAMED[extra].effect in _BREAKERS


def _plain_reason(view: View, action: Action, rival_five: float) -> Reason:
    facts = _Facts(view, action)
    key = facts.ending() or facts.five_made() or facts.theft(rival_five) or facts.progress()
    return Reason(
        key,
        {
            "total": facts.total,
            "left": facts.left,
            "gave": action.card.rank if action.card else 0,
            "face_up": view.face_up.rank,
            "deck": view.deck_size,
            "percent": round(100 * rival_five),
            "outs": facts.outs(facts.unseen),
            "unseen": len(facts.unseen),
            "shown_outs": facts.outs(facts.shown),
            "rival_cards": view.rival_cards,
        },
    )


class _Facts:
    def __init__(self, view: View, action: Action) -> None:
        memory = recall(view)
        self.view, self.action, self.kind = view, action, action.kind
        self.shown = cards_in(memory.their_shown)
        seen = {*view.hand, *view.discards, view.face_up, *self.shown}
        self.unseen = tuple(card for card in DECK if card not in seen)
        self.takes_face_up = action.kind is Kind.REPLACE and action.slot == FACE_UP
        self.takes_laid = action.kind is Kind.REPLACE and action.slot == memory.laid_slot
        self.takes_unseen = action.kind in (Kind.DRAW, Kind.STEAL, Kind.REPLACE)
        self.takes_unseen &= not self.takes_face_up
        kept = [card for card in view.hand if card != action.card]
        self.kept = kept + [view.face_up] * self.takes_face_up
        self.total, self.left = _sum(view.hand), _sum(self.kept)
        self.rival_may_steal = view.last_actions[1 - view.seat] is not Kind.STEAL
        self.at_once = view.rules.call is CallRule.AT_ONCE

    def outs(self, cards: tuple[Card, ...]) -> int:
        """How many of these would bring the cards kept to 5."""
        return sum(self.left + card.rank == GOAL for card in cards)

    def ending(self) -> str | None:
        view = self.view
        if self.kind is Kind.CALL:
            return "call.lone" if len(view.hand) == 1 else "call.sum"
        if self.kind is Kind.REFILL:
            return "refill"
        if self.kind is Kind.STEAL and view.rival_cards == 1:
            last_chance = view.empties[1 - view.seat] == FORFEIT_EMPTIES - 1
            return "steal.forfeit" if last_chance else None
        return "draw.last" if self.kind is Kind.DRAW and view.deck_size == 1 else None

    def five_made(self) -> str | None:
        if self.total == GOAL and self.kind in (Kind.DONE, Kind.PASS):
            return "five.held"
        if self.left != GOAL or self.takes_unseen:
            return None
        lone = ".lone" if len(self.kept) == 1 else ""
        if self.at_once:
            return f"five.at_once{lone}"
        if self.view.rival_cards == 0:
            return f"five.refill{lone}"
        return f"five.exposed{lone}" if self.rival_may_steal else f"five.safe{lone}"

    def theft(self, rival_five: float) -> str | None:
        if self.kind is not Kind.STEAL:
            return None
        if rival_five >= _WORTH_FEARING:
            return "steal.sure" if rival_five > 0.995 else "steal.break"
        if self.outs(self.shown):
            return "steal.out"
        return "steal.last" if self.view.rival_cards == 1 else "steal.disturb"

    def progress(self) -> str:
        if self.takes_laid:
            return "replace.laid"
        if self.takes_unseen and self.outs(self.unseen):
            return "outs.lone" if not self.kept else "outs"
        if self._could_make_five() and self.rival_may_steal and not self.at_once:
            return "wait"
        if self.view.deck_size <= _LOW_DECK and not self.takes_unseen:
            return "approximation"
        if not self.kept and self.kind is Kind.DISCARD:
            return "discard.empty"
        if self.takes_face_up:
            return "replace.five" if self.view.face_up.rank == GOAL else "replace.face_up"
        if self.action.card:
            return f"{self.kind}.{'big' if self.action.card.rank > GOAL else 'small'}"
        if self.kind is Kind.DRAW:
            return "draw.spare"
        return "pass.steal" if Kind.STEAL in self._legal_kinds() else "pass"

    def _legal_kinds(self) -> set[Kind]:
        return {action.kind for action in self.view.legal_actions}

    def _could_make_five(self) -> bool:
        """By a discard or with the face-up card, so for certain."""
        kinds, ranks = self._legal_kinds(), {card.rank for card in self.view.hand}
        excess = self.total - GOAL
        by_discard = Kind.DISCARD in kinds and excess in ranks
        return by_discard or (Kind.REPLACE in kinds and excess + self.view.face_up.rank in ranks)


def _sum(cards: list[Card] | tuple[Card, ...]) -> int:
    return sum(card.rank for card in cards)
