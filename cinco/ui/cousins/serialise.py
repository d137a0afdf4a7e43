"""Views and hints as the browser gets them. Nothing here can reach the game itself."""

from dataclasses import asdict

from cinco.core.documents import Json
from cinco.cousins.engine.state import STARTING_CUBES
from cinco.cousins.game.actions import Action
from cinco.cousins.game.cards import ZONES, Deck
from cinco.cousins.game.events import Event
from cinco.cousins.game.view import View
from cinco.cousins.strategy.guide import Hint, hit_chance


def serialise_table(view: View) -> Json:
    """The browser draws the board by playing the events over the starting cubes."""
    rival = view.house.rival
    return {
        "house": view.house,
        "variant": view.rules.variant,
        "placing": view.rules.placing,
        "deck": serialise_deck(view.rules.deck),
        "start": dict(zip(ZONES, STARTING_CUBES, strict=True)),
        "events": list(map(_event, view.history)),
        "phase": view.phase,
        "mover": view.to_move,
        "options": [_option(view, action) for action in view.legal_actions],
        "effect": view.effect and asdict(view.effect),
        "tries": view.tries,
        "points": {card.id: view.points(card.id) for card in view.rules.deck.cards},
        "gifts": [card for card in view.hand if view.offers_secondary(card, rival)],
        "known": view.rival_known,
        "outcome": view.outcome and view.outcome._asdict(),
    }


def serialise_deck(deck: Deck) -> Json:
    kinds = {"battle": deck.battles, "event": deck.events, "change": deck.changes}
    return {card.id: {"kind": kind, **asdict(card)} for kind in kinds for card in kinds[kind]}


def serialise_hint(hint: Hint) -> Json:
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


def _event(event: Event) -> Json:
    return _filled(vars(event) | {"action": event.action and _filled(vars(event.action))})


def _option(view: View, action: Action) -> Json:
    hit = hit_chance(view, action)
    odds = {} if hit is None else {"hit": [hit.numerator, hit.denominator]}
    return {"text": str(action), **_filled(vars(action)), **odds}


def _filled(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}
