"""The events of a game's history, as one side saw them."""

from dataclasses import dataclass, replace

from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.dice import FACES
from cinco.cousins.game.actions import Action, Kind
from cinco.cousins.game.cards import HOUSES, RESULTS, ZONES, House, Result, Zone
from cinco.cousins.game.rules import Rules

_EVENT_NAMES = {
    tp.DEALT: "dealt",
    tp.SECRET_ROLL: "secret_roll",
    tp.ROUND: "round",
    tp.CHANGE: "change",
    tp.PASSED: "passed",
    tp.COMMITTED: "committed",
    tp.CHOSEN: "chosen",
    tp.DIE: "die",
    tp.CUBES: "cubes",
    tp.FRENCH_CUBE: "french",
    tp.EXPOSED: "exposed",
    tp.OPEN_ROLL: "open_roll",
    tp.SHIFTED: "shifted",
    tp.SPENT: "spent",
    tp.COMPARED: "compared",
    tp.WON: "won",
}


@dataclass(frozen=True)
class Event:
    """One thing that happened in a game.

    `what` is "action" for a decision. docs/cousins.md lists the other values, and their fields.
    """

    what: str
    house: House | None = None
    action: Action | None = None
    card: str | None = None
    dice: tuple[int, ...] = ()
    source: Zone | None = None
    target: Zone | None = None
    count: int = 0
    success: bool = False  # a die hit, or a challenged claim was true
    results: tuple[Result, ...] = ()  # the attacker's and the defender's


def decode_note(note: int, rules: Rules) -> Event:
    """Turn one of the notes on the engine's tape into an event, secrets and all."""
    what, side, first, second, third = note.to_bytes(5, "little")
    name = _EVENT_NAMES[what]
    house = HOUSES[side]
    match what:
        case tp.ROUND:
            return Event(name, count=first)
        case tp.CHANGE:
            return Event(name, card=rules.deck.changes[first].id)
        case tp.DIE:
            return Event(name, house, dice=(first,), target=ZONES[second], success=bool(third))
        case tp.CUBES | tp.FRENCH_CUBE:
            return Event(name, house, source=ZONES[first], target=ZONES[second], count=third)
        case tp.SECRET_ROLL | tp.EXPOSED | tp.OPEN_ROLL | tp.SHIFTED:
            return Event(name, house, dice=FACES[first], success=bool(second))
        case tp.COMPARED:
            return Event(name, house, results=(RESULTS[first], RESULTS[second]))
    return Event(name, house, card=rules.card_ids[first])


def hide_secrets(event: Event, house: House) -> Event:
    """Return the event as `house` saw it, without the rival's hidden card or dice."""
    if event.house is house:
        return event
    if event.what in ("dealt", "secret_roll"):
        return Event(event.what, event.house)
    if event.action and event.action.kind in (Kind.SWAP, Kind.COMMIT):
        return replace(event, action=Action(event.action.kind))
    return event
