"""The words for why an action is not legal."""

from cinco.core.checks import brief
from cinco.engine.modes.catalogue import EXTRA_NAMED
from cinco.engine.state import OFFERED
from cinco.game.actions import Action, IllegalAction, Kind
from cinco.game.view import View


def objection(view: View, action: object) -> IllegalAction:
    """Return the error that says why the mover may not make an action, for the caller to raise.

    `view` is the mover's. The action must not be one of its legal ones: a reason is always given.
    """
    if not isinstance(action, Action):
        return IllegalAction("Expected a cinco.Action, not {value}.", value=brief(action))
    if view.outcome:
        return IllegalAction("The deal is over.")
    if view.choosing:
        return _objection_while_choosing(view, action)
    kind = action.kind
    if view.sight.phase == OFFERED:
        return IllegalAction(
            "The action is made and leaves 5 in hand: only call or done may follow."
        )
    if not view.hand:
        return IllegalAction("An empty hand must refill.")
    if kind in (Kind.USE, Kind.CHOOSE):
        return _objection_to_extra(view, action.extra)
    if kind is Kind.REFILL:
        return IllegalAction("Only an empty hand refills.")
    if kind is Kind.DONE:
        return IllegalAction("Done only answers the offer to call, under the at_once rule.")
    if kind is Kind.CALL:
        return IllegalAction("The hand sums to {sum}; only 5 can be called.", sum=view.sight.total)
    if kind is view.barred_kinds[view.seat]:
        return IllegalAction(
            "A player may not repeat their last action, which was {kind}.", kind=kind
        )
    if kind is Kind.STEAL:
        return IllegalAction("The rival has no card to steal.")
    return IllegalAction("The {card} is not in the hand.", card=action.card)


def _objection_to_extra(view: View, name: str | None) -> IllegalAction:
    """Return the reason against using the named extra, or against a "choose" if `name` is None."""
    if not view.rules.has_extras:
        return IllegalAction("The traditional mode has no extras.")
    if name is None:
        return IllegalAction("No extra awaits a choice.")
    if name not in view.extras:
        return IllegalAction(
            "The player does not hold the {extra}, or has played it in this deal.", extra=name
        )
    extra = EXTRA_NAMED[name]
    if extra.counts_as and extra.counts_as == view.last_actions[view.seat]:
        return IllegalAction(
            "The {extra} counts as a {kind}, which was the last action.",
            extra=name,
            kind=extra.counts_as,
        )
    match extra.effect:
        case "swap_hands" if len(view.hand) > extra.count:
            return IllegalAction(
                "The {extra} needs a hand of {most} cards at most.", extra=name, most=extra.count
            )
        case "nothing":
            return IllegalAction("The guest has no special action.")
        case "repeat":
            return IllegalAction("There is no last action to repeat.")
        case "discard":
            return IllegalAction("It must leave a card in the hand.")
        case "search_deck" | "search_pile":
            return IllegalAction("The deck is too low.")
    return IllegalAction("The rival has no card.")


def _objection_while_choosing(view: View, action: Action) -> IllegalAction:
    """Return the reason against an action made while an extra awaits its choice of cards."""
    extra = view.choosing
    if action.kind is not Kind.CHOOSE:
        return IllegalAction("The {extra} is played, and awaits a choice of cards.", extra=extra)
    if action.card and action.card not in view.hand:
        return IllegalAction("The {card} is not in the hand.", card=action.card)
    if not view.offer:
        return IllegalAction(
            "The {extra} needs a card to give up, and offers none to take.", extra=extra
        )
    offer = ", ".join(map(str, view.offer))
    return IllegalAction("Give a card and take one of {offer}; or do neither.", offer=offer)
