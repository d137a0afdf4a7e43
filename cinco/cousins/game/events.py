"""What happened, as one side saw it."""

from dataclasses import dataclass, replace

from cinco.cousins.engine import tape as tp
from cinco.cousins.engine.dice import FACES
from cinco.cousins.game.actions import Action, Kind
from cinco.cousins.game.cards import HOUSES, RESULTS, ZONES, House, Result, Zone
from cinco.cousins.game.rules import Rules

_WHAT = (
    *("dealt", "secret_roll", "round", "change", "passed", "committed", "chosen", "die", "cubes"),
    *("french", "exposed", "open_roll", "shifted", "spent", "compared", "won"),
)


@dataclass(frozen=True)
class Event:
    """`what` is "action" for a decision; docs/cousins.md lists the rest, and their fields."""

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


def noted(note: int, rules: Rules) -> Event:
    """One of the engine's notes."""
    what, side, a, b, c = note.to_bytes(5, "little")
    name, house = _WHAT[what], HOUSES[side]
    match what:
        case tp.ROUND:
            return Event(name, count=a)
        case tp.CHANGE:
            return Event(name, card=rules.deck.changes[a].id)
        case tp.DIE:
            return Event(name, house, dice=(a,), target=ZONES[b], success=bool(c))
        case tp.CUBES | tp.FRENCH_CUBE:
            return Event(name, house, source=ZONES[a], target=ZONES[b], count=c)
        case tp.SECRET_ROLL | tp.EXPOSED | tp.OPEN_ROLL | tp.SHIFTED:
            return Event(name, house, dice=FACES[a], success=bool(b))
        case tp.COMPARED:
            return Event(name, house, results=(RESULTS[a], RESULTS[b]))
    return Event(name, house, card=rules._ids[a])


def as_seen(event: Event, house: House) -> Event:
    """The event without what is secret from `house`."""
    if event.house is house:
        return event
    if event.what in ("dealt", "secret_roll"):
        return Event(event.what, event.house)
    if event.action and event.action.kind in (Kind.SWAP, Kind.COMMIT):
        return replace(event, action=Action(event.action.kind))
    return event
