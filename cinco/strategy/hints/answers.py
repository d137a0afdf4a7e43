"""What `cinco.hint` returns: a `Hint`, with an `ActionValue` for each legal action."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cinco.core.texts import format_number
from cinco.game.actions import Action, Kind
from cinco.game.lines.line import Line
from cinco.game.scenes import READER, action_name, paper, say
from cinco.game.view import View
from cinco.strategy.hints.explanation import Explanation
from cinco.strategy.hints.figures import GAME_DECIMALS, POINT_DECIMALS, write_percent
from cinco.strategy.hints.reasons import Motive
from cinco.strategy.hints.verdicts import Standing
from cinco.strategy.search.estimates import Estimates
from cinco.strategy.search.rival_range import Hands


class _Figures(NamedTuple):
    action: Action
    value: float
    error: float
    samples: int
    chances: tuple[float, ...]
    win_deal: float
    win_game: float | None
    mix: float
    loss: float
    loss_error: float
    about_as_good: bool


class ActionValue(_Figures):
    """One action's figures, as a named tuple. Its properties are worked out when first asked for.

    Attributes:
        action: The action that is valued.
        value: The mover's expected points less the rival's, in this deal.
        error: The standard error of `value`. For a position, it includes not knowing the history.
        samples: The play-outs of this very view, or in an instant hint those of situations like it.
        chances: The chance of each net result that the rules allow, the worst first.
        win_deal: The chance of scoring more than the rival in this deal.
        win_game: The chance of winning the game, or None if the hint was given no score.
        mix: How often El Cuervo plays this action, or one that he holds to be the same.
        loss: The points that it gives up against the hint's first action, negative if it came out
            ahead. Given a score, it is the drop in `win_game`, put on the scale of points.
        loss_error: The standard error of `loss`.
        about_as_good: Whether the loss is too small to matter.

    Example:
        >>> import cinco
        >>> best = cinco.hint(cinco.Position.parse("hand 5 / up 7").view()).actions[0]
        >>> str(best.action), best.value, best.win_deal
        ('call', 5.0, 1.0)
    """

    explanation: Explanation
    """What words the hint that this belongs to.

    @private
    """

    @classmethod
    def of(
        cls,
        action: Action,
        standing: Standing,
        estimates: Estimates,
        explanation: Explanation,
    ) -> "ActionValue":
        """Return an action's figures.

        @private
        """
        move = standing.move
        chances = estimates.chances[move]
        worth = explanation.worth(action)
        valued = cls(
            action=action,
            value=worth.value,
            error=float(estimates.total_errors[move]),
            samples=int(estimates.samples[move]),
            chances=tuple(chances.tolist()),
            win_deal=min(float(chances @ (estimates.points > 0)), 1.0),
            win_game=worth.win_game,
            mix=float(estimates.mix[move]),
            loss=standing.loss,
            loss_error=standing.loss_error,
            about_as_good=standing.about_as_good,
        )
        valued.explanation = explanation
        return valued

    @property
    def motive(self) -> Motive:
        """The theme of what speaks for this action."""
        return self.explanation.merit(self.action).motive

    @property
    def reply(self) -> dict[Kind, float]:
        """The chance of each kind of answer from the rival, the likeliest first.

        It is empty if this action ends the deal.
        """
        return dict(self.explanation.outlook(self.action).reply)

    @property
    def continuations(self) -> tuple[tuple[Line, float], ...]:
        """How the next few moves most often go, as lines with their chances, the likeliest first.

        Each line is the deal so far, this action, and what follows until the mover's second turn
        from now, with El Cuervo playing both sides. In the new moves "6+" is any card above 5. No
        two lines can both happen, and there are twelve at most. The modes with extras have no
        lines, and so no continuations.

        Example:
            >>> import cinco
            >>> view = cinco.Line.parse("deal 1 4 9 / up 7: he steals 9").view()
            >>> cinco.hint(view).actions[0].continuations
            ((Line.parse('deal 1 4 9 / up 7: he steals 9, I call'), 1.0),)
        """
        return self.explanation.continuations(self.action)

    @property
    def exploits(self) -> bool:
        """Whether this action is a trick: it scores only because El Cuervo answers it badly."""
        return self.explanation.exploits(self.action)

    def written(self, language: str) -> dict[str, str]:
        """Return the figures as a table shows them, by column. Its "mix" is the advised one.

        @private
        """
        value = format_number(self.value, language, POINT_DECIMALS, sign=True)
        error = format_number(self.error, language, POINT_DECIMALS)
        cells = {"value": f"{value} ± {error}", "win_deal": write_percent(self.win_deal, language)}
        if self.win_game is not None:
            cells["win_game"] = write_percent(self.win_game, language, GAME_DECIMALS)
        if self.explanation.mix:
            share = self.explanation.mix.get(self.action)
            cells["mix"] = write_percent(share, language) if share else ""
        return cells


@dataclass(frozen=True)
class Hint:
    """The advice on one decision. A notebook shows it as a table.

    Attributes:
        actions: Every legal action with its figures: the one to play, then the rest, best first.
        rival_five: The chance that the rival's hand sums to 5 now.
        coarse: Whether the situation is rare, so that instant figures are rougher than usual.
        rollouts: The play-outs of each move that were asked for.
        view: The view that the advice is for.

    Example:
        >>> import cinco
        >>> view = cinco.Position.parse("hand 8 9 / up 7 / rival 2 / known 2 3").view()
        >>> hint = cinco.hint(view)
        >>> str(hint.actions[0].action), hint.rival_five
        ('steal', 1.0)
    """

    actions: tuple[ActionValue, ...]
    rival_five: float
    coarse: bool
    rollouts: int
    view: View = field(repr=False)

    @property
    def rival_hands(self) -> Hands:
        """The ranks that the rival may hold, each with its chance, the likeliest first.

        A 6 stands for any card above 5.
        """
        return self.explanation.scene.his_hands

    @property
    def for_other_rules(self) -> bool:
        """Whether El Cuervo, on whose play the advice rests, has yet to learn these house rules."""
        return self.explanation.for_other_rules

    def why(self, language: str = "en", action: Action | None = None) -> str:
        """Say why the first action is the one to play, or how another compares with it.

        Args:
            language: "en" or "es".
            action: A legal action to ask about, in place of the first.

        Raises:
            ValueError: The language is neither of those, or the action is not legal.

        Example:
            >>> import cinco
            >>> cinco.hint(cinco.Position.parse("hand 5 / up 7").view()).why()
            'Your only card is a 5: calling scores 5 points.'
        """
        return self.explanation.why(language, action)

    def remarks(self, language: str = "en") -> dict[str, str]:
        """Return whatever else there is to say, as a sentence for each topic.

        Args:
            language: "en" or "es".

        Returns:
            Any of "mix" (moves that are as good, to vary between), "trick", "rule" (the rule of
            thumb that gives the first action) and "other_rules".

        Raises:
            ValueError: The language is neither of those.

        Example:
            >>> import cinco
            >>> list(cinco.hint(cinco.Position.parse("hand 5 / up 7").view()).remarks())
            ['rule']
        """
        return self.explanation.remarks(language)

    @property
    def explanation(self) -> Explanation:
        """What words this hint.

        @private
        """
        return self.actions[0].explanation

    def _repr_html_(self) -> str:
        rows = [_cells(valued, valued is self.actions[0]) for valued in self.actions]
        headings = [say(f"hint.{column}") for column in rows[0]]
        notes = [
            self.why(READER.language),
            *self.remarks(READER.language).values(),
            say("hint.about_as_good"),
            say("hint.rival_five", chance=write_percent(self.rival_five, READER.language)),
        ]
        if not self.rollouts:
            notes.append(say("hint.provisional"))
        if self.coarse:
            notes.append(say("hint.coarse"))
        return paper(*notes, table=[headings, *(row.values() for row in rows)])


def _cells(valued: ActionValue, starred: bool) -> dict[str, str]:
    """Return an action's row of a notebook's table, by column."""
    name = action_name(valued.action)
    if starred:
        name += " ★"
    elif valued.exploits:
        name += " ?!"
    elif valued.about_as_good:
        name += " ≈"
    return {"move": name, **valued.written(READER.language)}
