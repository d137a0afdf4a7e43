"""What a hint says beside its figures. Each part is worked out when it is first asked for.

- The star gets its merit (see `merits`), after a word on the score if that is why it is the star.
- Any other move gets a verdict (see `verdicts`). If it is as good as the star, its own merit
  follows, and otherwise what goes wrong after it (see `faults`).
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cinco.core.errors import InputError
from cinco.core.texts import format_number
from cinco.engine.state import Act
from cinco.game.actions import Action, Kind
from cinco.game.lines.line import Line
from cinco.game.rules import rule_options
from cinco.game.view import View
from cinco.strategy.arena.equity import Chances
from cinco.strategy.features.choices import choice_of, decision_in
from cinco.strategy.hints.candidates import Candidate, Scene
from cinco.strategy.hints.faults import fault_of
from cinco.strategy.hints.figures import GAME_DECIMALS, POINT_DECIMALS, write_percent
from cinco.strategy.hints.merits import merit_of
from cinco.strategy.hints.mixes import advised_mix
from cinco.strategy.hints.reasons import Reason
from cinco.strategy.hints.verdicts import (
    Comparison,
    Standing,
    Worth,
    compare,
    why_the_score_favours,
)
from cinco.strategy.hints.wording import Wording
from cinco.strategy.hints.worlds import (
    INSTANT_WORLDS,
    REFINED_WORLDS,
    WORLDS_FOR_BRANCHES,
    WORLDS_FOR_LINES,
    worlds_for,
)
from cinco.strategy.players.advice import Rule, measured_rules, thumb_table
from cinco.strategy.players.files import nearest_learned_rules
from cinco.strategy.players.thumb import pack, rule_at
from cinco.strategy.search.beliefs import Particles
from cinco.strategy.search.continuations import Branch, branches_of, likeliest_lines
from cinco.strategy.search.estimates import LEAST_COST, Estimates
from cinco.strategy.search.knowledge import knowledge_of
from cinco.strategy.search.outlook import Outlook, outlook_of
from cinco.strategy.search.sequels import Sequels, sequels_of

_NOTICEABLE_LEAD = 0.03  # points: a smaller lead over the star needs no word on the score


class Explanation:
    """The words for one hint.

    Args:
        view: The view that the hint is for.
        estimates: Its figures.
        standings: Every legal action in the hint's order, the star first.
        tricks: For each move of the estimates, whether it is a trick.
        game_chances: The chance of winning the game after each result, or None without a score.
        refined: Whether the hint was played out, and so can afford to look at more worlds.
    """

    def __init__(
        self,
        view: View,
        estimates: Estimates,
        standings: dict[Action, Standing],
        tricks: NDArray[np.bool_],
        game_chances: Chances | None,
        refined: bool,
    ) -> None:
        self._view = view
        self._estimates = estimates
        self._standings = standings
        self._tricks = tricks
        self._game_chances = game_chances
        self._refined = refined
        self._star = next(iter(standings))
        self._outlooks: dict[Action, Outlook] = {}
        self._candidates: dict[Action, Candidate] = {}
        self._branches: dict[int, list[Branch]] = {}
        self._merits: dict[Action, Reason] = {}
        self._faults: dict[Action, Reason] = {}
        self.for_other_rules = nearest_learned_rules(view.rules) != view.rules

    # The sentences.

    def why(self, language: str, action: Action | None = None) -> str:
        """Say why the star is the move to play, or how another legal action compares with it."""
        wording = Wording(language, self._view.rules)
        if action is None:
            action = self._star
        if not isinstance(action, Action) or action not in self._standings:
            raise InputError("That move is not legal now: {action}.", action=action)
        if action == self._star:
            return " ".join(self._recommend(wording))

        verdict = self._tell_verdict(wording, action)
        if self.exploits(action):
            return verdict
        if self.is_level(action):
            return f"{verdict} {wording.tell(self.merit(action), self._foil)}"
        return f"{verdict} {wording.tell(self.fault(action), self._star)}"

    def contrast(self, language: str, action: Action, best: Action, runner_up: Action) -> str:
        """Give a move's reason without any verdict, for a puzzle, which has its own ranking."""
        wording = Wording(language, self._view.rules)
        if action == best:
            merit = merit_of(self._candidate(best), self._candidate(runner_up))
            return wording.tell(merit, runner_up)
        return wording.tell(fault_of(self._candidate(action), self._candidate(best)), best)

    def remarks(self, language: str) -> dict[str, str]:
        """Return a sentence on each that applies of "other_rules", "mix", "trick" and "rule"."""
        wording = Wording(language, self._view.rules)
        remarks = {}
        if self.for_other_rules:
            options = rule_options(self._view.rules)
            remarks["other_rules"] = wording.sentence("other_rules.how", options=options)
        if self.mix:
            remarks["mix"] = wording.tell_mix(self.mix)
        tricks = [action for action in self._standings if self.exploits(action)]
        if tricks:
            remarks["trick"] = self._tell_verdict(wording, tricks[0])
        if self.rule:
            remarks["rule"] = wording.sentence("rule", rule=self.rule.describe(wording.language))
        return remarks

    def _recommend(self, wording: Wording) -> list[str]:
        """Return the sentences for the star."""
        sentences = []
        if self.for_other_rules:
            sentences.append(wording.sentence("other_rules"))
        if self._star.kind is Kind.CALL and self.worth(self._star).win_game == 1:
            return [*sentences, wording.sentence("score.call")]
        if self._passed_over and self._game_chances is not None:
            star = self._candidate(self._star)
            passed_over = self._candidate(self._passed_over)
            key = why_the_score_favours(star, passed_over, self._game_chances)
            sentences.append(wording.sentence(key))
        return [*sentences, wording.tell(self.merit(self._star), self._foil)]

    def _tell_verdict(self, wording: Wording, action: Action) -> str:
        comparison = self.compare(action)
        language = wording.language
        return wording.sentence(
            "verdict.trick" if self.exploits(action) else comparison.verdict,
            move=wording.name(action),
            best=wording.name(self._star),
            gap=format_number(abs(comparison.gap), language, POINT_DECIMALS),
            wins=write_percent(self.worth(action).win_game or 0, language, GAME_DECIMALS),
            best_wins=write_percent(self.worth(self._star).win_game or 0, language, GAME_DECIMALS),
        )

    # What they are made of.

    def worth(self, action: Action) -> Worth:
        """Return an action's points in this deal and, given a score, its chance of the game."""
        chances = self._estimates.chances[self._standings[action].move]
        value = float(chances @ self._estimates.points)
        if self._game_chances is None:
            return Worth(value, None)
        return Worth(value, min(float(chances @ self._game_chances), 1.0))

    def compare(self, action: Action) -> Comparison:
        """Return how an action compares with the star, in the figures that are shown."""
        return compare(self._standings[action], self.worth(action), self.worth(self._star))

    def is_level(self, action: Action) -> bool:
        """Return whether an action is as good as the star, or too close to be told from it."""
        too_close = self.compare(action).verdict == "verdict.close"
        return self._standings[action].about_as_good or too_close

    def exploits(self, action: Action) -> bool:
        """Return whether an action is a trick."""
        return bool(self._tricks[self._standings[action].move])

    def merit(self, action: Action) -> Reason:
        """Return what speaks most for an action: against a worse one, or else against the star."""
        if action not in self._merits:
            other = self._foil if self.is_level(action) else self._star
            self._merits[action] = merit_of(self._candidate(action), self._candidate(other))
        return self._merits[action]

    def fault(self, action: Action) -> Reason:
        """Return what goes wrong after an action, and not after the star."""
        if action not in self._faults:
            self._faults[action] = fault_of(self._candidate(action), self._candidate(self._star))
        return self._faults[action]

    def outlook(self, action: Action) -> Outlook:
        """Return the chances of what follows an action, up to the mover's next turn."""
        if action not in self._outlooks:
            policy = knowledge_of(self._view.rules).policy
            self._outlooks[action] = outlook_of(action, self._worlds, policy)
        return self._outlooks[action]

    def branches(self, action: Action) -> list[Branch]:
        """Return each likely answer to an action and what most often follows, as pages draw it."""
        move = self._standings[action].move  # actions that are alike have the same branches
        if move not in self._branches:
            worlds = self._worlds.thin_to(WORLDS_FOR_BRANCHES)
            self._branches[move] = branches_of(self._sequels(action, worlds))
        return self._branches[move]

    def continuations(self, action: Action) -> tuple[tuple[Line, float], ...]:
        """Return the likeliest lines after an action, with their chances."""
        worlds = worlds_for(self._view, self._estimates.hands, WORLDS_FOR_LINES)
        return likeliest_lines(self._view, self._sequels(action, worlds))

    @cached_property
    def scene(self) -> Scene:
        """The facts of the decision, which all of its moves share."""
        return Scene(self._view, self._estimates)

    @cached_property
    def mix(self) -> dict[Action, float]:
        """How often to play each move of the advised mix. It is empty if no mix is advised."""
        his_mix: dict[Action, float] = {}
        for (action, *_), share in zip(self._estimates.moves, self._estimates.mix, strict=True):
            if self._may_be_mixed(action):
                his_mix[action] = float(share)
        return advised_mix(self._star, his_mix)

    @cached_property
    def rule(self) -> Rule | None:
        """The rule of thumb that gives the star, if one does."""
        if self._view.rules.has_extras or self._view.rules.house_changes:
            return None
        table = thumb_table(self._view.rules.call)
        rules = [measured.rule for measured in measured_rules(table)]
        decision = decision_in(self._view)
        index, choice = rule_at(pack(rules), decision)
        if index < 0 or choice != choice_of(Act(*self._star.act), decision):
            return None
        return rules[index]

    def _may_be_mixed(self, action: Action) -> bool:
        """Return whether an action is as good as the star, looks it, and goes with its reason."""
        if self.exploits(action) or not self._standings[action].about_as_good:
            return False
        if self.compare(action).gap >= LEAST_COST:
            return False
        if action == self._star or not action.card:
            return True
        # Nobody is told both to keep some cards and to give one of them up.
        star = self._candidate(self._star)
        return not star.makings or action.card.rank not in star.makings

    @cached_property
    def _foil(self) -> Action:
        """The best move that is plainly worse than the star, against which merits are found.

        Between moves that are as good as each other, what differs is only noise.
        """
        worse = [action for action in self._standings if not self.is_level(action)]
        return self._passed_over or (worse[0] if worse else list(self._standings)[-1])

    @cached_property
    def _passed_over(self) -> Action | None:
        """The move that has the most points, if only the score keeps the star from it."""
        if self._game_chances is None:
            return None
        sound = [action for action in self._standings if not self.exploits(action)]
        richest = max(sound, key=lambda action: self.worth(action).value)
        comparison = self.compare(richest)
        leads = -comparison.gap >= _NOTICEABLE_LEAD
        if leads and comparison.by_score and self._standings[richest].loss > 0:
            return richest
        return None

    def _candidate(self, action: Action) -> Candidate:
        if action not in self._candidates:
            chances = tuple(self._estimates.chances[self._standings[action].move].tolist())
            self._candidates[action] = Candidate(self.scene, action, chances, self.outlook)
        return self._candidates[action]

    @cached_property
    def _worlds(self) -> Particles:
        count = REFINED_WORLDS if self._refined else INSTANT_WORLDS
        return worlds_for(self._view, self._estimates.hands, count)

    def _sequels(self, action: Action, worlds: Particles) -> Sequels:
        policy = knowledge_of(self._view.rules).policy
        return sequels_of(self._view, action, worlds, policy, self.outlook(action).reply)
