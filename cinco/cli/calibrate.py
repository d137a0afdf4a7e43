"""`cinco calibrate`: whether hints can be trusted."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from cinco.cli.app import app
from cinco.cli.options import Call, FixedSeed, HouseRules, ModeName

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from cinco.training.accuracy import Accuracy
    from cinco.training.reading import Situation

# A title for each of `training.calibration.MEASURES`.
_FORECAST_TITLES = (
    "Chance of winning the deal",
    "Chance that the rival holds 5",
    "Chance of each reply of his",
    "Chance of each of his three likeliest hands",
)
# A title for each field of `training.accuracy.Accuracy`.
_ACCURACY_TITLES = (
    "Points given up by the first move",
    "The same, without the luck of the best",
    "  by the value network, without the critic",
    "  by the star, which is never a trick",
    "Share of positions where the first is over 0.3",
    'Share where "he holds 5" is over 20 points off',
    "Share of other moves marked as good",
    "Share of those that give up 0.1 or more",
)
_ENOUGH_CASES = 1000  # in a tenth of the range, for its gap to be more than noise


@app.command()
def calibrate(
    decisions: Annotated[str, Option(metavar="N", help="Forecasts to check.")] = "100k",
    deals: Annotated[str, Option(metavar="N", help="To play by following the hints.")] = "100k",
    rollouts: Annotated[str, Option(metavar="N", help="Play-outs an action; 0 for tables.")] = "0",
    positions: Annotated[
        str, Option(metavar="N", help="Of each kind, to judge instant hints on by play-outs.")
    ] = "0",
    readings: Annotated[
        str, Option(metavar="N", help='Deals in which to check only "he holds 5".')
    ] = "0",
    typed: Annotated[
        str, Option(metavar="N", help="Deals whose positions to judge without their history.")
    ] = "0",
    call: Call = "own_turn",
    mode: ModeName = "traditional",
    house: HouseRules = None,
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
    from cinco.game.rules import Rules, change_house_rules
    from cinco.strategy.hints.ranking import MAX_ROLLOUTS
    from cinco.training.accuracy import SOURCES, measure_accuracy
    from cinco.training.calibration import edge_of_hints, measure_calibration, save_calibration
    from cinco.training.reading import measure_positions, measure_reading

    rules = change_house_rules(Rules(call, mode), house or ())
    seed = seed_number(seed)
    decision_count = count("The number of decisions", decisions, 0, MAX_DEALS)
    position_count = count("The number of positions", positions, 0, MAX_DEALS)
    deal_count = count("The number of deals", deals, 0, MAX_DEALS)
    rollout_count = count("The number of rollouts", rollouts, 0, MAX_ROLLOUTS)
    reading_count = count("The number of readings", readings, 0, MAX_DEALS)
    typed_count = count("The number of typed deals", typed, 0, MAX_DEALS)
    if (out or position_count) and (rules.has_extras or rules.house_changes):
        raise ValueError("--out and --positions are for the traditional game, without house rules.")
    if out and not decision_count:
        raise ValueError("--out saves the forecasts, so it needs some --decisions.")

    if position_count:
        for source in SOURCES:
            with progress_bar(f"Positions of {source}", "positions") as show:
                accuracy = measure_accuracy(rules, source, position_count, seed, progress=show)
            _print_accuracy(source, accuracy)

    if reading_count:
        with progress_bar("Readings", "deals") as show:
            reading = measure_reading(rules, reading_count, seed, progress=show)
        _print_forecasts("Chance that the rival holds 5, with rare forecasts sought out", *reading)

    if typed_count:
        with progress_bar("Typed positions", "deals") as show:
            _print_situations(measure_positions(rules, typed_count, seed, progress=show))

    with progress_bar("Forecasts", "decisions") as show:
        arrays = measure_calibration(rules, decision_count, seed, rollout_count, progress=show)
    if decision_count:
        for measure, title in enumerate(_FORECAST_TITLES):
            _print_forecasts(
                title,
                arrays["cases"][measure],
                arrays["forecast"][measure],
                arrays["happened"][measure],
            )
    if out:
        command = (
            f"cinco calibrate --decisions {decision_count} --rollouts {rollout_count} "
            f"--call {rules.call} --seed {seed}"
        )
        save_calibration(arrays, rules, out, seed=seed, command=command, rollouts=rollout_count)

    if deal_count:
        with progress_bar("Following the hints", "shuffles") as show:
            edge = edge_of_hints(rules, deal_count, seed, rollout_count, progress=show)
        low, high = edge.interval
        print(
            f"Following the hints takes {edge.mean:+.3f} points a deal from El Cuervo "
            f"(95% interval {low:+.3f} to {high:+.3f})."
        )


def _print_accuracy(source: str, accuracy: "Accuracy") -> None:
    print(f"Instant hints on the positions of {source}")
    for title, (mean, error, samples) in zip(_ACCURACY_TITLES, accuracy, strict=True):
        print(f"  {title:<48}{mean:>7.4f} +- {error:.4f} ({samples:,} cases)")
    print()


def _print_situations(situations: "list[Situation]") -> None:
    print("Positions without their history, and how far that moves the hint")
    print(f"{'his cards':>10}{'his last':>10}{'cases':>8}", end="")
    print(f"{'holds 5':>9}{'off by':>8}{'value off by':>14}{'star gives up':>15}")
    for cards, last, cases, five, five_gap, value_gap, loss in situations:
        print(f"{cards:>10}{last:>10}{cases:>8,}", end="")
        print(f"{five:>9.1%}{five_gap:>+8.1%}{value_gap:>+14.3f}{loss:>15.3f}")
    print()


def _print_forecasts(
    title: str, cases: "NDArray[Any]", forecasts: "NDArray[Any]", happened: "NDArray[Any]"
) -> None:
    """Print one measure's forecasts beside what happened, a line for each tenth of the range."""
    print(title)
    print(f"{'cases':>10}{'forecast':>10}{'happened':>10}{'error':>8}")
    for count, forecast, share in zip(cases, forecasts, happened, strict=True):
        if count:
            error = (forecast * (1 - forecast) / count) ** 0.5
            print(f"{count:>10,}{forecast:>10.1%}{share:>10.1%}{error:>8.1%}")
    has_enough = cases >= _ENOUGH_CASES
    if has_enough.any():
        gap = abs(forecasts - happened)[has_enough].max()
        print(f"Largest gap in a tenth with {_ENOUGH_CASES:,} cases: {100 * gap:.1f} points")
    print()
