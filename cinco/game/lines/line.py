"""The `Line`: a deal as one seat saw it, from its start to any turn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from cinco.core.checks import instance, seed_number
from cinco.core.errors import InputError, at
from cinco.engine.config import GOAL
from cinco.engine.rules import approximation_scorers
from cinco.engine.state import OFFERED, Rank
from cinco.game.actions import Kind
from cinco.game.arranging import CardsOrRanks, as_list, check_in_deck, pair
from cinco.game.cards import Card
from cinco.game.deal import Deal
from cinco.game.lines import reading, viewing, watching, writing
from cinco.game.lines.dealing import deal_along
from cinco.game.lines.stages import Stage, check_five, follow
from cinco.game.lines.steps import BIG, ME, RIVAL, FaceUp, LineMove, Ranks, Start, Step
from cinco.game.lines.suits import CardsByToken, name_cards
from cinco.game.position import check_score, check_target
from cinco.game.rules import Ending, Outcome, Rules, check_traditional_rules
from cinco.game.view import Event, View

Awaited = Literal["me", "rival", "face_up", "nothing"]


@dataclass(frozen=True, repr=False)
class Line:
    """A deal of the traditional mode as one seat saw it, from its start to any turn.

    Make one with `parse` or `of`. `str(line)` is the text that `parse` reads, which docs/lines.md
    describes. A line is a frozen value. Its teller is seat 0, and the rival is seat 1.

    Attributes:
        rules: The rules by which the deal is played.
        score: My points and the rival's before the deal, or None for a deal on its own.
        target: The points to which the match is played, 15 or 45.

    Example:
        >>> from cinco import Line
        >>> line = Line.parse("deal 2 5 10 / up 2: he swaps 11")
        >>> line.view()
        <View of seat 0 after 1 turns: hand [2, 5, 10], face up 11, rival holds 3, deck 39>
    """

    start: Start
    """My first hand, who starts, and any arranged position. @private"""
    steps: tuple[Step, ...] = ()
    """Each round's face-up card and each move, in order. @private"""
    rules: Rules = field(default_factory=Rules)
    score: tuple[int, int] | None = None
    target: int = 15
    rival_offered: bool = False
    """Whether his last action made 5, and he has yet to call or be done. @private"""
    rival_shows: Ranks | None = None
    """His hand at the end of the deal, if the line says. @private"""
    scorers: tuple[int, ...] = ()
    """The seats nearest to 5 in a deal that nobody called, if the line says. @private"""
    _stages: list[Stage] = field(init=False, compare=False)
    _cards: CardsByToken = field(init=False, compare=False)

    def __post_init__(self) -> None:
        """Check that the line can have happened, and give it one spelling."""
        check_target(self.target)
        rules = check_traditional_rules(self.rules, "A line")
        stages = follow(instance(self.start, Start), self.steps, rules)
        steps = tuple(stage.step for stage in stages[1:])
        rounds = sum(1 for step in steps if isinstance(step, FaceUp))
        with at("Round {number}", number=max(rounds, 1)):
            if self.rival_offered:
                stages[-1] = _offer_to_rival(stages[-1])
            scorers = _check_end(stages[-1], self.rival_shows, self.scorers)
        vars(self).update(
            steps=steps,
            rules=rules,
            score=None if self.score is None else check_score(self.score, self.target),
            rival_offered=stages[-1].state.phase == OFFERED and stages[-1].mover == RIVAL,
            scorers=scorers,
            _stages=stages,
            _cards=name_cards(stages),
        )

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the line that a text tells, in English or in Spanish.

        Args:
            text: One deal, such as "deal 2 5 10 / up 2: he swaps 11, I discard 10".

        Raises:
            ValueError: If the text cannot be read, has over 1,000 moves, or tells what cannot have
                happened. The message names the round and the cause.

        Example:
            >>> from cinco import Line
            >>> print(Line.parse("Partida 2, 5 y Sota / centro 2: él cambia 11, yo descarto 10"))
            deal 2 5 10 / up 2: he swaps 11, I discard 10
        """
        return cls(**reading.fields_in(text, Rules()))

    @classmethod
    def of(cls, view: View, score: tuple[int, int] | None = None, target: int = 15) -> Self:
        """Return the line of all that a seat has seen.

        Args:
            view: Any view of the traditional mode. If its deal was arranged and not dealt, the
                line starts with the parts of that position.
            score: The points of seats 0 and 1 before the deal. The line has the viewer's first.
            target: The points to which the match is played, 15 or 45.

        Raises:
            ValueError: If the view is of another mode, or that score has already ended the match.

        Example:
            >>> from cinco import Action, Deal, Line
            >>> deal = Deal(seed=26)
            >>> deal.play(Action("draw"))
            >>> print(Line.of(deal.view(0)))
            deal 2 5 10 / up 2: he draws
        """
        rules = check_traditional_rules(instance(view, View).rules, "A line")
        rival = 1 - view.seat
        if score is not None:
            score_by_seat = pair("score", score)
            score = (score_by_seat[view.seat], score_by_seat[rival])
        return cls(
            start=watching.start_of(view),
            steps=tuple(watching.steps_of(view)),
            rules=rules,
            score=score,
            target=target,
            rival_offered=view.sight.phase == OFFERED and view.to_move == rival,
            scorers=_scorers_in(view),
        )

    def view(self) -> View:
        """Return the view that the teller would have had in a dealt game, from seat 0.

        Its suits and its cut are made up, and so is the rank of each "6+". If the deck has run out
        and the line does not say who was nearer to 5, its outcome gives nobody a point.

        Raises:
            ValueError: If the line is public, or stops before a round's face-up card is named.

        Example:
            >>> from cinco import Line
            >>> Line.parse("deal 1 4 9 / up 7: I discard 9, he steals 4 / up 2").view()
            <View of seat 0 after 2 turns: hand [1], face up 2, rival holds 4, deck 39>
        """
        self.check_not_public()
        if self.awaits == "face_up":
            raise InputError('A new round begins here: name its face-up card first, as in "up 7:".')
        return viewing.view_at(self.start, self._stages, self._cards, self.outcome)

    def __str__(self) -> str:
        heading = writing.write_heading(
            self.start, self.rules, self.score, self.target, has_moves=bool(self.moves)
        )
        return " / ".join(heading + writing.write_rounds(self.steps, self._last_words()))

    def __repr__(self) -> str:
        return f"Line.parse({str(self)!r})"

    # The internal interface, for the analysis board, puzzles, reviews and simulations.

    @property
    def moves(self) -> tuple[LineMove, ...]:
        """Return the steps that are moves, one for each event of the view's history.

        @private
        """
        return tuple(step for step in self.steps if isinstance(step, LineMove))

    @property
    def is_public(self) -> bool:
        """Return whether neither hand is known.

        @private
        """
        return self.start.hand is None

    @property
    def outcome(self) -> Outcome | None:
        """Return how the deal ended, or None if the line stops before that.

        @private
        """
        return viewing.outcome_at(self._stages[-1], self.scorers)

    @property
    def stage(self) -> Stage:
        """Return how things stand at the line's end: sizes, known cards, last actions and so on.

        @private
        """
        return self._stages[-1]

    @property
    def stages(self) -> tuple[Stage, ...]:
        """Return how things stand before the first step, and after each.

        @private
        """
        return tuple(self._stages)

    @property
    def awaits(self) -> Awaited:
        """Return what comes next: a move of mine or the rival's, a face-up card, or nothing.

        @private
        """
        if self.stage.is_over:
            return "nothing"
        if self.stage.needs_face_up:
            return "face_up"
        return "me" if self.stage.mover == ME else "rival"

    def next_steps(self) -> tuple[Step, ...]:
        """Return every step that can follow, with each rank that can appear in it.

        Under "at_once", an action with a hidden hand may also be followed by its player's call or
        done, whatever the line `awaits`.

        @private
        """
        return tuple(self.stage.next_steps())

    def then(self, *steps: Step) -> Self:
        """Return the line with more steps, or raise InputError if they cannot follow.

        @private
        """
        return self._with_steps(self.steps + steps)

    def then_events(self, events: Iterable[Event], face_up: Card | None = None) -> Self:
        """Return the line with the moves that followed its `view`, in which I am seat 0.

        `face_up` is the card that lies face up after them. Give it only if their last turn is over
        and the deal is not.

        @private
        """
        return self.then(*watching.steps_in(events, ME, self.start.starter, face_up))

    def with_offer_declined(self) -> Self:
        """Return the line with his "done" if he is offered a call, so that its view shows his 5.

        @private
        """
        return self.then(LineMove(RIVAL, Kind.DONE)) if self.rival_offered else self

    def prefix(self, steps: int) -> Self:
        """Return the line cut after so many steps. A negative number counts from the end.

        @private
        """
        return self._with_steps(self.steps[:steps])

    def decisions(self) -> Iterator[tuple[View, int]]:
        """Yield my view before each of my moves, and the place of that move among the steps.

        The views agree with one another in their suits.

        @private
        """
        self.check_not_public()
        for index, step in enumerate(self.steps):
            if isinstance(step, LineMove) and step.seat == ME:
                yield self.view_before(index), index

    def views(self) -> Iterator[View]:
        """Yield my view before each move of either seat. They agree with `view` in their suits.

        @private
        """
        self.check_not_public()
        for index, step in enumerate(self.steps):
            if isinstance(step, LineMove):
                yield self.view_before(index)

    def deal(self, rival_hand: CardsOrRanks, seed: int = 0) -> Deal:
        """Return a deal whose history is this line, and in which seat 1 now holds these cards.

        Only their ranks count, and one may be BIG. The seed fixes the cards that the line leaves
        open, and the deal's chance from here on. It raises InputError if he cannot hold them.

        @private
        """
        self.check_not_public()
        if not self.steps:
            raise InputError('A new round begins here: name its face-up card first, as in "up 7:".')
        cards = as_list("The rival's hand", rival_hand)
        ranks = [card.rank if isinstance(card, Card) else card for card in cards]
        check_in_deck([rank for rank in ranks if rank != BIG], self.rules)
        return deal_along(self.start, self._stages, tuple(sorted(ranks)), seed_number(seed))

    def check_not_public(self) -> None:
        """Raise InputError if the line does not name my cards.

        @private
        """
        if self.is_public:
            raise InputError(
                "The line does not name your cards. Write it like: {example}",
                example=reading.EXAMPLE,
            )

    def view_before(self, index: int) -> View:
        """Return my view before the move at that place among the steps. My cards must be named.

        @private
        """
        return viewing.view_at(self.start, self._stages[: index + 1], self._cards, None)

    def _with_steps(self, steps: tuple[Step, ...]) -> Self:
        if steps == self.steps:
            return self
        return replace(self, steps=steps, rival_offered=False, rival_shows=None, scorers=())

    def _last_words(self) -> str | None:
        """Return what the text must say after the last step, if anything."""
        if self.rival_shows is not None:
            return f"he shows {writing.write_ranks(self.rival_shows) or 'none'}"
        if self.scorers:
            return writing.VERDICTS[self.scorers]
        setup = self.start.setup
        rival_opens = setup is not None and setup.to_move == RIVAL and not self.moves
        return writing.RIVAL_TO_MOVE if self.rival_offered or rival_opens else None


def line_under(rules: Rules, text: str) -> Line:
    """Return the line that a text tells, under these rules but for any that the text gives."""
    return Line(**reading.fields_in(text, rules))


def _offer_to_rival(stage: Stage) -> Stage:
    """Return the stage in which the rival's last action made 5, or raise InputError."""
    stage = stage.with_offer_made()
    if stage.state.phase != OFFERED or stage.mover != RIVAL:
        raise InputError("It is your turn.")
    check_five(stage, RIVAL)
    return stage


def _check_end(stage: Stage, shows: Ranks | None, scorers: tuple[int, ...]) -> tuple[int, ...]:
    """Check a line's last words, and return the seats nearest to 5 if that is known and matters."""
    if shows is None and not scorers:
        return ()
    if not stage.is_over:
        raise InputError("The deal is not over yet.")
    if shows is not None:
        _check_hand_shown(stage, shows)
    if not viewing.is_decided_by_sums(stage):
        outcome = viewing.outcome_at(stage, ())
        if outcome and not all(outcome.points[seat] for seat in scorers):
            raise InputError("That is not how the deal ended.")
        return ()

    my_ranks: list[Rank] = [token.rank for token in stage.cards.hands[ME].sure]
    if shows is None or not stage.open_hands[ME] or BIG in (*my_ranks, *shows):
        return scorers
    scores = approximation_scorers(sum(my_ranks), sum(shows))
    nearest = tuple(seat for seat in (ME, RIVAL) if scores[seat])
    if scorers and scorers != nearest:
        raise InputError("That is not how the deal ended.")
    return nearest


def _check_hand_shown(stage: Stage, shows: Ranks) -> None:
    """Raise InputError if the rival cannot have ended the deal with these cards."""
    check_in_deck([rank for rank in shows if rank != BIG], stage.cards.rules)
    called_without_five = stage.step == LineMove(RIVAL, Kind.CALL) and sum(shows) != GOAL
    if called_without_five or not stage.cards.may_hold(RIVAL, shows):
        raise InputError(
            "He cannot hold {cards} after this line.", cards=writing.write_ranks(shows)
        )


def _scorers_in(view: View) -> tuple[int, ...]:
    """Return who scored in a finished deal, as ME and RIVAL."""
    if view.outcome is None:
        return ()
    if view.outcome.ending is Ending.TIE:
        return (ME, RIVAL)
    points = view.outcome.points
    by_seat = {ME: points[view.seat], RIVAL: points[1 - view.seat]}
    return tuple(seat for seat, scored in by_seat.items() if scored)
