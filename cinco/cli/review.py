"""`cinco review`: the review page, in the terminal."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from cinco.cli.app import app
from cinco.cli.hint import move_name
from cinco.cli.options import AsJson, argument

if TYPE_CHECKING:
    from cinco.coach.mistakes import Evaluation
    from cinco.coach.review import Mistake, Moment, Review
    from cinco.game.cards import Card
    from cinco.game.match import Match
    from cinco.game.view import View

_GRAPH_WIDTH, _GRAPH_ROWS = 70, 9


@app.command("review")
def review_command(
    file: Annotated[Path, argument("FILE")],
    seat: Annotated[
        int, Option(min=0, max=1, metavar="N", help="Whose play. The table seats you in 0.")
    ] = 0,
    top: Annotated[int, Option(min=0, metavar="N", help="Mistakes to list.")] = 10,
    moves: Annotated[bool, Option("--moves", help="Every move, with all cards open.")] = False,
    again: Annotated[bool, Option("--again", help="Try the mistakes again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Review a finished match.

    It shows winning chances, mistakes by cost, and luck apart from skill. FILE is a record, from
    `cinco matches export` or from the list of matches.
    """
    from cinco.coach.review import reviewable
    from cinco.game.match import Match
    from cinco.game.records import MAX_RECORD_BYTES

    if as_json and (moves or again):
        raise ValueError("--json goes with neither --moves nor --again.")
    with file.open("rb") as opened:
        match = reviewable(Match.from_json(opened.read(MAX_RECORD_BYTES + 1)))
    review = _reviewed(match, seat)
    worst = review.mistakes[:top]
    if as_json:
        print(json.dumps(_as_json(review, worst)))
        return
    print(*_summary(review), *(_replay(review) if moves else ()), sep="\n")
    for number, mistake in enumerate(worst, start=1):
        moment = _moment_of(review, mistake)
        print(f"\n{number}. {_headline(mistake, moment)}\n   {_situation(moment)}")
        evaluation = moment.evaluation()
        if again and not _try_again(evaluation):
            return
        best = evaluation.refined()
        print(f"   {best.why(action=moment.move.action)}")
        print(f"   Best: {move_name(best.actions[0].action)}. {best.why()}")


def _reviewed(match: "Match", seat: int) -> "Review":
    from cinco.cli.progress import counted
    from cinco.coach.review import Review, moments, move_counts

    counts = move_counts(match)
    every = (moment for number in range(len(counts)) for moment in moments(match, number))
    verdicts = iter([moment.verdict() for moment in counted(every, "Reviewing", sum(counts))])
    return Review(match, [list(islice(verdicts, count)) for count in counts], seat)


def _moment_of(review: "Review", mistake: "Mistake") -> "Moment":
    from cinco.coach.review import moment_at

    return moment_at(review.match, mistake.deal, mistake.move)


def _as_json(review: "Review", worst: list["Mistake"]) -> dict[str, Any]:
    from cinco.coach.mistakes import severity_of

    def described(mistake: "Mistake") -> dict[str, Any]:
        moment = _moment_of(review, mistake)
        best = moment.evaluation().refined()
        return mistake._asdict() | {
            "grade": severity_of(mistake.cost),
            "played": move_name(moment.move.action),
            "best": move_name(best.actions[0].action),
            "why": best.why(),
        }

    return {
        "seat": review.seat,
        "score": review.match.score,
        "decisions": review.decisions,
        "error_rate": review.error_rate,
        **review.ledger._asdict(),
        "mistake_count": len(review.mistakes),
        "mistakes": list(map(described, worst)),
        "chances": review.chances,
    }


def _summary(review: "Review") -> list[str]:
    match, seat, ledger = review.match, review.seat, review.ledger
    result = "won" if match.winner == seat else "lost"
    counts = Counter(mistake.motive.replace("_", " ") for mistake in review.mistakes)
    motives = ", ".join(f"{motive} {count}" for motive, count in counts.most_common())
    how = "" if match.finish == "points" else f", by {match.finish}"
    return [
        f"Seat {seat} {result}{how}: {match.score[seat]} to {match.score[1 - seat]}.",
        "",
        "Chance of winning the game",
        *_graph([chance for deal in review.chances for chance in deal]),
        "",
        f"Your mistakes     {0 - ledger.losses:+6.1f} points",
        f"Rival's mistakes  {ledger.gifts:+6.1f}",
        f"Luck              {ledger.luck:+6.1f} +- {ledger.error:.1f}",
        f"Margin            {ledger.margin:+4d}",
        "",
        f"Decisions: {review.decisions}. Mistakes: {len(review.mistakes)}. "
        f"Points lost in 100 decisions: {review.error_rate or 0:.1f}.",
        *[f"By motive: {motives}."] * bool(motives),
    ]


def _graph(chances: list[float]) -> Iterator[str]:
    width, top = min(_GRAPH_WIDTH, len(chances)), _GRAPH_ROWS - 1
    columns = [chances[n * (len(chances) - 1) // max(width - 1, 1)] for n in range(width)]
    for row in range(top, -1, -1):
        label = f"{row / top:.0%}" if row in (0, top / 2, top) else ""
        blank = "-" if row == top / 2 else " "
        line = "".join("*" if round(chance * top) == row else blank for chance in columns)
        yield f"{label:>4} |{line}".rstrip()


def _replay(review: "Review") -> Iterator[str]:
    from cinco.coach.mistakes import severity_of
    from cinco.coach.review import moments

    for number, chances in enumerate(review.chances):
        yield f"\n{f'Deal {number + 1}':<11}{'you':<16} {'rival':<16} {'centre':<9} win  move"
        extras = review.match.open_deals[number].opening.extras
        if any(extras):
            own, rivals = (", ".join(extras[seat]) for seat in (review.seat, 1 - review.seat))
            yield f"     extras: {own}; the rival's: {rivals}"
        lines = zip(moments(review.match, number), review.verdicts[number], chances, strict=False)
        for count, ((deal, move, *_), verdict, chance) in enumerate(lines, start=1):
            mine, theirs = (_ranks(deal.hands[seat]) for seat in (review.seat, 1 - review.seat))
            who = "you" if move.seat == review.seat else "rival"
            remark = f" ({severity_of(verdict.cost)}, -{verdict.cost:.2f})" if verdict.cost else ""
            yield (
                f"{count:>4} {who:<6}{mine:<16} {theirs:<16} {_ranks(deal.centre):<8} "
                f"{chance:>4.0%}  {move_name(move.action)}{remark}"
            )
        if outcome := review.match.open_deals[number].outcome:
            mine, theirs = (str(outcome.points[s]) for s in (review.seat, 1 - review.seat))
            yield f"     {outcome.ending}: {mine} to {theirs}"


def _ranks(cards: Iterable["Card"]) -> str:
    return " ".join(str(card.rank) for card in cards) or "-"


def _headline(mistake: "Mistake", moment: "Moment") -> str:
    from cinco.coach.mistakes import severity_of

    return (
        f"Deal {mistake.deal + 1}, move {mistake.move + 1}: {move_name(moment.move.action)} "
        f"({severity_of(mistake.cost)}, cost {mistake.cost:.2f} +- {mistake.error:.2f} points)"
    )


def _situation(moment: "Moment") -> str:
    from cinco.coach.review import position_of

    view = moment.deal.view(moment.move.seat)
    if view.rules.mode != "traditional":
        return _situation_with_extras(view)
    return str(position_of(moment) or "The hand summed to 5, and could be called at once.")


def _situation_with_extras(view: "View") -> str:
    """Like a position's text, which has no words for extras."""
    from cinco.game.cards import cards_in
    from cinco.strategy.features.memory import recall

    seats, known = (view.seat, 1 - view.seat), cards_in(recall(view).their_shown)
    parts = {
        "hand": _ranks(view.hand),
        "centre": " ".join(str(card.rank) if card else "?" for card in view.centre),
        "rival": view.rival_cards,
        "known": known and _ranks(known),
        "discards": view.discards and _ranks(view.discards),
        "last": " ".join(view.last_actions[seat] or "none" for seat in seats),
        "extras": " ".join(view.extras),
        "rival's extras": " ".join(name or "?" for name in view.rival_extras),
        "guards": any(view.guards) and " ".join(str(view.guards[seat]) for seat in seats),
        "playing": view.choosing,
        "offer": view.offer and _ranks(view.offer),
    }
    return " / ".join(f"{name} {part}" for name, part in parts.items() if part)


def _try_again(evaluation: "Evaluation") -> bool:
    """Asks until a move is about as good as the best, or is skipped. False once input ends."""
    from cinco.coach.mistakes import distinct

    legal = evaluation.quick.view.legal_actions
    actions = sorted((valued.action for valued in distinct(evaluation.quick)), key=legal.index)
    choices = {str(number): action for number, action in enumerate(actions, start=1)}
    print(*(f"   {number:>3}) {move_name(action)}" for number, action in choices.items()), sep="\n")
    while True:
        print("   Your move (a number, or Enter to be shown): ", end="", flush=True)
        line = sys.stdin.readline()
        if not (typed := line.strip()):
            return bool(line)
        if typed not in choices:
            print(f"   Choose from 1 to {len(choices)}.")
        elif cost := evaluation.verdict(choices[typed]).cost:
            print(f"   That costs {cost:.2f} points. Try another.")
        else:
            print("   Good move.")
            return True
