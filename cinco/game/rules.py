"""The rules of a deal, and how it can end."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from cinco.core.checks import brief, named, whole_number
from cinco.core.errors import InputError
from cinco.core.texts import text
from cinco.engine.config import HOUSE_RULES, USUAL, Scoring, scoring_of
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
    The rest are house rules, for the traditional mode: see docs/house-rules.md.
    """

    call: CallRule
    mode: Mode
    characters: tuple[str, str] | None
    lone_five: int
    sum_five: int
    approximation: int
    deck: int
    hand_size: int
    no_repeat: bool
    forfeit_empties: int

    def __init__(
        self,
        call: CallRule | str = CallRule.OWN_TURN,
        mode: Mode | str = Mode.TRADITIONAL,
        characters: Sequence[str] | None = None,
        *,
        lone_five: int = USUAL["lone_five"],
        sum_five: int = USUAL["sum_five"],
        approximation: int = USUAL["approximation"],
        deck: int = USUAL["deck"],
        hand_size: int = USUAL["hand_size"],
        no_repeat: bool = True,
        forfeit_empties: int = USUAL["forfeit_empties"],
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
        given = lone_five, sum_five, approximation, deck, hand_size, no_repeat, forfeit_empties
        for name, value in zip(HOUSE_RULES, given, strict=True):
            vars(self)[name] = _checked_house_rule(name, value)
        if self.house_changes and mode is not Mode.TRADITIONAL:
            raise InputError(
                "House rules are for the traditional mode only, not the {mode} one.", mode=mode
            )

    @cached_property
    def house_changes(self) -> dict[str, int]:
        """The house rules that are not as usual."""
        return {name: vars(self)[name] for name in USUAL if vars(self)[name] != USUAL[name]}

    @cached_property
    def packed_house(self) -> int:
        """As kernels take them."""
        from cinco.engine.house import pack_house  # it loads numba, which a menu does without

        return pack_house(USUAL | self.house_changes)

    @cached_property
    def scoring(self) -> Scoring:
        return scoring_of(USUAL | self.house_changes)

    @property
    def has_extras(self) -> bool:
        return self.mode is not Mode.TRADITIONAL

    def __deepcopy__(self, _: object) -> "Rules":
        """They never change, and a search copies a state, with its rules, at every step."""
        return self

    def __repr__(self) -> str:
        if not self.has_extras:
            changes = "".join(f", {name}={value}" for name, value in self.house_changes.items())
            return f"Rules(call='{self.call}'{changes})"
        characters = f", characters={self.characters}" if self.characters else ""
        return f"Rules(mode='{self.mode}'{characters})"


def _checked_house_rule(name: str, value: Any) -> int:
    choices = HOUSE_RULES[name].choices
    if isinstance(choices, range):
        return whole_number(name, value, choices[0], choices[-1])
    for choice in choices:
        if not isinstance(value, float) and getattr(value, "shape", ()) == () and value == choice:
            return choice
    first, second = map(spell, choices)
    raise InputError(
        "{name} must be {first} or {second}, not {value}.",
        name=name,
        first=first,
        second=second,
        value=brief(value),
    )


_DEFAULT = Rules()
_TRUTHS = dict.fromkeys(("true", "yes", "on", "si", "sí"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "off"), False)


def spell(value: int) -> str:
    """A house rule's value as commands and positions write it."""
    return str(value).lower()


def spell_changes(rules: Rules) -> list[str]:
    """Such as "deck=40", for each house rule that is not as usual."""
    return [f"{name}={spell(value)}" for name, value in rules.house_changes.items()]


def house_in_words(rules: Rules, language: str) -> dict[str, str]:
    """A sentence for each house rule that is not as usual."""
    changes = rules.house_changes.items()
    return {
        name: text("house", language, f"house.says.{name}", count=int(n)) for name, n in changes
    }


def rule_options(rules: Rules) -> str:
    """What a command needs to play by these traditional rules."""
    return " ".join([f"--call {rules.call}", *(f"--rule {each}" for each in spell_changes(rules))])


def house_value(name: str, typed: str) -> int:
    """As a person types it."""
    word = typed.strip().casefold()
    if name == "no_repeat" and word in _TRUTHS:
        return _TRUTHS[word]
    return _checked_house_rule(name, int(word) if re.fullmatch(r"-?\d{1,9}", word) else typed)


def with_changes(rules: Rules, typed: Iterable[str]) -> Rules:
    """With each "name=value" in the texts. One text may have several, between commas."""
    changes: dict[str, Any] = {}
    for change in (part for each in typed for part in each.split(",") if part.strip()):
        word, sign, value = change.partition("=")
        if not sign:
            raise InputError(
                "Write a house rule as name=value, such as deck=40, not {value}.",
                value=brief(change),
            )
        name = named("house rule", word, HOUSE_RULES)
        if changes.setdefault(name, house_value(name, value)) != house_value(name, value):
            raise InputError("The house rule {name} is given two values.", name=name)
    return replace(rules, **changes)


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
