"""The house rules of a deal, and how it can end."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from cinco.core.checks import brief, named
from cinco.core.errors import InputError
from cinco.engine.modes.catalogue import CHARACTERS


class CallRule(StrEnum):
    OWN_TURN = "own_turn"
    AT_ONCE = "at_once"


class Mode(StrEnum):
    TRADITIONAL = "traditional"
    STANDARD = "standard"  # each player has a quick card and a power card
    CHALLENGE = "challenge"  # each is a character with a special action


@dataclass(frozen=True, init=False)
class Rules:
    """`call`: a 5 is called as the next turn's action ("own_turn") or as it is made ("at_once").

    `characters` are those of seats 0 and 1 in the "challenge" mode. Else each deal draws two.
    """

    call: CallRule
    mode: Mode
    characters: tuple[str, str] | None

    def __init__(
        self,
        call: CallRule | str = CallRule.OWN_TURN,
        mode: Mode | str = Mode.TRADITIONAL,
        characters: Sequence[str] | None = None,
    ) -> None:
        call, mode = named("call rule", call, CallRule), named("mode", mode, Mode)
        if mode is not Mode.TRADITIONAL and call is not CallRule.OWN_TURN:
            raise InputError(
                "The {mode} mode is played with the own_turn call rule only.", mode=mode
            )
        if characters is not None:
            if mode is not Mode.CHALLENGE:
                raise InputError(
                    "Only the challenge mode has characters, not the {mode} one.", mode=mode
                )
            if not isinstance(characters, list | tuple) or len(characters) != 2:
                raise ValueError(
                    f"Give two characters, for seats 0 and 1, not {brief(characters)}."
                )
            characters = tuple(named("character", name, CHARACTERS) for name in characters)
        vars(self).update(call=call, mode=mode, characters=characters)

    @property
    def _has_extras(self) -> bool:
        return self.mode is not Mode.TRADITIONAL

    def __repr__(self) -> str:
        if not self._has_extras:
            return f"Rules(call='{self.call}')"
        characters = f", characters={self.characters}" if self.characters else ""
        return f"Rules(mode='{self.mode}'{characters})"


_DEFAULT = Rules()


def checked_rules(rules: object) -> Rules:
    """The default rules for None."""
    if rules is None:
        return _DEFAULT
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be a cinco.Rules, such as Rules(), not {brief(rules)}.")
    return rules


def traditional_rules(rules: object, what: str) -> Rules:
    """For `what` knows no other mode."""
    checked = checked_rules(rules)
    if checked.mode is not Mode.TRADITIONAL:
        raise ValueError(f"{what} is for the traditional mode only, not the {checked.mode} one.")
    return checked


class Ending(StrEnum):
    LONE_FIVE = "lone_five"
    SUM_FIVE = "sum_five"
    APPROXIMATION = "approximation"
    TIE = "tie"
    FORFEIT = "forfeit"
    CAPPED = "capped"


ENDINGS = tuple(Ending)  # in the order of the engine's numbers


@dataclass(frozen=True)
class Outcome:
    points: tuple[int, int]  # seat 0, seat 1
    ending: Ending
