"""Views and hints as the browser gets them. Nothing here can reach the game itself."""

from dataclasses import asdict

from cinco.core.documents import Json
from cinco.cousins.engine.dice import losses
from cinco.cousins.engine.state import STARTING_CUBES
from cinco.cousins.game.actions import Action
from cinco.cousins.game.cards import RESULTS, ZONES, Deck, House, Result
from cinco.cousins.game.events import Event
from cinco.cousins.game.view import Phase, View
from cinco.cousins.strategy.guide import Hint, hit_chance


def serialise_table(view: View) -> Json:
    """Return a view as JSON. The browser draws the board by playing its events over `start`."""
    rival = view.house.rival
    return {
        "house": view.house,
        "variant": view.rules.variant,
        "placing": view.rules.placing,
        "deck": serialise_deck(view.rules.deck),
        "start": dict(zip(ZONES, STARTING_CUBES, strict=True)),
        "events": list(map(_serialise_event, view.history)),
        "phase": view.phase,
        "mover": view.to_move,
        "options": [_serialise_option(view, action) for action in _offered_actions(view)],
        "effect": asdict(view.effect) if view.effect else None,
        "tries": view.tries,
        "points": {card.id: view.points(card.id) for card in view.rules.deck.cards},
        "gifts": [card for card in view.hand if view.offers_secondary(card, rival)],
        "known": view.rival_known,
        "outcome": view.outcome._asdict() if view.outcome else None,
    }


def serialise_deck(deck: Deck) -> Json:
    """Return each card of a deck as JSON, by its id."""
    kinds = {"battle": deck.battles, "event": deck.events, "change": deck.changes}
    serialised = {}
    for kind, cards in kinds.items():
        for card in cards:
            serialised[card.id] = {"kind": kind, **asdict(card)}
    return serialised


def serialise_hint(hint: Hint) -> Json:
    """Return a hint as JSON, with its options in order. The browser puts the star on the first."""
    options = [
        {
            "text": str(option.action),
            "chance": option.chance,
            "error": option.error,
            "mix": option.mix,
        }
        for option in hint.options
    ]
    return {"options": options, "bluff": hint.bluff, "samples": hint.options[0].samples}


def _serialise_event(event: Event) -> Json:
    fields = _without_blanks(vars(event))
    if event.action:
        fields["action"] = _without_blanks(vars(event.action))
    return fields


def _serialise_option(view: View, action: Action) -> Json:
    """Return a legal action as JSON, with the odds of any die, or the troops at stake."""
    option = {"text": str(action), **_without_blanks(vars(action))}
    hit = hit_chance(view, action)
    if hit is not None:
        option["hit"] = [hit.numerator, hit.denominator]
    if view.phase is Phase.DEFEND:
        option["swing"] = _swing(view, action.result)
    return option


def _offered_actions(view: View) -> list[Action]:
    """Return the legal actions, less a defender's repairs that spend the card and gain nothing."""
    if view.phase is not Phase.DEFEND:
        return list(view.legal_actions)
    return [
        action
        for action in view.legal_actions
        if action.result is None or _swing(view, action.result) > _swing(view, None)
    ]


def _swing(view: View, repaired: Result | None) -> int:
    """Return the troops that the attacker would lose, or minus those that the defender would.

    The defender's result is `repaired`, or with None that of the dice as they lie.
    """
    rolled = max(Result(view.dice.count(face), face) for face in view.dice)
    defence = RESULTS.index(repaired or rolled)
    attack = RESULTS.index(view.attack)
    lost = losses(attack, defence)
    troops = dict(zip(House, view.troops, strict=True))
    if defence > attack:
        return min(lost, troops[view.house.rival])
    return -min(lost, troops[view.house])


def _without_blanks(fields: Json) -> Json:
    """Return the fields that are not None, zero, false or empty."""
    return {name: value for name, value in fields.items() if value}
