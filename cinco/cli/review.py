"""`cinco review`: the review page, in the terminal."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from cinco.cli.app import app
from cinco.cli.hint import move_name
from cinco.cli.options import AsJson, argument

if TYPE_CHECKING:
    from cinco.coach.mistakes import Evaluation, Verdict
    from cinco.coach.review import Game, Mistake, Moment, Review
    from cinco.game.cards import Card
    from cinco.game.view import View

_GRAPH_WIDTH = 70
_GRAPH_ROWS = 9


@app.command("review")
def review_command(
    file: Annotated[Path, argument("FILE")],
    seat: Annotated[
        int, Option(min=0, max=1, metavar="N", help="Whose play. The table seats you in 0.")
    ] = 0,
    top: Annotated[int, Option(min=0, metavar="N", help="Mistakes to list.")] = 10,
    moves: Annotated[bool, Option("--moves", help="Every move, with all cards open.")] = False,
    again: Annotated[bool, Option("--again", help="Try the mistakes again.")] = False,
    as_lines: Annotated[
        bool, Option("--lines", help="Only print the game as lines, as that seat saw it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Review a finished match, or deals played with real cards.

    It shows winning chances, mistakes by cost, and luck apart from skill. FILE is a record, from
    `cinco matches export` or from the list of matches, or a text with a line for each deal. To keep
    either and count it in your progress, use `cinco matches import FILE`.
    """
    from cinco.coach.review import require_finished_match
    from cinco.game.records import MAX_RECORD_BYTES
    from cinco.game.transcript import Transcript, from_json

    if as_json and (moves or again):
        raise ValueError("--json goes with neither --moves nor --again.")
    if as_lines and (as_json or moves or again):
        raise ValueError("--lines goes with none of --json, --moves and --again.")
    with file.open("rb") as stream:
        content = stream.read(MAX_RECORD_BYTES + 1)
    match = require_finished_match(from_json(content))
    if isinstance(match, Transcript) and seat != 0:
        raise ValueError("Lines have only your own cards, so there is no other --seat to review.")
    if as_lines:
        print(match if isinstance(match, Transcript) else Transcript.of(match, seat), end="")
        return

    review = _review_match(match, seat)
    worst = review.mistakes[:top]
    if as_json:
        print(json.dumps(_as_json(review, worst)))
        return

    _print_summary(review)
    if moves:
        for number, chances in enumerate(review.chances):
            _print_deal(review, number, chances)
    for number, mistake in enumerate(worst, start=1):
        moment = _moment_of(review, mistake)
        refined, played = moment.grounds()
        by_score = refined.explanation.compare(played).by_score
        print(f"\n{number}. {_headline(mistake, moment, by_score)}")
        print(f"   {_situation(moment)}")
        if again:
            has_more_input = _try_again(moment.evaluation())
            if not has_more_input:
                return
        print(f"   {refined.why(action=played)}")
        print(f"   Best: {move_name(refined.actions[0].action)}. {refined.why()}")


def _review_match(match: "Game", seat: int) -> "Review":
    """Judge every move of a match, with a progress bar."""
    from cinco.cli.progress import with_progress_bar
    from cinco.coach.review import Review, moments, move_counts

    counts = move_counts(match)
    all_moments = chain.from_iterable(moments(match, number) for number in range(len(counts)))
    verdicts = [
        moment.verdict() for moment in with_progress_bar(all_moments, "Reviewing", sum(counts))
    ]
    remaining = iter(verdicts)
    by_deal = [list(islice(remaining, count)) for count in counts]
    return Review(match, by_deal, seat)


def _moment_of(review: "Review", mistake: "Mistake") -> "Moment":
    from cinco.coach.review import moment_at

    return moment_at(review.match, mistake.deal, mistake.move)


def _as_json(review: "Review", worst: list["Mistake"]) -> dict[str, Any]:
    return {
        "seat": review.seat,
        "score": review.match.score,
        "decisions": review.decisions,
        "error_rate": review.error_rate,
        **review.ledger._asdict(),
        "mistake_count": len(review.mistakes),
        "mistakes": [_mistake_as_json(review, mistake) for mistake in worst],
        "chances": review.chances,
    }


def _mistake_as_json(review: "Review", mistake: "Mistake") -> dict[str, Any]:
    from cinco.coach.mistakes import severity_of

    moment = _moment_of(review, mistake)
    refined, played = moment.grounds()
    return mistake._asdict() | {
        "grade": severity_of(mistake.cost),
        "played": move_name(played),
        "best": move_name(refined.actions[0].action),
        "why": refined.why(),
        "line": moment.line and str(moment.line.prefix(moment.step)),
    }


def _print_summary(review: "Review") -> None:
    """Print the result, the graph of winning chances, the ledger and the counts of mistakes."""
    print(_result(review))
    print()

    print(f"Chance of winning the {'deal' if review.is_of_one_deal else 'game'}")
    for line in _graph_lines(list(chain.from_iterable(review.chances))):
        print(line)
    print()

    ledger = review.ledger
    losses = 0 - ledger.losses  # a plain minus sign would print no loss as -0.0
    print(f"Your mistakes     {losses:+6.1f} points")
    if review.judges_both:
        print(f"Rival's mistakes  {ledger.gifts:+6.1f}")
    remark = "" if review.judges_both else "  (with the rival's mistakes, which cannot be seen)"
    print(f"Luck              {ledger.luck:+6.1f} +- {ledger.error:.1f}{remark}")
    print(f"Margin            {ledger.margin:+4d}")
    print()

    print(
        f"Decisions: {review.decisions}. Mistakes: {len(review.mistakes)}. "
        f"Points lost in 100 decisions: {review.error_rate or 0:.1f}."
    )
    counts = Counter(mistake.motive.replace("_", " ") for mistake in review.mistakes)
    if counts:
        motives = ", ".join(f"{motive} {count}" for motive, count in counts.most_common())
        print(f"By motive: {motives}.")


def _result(review: "Review") -> str:
    """Say who won, how, and by what score."""
    match = review.match
    seat = review.seat
    score = f"{match.score[seat]} to {match.score[1 - seat]}"
    if match.winner is None:
        return f"The lines stop at {score}."
    who = f"Seat {seat}" if review.judges_both else "You"
    result = "won" if match.winner == seat else "lost"
    how = "" if match.finish == "points" else f", by {match.finish}"
    return f"{who} {result}{how}: {score}."


def _graph_lines(chances: list[float]) -> Iterator[str]:
    """Yield a text graph of the chances from its top line down, sampling them evenly if many."""
    width = min(_GRAPH_WIDTH, len(chances))
    last_index = len(chances) - 1
    last_column = max(width - 1, 1)
    shown = [chances[column * last_index // last_column] for column in range(width)]

    top = _GRAPH_ROWS - 1
    middle = top // 2
    for row in range(top, -1, -1):
        label = f"{row / top:.0%}" if row in (0, middle, top) else ""
        background = "-" if row == middle else " "
        line = "".join("*" if round(chance * top) == row else background for chance in shown)
        yield f"{label:>4} |{line}".rstrip()


def _print_deal(review: "Review", number: int, chances: list[float]) -> None:
    """Print every move of one deal with all known cards, beside the winning chance before it."""
    from cinco.coach.review import moments, outcomes_of

    seat = review.seat
    title = f"Deal {number + 1}"
    print(f"\n{title:<11}{'you':<16} {'rival':<16} {'centre':<9} win  move")
    for index, moment in enumerate(moments(review.match, number)):
        if index == 0 and moment.deal and any(moment.deal.opening.extras):
            own_extras = ", ".join(moment.deal.opening.extras[seat])
            rivals_extras = ", ".join(moment.deal.opening.extras[1 - seat])
            print(f"     extras: {own_extras}; the rival's: {rivals_extras}")
        line = _move_line(moment, review.verdicts[number][index], chances[index], seat)
        print(f"{index + 1:>4} {line}")

    outcome = outcomes_of(review.match)[number]
    if outcome:
        print(f"     {outcome.ending}: {outcome.points[seat]} to {outcome.points[1 - seat]}")


def _move_line(moment: "Moment", verdict: "Verdict", chance: float, seat: int) -> str:
    from cinco.coach.mistakes import severity_of

    mover = "you" if moment.seat == seat else "rival"
    own_hand, rivals_hand, centre = map(_ranks, _cards_known(moment, seat))
    remark = f" ({severity_of(verdict.cost)}, -{verdict.cost:.2f})" if verdict.cost else ""
    return (
        f"{mover:<6}{own_hand:<16} {rivals_hand:<16} {centre:<8} "
        f"{chance:>4.0%}  {_name_of_move(moment)}{remark}"
    )


def _cards_known(moment: "Moment", seat: int) -> list[Iterable["Card | None"]]:
    """Return the seat's hand, the rival's and the centre, with None for a card never seen."""
    from cinco.game.cards import cards_in
    from cinco.strategy.features.memory import recall

    if moment.deal:
        return [moment.deal.hands[seat], moment.deal.hands[1 - seat], moment.deal.centre]
    view = moment.view
    known = cards_in(recall(view).their_shown)
    unseen = [None] * (view.rival_cards - len(known))
    return [view.hand, [*known, *unseen], view.centre]


def _name_of_move(moment: "Moment") -> str:
    """Name a move: in a transcript as its line does, since that has no suits and may say "6+"."""
    from cinco.game.lines.writing import write_step

    if moment.deal and moment.action:
        return move_name(moment.action)
    assert moment.line
    return write_step(moment.line.steps[moment.step])


def _ranks(cards: Iterable["Card | None"]) -> str:
    """Return the cards' ranks with spaces between them, "?" for one unseen, or "-" for no cards."""
    return " ".join(str(card.rank) if card else "?" for card in cards) or "-"


def _headline(mistake: "Mistake", moment: "Moment", by_score: bool) -> str:
    """Name a mistake. Where the score decides, its reason gives chances in place of a cost."""
    from cinco.coach.mistakes import severity_of

    place = f"Deal {mistake.deal + 1}, move {mistake.move + 1}"
    cost = "" if by_score else f", cost {mistake.cost:.2f} +- {mistake.error:.2f} points"
    return f"{place}: {_name_of_move(moment)} ({severity_of(mistake.cost)}{cost})"


def _situation(moment: "Moment") -> str:
    """Describe what the moving seat saw, as a line that `cinco hint` takes if there is one."""
    if moment.line:
        return str(moment.line.prefix(moment.step))
    return _situation_with_extras(moment.view)


def _situation_with_extras(view: "View") -> str:
    """Describe a view in the style of a position's text, which itself has no words for extras."""
    from cinco.game.cards import cards_in
    from cinco.strategy.features.memory import recall

    seats = (view.seat, 1 - view.seat)
    known = cards_in(recall(view).their_shown)
    guards = " ".join(str(view.guards[seat]) for seat in seats)
    parts = {
        "hand": _ranks(view.hand),
        "centre": _ranks(view.centre),
        "rival": view.rival_cards,
        "known": _ranks(known) if known else None,
        "discards": _ranks(view.discards) if view.discards else None,
        "last": " ".join(view.last_actions[seat] or "none" for seat in seats),
        "extras": " ".join(view.extras),
        "rival's extras": " ".join(name or "?" for name in view.rival_extras),
        "guards": guards if any(view.guards) else None,
        "playing": view.choosing,
        "offer": _ranks(view.offer) if view.offer else None,
    }
    return " / ".join(f"{name} {part}" for name, part in parts.items() if part)


def _try_again(evaluation: "Evaluation") -> bool:
    """Ask for a move until the user gives a good one or skips. Return False if the input ends."""
    from cinco.coach.mistakes import distinct

    # The moves are listed in the rules' order, since the hint's order would give the answer away.
    legal = evaluation.quick.view.legal_actions
    actions = sorted((valued.action for valued in distinct(evaluation.quick)), key=legal.index)
    choices = {str(number): action for number, action in enumerate(actions, start=1)}
    for number, action in choices.items():
        print(f"   {number:>3}) {move_name(action)}")

    while True:
        print("   Your move (a number, or Enter to be shown): ", end="", flush=True)
        line = sys.stdin.readline()
        if not line:
            return False
        typed = line.strip()
        if not typed:
            return True
        if typed not in choices:
            print(f"   Choose from 1 to {len(choices)}.")
            continue
        cost = evaluation.verdict(choices[typed]).cost
        if not cost:
            print("   Good move.")
            return True
        print(f"   That costs {cost:.2f} points. Try another.")
