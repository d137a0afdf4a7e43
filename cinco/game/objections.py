"""Why an action is not legal, in words."""

from cinco.core.checks import brief
from cinco.engine.modes.catalogue import EXTRA_NAMED
from cinco.engine.state import OFFERED
from cinco.game.actions import Action, Kind
from cinco.game.view import View

_NEEDS = {
    "nothing": "The guest has no special action.",
    "repeat": "There is no last action to repeat.",
    "discard": "It must leave a card in the hand.",
    "search_deck": "The deck is too low.",
    "search_pile": "The deck is too low.",
}


def objection(view: View, action: object) -> str:
    """To something that is not among the legal actions of the mover's view."""
    if not isinstance(action, Action):
        return f"Expected a cinco.Action, not {brief(action)}."
    if view.outcome:
        return "The deal is over."
    if view.choosing:
        return _while_choosing(view, action)
    kind = action.kind
    if view._sight.phase == OFFERED:
        return "The action is made and leaves 5 in hand: only call or done may follow."
    if not view.hand:
        return "An empty hand must refill."
    if kind in (Kind.USE, Kind.CHOOSE):
        return _to_an_extra(view, action.extra)
    if kind is Kind.REFILL:
        return "Only an empty hand refills."
    if kind is Kind.DONE:
        return "Done only answers the offer to call, under the at_once rule."
    if kind is Kind.CALL:
        return f"The hand sums to {view._sight.total}; only 5 can be called."
    if kind is view.last_actions[view.seat]:
        return f"A player may not repeat their last action, which was {kind}."
    if kind is Kind.STEAL:
        return "The rival has no card to steal."
    return f"The {action.card} is not in the hand."


def _to_an_extra(view: View, name: str | None) -> str:
    if not view.rules._has_extras:
        return "The traditional mode has no extras."
    if name is None:
        return "No extra awaits a choice."
    if name not in view.extras:
        return f"The player does not hold the {name}, or has played it in this deal."
    extra = EXTRA_NAMED[name]
    if extra.counts_as and extra.counts_as == view.last_actions[view.seat]:
        return f"The {extra.name} counts as a {extra.counts_as}, which was the last action."
    if extra.effect == "swap_hands" and len(view.hand) > extra.count:
        return f"The {extra.name} needs a hand of {extra.count} cards at most."
    return _NEEDS.get(extra.effect, "The rival has no card.")


def _while_choosing(view: View, action: Action) -> str:
    if action.kind is not Kind.CHOOSE:
        return f"The {view.choosing} is played, and awaits a choice of cards."
    if action.card and action.card not in view.hand:
        return f"The {action.card} is not in the hand."
    if not view.offer:
        return f"The {view.choosing} needs a card to give up, and offers none to take."
    return f"Give a card and take one of {', '.join(map(str, view.offer))}; or do neither."
