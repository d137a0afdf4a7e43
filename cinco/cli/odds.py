"""`cinco odds`: the exact odds of the opening hands, and how each hand fares."""

import json
import math
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cinco.cli.app import app
from cinco.cli.options import Call, FixedSeed, HouseRules, warn_if_unlearned

if TYPE_CHECKING:
    import pandas as pd

    from cinco.game.rules import Rules
    from cinco.stats.openings import Openings

_EXTREMES_SHOWN = 5  # of the best hands, and of the worst
_FEWEST_DEALS = 100  # of a hand that is ranked
_COLUMNS_OF_SUMS = 3
_MEASURE_LABELS = {"net": "net points", "win": "wins the deal"}


@app.command()
def odds(
    hand: Annotated[
        str | None,
        typer.Option(metavar="CARDS", help='A hand or part of one, such as "1 4 Rey" or "5 Rey".'),
    ] = None,
    call: Call = "own_turn",
    house: HouseRules = None,
    deals: Annotated[
        str, typer.Option(metavar="N", help="To play under house rules, which no table has.")
    ] = "100k",
    seed: FixedSeed = 1,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, with every hand.")
    ] = False,
) -> None:
    """Print the opening odds.

    They are exact counts, and how each hand fares when El Cuervo plays both seats.
    """
    from cinco.cli.progress import progress_bar
    from cinco.game.position_text import ranks_in
    from cinco.game.rules import Rules, change_house_rules
    from cinco.stats.openings import Openings, possible_openings

    rules = change_house_rules(Rules(call), house or ())
    ranks = [] if hand is None else sorted(ranks_in(hand))
    if hand is not None and not ranks:
        raise ValueError('The hand names no card. Write it like "1 4 Rey" or "5 Rey".')
    possible_openings(ranks, rules)  # this refuses an impossible hand before any deal is played
    with progress_bar("Openings") as show:
        openings = Openings.under(rules, deals, seed, progress=show)
    if rules.house_changes:
        warn_if_unlearned(rules)

    if as_json:
        print(json.dumps(_as_json(openings, ranks, rules), allow_nan=False))
    elif ranks:
        _print_hand(openings, ranks, rules)
    else:
        _print_exact_chances(rules)
        _print_sums(rules)
        _print_results("Any hand", openings.by_seat())
        _print_extremes(openings)


def _as_json(openings: "Openings", ranks: list[int], rules: "Rules") -> dict[str, Any]:
    """Return all the odds, with simulated results for each hand that holds the `ranks`."""
    from cinco.stats import exact
    from cinco.stats.table_cache import load_table_for_call

    sums = exact.opening_sums(rules)[["sum", "ways"]].to_numpy()
    distances = exact.opening_distances(rules).to_numpy(int)[:, :2]
    chances = exact.opening_chances(rules)
    hands = openings.by_hand()
    card_columns = exact.CARDS[rules.hand_size]
    holds_ranks = hands.set_index(card_columns).index.isin(exact.hands_holding(ranks, rules))
    provenance = (
        None if rules.house_changes else dict(load_table_for_call("opening", rules.call).provenance)
    )

    document = {
        "hands": exact.all_ways(rules),
        "house_rules": rules.house_changes,
        "sums": {str(total): int(ways) for total, ways in sums},
        "fewest_actions": {str(actions): int(ways) for actions, ways in distances},
        "table": provenance,
        "by_seat": _records(openings.by_seat(), ["seat"]),
        "by_hand": _records(hands[holds_ranks], [*card_columns, "seat"]),
    }
    if ranks:
        chances["holding"] = exact.chance_of_holding(ranks, rules)
        document["holding"] = _records(openings.by_seat(ranks), ["seat"])
    document["chances"] = {
        name: {"fraction": str(chance), "value": float(chance)} for name, chance in chances.items()
    }
    return document


def _records(frame: "pd.DataFrame", keys: list[str]) -> Any:
    """Return a JSON record for each value of the keys, with fields such as net and net_error."""
    wide = frame.pivot(index=[*keys, "samples"], columns="measure", values=["estimate", "error"])
    wide.columns = [f"{pair[1]}_{pair[0]}".removesuffix("_estimate") for pair in wide.columns]
    records = wide.sort_index(axis=1).reset_index()
    return json.loads(records.to_json(orient="records"))


def _print_hand(openings: "Openings", ranks: list[int], rules: "Rules") -> None:
    """Print how the hands that hold these ranks fare, and how often they are dealt."""
    from cinco.stats import exact

    cards = " ".join(map(str, ranks))
    title = f"The hand {cards}" if len(ranks) == rules.hand_size else f"Any hand with {cards}"
    _print_results(title, openings.by_seat(ranks))
    chance = exact.chance_of_holding(ranks, rules)
    hands = exact.all_ways(rules)
    print(f"Exactly {int(chance * hands):,} of the {hands:,} hands: {float(chance):.3%}")


def _print_exact_chances(rules: "Rules") -> None:
    from cinco.stats import exact

    chances = exact.opening_chances(rules)
    hands = exact.all_ways(rules)
    print(f"Exact, over the {hands:,} hands of {rules.hand_size} cards")
    for label, name in (("Holds a 5", "holds_five"), ("Sums to 5, and goes back", "redeal")):
        print(f"  {label:<28}{int(chances[name] * hands):>6,}{float(chances[name]):>9.2%}")

    distances = exact.opening_distances(rules).query("fewest_actions > 0")
    for actions, ways, chance in distances.to_numpy():
        noun = "actions" if actions > 1 else "action"
        label = f"{actions:.0f} {noun} from a 5 at best"
        print(f"  {label:<28}{ways:>6,.0f}{chance:>9.2%}")
    print(f"  {'A cut ties':<28}{chances['cut_ties']!s:>6}{float(chances['cut_ties']):>9.2%}")


def _print_sums(rules: "Rules") -> None:
    """Print how many opening hands have each sum, reading down each column in turn."""
    from cinco.stats import exact

    sums = exact.opening_sums(rules).to_numpy()
    cells = [f"{total:>6.0f}{ways:>7,.0f}{chance:>8.2%}" for total, ways, chance in sums]
    rows = math.ceil(len(cells) / _COLUMNS_OF_SUMS)
    print()
    print("   Sum  Hands  Chance" * _COLUMNS_OF_SUMS)
    for row in range(rows):
        print("".join(cells[row::rows]))
    print()


def _print_results(title: str, frame: "pd.DataFrame") -> None:
    """Print each simulated measure for the starter and for the second player, side by side."""
    starter = frame[frame["seat"] == "starter"]
    second = frame[frame["seat"] == "second"]
    print(f"{title}, El Cuervo against himself (simulated, ± one standard error)")
    print(f"  {'':<16}{'starter':>20}{'second':>20}")
    for left, right in zip(starter.itertuples(), second.itertuples(), strict=True):
        measure = str(left.measure)
        label = _MEASURE_LABELS.get(measure, measure)
        print(f"  {label:<16}{_format_estimate(left):>20}{_format_estimate(right):>20}")
    print(f"  {'deals':<16}{starter['samples'].iloc[0]:>20,}{second['samples'].iloc[0]:>20,}")


def _print_extremes(openings: "Openings") -> None:
    """Print the starter's best and worst hands."""
    from cinco.stats.openings import rank_openings

    groups = openings.by_group()
    ranking = rank_openings(groups[groups["samples"] >= _FEWEST_DEALS], "starter", "net")
    extremes = {"best": ranking.head(_EXTREMES_SHOWN), "worst": ranking.tail(_EXTREMES_SHOWN)}
    for title, rows in extremes.items():
        print(f"\nThe starter's {title} hands, in net points a deal (6+ is any card above 5)")
        for row in rows.itertuples():
            cards = str(row.hand).replace("·", " ")
            line = f"  {cards:<16}{_format_estimate(row):>20}{row.samples:>14,} deals"
            if row.standing == "best" and row.Index != 0:
                line += "  level with the best"
            print(line)


def _format_estimate(row: Any) -> str:
    """Return a row's estimate and standard error, in points or as percentages by its measure."""
    if not row.samples:
        return "no deals"
    if row.measure == "net":
        return f"{row.estimate:+.3f} ± {row.error:.3f}"
    if row.measure == "points":
        return f"{row.estimate:.3f} ± {row.error:.3f}"
    return f"{row.estimate:.3%} ± {row.error:.3%}"
