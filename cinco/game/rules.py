"""The rules that a deal can be played by, their typed forms, and the ways in which it can end."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from cinco.core.checks import brief, choose_by_name, whole_number
from cinco.core.errors import InputError
from cinco.core.texts import text
from cinco.engine.config import HOUSE_RULES, USUAL, Scoring, scoring_of
from cinco.engine.modes.catalogue import CHARACTERS


class CallRule(StrEnum):
    """When a hand that sums to 5 is called: as the next turn's action, or as soon as it is made."""

    OWN_TURN = "own_turn"
    AT_ONCE = "at_once"


class Mode(StrEnum):
    """A way to play Cinco.

    Attributes:
        TRADITIONAL: The game with the deck alone.
        STANDARD: Each player also has a quick card and a power card.
        CHALLENGE: Each player is a character with a special action.

    Example:
        >>> from cinco import Mode, Rules
        >>> Rules(mode="standard").mode is Mode.STANDARD
        True
    """

    TRADITIONAL = "traditional"
    STANDARD = "standard"
    CHALLENGE = "challenge"


@dataclass(frozen=True, init=False)
class Rules:
    """The rules of a deal, as a frozen value. Each argument is also an attribute.

    The keyword-only arguments are house rules, which only the traditional mode takes.
    docs/house-rules.md gives the values that each may have.

    Args:
        call: When a 5 is called: as the next turn's action ("own_turn"), or as soon as it is made
            ("at_once"). Only the traditional mode has the second.
        mode: A `Mode`, or its name.
        characters: Those of seats 0 and 1 in the "challenge" mode. By default each deal draws two.
        lone_five: The points for calling with a single 5.
        sum_five: The points for calling with several cards that sum to 5.
        approximation: The points for the sum nearer to 5 in an uncalled deal, or for each in a tie.
        deck: The number of cards: 48, or 40 without the 8s and 9s.
        hand_size: The number of cards dealt to each seat.
        no_repeat: Whether a seat is forbidden to repeat the kind of its last action.
        forfeit_empties: The number of emptied hands at which a seat forfeits the deal.

    Raises:
        ValueError: If a value is not allowed, or does not go with the mode.

    Example:
        >>> from cinco import Deal, Rules
        >>> rules = Rules(call="at_once", deck=40)
        >>> Deal(seed=1, rules=rules).view(0).deck_size
        31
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
        call = choose_by_name("call rule", call, CallRule)
        mode = choose_by_name("mode", mode, Mode)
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
            characters = tuple(choose_by_name("character", name, CHARACTERS) for name in characters)
        vars(self).update(call=call, mode=mode, characters=characters)
        house_rules = {
            "lone_five": lone_five,
            "sum_five": sum_five,
            "approximation": approximation,
            "deck": deck,
            "hand_size": hand_size,
            "no_repeat": no_repeat,
            "forfeit_empties": forfeit_empties,
        }
        for name in HOUSE_RULES:
            vars(self)[name] = _check_house_rule(name, house_rules[name])
        if self.house_changes and mode is not Mode.TRADITIONAL:
            raise InputError(
                "House rules are for the traditional mode only, not the {mode} one.", mode=mode
            )

    @cached_property
    def house_changes(self) -> dict[str, int]:
        """Return the value of each house rule that is not as usual, by its name.

        @private
        """
        values = vars(self)
        return {name: values[name] for name, usual in USUAL.items() if values[name] != usual}

    @cached_property
    def packed_house(self) -> int:
        """Return all the house rules packed in one integer, as kernels take them.

        @private
        """
        from cinco.engine.house import pack_house  # it loads numba, which a menu does without

        return pack_house(USUAL | self.house_changes)

    @cached_property
    def scoring(self) -> Scoring:
        """Return what each ending is worth under these house rules.

        @private
        """
        return scoring_of(USUAL | self.house_changes)

    @property
    def has_extras(self) -> bool:
        """Return whether the mode gives the players extras, as all but the traditional one do.

        @private
        """
        return self.mode is not Mode.TRADITIONAL

    def __deepcopy__(self, _: object) -> "Rules":
        """Return these same rules: they never change, and a search copies them at every step."""
        return self

    def __repr__(self) -> str:
        if not self.has_extras:
            changes = "".join(f", {name}={value}" for name, value in self.house_changes.items())
            return f"Rules(call='{self.call}'{changes})"
        characters = f", characters={self.characters}" if self.characters else ""
        return f"Rules(mode='{self.mode}'{characters})"


def _check_house_rule(name: str, value: Any) -> int:
    """Return a house rule's value as an int or a bool, or raise InputError if it is not allowed."""
    choices = HOUSE_RULES[name].choices
    if isinstance(choices, range):
        return whole_number(name, value, choices[0], choices[-1])
    # A float or an array can compare equal to a choice without being one.
    is_scalar = getattr(value, "shape", ()) == ()
    if is_scalar and not isinstance(value, float):
        for choice in choices:
            if value == choice:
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
    """Return a house rule's value as commands and positions write it, such as "40" or "false"."""
    return str(value).lower()


def spell_changes(rules: Rules) -> list[str]:
    """Return a text such as "deck=40" for each house rule that is not as usual."""
    return [f"{name}={spell(value)}" for name, value in rules.house_changes.items()]


def describe_house_rules(rules: Rules, language: str) -> dict[str, str]:
    """Return a sentence in that language for each house rule that is not as usual, by its name."""
    return {
        name: text("house", language, f"house.says.{name}", count=int(value))
        for name, value in rules.house_changes.items()
    }


def rule_options(rules: Rules) -> str:
    """Return the command-line options for traditional rules: "--call own_turn --rule deck=40"."""
    options = [f"--call {rules.call}"]
    options += [f"--rule {change}" for change in spell_changes(rules)]
    return " ".join(options)


def read_house_value(name: str, typed: str) -> int:
    """Return a house rule's value from what a person typed, or raise InputError if it has none."""
    word = typed.strip().casefold()
    if name == "no_repeat" and word in _TRUTHS:
        return _TRUTHS[word]
    is_number = re.fullmatch(r"-?\d{1,9}", word)
    return _check_house_rule(name, int(word) if is_number else typed)


def change_house_rules(rules: Rules, typed: Iterable[str]) -> Rules:
    """Return the rules with the house rules changed that the texts name, as in "deck=40".

    One text may have several changes, between commas. It raises InputError for a change that
    cannot be read or is not allowed, and for a rule that is given two different values.
    """
    changes: dict[str, Any] = {}
    for change in ",".join(typed).split(","):
        if not change.strip():
            continue
        typed_name, sign, typed_value = change.partition("=")
        if not sign:
            raise InputError(
                "Write a house rule as name=value, such as deck=40, not {value}.",
                value=brief(change),
            )
        name = choose_by_name("house rule", typed_name, HOUSE_RULES)
        value = read_house_value(name, typed_value)
        if name in changes and changes[name] != value:
            raise InputError("The house rule {name} is given two values.", name=name)
        changes[name] = value
    return replace(rules, **changes)


def check_rules(rules: object) -> Rules:
    """Return the argument if it is a Rules, or the default for None, or else raise ValueError."""
    if rules is None:
        return _DEFAULT
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be a cinco.Rules, such as Rules(), not {brief(rules)}.")
    return rules


def check_traditional_rules(rules: object, what: str) -> Rules:
    """Return the rules as `check_rules` does, but raise ValueError for a mode with extras.

    `what` opens that error's message. It names what has no other mode, such as "A position".
    """
    checked = check_rules(rules)
    if checked.mode is not Mode.TRADITIONAL:
        raise ValueError(f"{what} is for the traditional mode only, not the {checked.mode} one.")
    return checked


class Ending(StrEnum):
    """The way in which a deal ended.

    Attributes:
        LONE_FIVE: A seat called with a single 5.
        SUM_FIVE: A seat called with several cards that sum to 5.
        APPROXIMATION: The deck ran out, and the sum nearer to 5 won, or the lower of two as near.
        TIE: The deck ran out, and both hands had the same sum.
        FORFEIT: A seat's hand was emptied too many times.
        CAPPED: The deal reached turn 1,000, and was scored as if the deck had run out.

    Example:
        >>> from cinco import Action, Deal, Ending
        >>> deal = Deal.arrange(hands=([5], [7, 12]), centre=(8, 2, 11))
        >>> deal.play(Action("call"))
        >>> deal.outcome.ending is Ending.LONE_FIVE
        True
    """

    LONE_FIVE = "lone_five"
    SUM_FIVE = "sum_five"
    APPROXIMATION = "approximation"
    TIE = "tie"
    FORFEIT = "forfeit"
    CAPPED = "capped"


ENDINGS = tuple(Ending)  # An ending's place here is the engine's number for it.


@dataclass(frozen=True)
class Outcome:
    """The result of a deal.

    Attributes:
        points: The points that seats 0 and 1 scored.
        ending: The way in which the deal ended.

    Example:
        >>> from cinco import Action, Deal
        >>> deal = Deal.arrange(hands=([5], [7, 12]), centre=(8, 2, 11))
        >>> deal.play(Action("call"))
        >>> deal.outcome
        Outcome(points=(5, 0), ending=<Ending.LONE_FIVE: 'lone_five'>)
    """

    points: tuple[int, int]
    ending: Ending
