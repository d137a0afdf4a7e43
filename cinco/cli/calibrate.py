"""`cinco calibrate`: whether hints can be trusted."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import Call, FixedSeed

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from cinco.training.accuracy import Accuracy

_TITLES = (
    "Chance of winning the deal",
    "Chance that the rival holds 5",
    "Chance of each reply of his",
    "Chance of each of his three likeliest hands",
)
_ACCURACY = (
    "Points given up by the first move",
    "The same, without the luck of the best",
    "Share of positions where that is over 0.3",
    'Share where "he holds 5" is over 20 points off',
    "Share of other moves marked as good",
    "Share of those that give up 0.1 or more",
)
_ENOUGH_CASES = 1000


@app.command()
def calibrate(
    decisions: Annotated[str, Option(metavar="N", help="Forecasts to check.")] = "100k",
    deals: Annotated[str, Option(metavar="N", help="To play by following the hints.")] = "100k",
    rollouts: Annotated[str, Option(metavar="N", help="Play-outs an action; 0 for tables.")] = "0",
    positions: Annotated[
        str, Option(metavar="N", help="Of each kind, to judge instant hints on by play-outs.")
    ] = "0",
    call: Call = "own_turn",
    seed: FixedSeed = 7,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Save the results here, for the dashboard.")
    ] = None,
) -> None:
    """Check whether the hints can be trusted.

    It compares their forecasts with what happens, and follows them against El Cuervo.
    """
    from cinco.cli.progress import progress_bar
    from cinco.core.checks import count, seed_number
    from cinco.core.run.loop import MAX_DEALS
    from cinco.game.rules import Rules
    from cinco.strategy.hints.ranking import MAX_ROLLOUTS
    from cinco.training.accuracy import SOURCES, accuracy
    from cinco.training.calibration import calibration, following_hints, save_calibration

    rules, seed = Rules(call), seed_number(seed)
    checked = count("The number of decisions", decisions, 0, MAX_DEALS)
    judged = count("The number of positions", positions, 0, MAX_DEALS)
    followed = count("The number of deals", deals, 0, MAX_DEALS)
    depth = count("The number of rollouts", rollouts, 0, MAX_ROLLOUTS)
    if out and not checked:
        raise ValueError("--out saves the forecasts, so it needs some --decisions.")
    for source in SOURCES if judged else ():
        with progress_bar(f"Positions of {source}", "positions") as show:
            found_there = accuracy(rules, source, judged, seed, progress=show)
        print(f"Instant hints on the positions of {source}", *_accuracy(found_there), "", sep="\n")
    with progress_bar("Forecasts", "decisions") as show:
        found = calibration(rules, checked, seed, depth, progress=show)
    for measure, title in enumerate(_TITLES if checked else ()):
        print(title, *_lines(*(column[measure] for column in found.values())), "", sep="\n")
    if out:
        command = (
            f"cinco calibrate --decisions {checked} --rollouts {depth} --call {rules.call} "
            f"--seed {seed}"
        )
        save_calibration(found, rules, out, seed=seed, command=command, rollouts=depth)
    if followed:
        with progress_bar("Following the hints", "shuffles") as show:
            edge = following_hints(rules, followed, seed, depth, progress=show)
        print(
            f"Following the hints takes {edge.mean:+.3f} points a deal from El Cuervo "
            "(95% interval {:+.3f} to {:+.3f}).".format(*edge.interval)
        )


def _accuracy(found: "Accuracy") -> list[str]:
    return [
        f"  {title:<48}{mean:>7.4f} +- {error:.4f} ({samples:,} cases)"
        for title, (mean, error, samples) in zip(_ACCURACY, found, strict=True)
    ]


def _lines(cases: "NDArray[Any]", forecast: "NDArray[Any]", happened: "NDArray[Any]") -> list[str]:
    lines = [f"{'cases':>10}{'forecast':>10}{'happened':>10}{'error':>8}"]
    lines += [
        f"{n:>10,}{said:>10.1%}{true:>10.1%}{(said * (1 - said) / n) ** 0.5:>8.1%}"
        for n, said, true in zip(cases, forecast, happened, strict=True)
        if n
    ]
    if (cases >= _ENOUGH_CASES).any():
        gap = abs(forecast - happened)[cases >= _ENOUGH_CASES].max()
        lines.append(f"Largest gap in a tenth with {_ENOUGH_CASES:,} cases: {100 * gap:.1f} points")
    return lines
