"""Moves, reasons and mixes, put into the sentences of the `hints` catalogue."""

from collections.abc import Mapping

from babel.lists import format_list

from cinco.core.texts import catalogue, language_named, text
from cinco.engine.modes.catalogue import CHARACTERS
from cinco.game.actions import Action, Kind
from cinco.game.rules import Rules
from cinco.strategy.hints.candidates import LONE_FIVE
from cinco.strategy.hints.figures import round_chance, write_percent
from cinco.strategy.hints.reasons import Fact, Reason

_LEAST_SHOWN = 0.01  # as a whole percentage


class Wording:
    """A writer of sentences in one language, about a deal under some rules."""

    def __init__(self, language: str, rules: Rules) -> None:
        """Raise InputError if the language is not one of LANGUAGES."""
        self.language = language_named(language)
        self._rules = rules

    def sentence(self, key: str, **blanks: object) -> str:
        """Return a message with its blanks filled, and with a capital even if a blank opens it."""
        written = self._phrase(key, **blanks)
        return written[0].upper() + written[1:]

    def name(self, action: Action) -> str:
        """Return an action as a noun, such as "discarding the 9". Suits never matter."""
        key = f"move.{action.kind}"
        if action.kind is Kind.REPLACE:
            key += f".{action.slot}"
        elif action.take:
            key += ".swap"
        elif action.kind is Kind.CHOOSE:
            key += ".give" if action.card else ".keep"
        return self._phrase(
            key,
            gave=action.card and action.card.rank,
            took=action.take and action.take.rank,
            extra=action.extra and self._title_of(action.extra),
        )

    def tell(self, reason: Reason, other: Action) -> str:
        """Return a reason's sentence. `other` is the move with which it compares, if it does."""
        key = reason.key
        has_own_sentence_for_the_five = f"{key}.five" in catalogue("hints", self.language)
        if reason.facts.get("makings") == LONE_FIVE and has_own_sentence_for_the_five:
            key += ".five"
        facts = {name: self._write_fact(fact) for name, fact in reason.facts.items()}
        return self.sentence(
            key,
            instead=self.name(other),
            lone_points=self._phrase("points", count=self._rules.lone_five),
            sum_points=self._phrase("points", count=self._rules.sum_five),
            nth=self._phrase(f"nth.{self._rules.forfeit_empties}"),
            **facts,
        )

    def tell_mix(self, shares: Mapping[Action, float]) -> str:
        """Return the advice to vary between some moves."""
        parts = [
            f"{self.name(action)} ({write_percent(share, self.language)})"
            for action, share in shares.items()
        ]
        return self.sentence("mix", parts=format_list(parts, locale=self.language))

    def _write_fact(self, fact: Fact) -> int | str:
        """Write ranks as a sum, and a chance as a share that "of the time" can follow."""
        if isinstance(fact, tuple):
            return " + ".join(map(str, fact))
        if isinstance(fact, int):
            return fact
        shown = round_chance(fact)
        if shown < _LEAST_SHOWN:
            return self._phrase("share.least")
        if 1 - _LEAST_SHOWN < shown < 1:
            return self._phrase("share.most")
        return self._phrase("share", percent=write_percent(fact, self.language))

    def _title_of(self, extra: str) -> str:
        """Return the name of a card of the modes, or of a character's special action."""
        key = f"special.{extra}" if extra in CHARACTERS else f"name.{extra}"
        return text("modes", self.language, key)

    def _phrase(self, key: str, **blanks: object) -> str:
        return text("hints", self.language, key, **blanks)
