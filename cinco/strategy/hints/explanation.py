"""What a hint says beside its figures. Each part is worked out when it is first asked for."""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from babel.lists import format_list

from cinco.core.errors import InputError
from cinco.core.texts import catalogue, format_number, language_named, text
from cinco.engine.config import GOAL
from cinco.engine.state import Act
from cinco.game.actions import Action, Kind
from cinco.game.rules import rule_options
from cinco.game.view import View
from cinco.strategy.features.choices import choice_of, decision_in
from cinco.strategy.features.hands import BUCKETS, CARDS_OF_BUCKET
from cinco.strategy.hints.reasons import Move, Reason, Scene, reason_against, reason_for
from cinco.strategy.players.advice import Rule, measured_rules, thumb_table
from cinco.strategy.players.files import nearest_learned_rules
from cinco.strategy.players.thumb import pack, rule_at
from cinco.strategy.search.estimates import BEYOND_ERROR, LEAST_COST, Estimates
from cinco.strategy.search.knowledge import belief_in, knowledge_of
from cinco.strategy.search.outlook import Outlook, outlook_of

Hands = tuple[tuple[tuple[int, ...], float], ...]
_IN_THE_MIX = 0.2  # a move played less often is not named as a part of it
# For an instant hint and a refined one: how many times an instant belief, and the worlds looked at.
_WORLDS = {False: (1, 300), True: (2, 1500)}


class Standing(NamedTuple):
    """A group of actions that are worth the same, as the hint ranked it."""

    move: int  # its line in the Estimates
    loss: float
    loss_error: float
    about_as_good: bool


class Explanation:
    """`standings` has every legal action, in the hint's order."""

    def __init__(
        self,
        view: View,
        e: Estimates,
        standings: dict[Action, Standing],
        tricks: Any,
        refined: bool,
    ) -> None:
        self._view, self._e, self._standings, self._refined = view, e, standings, refined
        self._first = next(iter(standings))
        self._tricks = tricks
        self.for_other_rules = nearest_learned_rules(view.rules) != view.rules
        self._outlooks: dict[Action, Outlook] = {}

    @cached_property
    def rival_hands(self) -> Hands:
        counts = np.bitwise_count(self._e.hands[:, None] & CARDS_OF_BUCKET).astype(np.int64)
        _, first, times = np.unique(counts @ 64 ** np.arange(BUCKETS), True, return_counts=True)
        ranks = np.arange(1, BUCKETS + 1)
        return tuple(
            (tuple(ranks.repeat(counts[first[n]]).tolist()), int(times[n]) / len(counts))
            for n in np.argsort(-times, kind="stable")
        )

    def outlook(self, action: Action) -> Outlook:
        if action not in self._outlooks:
            known, (times, count) = knowledge_of(self._view.rules), _WORLDS[self._refined]
            particles = belief_in(self._view, known, times).thin_to(count)
            self._outlooks[action] = outlook_of(action, particles, known.policy)
        return self._outlooks[action]

    def exploits(self, action: Action) -> bool:
        return bool(self._tricks[self._standings[action].move])

    def merit(self, action: Action) -> Reason:
        """Against the best move that is plainly worse than the first; a worse one, against that."""
        other = self._next if self._standings[action].about_as_good else self._first
        return reason_for(self._move(action), self._move(other))

    def fault(self, action: Action) -> Reason:
        """What it misses, against the first move."""
        return reason_against(self._move(action), self._move(self._first))

    @cached_property
    def rule(self) -> tuple[int, Rule] | None:
        """The rule of thumb, counted from 1, that gives the first move."""
        if self._view.rules.has_extras or self._view.rules.house_changes:
            return None
        rules, d = (
            [m.rule for m in measured_rules(thumb_table(self._view.rules.call))],
            decision_in(self._view),
        )
        index, choice = rule_at(pack(rules), d)
        agrees = index >= 0 and choice == choice_of(Act(*self._first.act), d)
        return (index + 1, rules[index]) if agrees else None

    def why(self, language: str, action: Action | None = None) -> str:
        language, action = language_named(language), self._first if action is None else action
        if not isinstance(action, Action) or action not in self._standings:
            raise InputError("That move is not legal now: {action}.", action=action)
        standing, names = self._standings[action], self._names(action, language)
        blanks = names | {"loss": format_number(standing.loss, language, 2)}
        if self.exploits(action):
            return _capital(text("hints", language, "verdict.trick", **blanks))
        if action == self._first:
            told = self._tell(self.merit(action), language, self._next)
            caution = text("hints", language, "other_rules")
            return f"{caution} {told}" if self.for_other_rules else told
        if standing.about_as_good:
            verdict, reason, other = "as_good", self.merit(action), self._next
        else:
            reason, other = self.fault(action), action
            sure = standing.loss >= max(LEAST_COST, BEYOND_ERROR * standing.loss_error)
            verdict = ("worse" if reason.key.startswith("not.") else "better") + ".unsure" * (
                not sure
            )
        opening = _capital(text("hints", language, f"verdict.{verdict}", **blanks))
        return f"{opening} {self._tell(reason, language, other)}"

    def contrast(self, language: str, action: Action, best: Action, runner_up: Action) -> str:
        """Like `why`, but without figures, for a puzzle: its ranking is not this hint's."""
        if action == best:
            return self._tell(
                reason_for(self._move(best), self._move(runner_up)), language, runner_up
            )
        reason = reason_against(self._move(action), self._move(best))
        told = self._tell(reason, language, action)
        if reason.key.startswith("not."):
            return told
        opening = text("hints", language, "verdict.plain", best=_name(best, language))
        return f"{_capital(opening)} {told}"

    def remarks(self, language: str) -> dict[str, str]:
        """Any of a "mix", a "trick", a "rule" and "other_rules"."""
        language, remarks = language_named(language), {}
        if self.for_other_rules:
            options = rule_options(self._view.rules)
            remarks["other_rules"] = text("hints", language, "other_rules.how", options=options)
        moves = {
            actions[0]: mix
            for actions, mix in zip(self._e.moves, self._e.mix.tolist(), strict=True)
        }
        shares = Counter[str]()
        for action, mix in moves.items():
            shares[_name(action, language)] += mix
        parts = [
            (name, round(10 * share))
            for name, share in shares.most_common()
            if share >= _IN_THE_MIX
        ]
        if len(parts) > 1:
            told = [
                text("hints", language, "mix.part", move=name, tenths=tenths)
                for name, tenths in parts
            ]
            remarks["mix"] = text(
                "hints", language, "mix", parts=format_list(told, locale=language)
            )
        if trick := next(filter(self.exploits, self._standings), None):
            remarks["trick"] = self.why(language, trick)
        if self.rule:
            number, rule = self.rule
            remarks["rule"] = text(
                "hints", language, "rule", number=number, rule=rule.describe(language)
            )
        return remarks

    @cached_property
    def _next(self) -> Action:
        """Between moves that are as good as each other, what differs is only noise."""
        worse = (action for action, each in self._standings.items() if not each.about_as_good)
        return next(worse, next(reversed(self._standings)))

    @cached_property
    def _scene(self) -> Scene:
        five_card = (self._e.hands & CARDS_OF_BUCKET[GOAL - 1] != 0).mean()
        return Scene(self._view, self._e.rival_five, float(five_card))

    def _move(self, action: Action) -> Move:
        chances = tuple(self._e.chances[self._standings[action].move].tolist())
        return Move(self._scene, action, chances, self.outlook)

    def _names(self, action: Action, language: str) -> dict[str, str]:
        sound = next(each for each in self._standings if not self.exploits(each))
        named = {"move": action, "best": self._first, "sound": sound}
        return {role: _name(each, language) for role, each in named.items()}

    def _tell(self, reason: Reason, language: str, other: Action) -> str:
        rules = self._view.rules
        blanks: dict[str, Any] = {
            "lone_points": text("hints", language, "points", count=rules.lone_five),
            "sum_points": text("hints", language, "points", count=rules.sum_five),
            "nth": text("hints", language, f"nth.{rules.forfeit_empties}"),
            **reason.facts,
        }
        if "makings" in blanks:
            blanks["makings"] = " + ".join(map(str, blanks["makings"]))
        key = reason.key
        if reason.facts.get("makings") == (GOAL,) and f"{key}.five" in catalogue("hints", language):
            key += ".five"
        return text("hints", language, key, instead=_name(other, language), **blanks)


def _name(action: Action, language: str) -> str:
    """As a noun. Suits never matter."""
    key = str(action.kind)
    if action.kind is Kind.REPLACE:
        key += f".{action.slot}"
    elif action.kind is Kind.CHOOSE:
        key += ".swap" if action.take else ".give" if action.card else ".keep"
    gave, took = (card and card.rank for card in (action.card, action.take))
    return text("hints", language, f"move.{key}", gave=gave, took=took)


def _capital(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
